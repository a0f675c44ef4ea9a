//! Cases: `.cu` files whose directives say how to check them.

mod build;
mod directives;
mod layout;
pub mod snapshot;
pub mod suite;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use regex::Regex;

use crate::files;
use directives::Spec;

/// Directories with this name hold the other files of the cases beside them.
const PARTS: &str = "parts";

/// One revision of a case file.
pub struct Case {
    /// The path without its extension, and then `@revision` if there is one.
    pub name: String,
    revision: Option<String>,
    pub file: PathBuf,
    pub spec: Spec,
}

impl Case {
    fn dir(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Its file, and those that it includes by a path relative to the includer.
    fn files(&self) -> Result<Vec<PathBuf>> {
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"#\s*include\s*"(.+?)""#).expect("it is valid"));
        let (mut files, mut read) = (vec![self.file.clone()], 0);
        while let Some(file) = files.get(read).cloned() {
            for include in INCLUDE.captures_iter(&String::from_utf8_lossy(&fs::read(&file)?)) {
                let included = fs::canonicalize(file.with_file_name(&include[1])).ok();
                files.extend(included.filter(|it| !files.contains(it)));
            }
            read += 1;
        }
        Ok(files)
    }
}

fn discover(root: &Path) -> Result<Vec<Case>> {
    let root = fs::canonicalize(root)?;
    let mut cases = Vec::new();
    for path in files::list(&root)? {
        if !files::has_extension(&path, &["cu"]) || path.iter().any(|it| it == PARTS) {
            continue;
        }
        let file = root.join(&path);
        let text = fs::read(&file)?;
        let revisions = directives::parse(&String::from_utf8_lossy(&text))
            .with_context(|| file.display().to_string())?;
        for (revision, spec) in revisions {
            let suffix = revision
                .as_ref()
                .map(|name| format!("@{name}"))
                .unwrap_or_default();
            let name = format!("{}{suffix}", path.with_extension("").display());
            cases.push(Case {
                name,
                revision,
                file: file.clone(),
                spec,
            });
        }
    }
    Ok(cases)
}

/// The items whose names contain any of `filter`, or all if it is empty. There must be one.
pub fn select<T>(
    mut items: Vec<T>,
    filter: &[String],
    name: impl Fn(&T) -> &str,
) -> Result<Vec<T>> {
    ensure!(!items.is_empty(), "there are no cases");
    items.retain(|item| filter.is_empty() || filter.iter().any(|part| name(item).contains(part)));
    ensure!(
        !items.is_empty(),
        "no case's name contains \"{}\"",
        filter.join("\" or \"")
    );
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_has_the_files_that_it_includes_once_each() {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in [
            (
                "a.cu",
                "//@ run\n#include \"in/b.h\"\n#include \"elsewhere.h\"",
            ),
            ("in/b.h", "#include \"../c.h\""),
            ("c.h", "#include \"in/b.h\""),
        ] {
            files::write(&dir.path().join(name), text).unwrap();
        }
        let files = discover(dir.path()).unwrap()[0].files().unwrap();
        let names: Vec<_> = files.iter().filter_map(|it| it.file_name()).collect();
        assert_eq!(names, ["a.cu", "b.h", "c.h"]);
    }
}
