//! A workbook's XML, read within the memory limit.

use crate::read::format::{Format, unreadable};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::Error;
use quick_xml::Reader;
use quick_xml::events::Event;
use std::io::{self, BufReader, Read};

/// A parser's buffers double as they grow. It notes each open element, and a cell's text is copied from it.
const GROWTH: usize = 8;

pub struct Xml<'a, R> {
    reader: Reader<BufReader<Reserving<'a, R>>>,
    event: Vec<u8>,
}

impl<'a, R: Read> Xml<'a, R> {
    pub fn new(bytes: R, work: &'a Work) -> Self {
        let bytes = Reserving { bytes, pending: 0, memory: work.account().nothing(), work };
        let mut reader = Reader::from_reader(BufReader::new(bytes));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, event: Vec::new() }
    }

    pub fn next(&mut self) -> quick_xml::Result<Event<'_>> {
        self.event.clear();
        self.reader.read_event_into(&mut self.event)
    }

    pub fn position(&self) -> u64 {
        self.reader.buffer_position()
    }

    /// Says that nothing read so far is still held. All that is read between two calls is reserved.
    pub fn release(&mut self) {
        self.reader.get_mut().get_mut().pending = 0;
    }

    /// The most that was reserved.
    pub fn peak(&self) -> usize {
        self.reader.get_ref().get_ref().memory.bytes()
    }

    /// Reads the rest as if it were all held.
    pub fn hold_rest(&mut self) -> io::Result<u64> {
        io::copy(self.reader.get_mut(), &mut io::sink())
    }
}

pub fn failure(format: Format, error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(error) => {
            match error.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
                Some(ours) => ours.clone(),
                None => unreadable(io::Error::other(error.to_string())),
            }
        }
        _ => format.damaged(error),
    }
}

struct Reserving<'a, R> {
    bytes: R,
    /// How much has been read since the last release.
    pending: usize,
    memory: Reservation,
    work: &'a Work,
}

impl<R: Read> Read for Reserving<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.work.check().map_err(io::Error::other)?;
        let read = self.bytes.read(buffer)?;
        self.pending += read;
        self.memory.resize(self.memory.bytes().max(GROWTH * self.pending)).map_err(io::Error::other)?;
        Ok(read)
    }
}
