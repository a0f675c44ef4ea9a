//! The selected cases, as checks to run or as programs to take elsewhere.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::build::Builder;
use super::snapshot::{self, Language};
use super::{Case, discover, layout, select};
use crate::bench::builds::Builds;
use crate::cli::Selection;
use crate::compiler::Compiler;
use crate::inspector::Inspector;
use crate::program::Program;
use crate::progress;
use crate::report::{Check, Outcome};
use crate::workspace::Workspace;

/// The major version of CUDA whose headers the snapshots were taken with.
const SNAPSHOT_CUDA: u32 = 13;

pub struct Suite {
    cases: Vec<Case>,
    builder: Builder,
}

impl Suite {
    pub fn load(workspace: &Workspace, selection: &Selection) -> Result<Self> {
        let own = workspace.project()?.join("cases");
        let cases = discover(selection.cases.as_ref().unwrap_or(&own))?;
        let cases = select(cases, &selection.filter, |case| &case.name)?;
        let compiler = Compiler::new(workspace, &selection.target)?;
        let builder = Builder {
            with_reference: !selection.no_nvcc,
            compiler,
            cache: workspace.cache.clone(),
            support: own.join("support"),
        };
        Ok(Self { cases, builder })
    }

    pub fn keep_benchmarks(&mut self) {
        self.cases
            .retain(|case| !case.spec.run.benchmarks.is_empty());
    }

    /// The commands for each case that both compilers build in one step.
    pub fn plain_builds(&self) -> Result<Vec<Builds>> {
        let is_plain = |case: &&Case| case.spec.has_reference && self.builder.suits(case);
        let cases = self.cases.iter().filter(is_plain);
        let builds: Vec<_> = cases.map(|it| self.builder.plain_builds(it)).collect();
        ensure!(!builds.is_empty(), "nvcc builds none of these cases");
        Ok(builds)
    }

    /// Builds every case that runs.
    pub fn programs(mut self) -> Result<Vec<Program>> {
        self.cases
            .retain(|case| case.spec.runs && self.builder.suits(case));
        ensure!(
            !self.cases.is_empty(),
            "none of these cases has a program to run or time"
        );
        progress::announce(&format!("building {} programs", self.cases.len()));
        let bar = ProgressBar::new(self.cases.len() as u64);
        let build = |case: &Case| {
            self.builder
                .program(case)
                .with_context(|| case.name.clone())
        };
        let programs = self
            .cases
            .par_iter()
            .map(build)
            .inspect(|_| bar.inc(1))
            .collect();
        bar.finish_and_clear();
        programs
    }

    pub fn checks(self, workspace: &Workspace) -> Result<Vec<Check>> {
        let shared = Arc::new(Shared {
            builder: self.builder,
            inspector: (self.cases.iter().any(|case| case.spec.layout))
                .then(|| Inspector::ensure(workspace))
                .transpose()?,
            snapshots: workspace.project()?.join("snapshots"),
        });
        Ok(self
            .cases
            .into_iter()
            .flat_map(|case| checks_of(&shared, case))
            .collect())
    }
}

struct Shared {
    builder: Builder,
    /// Only layout checks need it, and it needs LLVM's libraries.
    inspector: Option<Inspector>,
    snapshots: std::path::PathBuf,
}

impl Shared {
    fn queued(&self, case: &Case) -> Result<Outcome> {
        if self.builder.compiler.toolkit.version.major < 12 || self.builder.generation(case)? < 7 {
            return Ok(Outcome::Skipped("queueing needs CUDA 12 and sm_70".into()));
        }
        let flags = ["-fcuda-optimize-launches", "-Rpass-missed=launch"];
        self.builder
            .check_diagnostics(case, &flags)
            .and_then(passed)
    }

    fn snapshot(&self, case: &Case, language: Language) -> Result<Outcome> {
        if self.builder.compiler.toolkit.version.major != SNAPSHOT_CUDA {
            return Ok(Outcome::Skipped(format!(
                "the snapshots are of CUDA {SNAPSHOT_CUDA}"
            )));
        }
        snapshot::check(&self.builder, case, language, &self.snapshots).and_then(passed)
    }
}

fn passed<T>(_: T) -> Result<Outcome> {
    Ok(Outcome::Passed)
}

fn checks_of(shared: &Arc<Shared>, case: Case) -> Vec<Check> {
    type Body = fn(&Shared, &Case) -> Result<Outcome>;

    let (spec, builder) = (&case.spec, &shared.builder);
    let version = builder.compiler.toolkit.version;
    if !builder.suits(&case) {
        let skip = move || Ok(Outcome::Skipped(format!("not for CUDA {version}")));
        return vec![Check::new(&case.name, "all", skip)];
    }
    let kinds: [(&str, bool, Body); 7] = [
        ("diagnostics", spec.diagnostics, |it, case| {
            it.builder.check_diagnostics(case, &[]).and_then(passed)
        }),
        ("queued", spec.queued, Shared::queued),
        ("ir", spec.snapshot_ir.is_some(), |it, case| {
            it.snapshot(case, Language::Ir)
        }),
        ("ptx", spec.snapshot_ptx.is_some(), |it, case| {
            it.snapshot(case, Language::Ptx)
        }),
        ("layout", spec.layout, |it, case| {
            let inspector = it.inspector.as_ref().context("there is no inspector")?;
            layout::check(&it.builder, inspector, case).and_then(passed)
        }),
        ("link", spec.links, |it, case| {
            it.builder.link(case).and_then(passed)
        }),
        ("nvcc", builder.builds_reference(&case), |it, case| {
            it.builder.link_reference(case).and_then(passed)
        }),
    ];

    let case = Arc::new(case);
    let mut checks = Vec::new();
    for (kind, _, body) in kinds.into_iter().filter(|(_, wanted, _)| *wanted) {
        let (shared, own) = (Arc::clone(shared), Arc::clone(&case));
        checks.push(Check::new(&case.name, kind, move || body(&shared, &own)));
    }
    if case.spec.runs {
        let (shared, name) = (Arc::clone(shared), case.name.clone());
        checks.push(Check::on_gpu(&name, move || shared.builder.program(&case)));
    }
    checks
}
