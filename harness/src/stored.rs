//! JSON that users keep, which starts with the number of its format.

use std::path::Path;

use anyhow::{Result, ensure};
use fs_err as fs;
use serde::de::DeserializeOwned;

pub fn read<T: DeserializeOwned>(path: &Path, format: u32) -> Result<T> {
    parse(&fs::read_to_string(path)?, format)
}

pub fn parse<T: DeserializeOwned>(text: &str, format: u32) -> Result<T> {
    let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    ensure!(
        json["format"] == format,
        "its format is {}, and this cdp reads {format}: use the cdp that wrote it",
        json["format"]
    );
    Ok(serde_json::from_value(json)?)
}
