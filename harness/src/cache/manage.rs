//! `cdp cache`: what the cache holds, and removing it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use fs_err as fs;
use rayon::prelude::*;
use regex::Regex;
use walkdir::WalkDir;

use crate::workspace::Workspace;
use crate::{cache, files, progress, toolchain};

/// The cache may be a directory that has other things in it, and those are left alone.
const OURS: &str = r"(?x) ^(
    (cmake|cuda-[\d.]+|debian|inspector|source|toolchains/)-?KEY (\.lock|\.use)?
    | (toolchains/)?discarded-\w+ | inspector-target | cuda-headers | lint-passes | (nvcc|run)-builds
)$";

fn entries(cache: &cache::Cache) -> Result<Vec<PathBuf>> {
    let (root, ours) = (
        cache.path(""),
        Regex::new(&OURS.replace("KEY", cache::KEY))?,
    );
    let mut paths = files::entries(&root)?;
    paths.extend(files::entries(&cache.path(toolchain::ALL)).unwrap_or_default());
    paths.retain(|path| {
        (path.strip_prefix(&root)).is_ok_and(|name| ours.is_match(&name.to_string_lossy()))
    });
    Ok(paths)
}

/// Whether an entry is the present toolchain, or what that is built from or uses.
fn current(workspace: &Workspace) -> Result<impl Fn(&PathBuf) -> bool> {
    let prefix = workspace.toolchain_prefix()?;
    let toolkit = fs::read_link(prefix.join("cuda")).unwrap_or_default();
    let needed = [prefix, toolkit, workspace.origin.dir()];
    Ok(move |entry: &PathBuf| needed.iter().any(|path| path.starts_with(entry)))
}

fn size(entry: &PathBuf) -> ByteSize {
    let files = WalkDir::new(entry).into_iter().flatten();
    ByteSize(files.flat_map(|it| it.metadata()).map(|it| it.len()).sum())
}

pub fn list(workspace: &Workspace) -> Result<()> {
    let is_current = current(workspace)?;
    let mut dirs = entries(&workspace.cache)?;
    dirs.retain(|entry| entry.is_dir());
    let sizes: Vec<_> = dirs.par_iter().map(size).collect();
    for (dir, size) in dirs.iter().zip(&sizes) {
        let mark = if is_current(dir) { "current" } else { "" };
        println!("{:>10}  {mark:7}  {}", size.to_string(), dir.display());
    }
    println!(
        "{:>10}  in all",
        sizes.into_iter().sum::<ByteSize>().to_string()
    );
    Ok(())
}

pub fn clean(workspace: &Workspace, all: bool) -> Result<()> {
    (workspace.cache.claim()).context("another cdp is using the cache: let it finish first")?;
    let mut doomed = entries(&workspace.cache)?;
    if !all {
        let is_current = current(workspace)?;
        doomed.retain(|entry| !is_current(entry));
        doomed.push(workspace.toolchain_prefix()?.join(toolchain::CASE_BUILDS));
    }
    let freed: ByteSize = doomed.iter().map(size).sum();
    for entry in doomed {
        if entry.is_dir() {
            cache::discard(&entry)?;
        } else if entry.exists() {
            fs::remove_file(entry)?;
        }
    }
    progress::announce(&format!("freed {freed}"));
    Ok(())
}
