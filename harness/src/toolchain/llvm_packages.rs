//! Debian's packages of LLVM. The tests' mock mirror offers the same.

/// Binary packages that must be of exactly the source package's version.
pub const LLVM_PACKAGES: &[&str] = &[
    "clang-22",
    "clang-format-22",
    "clang-tidy-22",
    "clang-tools-22",
    "libclang-22-dev",
    "libclang-common-22-dev",
    "libclang-cpp22",
    "libllvm22",
    "lld-22",
    "llvm-22",
    "llvm-22-dev",
    "llvm-22-tools",
];
