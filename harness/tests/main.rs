//! `cdp` as a user runs it, on mock machines that need no real toolchain.

mod archives;
mod building;
mod cache;
mod commands;
#[path = "../src/toolchain/llvm_packages.rs"]
mod llvm_packages;
mod machine;
mod mirrors;
