//! A current CMake, for cases that build a project as its users would.

use std::process::Command;

use anyhow::Result;

use crate::cache::{self, Cache};
use crate::{pip, progress};

const WHEEL: &str = "cmake==4.4.2";

pub fn current(cache: &Cache) -> Result<Command> {
    let dir = cache::ensure(
        cache.path(format!("cmake-{}", cache::key([WHEEL]))),
        |dir| progress::step("fetching CMake", || pip::install(&[WHEEL], dir)),
    )?;
    Ok(Command::new(dir.join("cmake/data/bin/cmake")))
}
