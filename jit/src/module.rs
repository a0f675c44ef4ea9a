//! Code on a GPU.

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaFunction, CudaModule, sys};
use cudarc::nvrtc::Ptx;

use crate::unit::Symbol;
use crate::{Error, Result};

/// The primary context of GPU number `ordinal`. Unlike cudarc, this does not panic with no driver.
pub fn gpu(ordinal: usize) -> Result<Arc<CudaContext>> {
    check_driver()?;
    CudaContext::new(ordinal).map_err(|error| Error::NoGpu(format!("GPU {ordinal}: {error}")))
}

pub(crate) fn check_driver() -> Result<()> {
    // SAFETY: this only tries to load the driver's library.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::NoGpu("no NVIDIA driver is installed".into()));
    }
    Ok(())
}

/// A loaded program. It is unloaded when it and its kernels have been dropped.
#[derive(Clone)]
pub struct Module {
    loaded: Arc<CudaModule>,
    kernels: Vec<Symbol>,
}

impl Module {
    pub(crate) fn load(gpu: &Arc<CudaContext>, cubin: &[u8], kernels: Vec<Symbol>) -> Result<Self> {
        let loaded = gpu.load_module(Ptx::from_binary(cubin.into()))?;
        Ok(Self { loaded, kernels })
    }

    /// Finds a kernel by its name in the source, such as `db::scan<int>`, or by its symbol.
    pub fn kernel(&self, name: &str) -> Result<CudaFunction> {
        let named = |it: &&Symbol| it.name == name || it.symbol == name;
        let mut found = self.kernels.iter().filter(named);
        match found.next() {
            Some(first) if found.all(|other| other.symbol == first.symbol) => {
                Ok(self.loaded.load_function(&first.symbol)?)
            }
            _ => Err(Error::Kernel {
                name: name.into(),
                kernels: (self.kernels.iter())
                    .map(|it| format!("{} ({})", it.name, it.symbol))
                    .collect(),
            }),
        }
    }

    /// cudarc's module, for its variables.
    pub fn cudarc(&self) -> &Arc<CudaModule> {
        &self.loaded
    }
}
