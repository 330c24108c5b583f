//! Finds a table's header, and what its columns hold.

use crate::scene::error::{SceneError, brief, suggestion};

/// Each column's name and unit.
#[rustfmt::skip]
pub const COLUMNS: [(&str, &str); 27] = [
    ("x", "m"), ("y", "m"), ("z", "m"),
    ("qx", ""), ("qy", ""), ("qz", ""), ("qw", ""),
    ("vx", "m/s"), ("vy", "m/s"), ("vz", "m/s"),
    ("wx", "rad/s"), ("wy", "rad/s"), ("wz", "rad/s"),
    ("radius", "m"), ("hx", "m"), ("hy", "m"), ("hz", "m"),
    ("density", "kg/m3"), ("mass", "kg"), ("friction", ""), ("restitution", ""), ("rolling_friction", ""),
    ("half_height", "m"), ("step", ""), ("shape", ""), ("world", ""), ("volume", "m3"),
];
/// Columns that hold labels, and are not read.
const LABELS: &[&str] =
    &["", "body", "entry", "time", "id", "index", "name", "label", "note", "notes", "comment", "comments", "remarks"];
/// The header is looked for in this many lines.
const TITLE_LINES: usize = 100;
const MOST_COLUMNS: usize = 1000;

/// A space, or what is left of the no-break space of an older encoding.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == char::REPLACEMENT_CHARACTER
}

/// Those that may follow a name with no brackets, as in `x_m` or `vx m/s`.
const UNITS: [&str; 13] = ["m", "cm", "mm", "um", "µm", "μm", "kg", "g", "s", "m3", "m/s", "rad/s", "kg/m3"];

/// A heading such as `Radius (mm)` or `radius_mm`, as its name and its unit.
fn heading(cell: &str) -> (String, String) {
    let cell = cell.trim_matches(is_blank).trim_matches(['"', '#', ' ']).to_lowercase();
    // The only letters in a unit that an older encoding garbles are the µ of µm and the ³ of m³.
    let cell = cell.replace("\u{fffd}m", "µm").replace("m\u{fffd}", "m3").replace('³', "3").replace('^', "");
    let unit_of = |text: &str| text.trim_matches([')', ']', ' ']).replace([' ', '_'], "/").replace("/per/", "/");
    let cuts = cell.match_indices(['_', ' ', '/']).take(8).map(|(at, _)| (&cell[..at], &cell[at + 1..]));
    let bare = || cuts.into_iter().find(|(_, rest)| UNITS.contains(&&*unit_of(rest)));
    let (name, unit) = cell.split_once(['(', '[']).or_else(bare).unwrap_or((&cell, ""));
    let name = name.trim_matches(|letter| is_blank(letter) || letter == '_');
    (name.replace([' ', '-'], "_"), unit_of(unit))
}

/// pandas calls a column with no heading `Unnamed: 0`.
fn is_nameless(cell: &str) -> bool {
    cell.trim_matches(is_blank).is_empty() || cell.starts_with("Unnamed: ")
}

/// The cells of a header that spaces part. A unit in brackets goes with the word before it, and NumPy begins with `#`.
pub fn spaced_headings<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut headings = Vec::<String>::new();
    for word in words.filter(|word| !matches!(*word, "" | "#")).take(2 * MOST_COLUMNS) {
        match headings.last_mut().filter(|_| word.starts_with(['(', '['])) {
            Some(last) => last.push_str(word),
            None => headings.push(word.to_owned()),
        }
    }
    headings
}

/// The column's index, and how many times its value a cell of this name holds.
fn column_named(name: &str) -> Option<(usize, f64)> {
    let (name, times) = match name {
        "r" => ("radius", 1.0),
        "diameter" => ("radius", 2.0),
        other => (other, 1.0),
    };
    Some((COLUMNS.iter().position(|column| column.0 == name)?, times))
}

/// `shape` and `world` do not count: they make no table by themselves, and are likely words in a title.
fn is_known(cell: &str) -> bool {
    cell.len() < 64
        && column_named(&heading(cell).0).is_some_and(|(index, _)| !matches!(COLUMNS[index].0, "shape" | "world"))
}

/// The column's index and the factor to SI, or `None` for one that is not read.
fn column(cell: &str) -> Result<Option<(usize, f64)>, String> {
    let (name, unit) = heading(cell);
    let Some((index, times)) = column_named(&name) else {
        let advice = || suggestion(&name, COLUMNS.iter().map(|column| column.0).chain(["diameter"]));
        let unknown = || format!("unknown column {:?}; {} (call it `note` to have it ignored)", brief(cell), advice());
        return if LABELS.contains(&&*name) || is_nameless(cell) { Ok(None) } else { Err(unknown()) };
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
    Ok(Some((index, factor * times)))
}

/// Where the header is.
pub struct Place {
    /// The number of lines above it, and of bytes.
    pub lines: usize,
    pub start: usize,
    pub delimiter: u8,
}

/// How many of a line's cells are the names of columns.
pub fn known_names(line: &str, delimiter: u8) -> usize {
    if delimiter == b' ' {
        // Any title has spaces, so here every word must be a heading.
        let headings = spaced_headings(line.split_whitespace());
        let is_header = headings.iter().all(|cell| cell.len() < 64 && column(cell).is_ok());
        return if is_header { headings.iter().filter(|cell| is_known(cell)).count() } else { 0 };
    }
    line.split(char::from(delimiter)).take(MOST_COLUMNS).filter(|cell| is_known(cell)).count()
}

/// The header is the line, and the delimiter the one, that give the most known names. A title may well have one.
pub fn find(text: &str, line_end: char) -> Result<Place, SceneError> {
    let (mut best, mut most, mut start) = (None, 0, 0);
    for (lines, line) in text.split_inclusive(line_end).take(TITLE_LINES).enumerate() {
        for delimiter in *b",;\t| " {
            let known = known_names(line, delimiter);
            if known > most {
                (best, most) = (Some(Place { lines, start, delimiter }), known);
            }
        }
        start += line.len();
    }
    best.ok_or_else(|| {
        let names = COLUMNS.map(|column| column.0).join(", ");
        SceneError::new(format!(
            "has no header: a line of names from {names}, parted by commas, semicolons, tabs or spaces"
        ))
    })
}

pub struct Header {
    /// By cell: its index in `COLUMNS` and its factor to SI, or `None` if it is not read.
    pub columns: Vec<Option<(usize, f64)>>,
    /// The cells that have no heading.
    pub nameless: Vec<usize>,
    /// The cells that a row must have, and those that it may fill.
    pub needed: usize,
    pub width: usize,
}

impl Header {
    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().flatten().any(|column| COLUMNS[column.0].0 == name)
    }

    pub fn new(headings: &[&str]) -> Result<Self, String> {
        if headings.len() > MOST_COLUMNS {
            return Err(format!("has {} columns, and the limit is {MOST_COLUMNS}", headings.len()));
        }
        let columns = headings.iter().copied().map(column).collect::<Result<Vec<_>, _>>()?;
        let used: Vec<_> = columns.iter().flatten().map(|column| column.0).collect();
        if let Some(&twice) = used.iter().find(|&index| used.iter().filter(|&other| other == index).count() > 1) {
            return Err(format!("has the column `{}` twice", COLUMNS[twice].0));
        }
        let needed = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let width =
            headings.iter().rposition(|cell| !cell.trim_matches(is_blank).is_empty()).map_or(0, |last| last + 1);
        let nameless = (0..headings.len()).filter(|&place| is_nameless(headings[place])).collect();
        Ok(Self { columns, nameless, needed, width })
    }
}
