//! `cdp doctor`: what this machine has, and how to mend what it lacks. It fetches and builds nothing.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;

use crate::gpu::{self, Gpu};
use crate::process::Run;
use crate::toolchain::{LLVM_RELEASE, Origin};
use crate::toolkit::{Found, Toolkit};
use crate::workspace::Workspace;
use crate::{apt, cache, files};

/// What a first build takes in the cache, at its peak.
const ROOM_TO_BUILD: ByteSize = ByteSize::gib(4);

pub fn run(workspace: &Workspace, require_gpu: bool) -> Result<ExitCode> {
    let prefix = workspace.toolchain_prefix()?;
    let is_built = cache::is_complete(&prefix);
    let toolchain = match is_built {
        true => prefix.display().to_string(),
        false => "not built yet: `cdp toolchain build` or `cdp toolchain install` makes it".into(),
    };
    let toolkit = workspace.find_toolkit();
    let driver = driver(match &toolkit {
        Ok(Found::Installed(toolkit)) => Some(toolkit.version.major),
        Ok(Found::Unfetched(release)) => Some(release.major()?),
        Err(_) => None,
    });

    let mut is_well = true;
    for (what, is_needed, finding) in [
        ("git", !is_built, program("git")),
        ("g++", true, program("g++")),
        ("cache", true, room(workspace, is_built)),
        ("LLVM", !is_built, llvm(&workspace.origin)),
        ("toolchain", true, Ok(toolchain)),
        ("toolkit", true, toolkit.map(describe_toolkit)),
        ("driver", require_gpu, driver),
        ("GPU", require_gpu, gpu()),
    ] {
        match finding {
            Ok(found) => println!("ok       {what:10} {found}"),
            Err(lack) => {
                is_well &= !is_needed;
                let verdict = if is_needed { "problem" } else { "note" };
                println!("{verdict:8} {what:10} {lack:#}");
            }
        }
    }
    Ok(ExitCode::from(u8::from(!is_well)))
}

fn program(name: &str) -> Result<String> {
    let path = which::which(name).ok();
    let path = path.with_context(|| format!("not on PATH: install the package {name}"))?;
    Ok(path.display().to_string())
}

fn room(workspace: &Workspace, is_built: bool) -> Result<String> {
    let free = files::free_space(&workspace.cache.path(""))?;
    let found = format!("{}, with {free} free", workspace.cache.path("").display());
    ensure!(
        is_built || free >= ROOM_TO_BUILD,
        "{found}, and a build needs {ROOM_TO_BUILD}: make room, or name another place with --cache"
    );
    Ok(found)
}

fn llvm(origin: &Origin) -> Result<String> {
    match origin {
        Origin::Debian(debian) if debian.is_fetched() => {
            let version = debian.llvm_tool("llvm-config").arg("--version").text()?;
            Ok(format!("Debian's {version}, in {}", debian.dir.display()))
        }
        Origin::Debian(_) => Ok(format!(
            "{LLVM_RELEASE} will be fetched from Debian {}",
            apt::codename()?
        )),
        Origin::Checkout(full) => {
            full.check_programs()?;
            Ok(format!("{LLVM_RELEASE}, from {}", full.checkout.display()))
        }
    }
}

fn describe_toolkit(toolkit: Found) -> String {
    match toolkit {
        Found::Installed(Toolkit { root, version }) => {
            format!("CUDA {version}, in {}", root.display())
        }
        Found::Unfetched(release) => format!(
            "none yet: CUDA {} will be fetched, or set CUDA_PATH",
            release.number
        ),
    }
}

fn driver(toolkit_major: Option<u32>) -> Result<String> {
    let version = gpu::driver_version().context(
        "to run programs, install NVIDIA's driver or take them elsewhere with `cdp bundle`",
    )?;
    ensure!(
        toolkit_major.is_none_or(|major| major <= version.major),
        "it runs CUDA {version} at most: update it, or choose an older --toolkit"
    );
    Ok(format!("for CUDA {version}"))
}

fn gpu() -> Result<String> {
    let Gpu { name, arch } =
        Gpu::detect().context("check that `nvidia-smi` lists one, and CUDA_VISIBLE_DEVICES")?;
    Ok(format!("{name} ({arch})"))
}
