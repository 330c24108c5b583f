//! Tables of numbers, as spreadsheets save them. A row is read, or refused, or skipped as `docs/scenes.md` says.

mod header;
mod numerals;

use csv::StringRecord;
use header::{COLUMNS, Header, is_blank};
use numerals::Numerals;

use super::form::{Form, form_named};
use super::text;
use super::values::Numbers;
use crate::scene::error::SceneError;

/// The columns that a run has always written. It now writes more after them.
const STATES: &str = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,radius,hx,hy,hz,mass";

#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// By `COLUMNS`.
    numbers: [Option<f64>; COLUMNS.len()],
    pub form: Option<Form>,
    pub line: usize,
}

impl Row {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.numbers[COLUMNS.iter().position(|column| column.0 == name)?]
    }

    /// `base`, with each part replaced that has a number.
    pub fn over<const N: usize>(&self, names: [&str; N], base: [f64; N]) -> [f64; N] {
        std::array::from_fn(|index| self.get(names[index]).unwrap_or(base[index]))
    }
}

/// The value of a key that a row's cells can replace.
pub trait Cells<const N: usize>: Sized {
    /// `None` if the row has none of these columns. `own` has the parts that it lacks.
    fn over(row: &Row, columns: [&str; N], own: Option<Self>) -> Option<Self>;
}

impl Cells<1> for f32 {
    fn over(row: &Row, [column]: [&str; 1], _: Option<Self>) -> Option<Self> {
        row.get(column).map(|number| number as f32)
    }
}

impl<const N: usize> Cells<N> for Numbers<N> {
    fn over(row: &Row, columns: [&str; N], own: Option<Self>) -> Option<Self> {
        // A vector of zeros, or a quaternion that does not turn.
        let base = own.map_or(std::array::from_fn(|part| f64::from(part == 3)), |own| own.0);
        columns.iter().any(|column| row.get(column).is_some()).then(|| Self(row.over(columns, base)))
    }
}

/// Whether the table is the states that a run wrote, with no column added or taken away.
pub fn is_states(text: &str) -> bool {
    matches!(
        text.lines().next().and_then(|header| header.strip_prefix(STATES)),
        Some("" | ",shape" | ",shape,entry,world")
    )
}

/// Whether a row begins with `#`, and that is not how a spreadsheet shows a failed cell, as in `#REF!`, `#N/A` or `####`.
fn is_comment(cells: &[&str]) -> bool {
    let Some(text) = cells[0].strip_prefix('#') else { return false };
    let is_code = text.starts_with(|first: char| first == '#' || first.is_uppercase() || "¡¿".contains(first))
        && !text.contains(|letter: char| letter.is_lowercase() || letter == ' ');
    let has_numbers = cells[1..].iter().any(|cell| cell.contains(|letter: char| letter.is_ascii_digit()));
    !(is_code && (has_numbers || text.ends_with(['!', '?']) || text == "N/A"))
}

/// Which of a record's lines, from 0, opens a quote that takes in later lines and is not closed as a cell's should be.
/// The CSV reader lets that pass. `raw` is the text from the record's start.
fn open_quote(record: &StringRecord, raw: &str, line_end: char, delimiter: char) -> Option<usize> {
    let mut lines = 0;
    for cell in record.iter().filter(|cell| cell.contains(line_end)) {
        let has_more = cell.trim_end().contains(line_end);
        let ends_cell = |rest: &str| {
            rest.trim_start_matches(' ').chars().next().is_none_or(|next| [delimiter, '\r', '\n'].contains(&next))
        };
        let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
        if has_more && !raw.split_once(&quoted).is_some_and(|(_, rest)| ends_cell(rest)) {
            return Some(lines);
        }
        lines += cell.matches(line_end).count();
    }
    None
}

struct Reader {
    header: Header,
    delimiter: char,
    numerals: Numerals,
    /// The first of each kind.
    doubts: Vec<SceneError>,
}

impl Reader {
    fn doubt(&mut self, line: usize, cause: &str) {
        if self.doubts.iter().all(|doubt| doubt.cause != cause) {
            self.doubts.push(SceneError::at_line(line, cause));
        }
    }

    /// Whether text that is not read has a number in every column that is.
    fn looks_like_a_row(&self, text: &str) -> bool {
        let cells: Vec<_> = text.split(self.delimiter).collect();
        let is_number = |cell: &str| numerals::parse(cell.trim().trim_matches('"')).is_some();
        cells.len() >= self.header.needed.max(2)
            && cells.iter().zip(&self.header.columns).all(|(cell, column)| column.is_none() || is_number(cell))
    }

