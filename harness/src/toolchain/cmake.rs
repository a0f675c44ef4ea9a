//! What the overlay and full builds ask of LLVM's CMake project.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::process::Run;

pub const COMMON_OPTIONS: &[&str] = &[
    "-GNinja",
    "-DCMAKE_BUILD_TYPE=Release",
    "-DLLVM_ENABLE_PROJECTS=clang",
    "-DLLVM_TARGETS_TO_BUILD=X86;NVPTX",
    "-DLLVM_ENABLE_RTTI=ON",
    "-DLLVM_APPEND_VC_REV=OFF",
    "-DLLVM_INCLUDE_BENCHMARKS=OFF",
    "-DLLVM_INCLUDE_DOCS=OFF",
    "-DLLVM_INCLUDE_EXAMPLES=OFF",
];

/// One entry of the compilation database.
#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub directory: PathBuf,
    pub command: String,
    pub file: PathBuf,
    /// The object file, relative to the build directory.
    pub output: String,
}

impl Unit {
    /// Whether Debian's archives hold this unit.
    pub fn is_library(&self) -> bool {
        let dirs = [
            "lib/",
            "tools/clang/lib/",
            "tools/opt/CMakeFiles/LLVMOptDriver.dir/",
        ];
        dirs.iter().any(|dir| self.output.starts_with(dir))
    }

    /// Whether its source is one of `files`, which are below `source`.
    pub fn is_among(&self, source: &Path, files: &[PathBuf]) -> bool {
        files.iter().any(|file| self.file == source.join(file))
    }

    pub fn belongs_to(&self, target: &str) -> bool {
        self.output.contains(&format!("/CMakeFiles/{target}.dir/"))
    }
}

/// The units that `targets` need, according to `ninja`.
pub fn units(ninja: impl Fn() -> Command, targets: &[&str]) -> Result<Vec<Unit>> {
    let inputs = ninja().args(["-t", "inputs"]).args(targets).text()?;
    let inputs: std::collections::HashSet<_> = inputs.lines().collect();
    let mut units: Vec<Unit> = serde_json::from_slice(&ninja().args(["-t", "compdb"]).bytes()?)?;
    units.retain(|unit| unit.output.ends_with(".cpp.o") && inputs.contains(unit.output.as_str()));
    Ok(units)
}

/// A `-DNAME=PATH` option.
pub fn define(name: &str, path: impl AsRef<OsStr>) -> std::ffi::OsString {
    let mut option = std::ffi::OsString::from(format!("-D{name}="));
    option.push(path);
    option
}
