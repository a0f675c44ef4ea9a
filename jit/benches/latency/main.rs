//! Times the library beside NVRTC and nvJitLink, from new source to a checked result. With no GPU
//! it stops at the linked cubin.

mod nvidia;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cdp_jit::cudarc::driver::{CudaContext, CudaFunction, CudaSlice, LaunchConfig, PushKernelArg};
use cdp_jit::cudarc::nvrtc::Ptx;
use cdp_jit::{Compiler, Options, Program};
use nvidia::Nvidia;

const ROUNDS: u32 = 41;
const SWAPS: u32 = 10_000;

/// Each `run` kernel leaves `f(0)` in `out[0]`.
const PLAIN: &str = r#"
    __device__ float f(float);
    extern "C" __global__ void run(float *out) {
      unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
      out[at] = f(at);
    }"#;
const LAUNCHING: &str = r#"
    __device__ float f(float);
    __global__ void row(float *out, int first) { out[first + threadIdx.x] = f(first + threadIdx.x); }
    extern "C" __global__ void run(float *out) {
      if (blockIdx.x * blockDim.x + threadIdx.x < 8)
        row<<<1, 128>>>(out, 128 * threadIdx.x);
    }"#;

/// Expressions that are zero where `x` is.
const POLYNOMIAL: &str = "x * (x * (x - 3) + 2)";
const TRANSCENDENTAL: &str = "sinf(x) * expf(-x) / (1 + logf(1 + x))";

/// A function that no cache has seen, with `f(0) == number`.
fn function(expression: &str, number: u32) -> String {
    format!("__device__ float f(float x) {{ return {expression} + {number}; }}")
}

struct Bench {
    gpu: Option<Arc<CudaContext>>,
    options: Options,
    nvidia: Nvidia,
}

impl Bench {
    fn check(&self, cubin: &[u8], number: u32) -> Result<()> {
        let Some(gpu) = &self.gpu else { return Ok(()) };
        let module = gpu.load_module(Ptx::from_binary(cubin.into()))?;
        let mut out = gpu.default_stream().alloc_zeros(1024)?;
        launch(&module.load_function("run")?, &mut out)?;
        let first = out.stream().clone_dtoh(&out)?[0];
        ensure!(first == number as f32, "{first} should be {number}");
        Ok(())
    }

    /// Prints the medians of the two ways to make a cubin, which take turns.
    fn compare(
        &self,
        label: &str,
        theirs: impl Fn(u32) -> Result<Vec<u8>>,
        ours: impl Fn(u32) -> Result<Arc<[u8]>>,
    ) -> Result<()> {
        let (mut their_times, mut our_times) = (Vec::new(), Vec::new());
        for number in 1..=ROUNDS {
            their_times.push(milliseconds(|| self.check(&theirs(number)?, number))?);
            our_times.push(milliseconds(|| self.check(&ours(number)?, number))?);
        }
        let (theirs, ours) = (median(their_times), median(our_times));
        println!(
            "| {label} | {theirs:.1} | {ours:.1} | {:.2}x |",
            theirs / ours
        );
        Ok(())
    }

    fn open(&self, module: &str) -> Result<Program> {
        Ok(Compiler::new(self.options.clone())?.compile("module", module)?)
    }

    fn swap(&self, label: &str, module: &str, expression: &str) -> Result<()> {
        let (ours, theirs) = (self.open(module)?, self.nvidia.compile(module)?);
        let mut fixed = vec![&theirs[..]];
        fixed.extend((module == LAUNCHING).then_some(&self.nvidia.device_runtime[..]));
        self.compare(
            label,
            |number| {
                let new = self.nvidia.compile(&function(expression, number))?;
                self.nvidia.link(&[&[&new[..]], &fixed[..]].concat())
            },
            |number| Ok(ours.define("f", &function(expression, number))?.cubin()?),
        )
    }

    fn whole_module(&self, label: &str, flag: &str) -> Result<()> {
        let mut options = self.options.clone();
        options.flags.push(flag.into());
        let compiler = Compiler::new(options)?;
        let source = |number| function(POLYNOMIAL, number) + LAUNCHING;
        self.compare(
            label,
            |number| {
                let object = self.nvidia.compile(&source(number))?;
                self.nvidia.link(&[&object, &self.nvidia.device_runtime])
            },
            |number| Ok(compiler.compile("module", &source(number))?.cubin()?),
        )
    }

