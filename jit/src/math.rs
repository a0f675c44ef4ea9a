//! The larger functions of libdevice, compiled once. Inlined in a swapped function, a few of them
//! would treble the time that it takes to compile.

use std::sync::Arc;

use crate::Result;
use crate::unit::{Source, Unit};

const PREFIX: &str = "__cdp_math_";

const OF_ONE: &[&str] = &[
    "acos", "asin", "atan", "cbrt", "cos", "cosh", "erf", "exp", "log", "log10", "log2", "sin",
    "sinh", "tan", "tanh",
];
const OF_TWO: &[&str] = &["atan2", "fmod", "hypot", "pow"];

/// For each wanted function and each precision, a definition of the one name that calls the other.
fn forward(from: &str, to: &str, qualifier: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    for (number, suffix) in [("float", "f"), ("double", "")] {
        let (one, two) = (
            format!("{number} __x"),
            format!("{number} __x, {number} __y"),
        );
        for (names, parameters, arguments) in [(OF_ONE, one, "__x"), (OF_TWO, two, "__x, __y")] {
            for name in names.iter().filter(|name| is_wanted(name)) {
                let (from, to) = (
                    format!("{from}{name}{suffix}"),
                    format!("{to}{name}{suffix}"),
                );
                text += &format!(
                    "__device__ __attribute__((const)) {number} {to}({parameters});
                     __device__ {qualifier} {number} {from}({parameters}) {{ return {to}({arguments}); }}\n"
                );
            }
        }
    }
    format!("extern \"C\" {{\n{text}}}\n")
}

pub fn library() -> Result<Arc<Source>> {
    Source::new("<math>", &forward(PREFIX, "__nv_", "", |_| true))
}

/// The same source, calling the library. Clang takes from libdevice only what is not defined.
pub fn calling_library(source: &Source, prelude: &str) -> Arc<Source> {
    // Each definition takes time to parse, and a function that is missed is only inlined.
    let is_mentioned = |name: &str| source.text.contains(name) || prelude.contains(name);
    let definitions = forward("__nv_", PREFIX, "inline", is_mentioned);
    let text = source.text.trim_start_matches('\u{feff}');
    Arc::new(Source {
        name: source.name.clone(),
        text: format!("{definitions}#line 1\n{text}"),
    })
}

pub fn is_called_by(unit: &Unit) -> bool {
    (unit.report.undefined.iter()).any(|it| it.symbol.starts_with(PREFIX))
}
