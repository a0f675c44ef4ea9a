//! Cases: `.cu` files whose directives say how to check them.

mod build;
mod directives;
mod layout;
pub mod snapshot;
pub mod suite;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;

use crate::files;
use directives::Spec;

/// Directories with this name hold the other files of the cases beside them.
const PARTS: &str = "parts";

/// One revision of a case file.
pub struct Case {
    /// The path without its extension, and then `@revision` if there is one.
    pub name: String,
    pub file: PathBuf,
    pub spec: Spec,
}

impl Case {
    fn dir(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }
}

fn discover(root: &Path) -> Result<Vec<Case>> {
    let root = fs::canonicalize(root)?;
    let mut cases = Vec::new();
    for path in files::list(&root)? {
        if path.extension().is_none_or(|it| it != "cu") || path.iter().any(|it| it == PARTS) {
            continue;
        }
        let file = root.join(&path);
        let text = fs::read(&file)?;
        let revisions = directives::parse(&String::from_utf8_lossy(&text))
            .with_context(|| file.display().to_string())?;
        for (revision, spec) in revisions {
            let suffix = revision.map(|name| format!("@{name}")).unwrap_or_default();
            let name = format!("{}{suffix}", path.with_extension("").display());
            cases.push(Case {
                name,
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
