//! `cdp chart`: stored results as bars of speed-up, on a logarithmic scale.

use std::path::Path;

use anyhow::{Result, ensure};
use svg::Document;
use svg::node::element::{Rectangle, Text};

use super::results::Results;
use crate::files;

/// Pixels: where 1x is, how far each factor of ten goes, and the height of a row.
const PARITY_X: f64 = 440.0;
const DECADE: f64 = 130.0;
const ROW: f64 = 17.0;

pub fn run(results: &Path, output: &Path) -> Result<()> {
    files::write(output, draw(&Results::read(results)?)?.to_string())
}

fn draw(results: &Results) -> Result<Document> {
    let rows = results.rows.iter();
    let bars: Vec<_> = rows
        .filter_map(|row| Some((row, row.speed_up()?)))
        .collect();
    ensure!(!bars.is_empty(), "none of the results has a time for nvcc");
    let x_of = |ratio: f64| (PARITY_X + DECADE * ratio.log10()).round();
    let (width, height) = (x_of(4000.0), ROW * (bars.len() + 4) as f64);

    let mut chart = Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("font-family", "sans-serif")
        .set("font-size", 12)
        .add(rectangle(0.0, 0.0, width, height, "white"))
        .add(text(
            format!("Speed-up over nvcc ({})", results.gpu),
            8.0,
            ROW,
        ));
    for ratio in [1.0, 10.0, 100.0, 1000.0] {
        chart = chart
            .add(rectangle(
                x_of(ratio),
                2.0 * ROW,
                1.0,
                height - 3.0 * ROW,
                "#ccc",
            ))
            .add(text(format!("{ratio}x"), x_of(ratio) - 8.0, 1.7 * ROW));
    }
    for (line, (row, ratio)) in (3..).zip(bars) {
        let (y, end) = (ROW * f64::from(line), x_of(ratio));
        let colour = if ratio < 1.0 { "#c0392b" } else { "#2f6fb0" };
        chart = chart
            .add(text(format!("{}: {}", row.case, row.label), 8.0, y))
            .add(rectangle(
                end.min(PARITY_X),
                y - 10.0,
                (end - PARITY_X).abs(),
                12.0,
                colour,
            ))
            .add(text(format!("{ratio:.2}x"), end.max(PARITY_X) + 4.0, y));
    }
    Ok(chart)
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", colour)
}

fn text(words: String, x: f64, y: f64) -> Text {
    Text::new(words).set("x", x).set("y", y)
}

#[cfg(test)]
mod tests {
    use super::super::results::tests::FORMAT_1;
    use super::*;

    #[test]
    fn a_tenfold_row_is_one_decade_long_and_its_name_stays_text() {
        let chart = draw(&crate::bench::results::tests::parse(FORMAT_1).unwrap())
            .unwrap()
            .to_string();
        assert!(chart.contains(r#"width="130" x="440""#), "{chart}");
        assert!(chart.contains("a&lt;b: small") && !chart.contains("large"));
    }
}
