//! The flags that say how much of the machine to use.

use basketry_base::error::{Code, Result};
use bytesize::ByteSize;
use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub struct Resources {
    /// Threads for one search; every core by default
    #[arg(long, env = "BASKETRY_THREADS", value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
    /// Memory for datasets, uploads, searches and results, like 512MiB; by default half of what the
    /// machine or container has
    #[arg(long, env = "BASKETRY_MEMORY_LIMIT", value_name = "SIZE", value_parser = size_from(ByteSize::mib(1)))]
    memory_limit: Option<ByteSize>,
}

impl Resources {
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn memory_limit(&self) -> Result<usize> {
        let limit = self.memory_limit.map(|limit| limit.0).or_else(|| Some(memory()? / 2));
        let unknown = || Code::Internal.because("The size of memory is unknown").hint("Set --memory-limit.");
        Ok(limit.ok_or_else(unknown)? as usize)
    }
}

/// Parses a size. One below `least` would refuse all work, and is most likely a number that lacks its unit.
pub fn size_from(least: ByteSize) -> impl Fn(&str) -> Result<ByteSize, String> + Clone {
    move |text| match text.parse()? {
        size if size >= least => Ok(size),
        size => Err(format!("{size} is too small: give at least {least}, with a unit, as in 512MiB")),
    }
}

/// What the machine has, or this process's control group if that is less.
fn memory() -> Option<u64> {
    let (mut system, pid) = (sysinfo::System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), false);
    let groups = [system.cgroup_limits(), system.process(pid).and_then(sysinfo::Process::cgroup_limits)];
    Some(groups.into_iter().flatten().map(|group| group.total_memory).fold(system.total_memory(), u64::min))
}
