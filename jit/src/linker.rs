//! From PTX to a cubin, through the link servers and their cache.
//!
//! nvJitLink assembles the newest unit as it links, which is quickest. The others are assembled once,
//! by ptxas: what nvJitLink's `-r` makes loses its shared memory in the next link.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::Cache;

use crate::options::Installation;
use crate::pool::Pool;
use crate::server::Recipe;
use crate::unit::Unit;
use crate::{Error, Options, Result};

pub struct Linker {
    servers: Pool,
    arch: String,
    ptxas: PathBuf,
    ptxas_flags: Vec<String>,
    timeout: Duration,
    device_runtime: Vec<u8>,
    cubins: Cache<Vec<blake3::Hash>, Arc<[u8]>>,
}

impl Linker {
    pub fn start(options: &Options, installation: &Installation) -> Result<Self> {
        let library = installation.in_toolkit("lib64/libnvJitLink.so")?;
        let device_runtime = installation.in_toolkit("lib64/libcudadevrt.a")?;
        let mut ptxas_flags = options.ptxas_flags.clone();
        if !ptxas_flags.iter().any(|it| it.contains("split-compile")) {
            ptxas_flags.push("--split-compile=4".into());
        }
        Ok(Self {
            servers: Pool::start(Recipe {
                clang: installation.clang.clone(),
                arguments: vec!["-cc1cuda-link".into(), library.into()],
                greeting: None,
                timeout: options.timeout,
            })?,
            arch: format!("-arch={}", options.arch),
            ptxas: installation.in_toolkit("bin/ptxas")?,
            ptxas_flags,
            timeout: options.timeout,
            device_runtime: fs::read(&device_runtime).map_err(|error| {
                Error::Setup(format!("cannot read {}: {error}", device_runtime.display()))
            })?,
            cubins: Cache::new(options.cache_entries),
        })
    }

    pub fn link(&self, units: &[Arc<Unit>]) -> Result<Arc<[u8]>> {
        let key: Vec<_> = units.iter().map(|unit| unit.key).collect();
        self.cubins
            .get_or_insert_with(&key, || self.link_anew(units))
    }

    fn link_anew(&self, units: &[Arc<Unit>]) -> Result<Arc<[u8]>> {
        let mut options = format!("{}\n-no-cache", self.arch);
        for flag in &self.ptxas_flags {
            options += &format!("\n-Xptxas={flag}");
        }
        let (newest, others) = units.split_last().expect("a program has a unit");
        let ptx = [&newest.ptx[..], b"\0"].concat();
        let mut request = vec![options.as_bytes(), newest.name.as_bytes(), &ptx];
        for unit in others {
            request.extend([unit.name.as_bytes(), self.assemble(unit)?]);
        }
        if units.iter().any(|unit| unit.needs_device_runtime()) {
            request.extend([b"libcudadevrt.a", &self.device_runtime[..]]);
        }

        // nvJitLink only prints some errors, such as a second definition, and then succeeds.
        const PRINTED_ERROR: &str = "@E@";
        let reply = self.servers.ask(&request)?;
        if reply.output.is_empty() || reply.printed.contains(PRINTED_ERROR) {
            let printed = reply.printed.replace(PRINTED_ERROR, "");
            return Err(explain(
                printed + &String::from_utf8_lossy(&reply.report),
                units,
            ));
        }
        Ok(reply.output.into())
    }

    /// Returns the unit as a relocatable cubin.
    pub fn assemble<'a>(&self, unit: &'a Unit) -> Result<&'a [u8]> {
        if let Some(object) = unit.object.get() {
            return Ok(object);
        }
        let object = self.run_ptxas(&unit.ptx).map_err(|error| {
            Error::Setup(format!("cannot run {}: {error}", self.ptxas.display()))
        })??;
        Ok(unit.object.get_or_init(|| object))
    }

    fn run_ptxas(&self, ptx: &[u8]) -> io::Result<Result<Vec<u8>>> {
        let dir = tempfile::tempdir()?;
        let [input, output] = ["a.ptx", "a.cubin"].map(|it| dir.path().join(it));
        fs::write(&input, ptx)?;
        // The end of its log is the end of its run. A handler for SIGCHLD would disturb the host.
        let (mut log, theirs) = UnixStream::pair()?;
        log.set_read_timeout(Some(self.timeout))?;
        let mut child = Command::new(&self.ptxas)
            .args(["-c", &self.arch])
            .args(&self.ptxas_flags)
            .arg("-o")
            .args([&output, &input])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(OwnedFd::from(theirs))
            .spawn()?;
        let mut printed = Vec::new();
        if log.read_to_end(&mut printed).is_err() {
            child.kill()?;
            child.wait()?;
            return Ok(Err(Error::Timeout(self.timeout)));
        }
        let (status, printed) = (child.wait()?, String::from_utf8_lossy(&printed));
        Ok(match status.success() {
            true => Ok(fs::read(output)?),
            false => Err(Error::Link(format!("{printed}ptxas ended with {status}"))),
        })
    }
}

/// Puts the linker's complaints of missing symbols in the source's terms.
fn explain(log: String, units: &[Arc<Unit>]) -> Error {
    let missing: BTreeSet<_> = units
        .iter()
        .flat_map(|unit| &unit.report.undefined)
        .filter(|it| log.contains(&format!("Undefined reference to '{}'", it.symbol)))
        .map(|it| it.name.clone())
        .collect();
    match missing.is_empty() {
        true => Error::Link(log),
        false => Error::Undefined(missing.into_iter().collect()),
    }
}
