//! What each unit of Debian's archives was compiled from, and so which ones a patch outdates.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::build_dir::BuildDir;
use super::cmake::Unit;
use crate::process::Run;
use crate::{cache, files};

/// Headers that list the targets and plug-ins. Units that read them are compiled again.
const LISTS: &[&str] = &[
    "AsmParsers.def",
    "AsmPrinters.def",
    "Disassemblers.def",
    "Extension.def",
    "TargetExegesis.def",
    "TargetMCAs.def",
    "Targets.def",
    "Targets.h",
];

/// Headers that differ only in defaults and optional libraries, which do not affect any interface.
const CONFIGURATION: &[&str] = &["llvm-config.h", "config.h"];

/// The one unit that would bring in such a library.
const Z3_SOLVER: &str = "llvm/lib/Support/Z3Solver.cpp";

#[derive(Serialize, Deserialize)]
struct Input {
    /// The content that the archives were built with; `None` if it is not what we have.
    key: Option<String>,
    /// Indices into `Baseline::sources`.
    readers: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    sources: Vec<PathBuf>,
    inputs: HashMap<PathBuf, Input>,
}

impl Baseline {
    /// Scans a build directory whose source is still Debian's.
    pub fn scan(build: &BuildDir) -> Result<Self> {
        let source = &build.debian.source.dir;
        let mut foreign = compare_with_installed_headers(build)?;
        foreign.insert(source.join(Z3_SOLVER));

        let mut baseline = Self {
            sources: Vec::new(),
            inputs: HashMap::new(),
        };
        for (index, unit) in scan_dependencies(build)?.into_iter().enumerate() {
            baseline.sources.push(unit.input_file);
            for path in unit.file_deps.iter().map(|path| normalize(path)) {
                if path.starts_with(source) || path.starts_with(build.dir) {
                    let input = baseline
                        .inputs
                        .entry(path)
                        .or_insert_with_key(|path| Input {
                            key: content_key(path).filter(|_| !foreign.contains(path)),
                            readers: Vec::new(),
                        });
                    input.readers.push(index);
                }
            }
        }
        Ok(baseline)
    }

    /// Those of `units` that the archives lack, or hold compiled from other content.
    pub fn outdated(&self, mut units: Vec<Unit>) -> Vec<Unit> {
        let stale: HashSet<usize> = self
            .inputs
            .par_iter()
            .filter(|(path, input)| input.key.is_none() || input.key != content_key(path))
            .flat_map_iter(|(_, input)| input.readers.iter().copied())
            .collect();
        let current: HashSet<_> = (0..self.sources.len())
            .filter(|index| !stale.contains(index))
            .map(|index| &self.sources[index])
            .collect();
        units.retain(|unit| !current.contains(&unit.file));
        units
    }
}

fn content_key(path: &Path) -> Option<String> {
    Some(cache::key([fs::read(path).ok()?]))
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// Returns the `LISTS`. Any other difference would mean objects that link but disagree.
fn compare_with_installed_headers(build: &BuildDir) -> Result<HashSet<PathBuf>> {
    let source = &build.debian.source.dir;
    let installed = build.debian.llvm().join("include");
    let mut lists = HashSet::new();
    for dir in [
        source.join("llvm/include"),
        source.join("clang/include"),
        build.dir.join("include"),
        build.dir.join("tools/clang/include"),
    ] {
        for header in files::list(&dir)? {
            let Ok(theirs) = fs::read(installed.join(&header)) else {
                continue;
            };
            let is_one_of = |names: &[&str]| names.iter().any(|name| header.ends_with(name));
            if is_one_of(CONFIGURATION) || theirs == fs::read(dir.join(&header))? {
                continue;
            }
            ensure!(
                is_one_of(LISTS),
                "{} differs between Debian's source and binary packages; build with `--source DIR`",
                header.display()
            );
            lists.insert(dir.join(header));
        }
    }
    Ok(lists)
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Scanned {
    input_file: PathBuf,
    file_deps: Vec<PathBuf>,
}

fn scan_dependencies(build: &BuildDir) -> Result<Vec<Scanned>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct Report {
        translation_units: Vec<Commands>,
    }
    #[derive(Deserialize)]
    struct Commands {
        commands: Vec<Scanned>,
    }

    let mut units = build.units()?;
    units.retain(Unit::is_library);
    let database = build.dir.join("library_commands.json");
    fs::write(&database, serde_json::to_vec(&units)?)?;
    let report = build
        .debian
        .llvm_tool("clang-scan-deps")
        .args(["--format=experimental-full", "--compilation-database"])
        .arg(database)
        .bytes()?;
    let report: Report = serde_json::from_slice(&report).context("reading clang-scan-deps")?;
    Ok(report
        .translation_units
        .into_iter()
        .flat_map(|unit| unit.commands)
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_of_a_changed_header_and_new_units_are_outdated() {
        let dir = tempfile::tempdir().unwrap();
        let input = |name: &str, reader| {
            let path = dir.path().join(name);
            fs::write(&path, "old").unwrap();
            let input = Input {
                key: content_key(&path),
                readers: vec![reader],
            };
            (path, input)
        };
        let baseline = Baseline {
            sources: vec!["a.cpp".into(), "b.cpp".into()],
            inputs: [input("a.h", 0), input("b.h", 1)].into(),
        };
        fs::write(dir.path().join("b.h"), "new").unwrap();

        let units = ["a.cpp", "b.cpp", "new.cpp"].map(|file| Unit {
            directory: PathBuf::new(),
            command: String::new(),
            file: file.into(),
            output: file.into(),
        });
        let outdated = baseline.outdated(units.into());
        let names: Vec<_> = outdated.iter().map(|unit| &unit.output).collect();
        assert_eq!(names, ["b.cpp", "new.cpp"]);
    }
}
