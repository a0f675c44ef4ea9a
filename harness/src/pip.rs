//! Unpacking wheels with the machine's pip, or with Debian's if it has none.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::apt::Apt;
use crate::process::Run;
use crate::root::Root;

pub fn install(wheels: &[&str], dir: &Path) -> Result<()> {
    let scratch = tempfile::tempdir_in(dir)?;
    let python = Root(scratch.path().join("python"));
    if Command::new("python3")
        .args(["-m", "pip", "--version"])
        .run()
        .is_err()
    {
        Apt::update(scratch.path(), "main")
            .and_then(|apt| apt.unpack_with_dependencies(&["python3-pip".into()], &python))
            .context("this needs pip, which is not installed")?;
    }
    python
        .command("python3")
        .args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--no-cache-dir",
        ])
        .args(["--only-binary=:all:", "--target"])
        .arg(dir)
        .args(wheels)
        .run()
}
