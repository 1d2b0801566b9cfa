//! What can be read: a file, or a table that another library holds as Arrow.

use super::format::{Format, Input, Source};
use super::guess;
use super::options::Options;
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::writer::StreamWriter;
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use std::fmt::Display;
use std::fs::File;
use std::io::Seek;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// A seekable file, which is read from its start and may be packed.
    File(&'a File),
    Arrow(&'a KeptStream),
}

impl<'a> From<&'a File> for Data<'a> {
    fn from(file: &'a File) -> Self {
        Self::File(file)
    }
}

impl<'a> Data<'a> {
    /// Finds the rows, and writes into `options` what that settles. `max_bytes` counts a file's unpacked bytes.
    pub(super) fn open(
        self,
        options: &mut Options,
        max_bytes: u64,
        work: &'a Work,
    ) -> Result<Box<dyn Source + 'a>> {
        let file = match self {
            Self::Arrow(KeptStream(Kept::InMemory { batches, .. })) => {
                return Format::open_batches(batches, options, work);
            }
            Self::File(file) | Self::Arrow(KeptStream(Kept::OnDisk(file))) => file,
        };
        let input = Input::open(file, options, max_bytes, work)?;
        let format = Format::of(&input, options)?;
        guess::dialect(&input, format, options)?;
        format.open(input, options)
    }
}

/// A stream of Arrow batches, which can be taken only once, kept to be read several times.
pub struct KeptStream(Kept);

enum Kept {
    InMemory { batches: Vec<RecordBatch>, _memory: Reservation },
    OnDisk(File),
}

impl KeptStream {
    /// The batches are not copied, unless they outgrow a quarter of the memory and move to a temporary file.
    pub fn new(mut stream: impl RecordBatchReader, work: &Work) -> Result<Self> {
        let schema = stream.schema();
        let mut next = || {
            work.check()?;
            let failed = |error| Code::UnreadableData.because(format!("The table cannot be read: {error}"));
            stream.next().transpose().map_err(failed)
        };
        let mut batches = vec![RecordBatch::new_empty(schema.clone())];
        let mut memory = work.within(work.account().most() / 4).account().nothing();
        while let Some(batch) = next()? {
            let fits = memory.grow(batch.get_array_memory_size()).is_ok();
            batches.push(batch);
            if !fits {
                let file = tempfile::tempfile().map_err(unwritable)?;
                let mut writer = StreamWriter::try_new_buffered(&file, &schema).map_err(unwritable)?;
                for batch in batches.into_iter().map(Ok).chain(std::iter::from_fn(|| next().transpose())) {
                    writer.write(&batch?).map_err(unwritable)?;
                }
                writer.into_inner().map_err(unwritable)?.rewind().map_err(unwritable)?;
                return Ok(Self(Kept::OnDisk(file)));
            }
        }
        Ok(Self(Kept::InMemory { batches, _memory: memory }))
    }
}

fn unwritable(cause: impl Display) -> Error {
    Code::Internal.because(format!("Cannot write a temporary file: {cause}"))
}
