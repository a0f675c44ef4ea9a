//! Bad source and bad set-ups.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use cdp_jit::Error;

use crate::{OPEN, TOOLCHAIN, compiler, compiler_with, failure, returning};

#[test]
fn an_error_has_its_file_line_and_message() {
    let open = compiler().compile("a.cu", OPEN).unwrap();
    let error = failure(open.define("typed", &returning("\n  y")));
    let first = error.diagnostic().unwrap();
    assert_eq!((&*first.file, first.line, first.column), ("typed", 2, 3));
    assert_eq!(first.message, "use of undeclared identifier 'y'");
    assert!(error.to_string().contains("typed:2:3: error:"));
}

#[test]
fn no_source_takes_the_host_down_or_spoils_the_next() {
    let compiler = compiler_with(|it| it.timeout = Duration::from_secs(15)).unwrap();
    let open = compiler.compile("a.cu", OPEN).unwrap();
    let nested = returning(&"!".repeat(1 << 20));
    let huge = " ".repeat(17 << 20);
    for (number, (source, cause)) in [
        ("#pragma clang __debug crash", "SIG"),
        ("#pragma clang __debug llvm_fatal_error", "LLVM ERROR"),
        (&nested, "SIGSEGV"),
        (
            "__device__ char big[1ull << 33] = {1, [(1ull << 33) - 1] = 1};",
            "memory",
        ),
        ("#include \"/dev/stdin\"", "/dev/stdin"),
        ("#if 1", "unterminated"),
        ("__device__ void g() { asm(\"nonsense;\"); }", "nonsense"),
        (&huge, "the limit is"),
    ]
    .into_iter()
    .enumerate()
    {
        let error = failure(open.define("f", source).and_then(|it| it.cubin())).to_string();
        assert!(error.contains(cause), "{source:.40}: {error:.400}");
        let next = open.define("f", &returning(&number.to_string()));
        next.unwrap().cubin().unwrap();
    }
}

#[test]
fn a_compilation_that_does_not_end_is_stopped() {
    let compiler = compiler_with(|it| {
        it.timeout = Duration::from_secs(8);
        it.flags.push("-fconstexpr-steps=4000000000".into());
    });
    let endless = "constexpr int spin() { for (int i = 0; i < 2; i ^= 1); return 0; } constexpr int x = spin();";
    let error = failure(compiler.unwrap().compile("a.cu", endless));
    assert!(matches!(error, Error::Timeout(_)), "{error}");
}

#[test]
fn a_bad_set_up_is_named_at_the_start() {
    type Change = fn(&mut cdp_jit::Options);
    let changes: [(Change, _); 7] = [
        (|it| it.toolchain = Some("/".into()), "has no bin/clang++"),
        (|it| it.toolkit = Some("/".into()), "libnvJitLink"),
        (|it| it.arch = "sm_1".into(), "sm_1"),
        (|it| it.flags.push("-fnonsense".into()), "-fnonsense"),
        (|it| it.ptxas_flags.push("--nonsense".into()), "nonsense"),
        (|it| it.prelude = "\nint x = y;".into(), "prelude:2:9"),
        (|it| it.prelude = "#include <absent>".into(), "absent"),
    ];
    for (change, cause) in changes {
        let error = failure(compiler_with(change)).to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_missing_gpu_is_an_error() {
    assert!(matches!(failure(cdp_jit::gpu(999)), Error::NoGpu(_)));
}

#[test]
fn an_assembler_that_crashes_is_tried_with_other_threads() {
    let (real, mock) = (TOOLCHAIN.join("cuda"), tempfile::tempdir().unwrap());
    for dir in ["include", "lib64", "nvvm"] {
        symlink(real.join(dir), mock.path().join(dir)).unwrap();
    }
    let ptxas = mock.path().join("bin/ptxas");
    fs::create_dir(mock.path().join("bin")).unwrap();
    symlink(real.join("bin/ptxas"), ptxas.with_extension("real")).unwrap();
    let script = r#"#!/bin/sh
        case "$*" in *split-compile=1) exec "$0.real" "$@" ;; esac
        kill -SEGV $$"#;
    fs::write(&ptxas, script).unwrap();
    fs::set_permissions(&ptxas, fs::Permissions::from_mode(0o755)).unwrap();

    let compiler = compiler_with(|it| it.toolkit = Some(mock.path().into())).unwrap();
    let open = compiler.compile("a.cu", OPEN).unwrap();
    open.define("f", &returning("x")).unwrap().cubin().unwrap();
}
