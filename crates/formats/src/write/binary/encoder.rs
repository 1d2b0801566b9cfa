//! What the binary formats' writers have in common.

use crate::write::tabular::ColumnBatch;
use basketry_base::error::{Code, Error, Result};
use parking_lot::Mutex;
use std::sync::Arc;
use std::{fmt, io};

/// Writes a table into a [`Pipe`].
pub trait TableEncoder: Send {
    fn write(&mut self, batch: &ColumnBatch) -> Result<()>;

    fn finish(&mut self) -> Result<()>;

    /// About how much memory it holds.
    fn bytes(&self) -> usize;
}

/// The bytes that an encoder has written and nobody has taken yet. Its clones share them.
#[derive(Clone, Default)]
pub struct Pipe(Arc<Mutex<Vec<u8>>>);

impl Pipe {
    pub fn len(&self) -> usize {
        self.0.lock().len()
    }

    pub fn capacity(&self) -> usize {
        self.0.lock().capacity()
    }

    /// The first bytes, `most` or fewer.
    pub fn take(&self, most: usize) -> Vec<u8> {
        let mut bytes = self.0.lock();
        let len = bytes.len().min(most);
        bytes.drain(..len).as_slice().to_vec()
    }
}

impl io::Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The pipe takes any bytes, and a format's limits are checked beforehand, so this is never the user's doing.
pub fn unwritable(cause: impl fmt::Display) -> Error {
    Code::Internal.because(format!("The file could not be written: {cause}"))
}