    /// Looks for rows in the lines above the header.
    fn check_title(&mut self, title: &str, line_end: char) -> Result<(), SceneError> {
        let lines: Vec<_> = title.split(line_end).map(str::trim).collect();
        let delimiter = self.delimiter;
        let cells = |line| str::split(line, delimiter).filter(|cell| !cell.trim().is_empty());
        for (number, pair) in (1..).zip(lines.windows(2)) {
            let names = header::known_names(pair[0], delimiter as u8);
            if names >= 2 && cells(pair[1]).filter_map(|cell| numerals::parse(cell.trim())).count() >= names {
                let cause =
                    format!("begins a table, and line {} begins another; give each a file of its own", lines.len());
                return Err(SceneError::at_line(number, cause));
            }
        }
        if let Some(index) = lines.iter().position(|line| self.looks_like_a_row(line)) {
            self.doubt(index + 1, "looks like a row, but is above the header, and is not read");
        }
        Ok(())
    }

    /// `None` for one that is skipped.
    fn row(&mut self, record: &StringRecord, line: usize, line_end: char) -> Result<Option<Row>, String> {
        let cells: Vec<_> = record.iter().map(str::trim).collect();
        if cells.iter().any(|cell| cell.split(line_end).skip(1).any(|inner| self.looks_like_a_row(inner))) {
            self.doubt(line, "has a quoted cell that takes in later lines, which look like rows and are not read");
        }
        if is_comment(&cells) {
            if self.header.columns[0].is_none() && self.looks_like_a_row(&cells.join(&self.delimiter.to_string())) {
                self.doubt(line, "is skipped as a comment, as its label begins with `#`");
            }
            return Ok(None);
        }
        let is_empty = |cell: &&str| cell.chars().all(is_blank);
        let Header { needed, width, .. } = self.header;
        if !cells.iter().all(is_empty) && (cells.len() < needed || !cells.iter().skip(width).all(is_empty)) {
            let has_commas = self.delimiter == ',' && cells.len() > width;
            let hint = if has_commas { "; with decimal commas, part the cells by semicolons" } else { "" };
            return Err(format!("has {} cells, and the header has {width}{hint}", cells.len()));
        }
        let mut row = Row { line, ..Row::default() };
        for (place, whole) in cells.into_iter().enumerate() {
            let Some(&Some((index, factor))) = self.header.columns.get(place) else { continue };
            let (cell, name) = (whole.trim_matches(is_blank), COLUMNS[index].0);
            if cell.len() < whole.len() {
                self.doubt(
                    line,
                    "has a letter beside a number that is not UTF-8, and is taken for a space; save it as UTF-8",
                );
            }
            let in_column = |cause: String| format!("in column `{name}`, {cause}");
            match name {
                _ if cell.is_empty() => {}
                "shape" => row.form = Some(form_named(cell).map_err(in_column)?),
                _ => row.numbers[index] = Some(self.numerals.read(cell, line).map_err(in_column)? / factor),
            }
        }
        Ok(Some(row).filter(|row| row.form.is_some() || row.numbers.iter().any(Option::is_some)))
    }
}

/// Calls `take` with each row that has a value. Its complaint gets the row's line. The result is what could have been
/// read in another way.
pub fn read(text: &str, mut take: impl FnMut(&Row) -> Result<(), String>) -> Result<Vec<SceneError>, SceneError> {
    let line_end = text::line_end(text);
    let header::Place { lines, start, delimiter } = header::find(text, line_end)?;
    let (title, rest) = text.split_at(start);
    let mut records =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(rest.as_bytes());
    let (mut line, mut counted) = (lines + 1, 0);
    let mut next = |record: &mut StringRecord| {
        if !records.read_record(record).map_err(|error| SceneError::new(error.to_string()))? {
            return Ok(None);
        }
        // The reader's own count of lines leaves out empty ones.
        let raw =
            rest[record.position().map_or(0, |position| position.byte() as usize)..].trim_start_matches(['\r', '\n']);
        line += rest[counted..rest.len() - raw.len()].matches(line_end).count();
        counted = rest.len() - raw.len();
        match open_quote(record, raw, line_end, delimiter.into()) {
            Some(later) => Err(SceneError::at_line(
                line + later,
                "has a quote that is not closed, which would hide the rows after it",
            )),
            None => Ok(Some(line)),
        }
    };

    let mut record = StringRecord::new();
    next(&mut record)?;
    let header =
        Header::new(&record.iter().collect::<Vec<_>>()).map_err(|cause| SceneError::at_line(lines + 1, cause))?;
    let mut reader = Reader { header, delimiter: delimiter.into(), numerals: Numerals::default(), doubts: Vec::new() };
    reader.check_title(title, line_end)?;
    while let Some(line) = next(&mut record)? {
        let taken = reader.row(&record, line, line_end).and_then(|row| row.as_ref().map_or(Ok(()), &mut take));
        taken.map_err(|cause| SceneError::at_line(line, cause))?;
    }
    reader.doubts.extend(reader.numerals.doubt(delimiter));
    Ok(reader.doubts)
}
