//! The command line.

mod environment;
mod input;
mod logging;
mod mine;
mod output;
mod report;
mod resources;
mod serve;

use clap::Command;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    let arguments = Command::new("basketry")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(serve::command())
        .subcommand(mine::command())
        .mut_subcommands(environment::ignore_empty_variables)
        .get_matches();
    let outcome = match arguments.subcommand() {
        Some(("serve", flags)) => serve::run(flags),
        Some(("mine", flags)) => mine::run(flags),
        _ => unreachable!("clap requires a known subcommand"),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
