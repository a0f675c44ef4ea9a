//! Builds a kernel for each query. The query joins a table with itself, a step for each condition,
//! and a controller on the GPU launches the steps. The row counts are checked on the host.

use std::fmt::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use cdp_jit::cudarc::driver::{LaunchConfig, PushKernelArg};
use cdp_jit::{Compiler, Options};

const KEYS: u32 = 100_000;
const ROOM: u32 = 4_000_000;

#[derive(Clone, Copy, Debug)]
enum Condition {
    Ascends,
    Below(u32),
    MultipleOf(u32),
}

impl Condition {
    fn holds(self, from: u32, to: u32) -> bool {
        match self {
            Self::Ascends => from < to,
            Self::Below(limit) => to < limit,
            Self::MultipleOf(factor) => to.is_multiple_of(factor),
        }
    }

    fn cuda(self) -> String {
        match self {
            Self::Ascends => "from < to".into(),
            Self::Below(limit) => format!("to < {limit}"),
            Self::MultipleOf(factor) => format!("to % {factor} == 0"),
        }
    }
}

fn source(query: &[Condition]) -> Result<String> {
    let (mut conditions, mut steps) = (String::new(), String::new());
    for (number, condition) in query.iter().enumerate() {
        writeln!(
            conditions,
            "struct Step{number} {{
               static __device__ bool holds(unsigned from, unsigned to) {{ return {}; }}
             }};",
            condition.cuda()
        )?;
        write!(steps, " && step<Step{number}>(table, rows, spare, {ROOM})")?;
    }
    Ok(format!(
        "{conditions}
         __global__ void control(unsigned *first, unsigned *values, unsigned *keys, unsigned *spare,
                                 unsigned *count) {{
           Table table = {{first, values}};
           Rows rows = {{keys, {KEYS}}};
           *count = true {steps} ? rows.count : ~0u;
         }}"
    ))
}

fn main() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut first, mut values) = (vec![0], Vec::new());
    for _ in 0..KEYS {
        values.extend((0..random.u32(..8)).map(|_| random.u32(..KEYS)));
        first.push(u32::try_from(values.len())?);
    }
    let join_on_host = |rows: Vec<u32>, condition: &Condition| -> Vec<u32> {
        let matches = |from: u32| {
            let range = first[from as usize] as usize..first[from as usize + 1] as usize;
            (values[range].iter().copied()).filter(move |&to| condition.holds(from, to))
        };
        rows.into_iter().flat_map(matches).collect()
    };

    let gpu = cdp_jit::gpu(0)?;
    let stream = gpu.default_stream();
    let mut options = Options::for_gpu(&gpu)?;
    options.prelude = include_str!("join.cu").into();
    let compiler = Compiler::new(options)?;
    let table = (stream.clone_htod(&first)?, stream.clone_htod(&values)?);

    use Condition::{Ascends, Below, MultipleOf};
    for query in [
        &[Ascends, Ascends][..],
        &[MultipleOf(2), Below(60_000), Ascends, MultipleOf(3)],
        &[Ascends, Ascends],
    ] {
        let mut keys = stream.clone_htod(&Vec::from_iter(0..ROOM))?;
        let mut spare = stream.alloc_zeros::<u32>(ROOM as usize)?;
        let mut count = stream.alloc_zeros::<u32>(1)?;

        let start = Instant::now();
        let module = compiler.compile("query.cu", &source(query)?)?.load(&gpu)?;
        let control = module.kernel("control")?;
        let mut launch = stream.launch_builder(&control);
        launch.arg(&table.0).arg(&table.1);
        launch.arg(&mut keys).arg(&mut spare).arg(&mut count);
        let one_thread = LaunchConfig {
            block_dim: (1, 1, 1),
            ..LaunchConfig::for_num_elems(1)
        };
        // SAFETY: these are the kernel's parameters, and it writes at most `ROOM` rows.
        unsafe { launch.launch(one_thread) }?;
        let rows = stream.clone_dtoh(&count)?[0] as usize;
        println!("{query:?}: {rows} rows, in {:.1?}", start.elapsed());

        let expected = query.iter().fold((0..KEYS).collect(), join_on_host).len();
        ensure!(rows == expected, "the host found {expected} rows");
    }
    Ok(())
}
