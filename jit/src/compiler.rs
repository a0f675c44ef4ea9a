//! Compiling and linking, through the servers and their caches.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use quick_cache::sync::Cache;

use crate::pool::Pool;
use crate::server::{Recipe, Reply};
use crate::unit::{self, Report, Source, Unit};
use crate::{Error, Options, Program, Result};

const PRINTED_ERROR: &str = "@E@";

/// A compiler that stays loaded. Clones share it, and it ends with the last clone or [`Program`].
#[derive(Clone)]
pub struct Compiler(Arc<Tools>);

impl Compiler {
    /// Starts the compiler and checks the options and the prelude. This needs no GPU.
    pub fn new(options: Options) -> Result<Self> {
        let compiler = Self(Arc::new(Tools::start(options)?));
        compiler.compile("first use", "__device__ void __cdp_first_use() {}")?;
        Ok(compiler)
    }

    /// Compiles `source`, which diagnostics call `name`. A device function that it declares and does
    /// not define is open, for [`Program::define`].
    pub fn compile(&self, name: &str, source: &str) -> Result<Program> {
        Program::compile(&self.0, Source::new(name, source)?)
    }
}

pub(crate) struct Tools {
    compilers: Pool,
    linkers: Pool,
    link_options: String,
    device_runtime: Vec<u8>,
    units: Cache<blake3::Hash, Arc<Unit>>,
    cubins: Cache<blake3::Hash, Arc<[u8]>>,
}

impl Tools {
    fn start(options: Options) -> Result<Self> {
        unit::check_size(&options.prelude)?;
        let prefix = options.find_toolchain()?;
        let clang = find(&prefix, "bin/clang++", "a clang-cdp toolchain")?;
        let toolkit = options.toolkit.unwrap_or_else(|| prefix.join("cuda"));
        let library = |name| find(&toolkit, name, "a toolkit of CUDA 12.3 or later");
        let nvjitlink = library("lib64/libnvJitLink.so")?;
        let device_runtime = library("lib64/libcudadevrt.a")?;

        let mut cuda_path = OsString::from("--cuda-path=");
        cuda_path.push(nvjitlink.ancestors().nth(2).unwrap_or(&toolkit));
        let arch = format!("--offload-arch={}", options.arch);
        let compile = ["-cc1cuda-compile", "-O3", "-fgpu-rdc", &arch].map(OsString::from);
        let flags = options.flags.iter().map(OsString::from);
        let recipe = |arguments, greeting| Recipe {
            clang: clang.clone(),
            arguments,
            greeting,
            timeout: options.timeout,
        };
        let mut link_options = vec![format!("-arch={}", options.arch), "-no-cache".into()];
        link_options.extend(options.link_flags);
        Ok(Self {
            compilers: Pool::start(recipe(
                compile
                    .into_iter()
                    .chain([cuda_path])
                    .chain(flags)
                    .collect(),
                Some(options.prelude),
            ))?,
            linkers: Pool::start(recipe(vec!["-cc1cuda-link".into(), nvjitlink.into()], None))?,
            link_options: link_options.join("\n"),
            device_runtime: std::fs::read(&device_runtime).map_err(|error| {
                Error::Setup(format!("cannot read {}: {error}", device_runtime.display()))
            })?,
            units: Cache::new(options.cache_entries),
            cubins: Cache::new(options.cache_entries),
        })
    }

    pub fn compile(&self, sources: &[Arc<Source>]) -> Result<Arc<Unit>> {
        let request: Vec<_> = sources
            .iter()
            .flat_map(|source| [source.name.as_bytes(), source.text.as_bytes()])
            .collect();
        let key = hash(&request);
        if let Some(unit) = self.units.get(&key) {
            return Ok(unit);
        }
        let Reply {
            report,
            output: mut ptx,
            ..
        } = self.compilers.ask(&request)?;
        let report: Report = serde_json::from_slice(&report).map_err(|error| {
            Error::Setup(format!("the toolchain is of another release: {error}"))
        })?;
        if ptx.is_empty() {
            let (diagnostics, log) = (report.diagnostics, report.log);
            return Err(Error::Compile { diagnostics, log });
        }
        ptx.push(0);
        let name = sources[0].name.clone();
        let object = self.ask_linker("\n-r", &[name.as_bytes(), &ptx])?;
        let unit = Arc::new(Unit {
            name,
            report,
            object,
        });
        if !unit.report.reads_files {
            self.units.insert(key, Arc::clone(&unit));
        }
        Ok(unit)
    }

    pub fn link(&self, units: &[Arc<Unit>]) -> Result<Arc<[u8]>> {
        let mut inputs: Vec<_> = units
            .iter()
            .flat_map(|unit| [unit.name.as_bytes(), &unit.object])
            .collect();
        self.cubins.get_or_insert_with(&hash(&inputs), || {
            if units.iter().any(|unit| unit.needs_device_runtime()) {
                inputs.extend([b"libcudadevrt.a", &self.device_runtime[..]]);
            }
            let cubin = self.ask_linker("", &inputs);
            cubin.map(Arc::from).map_err(|it| name_undefined(it, units))
        })
    }

    fn ask_linker(&self, more_options: &str, inputs: &[&[u8]]) -> Result<Vec<u8>> {
        let options = self.link_options.clone() + more_options;
        let reply = self
            .linkers
            .ask(&[&[options.as_bytes()], inputs].concat())?;
        // nvJitLink only prints some errors, such as a second definition, and then succeeds.
        if reply.output.is_empty() || reply.printed.contains(PRINTED_ERROR) {
            let log = String::from_utf8_lossy(&reply.report);
            return Err(Error::Link(reply.printed.replace(PRINTED_ERROR, "") + &log));
        }
        Ok(reply.output)
    }
}

/// Puts the linker's complaints of missing symbols in the source's terms.
fn name_undefined(error: Error, units: &[Arc<Unit>]) -> Error {
    let Error::Link(log) = &error else {
        return error;
    };
    let names: std::collections::BTreeSet<_> = units
        .iter()
        .flat_map(|unit| &unit.report.undefined)
        .filter(|it| log.contains(&format!("Undefined reference to '{}'", it.symbol)))
        .map(|it| it.name.clone())
        .collect();
    match names.is_empty() {
        true => error,
        false => Error::Undefined(names.into_iter().collect()),
    }
}

/// An absolute path, since a server may be started after the host has changed its directory.
fn find(dir: &Path, file: &str, what: &str) -> Result<PathBuf> {
    let path = path::absolute(dir.join(file)).ok().filter(|it| it.exists());
    let dir = dir.display();
    path.ok_or_else(|| Error::Setup(format!("{dir} is not {what}: it has no {file}")))
}

fn hash(strings: &[&[u8]]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for string in strings {
        hasher.update(&string.len().to_le_bytes()).update(string);
    }
    hasher.finalize()
}
