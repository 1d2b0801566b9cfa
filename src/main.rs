//! The `basketry` program: the service and the command line.

mod allocator;
mod cli;
mod http;
mod jobs;
mod problem;
mod registry;
mod service;
mod store;

use allocator::Allocator;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    Allocator::return_freed_memory();
    cli::main()
}
