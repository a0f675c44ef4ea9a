//! The `//@ name: value` lines of a case. docs/cases.md describes them.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use crate::program::{Benchmark, RunSpec};

const DEFAULT_TIMEOUT_S: u64 = 60;

/// One command of a case that says how to build itself.
#[derive(Debug)]
pub struct Step {
    pub words: Vec<String>,
    /// If set, the command must fail and print this.
    pub error: Option<String>,
}

#[derive(Debug)]
pub struct Spec {
    pub arch: Option<String>,
    /// The major versions of CUDA that the case is for.
    pub cuda: RangeInclusive<u32>,
    pub flags: Vec<String>,
    pub nvcc_flags: Vec<String>,
    pub sources: Vec<String>,
    pub steps: Vec<Step>,
    pub diagnostics: bool,
    pub queued: bool,
    pub layout: bool,
    pub snapshot_ir: Option<Regex>,
    pub snapshot_ptx: Option<Regex>,
    pub links: bool,
    pub runs: bool,
    pub has_reference: bool,
    pub run: RunSpec,
}

impl Spec {
    fn new() -> Self {
        Self {
            arch: None,
            cuda: 0..=u32::MAX,
            flags: Vec::new(),
            nvcc_flags: Vec::new(),
            sources: Vec::new(),
            steps: Vec::new(),
            diagnostics: false,
            queued: false,
            layout: false,
            snapshot_ir: None,
            snapshot_ptx: None,
            links: false,
            runs: false,
            has_reference: true,
            run: RunSpec {
                arguments: Vec::new(),
                output: Vec::new(),
                timeout_s: DEFAULT_TIMEOUT_S,
                benchmarks: Vec::new(),
            },
        }
    }

    fn apply(&mut self, name: &str, value: &str) -> Result<()> {
        let needed = || {
            Some(value)
                .filter(|it| !it.is_empty())
                .context("it needs a value")
        };
        match name {
            "arch" => self.arch = Some(needed()?.into()),
            "cuda" => self.cuda = versions(value)?,
            "flags" => self.flags.extend(words(needed()?)?),
            "nvcc-flags" => self.nvcc_flags.extend(words(needed()?)?),
            "define" => {
                for flags in [&mut self.flags, &mut self.nvcc_flags] {
                    flags.push(format!("-D{}", needed()?));
                }
            }
            "sources" => self.sources.extend(words(needed()?)?),
            "step" => self.steps.push(Step {
                words: words(needed()?)?,
                error: None,
            }),
            "fails" => {
                let step = self.steps.last_mut().context("it must follow a `step`")?;
                step.error = Some(needed()?.into());
            }
            "diagnostics" | "queued" | "layout" | "link" if !value.is_empty() => {
                bail!("it takes no value")
            }
            "diagnostics" => self.diagnostics = true,
            "queued" => self.queued = true,
            "layout" => self.layout = true,
            "link" => self.links = true,
            "snapshot-ir" => self.snapshot_ir = Some(Regex::new(needed()?)?),
            "snapshot-ptx" => self.snapshot_ptx = Some(Regex::new(needed()?)?),
            "run" => (self.runs, self.run.arguments) = (true, words(value)?),
            "output" => self.run.output.push(value.into()),
            "timeout" => self.run.timeout_s = value.parse()?,
            "no-nvcc" => self.has_reference = needed().map(|_reason| false)?,
            "bench" => {
                let (label, arguments) =
                    value.split_once('=').context("write `LABEL = ARGUMENTS`")?;
                let (label, arguments) = (label.trim().into(), words(arguments)?);
                self.run.benchmarks.push(Benchmark { label, arguments });
            }
            _ => bail!("there is no such directive"),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Self> {
        self.links |= self.runs || !self.steps.is_empty();
        self.has_reference &= self.runs && self.steps.is_empty();
        let snapshots = self.snapshot_ir.is_some() || self.snapshot_ptx.is_some();
        ensure!(
            self.links || self.diagnostics || self.queued || self.layout || snapshots,
            "it checks nothing: add a directive such as `//@ run`"
        );
        ensure!(
            self.runs || (self.run.output.is_empty() && self.run.benchmarks.is_empty()),
            "`output` and `bench` need `run`"
        );
        if self.run.output.is_empty() {
            self.run.output.push("ok".into());
        }
        Ok(self)
    }
}

fn words(value: &str) -> Result<Vec<String>> {
    shlex::split(value).context("a quotation is not closed")
}

/// Reads `12`, `12..` or `..12`. Both ends are included.
fn versions(value: &str) -> Result<RangeInclusive<u32>> {
    let (low, high) = value.split_once("..").unwrap_or((value, value));
    let bound = |text: &str, open| {
        if text.is_empty() {
            Ok(open)
        } else {
            text.parse()
        }
    };
    Ok(bound(low, 0)?..=bound(high, u32::MAX)?)
}

struct Line<'a> {
    number: usize,
    /// The revisions that it is for; empty for all.
    only: Vec<&'a str>,
    name: &'a str,
    value: &'a str,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter_map(|(number, line)| {
            let line = line.trim_start().strip_prefix("//@")?.trim();
            let (only, line) = line
                .strip_prefix('[')
                .and_then(|it| it.split_once(']'))
                .unwrap_or(("", line));
            let (name, value) = line.split_once(':').unwrap_or((line, ""));
            let only = only.split_terminator(',').map(str::trim).collect();
            Some(Line {
                number,
                only,
                name: name.trim(),
                value: value.trim(),
            })
        })
}

