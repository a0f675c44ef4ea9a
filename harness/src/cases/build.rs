//! Compiling cases with our clang and with nvcc. Results are cached by content.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use fs_err as fs;

use super::{Case, PARTS};
use crate::bench::builds::Builds;
use crate::cache::{self, Cache};
use crate::compiler::Compiler;
use crate::process::{self, Run};
use crate::program::{MAIN, Program};
use crate::{cmake, files, toolchain};

/// A command, and the error that it must fail with if any.
type Job = (Command, Option<String>);

pub struct Builder {
    pub compiler: Compiler,
    pub cache: Cache,
    /// The headers that every case may include.
    pub support: PathBuf,
    pub with_reference: bool,
}

impl Builder {
    pub fn arch<'a>(&'a self, case: &'a Case) -> &'a str {
        case.spec.arch.as_ref().unwrap_or(&self.compiler.arch)
    }

    /// The major version of the target.
    pub fn generation(&self, case: &Case) -> Result<u32> {
        let number = self.arch(case).trim_matches(|c: char| !c.is_ascii_digit());
        Ok(number.parse::<u32>()? / 10)
    }

    /// Whether the case is for this toolkit.
    pub fn suits(&self, case: &Case) -> bool {
        case.spec
            .cuda
            .contains(&self.compiler.toolkit.version.major)
    }

    pub fn builds_reference(&self, case: &Case) -> bool {
        self.with_reference && case.spec.has_reference
    }

    fn clang(&self, case: &Case) -> Command {
        let mut command = self.compiler.cuda(self.arch(case));
        // The toolchain has no assertions, so the verifier is what catches bad IR.
        command
            .args(["-Wall", "-Werror", "-fverify-intermediate-code", "-I"])
            .arg(&self.support)
            .args(&self.compiler.flags)
            // These come last, since a case may not work without them.
            .args(&case.spec.flags);
        command
    }

    /// The device half of the case's main file, with `flags` choosing the kind of output.
    pub fn device_output(&self, case: &Case, flags: &[&str]) -> Result<PathBuf> {
        let mut command = self.clang(case);
        command
            .args(["--cuda-device-only", "-Qunused-arguments"])
            .arg(&case.file)
            .args(flags)
            .args(["-o", "out"]);
        Ok(self
            .cached(&self.our_builds(), case, vec![(command, None)])?
            .join("out"))
    }

    /// Has clang compare its diagnostics with the case's `expected-*` comments.
    pub fn check_diagnostics(&self, case: &Case, flags: &[&str]) -> Result<()> {
        let revision = case.revision.as_ref().map(|name| format!(",{name}"));
        let verify = format!("-verify=expected{}", revision.unwrap_or_default());
        let mut command = self.clang(case);
        command
            .args(["--cuda-device-only", "-S", "-Wno-error", "-o", "/dev/null"])
            .args([
                "-Xclang",
                &verify,
                "-Xclang",
                "-verify-ignore-unexpected=note",
            ])
            .args(flags)
            .arg(&case.file)
            .run()
    }

    pub fn link(&self, case: &Case) -> Result<PathBuf> {
        let mut jobs = Vec::new();
        for step in &case.spec.steps {
            jobs.push((self.step(case, &step.words)?, step.error.clone()));
        }
        if jobs.is_empty() {
            jobs.push((with_sources(self.clang(case), case), None));
        }
        self.cached(&self.our_builds(), case, jobs)
    }

    fn nvcc(&self, case: &Case) -> Command {
        let mut command = Command::new(self.compiler.toolkit.program("nvcc"));
        command
            .args(["-O3", "-rdc=true", "-std=c++17", "-w"])
            .arg(format!("-arch={}", self.arch(case)))
            .arg("-I")
            .arg(&self.support)
            .args(&case.spec.nvcc_flags);
        command
    }

