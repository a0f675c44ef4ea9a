//! `cdp` builds the patched clang, and compiles, checks and times CUDA programs with it.

mod advice;
mod apt;
mod archive;
mod bench;
mod bundle;
mod cache;
mod cases;
mod cli;
mod cmake;
mod compiler;
mod doctor;
mod files;
mod generate;
mod git;
mod gpu;
mod inspector;
mod lint;
mod lit;
mod pip;
mod process;
mod program;
mod progress;
mod report;
mod root;
mod run;
mod series;
mod stored;
mod toolchain;
mod toolkit;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use bundle::Bundle;
use cases::suite::Suite;
use cli::{CacheCommand, Cli, Command, PatchesCommand, Replay, ToolchainCommand, ToolkitCommand};
use series::tree;
use toolchain::Origin;
use workspace::Workspace;

fn main() -> ExitCode {
    dispatch(Cli::parse()).unwrap_or_else(|error| {
        let error = format!("{error:#}");
        eprintln!("cdp: error: {error}");
        advice::on(&error).inspect(|advice| progress::announce(advice));
        ExitCode::FAILURE
    })
}

fn dispatch(Cli { command, setup }: Cli) -> Result<ExitCode> {
    // A bundle's runner has no project and no cache, so only the other commands open them.
    let open = || Workspace::open(setup);
    match command {
        Command::Run(arguments) => return run::run(&open()?, &arguments),
        Command::Test {
            selection,
            report,
            bless,
        } => {
            let workspace = open()?;
            cases::snapshot::configure(workspace.project()?, bless);
            let checks = Suite::load(&workspace, &selection)?.checks(&workspace)?;
            return report::run(checks, &report);
        }
        Command::Bench {
            selection,
            timing,
            builds: true,
        } => {
            bench::builds::run(Suite::load(&open()?, &selection)?.plain_builds()?, &timing)?;
        }
        Command::Bench {
            selection,
            timing,
            builds: false,
        } => {
            let mut suite = Suite::load(&open()?, &selection)?;
            suite.keep_benchmarks();
            bench::run(&suite.programs()?, &timing)?;
        }
        Command::Chart { results, output } => bench::chart::run(&results, &output)?,
        Command::Bundle { selection, output } => {
            bundle::pack(&Suite::load(&open()?, &selection)?.programs()?, &output)?;
        }
        Command::Replay { command, bundle } => return replay(&Bundle::open(bundle)?, command),
        Command::Generate(arguments) => generate::run(&arguments)?,
        Command::Lit { paths } => lit::run(&open()?, &paths)?,
        Command::Lint => lint::run(&open()?)?,
        Command::Toolchain(command) => toolchain(&open()?, &command)?,
        Command::Toolkit(ToolkitCommand::Path) => println!("{}", open()?.toolkit()?.root.display()),
        Command::Doctor { require_gpu } => return doctor::run(&open()?, require_gpu),
        Command::Cache(CacheCommand::List) => cache::manage::list(&open()?)?,
        Command::Cache(CacheCommand::Clean { all }) => cache::manage::clean(&open()?, all)?,
        Command::Patches(command) => patches(&open()?, command)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn replay(bundle: &Bundle, command: Replay) -> Result<ExitCode> {
    match command {
        Replay::Test { filter, report } => {
            let checks = bundle
                .programs(&filter)?
                .into_iter()
                .map(report::Check::running);
            report::run(checks.collect(), &report)
        }
        Replay::Bench { filter, timing } => {
            bench::run(&bundle.programs(&filter)?, &timing).map(|()| ExitCode::SUCCESS)
        }
    }
}

fn toolchain(workspace: &Workspace, command: &ToolchainCommand) -> Result<()> {
    match (command, &workspace.origin) {
        (ToolchainCommand::Build { only_patched: true }, Origin::Checkout(full)) => {
            full.compile_patched(&workspace.series()?)?;
        }
        (ToolchainCommand::Build { only_patched: true }, _) => {
            anyhow::bail!("--only-patched needs --source")
        }
        (ToolchainCommand::Build { .. }, _) => {
            let clang = workspace.toolchain()?.program("clang++");
            progress::announce(&format!("the compiler is {}", clang.display()));
        }
        (ToolchainCommand::Pack { output }, _) => toolchain::pack::pack(workspace, output)?,
        (ToolchainCommand::Install { archive, prefix }, _) => {
            toolchain::pack::install(workspace, archive, prefix.as_deref())?;
        }
        (ToolchainCommand::Path, _) => println!("{}", workspace.toolchain()?.prefix.display()),
    }
    Ok(())
}

fn patches(workspace: &Workspace, command: PatchesCommand) -> Result<()> {
    match command {
        PatchesCommand::Checkout { dir } => tree::check_out(
            &workspace.saved_series()?,
            &workspace.origin.source()?,
            &dir,
        ),
        PatchesCommand::Save { dir } => tree::save(&tree::open(&dir)?, &workspace.patches_dir()?),
        PatchesCommand::Export { dir } => tree::export(
            &workspace.saved_series()?,
            &workspace.origin.source()?,
            &dir,
        ),
    }
}
