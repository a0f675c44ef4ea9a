//! `cdp lint`: the checks that need LLVM. Upstream's own lines are left alone.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use regex::Regex;

use crate::process::Run;
use crate::toolchain::debian::{DEBIAN, Debian};
use crate::toolchain::overlay::Overlay;
use crate::workspace::Workspace;
use crate::{files, inspector, progress};

pub fn run(workspace: &Workspace) -> Result<()> {
    let debian = workspace.origin.debian("`cdp lint`")?;
    let overlay = Overlay::prepare(debian, &workspace.series()?)?;
    let source = &debian.source;

    let mut commands = Vec::new();
    let cases = workspace.project.join("cases");
    for file in files::list(&cases)?.iter().filter(|file| is_cpp(file)) {
        commands.push(format_check(debian, &cases.join(file)));
    }
    let is_ours =
        |file: &&std::path::PathBuf| is_cpp(file) && !file.iter().any(|part| part == "test");
    for file in source
        .changed(DEBIAN, &overlay.head, "AM")?
        .iter()
        .filter(is_ours)
    {
        let diff = source
            .git()
            .args(["diff", "-U0", DEBIAN, &overlay.head, "--"])
            .arg(file)
            .text()?;
        let ranges = added_lines(&diff)?;
        if !ranges.is_empty() {
            let mut command = format_check(debian, &source.dir.join(file));
            command.args(ranges);
            commands.push(command);
        }
    }

    let build = overlay.build_dir();
    let added = source.changed(DEBIAN, &overlay.head, "A")?;
    let mut units = build.units()?;
    units.retain(|unit| added.iter().any(|file| unit.file == source.dir.join(file)));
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

    let mut clippy = inspector::cargo(workspace, "clippy");
    clippy.args(["--all-targets", "--", "-Dwarnings"]);
    commands.push(clippy);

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
    file.extension()
        .is_some_and(|it| it == "cpp" || it == "cu" || it == "h")
}

fn format_check(debian: &Debian, file: &Path) -> Command {
    let mut command = debian.llvm_tool("clang-format");
    command.args(["--dry-run", "--Werror"]).arg(file);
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
