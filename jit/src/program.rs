//! A compiled source, with the definitions that its open functions have so far.

use std::sync::Arc;

use cudarc::driver::CudaContext;

use crate::compiler::Tools;
use crate::unit::{Source, Unit};
use crate::{Diagnostic, Error, Module, Result, math};

/// Compiled code. It never changes: each method that would change it returns a new program.
#[derive(Clone)]
pub struct Program {
    tools: Arc<Tools>,
    /// The main source, and then the definitions.
    parts: Vec<Part>,
    whole: Option<Arc<Unit>>,
}

/// A cubin, and what it was made of.
type Linked = (Arc<[u8]>, Vec<Arc<Unit>>);

#[derive(Clone)]
struct Part {
    source: Arc<Source>,
    unit: Arc<Unit>,
}

impl Program {
    pub(crate) fn compile(tools: &Arc<Tools>, source: Arc<Source>) -> Result<Self> {
        let unit = tools.frontend.compile(&[Arc::clone(&source)])?;
        // Otherwise the first swap would pay for these.
        if unit.has_open_symbols() {
            tools.linker.assemble(&unit)?;
            tools.math_library()?;
        }
        Ok(Self {
            tools: Arc::clone(tools),
            parts: vec![Part { source, unit }],
            whole: None,
        })
    }

    /// Adds `source`, in place of any that was defined under the same `name`. Only it is compiled,
    /// and it sees only the prelude.
    pub fn define(&self, name: &str, source: &str) -> Result<Self> {
        let source = Source::new(name, source)?;
        let apart = math::calling_library(&source, &self.tools.prelude);
        let unit = self.tools.frontend.compile(&[apart])?;
        let new = Part { source, unit };
        let (main, defined) = self.parts.split_at(1);
        let others = defined.iter().filter(|part| part.source.name != name);
        Ok(Self {
            tools: Arc::clone(&self.tools),
            parts: main.iter().chain(others).cloned().chain([new]).collect(),
            whole: None,
        })
    }

    /// The same program with its sources optimised together, as if no function had been open.
    pub fn whole(&self) -> Result<Self> {
        Ok(Self {
            whole: Some(self.compile_whole()?),
            ..self.clone()
        })
    }

    /// The warnings and remarks of its sources.
    pub fn diagnostics(&self) -> Result<Vec<Diagnostic>> {
        let mut units = self.units()?;
        // Only the link tells whether the whole compile takes their place.
        if self.parts.len() > 1 && units.iter().any(|unit| unit.has_open_wait()) {
            match self.link() {
                Ok((_, linked)) => units = linked,
                Err(Error::Undefined(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(units
            .iter()
            .flat_map(|it| it.report.diagnostics.clone())
            .collect())
    }

    /// Links it, with the device runtime if it needs that. This needs no GPU.
    pub fn cubin(&self) -> Result<Arc<[u8]>> {
        Ok(self.link()?.0)
    }

    /// Links it and loads it. Each module has its own `__device__` variables.
    pub fn load(&self, gpu: &Arc<CudaContext>) -> Result<Module> {
        let (cubin, units) = self.link()?;
        let kernels = units.iter().flat_map(|unit| unit.report.kernels.clone());
        Module::load(gpu, &cubin, kernels.collect())
    }

    fn link(&self) -> Result<Linked> {
        let link = |units: Vec<_>| Ok((self.tools.linker.link(&units)?, units));
        match link(self.units()?) {
            // A wait links only if it is compiled with its kernel, and with all that the kernel calls.
            Err(Error::Undefined(_)) if self.parts.len() > 1 => link(vec![self.compile_whole()?]),
            linked => linked,
        }
    }

    fn compile_whole(&self) -> Result<Arc<Unit>> {
        let sources: Vec<_> = self.parts.iter().map(|it| it.source.clone()).collect();
        self.tools.frontend.compile(&sources)
    }

    fn units(&self) -> Result<Vec<Arc<Unit>>> {
        if let Some(whole) = &self.whole {
            return Ok(vec![Arc::clone(whole)]);
        }
        let mut units: Vec<_> = self.parts.iter().map(|it| it.unit.clone()).collect();
        if units.iter().any(|unit| math::is_called_by(unit)) {
            units.insert(0, self.tools.math_library()?);
        }
        Ok(units)
    }
}
