//! What a command works with: the project's files, the cache and the compilers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cache::Cache;
use crate::cli::Setup;
use crate::series::{Series, tree};
use crate::toolchain::debian::Debian;
use crate::toolchain::full::Full;
use crate::toolchain::{Origin, Toolchain};
use crate::toolkit::{Found, Toolkit};

const PATCHES: &str = "llvm-patches";

pub struct Workspace {
    /// The checkout around the current directory.
    project: Option<PathBuf>,
    pub cache: Cache,
    pub origin: Origin,
    setup: Setup,
}

impl Workspace {
    pub fn open(setup: Setup) -> Result<Self> {
        let project = std::env::current_dir()?
            .ancestors()
            .find(|dir| dir.join(PATCHES).is_dir() && dir.join("harness").is_dir())
            .map(Path::to_owned);
        ensure!(
            setup.source.is_some() || !setup.assertions,
            "--assertions needs --source"
        );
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

    pub fn project(&self) -> Result<&Path> {
        (self.project.as_deref()).context("run this inside a checkout of clang-cdp")
    }

    pub fn patches_dir(&self) -> Result<PathBuf> {
        Ok(self.project()?.join(PATCHES))
    }

    /// The series as the checkout stores it, or away from one, as this program carries it.
    pub fn saved_series(&self) -> Result<Series> {
        self.patches_dir()
            .map_or_else(|_| Series::carried(), |dir| Series::read(&dir))
    }

    /// The series to build.
    pub fn series(&self) -> Result<Series> {
        match &self.setup.tree {
            Some(dir) => Series::from_work_tree(&tree::open(dir)?),
            None => self.saved_series(),
        }
    }

    pub fn toolkit(&self) -> Result<Toolkit> {
        Toolkit::ensure(&self.cache, self.setup.toolkit.as_deref())
    }

    pub fn find_toolkit(&self) -> Result<Found> {
        Toolkit::find(&self.cache, self.setup.toolkit.as_deref())
    }

    pub fn toolchain(&self) -> Result<Toolchain> {
        let series = self.series()?;
        // `--toolkit` is for one command, so it becomes the default only where there is no other.
        let default_toolkit = match Toolkit::find(&self.cache, None) {
            Ok(Found::Installed(toolkit)) => toolkit,
            _ => self.toolkit()?,
        };
        Toolchain::ensure(&self.cache, &self.origin, &series, &default_toolkit)
    }

    /// Where the toolchain is, or will be.
    pub fn toolchain_prefix(&self) -> Result<PathBuf> {
        Ok(Toolchain::locate(
            &self.cache,
            &self.origin,
            &self.series()?,
        ))
    }
}
