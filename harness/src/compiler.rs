//! The patched clang, set up for one toolkit and one GPU.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::cli::Target;
use crate::gpu::{DEFAULT_ARCH, Gpu};
use crate::toolchain::Toolchain;
use crate::toolkit::Toolkit;
use crate::workspace::Workspace;

/// Where clang keeps its precompiled headers.
const HEADER_CACHE: &str = "CLANG_CUDA_HEADER_CACHE";

pub struct Compiler {
    pub toolchain: Toolchain,
    pub toolkit: Toolkit,
    pub arch: String,
    /// The user's options.
    pub flags: Vec<String>,
    header_cache: PathBuf,
}

impl Compiler {
    pub fn new(workspace: &Workspace, target: &Target) -> Result<Self> {
        let detected = || Gpu::detect().map_or(DEFAULT_ARCH.into(), |gpu| gpu.arch);
        Ok(Self {
            toolkit: workspace.toolkit()?,
            toolchain: workspace.toolchain()?,
            arch: target.arch.clone().unwrap_or_else(detected),
            flags: target.flags.clone(),
            header_cache: workspace.cache.path("cuda-headers"),
        })
    }

    /// One of the toolchain's drivers, with the toolkit and no other option.
    pub fn driver(&self, name: &str) -> Command {
        let mut toolkit = OsString::from("--cuda-path=");
        toolkit.push(&self.toolkit.root);
        let mut command = Command::new(self.toolchain.program(name));
        command.arg(toolkit);
        if std::env::var_os(HEADER_CACHE).is_none() {
            command.env(HEADER_CACHE, &self.header_cache);
        }
        command
    }

    /// `clang++` for an optimised program with dynamic parallelism.
    pub fn cuda(&self, arch: &str) -> Command {
        let mut command = self.driver("clang++");
        command.args(["-O3", "-fgpu-rdc", &format!("--offload-arch={arch}")]);
        command
    }
}
