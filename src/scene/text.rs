//! Reads a text file as editors save it: UTF-8 or UTF-16, with or without a byte order mark.

use std::io::Read;
use std::path::Path;

use super::SceneError;

/// Room for about two million bodies written out one by one.
const MOST_BYTES: u64 = 512 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, SceneError> {
    let unreadable = |error: std::io::Error| SceneError::new(format!("cannot be read: {error}"));
    let too_large = || SceneError::new(format!("is larger than the limit of {} MiB", MOST_BYTES >> 20));
    let file = std::fs::File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MOST_BYTES {
        return Err(too_large());
    }
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MOST_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<String, SceneError> {
    decode(read_bytes(path)?, false)
}

/// With `is_numbers`, text in an older encoding passes too: only its labels are garbled, and those are not used.
pub fn decode(bytes: Vec<u8>, is_numbers: bool) -> Result<String, SceneError> {
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ if is_numbers && str::from_utf8(&bytes).is_err() => bytes.into_iter().map(char::from).collect(),
        _ => String::from_utf8(bytes).map_err(|error| {
            let line =
                1 + error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            SceneError { line: Some(line), ..SceneError::new("is not UTF-8 or UTF-16 text: save it as UTF-8") }
        })?,
    };
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, SceneError> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok()
        .filter(|_| rest.is_empty())
        .ok_or_else(|| SceneError::new("begins as UTF-16 text but is not: save it as UTF-8"))
}
