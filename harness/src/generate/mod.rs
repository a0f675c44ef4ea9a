//! `cdp generate`: seeded random cases, written as files that `cdp test --cases` takes.

mod signatures;
mod trees;

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;

use crate::cli::GenerateArgs;
use crate::files;

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    /// Kernel signatures, whose arguments must reach the child intact
    Signatures,
    /// Launch trees, whose order and results must match a host model
    Trees,
    /// Launch trees in which threads also wait for their children
    Waits,
}

pub fn run(arguments: &GenerateArgs) -> Result<()> {
    files::create_empty(&arguments.dir)?;
    let (per_file, write): (_, fn(&mut Rng, usize) -> String) = match arguments.kind {
        Kind::Signatures => (signatures::PER_FILE, signatures::case),
        Kind::Trees => (trees::PER_FILE, |rng, count| trees::case(rng, count, false)),
        Kind::Waits => (trees::PER_FILE, |rng, count| trees::case(rng, count, true)),
    };
    let mut rng = Rng::with_seed(arguments.seed);
    for first in (0..arguments.count).step_by(per_file) {
        let text = write(&mut rng, per_file.min(arguments.count - first));
        files::write(
            &arguments
                .dir
                .join(format!("seed{}_{first:04}.cu", arguments.seed)),
            text,
        )?;
    }
    Ok(())
}
