//! The IR inspector. It links LLVM, so it is a program of its own, built once LLVM is there.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use fs_err as fs;
use serde::Deserialize;

use crate::process::Run;
use crate::toolchain::Origin;
use crate::workspace::Workspace;
use crate::{cache, progress};

const PROGRAM: &str = "cdp-inspect";

/// The bytes that one argument occupies in a parameter buffer.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Slot {
    pub offset: u64,
    pub size: u64,
}

#[derive(Deserialize)]
pub struct Launch {
    pub kernel: String,
    /// What the stub stores, in the order of the arguments.
    pub stores: Vec<Slot>,
}

pub struct Inspector {
    program: PathBuf,
    libraries: PathBuf,
}

impl Inspector {
    pub fn ensure(workspace: &Workspace) -> Result<Self> {
        let (llvm, libraries) = llvm_dirs(&workspace.origin);
        let source = source_dir(workspace)?;
        let mut inputs = vec![llvm.into_os_string().into_encoded_bytes()];
        for file in ["Cargo.toml", "Cargo.lock", "src/main.rs"] {
            inputs.push(fs::read(source.join(file))?);
        }
        let dir = cache::ensure(
            workspace
                .cache
                .path(format!("inspector-{}", cache::key(inputs))),
            |dir| {
                // An installed toolchain came without LLVM's libraries.
                workspace.origin.source()?;
                progress::step("building the IR inspector", || {
                    cargo(workspace, "build")?.run()
                })?;
                fs::copy(
                    target_dir(workspace).join("debug").join(PROGRAM),
                    dir.join(PROGRAM),
                )?;
                Ok(())
            },
        )?;
        Ok(Self {
            program: dir.join(PROGRAM),
            libraries,
        })
    }

    /// Verifies the module, and returns its launches of named kernels as on an sm_`major`x GPU.
    pub fn launches(&self, bitcode: &Path, major: u32) -> Result<Vec<Launch>> {
        let mut command = Command::new(&self.program);
        crate::process::prepend_path(&mut command, "LD_LIBRARY_PATH", &self.libraries);
        Ok(serde_json::from_slice(
            &command.arg(bitcode).arg(major.to_string()).bytes()?,
        )?)
    }
}

/// A cargo command for the inspector's package.
pub fn cargo(workspace: &Workspace, subcommand: &str) -> Result<Command> {
    let (llvm, libraries) = llvm_dirs(&workspace.origin);
    let mut command = Command::new("cargo");
    crate::process::prepend_path(&mut command, "LD_LIBRARY_PATH", &libraries);
    command
        .args([subcommand, "--locked", "--manifest-path"])
        .arg(source_dir(workspace)?.join("Cargo.toml"))
        .env("CARGO_TARGET_DIR", target_dir(workspace))
        .env("LLVM_SYS_221_PREFIX", llvm);
    Ok(command)
}

fn source_dir(workspace: &Workspace) -> Result<PathBuf> {
    Ok(workspace.project()?.join("harness/inspect"))
}

fn target_dir(workspace: &Workspace) -> PathBuf {
    workspace.cache.path("inspector-target")
}

/// The prefix with `llvm-config`, and the directory of the shared library.
fn llvm_dirs(origin: &Origin) -> (PathBuf, PathBuf) {
    match origin {
        Origin::Debian(debian) => (debian.llvm(), debian.root.libraries()),
        Origin::Checkout(full) => (full.build_dir(), full.build_dir().join("lib")),
    }
}
