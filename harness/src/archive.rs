//! `.tar.xz` files that have one top directory with a manifest in it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use liblzma::read::XzDecoder;
use liblzma::stream::{Check, Filters, LzmaOptions, MtStreamBuilder};
use liblzma::write::XzEncoder;
use serde::Serialize;

use crate::files;

pub const MANIFEST: &str = "manifest.json";

/// Writes `files`, which pair a path with its name below `top`. `output` is whole or untouched.
pub fn write(
    output: &Path,
    top: &str,
    manifest: &impl Serialize,
    files: &[(PathBuf, PathBuf)],
) -> Result<()> {
    let dir = std::path::absolute(output)?.with_file_name("");
    let mut file = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o644))
        .tempfile_in(&dir)
        .with_context(|| format!("cannot write {}", output.display()))?;
    let mut archive = tar::Builder::new(compressor(&mut file)?);
    archive.follow_symlinks(false);

    let (top, json) = (Path::new(top), serde_json::to_vec_pretty(manifest)?);
    let mut header = tar::Header::new_gnu();
    header.set_metadata(&fs::metadata(&files[0].0)?);
    header.set_mode(0o644);
    header.set_size(json.len().try_into()?);
    archive.append_data(&mut header, top.join(MANIFEST), &json[..])?;
    for (path, name) in files {
        archive.append_path_with_name(path, top.join(name))?;
    }
    archive.into_inner()?.finish()?;
    file.persist(output)?;
    Ok(())
}

fn compressor<W: Write>(output: W) -> Result<XzEncoder<W>> {
    // Programs share their libraries, so a window that spans two stores those once.
    let mut options = LzmaOptions::new_preset(1)?;
    options.dict_size(16 << 20);
    let mut filters = Filters::new();
    filters.lzma2(&options);
    let stream = MtStreamBuilder::new()
        .threads(rayon::current_num_threads().try_into()?)
        .block_size(64 << 20)
        .filters(filters)
        .check(Check::Crc64)
        .encoder()?;
    Ok(XzEncoder::new_stream(output, stream))
}

/// Returns the text of the manifest, which `write` puts first.
pub fn read_manifest(path: &Path, top: &str) -> Result<String> {
    let mut archive = tar::Archive::new(XzDecoder::new(fs::File::open(path)?));
    let manifest = Path::new(top).join(MANIFEST);
    for entry in archive.entries()? {
        let entry = entry?;
        if entry.path()? == manifest {
            return Ok(std::io::read_to_string(entry)?);
        }
    }
    bail!("it has no {}", manifest.display())
}

/// Unpacks into `dir`, refusing any entry that is not below `top`. Returns that directory.
pub fn unpack(path: &Path, top: &str, dir: &Path) -> Result<PathBuf> {
    let mut archive = tar::Archive::new(XzDecoder::new_parallel(fs::File::open(path)?));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = entry.path()?.into_owned();
        ensure!(
            name.starts_with(top)
                && entry
                    .link_name()?
                    .is_none_or(|link| files::is_inside(&link))
                && entry.unpack_in(dir)?,
            "{} is outside {top}/",
            name.display()
        );
    }
    // The last checksum comes after the end of the tar data.
    std::io::copy(&mut archive.into_inner(), &mut std::io::sink())?;
    Ok(dir.join(top))
}
