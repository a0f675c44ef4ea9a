//! From PTX to a cubin, through the link servers and their cache.
//!
//! nvJitLink assembles the newest unit as it links, which is quickest. ptxas assembles the others, once.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use quick_cache::sync::Cache;

use crate::options::Installation;
use crate::pool::Pool;
use crate::server::Recipe;
use crate::unit::Unit;
use crate::{Error, Options, Result};

pub struct Linker {
    servers: Pool,
    arch: String,
    ptxas_flags: Vec<String>,
    device_runtime: PathBuf,
    cubins: Cache<Vec<blake3::Hash>, Arc<[u8]>>,
}

impl Linker {
    pub fn start(options: &Options, installation: &Installation) -> Result<Self> {
        let library = installation.in_toolkit("lib64/libnvJitLink.so")?;
        let ptxas = installation.in_toolkit("bin/ptxas")?;
        let arguments = vec!["-cc1cuda-link".into(), library.into(), ptxas.into()];
        Ok(Self {
            servers: Pool::start(Recipe::new(options, installation, arguments, None))?,
            arch: format!("-arch={}", options.arch),
            ptxas_flags: options.ptxas_flags.clone(),
            device_runtime: installation.in_toolkit("lib64/libcudadevrt.a")?,
            cubins: Cache::new(options.cache_entries),
        })
    }

    pub fn link(&self, units: &[Arc<Unit>]) -> Result<Arc<[u8]>> {
        let key: Vec<_> = units.iter().map(|unit| unit.key).collect();
        self.cubins
            .get_or_insert_with(&key, || self.link_anew(units))
    }

    fn link_anew(&self, units: &[Arc<Unit>]) -> Result<Arc<[u8]>> {
        let (newest, others) = units.split_last().expect("a program has a unit");
        let ptx = [&newest.ptx[..], b"\0"].concat();
        let mut request = vec![newest.name.as_bytes(), &ptx];
        for unit in others {
            request.extend([unit.name.as_bytes(), self.assemble(unit)?]);
        }
        if units.iter().any(|unit| unit.needs_device_runtime()) {
            request.extend([self.device_runtime.as_os_str().as_bytes(), b""]);
        }
        self.ask(b"link", &request, units).map(Arc::from)
    }

    /// Returns the unit as a relocatable cubin.
    pub fn assemble<'a>(&self, unit: &'a Unit) -> Result<&'a [u8]> {
        if let Some(object) = unit.object.get() {
            return Ok(object);
        }
        let object = self.ask(b"assemble", &[&unit.ptx], &[])?;
        Ok(unit.object.get_or_init(|| object))
    }

    /// The server's options for `job`, a line each. The last value of one counts.
    fn options(&self, job: &[u8], retry: Option<&str>) -> String {
        let (own, prefix) = match job {
            b"link" => ("\n-no-cache", "\n-Xptxas="),
            _ => ("", "\n"),
        };
        let users = self.ptxas_flags.iter().map(String::as_str);
        let flags = ["--split-compile=4"].into_iter().chain(users).chain(retry);
        flags.fold(self.arch.clone() + own, |all, flag| all + prefix + flag)
    }

    fn ask(&self, job: &[u8], inputs: &[&[u8]], units: &[Arc<Unit>]) -> Result<Vec<u8>> {
        // nvJitLink only prints some errors, such as a second definition, and then succeeds.
        const PRINTED_ERROR: &str = "@E@";
        let ask_with = |retry: Option<&str>| {
            let options = self.options(job, retry);
            self.servers
                .ask(&[&[job, options.as_bytes()], inputs].concat())
        };
        // Whether NVIDIA's assembler crashes on some valid loops depends on its number of threads.
        let reply = [2, 1, 3]
            .into_iter()
            .fold(ask_with(None), |reply, threads| match reply {
                Err(Error::Stopped(_)) => ask_with(Some(&format!("--split-compile={threads}"))),
                reply => reply,
            })?;
        if reply.output.is_empty() || reply.printed.contains(PRINTED_ERROR) {
            let log = String::from_utf8_lossy(&reply.report);
            return Err(explain(
                reply.printed.replace(PRINTED_ERROR, "") + &log,
                units,
            ));
        }
        Ok(reply.output)
    }
}

/// Puts the linker's complaints of missing symbols in the source's terms.
fn explain(log: String, units: &[Arc<Unit>]) -> Error {
    let (runtime, open): (Vec<_>, Vec<_>) = units
        .iter()
        .flat_map(|unit| &unit.report.undefined)
        .filter(|it| log.contains(&format!("Undefined reference to '{}'", it.symbol)))
        .partition(|it| it.is_device_runtime);
    // The wait is missing for as long as a function that its kernel calls is.
    let missing = if open.is_empty() { runtime } else { open };
    let names: BTreeSet<_> = missing.iter().map(|it| it.name.clone()).collect();
    match names.is_empty() {
        true => Error::Link(log),
        false => Error::Undefined(names.into_iter().collect()),
    }
}