    /// Times one kernel with its function swapped in, made whole, and written in place.
    fn tiers(&self, gpu: &Arc<CudaContext>) -> Result<()> {
        let body = function(TRANSCENDENTAL, 1);
        let swapped = self.open(PLAIN)?.define("f", &body)?;
        let mut out = gpu.default_stream().alloc_zeros(1 << 26)?;
        println!("\n| kernel, 2^26 calls | ms |\n| --- | ---: |");
        for (label, program) in [
            ("swapped in", swapped.clone()),
            ("after whole()", swapped.whole()?),
            ("in one source", self.open(&(body + PLAIN))?),
        ] {
            let run = program.load(gpu)?.kernel("run")?;
            let times = (0..ROUNDS).map(|_| milliseconds(|| launch(&run, &mut out)));
            println!("| {label} | {:.3} |", median(times.collect::<Result<_>>()?));
        }
        Ok(())
    }

    fn memory(&self) -> Result<()> {
        const PERIOD: u32 = SWAPS / 5;
        let open = self.open(PLAIN)?;
        println!("\n| swaps | peak of the host and the servers, MiB | GPU, MiB |");
        println!("| ---: | ---: | ---: |");
        for end in (PERIOD..=SWAPS).step_by(PERIOD as usize) {
            let mut host = 0;
            for number in end - PERIOD..end {
                let program = open.define("f", &function(POLYNOMIAL, number))?;
                self.check(&program.cubin()?, number)?;
                host = host.max(resident_kib(&std::process::id().to_string())? >> 10);
            }
            let gpu = self.gpu.as_ref().map(|it| it.mem_get_info()).transpose()?;
            let gpu = gpu.map_or("-".into(), |(free, all)| ((all - free) >> 20).to_string());
            println!("| {end} | {host} | {gpu} |");
        }
        Ok(())
    }
}

fn launch(kernel: &CudaFunction, out: &mut CudaSlice<f32>) -> Result<()> {
    let stream = Arc::clone(out.stream());
    let config = LaunchConfig::for_num_elems(out.len().try_into()?);
    // SAFETY: a `run` kernel writes one element for each thread at most.
    unsafe { stream.launch_builder(kernel).arg(out).launch(config) }?;
    Ok(stream.synchronize()?)
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The private memory of a process and the children of its main thread.
fn resident_kib(pid: &str) -> Result<u64> {
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{pid}/{file}"));
    let status = read("status")?;
    let own = status.lines().find_map(|it| it.strip_prefix("RssAnon:"));
    let own: u64 = own
        .context("no RssAnon")?
        .trim_end_matches("kB")
        .trim()
        .parse()?;
    let children = read(&format!("task/{pid}/children"))?;
    let theirs: Result<u64> = children.split_whitespace().map(resident_kib).sum();
    Ok(own + theirs?)
}

fn main() -> Result<()> {
    let gpu = cdp_jit::gpu(0).inspect_err(|it| println!("{it}")).ok();
    let options = match &gpu {
        Some(gpu) => {
            println!("{}", gpu.name()?);
            Options::for_gpu(gpu)?
        }
        None => Options::new("sm_90"),
    };
    let prefix = PathBuf::from(std::env::var_os("CDP_TOOLCHAIN").context("set CDP_TOOLCHAIN")?);
    let bench = Bench {
        nvidia: Nvidia::load(&prefix.join("cuda"), &options.arch)?,
        gpu,
        options,
    };

    println!("\n| median of {ROUNDS} | NVRTC and nvJitLink, ms | clang-cdp, ms | speed-up |");
    println!("| --- | ---: | ---: | ---: |");
    bench.swap("swap a polynomial", PLAIN, POLYNOMIAL)?;
    bench.swap("swap sin, exp and log", PLAIN, TRANSCENDENTAL)?;
    bench.swap("swap a polynomial under launches", LAUNCHING, POLYNOMIAL)?;
    bench.whole_module(
        "a module with launches, optimiser off",
        "-fno-cuda-optimize-launches",
    )?;
    bench.whole_module(
        "a module with launches, optimiser on",
        "-fcuda-optimize-launches",
    )?;
    if let Some(gpu) = &bench.gpu {
        bench.tiers(gpu)?;
    }
    bench.memory()
}
