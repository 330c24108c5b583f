//! Tables of numbers, as spreadsheets save them. What could be read in two ways is refused.
//! `docs/scenes.md` says which rows are skipped.

mod header;
mod numerals;
mod totals;

use std::borrow::Cow;

use csv::StringRecord;
use header::{COLUMNS, Header, is_blank};
use numerals::Numerals;
use totals::Totals;

use super::form::{Form, form_named};
use super::text;
use super::values::Numbers;
use crate::scene::error::{SceneError, brief};

/// The columns that a run has always written. It now writes more after them.
const STATES: &str = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,radius,hx,hy,hz,mass";

#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// By `COLUMNS`.
    numbers: [Option<f64>; COLUMNS.len()],
    pub form: Option<Form>,
    /// That of a run's states.
    pub entry: Option<usize>,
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
        Some("" | ",shape" | ",shape,entry,world" | ",shape,entry,world,volume")
    )
}

/// Whether a row begins with `#`, and that is not how a spreadsheet shows a failed cell, as in `#REF!`, `#NV` or `####`.
/// A row has at least `needed` cells.
fn is_comment(cells: &[&str], needed: usize) -> bool {
    let Some(text) = cells.first().and_then(|first| first.strip_prefix('#')) else { return false };
    let is_code = text.starts_with(|first: char| first == '#' || first.is_uppercase() || "¡¿".contains(first))
        && !text.contains(|letter: char| letter.is_lowercase() || letter == ' ');
    let has_numbers = cells[1..].iter().any(|cell| cell.contains(|letter: char| letter.is_ascii_digit()));
    let is_repeated = text.starts_with(char::is_alphabetic) && cells.get(1) == cells.first();
    !(is_repeated || is_code && (has_numbers || cells.len() >= needed || text.ends_with(['!', '?']) || text == "N/A"))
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
        // A quote that fills its cell is a ditto mark.
        let is_ditto =
            cell.trim_start_matches([' ', '\r']).starts_with([delimiter, line_end]) && !cell.trim().is_empty();
        if is_ditto || has_more && !raw.split_once(&quoted).is_some_and(|(_, rest)| ends_cell(rest)) {
            return Some(lines);
        }
        lines += cell.matches(line_end).count();
    }
    None
}

struct Reader {
    header: Header,
    /// The cell that has the `entry` of a run's states.
    entry: Option<usize>,
    delimiter: char,
    numerals: Numerals,
    totals: Totals,
}

