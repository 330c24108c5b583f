//! Values in USD's text form.

use std::fmt::Display;
use std::io::{self, Write};

pub fn list<T: Display>(output: &mut impl Write, items: impl IntoIterator<Item = T>) -> io::Result<()> {
    write!(output, "[")?;
    items
        .into_iter()
        .enumerate()
        .try_for_each(|(index, item)| write!(output, "{}{item}", if index == 0 { "" } else { ", " }))?;
    write!(output, "]")
}

pub fn tuple<const N: usize>(parts: [f32; N]) -> String {
    format!("({})", parts.map(|part| format!("{part:?}").replace("NaN", "nan")).join(", "))
}

/// Any text, as a string that reads back the same. USD's strings end at a null, which is therefore replaced.
pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\0' => char::REPLACEMENT_CHARACTER.into(),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// The nearest that every reader takes for a prim's name.
pub fn identifier(text: &str) -> String {
    let kept = text.chars().take(48).map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    text.starts_with(|letter: char| letter.is_ascii_digit()).then_some('_').into_iter().chain(kept).collect()
}
