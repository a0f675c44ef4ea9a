//! A compiled case: running it, and judging what it prints. Bundles store these types.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

/// The executable in a program's directory. Shared libraries may lie beside it.
pub const MAIN: &str = "main";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub dir: PathBuf,
    /// The same case built by nvcc.
    pub reference: Option<PathBuf>,
    #[serde(flatten)]
    pub run: RunSpec,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSpec {
    pub arguments: Vec<String>,
    /// The lines that it must print, other than its timing.
    pub output: Vec<String>,
    pub timeout_s: u64,
    pub benchmarks: Vec<Benchmark>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Benchmark {
    pub label: String,
    pub arguments: Vec<String>,
}

impl Program {
    /// Runs our build and nvcc's, and checks both.
    pub fn check(&self) -> Result<()> {
        self.execute(&self.dir, &self.run.arguments)?;
        if let Some(reference) = &self.reference {
            self.execute(reference, &self.run.arguments)
                .context("nvcc's build")?;
        }
        Ok(())
    }

    /// Runs the build in `dir` and checks its output. Returns the milliseconds that it reports.
    pub fn execute(&self, dir: &Path, arguments: &[String]) -> Result<Option<f64>> {
        let mut command = Command::new(dir.join(MAIN));
        crate::process::prepend_path(&mut command, "LD_LIBRARY_PATH", dir);
        let printed = run_with_timeout(command.args(arguments), self.run.timeout_s)?;
        let (timings, lines): (Vec<_>, Vec<_>) = printed
            .lines()
            .partition(|line| milliseconds(line).is_some());
        ensure!(
            lines == self.run.output,
            "it printed:\n{printed}\nbut should print:\n{}",
            self.run.output.join("\n")
        );
        Ok(timings.last().and_then(|line| milliseconds(line)))
    }
}

fn milliseconds(line: &str) -> Option<f64> {
    line.strip_prefix("time: ")?
        .strip_suffix(" ms")?
        .parse()
        .ok()
}

/// Returns all that the command prints, if it succeeds in time.
fn run_with_timeout(command: &mut Command, seconds: u64) -> Result<String> {
    let mut log = tempfile::tempfile()?;
    let mut child = crate::process::ending_with_us(command)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let status = child.wait_timeout(Duration::from_secs(seconds))?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let mut bytes = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut bytes)?;
    let printed = String::from_utf8_lossy(&bytes);
    match status {
        Some(status) if status.success() => Ok(printed.into()),
        Some(status) => bail!("it failed ({status}) and printed:\n{printed}"),
        None => bail!("it was stopped after {seconds} s, having printed:\n{printed}"),
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A program whose executable is the shell, so that `script` decides what it does.
    pub fn shell_program(dir: &Path, script: &str) -> Program {
        crate::files::symlink("/bin/sh", &dir.join(MAIN)).unwrap();
        Program {
            name: "shell".into(),
            dir: dir.into(),
            reference: None,
            run: RunSpec {
                arguments: vec!["-c".into(), script.into()],
                output: vec!["ok".into()],
                timeout_s: 1,
                benchmarks: Vec::new(),
            },
        }
    }

    fn execute(script: &str) -> Result<Option<f64>> {
        let dir = tempfile::tempdir().unwrap();
        let program = shell_program(dir.path(), script);
        program.execute(&program.dir, &program.run.arguments)
    }

    #[test]
    fn the_timing_is_read_and_is_not_part_of_the_output() {
        assert_eq!(execute("echo 'time: 1.5 ms'; echo ok").unwrap(), Some(1.5));
    }

    #[test]
    fn wrong_output_a_crash_and_a_hang_all_fail() {
        for (script, cause) in [
            ("true", "should print"),
            ("echo ok; echo more", "should print"),
            ("echo ok; kill -SEGV $$", "SIGSEGV"),
            ("echo ok; exec sleep 30", "stopped after 1 s"),
        ] {
            let error = execute(script).unwrap_err().to_string();
            assert!(error.contains(cause), "{script}: {error}");
        }
    }
}