impl Reader {
    /// Spaces part cells however many there are.
    fn cells<'a>(&self, all: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        all.map(str::trim).filter(|cell| self.delimiter != ' ' || !cell.is_empty()).collect()
    }

    /// Whether text that is not read has numbers in the columns that are, and nothing else.
    fn looks_like_a_row(&self, text: &str) -> bool {
        let cells = self.cells(text.split(self.delimiter));
        let read = cells.iter().zip(&self.header.columns).filter(|(cell, column)| column.is_some() && !cell.is_empty());
        let mut numbers = read.map(|(cell, _)| numerals::parse(cell.trim_matches('"'))).peekable();
        cells.len() >= self.header.needed.max(2) && numbers.peek().is_some() && numbers.all(|number| number.is_some())
    }

    /// Numbers under no heading may be anything, unless they are an index such as pandas puts first.
    fn check_nameless(&self, cells: &[&str]) -> Result<(), String> {
        let header = &self.header;
        for (rank, &place) in header.nameless.iter().enumerate() {
            let Some(number) = cells.get(place).and_then(|cell| numerals::parse(cell)) else { continue };
            let could_be_x = !header.has("x") && (header.has("y") || header.has("z"));
            let counts_rows = [0.0, 1.0].contains(&(number - self.totals.rows as f64));
            if place != rank || number.fract() != 0.0 || (could_be_x && !counts_rows) {
                let advice = "give it one, or call it `note` to have it ignored";
                return Err(format!("has a number in column {}, which has no heading; {advice}", place + 1));
            }
        }
        Ok(())
    }

    /// Looks for rows in the lines above the header.
    fn check_title(&self, title: &str, line_end: char) -> Result<(), SceneError> {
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
            return Err(SceneError::at_line(
                index + 1,
                "looks like a row, but is above the header; move it, or begin it with `#`",
            ));
        }
        Ok(())
    }

    /// `None` for one that is skipped.
    fn row(&mut self, record: &StringRecord, line: usize, line_end: char) -> Result<Option<Row>, String> {
        let cells = self.cells(record.iter());
        if cells.iter().any(|cell| cell.split(line_end).skip(1).any(|inner| self.looks_like_a_row(inner))) {
            return Err("has a quoted cell that takes in later lines, which look like rows".into());
        }
        if is_comment(&cells, self.header.needed) {
            if self.header.columns[0].is_none() && self.looks_like_a_row(&cells.join(&self.delimiter.to_string())) {
                return Err("could be a row or a comment, as its label begins with `#`; remove that, or the row".into());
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
        self.check_nameless(&cells)?;
        let entry = self.entry.and_then(|place| cells.get(place)?.parse().ok());
        let (mut row, mut total) = (Row { line, entry, ..Row::default() }, None);
        for (place, whole) in cells.into_iter().enumerate() {
            let Some(&Some((index, factor))) = self.header.columns.get(place) else {
                total = total.or(totals::is_named_so(whole).then_some(whole));
                continue;
            };
            let (cell, name) = (whole.trim_matches(is_blank), COLUMNS[index].0);
            if cell.len() < whole.len() {
                return Err(
                    "has a letter beside a number that is not UTF-8, and may be a sign or a space; save it as UTF-8"
                        .into(),
                );
            }
            let in_column = |cause: String| format!("in column `{name}`, {cause}");
            match name {
                _ if cell.is_empty() => {}
                "shape" => row.form = Some(form_named(cell).map_err(in_column)?),
                _ => row.numbers[index] = Some(self.numerals.read(cell, line).map_err(in_column)? / factor),
            }
        }
        if row.form.is_none() && row.numbers.iter().all(Option::is_none) {
            return Ok(None);
        } else if let Some(label) = total {
            return Err(format!("is labelled {:?}, and so may be no body; {}", brief(label), totals::ADVICE));
        }
        self.totals.add(&row);
        Ok(Some(row))
    }
}

/// Calls `take` with each row that has a value. Its complaint gets the row's line.
pub fn read(text: &str, mut take: impl FnMut(&Row) -> Result<(), String>) -> Result<(), SceneError> {
    let line_end = text::line_end(text);
    let header::Place { lines, start, delimiter } = header::find(text, line_end)?;
    let (title, rest) = text.split_at(start);
    let rest: &str = &if delimiter == b' ' { Cow::Owned(rest.replace('\t', " ")) } else { rest.into() };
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
                "has a ditto mark, or a quote that is not closed, which would hide the rows after it",
            )),
            None => Ok(Some(line)),
        }
    };

    let mut record = StringRecord::new();
    next(&mut record)?;
    let headings = if delimiter == b' ' {
        header::spaced_headings(record.iter())
    } else {
        record.iter().map(Into::into).collect()
    };
    let headings: Vec<_> = headings.iter().map(String::as_str).collect();
    let mut reader = Reader {
        header: Header::new(&headings).map_err(|cause| SceneError::at_line(lines + 1, cause))?,
        entry: headings.iter().position(|&heading| heading == "entry"),
        delimiter: delimiter.into(),
        numerals: Numerals::default(),
        totals: Totals::default(),
    };
    reader.check_title(title, line_end)?;
    while let Some(line) = next(&mut record)? {
        let taken = reader.row(&record, line, line_end).and_then(|row| row.as_ref().map_or(Ok(()), &mut take));
        taken.map_err(|cause| SceneError::at_line(line, cause))?;
    }
    reader.numerals.ambiguity(delimiter).or(reader.totals.ambiguity()).map_or(Ok(()), Err)
}
