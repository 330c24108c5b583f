//! Heights from a grey PNG file or a NumPy array.

use std::io::Cursor;
use std::path::Path;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder};
use npyz::{DType, NpyFile, Order, TypeChar};

use super::files::Files;
use crate::Heightfield;
use crate::scene::error::SceneError;

/// Reads the values of a grey PNG file, from 0 to 1, or of a `.npy` file of two dimensions, row by row. With their number
/// of columns, they are for [`Shape::heightfield`](crate::Shape::heightfield).
pub fn read_heights(path: impl AsRef<Path>) -> Result<(Vec<f32>, usize), SceneError> {
    heights_from(&Files::default(), path.as_ref())
}

pub fn heights_from(files: &Files, path: &Path) -> Result<(Vec<f32>, usize), SceneError> {
    let read = || match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "png" => png(&files.read(path)?),
        Some(extension) if extension == "npy" => npy(&files.read(path)?),
        _ => Err(SceneError::new("a height map's name must end in .png or .npy")),
    };
    read().map_err(|error| error.in_file(path))
}

fn damaged(error: impl std::fmt::Display) -> SceneError {
    SceneError::new(format!("is cut short, damaged or of another format: {error}"))
}

fn check_counts(columns: u64, rows: u64) -> Result<usize, SceneError> {
    let [columns, rows] = [columns, rows].map(|count| usize::try_from(count).unwrap_or(usize::MAX));
    Heightfield::check_counts(columns, rows).map(|()| columns).map_err(|error| SceneError::new(format!("its {error}")))
}

fn png(bytes: &[u8]) -> Result<(Vec<f32>, usize), SceneError> {
    let decoder = PngDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let columns = check_counts(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    let picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    // Painting programs save grey pictures with three channels too.
    let greys = if picture.color().has_color() {
        let grey = |&[red, green, blue]: &[u16; 3]| (red == green && green == blue).then_some(red);
        let greys = picture.into_rgb16().as_chunks().0.iter().map(grey).collect::<Option<_>>();
        greys.ok_or_else(|| SceneError::new("has colours, and a height map must be grey"))?
    } else {
        picture.into_luma16().into_raw()
    };
    Ok((greys.into_iter().map(|grey| f32::from(grey) / f32::from(u16::MAX)).collect(), columns))
}

fn npy(bytes: &[u8]) -> Result<(Vec<f32>, usize), SceneError> {
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let &[rows, columns] = file.shape() else {
        return Err(SceneError::new(format!("has {} dimensions, and a height map has 2", file.shape().len())));
    };
    let (columns, rows, order) = (check_counts(columns, rows)?, rows as usize, file.order());
    let kind = if let DType::Plain(kind) = file.dtype() { Some((kind.type_char(), kind.size_field())) } else { None };
    macro_rules! read {
        ($($pattern:pat => $kind:ty),*) => {
            match kind {
                $(Some($pattern) => file.data::<$kind>().map_err(damaged)?.map(|value| value.map(|value| value as f32)).collect(),)*
                _ => return Err(SceneError::new("must hold integers, or floats of 32 or 64 bits")),
            }
        };
    }
    use TypeChar::{Float, Int, Uint};
    let values: std::io::Result<Vec<f32>> = read!(
        (Float, 4) => f32, (Float, 8) => f64, (Int, 1) => i8, (Int, 2) => i16, (Int, 4) => i32, (Int, 8) => i64,
        (Uint, 1) => u8, (Uint, 2) => u16, (Uint, 4) => u32, (Uint, 8) => u64
    );
    let values = values.map_err(damaged)?;
    let by_rows = || (0..rows * columns).map(|index| values[index % columns * rows + index / columns]).collect();
    Ok((if order == Order::Fortran { by_rows() } else { values }, columns))
}
