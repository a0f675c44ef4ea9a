//! Bundles: compiled cases and this program as their runner, in one `.tar.xz`.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use liblzma::read::XzDecoder;
use liblzma::stream::{Check, Filters, LzmaOptions, MtStreamBuilder};
use liblzma::write::XzEncoder;
use serde::{Deserialize, Serialize};

use crate::program::{MAIN, Program};
use crate::{cases, files, progress};

const FORMAT: u32 = 1;
const TOP: &str = "cdp-bundle";
const MANIFEST: &str = "manifest.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// Their directories are relative to the manifest.
    programs: Vec<Program>,
}

pub fn pack(programs: &[Program], output: &Path) -> Result<()> {
    let dir = std::path::absolute(output)?.with_file_name("");
    let mut file = tempfile::NamedTempFile::new_in(&dir)
        .with_context(|| format!("cannot write {}", output.display()))?;
    progress::step("packing the bundle", || write_archive(programs, &mut file))?;
    let size = file.persist(output)?.metadata()?.len() as f64 / f64::from(1 << 20);
    fs::set_permissions(output, std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    progress::announce(&format!(
        "{}: {} programs, {size:.1} MiB",
        output.display(),
        programs.len()
    ));
    Ok(())
}

fn write_archive(programs: &[Program], output: impl Write) -> Result<()> {
    // Every program holds the same runtime library, so a window that spans two stores it once.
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
    let mut archive = tar::Builder::new(XzEncoder::new_stream(output, stream));
    let top = Path::new(TOP);
    archive.append_path_with_name(std::env::current_exe()?, top.join("cdp"))?;

    let mut manifest = Manifest {
        format: FORMAT,
        programs: programs.to_vec(),
    };
    for program in &mut manifest.programs {
        let builds = [
            ("clang", Some(&mut program.dir)),
            ("nvcc", program.reference.as_mut()),
        ];
        for (compiler, dir) in builds {
            let Some(dir) = dir else { continue };
            let packed = Path::new(compiler).join(&program.name);
            for file in files::list(dir)? {
                if file == Path::new(MAIN) || file.extension().is_some_and(|it| it == "so") {
                    archive
                        .append_path_with_name(dir.join(&file), top.join(&packed).join(&file))?;
                }
            }
            *dir = packed;
        }
    }
    let mut json = tempfile::NamedTempFile::new()?;
    json.write_all(&serde_json::to_vec_pretty(&manifest)?)?;
    json.as_file()
        .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    archive.append_path_with_name(json.path(), top.join(MANIFEST))?;
    archive.into_inner()?.finish()?;
    Ok(())
}

pub struct Bundle {
    programs: Vec<Program>,
    _unpacked: tempfile::TempDir,
}

impl Bundle {
    /// Opens an archive or a directory; by default, the directory of this program.
    pub fn open(path: Option<PathBuf>) -> Result<Self> {
        let path = path.map_or_else(
            || std::env::current_exe().map(|exe| exe.with_file_name("")),
            Ok,
        )?;
        Self::read(&path).with_context(|| format!("{} is not a usable bundle", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let unpacked = tempfile::tempdir()?;
        let mut dir = fs::canonicalize(path)?;
        if path.is_file() {
            let mut archive = tar::Archive::new(XzDecoder::new(fs::File::open(path)?));
            archive.unpack(unpacked.path())?;
            // The last checksum comes after the end of the tar data.
            std::io::copy(&mut archive.into_inner(), &mut std::io::sink())?;
            dir = unpacked.path().join(TOP);
        }
        let json: serde_json::Value = serde_json::from_slice(&fs::read(dir.join(MANIFEST))?)?;
        ensure!(
            json["format"] == FORMAT,
            "its format is {}, and this cdp reads {FORMAT}: use the cdp inside it",
            json["format"]
        );
        let Manifest { mut programs, .. } = serde_json::from_value(json)?;
        for program in &mut programs {
            for packed in std::iter::once(&mut program.dir).chain(&mut program.reference) {
                ensure!(
                    packed
                        .components()
                        .all(|part| matches!(part, Component::Normal(_))),
                    "{} is outside it",
                    packed.display()
                );
                *packed = dir.join(&packed);
            }
        }
        Ok(Self {
            programs,
            _unpacked: unpacked,
        })
    }

    pub fn programs(&self, filter: &[String]) -> Result<Vec<Program>> {
        cases::select(self.programs.clone(), filter, |program| &program.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::tests::shell_program;

    #[test]
    fn a_packed_program_runs_and_a_damaged_bundle_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let program = shell_program(&dir.path().join("build"), "echo ok");
        let archive = dir.path().join("é b.tar.xz");
        pack(&[program], &archive).unwrap();
        let bundle = Bundle::open(Some(archive.clone())).unwrap();
        bundle.programs(&[]).unwrap()[0].check().unwrap();

        let bytes = fs::read(&archive).unwrap();
        fs::write(&archive, &bytes[..bytes.len() - 8]).unwrap();
        assert!(Bundle::open(Some(archive)).is_err());
    }

    fn open_manifest(json: &str) -> Result<Vec<Program>> {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(MANIFEST), json).unwrap();
        Bundle::read(dir.path())?.programs(&[])
    }

    /// Every later release must read this.
    const FORMAT_1: &str = r#"{"format": 1, "programs": [{
        "name": "a", "dir": "clang/a", "reference": "nvcc/a", "arguments": ["1"], "output": ["ok"],
        "timeout_s": 60, "benchmarks": [{"label": "small", "arguments": ["2"]}]}]}"#;

    #[test]
    fn format_1_opens_whole() {
        let program = open_manifest(FORMAT_1).unwrap().remove(0);
        assert!(program.dir.ends_with("clang/a") && program.reference.unwrap().ends_with("nvcc/a"));
        assert_eq!(program.run.arguments, ["1"]);
        assert_eq!(program.run.benchmarks[0].arguments, ["2"]);
    }

    #[test]
    fn a_newer_format_and_a_path_outside_are_refused() {
        for (from, to, cause) in [
            (": 1,", ": 2,", "format is 2"),
            ("clang/a", "../a", "outside"),
        ] {
            let error = open_manifest(&FORMAT_1.replace(from, to))
                .unwrap_err()
                .to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
