//! Tables of numbers, as spreadsheets save them.

use super::SceneError;
use super::error::{brief, suggestion};

/// Each column's name and unit.
#[rustfmt::skip]
pub const COLUMNS: [(&str, &str); 24] = [
    ("x", "m"), ("y", "m"), ("z", "m"),
    ("qx", ""), ("qy", ""), ("qz", ""), ("qw", ""),
    ("vx", "m/s"), ("vy", "m/s"), ("vz", "m/s"),
    ("wx", "rad/s"), ("wy", "rad/s"), ("wz", "rad/s"),
    ("radius", "m"), ("hx", "m"), ("hy", "m"), ("hz", "m"),
    ("density", "kg/m3"), ("mass", "kg"), ("friction", ""), ("restitution", ""), ("rolling_friction", ""),
    ("half_height", "m"), ("step", ""),
];
/// Columns that hold labels, and are not read.
const LABELS: &[&str] =
    &["", "body", "time", "id", "index", "name", "label", "note", "notes", "comment", "comments", "remarks"];
/// The header is looked for in this many lines.
const TITLE_LINES: usize = 100;
const MOST_COLUMNS: usize = 1000;

/// One row's numbers, by `COLUMNS`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row([Option<f64>; COLUMNS.len()]);

impl Row {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0[COLUMNS.iter().position(|column| column.0 == name)?]
    }

    /// `base`, with each part replaced that has a number.
    pub fn over<const N: usize>(&self, names: [&str; N], base: [f64; N]) -> [f64; N] {
        std::array::from_fn(|index| self.get(names[index]).unwrap_or(base[index]))
    }
}

fn fault(line: usize, cause: String) -> SceneError {
    SceneError { line: Some(line), ..SceneError::new(cause) }
}

/// A heading such as `Radius (mm)`, as its name and its unit.
fn heading(cell: &str) -> (String, String) {
    let cell = cell.trim().trim_matches(['"', '#', ' ']).to_lowercase();
    let (name, unit) = cell.split_once(['(', '[']).unwrap_or((&cell, ""));
    (name.trim().replace([' ', '-'], "_"), unit.trim_matches([')', ']', ' ']).replace('³', "3").replace('^', ""))
}

fn is_known(cell: &str) -> bool {
    cell.len() < 64 && COLUMNS.iter().any(|column| column.0 == heading(cell).0)
}

/// The column's index and the factor to SI, or `None` for one that is not read.
fn column(cell: &str) -> Result<Option<(usize, f64)>, String> {
    let (name, unit) = heading(cell);
    let Some(index) = COLUMNS.iter().position(|column| column.0 == name) else {
        let advice = || suggestion(&name, COLUMNS.iter().map(|column| column.0));
        let unknown = || format!("unknown column {:?}; {} (call it `note` to have it ignored)", brief(cell), advice());
        return if LABELS.contains(&&*name) { Ok(None) } else { Err(unknown()) };
    };
    let factor = match (COLUMNS[index].1, &*unit) {
        (_, "" | "-") => 1.0,
        (own, given) if own == given => 1.0,
        ("m", "cm") => 100.0,
        ("m", "mm") | ("kg", "g") => 1000.0,
        ("m", "um" | "µm" | "μm") => 1e6,
        (own, _) => {
            return Err(format!("the column {:?} is in a unit that is not known; give it in {own:?}", brief(cell)));
        }
    };
    Ok(Some((index, factor)))
}

/// Reads numbers, and holds a file to one decimal mark: with two, one of them might be grouping thousands.
#[derive(Default)]
struct Numerals {
    mark: Option<(char, usize)>,
}

impl Numerals {
    fn read(&mut self, cell: &str, line: usize) -> Result<f64, String> {
        for mark in ['.', ','].into_iter().filter(|&mark| cell.contains(mark)) {
            let (first, first_line) = *self.mark.get_or_insert((mark, line));
            if first != mark {
                return Err(format!(
                    "{:?} has a `{mark}`, and line {first_line} has `{first}` as its decimal mark; use one, and no thousands separators",
                    brief(cell)
                ));
            }
        }
        let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
        parsed
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| format!("{:?} is not a finite number", brief(cell)))
    }
}

