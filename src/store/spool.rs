//! Where an upload waits to be read.

use super::{disk_error, failpoint};
use basketry_base::error::{Code, Result};
use bytesize::ByteSize;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;

/// A file with no name, so that it vanishes even in a crash. It is never synced.
pub struct Spool {
    file: File,
    len: u64,
    most: u64,
}

impl Spool {
    pub(super) fn new(folder: &Path, most: u64) -> Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder).map_err(disk_error)?, len: 0, most })
    }

    pub fn bytes(&self) -> u64 {
        self.len
    }

    /// Fails if `bytes` more would pass the limit.
    pub fn expect(&self, bytes: u64) -> Result<()> {
        if self.len.saturating_add(bytes) <= self.most {
            return Ok(());
        }
        let error =
            Code::TooLarge.because(format!("The upload is over the limit of {}", ByteSize(self.most)));
        Err(error.hint("Send less data, or raise --max-upload."))
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.expect(bytes.len() as u64)?;
        self.len += bytes.len() as u64;
        failpoint::reach("spool").and_then(|()| self.file.write_all(bytes)).map_err(disk_error)
    }

    pub fn rewound(&self) -> Result<&File> {
        (&self.file).rewind().map_err(disk_error)?;
        Ok(&self.file)
    }
}
