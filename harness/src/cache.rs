//! The cache directory, whose entries are either whole or absent.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use fs_err as fs;

use crate::progress;

const STAMP: &str = ".complete";

/// How long a wait for a lock goes unmentioned.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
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
        Ok(Self {
            root: fs::canonicalize(root)?,
        })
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

pub fn is_complete(dir: &Path) -> bool {
    dir.join(STAMP).exists()
}

/// Has `fill` make `dir` unless it is complete. What a killed run left is discarded.
pub fn ensure(dir: PathBuf, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if !is_complete(&dir) {
        let _lock = lock(&dir)?;
        if !is_complete(&dir) {
            reset(&dir)?;
            fill(&dir)?;
            fs::write(dir.join(STAMP), "")?;
        }
    }
    Ok(dir)
}

/// Removes a complete entry, its stamp first.
pub fn discard(dir: &Path) -> Result<()> {
    fs::remove_file(dir.join(STAMP))?;
    Ok(fs::remove_dir_all(dir)?)
}

/// Leaves `dir` existing and empty.
pub fn reset(dir: &Path) -> Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir)?;
    }
    Ok(fs::create_dir_all(dir)?)
}

/// Keeps other threads and processes away from `dir` until the result is dropped.
pub fn lock(dir: &Path) -> Result<std::fs::File> {
    fs::create_dir_all(dir.parent().context("a cache entry has a parent")?)?;
    let mut path = dir.as_os_str().to_owned();
    path.push(".lock");
    let file: std::fs::File = fs::File::create(path)?.into();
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
