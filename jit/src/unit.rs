//! Sources, and the relocatable code that they become.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use crate::{Diagnostic, Error, Result};

const MOST_BYTES: usize = 16 << 20;

pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Result<Arc<Self>> {
        check_size(text)?;
        Ok(Arc::new(Self {
            name: name.into(),
            text: text.into(),
        }))
    }
}

pub fn check_size(text: &str) -> Result<()> {
    match text.len() {
        size if size > MOST_BYTES => Err(Error::TooLarge {
            size,
            limit: MOST_BYTES,
        }),
        _ => Ok(()),
    }
}

#[derive(Clone, Deserialize)]
pub struct Symbol {
    /// As the linker knows it.
    pub symbol: String,
    /// As the source spells it.
    pub name: String,
    pub is_device_runtime: bool,
}

/// What the compile server says of some sources.
#[derive(Deserialize)]
pub struct Report {
    pub log: String,
    pub diagnostics: Vec<Diagnostic>,
    pub kernels: Vec<Symbol>,
    pub undefined: Vec<Symbol>,
    /// Whether they included a file other than a system header.
    pub reads_files: bool,
}

/// Sources that were optimised together.
pub struct Unit {
    /// A hash of the name and the PTX.
    pub key: blake3::Hash,
    /// That of the first source.
    pub name: String,
    pub report: Report,
    pub ptx: Vec<u8>,
    /// A relocatable cubin, once there has been a use for one.
    pub object: OnceLock<Vec<u8>>,
}

impl Unit {
    pub fn needs_device_runtime(&self) -> bool {
        self.report.undefined.iter().any(|it| it.is_device_runtime)
    }

    pub fn has_open_wait(&self) -> bool {
        (self.report.undefined.iter()).any(|it| it.symbol.starts_with("cudaDeviceSynchronize"))
    }

    pub fn has_open_symbols(&self) -> bool {
        !self.report.undefined.iter().all(|it| it.is_device_runtime)
    }
}

pub fn hash(strings: &[&[u8]]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for string in strings {
        hasher.update(&string.len().to_le_bytes()).update(string);
    }
    hasher.finalize()
}
