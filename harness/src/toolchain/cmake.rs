//! LLVM's CMake build directory, configured to match Debian's archives.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::debian::Debian;
use super::tools::TOOLS;
use crate::files;
use crate::process::Run;

/// What overlay and full builds have in common.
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

/// What Debian's headers record of its own configuration.
pub const OVERLAY_OPTIONS: &[&str] = &[
    "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG -w",
    "-DLLVM_ENABLE_DUMP=ON",
    "-DLLVM_ENABLE_LIBXML2=OFF",
    "-DLLVM_ENABLE_Z3_SOLVER=OFF",
    "-DLLVM_USE_LINKER=lld",
    "-DLLVM_VERSION_SUFFIX=",
    "-DENABLE_LINKER_BUILD_ID=ON",
    "-DCLANG_DEFAULT_RTLIB=libgcc",
    "-DCLANG_SYSTEMZ_DEFAULT_ARCH=z196",
];

/// One entry of the compilation database.
#[derive(Clone, Serialize, Deserialize)]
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

pub struct BuildDir<'a> {
    pub debian: &'a Debian,
    pub dir: &'a Path,
}

impl BuildDir<'_> {
    pub fn configure(&self) -> Result<()> {
        let (root, bin) = (&self.debian.root, self.debian.llvm().join("bin"));
        let native = self.dir.join("native");
        for (name, stock) in [
            ("llvm-tblgen", "llvm-tblgen"),
            ("llvm-min-tblgen", "llvm-tblgen"),
            ("clang-tblgen", "clang-tblgen"),
        ] {
            files::symlink(bin.join(stock), &native.join(name))?;
        }
        let triple = self
            .debian
            .llvm_tool("llvm-config")
            .arg("--host-target")
            .text()?;
        root.command("cmake")
            .arg("-S")
            .arg(self.debian.source.dir.join("llvm"))
            .arg("-B")
            .arg(self.dir)
            .args(COMMON_OPTIONS)
            .args(OVERLAY_OPTIONS)
            .args([
                define("CMAKE_C_COMPILER", bin.join("clang")),
                define("CMAKE_CXX_COMPILER", bin.join("clang++")),
                define("CMAKE_PREFIX_PATH", root.0.join("usr")),
                define("LLVM_BINUTILS_INCDIR", root.0.join("usr/include")),
                define("LLVM_HOST_TRIPLE", triple),
                define("LLVM_NATIVE_TOOL_DIR", native),
            ])
            .run()
    }

    pub fn ninja(&self) -> Command {
        let mut command = self.debian.root.command("ninja");
        command.current_dir(self.dir);
        command
    }

    /// Brings the generated headers up to date.
    pub fn generate(&self) -> Result<()> {
        let targets = TOOLS.iter().map(|tool| tool.target);
        self.ninja()
            .args(targets.map(|target| format!("cmake_object_order_depends_target_{target}")))
            .run()
    }

    /// The units that the toolchain's programs are made of.
    pub fn units(&self) -> Result<Vec<Unit>> {
        let targets: Vec<_> = TOOLS.iter().map(|tool| tool.target).collect();
        units(|| self.ninja(), &targets)
    }
}
