//! What can go wrong, as values.

use std::fmt;
use std::time::Duration;

use cudarc::driver::DriverError;
use serde::Deserialize;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source has errors. `log` shows them as clang's command line would.
    #[error("{}", log.trim_end())]
    Compile {
        diagnostics: Vec<Diagnostic>,
        log: String,
    },
    /// These functions or variables are still open.
    #[error("the program does not define {}", .0.join(", "))]
    Undefined(Vec<String>),
    /// NVIDIA's assembler or linker refused the code.
    #[error("{}", .0.trim_end())]
    Link(String),
    /// The compiler or the linker ended, as it does on a bad option or when it crashes.
    #[error("the compiler stopped: {0}")]
    Stopped(String),
    #[error("the compiler was stopped after {0:?}: raise the timeout if it needs longer")]
    Timeout(Duration),
    #[error("a source has {size} bytes, and the limit is {limit}")]
    TooLarge { size: usize, limit: usize },
    /// The toolchain or the toolkit is missing something.
    #[error("{0}")]
    Setup(String),
    #[error("there is no GPU to load on: {0}")]
    NoGpu(String),
    /// No kernel, or more than one, has the name.
    #[error("\"{name}\" does not name exactly one of the kernels: {}", kernels.join(", "))]
    Kernel { name: String, kernels: Vec<String> },
    #[error("the CUDA driver failed: {0}")]
    Driver(#[from] DriverError),
}

impl Error {
    /// The first error in the source, if that is what failed.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        let Self::Compile { diagnostics, .. } = self else {
            return None;
        };
        diagnostics.iter().find(|it| it.severity == Severity::Error)
    }
}

/// One message from the compiler. One with no place has an empty `file`, and zeros.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The name that the source was given, `prelude`, or an included file.
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub line: u32,
    #[serde(default)]
    pub column: u32,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = format!("{:?}", self.severity).to_lowercase();
        if self.line != 0 {
            write!(f, "{}:{}:{}: ", self.file, self.line, self.column)?;
        }
        write!(f, "{severity}: {}", self.message)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// A note on the message before, or a remark that `-Rpass` asked for.
    Note,
}
