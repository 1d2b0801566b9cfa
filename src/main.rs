use basketry::budget::Allocator;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    Allocator::return_freed_memory();
    basketry::cli::main()
}
