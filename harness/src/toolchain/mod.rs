//! The patched compiler: where it is, and building it when it is missing.

mod baseline;
pub mod cmake;
pub mod debian;
pub mod full;
pub mod overlay;
mod tools;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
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

/// How many toolchains the cache keeps.
const KEPT: usize = 4;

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
}

impl Toolchain {
    /// Finds the toolchain for `series`, or builds it. Its compiler then defaults to `toolkit`.
    pub fn ensure(
        cache: &Cache,
        origin: &Origin,
        series: &Series,
        toolkit: &Toolkit,
    ) -> Result<Self> {
        let base = match origin {
            Origin::Debian(debian) => debian.dir.clone(),
            Origin::Checkout(full) => full.build_dir(),
        };
        let recipe = RECIPE
            .iter()
            .chain(SUPPORT_FILES.iter().flat_map(|(name, text)| [name, text]));
        let key = cache::key([
            base.as_os_str().as_bytes(),
            cache::key(recipe).as_bytes(),
            series.key().as_bytes(),
        ]);
        let all = cache.path("toolchains");
        let prefix = cache::ensure(all.join(key), |prefix| {
            match origin {
                Origin::Debian(debian) => Overlay::prepare(debian, series)?.install(prefix)?,
                Origin::Checkout(full) => full.install(series, prefix)?,
            }
            for (name, text) in SUPPORT_FILES {
                files::write(&prefix.join(name), text)?;
            }
            evict_least_recently_used(&all)
        })?;
        files::symlink(&toolkit.root, &prefix.join("cuda"))?;
        fs::File::open(&prefix)?
            .file()
            .set_modified(SystemTime::now())?;
        Ok(Self { prefix })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.prefix.join("bin").join(name)
    }
}

/// Makes room for one more toolchain.
fn evict_least_recently_used(all: &Path) -> Result<()> {
    let mut prefixes = files::entries(all)?;
    prefixes.retain(|prefix| cache::is_complete(prefix));
    prefixes.sort_by_key(|prefix| fs::metadata(prefix).and_then(|data| data.modified()).ok());
    for old in prefixes.iter().rev().skip(KEPT - 1) {
        cache::discard(old)?;
    }
    Ok(())
}
