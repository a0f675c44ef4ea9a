//! The peer: NVRTC and nvJitLink, in this process.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use libloading::Library;

/// Calls a function of a library that returns 0 for success.
macro_rules! call {
    ($library:expr, $name:literal, $($argument:expr => $type:ty),*) => {{
        // SAFETY: the types are those of NVIDIA's header.
        let status = unsafe {
            $library.get::<unsafe extern "C" fn($($type),*) -> c_int>($name.as_bytes())?($($argument),*)
        };
        ensure!(status == 0, "{} returned {status}", $name);
    }};
}

type Handle = *mut c_void;
type Strings = *const *const c_char;

pub struct Nvidia {
    nvrtc: Library,
    /// NVRTC opens this by name, so it has to be loaded already.
    _builtins: Library,
    nvjitlink: Library,
    arch: CString,
    pub device_runtime: Vec<u8>,
}

impl Nvidia {
    pub fn load(toolkit: &Path, arch: &str) -> Result<Self> {
        let libraries = toolkit.join("lib64");
        // SAFETY: these are NVIDIA's libraries.
        let load = |name| unsafe { Library::new(libraries.join(name)) };
        Ok(Self {
            nvrtc: load("libnvrtc.so")?,
            _builtins: load("libnvrtc-builtins.so")?,
            nvjitlink: load("libnvJitLink.so")?,
            arch: CString::new(format!("-arch={arch}"))?,
            device_runtime: std::fs::read(libraries.join("libcudadevrt.a"))?,
        })
    }

    /// Returns a relocatable cubin.
    pub fn compile(&self, source: &str) -> Result<Vec<u8>> {
        let (source, mut program, mut size) = (CString::new(source)?, null_mut(), 0);
        let options = [&*self.arch, c"-rdc=true", c"-no-cache"].map(CStr::as_ptr);
        call!(self.nvrtc, "nvrtcCreateProgram", &mut program => &mut Handle,
            source.as_ptr() => *const c_char, null() => *const c_char,
            0 => c_int, null() => Strings, null() => Strings);
        call!(self.nvrtc, "nvrtcCompileProgram", program => Handle,
            options.len() as c_int => c_int, options.as_ptr() => Strings);
        call!(self.nvrtc, "nvrtcGetCUBINSize", program => Handle, &mut size => &mut usize);
        let mut cubin = vec![0; size];
        call!(self.nvrtc, "nvrtcGetCUBIN", program => Handle, cubin.as_mut_ptr() => *mut u8);
        call!(self.nvrtc, "nvrtcDestroyProgram", &mut program => &mut Handle);
        Ok(cubin)
    }

    pub fn link(&self, inputs: &[&[u8]]) -> Result<Vec<u8>> {
        const ANY_INPUT: c_int = 10;
        let (library, mut link, mut size) = (&self.nvjitlink, null_mut(), 0);
        let options = [&*self.arch, c"-no-cache"].map(CStr::as_ptr);
        call!(library, "nvJitLinkCreate", &mut link => &mut Handle,
            options.len() as u32 => u32, options.as_ptr() => Strings);
        for input in inputs {
            call!(library, "nvJitLinkAddData", link => Handle, ANY_INPUT => c_int,
                input.as_ptr() => *const u8, input.len() => usize, c"input".as_ptr() => *const c_char);
        }
        call!(library, "nvJitLinkComplete", link => Handle);
        call!(library, "nvJitLinkGetLinkedCubinSize", link => Handle, &mut size => &mut usize);
        let mut cubin = vec![0; size];
        call!(library, "nvJitLinkGetLinkedCubin", link => Handle, cubin.as_mut_ptr() => *mut u8);
        call!(library, "nvJitLinkDestroy", &mut link => &mut Handle);
        Ok(cubin)
    }
}
