//! Snapshots of IR and PTX, cut to the functions that a case names and stripped of numbering.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use fs_err as fs;
use regex::Regex;

use super::Case;
use super::build::Builder;

#[derive(Clone, Copy)]
pub enum Language {
    Ir,
    Ptx,
}

impl Language {
    /// Matches a function definition, and captures its name.
    fn definition(self) -> &'static str {
        match self {
            Self::Ir => r"(?ms)^define [^@\n]*@([^(]+)\(.*?^\}$",
            Self::Ptx => {
                r"(?ms)^(?:\.\w+ )?\.(?:entry|func) +(?:\([^)]*\) *)?([\w$]+)\([^;]*?^\{.*?^\}$"
            }
        }
    }

    /// Patterns that change with code elsewhere in the module, and their replacements.
    fn noise(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Ir => &[(r"(?m) +; preds.*$", ""), (r",? ![\w.]+ !\d+| #\d+", "")],
            Self::Ptx => &[
                (r"(?m)[ \t]*//.*$", ""),
                (r"(\$L__BB|__local_depot)\d+", "$1"),
                (r"[ \t]*\t[ \t]*", " "),
                (r"\n\n+", "\n"),
            ],
        }
    }

    fn cut(self, text: &str, wanted: &Regex) -> Result<String> {
        let mut text = text.to_owned();
        for (pattern, replacement) in self.noise() {
            text = Regex::new(pattern)?.replace_all(&text, *replacement).into();
        }
        let functions: Vec<_> = Regex::new(self.definition())?
            .captures_iter(&text)
            .filter(|found| wanted.is_match(&found[1]))
            .map(|found| found[0].to_owned())
            .collect();
        ensure!(
            !functions.is_empty(),
            "no function's name matches `{wanted}`"
        );
        Ok(functions.join("\n\n"))
    }
}

/// Sets insta up. Call it before any thread starts.
pub fn configure(project: &Path, bless: bool) {
    // SAFETY: no other thread is reading the environment yet.
    unsafe {
        std::env::set_var("INSTA_WORKSPACE_ROOT", project);
        std::env::set_var("INSTA_UPDATE", if bless { "always" } else { "no" });
        std::env::set_var("INSTA_FORCE_PASS", if bless { "1" } else { "0" });
    }
}

pub fn check(builder: &Builder, case: &Case, language: Language, dir: &Path) -> Result<()> {
    let (kind, wanted, flags): (_, _, &[_]) = match language {
        Language::Ir => (
            "ir",
            &case.spec.snapshot_ir,
            &["-S", "-emit-llvm", "-fno-discard-value-names"],
        ),
        Language::Ptx => ("ptx", &case.spec.snapshot_ptx, &["-S"]),
    };
    let text = fs::read_to_string(builder.device_output(case, flags)?)?;
    let text = language.cut(
        &text,
        wanted.as_ref().context("the case has no such snapshot")?,
    )?;

    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(dir);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let name = format!("{}.{kind}", case.name);
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        settings.bind(|| insta::assert_snapshot!(name, text));
    }))
    .map_err(|_| {
        anyhow!(
            "it differs as shown above; accept that with `cdp test --bless {}`",
            case.name
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ir_is_cut_to_the_named_function_without_metadata() {
        let ir = "define void @a() #0 {\n  ret void\n}\n\ndefine void @b() #1 {\n  ret void, !dbg !7\n}\n";
        let cut = Language::Ir.cut(ir, &Regex::new("b").unwrap()).unwrap();
        assert_eq!(cut, "define void @b() {\n  ret void\n}");
        assert!(Language::Ir.cut(ir, &Regex::new("c").unwrap()).is_err());
    }

    #[test]
    fn ptx_declarations_are_left_out() {
        let ptx = ".weak .entry k(\n)\n;\n.visible .entry k() // @k\n{\n$L__BB7_1:\n\tret;\n\n}\n";
        let cut = Language::Ptx.cut(ptx, &Regex::new("k").unwrap()).unwrap();
        assert_eq!(cut, ".visible .entry k()\n{\n$L__BB_1:\n ret;\n}");
    }
}
