//! Progress on standard error.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::ProgressBar;

/// Runs a quiet piece of work behind a spinner, and reports how long it took.
pub fn step<T>(what: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let spinner = ProgressBar::new_spinner().with_message(what.to_owned());
    spinner.enable_steady_tick(Duration::from_millis(120));
    let result = work();
    spinner.finish_and_clear();
    let value = result.with_context(|| format!("failed while {what}"))?;
    eprintln!("cdp: {what}: {:.1} s", start.elapsed().as_secs_f64());
    Ok(value)
}

/// Prints a message for the user.
pub fn announce(what: &str) {
    eprintln!("cdp: {what}");
}
