//! Debian's packages without root: a private apt state.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use fs_err as fs;
use rayon::prelude::*;

use crate::files;
use crate::process::Run;
use crate::root::Root;

/// The Debian release that this machine runs.
pub fn codename() -> Result<String> {
    let release = fs::read_to_string("/etc/os-release")?;
    let field = |name| release.lines().find_map(|line| line.strip_prefix(name));
    ensure!(
        field("ID=") == Some("debian"),
        "this needs Debian's packages; on another distribution, build with `--source DIR`"
    );
    Ok(field("VERSION_CODENAME=")
        .context("/etc/os-release has no codename")?
        .into())
}

pub struct Apt {
    state: tempfile::TempDir,
}

impl Apt {
    /// Reads the package lists of `components` from the machine's own Debian mirrors.
    pub fn update(scratch: &Path, components: &str) -> Result<Self> {
        // apt hangs if the disk fills while it stores the lists.
        let (free, needed) = (files::free_space(scratch)?, ByteSize::mib(512));
        ensure!(
            free >= needed,
            "there is not enough free space: {free}, of {needed}"
        );
        let codename = codename()?;
        let targets = Command::new("apt-get")
            .args(["indextargets", "--no-release-info", "--format"])
            .args(["$(REPO_URI) $(RELEASE)", "Component: main"])
            .text()?;

        let state = tempfile::tempdir_in(scratch)?;
        for dir in ["lists/partial", "archives/partial", "empty"] {
            fs::create_dir_all(state.path().join(dir))?;
        }
        let sources = sources_list(&targets, &codename, components);
        fs::write(state.path().join("sources.list"), sources)?;
        let apt = Self { state };
        apt.command("apt-get")
            .args(["update", "--error-on=any"])
            .run()?;
        Ok(apt)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (option, path) in [
            ("Dir::State::Lists", "lists"),
            ("Dir::Cache", ""),
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "empty"),
        ] {
            let mut setting = OsString::from(format!("{option}="));
            setting.push(self.state.path().join(path));
            command.arg("-o").arg(setting);
        }
        command
            .args(["-qq", "-oDebug::NoLocking=1", "-oAPT::Sandbox::User=root"])
            .env("LC_ALL", "C");
        command
    }

    /// The version of `package` that apt would install.
    pub fn candidate(&self, package: &str) -> Result<String> {
        let policy = self.command("apt-cache").args(["policy", package]).text()?;
        policy
            .lines()
            .find_map(|line| line.trim().strip_prefix("Candidate: "))
            .map(String::from)
            .with_context(|| format!("this machine's apt sources have no package {package}"))
    }

    /// Whether all of `binaries`, and `source`, are to be had in `version`.
    pub fn offers(&self, binaries: &[&str], source: &str, version: &str) -> Result<bool> {
        let mut madison = self.command("apt-cache");
        let table = madison.arg("madison").args(binaries).arg(source).text()?;
        let has = |name: &&str| {
            let start = [*name, version];
            (table.lines()).any(|row| row.split('|').map(str::trim).take(2).eq(start))
        };
        Ok(binaries.iter().chain([&source]).all(has))
    }

    /// Unpacks `packages`, and those of their dependencies that the machine lacks.
    pub fn unpack_with_dependencies(&self, packages: &[String], root: &Root) -> Result<()> {
        self.command("apt-get")
            .args(["install", "--download-only", "--reinstall"])
            .args(["--allow-downgrades", "--no-install-recommends"])
            .args(packages)
            .run()?;
        self.unpack_downloads(root)
    }

    /// Unpacks exactly `packages`.
    pub fn unpack(&self, packages: &[&str], root: &Root) -> Result<()> {
        self.command("apt-get")
            .arg("download")
            .args(packages)
            .current_dir(self.state.path().join("archives"))
            .run()?;
        self.unpack_downloads(root)
    }

    fn unpack_downloads(&self, root: &Root) -> Result<()> {
        fs::create_dir_all(&root.0)?;
        files::entries(&self.state.path().join("archives"))?
            .par_iter()
            .filter(|path| files::has_extension(path, &["deb"]))
            .try_for_each(|deb| {
                Command::new("dpkg-deb")
                    .arg("-x")
                    .arg(deb)
                    .arg(&root.0)
                    .run()
            })
    }

    /// Downloads the files of a source package into `dir`.
    pub fn download_source(&self, package: &str, dir: &Path) -> Result<()> {
        fs::create_dir_all(dir)?;
        self.command("apt-get")
            .args(["source", "--download-only", package])
            .current_dir(dir)
            .run()
    }
}

/// Binary and source lines for those of apt's `URI SUITE` targets that belong to the release.
fn sources_list(targets: &str, codename: &str, components: &str) -> String {
    let mirrors: BTreeSet<_> = targets
        .lines()
        .filter_map(|line| line.rsplit_once(' '))
        .filter(|(_, suite)| suite.starts_with(codename))
        .map(|(uri, suite)| format!("{} {suite}", uri.replace(' ', "%20")))
        .collect();
    mirrors
        .iter()
        .flat_map(|mirror| ["deb", "deb-src"].map(|kind| format!("{kind} {mirror} {components}\n")))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_releases_own_suites_are_kept_once_each() {
        let targets = "file:/a/ bookworm\nfile:/a/ bookworm\nfile:/b/ sdk-bookworm\n";
        assert_eq!(
            super::sources_list(targets, "bookworm", "main"),
            "deb file:/a/ bookworm main\ndeb-src file:/a/ bookworm main\n"
        );
    }
}
