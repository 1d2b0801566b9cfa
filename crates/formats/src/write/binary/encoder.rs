//! What the binary formats' writers have in common.

use crate::write::tabular::ColumnBatch;
use crate::write::text::CHUNK;
use basketry_base::error::{Code, Error, Result};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use std::{fmt, io};

/// Writes a table into a [`Pipe`], a piece at a time.
pub trait TableEncoder: Send + 'static {
    type Piece: EncodedRows;

    /// How many batches a piece should have, if memory allows.
    const BATCHES: usize;

    fn new_piece(&self) -> Result<Self::Piece>;

    fn append(&mut self, piece: Self::Piece) -> Result<()>;

    fn finish(&mut self) -> Result<()>;

    /// About how much memory it holds.
    fn bytes(&self) -> usize;
}

/// Consecutive rows, encoded as far as a thread can do that without the file.
pub trait EncodedRows: Send {
    fn add(&mut self, batch: ColumnBatch) -> Result<()>;

    /// About how much memory they hold.
    fn bytes(&self) -> usize;
}

/// The bytes that an encoder has written and nobody has taken yet, in chunks. Its clones share them.
#[derive(Clone, Default)]
pub struct Pipe(Arc<Mutex<VecDeque<Vec<u8>>>>);

impl Pipe {
    pub fn has_whole_chunk(&self) -> bool {
        self.0.lock().len() > 1
    }

    pub fn bytes(&self) -> usize {
        self.0.lock().iter().map(Vec::capacity).sum()
    }

    pub fn take(&self) -> Option<Vec<u8>> {
        self.0.lock().pop_front().filter(|chunk| !chunk.is_empty())
    }
}

impl io::Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut chunks = self.0.lock();
        let last = match chunks.back_mut() {
            Some(last) if last.len() < CHUNK => last,
            // A file that has filled one chunk is likely to fill the next.
            Some(_) => chunks.push_back_mut(Vec::with_capacity(CHUNK)),
            None => chunks.push_back_mut(Vec::new()),
        };
        last.write(&bytes[..bytes.len().min(CHUNK - last.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The pipe takes any bytes, and a format's limits are checked beforehand, so this is never the user's doing.
pub fn unwritable(cause: impl fmt::Display) -> Error {
    Code::Internal.because(format!("The file could not be written: {cause}"))
}
