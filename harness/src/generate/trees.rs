//! Random launch trees. In `cases/support/`, `tree_body.h` runs them and `launch_tree.h` checks them.

use std::fmt::Write;

use fastrand::Rng;

pub const PER_FILE: usize = 10;

/// A bound on a tree's grids, under the 2048 that can be pending as real launches.
const MOST_GRIDS: u64 = 1800;

const WORK: &[&str] = &["plain", "staticShared", "dynamicShared", "warpVotes"];

/// Each kind of stream: its name in the model, and its handle.
const STREAMS: &[(&str, &str)] = &[
    ("blockStream", "0"),
    ("blockStream", "0"),
    ("threadStream", "cudaStreamPerThread"),
    ("firstStream", "streams[0]"),
    ("secondStream", "streams[1]"),
    ("anyTime", "cudaStreamFireAndForget"),
    ("asTail", "cudaStreamTailLaunch"),
];

struct Launch {
    kernel: usize,
    blocks: u64,
    threads: u64,
    repeats: u64,
    into: &'static str,
    handle: &'static str,
    after_barrier: bool,
    after_event: bool,
    then_waits: bool,
}

impl Launch {
    fn draw(rng: &mut Rng, kernels: usize, may_wait: bool) -> Self {
        let (into, handle) = STREAMS[rng.usize(..STREAMS.len())];
        let after_event = ["blockStream", "secondStream"].contains(&into) && rng.u32(..6) == 0;
        Self {
            kernel: rng.usize(..kernels),
            blocks: [1, 1, 2, 3][rng.usize(..4)],
            threads: [1, 1, 1, 2, 5, 40][rng.usize(..6)],
            repeats: [1, 1, 1, 2, 4][rng.usize(..5)],
            into,
            handle,
            after_barrier: after_event || rng.u32(..3) == 0,
            after_event,
            then_waits: may_wait && rng.bool(),
        }
    }

    fn literal(&self) -> String {
        let Self {
            kernel,
            blocks,
            threads,
            repeats,
            into,
            after_barrier,
            after_event,
            then_waits,
            ..
        } = self;
        format!(
            "{{{kernel}, {blocks}, {threads}, {repeats}, {into}, {after_barrier}, {after_event}, {then_waits}}}"
        )
    }
}

struct Kernel {
    work: &'static str,
    launches: Vec<Launch>,
}

impl Kernel {
    fn write(&self, tree: usize, number: usize, out: &mut String) -> std::fmt::Result {
        writeln!(
            out,
            "__global__ void k{tree}_{number}(Log *log, Key key, int depth) {{"
        )?;
        writeln!(
            out,
            "  Visit visit(log, key);\n  if (visit.thread >= visit.alive) return;"
        )?;
        writeln!(
            out,
            "  visit.compute<{}>();\n  if (!depth) return;",
            self.work
        )?;
        let creates = self
            .launches
            .iter()
            .any(|it| it.after_event || it.handle.starts_with("streams"));
        if creates {
            out.push_str(CREATE_STREAMS);
        }
        for (index, launch) in self.launches.iter().enumerate() {
            let Launch { kernel, handle, .. } = launch;
            if launch.after_barrier {
                writeln!(out, "  __syncthreads();")?;
            }
            if launch.after_event {
                writeln!(
                    out,
                    "  if (isCreator) {{\n    cudaEventRecord(event, streams[0]);"
                )?;
                writeln!(
                    out,
                    "    cudaStreamWaitEvent({handle}, event);\n  }}\n  __syncthreads();"
                )?;
            }
            writeln!(
                out,
                "  visit.launch(k{tree}_{kernel}, {index}, {}, {handle}, depth);",
                launch.literal()
            )?;
            if launch.then_waits {
                writeln!(out, "  if (visit.takesPart({})) {{", launch.literal())?;
                writeln!(
                    out,
                    "    cudaDeviceSynchronize();\n    visit.noteWait({index});\n  }}"
                )?;
            }
        }
        if creates {
            out.push_str(DESTROY_STREAMS);
        }
        writeln!(out, "}}")
    }
}

const CREATE_STREAMS: &str = "\
  __shared__ cudaStream_t streams[2];
  cudaEvent_t event = nullptr;
  bool isCreator = visit.thread == 0 && visit.block < 3;
  if (isCreator) {
    cudaStreamCreateWithFlags(&streams[0], cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  }
  __syncthreads();
";

const DESTROY_STREAMS: &str = "\
  __syncthreads();
  if (isCreator) {
    cudaStreamDestroy(streams[0]);
    cudaStreamDestroy(streams[1]);
    cudaEventDestroy(event);
  }
";

/// The most grids that the tree below the first kernel can have at each depth from 0 to 12.
fn most_grids(kernels: &[Kernel]) -> Vec<u64> {
    let deeper = |below: &Vec<u64>| {
        let of =
            |it: &Launch| (it.blocks * it.threads * it.repeats).saturating_mul(below[it.kernel]);
        let total = |kernel: &Kernel| kernel.launches.iter().map(of).fold(1, u64::saturating_add);
        Some(kernels.iter().map(total).collect())
    };
    std::iter::successors(Some(vec![1; kernels.len()]), deeper)
        .map(|it| it[0])
        .take(13)
        .collect()
}

/// A case with `count` trees, each with kernels of its own and run from several roots.
pub fn case(rng: &mut Rng, count: usize, with_waits: bool) -> String {
    const ROOTS: usize = 3;
    let mut out = String::from(
        "// Random launch trees.\n//@ cuda: 12..\n//@ run\n#include \"launch_tree.h\"\n",
    );
    if with_waits {
        out.push_str("//@ no-nvcc: it has no wait\n");
    }
    let mut checks = String::new();
    for tree in 0..count {
        let size = rng.usize(1..=3);
        let kernels: Vec<_> = (0..size)
            .map(|number| Kernel {
                work: WORK[rng.usize(..WORK.len())],
                launches: (0..rng.usize(usize::from(number == 0)..=3))
                    .map(|_| Launch::draw(rng, size, with_waits))
                    .collect(),
            })
            .collect();
        let mut model = Vec::new();
        for (number, kernel) in kernels.iter().enumerate() {
            writeln!(out, "__global__ void k{tree}_{number}(Log *, Key, int);").unwrap();
            let launches: Vec<_> = kernel.launches.iter().map(Launch::literal).collect();
            model.push(format!("{{{}, {{{}}}}}", kernel.work, launches.join(", ")));
        }
        for (number, kernel) in kernels.iter().enumerate() {
            kernel.write(tree, number, &mut out).unwrap();
        }
        let depth = most_grids(&kernels)
            .iter()
            .rposition(|&grids| grids <= MOST_GRIDS)
            .unwrap_or(0);
        for _ in 0..ROOTS {
            let key = rng.u64(..) | 1;
            writeln!(
                checks,
                "  checkTree(k{tree}_0, {key}u, {depth}, {{{}}});",
                model.join(", ")
            )
            .unwrap();
        }
    }
    out + &format!(
        "int main() {{\n{checks}  return finish({});\n}}\n",
        count * ROOTS
    )
}
