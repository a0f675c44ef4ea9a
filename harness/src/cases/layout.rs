//! Checks that each device stub stores its arguments where the cubin says the kernel reads them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use object::{Object, ObjectSection};

use super::Case;
use super::build::Builder;
use crate::inspector::{Inspector, Slot};
use crate::process::Run;

pub fn check(builder: &Builder, inspector: &Inspector, case: &Case) -> Result<()> {
    let arch = builder.arch(case);
    let ir = builder.device_output(
        case,
        &["-c", "-emit-llvm", "-g0", "-Xclang", "-disable-llvm-passes"],
    )?;
    let launches = inspector.launches(&ir, builder.generation(case)?)?;

    let cubin = tempfile::NamedTempFile::new()?;
    builder
        .compiler
        .driver("clang")
        .args([
            "--target=nvptx64-nvidia-cuda",
            &format!("-march={arch}"),
            "-O1",
            "-c",
            "-xir",
        ])
        .arg(ir)
        .arg("-o")
        .arg(cubin.path())
        .run()?;
    let cubin = fs::read(cubin.path())?;
    let cubin = object::File::parse(&*cubin)?;

    ensure!(!launches.is_empty(), "it has no launch");
    for launch in launches {
        let section = cubin
            .section_by_name(&format!(".nv.info.{}", launch.kernel))
            .with_context(|| format!("{} is not defined in this file", launch.kernel))?;
        let expected =
            parameters(section.data()?).context("the cubin's attributes are cut short")?;
        ensure!(
            launch.stores == expected,
            "the stub for {} stores {:?}, but the kernel reads {expected:?}",
            launch.kernel,
            launch.stores
        );
    }
    Ok(())
}

/// Reads the parameters from a kernel's attributes, each a format, a tag and a 16-bit length.
fn parameters(mut attributes: &[u8]) -> Option<Vec<Slot>> {
    const HAS_PAYLOAD: u8 = 4;
    const PARAM_INFO: u8 = 0x17;
    const PARAM_INFO_V2: u8 = 0x45;

    let mut slots = BTreeMap::new();
    while let Some((&[format, tag, low, high], rest)) = attributes.split_first_chunk() {
        let length = if format == HAS_PAYLOAD {
            u16::from_le_bytes([low, high])
        } else {
            0
        };
        let payload;
        (payload, attributes) = rest.split_at_checked(length.into())?;
        let half = |at| {
            Some(u64::from(u16::from_le_bytes(
                *payload.get(at..)?.first_chunk()?,
            )))
        };
        let size = match tag {
            PARAM_INFO => half(10)? >> 2,
            PARAM_INFO_V2 => half(8)?,
            _ => continue,
        };
        slots.insert(
            half(4)?,
            Slot {
                offset: half(6)?,
                size,
            },
        );
    }
    Some(slots.into_values().collect())
}
