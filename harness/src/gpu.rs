//! The GPU that programs would run on.

use anyhow::{Context, Result, ensure};
use cudarc::driver::result::{device, init};
use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};

use crate::toolkit::Version;

/// The target when there is no GPU to ask.
pub const DEFAULT_ARCH: &str = "sm_90";

pub struct Gpu {
    pub name: String,
    pub arch: String,
}

/// The newest CUDA that the driver runs, or why there is no driver.
pub fn driver_version() -> Result<Version> {
    // SAFETY: this only tries to load the driver's library.
    let has_driver = unsafe { sys::is_culib_present() };
    ensure!(
        has_driver,
        "no NVIDIA driver is installed (libcuda.so.1 was not found)"
    );
    let mut number = 0;
    // SAFETY: the library is there, and this needs no initialisation.
    unsafe { sys::cuDriverGetVersion(&mut number) }.result()?;
    Ok(Version::from_number(number.try_into()?))
}

impl Gpu {
    /// The first GPU, or why there is none.
    pub fn detect() -> Result<Self> {
        driver_version()?;
        let gpu = init()
            .and_then(|()| device::get(0))
            .context("the NVIDIA driver found no usable GPU")?;
        // SAFETY: `gpu` came from the driver.
        let attribute = |which| unsafe { device::get_attribute(gpu, which) };
        Ok(Self {
            name: device::get_name(gpu)?,
            arch: format!(
                "sm_{}{}",
                attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?
            ),
        })
    }
}
