//! `cdp lit`: upstream's regression tests, run against the overlay toolchain.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::files;
use crate::process::Run;
use crate::toolchain::overlay::Overlay;
use crate::workspace::Workspace;

/// The tests that bear on CUDA. HIP shares the code that the series changes.
const SUITES: &str = r"(?x)
    ^llvm/test/CodeGen/NVPTX/ | ^clang/test/(CodeGen|Sema)CUDA/ | ^clang/test/.*\.cu$
    | ^clang/test/Driver/[^/]*(cuda|nvlink|linker-wrapper)[^/]*$";

/// Debian's own `llc` fails this too.
const KNOWN_FAILURE: &str = "CodeGen/NVPTX/i1-select.ll";

pub fn run(workspace: &Workspace, paths: &[PathBuf]) -> Result<()> {
    let debian = workspace.origin.debian("`cdp lit`")?;
    let toolchain = workspace.toolchain()?;
    let overlay = Overlay::prepare(debian, &workspace.series()?)?;
    let build = overlay.build_dir().dir.to_owned();

    // lit looks for tools in the build directory. Ours win over Debian's.
    let mut tools = std::collections::BTreeMap::new();
    for bin in [debian.llvm().join("bin"), toolchain.prefix.join("bin")] {
        for tool in files::entries(&bin)? {
            tools.insert(tool.strip_prefix(&bin)?.to_owned(), tool);
        }
    }
    for (name, tool) in tools {
        files::symlink(tool, &build.join("bin").join(name))?;
    }

    let source = &debian.source;
    let mut tests = paths.to_vec();
    if tests.is_empty() {
        let suites = Regex::new(SUITES)?;
        let all = source
            .git()
            .args(["ls-files", "clang/test", "llvm/test"])
            .text()?;
        tests.extend(
            all.lines()
                .filter(|path| suites.is_match(path))
                .map(PathBuf::from),
        );
        tests.retain(|path| {
            files::has_extension(path, &["c", "cpp", "cu", "hip", "ll", "mir"])
                && !path.iter().any(|part| part == "Inputs")
        });
    }
    for test in &tests {
        ensure!(
            source.dir.join(test).exists(),
            "LLVM has no {}",
            test.display()
        );
    }
    debian
        .root
        .command("python3")
        .arg(build.join("bin/llvm-lit"))
        .args(["--succinct", "--verbose", "--xfail", KNOWN_FAILURE])
        .args(tests)
        .current_dir(&source.dir)
        .stream()
}
