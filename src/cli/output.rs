//! What `basketry mine` shows: results on standard output, and progress on standard error.

use basketry_base::budget::Work;
use basketry_base::error::{Code, Result, printable};
use basketry_engine::params::invalid;
use basketry_formats::write::OutputFormat;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;

/// Refuses to print a binary `format` on a terminal.
pub fn check_destination(format: OutputFormat) -> Result<()> {
    if !format.is_binary() || !io::stdout().is_terminal() {
        return Ok(());
    }
    let error = invalid("format", format!("is `{}`, which a terminal cannot show", format.name()));
    Err(error.hint(format!("Send it to a file with `> results.{}`.", format.extension())))
}

/// A reader that has stopped reading is [`Code::Canceled`].
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| {
        let code = if error.kind() == io::ErrorKind::BrokenPipe { Code::Canceled } else { Code::Internal };
        code.because(format!("Cannot write the results: {error}"))
    })
}

/// Prints whole lines that may hold control characters, which a file gets and a terminal must not obey.
pub fn print_raw_lines(bytes: &[u8]) -> Result<()> {
    if !io::stdout().is_terminal() {
        return print(bytes);
    }
    print(
        String::from_utf8_lossy(bytes)
            .lines()
            .map(|line| printable(line) + "\n")
            .collect::<String>()
            .as_bytes(),
    )
}

/// Shows a bar on a terminal while `task` runs, if it runs long enough to need one.
pub fn with_progress<T>(work: &Work, task: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return task();
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("mining {wide_bar} {percent:>3}% {elapsed}")
                .expect("the template is valid");
            let bar = ProgressBar::new(1000).with_style(style);
            while ended.recv_timeout(Duration::from_millis(200)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((work.progress() * 1000.0) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        task()
    })
}
