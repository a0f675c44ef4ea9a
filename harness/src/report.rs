//! Running checks in parallel, and reporting them on the terminal and as JUnit XML.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use anyhow::{Result, anyhow};
use libtest_mimic::{Arguments, Completion, Trial};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::cli::Report;
use crate::gpu::Gpu;
use crate::program::Program;

pub enum Outcome {
    Passed,
    Skipped(String),
    /// Skipped, unless a GPU is required.
    NoGpu(String),
}

pub struct Check {
    name: String,
    body: Box<dyn FnOnce() -> Result<Outcome> + Send>,
}

impl Check {
    pub fn new(
        case: &str,
        kind: &str,
        body: impl FnOnce() -> Result<Outcome> + Send + 'static,
    ) -> Self {
        Self {
            name: format!("{case}::{kind}"),
            body: Box::new(body),
        }
    }

    /// Runs a program on the GPU. `build` is called only if there is one.
    pub fn on_gpu(case: &str, build: impl FnOnce() -> Result<Program> + Send + 'static) -> Self {
        static GPU: LazyLock<Result<Gpu>> = LazyLock::new(Gpu::detect);
        Self::new(case, "run", || match &*GPU {
            Ok(_) => build()?.check().map(|()| Outcome::Passed),
            Err(reason) => Ok(Outcome::NoGpu(format!("{reason:#}"))),
        })
    }

    pub fn running(program: Program) -> Self {
        Self::on_gpu(&program.name.clone(), || Ok(program))
    }

    /// Returns why it was skipped, if it was.
    fn run(self, require_gpu: bool) -> Result<Option<String>> {
        let outcome = catch_unwind(AssertUnwindSafe(self.body));
        match outcome.unwrap_or_else(|_| Err(anyhow!("it panicked")))? {
            Outcome::Passed => Ok(None),
            Outcome::NoGpu(reason) if require_gpu => Err(anyhow!("a GPU is required: {reason}")),
            Outcome::NoGpu(reason) | Outcome::Skipped(reason) => Ok(Some(reason)),
        }
    }
}

pub fn run(checks: Vec<Check>, options: &Report) -> Result<ExitCode> {
    run_with_log(checks, options, None)
}

/// With no `logfile`, the progress goes to standard output.
fn run_with_log(checks: Vec<Check>, options: &Report, logfile: Option<String>) -> Result<ExitCode> {
    let results = Arc::new(Mutex::new(Vec::new()));
    let trials = checks.into_iter().map(|check| {
        let (results, require_gpu) = (Arc::clone(&results), options.require_gpu);
        Trial::ignorable_test(check.name.clone(), move || {
            let (name, start) = (check.name.clone(), Instant::now());
            let result = check.run(require_gpu).map_err(|error| format!("{error:#}"));
            let mut case = TestCase::new(name, junit_status(&result));
            case.set_time(start.elapsed());
            results.lock().expect("no panic holds the lock").push(case);
            Ok(result?.map_or(Completion::Completed, Completion::ignored_with))
        })
    });
    let arguments = Arguments {
        quiet: options.quiet,
        logfile,
        ..Arguments::default()
    };
    let totals = libtest_mimic::run(&arguments, trials.collect());

    if let Some(path) = &options.junit {
        let mut cases = std::mem::take(&mut *results.lock().expect("no panic holds the lock"));
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        let mut suite = TestSuite::new("cases");
        suite.add_test_cases(cases);
        let mut report = quick_junit::Report::new("cdp");
        report.add_test_suite(suite);
        crate::files::write(path, report.to_string()?)?;
    }
    let (passed, failed, skipped) = (totals.num_passed, totals.num_failed, totals.num_ignored);
    println!("{passed} passed, {failed} failed, {skipped} skipped");
    Ok(ExitCode::from(u8::from(totals.has_failed())))
}

fn junit_status(result: &Result<Option<String>, String>) -> TestCaseStatus {
    let (mut status, message) = match result {
        Ok(None) => return TestCaseStatus::success(),
        Ok(Some(reason)) => (TestCaseStatus::skipped(), reason),
        Err(error) => (TestCaseStatus::non_success(NonSuccessKind::Failure), error),
    };
    status.set_message(message.as_str());
    status
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::tests::shell_program;

    #[test]
    fn a_hang_a_crash_and_a_panic_are_reported_and_the_rest_still_run() {
        let dir = tempfile::tempdir().unwrap();
        let running = |name: &str, script| {
            let program = shell_program(&dir.path().join(name), script);
            Check::new(name, "run", move || {
                program.check().map(|()| Outcome::Passed)
            })
        };
        let checks = vec![
            running("hangs", "exec sleep 30"),
            running("crashes", "kill -SEGV $$"),
            Check::new("panics", "run", || panic!()),
            Check::new("needs a <GPU>", "run", || Ok(Outcome::NoGpu("none".into()))),
            running("passes", "echo ok"),
        ];
        let junit = dir.path().join("junit.xml");
        let options = Report {
            require_gpu: false,
            junit: Some(junit.clone()),
            quiet: true,
        };
        let status = run_with_log(checks, &options, Some("/dev/null".into()));
        assert_eq!(status.unwrap(), ExitCode::FAILURE);
        let xml = std::fs::read_to_string(junit).unwrap();
        for part in [
            r#"tests="5""#,
            r#"failures="3""#,
            "<skipped",
            "stopped after",
            "SIGSEGV",
            "&lt;GPU",
        ] {
            assert!(xml.contains(part), "{part}: {xml}");
        }
    }
}
