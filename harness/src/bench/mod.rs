//! `cdp bench`: time our builds beside nvcc's, checking the results of every run.

pub mod builds;
pub mod chart;
mod results;

use anyhow::{Context, Result, ensure};

use crate::cli::Timing;
use crate::gpu::Gpu;
use crate::program::{Benchmark, Program};
use results::{Results, Row};

/// Something to time both ways.
struct Contest<'a> {
    case: String,
    label: String,
    /// Returns the milliseconds of ours, and of nvcc's if there is one. Taking turns lets a drift in
    /// the machine's clock affect both.
    round: Box<dyn FnMut() -> Result<(f64, Option<f64>)> + 'a>,
}

impl<'a> Contest<'a> {
    fn running(program: &'a Program, benchmark: &'a Benchmark) -> Self {
        let time = |dir| {
            let printed = program.execute(dir, &benchmark.arguments)?;
            printed.context("it printed no time")
        };
        let theirs = move || program.reference.as_deref().map(time).transpose();
        Self {
            case: program.name.clone(),
            label: benchmark.label.clone(),
            round: Box::new(move || Ok((time(&program.dir)?, theirs().context("nvcc's build")?))),
        }
    }

    fn measure(&mut self, rounds: u32) -> Result<Row> {
        let times: Result<(Vec<_>, Vec<_>)> = (0..rounds).map(|_| (self.round)()).collect();
        let (ours, theirs) = times?;
        Ok(Row {
            case: self.case.clone(),
            label: self.label.clone(),
            nvcc_ms: median(theirs.into_iter().flatten().collect()),
            clang_ms: median(ours).context("no round was run")?,
        })
    }
}

pub fn run(programs: &[Program], options: &Timing) -> Result<()> {
    let contests: Vec<_> = programs
        .iter()
        .flat_map(|program| {
            program
                .run
                .benchmarks
                .iter()
                .map(|it| Contest::running(program, it))
        })
        .collect();
    ensure!(
        !contests.is_empty(),
        "none of these cases has a `bench` directive"
    );
    let gpu = Gpu::detect()
        .context("benchmarks need a GPU; `cdp bundle` packs them for another machine")?;
    hold(gpu.name, contests, options)
}

fn hold(machine: String, contests: Vec<Contest>, options: &Timing) -> Result<()> {
    println!("{machine}, median of {} rounds\n", options.rounds);
    println!(
        "| case | size | nvcc, ms | clang-cdp, ms | speed-up |\n| --- | --- | ---: | ---: | ---: |"
    );
    let (mut rows, mut failures) = (Vec::new(), 0);
    for mut contest in contests {
        match contest.measure(options.rounds) {
            Ok(row) => {
                println!("{}", row.to_markdown());
                rows.push(row);
            }
            Err(error) => {
                eprintln!("{} ({}): {error:#}", contest.case, contest.label);
                failures += 1;
            }
        }
    }
    if let Some(path) = &options.json {
        Results::new(machine, options.rounds, rows).write(path)?;
    }
    ensure!(failures == 0, "{failures} of the benchmarks failed");
    Ok(())
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;
    use crate::program::tests::shell_program;

    #[test]
    fn a_row_compares_the_two_builds_and_a_wrong_result_has_no_row() {
        let (ours, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let mut program = shell_program(ours.path(), "");
        program.reference = Some(shell_program(theirs.path(), "").dir);
        files::write(&ours.path().join("says"), "time: 2 ms\nok\n").unwrap();
        files::write(&theirs.path().join("says"), "time: 5 ms\nok\n").unwrap();
        let benchmark = Benchmark {
            label: "small".into(),
            arguments: vec!["-c".into(), r#"cat "${0%/*}/says""#.into()],
        };
        let row = Contest::running(&program, &benchmark).measure(3).unwrap();
        assert_eq!(
            row.to_markdown(),
            "| shell | small | 5.000 | 2.000 | 2.50x |"
        );

        files::write(&ours.path().join("says"), "time: 1 ms\nwrong\n").unwrap();
        assert!(Contest::running(&program, &benchmark).measure(1).is_err());
    }
}
