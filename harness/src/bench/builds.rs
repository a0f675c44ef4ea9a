//! `cdp bench --builds`: time the two compilers themselves.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use super::{Contest, hold};
use crate::cli::Timing;
use crate::process::Run;

/// A case's name, and the commands with which clang and nvcc build it.
pub type Builds = (String, Command, Command);

pub fn run(builds: Vec<Builds>, options: &Timing) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let contests = builds.into_iter().map(|(case, mut ours, mut theirs)| {
        ours.current_dir(&dir);
        theirs.current_dir(&dir);
        let mut is_warm = false;
        Contest {
            case,
            label: "build".into(),
            round: Box::new(move || {
                if !std::mem::replace(&mut is_warm, true) {
                    ours.run()?;
                }
                Ok((time(&mut ours)?, Some(time(&mut theirs)?)))
            }),
        }
    });
    let machine = format!("{} cores", std::thread::available_parallelism()?);
    hold(machine, contests.collect(), options)
}

fn time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    command.run().map(|()| start.elapsed().as_secs_f64() * 1e3)
}
