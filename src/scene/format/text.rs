//! A file's bytes as text: UTF-8, or UTF-16 with a byte order mark.

use std::borrow::Cow;

use crate::scene::error::SceneError;

/// The text, and whether it had bytes of an older encoding, which become U+FFFD. Tables and meshes are numbers, and
/// lose only letters of their labels that way.
pub fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), SceneError> {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    if text.chars().take(2).any(|letter| letter == '\0') {
        return Err(SceneError::new("is not text, or is UTF-16 with no byte order mark: save it as UTF-8"));
    }
    Ok((text, is_garbled))
}

/// The number of the line that holds this byte, from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// What ends the text's lines: a carriage return, if it has no line feed.
pub fn line_end(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

/// A file in which every letter matters.
pub fn decode_whole(bytes: &[u8]) -> Result<String, SceneError> {
    match decode(bytes)? {
        (text, false) => Ok(text.into_owned()),
        (text, true) => {
            let line = line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            Err(SceneError::at_line(line, "is not UTF-8 or UTF-16 text: save it as UTF-8"))
        }
    }
}
