//! Packed rows that are read more than once: in memory while they are few, and then in a temporary file.

use crate::dealer::{unpack, weight};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_mining::Rows;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;
use tempfile::SpooledTempFile;

pub struct RowSpool {
    file: SpooledTempFile,
    weight: usize,
    _memory: Reservation,
}

impl RowSpool {
    /// Up to `in_memory` bytes stay out of `folder`.
    pub fn new(in_memory: usize, folder: &Path, work: &Work) -> Result<Self> {
        // The bytes are in a vector, which doubles.
        let memory = work.account().reserve(2 * in_memory)?;
        Ok(Self { file: tempfile::spooled_tempfile_in(in_memory, folder), weight: 0, _memory: memory })
    }

    pub fn add(&mut self, packed: &[u8]) -> Result<()> {
        self.weight += weight(packed);
        self.file.write_all(packed).map_err(failed)
    }

    /// About the memory that [`Self::load`] needs.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// Shows `visit` the ranks of each row.
    pub fn scan(&mut self, work: &Work, mut visit: impl FnMut(&mut Vec<u32>) -> Result<()>) -> Result<()> {
        self.file.rewind().map_err(failed)?;
        let (mut reader, mut row, mut ranks) =
            (BufReader::with_capacity(1 << 16, &mut self.file), Vec::new(), Vec::new());
        for number in 0u64.. {
            if number % 4096 == 0 {
                work.check()?;
            }
            row.clear();
            reader.read_until(0, &mut row).map_err(failed)?;
            let Some((_, packed)) = row.split_last() else { break };
            unpack(packed, &mut ranks);
            visit(&mut ranks)?;
        }
        Ok(())
    }

    pub fn load(mut self, work: &Work) -> Result<Rows> {
        let mut rows = Rows::new(work.account())?;
        self.scan(work, |ranks| rows.push(ranks.iter().copied()))?;
        Ok(rows)
    }
}

fn failed(error: io::Error) -> Error {
    let code = if error.kind() == io::ErrorKind::StorageFull { Code::StorageFull } else { Code::Internal };
    code.because(format!("Cannot keep a shard's rows in a temporary file: {error}"))
}
