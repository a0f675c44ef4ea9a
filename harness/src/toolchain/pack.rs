//! A toolchain as a relocatable archive, with its checksum in a file beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::workspace::Workspace;
use crate::{archive, files, progress, stored};

const FORMAT: u32 = 1;
const TOP: &str = "clang-cdp";
const DIRECTORIES: [&str; 3] = ["bin", "lib", "share"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The release of `cdp` that packed it.
    version: String,
    /// A hash of the series and of the recipe.
    content: String,
}

pub fn pack(workspace: &Workspace, output: &Path) -> Result<()> {
    let toolchain = workspace.toolchain()?;
    let mut contents = Vec::new();
    for dir in DIRECTORIES.map(Path::new) {
        for name in files::list(&toolchain.prefix.join(dir))? {
            contents.push((toolchain.prefix.join(dir).join(&name), dir.join(name)));
        }
    }
    let manifest = Manifest {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        content: super::content_key(&workspace.series()?),
    };
    progress::step("packing the toolchain", || {
        archive::write(output, TOP, &manifest, &contents)
    })?;
    let name = output.file_name().unwrap_or_default().display();
    fs::write(
        checksum_file(output),
        format!("{}  {name}\n", sha256(output)?),
    )?;
    progress::announce(&format!("wrote {} and its .sha256", output.display()));
    Ok(())
}

/// Installs into the cache, or else into `prefix`.
pub fn install(workspace: &Workspace, path: &Path, prefix: Option<&Path>) -> Result<()> {
    verify(path)?;
    let manifest: Manifest = archive::read_manifest(path, TOP)
        .and_then(|text| stored::parse(&text, FORMAT))
        .with_context(|| format!("{} is not a usable toolchain archive", path.display()))?;
    let installed = match prefix {
        Some(prefix) => {
            files::create_empty(prefix)?;
            let toolkit = workspace.toolkit()?;
            unpack(path, prefix)?;
            super::set_toolkit(prefix, &toolkit)?;
            prefix.to_owned()
        }
        None => {
            ensure!(
                manifest.content == super::content_key(&workspace.series()?),
                "{} has other patches than this cdp: use the cdp {} that packed it, or --prefix",
                path.display(),
                manifest.version
            );
            let prefix = workspace.toolchain_prefix()?;
            let _in_use = super::ensure_prefix(&workspace.cache, &prefix, |it| unpack(path, it))?;
            workspace.toolchain()?.prefix
        }
    };
    let clang = installed.join("bin/clang++");
    progress::announce(&format!("the compiler is {}", clang.display()));
    Ok(())
}

fn unpack(path: &Path, prefix: &Path) -> Result<()> {
    progress::step(&format!("unpacking {}", path.display()), || {
        let scratch = tempfile::tempdir_in(prefix)?;
        let top = archive::unpack(path, TOP, scratch.path())?;
        // The programs come last, so that a prefix that has them is whole.
        for dir in DIRECTORIES.iter().rev() {
            fs::rename(top.join(dir), prefix.join(dir))?;
        }
        Ok(())
    })
}

fn verify(path: &Path) -> Result<()> {
    let actual = sha256(path)?;
    let stated = fs::read_to_string(checksum_file(path))
        .context("the archive needs the checksum file that was written beside it")?;
    ensure!(
        stated.to_lowercase().contains(&actual),
        "{} does not match its checksum: copy or download it again",
        path.display()
    );
    Ok(())
}

fn checksum_file(path: &Path) -> PathBuf {
    files::with_suffix(path, ".sha256")
}

fn sha256(path: &Path) -> Result<String> {
    Ok(hex::encode(Sha256::digest(fs::read(path)?)))
}
