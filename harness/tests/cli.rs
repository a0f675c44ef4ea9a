//! The commands that need no toolchain, run as a user runs them.

use std::path::Path;
use std::process::{Command, Output};

fn cdp(cache: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_cdp"))
        .env("CDP_CACHE", cache)
        .current_dir(cache)
        .args(arguments)
        .output()
        .unwrap()
}

#[test]
fn bad_input_is_named_before_anything_is_built() {
    let dir = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        (&["run", "é b.cu"][..], "there is no file é b.cu"),
        (&["toolchain", "build", "--only-patched"], "needs --source"),
        (&["test", "no-such-case"], "no-such-case"),
        (
            &["toolkit", "path", "--toolkit", "9.0"],
            "neither a directory nor",
        ),
        (
            &["--source", ".", "toolchain", "build", "--only-patched"],
            "not an llvm-project checkout",
        ),
        (&["replay", "--bundle", ".", "test"], "not a usable bundle"),
    ] {
        let output = cdp(dir.path(), arguments);
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success(), "{arguments:?}");
        assert!(printed.contains(cause), "{arguments:?}: {printed}");
    }
}

#[test]
fn a_seed_decides_the_generated_cases_and_none_is_overwritten() {
    for kind in ["signatures", "trees"] {
        let dir = tempfile::tempdir().unwrap();
        let generate = |name, seed| {
            let arguments = ["generate", kind, name, "--count", "5", "--seed", seed];
            let status = cdp(dir.path(), &arguments).status;
            let file = dir.path().join(format!("{name}/seed{seed}_0000.cu"));
            status.success().then(|| std::fs::read(file).unwrap())
        };
        let first = generate("a", "1").unwrap();
        assert_eq!(generate("b", "1").unwrap(), first);
        assert_ne!(generate("c", "2").unwrap(), first);
        assert_eq!(generate("a", "2"), None);
    }
}