    pub fn link_reference(&self, case: &Case) -> Result<Option<PathBuf>> {
        if !self.builds_reference(case) {
            return Ok(None);
        }
        let jobs = vec![(with_sources(self.nvcc(case), case), None)];
        self.cached(&self.cache.path("nvcc-builds"), case, jobs)
            .map(Some)
    }

    /// The two builds as a user would make them, with no verifier.
    pub fn plain_builds(&self, case: &Case) -> Builds {
        let mut clang = with_sources(self.clang(case), case);
        clang.arg("-fno-verify-intermediate-code");
        (
            case.name.clone(),
            clang,
            with_sources(self.nvcc(case), case),
        )
    }

    pub fn program(&self, case: &Case) -> Result<Program> {
        Ok(Program {
            name: case.name.clone(),
            dir: self.link(case)?,
            reference: self.link_reference(case)?,
            run: case.spec.run.clone(),
        })
    }

    /// They go when their toolchain does.
    fn our_builds(&self) -> PathBuf {
        self.compiler.toolchain.prefix.join(toolchain::CASE_BUILDS)
    }

    fn step(&self, case: &Case, words: &[String]) -> Result<Command> {
        let Compiler {
            toolchain,
            toolkit,
            flags,
            ..
        } = &self.compiler;
        let mut command = match words[0].as_str() {
            driver @ ("clang++" | "clang-nvcc") => {
                let mut command = self.compiler.driver(driver);
                command.args(flags);
                command
            }
            "nvcc" => Command::new(toolkit.program("nvcc")),
            "ar" => Command::new(toolchain.program("llvm-ar")),
            "cmake" => cmake::current(&self.cache)?,
            "g++" => Command::new("g++"),
            other => bail!("a step runs clang++, clang-nvcc, nvcc, g++, ar or cmake, not {other}"),
        };
        let places = [
            ("{case}", case.file.to_string_lossy()),
            (
                "{parts}",
                case.dir().join(PARTS).to_string_lossy().into_owned().into(),
            ),
            ("{support}", self.support.to_string_lossy()),
            ("{prefix}", toolchain.prefix.to_string_lossy()),
            ("{toolkit}", toolkit.root.to_string_lossy()),
            ("{sm}", self.arch(case).trim_start_matches("sm_").into()),
        ];
        command.args(words[1..].iter().map(|word| {
            places.iter().fold(word.clone(), |word, (name, value)| {
                word.replace(name, value)
            })
        }));
        command.env("CPATH", &self.support);
        Ok(command)
    }

    /// Runs `jobs` in a new directory below `all`, unless that was done with the same inputs.
    fn cached(&self, all: &Path, case: &Case, jobs: Vec<Job>) -> Result<PathBuf> {
        let mut inputs = vec![self.compiler.toolkit.version.to_string().into_bytes()];
        for file in case.files()? {
            inputs.push(fs::read(file)?);
        }
        for dir in [self.support.clone(), case.dir().join(PARTS)] {
            for file in files::list(&dir)? {
                inputs.extend([
                    file.as_os_str().as_bytes().into(),
                    fs::read(dir.join(&file))?,
                ]);
            }
        }
        inputs.extend(jobs.iter().map(|job| format!("{job:?}").into()));
        cache::ensure(all.join(cache::key(inputs)), |dir| {
            jobs.into_iter()
                .try_for_each(|(mut command, error)| match error {
                    None => command.current_dir(dir).run(),
                    Some(error) => expect_failure(command.current_dir(dir), &error),
                })
        })
    }
}

fn with_sources(mut command: Command, case: &Case) -> Command {
    let others = case
        .spec
        .sources
        .iter()
        .map(|name| case.dir().join(PARTS).join(name));
    command.arg(&case.file).args(others).args(["-o", MAIN]);
    command
}

fn expect_failure(command: &mut Command, error: &str) -> Result<()> {
    let output = process::output(command)?;
    let printed = process::printed(&output);
    ensure!(
        !output.status.success() && printed.contains(error),
        "`{}` should fail with \"{error}\", but ended with {} and printed:\n{printed}",
        process::display(command),
        output.status
    );
    Ok(())
}
