//! The cache directory, whose entries are either whole or absent.

pub mod manage;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use fs_err as fs;
use regex::Regex;

use crate::{files, progress};

const STAMP: &str = ".complete";

/// Matches what `key` returns.
const KEY: &str = "[0-9a-f]{16}";

/// How long a wait for a lock goes unmentioned.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
    presence: Arc<File>,
}

impl Cache {
    pub fn open(dir: Option<&Path>) -> Result<Self> {
        let root = match dir {
            Some(dir) => dir.to_owned(),
            None => dirs::cache_dir()
                .context("there is no home directory: set CDP_CACHE")?
                .join("clang-cdp"),
        };
        fs::create_dir_all(&root)?;
        let root = fs::canonicalize(root)?;
        let presence = Arc::new(hold(&root.join("cache"))?);
        Ok(Self { root, presence })
    }

    /// Keeps other processes out, or fails if one is here.
    pub fn claim(&self) -> Result<()> {
        Ok(self.presence.try_lock()?)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }
}

/// A short name for the given content.
pub fn key<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(blake3::hash(part.as_ref()).as_bytes());
    }
    hasher.finalize().to_hex()[..16].into()
}

/// The directories in `dir` whose names are `prefix` and a key. Any others may be the user's.
pub fn keyed(dir: &Path, prefix: &str) -> Result<Vec<PathBuf>> {
    let name = Regex::new(&format!("^{prefix}{KEY}$"))?;
    let mut paths = files::entries(dir)?;
    paths.retain(|path| {
        path.is_dir() && name.is_match(&path.file_name().unwrap_or_default().to_string_lossy())
    });
    Ok(paths)
}

pub fn is_complete(dir: &Path) -> bool {
    dir.join(STAMP).exists()
}

/// Has `fill` make `dir` unless it is complete. What a killed run left is discarded.
pub fn ensure(dir: PathBuf, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if !is_complete(&dir) {
        let _lock = lock(&dir)?;
        if !is_complete(&dir) {
            discard(&dir)?;
            fs::create_dir(&dir)?;
            fill(&dir)?;
            fs::write(dir.join(STAMP), "")?;
        }
    }
    Ok(dir)
}

/// Marks `dir` as in use until the result is dropped. Any number of processes can do so.
pub fn hold(dir: &Path) -> Result<File> {
    let file = lock_file(dir, ".use")?;
    file.lock_shared()?;
    Ok(file)
}

/// Keeps `hold` waiting until the result is dropped, unless `dir` is in use.
pub fn seize(dir: &Path) -> Result<Option<File>> {
    let file = lock_file(dir, ".use")?;
    Ok(file.try_lock().is_ok().then_some(file))
}

fn lock_file(dir: &Path, suffix: &str) -> Result<File> {
    fs::create_dir_all(dir.parent().context("a cache entry has a parent")?)?;
    Ok(fs::File::create(files::with_suffix(dir, suffix))?.into())
}

/// Removes a directory at one stroke. No part of it is left to look whole, and a program that
/// outlived a killed `cdp` and still writes there is in nobody's way.
pub fn discard(dir: &Path) -> Result<()> {
    if dir.exists() {
        let bin = tempfile::TempDir::with_prefix_in("discarded-", dir.with_file_name(""))?;
        fs::rename(dir, bin.path().join("entry"))?;
    }
    Ok(())
}

/// Keeps other threads and processes away from `dir` until the result is dropped.
pub fn lock(dir: &Path) -> Result<File> {
    let file = lock_file(dir, ".lock")?;
    let (locked, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if waiting.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                progress::announce(&format!("waiting for another build of {}", dir.display()));
            }
        });
        let _locked = locked;
        file.lock()
    })?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_fill_is_redone_from_nothing_and_a_whole_one_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("entry");
        let failed = ensure(dir.clone(), |dir| {
            fs::write(dir.join("half"), "")?;
            anyhow::bail!("killed")
        });
        assert!(failed.is_err() && !is_complete(&dir));

        ensure(dir.clone(), |dir| Ok(fs::write(dir.join("whole"), "")?)).unwrap();
        ensure(dir.clone(), |_| panic!("filled twice")).unwrap();
        assert!(dir.join("whole").exists() && !dir.join("half").exists());
    }

    #[test]
    fn keys_tell_part_boundaries_apart() {
        assert_ne!(key(["ab", "c"]), key(["a", "bc"]));
    }
}
