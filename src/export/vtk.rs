//! VTK's XML files, for ParaView: a `.pvd` series of `.vtu` files. Each step has the bodies as points, and the scenery
//! as triangles.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, cast_slice};
use glam::{DVec3, Quat, Vec3};

use super::frame::{Row, SHAPES};
use super::{AtomicFile, CONVENTIONS, CompleteFiles, Format, Frame};
use crate::atomic_file::{folder_of, temporary_prefix};

#[derive(Debug)]
pub struct Vtk {
    series: AtomicFile,
    series_path: PathBuf,
    /// The last step alone, if a `.vtu` file was asked for.
    single: Option<AtomicFile>,
    folder: PathBuf,
    /// Where the steps' files wait until the end.
    staging: tempfile::TempDir,
    last: String,
    /// What the scenery was when it was last written, and the name of that file.
    scenery: (u64, String),
}

struct Array {
    name: &'static str,
    kind: &'static str,
    width: usize,
    tuples: usize,
    bytes: Vec<u8>,
}

fn array<T: Pod, const WIDTH: usize>(
    name: &'static str,
    kind: &'static str,
    values: impl Iterator<Item = [T; WIDTH]>,
) -> Array {
    let values: Vec<_> = values.collect();
    Array { name, kind, width: WIDTH, tuples: values.len(), bytes: cast_slice(values.as_flattened()).to_vec() }
}

fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if "&<>\"'".contains(c) || c.is_control() { format!("&#{};", u32::from(c)) } else { c.into() })
        .collect()
}

