//! Where programs come from.

use std::sync::{Arc, Mutex};

use crate::frontend::Frontend;
use crate::linker::Linker;
use crate::unit::{Source, Unit};
use crate::{Options, Program, Result, math};

/// A compiler that stays loaded. Clones share it, and it ends with the last clone or [`Program`].
#[derive(Clone)]
pub struct Compiler(Arc<Tools>);

pub(crate) struct Tools {
    pub frontend: Frontend,
    pub linker: Linker,
    pub prelude: String,
    math: Mutex<Option<Arc<Unit>>>,
}

impl Tools {
    pub fn math_library(&self) -> Result<Arc<Unit>> {
        let mut kept = self.math.lock().expect("nothing panics under this lock");
        if let Some(unit) = &*kept {
            return Ok(Arc::clone(unit));
        }
        let unit = self.frontend.compile(&[math::library()?])?;
        self.linker.assemble(&unit)?;
        Ok(Arc::clone(kept.insert(unit)))
    }
}

impl Compiler {
    /// Starts the compiler and checks the options and the prelude. This needs no GPU.
    pub fn new(options: Options) -> Result<Self> {
        let installation = options.locate()?;
        let tools = Tools {
            linker: Linker::start(&options, &installation)?,
            frontend: Frontend::start(&options, &installation)?,
            prelude: options.prelude,
            math: Mutex::default(),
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
