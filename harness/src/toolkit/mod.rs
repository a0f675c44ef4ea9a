//! The CUDA toolkit: the machine's own, or one fetched into the cache.

mod fetch;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;

use crate::cache::Cache;
use fetch::Release;

const DEFAULT_RELEASE: &str = "13.0";

/// What a directory must have to serve as a toolkit.
const REQUIRED: &[&str] = &[
    "bin/fatbinary",
    "bin/nvlink",
    "bin/ptxas",
    "include/cuda.h",
    "include/curand_mtgp32_kernel.h",
    "nvvm/libdevice",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl Version {
    /// From CUDA's own form, such as 12090.
    pub fn from_number(number: u32) -> Self {
        Self {
            major: number / 1000,
            minor: number % 1000 / 10,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

pub struct Toolkit {
    pub root: PathBuf,
    pub version: Version,
}

pub enum Found {
    Installed(Toolkit),
    Unfetched(Release),
}

impl Toolkit {
    /// The toolkit that `choice` names, as a directory or a release. With no choice, the one that the
    /// environment names or the machine has, or else the default release.
    pub fn ensure(cache: &Cache, choice: Option<&Path>) -> Result<Self> {
        match Self::find(cache, choice)? {
            Found::Installed(toolkit) => Ok(toolkit),
            Found::Unfetched(release) => Self::open(&release.fetch()?),
        }
    }

    /// The same, without fetching anything.
    pub fn find(cache: &Cache, choice: Option<&Path>) -> Result<Found> {
        let release = |number: &str| match Release::locate(cache, number)? {
            fetched if fetched.is_fetched() => Self::open(&fetched.fetch()?).map(Found::Installed),
            release => Ok(Found::Unfetched(release)),
        };
        match choice {
            Some(dir) if dir.is_dir() => return Self::open(dir).map(Found::Installed),
            Some(number) => return release(&number.to_string_lossy()),
            None => {}
        }
        for variable in ["CUDA_PATH", "CUDA_HOME"] {
            if let Some(dir) = std::env::var_os(variable).filter(|dir| !dir.is_empty()) {
                let named = Self::open(dir.as_ref()).map(Found::Installed);
                return named.with_context(|| format!("correct or unset {variable}"));
            }
        }
        let beside_nvcc = which::which("nvcc")
            .ok()
            .and_then(|nvcc| Some(fs::canonicalize(nvcc).ok()?.parent()?.parent()?.to_owned()));
        let usual = ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"].map(PathBuf::from);
        let mut dirs = beside_nvcc.iter().chain(&usual);
        match dirs.find_map(|dir| Self::open(dir).ok()) {
            Some(toolkit) => Ok(Found::Installed(toolkit)),
            None => release(DEFAULT_RELEASE),
        }
    }

    fn open(dir: &Path) -> Result<Self> {
        for file in REQUIRED {
            ensure!(
                dir.join(file).exists(),
                "{} is not a whole CUDA toolkit: it has no {file}",
                dir.display()
            );
        }
        let header = fs::read_to_string(dir.join("include/cuda.h"))?;
        let number: u32 = header
            .lines()
            .find_map(|line| {
                line.strip_prefix("#define CUDA_VERSION ")?
                    .trim()
                    .parse()
                    .ok()
            })
            .context("cuda.h does not define CUDA_VERSION")?;
        Ok(Self {
            root: fs::canonicalize(dir)?,
            version: Version::from_number(number),
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.root.join("bin").join(name)
    }
}
