//! `swap.c`, built as a user would build it.

use std::process::Command;

use crate::{TOOLCHAIN, options};

fn run_c_program(gpu: &str) -> String {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(
        dir.path().join("cdp_jit.h"),
        include_str!("../../include/cdp_jit.h"),
    )
    .unwrap();
    std::fs::write(dir.path().join("swap.c"), include_str!("swap.c")).unwrap();
    // Cargo puts the shared library beside this test.
    let libraries = std::env::current_exe().unwrap().with_file_name("");
    let built = Command::new(TOOLCHAIN.join("bin/clang"))
        .current_dir(&dir)
        .args(["-std=c99", "-Wall", "-Werror", "swap.c", "-lcdp_jit", "-L"])
        .arg(&libraries)
        .output()
        .unwrap();
    assert!(built.status.success(), "{built:?}");
    let ran = Command::new(dir.path().join("a.out"))
        .args([&options().arch, gpu])
        .env("CDP_TOOLCHAIN", &*TOOLCHAIN)
        .env("LD_LIBRARY_PATH", libraries)
        .output()
        .unwrap();
    assert!(ran.status.success(), "{ran:?}");
    String::from_utf8(ran.stdout).unwrap()
}

#[test]
fn c_compiles_links_and_is_told_of_a_missing_gpu() {
    let printed = run_c_program("999");
    assert!(printed.starts_with("there is no GPU"), "{printed}");
}

#[test]
#[ignore = "needs a GPU"]
fn c_launches_a_kernel() {
    assert_eq!(run_c_program("0"), "42\n");
}
