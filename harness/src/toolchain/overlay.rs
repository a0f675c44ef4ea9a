//! The overlay build: compile what the series affects, and link it ahead of Debian's archives.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use fs_err as fs;
use rayon::prelude::*;

use super::baseline::Baseline;
use super::build_dir::BuildDir;
use super::cmake::{COMMON_OPTIONS, Unit};
use super::debian::{DEBIAN, Debian};
use super::tools::{self, TOOLS, Tool};
use crate::process::Run;
use crate::series::Series;
use crate::{cache, files, progress};

const BASELINE: &str = "baseline.json";
const RESOURCE_HEADERS: &str = "lib/clang/22/include";
const LAUNCH_RUNTIME: &str = "lib/clang/22/lib/cuda-launch-runtime.bc";

/// The shared source and build directories, holding one series while this value lives.
pub struct Overlay<'a> {
    debian: &'a Debian,
    dir: PathBuf,
    /// The commit with the series applied.
    pub head: String,
    _lock: std::fs::File,
}

impl<'a> Overlay<'a> {
    /// Applies `series` and generates its headers.
    pub fn prepare(debian: &'a Debian, series: &Series) -> Result<Self> {
        debian.fetch()?;
        let lock = debian.source.lock()?;
        let recipe = [include_str!("baseline.rs"), include_str!("build_dir.rs")];
        let key = cache::key([COMMON_OPTIONS, &recipe, &tools::targets()].concat());
        let dir = cache::ensure(debian.dir.join(format!("build-{key}")), |dir| {
            for outdated in cache::keyed(&debian.dir, "build-")?
                .iter()
                .filter(|it| *it != dir)
            {
                cache::discard(outdated)?;
            }
            let build = BuildDir { debian, dir };
            debian.source.switch_to(DEBIAN)?;
            progress::step("configuring LLVM", || build.configure())?;
            progress::step("generating LLVM's headers", || build.generate())?;
            let baseline = progress::step("scanning dependencies", || Baseline::scan(&build))?;
            Ok(fs::write(
                dir.join(BASELINE),
                serde_json::to_vec(&baseline)?,
            )?)
        })?;
        let head = progress::step("applying the series", || {
            let head = series.commit_onto(&debian.source, DEBIAN)?;
            debian.source.switch_to(&head)?;
            BuildDir { debian, dir: &dir }.generate()?;
            Ok(head)
        })?;
        Ok(Self {
            debian,
            dir,
            head,
            _lock: lock,
        })
    }

    pub fn build_dir(&self) -> BuildDir<'_> {
        BuildDir {
            debian: self.debian,
            dir: &self.dir,
        }
    }

    /// Builds the programs and headers into `prefix`.
    pub fn install(&self, prefix: &Path) -> Result<()> {
        let baseline: Baseline = serde_json::from_slice(&fs::read(self.dir.join(BASELINE))?)?;
        let units = baseline.outdated(self.build_dir().units()?);
        progress::announce(&format!("compiling what changed of {} units", units.len()));
        self.build_dir()
            .ninja()
            .arg(format!("-j{}", rayon::current_num_threads()))
            .arg("-k0")
            .args(units.iter().map(|unit| &unit.output))
            .stream()?;
        progress::step("linking", || {
            TOOLS
                .par_iter()
                .try_for_each(|tool| self.link(tool, &units, prefix))?;
            self.install_headers(&prefix.join(RESOURCE_HEADERS))
        })?;
        self.install_launch_runtime(prefix)
    }

    /// The new compiler builds it, as in a full build.
    fn install_launch_runtime(&self, prefix: &Path) -> Result<()> {
        let output = prefix.join(LAUNCH_RUNTIME);
        fs::create_dir_all(output.parent().unwrap_or(prefix))?;
        Command::new(prefix.join("bin/clang"))
            .current_dir(self.debian.source.dir.join("clang/runtime/cuda-launch"))
            .args(["@compile_flags.txt", "-c", "-emit-llvm", "Runtime.cu", "-o"])
            .arg(output)
            .run()
    }

    /// lld takes each symbol from the first archive that has it, and our objects come first.
    fn link(&self, tool: &Tool, units: &[Unit], prefix: &Path) -> Result<()> {
        let output = tool.place(prefix)?;
        let mut archives = files::entries(&self.debian.llvm().join("lib"))?;
        archives.retain(|path| files::has_extension(path, &["a"]));
        archives
            .extend(["libz.a", "libzstd.a"].map(|name| self.debian.root.libraries().join(name)));
        let own = units.iter().filter(|unit| unit.belongs_to(tool.target));
        let libraries = units.iter().filter(|unit| unit.is_library());
        let kind: &[&str] = match tool.file.ends_with(".so") {
            true => &[
                "-shared",
                "-Wl,--no-undefined,--exclude-libs=ALL,-Bsymbolic",
            ],
            // Without relocations to apply, the compiler starts sooner.
            false => &["-no-pie"],
        };
        self.debian
            .llvm_tool("clang++")
            .current_dir(&self.dir)
            .args([
                "-fuse-ld=lld",
                "-Wl,--gc-sections,--as-needed,--strip-debug",
            ])
            .args(kind)
            .args(own.map(|unit| &unit.output))
            .arg("-Wl,--start-lib")
            .args(libraries.map(|unit| &unit.output))
            .arg("-Wl,--end-lib")
            .args(archives)
            .arg("-o")
            .arg(output)
            .run()
    }

    fn install_headers(&self, dir: &Path) -> Result<()> {
        files::copy_tree(&self.debian.llvm().join(RESOURCE_HEADERS), dir)?;
        let source = &self.debian.source;
        for file in source.changed(DEBIAN, &self.head, "AM")? {
            if let Ok(header) = file.strip_prefix("clang/lib/Headers")
                && !header.ends_with("CMakeLists.txt")
            {
                files::write(&dir.join(header), fs::read(source.dir.join(&file))?)?;
            }
        }
        Ok(())
    }
}
