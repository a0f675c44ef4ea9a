//! Debian's LLVM: the binary packages, and the source that they were built from.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use liblzma::read::XzDecoder;

use super::LLVM_RELEASE;
use super::llvm_packages::LLVM_PACKAGES;
use crate::apt::Apt;
use crate::cache::{self, Cache};
use crate::git::{Repo, UPSTREAM};
use crate::process::Run;
use crate::root::Root;
use crate::{files, progress};

/// The tag of upstream's source with Debian's patches.
pub const DEBIAN: &str = "debian";

const SOURCE_PACKAGE: &str = "llvm-toolchain-22";

const OTHER_PACKAGES: &[&str] = &[
    "binutils-dev",
    "cmake",
    "cmake-data",
    "libzstd-dev",
    "ninja-build",
    "zlib1g-dev",
];

/// Which parts of the source are unpacked. The first rule that matches decides.
const SOURCE_RULES: &[(&str, bool)] = &[
    ("clang/test/CodeGen", false),
    ("clang/test/OpenMP", false),
    ("clang", true),
    ("llvm/test/CMakeLists.txt", true),
    ("llvm/test/CodeGen/NVPTX", true),
    ("llvm/test/FileCheck", true),
    ("llvm/test/TableGen/CMakeLists.txt", true),
    ("llvm/test/Unit", true),
    ("llvm/test/lit.cfg.py", true),
    ("llvm/test/lit.site.cfg.py.in", true),
    ("llvm/test", false),
    ("llvm", true),
    ("cmake", true),
    ("third-party", true),
    (".clang-format", true),
    (".clang-tidy", true),
    (".gitignore", true),
];

pub struct Debian {
    /// Holds everything that derives from these packages.
    pub dir: PathBuf,
    pub root: Root,
    pub source: Repo,
}

impl Debian {
    /// Where `fetch` puts things.
    pub fn locate(cache: &Cache) -> Self {
        let rules = format!("{SOURCE_RULES:?}");
        let key = cache::key([LLVM_PACKAGES, OTHER_PACKAGES, &[LLVM_RELEASE, &rules]].concat());
        let dir = cache.path(format!("debian-{key}"));
        Self {
            root: Root(dir.join("packages/root")),
            source: Repo {
                dir: dir.join("packages/source"),
            },
            dir,
        }
    }

    pub fn fetch(&self) -> Result<()> {
        cache::ensure(self.dir.join("packages"), |dir| {
            let downloads = tempfile::tempdir_in(dir)?;
            progress::step("fetching Debian's LLVM packages", || {
                self.download(downloads.path())
            })?;
            progress::step("unpacking LLVM's source", || {
                self.import_source(downloads.path())
            })
        })?;
        Ok(())
    }

    pub fn is_fetched(&self) -> bool {
        cache::is_complete(&self.dir.join("packages"))
    }

    /// The prefix of the stock compiler and its archives.
    pub fn llvm(&self) -> PathBuf {
        self.root.0.join("usr/lib/llvm-22")
    }

    pub fn llvm_tool(&self, name: &str) -> Command {
        self.root.command(self.llvm().join("bin").join(name))
    }

    fn download(&self, downloads: &Path) -> Result<()> {
        let apt = Apt::update(downloads, "main")?;
        let version = apt.candidate(LLVM_PACKAGES[0])?;
        ensure!(
            version.contains(&format!(":{LLVM_RELEASE}.")),
            "the series is for LLVM {LLVM_RELEASE}, but Debian offers {version}"
        );
        ensure!(
            apt.offers(LLVM_PACKAGES, SOURCE_PACKAGE, &version)?,
            "the mirror's source and binary packages of LLVM are not all of version {version}: it \
             may be part-way through an update, so try later, or build with `--source DIR`"
        );
        apt.download_source(&format!("{SOURCE_PACKAGE}={version}"), downloads)?;
        let packages: Vec<_> = LLVM_PACKAGES
            .iter()
            .map(|name| format!("{name}={version}"))
            .chain(OTHER_PACKAGES.iter().map(ToString::to_string))
            .collect();
        apt.unpack_with_dependencies(&packages, &self.root)
    }

    fn import_source(&self, downloads: &Path) -> Result<()> {
        let archive = |suffix: &str| -> Result<_> {
            let path = files::entries(downloads)?
                .into_iter()
                .find(|path| path.to_string_lossy().ends_with(suffix))
                .with_context(|| format!("{SOURCE_PACKAGE} has no *{suffix}"))?;
            Ok(tar::Archive::new(XzDecoder::new_parallel(fs::File::open(
                path,
            )?)))
        };
        unpack_wanted(archive(".orig.tar.xz")?, &self.source.dir)?;
        Repo::import(&self.source.dir, &self.source.dir)?;
        archive(".debian.tar.xz")?.unpack(downloads)?;
        self.apply_debian_patches(&downloads.join("debian/patches"))
    }

    /// The archives were built with these patches, and one of them renumbers the builtins.
    fn apply_debian_patches(&self, patches: &Path) -> Result<()> {
        let index = self.source.index(UPSTREAM)?;
        let series = fs::read_to_string(patches.join("series"))?;
        let names = series
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        for name in names.filter(|name| !name.starts_with('#')) {
            let mut apply = index.git();
            apply.args(["apply", "--cached", "--unidiff-zero"]);
            for (path, wanted) in SOURCE_RULES {
                let option = if *wanted { "include" } else { "exclude" };
                apply.args([format!("--{option}={path}"), format!("--{option}={path}/*")]);
            }
            apply.arg(patches.join(name)).run()?;
        }
        let commit = self
            .source
            .commit(&index.tree()?, Some(UPSTREAM), "Debian's patches")?;
        self.source.tag(DEBIAN, &commit)
    }
}

/// Unpacks what `SOURCE_RULES` selects, less the archive's top directory.
fn unpack_wanted(mut archive: tar::Archive<impl Read>, dir: &Path) -> Result<()> {
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path: PathBuf = entry.path()?.components().skip(1).collect();
        let rule = SOURCE_RULES
            .iter()
            .find(|(prefix, _)| path.starts_with(prefix));
        if rule.is_some_and(|(_, wanted)| *wanted) {
            let target = dir.join(path);
            fs::create_dir_all(target.parent().unwrap_or(dir))?;
            entry.unpack(target)?;
        }
    }
    Ok(())
}
