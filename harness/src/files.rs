//! Directory helpers.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use fs_err as fs;
use walkdir::WalkDir;

/// The files below `dir`, relative to it and sorted. A missing directory has none.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if dir.is_dir() {
        for entry in WalkDir::new(dir).sort_by_file_name() {
            let entry = entry?;
            if entry.path().is_file() {
                files.push(entry.path().strip_prefix(dir)?.to_owned());
            }
        }
    }
    Ok(files)
}

/// The entries directly in `dir`, sorted.
pub fn entries(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(dir)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Whether a relative path can only lead down.
pub fn is_inside(path: &Path) -> bool {
    path.components()
        .all(|it| matches!(it, Component::Normal(_)))
}

pub fn free_space(dir: &Path) -> Result<ByteSize> {
    let disk = rustix::fs::statvfs(dir)?;
    Ok(ByteSize(disk.f_bavail * disk.f_frsize))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    (path.extension()).is_some_and(|its| extensions.iter().any(|known| its == *known))
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(suffix);
    longer.into()
}

/// Makes a directory for the user, refusing one that has something in it.
pub fn create_empty(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir)?;
    ensure!(
        entries(dir)?.is_empty(),
        "{} is not empty: name a new directory",
        dir.display()
    );
    Ok(())
}

/// Writes a file, making its directory first.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    Ok(fs::write(path, content)?)
}

/// Copies the files below `from` to `to`.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for file in list(from)? {
        write(&to.join(&file), fs::read(from.join(&file))?)?;
    }
    Ok(())
}

/// Points `link` at `target`, atomically replacing any link that is there.
pub fn symlink(target: impl AsRef<Path>, link: &Path) -> Result<()> {
    let target = target.as_ref();
    if !fs::read_link(link).is_ok_and(|current| current == target) {
        let dir = link.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(dir)?;
        tempfile::Builder::new()
            .make_in(dir, |path| fs::os::unix::fs::symlink(target, path))?
            .persist(link)?;
    }
    Ok(())
}
