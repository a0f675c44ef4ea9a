//! The overlay's CMake build directory, configured to match Debian's archives.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::cmake::{self, COMMON_OPTIONS, Unit, define};
use super::debian::Debian;
use super::tools;
use crate::files;
use crate::process::Run;

/// What Debian's headers record of its own configuration.
const OVERLAY_OPTIONS: &[&str] = &[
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
        let targets = tools::targets().into_iter();
        self.ninja()
            .args(targets.map(|target| format!("cmake_object_order_depends_target_{target}")))
            .run()
    }

    /// The units that the toolchain's programs are made of.
    pub fn units(&self) -> Result<Vec<Unit>> {
        cmake::units(|| self.ninja(), &tools::targets())
    }
}
