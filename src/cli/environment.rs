//! How `BASKETRY_…` variables stand for flags.

use clap::Command;
use std::ffi::OsStr;

/// Compose files and unit files often define a variable and leave it empty, so that counts as unset.
/// The API key is the exception: an empty one stays an error, so that it can never turn the keys off.
pub fn ignore_empty_variables(command: Command) -> Command {
    command.mut_args(|flag| if flag.get_env().is_some_and(is_unset) { flag.env(None) } else { flag })
}

fn is_unset(name: &OsStr) -> bool {
    name != "BASKETRY_API_KEY" && std::env::var_os(name).is_some_and(|value| value.is_empty())
}
