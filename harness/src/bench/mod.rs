//! `cdp bench`: time our builds beside nvcc's, checking the results of every run.

pub mod chart;
mod results;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::Timing;
use crate::gpu::Gpu;
use crate::program::{Benchmark, Program};
use results::{Results, Row};

pub fn run(programs: &[Program], options: &Timing) -> Result<()> {
    let benchmarks: Vec<_> = programs
        .iter()
        .flat_map(|program| program.run.benchmarks.iter().map(move |one| (program, one)))
        .collect();
    ensure!(
        !benchmarks.is_empty(),
        "none of these cases has a `bench` directive"
    );
    let gpu = Gpu::detect()
        .context("benchmarks need a GPU; `cdp bundle` packs them for another machine")?;

    println!("{}, median of {} rounds\n", gpu.name, options.rounds);
    println!(
        "| case | size | nvcc, ms | clang-cdp, ms | speed-up |\n| --- | --- | ---: | ---: | ---: |"
    );
    let (mut rows, mut failures) = (Vec::new(), 0);
    for (program, benchmark) in benchmarks {
        match measure(program, benchmark, options.rounds) {
            Ok(row) => {
                println!("{}", row.to_markdown());
                rows.push(row);
            }
            Err(error) => {
                eprintln!("{} ({}): {error:#}", program.name, benchmark.label);
                failures += 1;
            }
        }
    }
    if let Some(path) = &options.json {
        Results::new(gpu.name, options.rounds, rows).write(path)?;
    }
    ensure!(failures == 0, "{failures} of the benchmarks failed");
    Ok(())
}

/// Alternates the two builds, so that a drift in the GPU's clock affects both.
fn measure(program: &Program, benchmark: &Benchmark, rounds: u32) -> Result<Row> {
    let time = |dir: &Path| {
        program
            .execute(dir, &benchmark.arguments)?
            .context("it printed no time")
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        ours.push(time(&program.dir)?);
        if let Some(reference) = &program.reference {
            theirs.push(time(reference).context("nvcc's build")?);
        }
    }
    Ok(Row {
        case: program.name.clone(),
        label: benchmark.label.clone(),
        nvcc_ms: median(theirs),
        clang_ms: median(ours).context("no round was run")?,
    })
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
        let row = measure(&program, &benchmark, 3).unwrap();
        assert_eq!(
            row.to_markdown(),
            "| shell | small | 5.000 | 2.000 | 2.50x |"
        );

        files::write(&ours.path().join("says"), "time: 1 ms\nwrong\n").unwrap();
        assert!(measure(&program, &benchmark, 1).is_err());
    }
}
