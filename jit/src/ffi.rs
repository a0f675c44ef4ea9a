//! The functions of `include/cdp_jit.h`. Each trusts its pointers to be as the header says.

use std::borrow::Cow;
use std::ffi::{CStr, CString, OsStr, c_char, c_uint};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use cudarc::driver::result::ctx;
use cudarc::driver::sys::CUfunction;

use crate::module::check_driver;
use crate::{Compiler, Error, Module, Options, Program, Result, gpu};

/// A C string or null.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Text(*const c_char);

impl Text {
    fn get(&self) -> Option<&CStr> {
        // SAFETY: a `Text` comes only from the caller, for the length of its call.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    fn string(&self) -> Cow<'_, str> {
        self.get().unwrap_or_default().to_string_lossy()
    }

    fn path(&self) -> Option<PathBuf> {
        Some(OsStr::from_bytes(self.get()?.to_bytes()).into())
    }
}

/// Null, or C strings up to a null one.
#[repr(transparent)]
struct Texts(*const Text);

impl Texts {
    fn strings(&self) -> Vec<String> {
        if self.0.is_null() {
            return Vec::new();
        }
        // SAFETY: nothing is read past the null string.
        let texts = (0..).map(|index| unsafe { *self.0.add(index) });
        let texts = texts.take_while(|text| text.get().is_some());
        texts.map(|text| text.string().into()).collect()
    }
}

#[repr(C)]
struct COptions {
    arch: Text,
    prelude: Text,
    flags: Texts,
    ptxas_flags: Texts,
    toolchain: Text,
    toolkit: Text,
    timeout_ms: c_uint,
    cache_entries: c_uint,
}

/// The header shows the fields before `strings`, which they point into.
#[repr(C)]
struct CError {
    text: *const c_char,
    file: *const c_char,
    line: c_uint,
    column: c_uint,
    message: *const c_char,
    strings: [CString; 3],
}

impl CError {
    fn new(error: &Error) -> Self {
        let text = error.to_string();
        let (file, line, column, message) = match error.diagnostic() {
            Some(it) => (&*it.file, it.line, it.column, &*it.message),
            None => ("", 0, 0, &*text),
        };
        let strings = [&text, file, message].map(c_string);
        Self {
            text: strings[0].as_ptr(),
            file: strings[1].as_ptr(),
            line,
            column,
            message: strings[2].as_ptr(),
            strings,
        }
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// The cells keep what the caller has pointers to.
struct CProgram {
    program: Program,
    cubin: OnceLock<Arc<[u8]>>,
    diagnostics: OnceLock<CString>,
}

impl From<Program> for CProgram {
    fn from(program: Program) -> Self {
        Self {
            program,
            cubin: OnceLock::new(),
            diagnostics: OnceLock::new(),
        }
    }
}

type ErrorOut<'a> = Option<&'a mut *mut CError>;

fn attempt<T>(out: ErrorOut, work: impl FnOnce() -> Result<T>) -> Option<T> {
    let result = work();
    if let (Err(error), Some(out)) = (&result, out) {
        *out = Box::into_raw(Box::new(CError::new(error)));
    }
    result.ok()
}

fn create<T: From<U>, U>(out: ErrorOut, work: impl FnOnce() -> Result<U>) -> Option<Box<T>> {
    attempt(out, work).map(|it| Box::new(it.into()))
}

fn given<T>(object: Option<&T>) -> Result<&T> {
    object.ok_or_else(|| Error::Setup("an object is null: the call that made it failed".into()))
}

/// Undoes cudarc's binding of its own context to this thread.
fn in_callers_context<T>(work: impl FnOnce() -> T) -> T {
    let before = check_driver().map(|()| ctx::get_current().ok().flatten());
    let result = work();
    if let Ok(context) = before {
        // SAFETY: this was current a moment ago, or is none.
        let _ = unsafe { ctx::set_current(context.unwrap_or(null_mut())) };
    }
    result
}

#[unsafe(no_mangle)]
extern "C" fn cdp_compiler_new(from: Option<&COptions>, error: ErrorOut) -> Option<Box<Compiler>> {
    create(error, || {
        let mut options = match from.and_then(|it| it.arch.get()) {
            Some(arch) => Options::new(arch.to_string_lossy()),
            None => in_callers_context(|| Options::for_gpu(&*gpu(0)?))?,
        };
        if let Some(from) = from {
            options.prelude = from.prelude.string().into();
            options.flags = from.flags.strings();
            options.ptxas_flags = from.ptxas_flags.strings();
            options.toolchain = from.toolchain.path();
            options.toolkit = from.toolkit.path();
            if from.timeout_ms != 0 {
                options.timeout = Duration::from_millis(from.timeout_ms.into());
            }
            if from.cache_entries != 0 {
                options.cache_entries = from.cache_entries as usize;
            }
        }
        Compiler::new(options)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cdp_compile(
    compiler: Option<&Compiler>,
    name: Text,
    source: Text,
    error: ErrorOut,
) -> Option<Box<CProgram>> {
    create(error, || {
        given(compiler)?.compile(&name.string(), &source.string())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cdp_program_define(
    it: Option<&CProgram>,
    name: Text,
    source: Text,
    error: ErrorOut,
) -> Option<Box<CProgram>> {
    create(error, || {
        given(it)?.program.define(&name.string(), &source.string())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cdp_program_whole(it: Option<&CProgram>, error: ErrorOut) -> Option<Box<CProgram>> {
    create(error, || given(it)?.program.whole())
}

#[unsafe(no_mangle)]
extern "C" fn cdp_program_diagnostics(it: Option<&CProgram>, error: ErrorOut) -> *const c_char {
    let text = attempt(error, || {
        let it = given(it)?;
        let lines = it.program.diagnostics()?.into_iter();
        let text: String = lines.map(|line| format!("{line}\n")).collect();
        Ok(it.diagnostics.get_or_init(|| c_string(&text)))
    });
    text.map_or(std::ptr::null(), |it| it.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn cdp_program_cubin(
    it: Option<&CProgram>,
    size: Option<&mut usize>,
    error: ErrorOut,
) -> *const u8 {
    let cubin = attempt(error, || {
        let it = given(it)?;
        let cubin = it.program.cubin()?;
        Ok(it.cubin.get_or_init(|| cubin))
    });
    if let Some(size) = size {
        *size = cubin.map_or(0, |it| it.len());
    }
    cubin.map_or(std::ptr::null(), |it| it.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn cdp_program_load(
    it: Option<&CProgram>,
    ordinal: c_uint,
    error: ErrorOut,
) -> Option<Box<Module>> {
    create(error, || given(it)?.program.load(&gpu(ordinal as usize)?))
}

#[unsafe(no_mangle)]
extern "C" fn cdp_module_kernel(it: Option<&Module>, name: Text, error: ErrorOut) -> CUfunction {
    let kernel = attempt(error, || given(it)?.kernel(&name.string()));
    kernel.map_or(null_mut(), |kernel| kernel.cu_function())
}

#[unsafe(no_mangle)]
extern "C" fn cdp_compiler_free(_: Option<Box<Compiler>>) {}

#[unsafe(no_mangle)]
extern "C" fn cdp_program_free(_: Option<Box<CProgram>>) {}

#[unsafe(no_mangle)]
extern "C" fn cdp_module_free(module: Option<Box<Module>>) {
    if let Some(module) = module {
        in_callers_context(|| drop(module));
    }
}

#[unsafe(no_mangle)]
extern "C" fn cdp_error_free(_: Option<Box<CError>>) {}
