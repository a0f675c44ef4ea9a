//! The patched compiler: where it is, and building it when it is missing.

mod baseline;
mod build_dir;
mod cmake;
pub mod debian;
pub mod full;
mod llvm_packages;
pub mod overlay;
pub mod pack;
mod tools;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use fs_err as fs;

use crate::cache::{self, Cache};
use crate::files;
use crate::git::Repo;
use crate::series::Series;
use crate::toolkit::Toolkit;
use debian::Debian;
use full::Full;
use overlay::Overlay;

pub const LLVM_RELEASE: &str = "22.1";

/// The cache's directory of toolchains.
pub const ALL: &str = "toolchains";

/// In a prefix: the cases that it has compiled.
pub const CASE_BUILDS: &str = "case-builds";

/// How many toolchains the cache keeps.
const KEPT: usize = 4;

const NEARLY_FULL: ByteSize = ByteSize::mib(128);

/// Files that every prefix gets beside the programs.
const SUPPORT_FILES: &[(&str, &str)] = &[
    ("bin/clang.cfg", include_str!("../../assets/clang.cfg")),
    ("bin/clang++.cfg", include_str!("../../assets/clang.cfg")),
    (
        "share/clang-cdp.cmake",
        include_str!("../../assets/clang-cdp.cmake"),
    ),
    (
        "share/clang-cdp-rules.cmake",
        include_str!("../../assets/clang-cdp-rules.cmake"),
    ),
];

/// The code that decides what a prefix holds: a change to it makes a new toolchain.
const RECIPE: &[&str] = &[
    include_str!("baseline.rs"),
    include_str!("build_dir.rs"),
    include_str!("cmake.rs"),
    include_str!("full.rs"),
    include_str!("overlay.rs"),
    include_str!("tools.rs"),
];

/// Where the unpatched LLVM comes from.
pub enum Origin {
    Debian(Debian),
    Checkout(Full),
}

impl Origin {
    /// Debian's packages, which `what` cannot do without.
    pub fn debian(&self, what: &str) -> Result<&Debian> {
        match self {
            Self::Debian(debian) => Ok(debian),
            Self::Checkout(_) => {
                anyhow::bail!("{what} uses Debian's LLVM tools: leave out --source")
            }
        }
    }

    /// Where its toolchains are built.
    pub fn dir(&self) -> PathBuf {
        match self {
            Self::Debian(debian) => debian.dir.clone(),
            Self::Checkout(full) => full.build_dir(),
        }
    }

    /// A repository with the `UPSTREAM` tag.
    pub fn source(&self) -> Result<Repo> {
        match self {
            Self::Debian(debian) => debian.fetch().map(|()| debian.source.clone()),
            Self::Checkout(full) => full.source(),
        }
    }
}

pub struct Toolchain {
    pub prefix: PathBuf,
    _in_use: std::fs::File,
}

impl Toolchain {
    /// Finds the toolchain for `series`, or builds it. Its compiler then defaults to `toolkit`.
    pub fn ensure(
        cache: &Cache,
        origin: &Origin,
        series: &Series,
        toolkit: &Toolkit,
    ) -> Result<Self> {
        let prefix = Self::locate(cache, origin, series);
        let in_use = ensure_prefix(cache, &prefix, |prefix| {
            let built = match origin {
                Origin::Debian(debian) => {
                    Overlay::prepare(debian, series).and_then(|it| it.install(prefix))
                }
                Origin::Checkout(full) => full.install(series, prefix),
            };
            // The compilers' own messages went to the terminal.
            if built.is_err() && files::free_space(prefix)? < NEARLY_FULL {
                return built.context("there is no space left for the cache");
            }
            built?;
            for (name, text) in SUPPORT_FILES {
                files::write(&prefix.join(name), text)?;
            }
            Ok(())
        })?;
        set_toolkit(&prefix, toolkit)?;
        fs::File::open(&prefix)?
            .file()
            .set_modified(SystemTime::now())?;
        Ok(Self {
            prefix,
            _in_use: in_use,
        })
    }

    /// The prefix that `ensure` returns.
    pub fn locate(cache: &Cache, origin: &Origin, series: &Series) -> PathBuf {
        let (base, content) = (origin.dir(), content_key(series));
        let key = cache::key([base.as_os_str().as_bytes(), content.as_bytes()]);
        cache.path(ALL).join(key)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.prefix.join("bin").join(name)
    }
}

/// Names what a toolchain holds, on any machine.
fn content_key(series: &Series) -> String {
    let support = SUPPORT_FILES.iter().flat_map(|(name, text)| [name, text]);
    cache::key([cache::key(RECIPE.iter().chain(support)), series.key()])
}

/// `clang.cfg` and the CMake file follow this link.
fn set_toolkit(prefix: &Path, toolkit: &Toolkit) -> Result<()> {
    files::symlink(&toolkit.root, &prefix.join("cuda"))
}

/// Has `fill` make `prefix` unless it is whole. It is safe from eviction until the result is dropped.
fn ensure_prefix(
    cache: &Cache,
    prefix: &Path,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<std::fs::File> {
    let in_use = cache::hold(prefix)?;
    cache::ensure(prefix.into(), |prefix| {
        fill(prefix)?;
        evict_least_recently_used(cache)
    })?;
    Ok(in_use)
}

/// Removes failed builds and makes room for one more toolchain, but leaves any that is in use.
fn evict_least_recently_used(cache: &Cache) -> Result<()> {
    let mut prefixes = cache::keyed(&cache.path(ALL), "")?;
    prefixes.sort_by_key(|prefix| fs::metadata(prefix).and_then(|data| data.modified()).ok());
    let (whole, failed): (Vec<_>, Vec<_>) = prefixes.iter().partition(|it| cache::is_complete(it));
    for old in whole.into_iter().rev().skip(KEPT - 1).chain(failed) {
        if let Some(_seized) = cache::seize(old)? {
            cache::discard(old)?;
        }
    }
    Ok(())
}