/// Whether a row begins with `#`, and that is not how a spreadsheet shows a failed cell, as in `#REF!`, `#N/A` or `####`.
fn is_comment(record: &csv::StringRecord) -> bool {
    let Some(text) = record[0].strip_prefix('#') else { return false };
    let is_code = text.starts_with(|first: char| first == '#' || first.is_uppercase() || "¡¿".contains(first))
        && !text.contains(|letter: char| letter.is_lowercase() || letter == ' ');
    let has_numbers = record.iter().skip(1).any(|cell| cell.contains(|letter: char| letter.is_ascii_digit()));
    !(is_code && (has_numbers || text.ends_with(['!', '?']) || text == "N/A"))
}

/// Calls `take` with each row that has a number. Its complaint gets the row's line.
pub fn read(text: &str, mut take: impl FnMut(&Row) -> Result<(), String>) -> Result<(), SceneError> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    // The header is the line, and the delimiter the one, that give the most known names. A title may well have one.
    let (mut header, mut start) = ((0, 0, 0, b','), 0);
    for (number, line) in text.split_inclusive(line_end).take(TITLE_LINES).enumerate() {
        for delimiter in *b",;\t|" {
            let known = line.split(char::from(delimiter)).take(MOST_COLUMNS).filter(|cell| is_known(cell)).count();
            header = if known > header.0 { (known, number, start, delimiter) } else { header };
        }
        start += line.len();
    }
    let (1.., title_lines, start, delimiter) = header else {
        let names = COLUMNS.map(|column| column.0).join(", ");
        return Err(SceneError::new(format!(
            "has no header: a line of names from {names}, parted by commas, semicolons or tabs"
        )));
    };

    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(&text.as_bytes()[start..]);
    let unreadable = |error: csv::Error| SceneError::new(error.to_string());
    let headings = reader.headers().map_err(unreadable)?.clone();
    if headings.len() > MOST_COLUMNS {
        return Err(fault(title_lines + 1, format!("has {} columns, and the limit is {MOST_COLUMNS}", headings.len())));
    }
    let columns =
        headings.iter().map(column).collect::<Result<Vec<_>, _>>().map_err(|cause| fault(title_lines + 1, cause))?;
    let used: Vec<_> = columns.iter().flatten().map(|column| column.0).collect();
    if let Some(&twice) = used.iter().find(|&index| used.iter().filter(|&other| other == index).count() > 1) {
        return Err(fault(title_lines + 1, format!("has the column `{}` twice", COLUMNS[twice].0)));
    }
    let needed = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let width =
        headings.iter().collect::<Vec<_>>().iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);

    let (mut record, mut numerals, mut line, mut counted) =
        (csv::StringRecord::new(), Numerals::default(), title_lines + 1, start);
    while reader.read_record(&mut record).map_err(unreadable)? {
        // The reader's own count of lines leaves out empty ones.
        let after = start + record.position().map_or(0, |position| position.byte() as usize);
        let begin = text.len() - text[after..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..begin].matches(line_end).count();
        counted = begin;
        if record.iter().all(str::is_empty) || is_comment(&record) {
            continue;
        }
        if record.len() < needed || record.iter().skip(width).any(|cell| !cell.is_empty()) {
            let hint = if delimiter == b',' && record.len() > width {
                "; with decimal commas, part the cells by semicolons"
            } else {
                ""
            };
            return Err(fault(line, format!("has {} cells, and the header has {width}{hint}", record.len())));
        }
        let mut row = Row::default();
        for (cell, (index, factor)) in
            record.iter().zip(&columns).filter_map(|(cell, &column)| Some((cell, column.filter(|_| !cell.is_empty())?)))
        {
            let number = numerals
                .read(cell, line)
                .map_err(|cause| fault(line, format!("in column `{}`, {cause}", COLUMNS[index].0)))?;
            row.0[index] = Some(number / factor);
        }
        if row.0.iter().any(Option::is_some) {
            take(&row).map_err(|cause| fault(line, cause))?;
        }
    }
    Ok(())
}
