//! Toolchain builds that are killed, shared or cannot succeed.

use std::fs;
use std::process::Stdio;

use crate::machine::{Machine, compiler_in, fails_saying, succeeds, wait_until};

#[test]
fn a_build_killed_at_any_stage_ends_its_children_and_resumes() {
    for stage in ["cmake", "ninja"] {
        let machine = Machine::new();
        let script =
            r#"echo $$ > "$MACHINE/new"; mv "$MACHINE/new" "$MACHINE/pid"; exec sleep 100"#;
        let hook = machine.write(&format!("{stage}.does"), script);
        let mut build = machine.cdp(&["toolchain", "build"]).spawn().unwrap();
        wait_until(|| machine.path("pid").exists());
        build.kill().unwrap();
        build.wait().unwrap();

        let pid = fs::read_to_string(machine.path("pid")).unwrap();
        wait_until(|| fs::read_link(format!("/proc/{}/exe", pid.trim())).is_err());
        assert!(succeeds(&mut machine.cdp(&["doctor"])).contains("not built yet"));

        // As a git that was killed leaves it.
        let git = |entry: fs::DirEntry| entry.path().join("copy/source/.git");
        let entries = fs::read_dir(machine.path("cache")).unwrap().flatten();
        let git = entries.map(git).find(|dir| dir.exists()).unwrap();
        fs::write(git.join("index.lock"), "").unwrap();
        fs::remove_file(hook).unwrap();
        assert_eq!(compiler_in(&machine.prefix()), "patched\n");
    }
}

#[test]
fn processes_that_share_a_cache_build_once() {
    let machine = Machine::new();
    machine.write("ninja.does", "sleep 0.5");
    let start = || {
        let mut command = machine.cdp(&["toolchain", "path"]);
        command.stdout(Stdio::piped()).spawn().unwrap()
    };
    let outputs = [start(), start(), start()].map(|it| it.wait_with_output().unwrap().stdout);
    let expected = format!("{}\n", machine.prefix().display());
    assert!(outputs.iter().all(|output| output == expected.as_bytes()));
    assert_eq!(machine.runs_of("ninja"), 1);
}

#[test]
fn a_patch_that_does_not_apply_is_named() {
    let machine = Machine::new();
    machine.patch("other", "patched");
    let parts = [
        "\"Change a\" does not apply",
        "llvm/a.cpp",
        "mend the patch",
    ];
    fails_saying(&mut machine.cdp(&["toolchain", "build"]), &parts);
}

#[test]
fn what_a_failed_build_left_goes_with_the_next_build() {
    let machine = Machine::new();
    machine.patch("other", "patched");
    fails_saying(
        &mut machine.cdp(&["toolchain", "build"]),
        &["does not apply"],
    );
    let notes = machine.write("cache/toolchains/mine/notes", "");
    machine.patch("stock", "patched");
    let prefix = machine.prefix();
    let all = fs::read_dir(prefix.parent().unwrap()).unwrap().flatten();
    let mut dirs: Vec<_> = all.map(|it| it.path()).filter(|it| it.is_dir()).collect();
    dirs.sort();
    assert_eq!(dirs, [&prefix, notes.parent().unwrap()]);
}

#[test]
fn a_full_disk_is_named_and_the_next_build_succeeds() {
    let machine = Machine::new();
    let hook = machine.write("cmake.does", "/bin/echo text > /dev/full || exit");
    let parts = ["No space left", "the disk is full", "--cache"];
    fails_saying(&mut machine.cdp(&["toolchain", "build"]), &parts);
    fs::remove_file(hook).unwrap();
    assert_eq!(compiler_in(&machine.prefix()), "patched\n");
}

#[test]
fn unsaved_edits_in_a_patch_tree_are_built_and_never_overwritten() {
    let machine = Machine::new();
    succeeds(&mut machine.cdp(&["patches", "checkout", "../tree"]));
    let edited = machine.write("tree/llvm/a.cpp", "unsaved\n");
    let prefix = succeeds(&mut machine.cdp(&["--tree", "../tree", "toolchain", "path"]));
    assert_eq!(compiler_in(prefix.trim_end().as_ref()), "unsaved\n");

    for (command, cause) in [
        ("checkout", "not empty"),
        ("export", "not empty"),
        ("save", "commit"),
    ] {
        fails_saying(&mut machine.cdp(&["patches", command, "../tree"]), &[cause]);
    }
    succeeds(&mut machine.cdp(&["cache", "clean", "--all"]));
    assert_eq!(fs::read(edited).unwrap(), b"unsaved\n");
}

#[test]
fn a_users_diff_settings_do_not_change_what_is_saved() {
    let machine = Machine::new();
    succeeds(&mut machine.cdp(&["patches", "checkout", "../tree"]));
    machine.write("tree/.git/config", "[diff]\nnoprefix = true\n");
    let mut save = machine.cdp(&["patches", "save", "../tree"]);
    machine.write("config/git/attributes", "*.cpp -diff");
    machine.write("config/git/ignore", "*.ll");
    save.env("XDG_CONFIG_HOME", machine.path("config"));
    succeeds(save.env("GIT_EXTERNAL_DIFF", "/bin/true"));
    assert_eq!(compiler_in(&machine.prefix()), "patched\n");
    machine.write("tree/new.ll", "");
    fails_saying(&mut save, &["new.ll"]);
}

#[test]
fn away_from_a_checkout_the_series_is_the_one_that_cdp_carries() {
    let machine = Machine::new();
    let mut build = machine.cdp(&["toolchain", "build"]);
    fails_saying(build.current_dir(machine.path("")), &["Support CUDA 13.0"]);
}

#[test]
fn the_doctor_says_what_is_missing_and_how_to_mend_it() {
    let machine = Machine::new();
    let prefix = machine.prefix();
    let report = succeeds(&mut machine.cdp(&["doctor"]));
    assert!(report.contains("CUDA 13.0, in") && report.contains(prefix.to_str().unwrap()));

    let other = succeeds(&mut machine.cdp(&["doctor", "--toolkit", "12.9"]));
    assert!(other.contains("CUDA 12.9 will be fetched"), "{other}");

    let mut hidden = machine.cdp(&["doctor", "--require-gpu"]);
    fails_saying(hidden.env("CUDA_VISIBLE_DEVICES", ""), &["problem  GPU"]);
    fs::remove_file(machine.path("cuda/bin/ptxas")).unwrap();
    let parts = [
        "has no bin/ptxas",
        "unset CUDA_PATH",
        "install the package g++",
    ];
    fails_saying(machine.cdp(&["doctor"]).env("PATH", ""), &parts);
}
