//! The programs of a toolchain.

pub struct Tool {
    /// The CMake target.
    pub target: &'static str,
    /// Where it goes in the prefix.
    pub file: &'static str,
    /// Other names for it in the same directory.
    pub aliases: &'static [&'static str],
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