/// Each cell is the next `corners` points: 1 for a vertex, 3 for a triangle.
fn write_grid(path: &Path, frame: &Frame<'_>, points: Vec<[f64; 3]>, corners: i64, data: Vec<Array>) -> io::Result<()> {
    // meshio cannot read a grid with no cells, so one with no points gets a polygon with no corners.
    let (count, corners) = (points.len() as i64, if points.is_empty() { 0 } else { corners });
    let (cells, cell_type) = match corners {
        0 => (1, 7u8),
        1 => (count, 1),
        _ => (count / 3, 5),
    };
    let about = format!("{CONVENTIONS} Shapes are {SHAPES}.");
    let fields = vec![
        array("time_step", "Float64", [[frame.time_step()]].into_iter()),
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
        ("PointData", data),
        ("Points", vec![array("position", "Float64", points.into_iter())]),
        ("Cells", cell_arrays),
    ];

    let mut file = BufWriter::new(File::create(path)?);
    let order = if cfg!(target_endian = "little") { "LittleEndian" } else { "BigEndian" };
    writeln!(
        file,
        r#"<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{order}" header_type="UInt64"><UnstructuredGrid>"#
    )?;
    // The data lie in the opposite order to their tags. meshio renumbers the offsets one by one, and takes the first tag
    // that has the next, which must not be one that it has renumbered.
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

impl Vtk {
    pub fn create(path: &Path) -> io::Result<Self> {
        let is_single = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vtu"));
        let series_path = if is_single { path.with_extension("pvd") } else { path.to_owned() };
        let mut series = AtomicFile::create(&series_path)?;
        writeln!(series, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {CONVENTIONS} -->")?;
        writeln!(series, r#"<VTKFile type="Collection" version="1.0"><Collection>"#)?;
        Ok(Self {
            series,
            series_path,
            single: is_single.then(|| AtomicFile::create(path)).transpose()?,
            folder: path.with_file_name(format!("{}_steps", path.file_stem().unwrap_or_default().to_string_lossy())),
            staging: tempfile::Builder::new().prefix(&temporary_prefix()).tempdir_in(folder_of(path))?,
            last: String::new(),
            scenery: (0, String::new()),
        })
    }

    /// The files that an earlier run left in the folder. Nothing else there is touched.
    fn earlier_steps(&self) -> Vec<PathBuf> {
        let is_step = |name: &str| {
            let number = name
                .strip_suffix(".vtu")
                .and_then(|stem| stem.strip_prefix("bodies_").or(stem.strip_prefix("scenery_")));
            number.is_some_and(|number| number.len() >= 8 && number.bytes().all(|byte| byte.is_ascii_digit()))
        };
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name().to_str().is_some_and(is_step)).map(|entry| entry.path()).collect()
    }

    /// Writes the scenery unless it is as it was.
    fn write_scenery(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        let mut hasher = DefaultHasher::new();
        frame.scenery().for_each(|row| {
            (row.number, row.state.position.map(f32::to_bits), row.state.rotation.map(f32::to_bits)).hash(&mut hasher)
        });
        if self.scenery.0 == hasher.finish() {
            return Ok(());
        }
        self.scenery = (hasher.finish(), format!("scenery_{:08}.vtu", frame.states.step()));
        let (mut points, mut numbers) = (Vec::new(), Vec::new());
        for Row { number, body, state } in frame.scenery() {
            let placed = |corner: [f32; 3]| {
                DVec3::from(state.precise_position) + (Quat::from_array(state.rotation) * Vec3::from(corner)).as_dvec3()
            };
            points.extend(body.shape().triangles().into_iter().flatten().map(|corner| placed(corner).to_array()));
            numbers.resize(points.len(), [number]);
        }
        write_grid(
            &self.staging.path().join(&self.scenery.1),
            frame,
            points,
            3,
            vec![array("body", "Int64", numbers.into_iter())],
        )
    }
}

impl Format for Vtk {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        let rows = || frame.moving();
        let data = vec![
            array("body", "Int64", rows().map(|row| [row.number])),
            array("linear_velocity", "Float32", rows().map(|row| row.state.linear_velocity)),
            array("angular_velocity", "Float32", rows().map(|row| row.state.angular_velocity)),
            // ParaView's glyphs take a quaternion in this order.
            array("rotation_wxyz", "Float32", rows().map(|row| [3, 0, 1, 2].map(|part| row.state.rotation[part]))),
            array("radius", "Float32", rows().map(|row| [row.sizes().0])),
            array("half_extents", "Float32", rows().map(|row| row.sizes().1)),
            array("mass", "Float64", rows().map(|row| [row.mass()])),
            array("shape", "UInt8", rows().map(|row| [row.shape_number()])),
        ];
        self.last = format!("bodies_{:08}.vtu", frame.states.step());
        write_grid(
            &self.staging.path().join(&self.last),
            frame,
            rows().map(|row| row.state.precise_position).collect(),
            1,
            data,
        )?;
        self.write_scenery(frame)?;
        let (time, folder) =
            (frame.states.time(), escaped(&self.folder.file_name().unwrap_or_default().to_string_lossy()));
        for (part, (name, file)) in [("bodies", &self.last), ("scenery", &self.scenery.1)].into_iter().enumerate() {
            writeln!(
                self.series,
                r#"<DataSet timestep="{time:?}" part="{part}" name="{name}" file="{folder}/{file}"/>"#
            )?;
        }
        Ok(())
    }

    fn complete(mut self: Box<Self>) -> io::Result<CompleteFiles> {
        writeln!(self.series, "</Collection></VTKFile>")?;
        let mut files = CompleteFiles::default();
        for entry in self.staging.path().read_dir()? {
            let entry = entry?;
            files.moves.push([entry.path(), self.folder.join(entry.file_name())]);
        }
        let is_rewritten =
            |step: &PathBuf| step.file_name().is_some_and(|name| self.staging.path().join(name).exists());
        files.outdated = self.earlier_steps().into_iter().filter(|step| !is_rewritten(step)).collect();
        files.add(self.series.complete()?);
        if let Some(mut single) = self.single {
            if !self.last.is_empty() {
                io::copy(&mut File::open(self.staging.path().join(&self.last))?, &mut single)?;
            }
            files.add(single.complete()?);
        }
        files.folders.push(self.staging);
        Ok(files)
    }

    fn other_files(&self) -> Vec<PathBuf> {
        self.single.iter().map(|_| self.series_path.clone()).chain(self.earlier_steps()).collect()
    }
}
