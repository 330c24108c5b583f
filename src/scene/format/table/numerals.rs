//! Numbers as spreadsheets write them, in any country.

use crate::scene::error::{SceneError, brief};

pub fn parse(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// Reads numbers, and holds a file to one decimal mark: with two, one of them might be grouping thousands.
#[derive(Default)]
pub struct Numerals {
    /// The mark, and the first line and cell that have it.
    first: Option<(char, usize, String)>,
    /// Whether some number shows that the mark does not group thousands.
    is_decimal: bool,
}

/// Whether it is like `2,500`, and unlike `0,500`, `2,50` or `2500,000`.
fn could_be_grouped(cell: &str, mark: char) -> bool {
    let (thousands, rest) = cell.trim_start_matches(['+', '-', '−']).split_once(mark).unwrap_or_default();
    let is_number = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_digit());
    (1..=3).contains(&thousands.len()) && !thousands.starts_with('0') && rest.len() == 3 && is_number(rest)
}

impl Numerals {
    pub fn read(&mut self, cell: &str, line: usize) -> Result<f64, String> {
        for mark in ['.', ','].into_iter().filter(|&mark| cell.contains(mark)) {
            let (first, first_line, _) = *self.first.get_or_insert_with(|| (mark, line, brief(cell)));
            if first != mark {
                return Err(format!(
                    "{:?} has a `{mark}`, and line {first_line} has `{first}` as its decimal mark; use one, and no thousands separators",
                    brief(cell)
                ));
            }
            self.is_decimal = self.is_decimal || !could_be_grouped(cell, mark);
        }
        parse(cell).ok_or_else(|| format!("{:?} is not a finite number", brief(cell)))
    }

    /// Refuses the file if every mark could have been grouping thousands, and is what files with this delimiter use for that.
    pub fn ambiguity(self, delimiter: u8) -> Option<SceneError> {
        let (mark, line, cell) = self.first?;
        let (grouping, number) = (if delimiter == b';' { '.' } else { ',' }, parse(&cell)?);
        let whole = cell.replace(mark, "");
        (mark == grouping && !self.is_decimal).then(|| {
            SceneError::at_line(
                line,
                format!(
                    "{cell:?} could mean {number} or {whole}: leave out the thousands separators, or add a decimal"
                ),
            )
        })
    }
}
