//! `cdp lint`: the checks that need LLVM. Upstream's own lines are left alone.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use regex::Regex;

use crate::process::Run;
use crate::series::Series;
use crate::toolchain::debian::{DEBIAN, Debian};
use crate::toolchain::overlay::Overlay;
use crate::workspace::Workspace;
use crate::{cache, files, inspector, progress};

pub fn run(workspace: &Workspace) -> Result<()> {
    let debian = workspace.origin.debian("`cdp lint`")?;
    let series = workspace.series()?;
    // The entry says only that this series passed these checks.
    let key = cache::key([&series.key(), include_str!("lint.rs")]);
    cache::ensure(workspace.cache.path("lint-passes").join(key), |_| {
        lint_series(debian, &series)
    })?;

    let mut commands = Vec::new();
    for dir in ["cases", "examples", "jit"] {
        let dir = workspace.project()?.join(dir);
        let ours = files::list(&dir)?.into_iter().filter(|file| is_cpp(file));
        let mut command = format_check(debian);
        command.args(ours.map(|file| dir.join(file)));
        commands.push(command);
    }
    let mut clippy = inspector::cargo(workspace, "clippy")?;
    clippy.args(["--all-targets", "--", "-Dwarnings"]);
    commands.push(clippy);
    run_all(commands)
}

fn lint_series(debian: &Debian, series: &Series) -> Result<()> {
    let overlay = Overlay::prepare(debian, series)?;
    let source = &debian.source;
    let mut commands = Vec::new();
    let is_ours =
        |file: &&std::path::PathBuf| is_cpp(file) && !file.iter().any(|part| part == "test");
    for file in source
        .changed(DEBIAN, &overlay.head, "AM")?
        .iter()
        .filter(is_ours)
    {
        let diff = source
            .diff(DEBIAN, &overlay.head)
            .args(["-U0", "--"])
            .arg(file)
            .text()?;
        let ranges = added_lines(&diff)?;
        if !ranges.is_empty() {
            let mut command = format_check(debian);
            command.args(ranges).arg(source.dir.join(file));
            commands.push(command);
        }
    }

    let build = overlay.build_dir();
    let added = source.changed(DEBIAN, &overlay.head, "A")?;
    let mut units = build.units()?;
    units.retain(|unit| unit.is_among(&source.dir, &added));
    let database = tempfile::tempdir()?;
    files::write(
        &database.path().join("compile_commands.json"),
        serde_json::to_vec(&units)?,
    )?;
    let headers: Vec<_> = added
        .iter()
        .map(|file| regex::escape(&file.to_string_lossy()))
        .collect();
    for unit in &units {
        let mut command = debian.llvm_tool("clang-tidy");
        command
            .args([
                "--quiet",
                "--warnings-as-errors=*",
                // It derives a guard from the path, and needs a directory named llvm-project.
                "--checks=-llvm-header-guard",
                "--header-filter",
                &headers.join("|"),
                "-p",
            ])
            .args([database.path(), &unit.file]);
        commands.push(command);
    }
    run_all(commands)
}

fn run_all(commands: Vec<Command>) -> Result<()> {
    progress::announce(&format!("running {} lint commands", commands.len()));
    let errors: Vec<_> = commands
        .into_par_iter()
        .filter_map(|mut it| it.run().err())
        .collect();
    errors.iter().for_each(|error| eprintln!("{error:#}\n"));
    ensure!(
        errors.is_empty(),
        "{} of the lint commands failed",
        errors.len()
    );
    Ok(())
}

fn is_cpp(file: &Path) -> bool {
    files::has_extension(file, &["c", "cpp", "cu", "h"])
}

fn format_check(debian: &Debian) -> Command {
    let mut command = debian.llvm_tool("clang-format");
    command.args(["--dry-run", "--Werror"]);
    command
}

/// The lines that a diff without context adds, as clang-format's options.
fn added_lines(diff: &str) -> Result<Vec<String>> {
    let mut options = Vec::new();
    for hunk in Regex::new(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@")?.captures_iter(diff) {
        let first: u32 = hunk[1].parse()?;
        let count: u32 = hunk.get(2).map_or(Ok(1), |count| count.as_str().parse())?;
        if count > 0 {
            options.push(format!("--lines={first}:{}", first + count - 1));
        }
    }
    Ok(options)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_hunks_that_add_lines_are_formatted() {
        let diff = "@@ -1 +1 @@\n@@ -5,2 +4,0 @@\n@@ -9,0 +8,3 @@ void f()\n";
        assert_eq!(
            super::added_lines(diff).unwrap(),
            ["--lines=1:1", "--lines=8:10"]
        );
    }
}
