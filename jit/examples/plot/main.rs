//! Reads expressions in `z`, such as `sin(z) / (z * z + i)`, one on each line, and plots each one
//! as `plot-N.png` in the current directory.

use std::fs::File;
use std::time::Instant;

use anyhow::Result;
use cdp_jit::cudarc::driver::{LaunchConfig, PushKernelArg};
use cdp_jit::{Compiler, Options};

const SIDE: u32 = 768;

fn main() -> Result<()> {
    let gpu = cdp_jit::gpu(0)?;
    let stream = gpu.default_stream();
    let mut options = Options::for_gpu(&gpu)?;
    options.prelude = include_str!("complex.h").into();
    let plotter = Compiler::new(options)?.compile("plot.cu", include_str!("plot.cu"))?;
    let mut rgb = stream.alloc_zeros::<u8>((3 * SIDE * SIDE) as usize)?;

    eprintln!("Type an expression in z on each line.");
    for (number, line) in (1..).zip(std::io::stdin().lines()) {
        let (expression, start) = (line?, Instant::now());
        let source = format!("__device__ Complex doMath(Complex z) {{ return\n{expression}\n; }}");
        let module = match plotter
            .define("doMath", &source)
            .and_then(|it| it.load(&gpu))
        {
            Ok(module) => module,
            Err(error) => {
                eprintln!("{error}");
                continue;
            }
        };
        let plot = module.kernel("plot")?;
        let mut launch = stream.launch_builder(&plot);
        launch.arg(&mut rgb).arg(&SIDE);
        // SAFETY: these are the kernel's parameters, and it stays within the image.
        unsafe { launch.launch(LaunchConfig::for_num_elems(SIDE * SIDE)) }?;
        let pixels = stream.clone_dtoh(&rgb)?;
        let elapsed = start.elapsed();

        let path = format!("plot-{number}.png");
        let mut png = png::Encoder::new(File::create(&path)?, SIDE, SIDE);
        png.set_color(png::ColorType::Rgb);
        png.write_header()?.write_image_data(&pixels)?;
        println!("{path}: {expression}, in {elapsed:.1?}");
    }
    Ok(())
}
