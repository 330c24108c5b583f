//! What the earlier part of a resumed run wrote.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

/// The step and the time (s) at which a run is resumed.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub step: u64,
    pub time: f64,
}

/// The lines after the header, if it is a file that begins with that.
pub fn lines_after(
    path: &Path,
    header: &[u8],
) -> io::Result<Option<impl Iterator<Item = io::Result<Vec<u8>>> + use<>>> {
    if !path.is_file() {
        return Ok(None);
    }
    let (mut file, mut first) = (BufReader::new(File::open(path)?), Vec::new());
    file.by_ref().take(header.len() as u64).read_to_end(&mut first)?;
    Ok((first == header).then(|| file.split(b'\n')))
}

/// Copies the rows of a CSV file whose steps are below `end`, if it has this header and a row of `step`, and so is of the
/// same run. The result is the step of the last row that was copied, if there was one.
pub fn copy_rows(
    path: &Path,
    header: &[u8],
    step: u64,
    end: u64,
    output: &mut impl Write,
) -> io::Result<Option<Option<u64>>> {
    let step_of = |row: &[u8]| str::from_utf8(row.split(|&byte| byte == b',').next()?).ok()?.parse::<u64>().ok();
    let Some(mut rows) = lines_after(path, header)? else { return Ok(None) };
    if rows.find(|row| row.as_ref().map_or(true, |row| step_of(row) == Some(step))).transpose()?.is_none() {
        return Ok(None);
    }
    let mut last = None;
    for row in lines_after(path, header)?.into_iter().flatten() {
        let row = row?;
        if let Some(own) = step_of(&row).filter(|&own| own < end) {
            output.write_all(&row).and_then(|()| output.write_all(b"\n"))?;
            last = Some(own);
        }
    }
    Ok(Some(last))
}
