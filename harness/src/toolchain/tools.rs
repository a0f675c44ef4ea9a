//! The programs of a toolchain.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use crate::files;

pub struct Tool {
    /// The CMake target.
    pub target: &'static str,
    /// Where it goes in the prefix.
    pub file: &'static str,
    /// Other names for it in the same directory.
    aliases: &'static [&'static str],
}

impl Tool {
    /// Makes its directory and its aliases in `prefix`, and returns the path that it must be given.
    pub fn place(&self, prefix: &Path) -> Result<PathBuf> {
        let path = prefix.join(self.file);
        fs::create_dir_all(path.with_file_name(""))?;
        for alias in self.aliases {
            files::symlink(self.target, &path.with_file_name(alias))?;
        }
        Ok(path)
    }
}

pub fn targets() -> Vec<&'static str> {
    TOOLS.iter().map(|tool| tool.target).collect()
}

const fn tool(target: &'static str, file: &'static str, aliases: &'static [&'static str]) -> Tool {
    Tool {
        target,
        file,
        aliases,
    }
}

pub const TOOLS: &[Tool] = &[
    tool("clang", "bin/clang", &["clang++", "clang-nvcc"]),
    tool("clang-linker-wrapper", "bin/clang-linker-wrapper", &[]),
    tool("clang-nvlink-wrapper", "bin/clang-nvlink-wrapper", &[]),
    tool("llc", "bin/llc", &[]),
    tool("llvm-ar", "bin/llvm-ar", &["llvm-ranlib"]),
    tool("llvm-config", "bin/llvm-config", &[]),
    tool("llvm-objcopy", "bin/llvm-objcopy", &[]),
    tool("llvm-offload-binary", "bin/llvm-offload-binary", &[]),
    tool("offload-arch", "bin/offload-arch", &["nvptx-arch"]),
    tool("opt", "bin/opt", &[]),
    tool("LLVMgold", "lib/LLVMgold.so", &[]),
];
