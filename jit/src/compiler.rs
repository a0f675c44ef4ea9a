//! Where programs come from.

use std::sync::Arc;

use crate::frontend::Frontend;
use crate::linker::Linker;
use crate::unit::Source;
use crate::{Options, Program, Result};

/// A compiler that stays loaded. Clones share it, and it ends with the last clone or [`Program`].
#[derive(Clone)]
pub struct Compiler(Arc<Tools>);

pub(crate) struct Tools {
    pub frontend: Frontend,
    pub linker: Linker,
}

impl Compiler {
    /// Starts the compiler and checks the options and the prelude. This needs no GPU.
    pub fn new(options: Options) -> Result<Self> {
        let installation = options.locate()?;
        let tools = Tools {
            linker: Linker::start(&options, &installation)?,
            frontend: Frontend::start(&options, &installation)?,
        };
        let first = tools.frontend.compile(&[Source::new("first use", "")?])?;
        // A prelude may use open functions, which an empty source does not define.
        if !first.has_open_symbols() {
            tools.linker.link(&[first])?;
        }
        Ok(Self(Arc::new(tools)))
    }

    /// Compiles `source`, which diagnostics call `name`. A device function that it declares and does
    /// not define is open, for [`Program::define`].
    pub fn compile(&self, name: &str, source: &str) -> Result<Program> {
        Program::compile(&self.0, Source::new(name, source)?)
    }
}
