//! What a command works with: the project's files, the cache and the compilers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::cli::Setup;
use crate::series::{Series, tree};
use crate::toolchain::debian::Debian;
use crate::toolchain::full::Full;
use crate::toolchain::{Origin, Toolchain};
use crate::toolkit::Toolkit;

const PATCHES: &str = "llvm-patches";

pub struct Workspace {
    /// The checkout around the current directory, or else the one that `cdp` was built from.
    pub project: PathBuf,
    pub cache: Cache,
    pub origin: Origin,
    setup: Setup,
}

impl Workspace {
    pub fn open(setup: Setup) -> Result<Self> {
        let project = std::env::current_dir()?
            .ancestors()
            .chain([Path::new(env!("CARGO_MANIFEST_DIR"))])
            .find(|dir| dir.join(PATCHES).is_dir() && dir.join("harness").is_dir())
            .context("run this inside a checkout of clang-cdp")?
            .to_owned();
        let cache = Cache::open(setup.cache.as_deref())?;
        let origin = match &setup.source {
            Some(checkout) => Origin::Checkout(Full::locate(&cache, checkout, setup.assertions)?),
            None => Origin::Debian(Debian::locate(&cache)),
        };
        Ok(Self {
            project,
            cache,
            origin,
            setup,
        })
    }

    pub fn patches_dir(&self) -> PathBuf {
        self.project.join(PATCHES)
    }

    /// The series as the project stores it.
    pub fn saved_series(&self) -> Result<Series> {
        Series::read(&self.patches_dir())
    }

    /// The series to build.
    pub fn series(&self) -> Result<Series> {
        match &self.setup.tree {
            Some(dir) => Series::from_work_tree(&tree::open(dir)?),
            None => self.saved_series(),
        }
    }

    pub fn toolkit(&self) -> Result<Toolkit> {
        match &self.setup.toolkit {
            Some(name) => Toolkit::choose(&self.cache, name),
            None => Toolkit::find(&self.cache),
        }
    }

    pub fn toolchain(&self) -> Result<Toolchain> {
        let series = self.series()?;
        Toolchain::ensure(
            &self.cache,
            &self.origin,
            &series,
            &Toolkit::find(&self.cache)?,
        )
    }
}