/// Returns the spec of each revision, or one with no name.
pub fn parse(text: &str) -> Result<Vec<(Option<String>, Spec)>> {
    let (declared, lines): (Vec<_>, Vec<_>) =
        lines(text).partition(|line| line.name == "revisions");
    let names: Vec<_> = declared
        .iter()
        .flat_map(|line| line.value.split_whitespace())
        .collect();
    for line in &lines {
        if let Some(unknown) = line.only.iter().find(|name| !names.contains(name)) {
            bail!("line {}: there is no revision `{unknown}`", line.number);
        }
    }
    let revisions = names
        .iter()
        .copied()
        .map(Some)
        .chain(names.is_empty().then_some(None));
    revisions
        .map(|revision| {
            let mut spec = Spec::new();
            for line in &lines {
                if line.only.is_empty() || revision.is_some_and(|name| line.only.contains(&name)) {
                    spec.apply(line.name, line.value)
                        .with_context(|| format!("line {}: `{}`", line.number, line.name))?;
                }
            }
            Ok((revision.map(String::from), spec.finish()?))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn revisions_share_plain_directives_whatever_the_line_endings() {
        let text = "\u{feff}//@ revisions: a b\r\n//@ run: 'x y'\r\n//@[b] flags: -O0\r\n";
        let revisions = parse(text).unwrap();
        let flags: Vec<_> = revisions
            .iter()
            .map(|(_, spec)| spec.flags.join(" "))
            .collect();
        assert_eq!(flags, ["", "-O0"]);
        assert_eq!(revisions[1].0.as_deref(), Some("b"));
        assert!(
            revisions
                .iter()
                .all(|(_, spec)| spec.run.arguments == ["x y"])
        );
    }

    #[test]
    fn a_macro_is_for_both_compilers_and_a_timeout_replaces_the_default() {
        let (_, spec) = &parse("//@ run\n//@ define: N=1\n//@ timeout: 5").unwrap()[0];
        assert!(spec.flags == ["-DN=1"] && spec.nvcc_flags == ["-DN=1"]);
        assert_eq!(spec.run.timeout_s, 5);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("// no directive", "checks nothing"),
            (
                "//@ run\n//@ flag: -O0",
                "line 2: `flag`: there is no such directive",
            ),
            ("//@[a] run", "no revision `a`"),
            ("//@ link\n//@ output: x", "need `run`"),
            ("//@ fails: x", "must follow"),
            ("//@ run\n//@ no-nvcc", "needs a value"),
            ("//@ run: 'x", "not closed"),
        ] {
            let error = format!("{:#}", parse(text).unwrap_err());
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn version_ranges_include_both_ends() {
        assert_eq!(versions("..11").unwrap(), 0..=11);
        assert_eq!(versions("12").unwrap(), 12..=12);
        assert!(versions("12..").unwrap().contains(&13));
    }
}
