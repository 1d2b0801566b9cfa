//! Lets a test break one step of a write. Only a debug build listens.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// With `BASKETRY_FAILPOINT=<step>:<full|error|panic|crash>`, the first arrival at that step fails in that way.
pub fn reach(step: &str) -> io::Result<()> {
    static SPENT: AtomicBool = AtomicBool::new(false);
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    let setting = std::env::var("BASKETRY_FAILPOINT").unwrap_or_default();
    match setting.split_once(':').filter(|&(at, _)| at == step && !SPENT.swap(true, Relaxed)) {
        None => Ok(()),
        Some((_, "full")) => Err(ErrorKind::StorageFull.into()),
        Some((_, "panic")) => panic!("failpoint {step}"),
        Some((_, "crash")) => std::process::exit(1),
        Some(_) => Err(io::Error::other(format!("failpoint {step}"))),
    }
}
