//! Finds the row of totals that a spreadsheet has under its data.

use super::Row;
use super::header::COLUMNS;
use crate::scene::error::SceneError;

pub const ADVICE: &str = "remove it, or change it if it is a body";
#[rustfmt::skip]
const WORDS: [&str; 21] = [
    "total", "totals", "subtotal", "sum", "average", "mean", "totale", "totaal", "totaux", "summe", "gesamt", "ergebnis",
    "gesamtergebnis", "mittelwert", "somme", "moyenne", "suma", "soma", "итого", "合计", "合計",
];

/// Such as `Total:`, or `Glass total`.
pub fn is_named_so(label: &str) -> bool {
    let last = label.trim_end_matches([':', ' ']).rsplit(' ').next().unwrap_or_default();
    last.starts_with(char::is_alphabetic) && WORDS.contains(&&*last.to_lowercase())
}

/// Tells such a row by its numbers, whatever its label.
#[derive(Default)]
pub struct Totals {
    pub rows: usize,
    sums: [f64; COLUMNS.len()],
    /// The last row's, if its mass and all its other numbers are the sums of those above.
    line: Option<usize>,
}

impl Totals {
    pub fn add(&mut self, row: &Row) {
        // Two rows add up to a third by chance, as 1 and 2 do, but that third does not then leave their columns empty.
        let has_gap = self.sums.iter().zip(&row.numbers).any(|(&sum, number)| sum != 0.0 && number.is_none());
        let mut is_total = self.rows >= if has_gap { 2 } else { 3 };
        for (sum, number) in self.sums.iter_mut().zip(&row.numbers).filter_map(|(sum, number)| Some((sum, (*number)?)))
        {
            is_total &= (number - *sum).abs() <= 1e-3 * sum.abs();
            *sum += number;
        }
        self.line = (is_total && row.get("mass").is_some_and(|mass| mass > 0.0)).then_some(row.line);
        self.rows += 1;
    }

    pub fn ambiguity(&self) -> Option<SceneError> {
        self.line.map(|line| SceneError::at_line(line, format!("has the totals of the rows above it; {ADVICE}")))
    }
}
