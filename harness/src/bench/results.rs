//! The results that `cdp bench --json` stores.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::{files, stored};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Results {
    format: u32,
    pub gpu: String,
    rounds: u32,
    pub rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub case: String,
    pub label: String,
    pub nvcc_ms: Option<f64>,
    pub clang_ms: f64,
}

impl Results {
    pub fn new(gpu: String, rounds: u32, rows: Vec<Row>) -> Self {
        Self {
            format: FORMAT,
            gpu,
            rounds,
            rows,
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write(path, serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn read(path: &Path) -> Result<Self> {
        stored::read(path, FORMAT)
            .with_context(|| format!("{} holds no usable benchmark results", path.display()))
    }
}

impl Row {
    pub fn speed_up(&self) -> Option<f64> {
        self.nvcc_ms.map(|ms| ms / self.clang_ms)
    }

    pub fn to_markdown(&self) -> String {
        let Self {
            case,
            label,
            nvcc_ms,
            clang_ms,
        } = self;
        let nvcc = nvcc_ms.map_or("-".into(), |ms| format!("{ms:.3}"));
        let ratio = self
            .speed_up()
            .map_or("-".into(), |ratio| format!("{ratio:.2}x"));
        format!("| {case} | {label} | {nvcc} | {clang_ms:.3} | {ratio} |")
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Every later release must read this.
    pub const FORMAT_1: &str = r#"{"format": 1, "gpu": "H100", "rounds": 3, "rows": [
        {"case": "a<b", "label": "small", "nvcc_ms": 20.0, "clang_ms": 2.0},
        {"case": "c", "label": "large", "nvcc_ms": null, "clang_ms": 1.0}]}"#;

    pub fn parse(text: &str) -> Result<Results> {
        stored::parse(text, FORMAT)
    }

    #[test]
    fn format_1_opens_whole_and_a_newer_one_is_refused() {
        let results = parse(&format!("\u{feff}{FORMAT_1}")).unwrap();
        let original: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
        assert_eq!(serde_json::to_value(results).unwrap(), original);
        let newer = parse(&FORMAT_1.replace(": 1,", ": 2,"));
        assert!(newer.is_err_and(|error| error.to_string().contains("format is 2")));
    }
}
