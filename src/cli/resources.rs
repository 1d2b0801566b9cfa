//! The flags that say how much of the machine to use.

use basketry_base::error::{Code, Result};
use basketry_library::{Limits, parse_size};
use bytesize::ByteSize;
use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub struct Resources {
    /// Threads for one search; every core by default
    #[arg(long, env = "BASKETRY_THREADS", value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
    /// Memory for datasets, uploads, searches and results, like 512MiB; by default half of what the
    /// machine or container has
    #[arg(long, env = "BASKETRY_MEMORY_LIMIT", value_name = "SIZE", value_parser = size_from(Limits::LEAST_MEMORY))]
    memory_limit: Option<ByteSize>,
}

impl Resources {
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn memory_limit(&self) -> Result<usize> {
        let limit = self.memory_limit.map(|limit| limit.0 as usize).or_else(Limits::usual_memory);
        let unknown = || Code::Internal.because("The size of memory is unknown").hint("Set --memory-limit.");
        limit.ok_or_else(unknown)
    }
}

/// Parses a size. One below `least` would refuse all work, and is most likely a number that lacks its unit.
pub fn size_from(least: ByteSize) -> impl Fn(&str) -> Result<ByteSize, String> + Clone {
    move |text| parse_size(text, least)
}
