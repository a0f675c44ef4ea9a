//! An ordinary full build of an LLVM checkout. The checkout itself is only read.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fs_err as fs;

use super::LLVM_RELEASE;
use super::cmake::{self, COMMON_OPTIONS};
use super::tools::TOOLS;
use crate::cache::{self, Cache};
use crate::git::{Repo, UPSTREAM};
use crate::process::Run;
use crate::series::Series;
use crate::{files, progress};

pub struct Full {
    pub checkout: PathBuf,
    assertions: bool,
    /// Holds a copy of the checkout and the build directories.
    dir: PathBuf,
}

impl Full {
    pub fn locate(cache: &Cache, checkout: &Path, assertions: bool) -> Result<Self> {
        let version = fs::read_to_string(checkout.join("cmake/Modules/LLVMVersion.cmake"))
            .with_context(|| format!("{} is not an llvm-project checkout", checkout.display()))?;
        let numbers: Vec<_> = regex::Regex::new(r"set\(LLVM_VERSION_\w+ (\d+)\)")?
            .captures_iter(&version)
            .map(|found| found[1].to_owned())
            .collect();
        let version = numbers.join(".");
        ensure!(
            version.starts_with(&format!("{LLVM_RELEASE}.")),
            "the series is for LLVM {LLVM_RELEASE}, but {} is {version}",
            checkout.display()
        );
        let checkout = fs::canonicalize(checkout)?;
        let key = cache::key([checkout.as_os_str().as_bytes(), version.as_bytes()]);
        Ok(Self {
            checkout,
            assertions,
            dir: cache.path(format!("source-{key}")),
        })
    }

    /// Our copy of the checkout, taken on first use.
    pub fn source(&self) -> Result<Repo> {
        let copy = cache::ensure(self.dir.join("copy"), |dir| {
            fs::create_dir(dir.join("source"))?;
            progress::step("copying the checkout", || {
                Repo::import(&dir.join("source"), &self.checkout)
            })?;
            Ok(())
        })?;
        Ok(Repo {
            dir: copy.join("source"),
        })
    }

    pub fn build_dir(&self) -> PathBuf {
        self.dir.join(if self.assertions {
            "build-assertions"
        } else {
            "build"
        })
    }

    pub fn ninja(&self) -> Command {
        let mut command = Command::new("ninja");
        command.current_dir(self.build_dir());
        command
    }

    pub fn check_programs(&self) -> Result<()> {
        for program in ["cmake", "ninja"] {
            which::which(program)
                .with_context(|| format!("a full build needs {program} on PATH"))?;
        }
        Ok(())
    }

    /// Applies `series` and configures. Returns the last commit, and the lock that keeps it there.
    pub fn prepare(&self, series: &Series) -> Result<(String, std::fs::File)> {
        self.check_programs()?;
        let source = self.source()?;
        let lock = source.lock()?;
        let head = series.commit_onto(&source, UPSTREAM)?;
        source.switch_to(&head)?;
        progress::step("configuring LLVM", || {
            Command::new("cmake")
                .arg("-S")
                .arg(source.dir.join("llvm"))
                .arg("-B")
                .arg(self.build_dir())
                .args(COMMON_OPTIONS)
                .arg("-DLLVM_BUILD_LLVM_DYLIB=ON")
                .arg(format!("-DLLVM_ENABLE_ASSERTIONS={}", self.assertions))
                .run()
        })?;
        Ok((head, lock))
    }

    /// Compiles only the source files that the series touches.
    pub fn compile_patched(&self, series: &Series) -> Result<()> {
        let (head, _lock) = self.prepare(series)?;
        let source = self.source()?;
        let patched = source.changed(UPSTREAM, &head, "AM")?;
        let mut units = cmake::units(|| self.ninja(), &["all"])?;
        units.retain(|unit| unit.is_among(&source.dir, &patched));
        ensure!(!units.is_empty(), "the series touches no source file");
        self.ninja()
            .args(units.iter().map(|unit| &unit.output))
            .stream()
    }

    /// Builds the programs and headers into `prefix`.
    pub fn install(&self, series: &Series, prefix: &Path) -> Result<()> {
        let _prepared = self.prepare(series)?;
        // The linker plug-in needs binutils' headers, which a machine may not have.
        let tools = || TOOLS.iter().filter(|tool| tool.file.starts_with("bin/"));
        self.ninja()
            .args(tools().map(|tool| tool.target))
            .args(["clang-resource-headers", "cuda-launch-runtime", "LLVM"])
            .stream()?;
        let build = self.build_dir();
        for tool in tools() {
            fs::copy(build.join(tool.file), tool.place(prefix)?)?;
        }
        files::copy_tree(&build.join("lib/clang"), &prefix.join("lib/clang"))
    }
}
