//! `cdp` as a user runs it, on mock machines that need no real toolchain.

mod archives;
mod building;
mod cache;
mod commands;
mod machine;
mod mirrors;
