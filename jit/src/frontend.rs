//! From sources to PTX, through the compile servers and their cache.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use quick_cache::sync::Cache;

use crate::options::Installation;
use crate::pool::Pool;
use crate::server::Recipe;
use crate::unit::{self, Report, Source, Unit};
use crate::{Error, Options, Result};

pub struct Frontend {
    servers: Pool,
    units: Cache<blake3::Hash, Arc<Unit>>,
}

impl Frontend {
    pub fn start(options: &Options, installation: &Installation) -> Result<Self> {
        unit::check_size(&options.prelude)?;
        let mut toolkit = OsString::from("--cuda-path=");
        toolkit.push(&installation.toolkit);
        let arch = format!("--offload-arch={}", options.arch);
        let mut arguments = vec!["-cc1cuda-compile".into(), toolkit];
        arguments.extend(["-O3", "-fgpu-rdc", &arch].map(OsString::from));
        arguments.push("-mllvm=-nvptx-launch-open-functions".into());
        arguments.extend(options.flags.iter().map(OsString::from));
        Ok(Self {
            servers: Pool::start(Recipe::new(
                options,
                installation,
                arguments,
                Some(options.prelude.clone()),
            ))?,
            units: Cache::new(options.cache_entries),
        })
    }

    pub fn compile(&self, sources: &[Arc<Source>]) -> Result<Arc<Unit>> {
        let request: Vec<_> = sources
            .iter()
            .flat_map(|source| [source.name.as_bytes(), source.text.as_bytes()])
            .collect();
        let key = unit::hash(&request);
        if let Some(unit) = self.units.get(&key) {
            return Ok(unit);
        }
        let reply = self.servers.ask(&request)?;
        let report: Report = serde_json::from_slice(&reply.report).map_err(|error| {
            Error::Setup(format!("the toolchain is of another release: {error}"))
        })?;
        if reply.output.is_empty() {
            let (diagnostics, log) = (report.diagnostics, report.log);
            return Err(Error::Compile { diagnostics, log });
        }
        let unit = Arc::new(Unit {
            key: unit::hash(&[request[0], &reply.output]),
            name: sources[0].name.clone(),
            report,
            ptx: reply.output,
            object: OnceLock::new(),
        });
        if !unit.report.reads_files {
            self.units.insert(key, Arc::clone(&unit));
        }
        Ok(unit)
    }
}
