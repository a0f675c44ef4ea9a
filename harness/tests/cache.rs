//! Listing, cleaning and eviction.

use std::fs::File;

use crate::machine::{Machine, compiler_in, fails_saying, succeeds, wait_until};

#[test]
fn cleaning_keeps_what_is_current_and_whatever_is_not_ours() {
    let machine = Machine::new();
    let old = machine.prefix();
    machine.patch("stock", "newer");
    let current = machine.prefix();
    let foreign = machine.write("cache/programs/notes.txt", "");

    let list = succeeds(&mut machine.cdp(&["cache", "list"]));
    let is_current = |path: &std::path::Path| {
        let line = list.lines().find(|it| it.ends_with(path.to_str().unwrap()));
        line.unwrap().contains(" current ")
    };
    assert!(is_current(&current) && !is_current(&old));

    succeeds(&mut machine.cdp(&["cache", "clean"]));
    assert!(!old.exists() && machine.prefix() == current && machine.runs_of("ninja") == 2);
    succeeds(&mut machine.cdp(&["cache", "clean", "--all"]));
    assert!(!current.exists() && foreign.exists());
    assert_eq!(compiler_in(&machine.prefix()), "newer\n");
}

#[test]
fn a_cache_in_use_is_not_cleaned() {
    let machine = Machine::new();
    machine.write(
        "ninja.does",
        r#"until [ -e "$MACHINE/go" ]; do sleep 0.05; done"#,
    );
    let mut build = machine.cdp(&["toolchain", "build"]).spawn().unwrap();
    wait_until(|| machine.runs_of("ninja") == 1);
    fails_saying(
        &mut machine.cdp(&["cache", "clean", "--all"]),
        &["another cdp"],
    );
    machine.write("go", "");
    assert!(build.wait().unwrap().success());
}

#[test]
fn old_toolchains_are_evicted_unless_they_are_in_use() {
    let machine = Machine::new();
    let build = |number: u32| {
        machine.patch("stock", &number.to_string());
        machine.prefix()
    };
    let (used, unused) = (build(0), build(1));
    let mark = File::open(used.with_extension("use")).unwrap();
    mark.lock_shared().unwrap();
    let newer = [2, 3, 4, 5].map(build);
    assert!(used.exists() && !unused.exists() && newer.iter().all(|it| it.exists()));
}
