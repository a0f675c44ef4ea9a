//! Compiles CUDA at run time with clang-cdp, and swaps device functions in milliseconds.
//!
//! ```no_run
//! use cdp_jit::{Compiler, Options};
//!
//! let gpu = cdp_jit::gpu(0)?;
//! let compiler = Compiler::new(Options::for_gpu(&gpu)?)?;
//! let open = compiler.compile(
//!     "apply.cu",
//!     "__device__ float f(float);
//!      __global__ void apply(float *x) { x[threadIdx.x] = f(x[threadIdx.x]); }",
//! )?;
//! let squaring = open.define("f", "__device__ float f(float x) { return x * x; }")?;
//! let apply = squaring.load(&gpu)?.kernel("apply")?;
//! # Ok::<(), cdp_jit::Error>(())
//! ```
//!
//! Every type can be shared between threads. The compiler and the linker run in processes of their
//! own, so source that crashes or hangs one of them gives an [`Error`].

mod channel;
mod compiler;
mod error;
mod ffi;
mod frontend;
mod linker;
mod math;
mod module;
mod options;
mod pool;
mod program;
mod server;
mod unit;

pub use compiler::Compiler;
pub use cudarc;
pub use error::{Diagnostic, Error, Result, Severity};
pub use module::{Module, gpu};
pub use options::Options;
pub use program::Program;
