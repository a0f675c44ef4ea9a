//! The library as its users call it. The tests that need a GPU run with `--include-ignored`.

mod c_header;
mod compiling;
mod failing;
mod running;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use cdp_jit::{Compiler, Error, Options, Result};

/// `CDP_TOOLCHAIN`, or else the toolchain of this checkout.
pub static TOOLCHAIN: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(prefix) = std::env::var_os("CDP_TOOLCHAIN") {
        return prefix.into();
    }
    let output = Command::new(env!("CARGO"))
        .args(["run", "--release", "-p", "clang-cdp", "toolchain", "path"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().into()
});

/// `run` sets `out[0]` to `f(3)`, and `f` is open.
const OPEN: &str = "__device__ int f(int);
                    __global__ void run(int *out) { *out = f(3); }";

fn returning(expression: &str) -> String {
    format!("__device__ int f(int x) {{ return {expression}; }}")
}

fn options() -> Options {
    let for_gpu = cdp_jit::gpu(0).and_then(|gpu| Options::for_gpu(&gpu));
    let mut options = for_gpu.unwrap_or_else(|_| Options::new("sm_90"));
    options.toolchain = Some(TOOLCHAIN.clone());
    options
}

fn compiler_with(change: impl FnOnce(&mut Options)) -> Result<Compiler> {
    let mut options = options();
    change(&mut options);
    Compiler::new(options)
}

fn compiler() -> Compiler {
    Compiler::new(options()).unwrap()
}

fn failure<T>(result: Result<T>) -> Error {
    result.err().expect("this should fail")
}
