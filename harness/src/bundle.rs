//! Bundles: compiled cases and this program as their runner, in one `.tar.xz`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use fs_err as fs;
use serde::{Deserialize, Serialize};

use crate::archive::{self, MANIFEST};
use crate::program::{MAIN, Program};
use crate::{cases, files, progress, stored};

const FORMAT: u32 = 1;
const TOP: &str = "cdp-bundle";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// Their directories are relative to the manifest.
    programs: Vec<Program>,
}

pub fn pack(programs: &[Program], output: &Path) -> Result<()> {
    let mut contents = vec![(std::env::current_exe()?, "cdp".into())];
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
                if file == Path::new(MAIN) || files::has_extension(&file, &["so"]) {
                    contents.push((fs::canonicalize(dir.join(&file))?, packed.join(file)));
                }
            }
            *dir = packed;
        }
    }
    progress::step("packing the bundle", || {
        archive::write(output, TOP, &manifest, &contents)
    })?;
    let (count, size) = (programs.len(), ByteSize(fs::metadata(output)?.len()));
    progress::announce(&format!("{}: {count} programs, {size}", output.display()));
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
        let dir = match path.is_file() {
            true => archive::unpack(path, TOP, unpacked.path())?,
            false => fs::canonicalize(path)?,
        };
        let Manifest { mut programs, .. } = stored::read(&dir.join(MANIFEST), FORMAT)?;
        for program in &mut programs {
            for packed in std::iter::once(&mut program.dir).chain(&mut program.reference) {
                ensure!(
                    files::is_inside(packed),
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
