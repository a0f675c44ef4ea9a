//! The CUDA toolkit: the machine's own, or one fetched into the cache.

mod fetch;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;

use crate::cache::Cache;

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

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone)]
pub struct Toolkit {
    pub root: PathBuf,
    pub version: Version,
}

impl Toolkit {
    /// The toolkit that the environment names or the machine has, or else CUDA 13.0.
    pub fn find(cache: &Cache) -> Result<Self> {
        for variable in ["CUDA_PATH", "CUDA_HOME"] {
            if let Some(dir) = std::env::var_os(variable).filter(|dir| !dir.is_empty()) {
                return Self::open(dir.as_ref()).with_context(|| format!("{variable} is set"));
            }
        }
        let beside_nvcc = which::which("nvcc")
            .ok()
            .and_then(|nvcc| Some(fs::canonicalize(nvcc).ok()?.parent()?.parent()?.to_owned()));
        let usual = ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"].map(PathBuf::from);
        match beside_nvcc
            .iter()
            .chain(&usual)
            .find_map(|dir| Self::open(dir).ok())
        {
            Some(toolkit) => Ok(toolkit),
            None => Self::open(&fetch::release(cache, "13.0")?),
        }
    }

    /// The toolkit in the directory `name`, or the release with that number.
    pub fn choose(cache: &Cache, name: &Path) -> Result<Self> {
        match name.is_dir() {
            true => Self::open(name),
            false => Self::open(&fetch::release(cache, &name.to_string_lossy())?),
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
            version: Version {
                major: number / 1000,
                minor: number % 1000 / 10,
            },
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.root.join("bin").join(name)
    }
}
