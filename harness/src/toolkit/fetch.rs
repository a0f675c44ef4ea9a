//! Fetching CUDA releases, and laying each out as NVIDIA's installer does.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use fs_err as fs;

use crate::apt::Apt;
use crate::cache::{self, Cache};
use crate::process::Run;
use crate::root::Root;
use crate::{files, pip, progress};

/// NVIDIA's own wheels. Clang's headers include one of cuRAND's.
const CUDA_13_WHEELS: &[&str] = &[
    "nvidia-cuda-cccl==13.0.85",
    "nvidia-cuda-crt==13.0.88",
    "nvidia-cuda-nvcc==13.0.88",
    "nvidia-cuda-nvrtc==13.0.88",
    "nvidia-cuda-runtime==13.0.96",
    "nvidia-curand==10.4.0.35",
    "nvidia-nvjitlink==13.0.88",
    "nvidia-nvvm==13.0.88",
];

/// The wheels of CUDA 12 have no nvlink, so it comes from conda-forge.
const CUDA_12_CONDA: &[&str] = &[
    "cuda-version=12.9",
    "cuda-crt-dev_linux-64",
    "cuda-cudart-dev",
    "cuda-cudart-static",
    "cuda-nvcc-dev_linux-64",
    "cuda-nvcc-tools",
    "cuda-nvvm-impl",
    "cuda-nvvm-tools",
    "libcurand-dev",
    "libnvjitlink-dev",
];

/// Debian 12's non-free packages.
const CUDA_11_DEBS: &[&str] = &[
    "nvidia-cuda-toolkit",
    "nvidia-cuda-dev",
    "libcub-dev",
    "libthrust-dev",
];

type Install = fn(packages: &[&str], dir: &Path) -> Result<()>;

pub struct Release {
    pub number: String,
    packages: &'static [&'static str],
    install: Install,
    dir: PathBuf,
}

impl Release {
    pub fn locate(cache: &Cache, number: &str) -> Result<Self> {
        let (packages, install): (_, Install) = match number {
            "13.0" => (CUDA_13_WHEELS, from_wheels),
            "12.9" => (CUDA_12_CONDA, from_conda),
            "11.8" => (CUDA_11_DEBS, from_debian),
            _ => bail!("the toolkit \"{number}\" is neither a directory nor 11.8, 12.9 or 13.0"),
        };
        Ok(Self {
            number: number.into(),
            packages,
            install,
            dir: cache.path(format!("cuda-{number}-{}", cache::key(packages))),
        })
    }

    pub fn major(&self) -> Result<u32> {
        Ok(self.number.split('.').next().unwrap_or_default().parse()?)
    }

    pub fn is_fetched(&self) -> bool {
        cache::is_complete(&self.dir)
    }

    /// Returns its root, fetching it if the cache lacks it.
    pub fn fetch(self) -> Result<PathBuf> {
        let what = format!("fetching CUDA {}", self.number);
        let fill = |dir: &Path| progress::step(&what, || (self.install)(self.packages, dir));
        Ok(cache::ensure(self.dir, fill)?.join("cuda"))
    }
}

fn from_wheels(packages: &[&str], dir: &Path) -> Result<()> {
    pip::install(packages, dir)?;
    let root = dir.join("cuda");
    fs::rename(dir.join("nvidia/cu13"), &root)?;
    link_all(
        &root,
        &[
            ("lib64", "lib"),
            ("lib/libcudart.so", "libcudart.so.13"),
            ("lib/libcurand.so", "libcurand.so.10"),
            ("lib/libnvJitLink.so", "libnvJitLink.so.13"),
            ("lib/libnvrtc-builtins.so", "libnvrtc-builtins.so.13.0"),
            ("lib/libnvrtc.so", "libnvrtc.so.13"),
        ],
    )
}

fn from_conda(packages: &[&str], dir: &Path) -> Result<()> {
    let client = ["micromamba", "mamba", "conda"]
        .iter()
        .find_map(|name| which::which(name).ok())
        .context("this release needs micromamba, mamba or conda on PATH")?;
    Command::new(client)
        .args(["create", "--yes", "--quiet", "--override-channels"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(dir.join("env"))
        .args(packages)
        .run()?;
    link_all(
        &dir.join("cuda"),
        &[
            ("bin", "../env/bin"),
            ("nvvm", "../env/nvvm"),
            ("include", "../env/targets/x86_64-linux/include"),
            ("lib64", "../env/targets/x86_64-linux/lib"),
        ],
    )
}

fn from_debian(packages: &[&str], dir: &Path) -> Result<()> {
    Apt::update(dir, "main non-free")?.unpack(packages, &Root(dir.join("root")))?;
    link_all(
        &dir.join("cuda"),
        &[
            ("bin", "../root/usr/bin"),
            ("include", "../root/usr/include"),
            ("lib64", "../root/usr/lib/x86_64-linux-gnu"),
            (
                "nvvm/libdevice",
                "../../root/usr/lib/nvidia-cuda-toolkit/libdevice",
            ),
        ],
    )
}

fn link_all(root: &Path, links: &[(&str, &str)]) -> Result<()> {
    links
        .iter()
        .try_for_each(|(link, target)| files::symlink(target, &root.join(link)))
}
