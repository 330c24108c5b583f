//! One `.vtu` file, with its arrays appended raw.
//!
//! `vtkio` cannot write it: its XML has no field data, which holds the time step and the conventions, and it builds each
//! file whole in memory, in base64.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use bytemuck::{Pod, cast_slice};

use crate::Settings;
use crate::export::conventions;
use crate::export::frame::SHAPES;

pub struct Array {
    name: &'static str,
    kind: &'static str,
    width: usize,
    tuples: usize,
    bytes: Vec<u8>,
}

pub fn array<T: Pod, const WIDTH: usize>(
    name: &'static str,
    kind: &'static str,
    values: impl Iterator<Item = [T; WIDTH]>,
) -> Array {
    let values: Vec<_> = values.collect();
    Array { name, kind, width: WIDTH, tuples: values.len(), bytes: cast_slice(values.as_flattened()).to_vec() }
}

#[derive(Default)]
pub struct Grid {
    pub points: Vec<[f64; 3]>,
    /// Each cell is the next so many points: 1 for a vertex, 2 for a line, 3 for a triangle.
    pub corners: i64,
    pub point_data: Vec<Array>,
    pub cell_data: Vec<Array>,
}

pub fn write_grid(
    path: &Path,
    settings: &Settings,
    Grid { points, corners, point_data, cell_data }: Grid,
) -> io::Result<()> {
    // meshio cannot read a grid with no cells, so one with no points gets a polygon with no corners.
    let (count, corners) = (points.len() as i64, if points.is_empty() { 0 } else { corners });
    let (cells, cell_type) = match corners {
        0 => (1, 7u8),
        1 => (count, 1),
        2 => (count / 2, 3),
        _ => (count / 3, 5),
    };
    let about = format!("{} Shapes are {SHAPES}.", conventions(settings.up()));
    let fields = vec![
        array("time_step", "Float64", [[settings.time_step()]].into_iter()),
        // Nor can it read strings.
        array("conventions", "UInt8", about.bytes().map(|byte| [byte])),
    ];
    let cell_arrays = vec![
        array("connectivity", "Int64", (0..count).map(|point| [point])),
        array("offsets", "Int64", (1..=cells).map(|cell| [cell * corners])),
        array("types", "UInt8", (0..cells).map(|_| [cell_type])),
    ];
    let sections = [
        ("FieldData", fields),
        ("PointData", point_data),
        ("CellData", if count == 0 { Vec::new() } else { cell_data }),
        ("Points", vec![array("position", "Float64", points.into_iter())]),
        ("Cells", cell_arrays),
    ];

    let mut file = BufWriter::new(File::create(path)?);
    let order = if cfg!(target_endian = "little") { "LittleEndian" } else { "BigEndian" };
    writeln!(
        file,
        r#"<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{order}" header_type="UInt64"><UnstructuredGrid>"#
    )?;
    // The data lie in the opposite order to their tags. meshio renumbers the offsets one by one, and takes the first
    // tag that has the next, which must not be one that it has renumbered.
    let all = || sections.iter().flat_map(|section| &section.1);
    let mut offset: usize = all().map(|array| 8 + array.bytes.len()).sum();
    for (section, arrays) in &sections {
        writeln!(file, "<{section}>")?;
        for Array { name, kind, width, tuples, bytes } in arrays {
            offset -= 8 + bytes.len();
            writeln!(
                file,
                r#"<DataArray type="{kind}" Name="{name}" NumberOfComponents="{width}" NumberOfTuples="{tuples}" format="appended" offset="{offset}"/>"#
            )?;
        }
        writeln!(file, "</{section}>")?;
        if *section == "FieldData" {
            writeln!(file, r#"<Piece NumberOfPoints="{count}" NumberOfCells="{cells}">"#)?;
        }
    }
    write!(file, "</Piece></UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_")?;
    for Array { bytes, .. } in all().rev() {
        file.write_all(&(bytes.len() as u64).to_ne_bytes()).and_then(|()| file.write_all(bytes))?;
    }
    writeln!(file, "\n</AppendedData></VTKFile>")?;
    file.flush()
}
