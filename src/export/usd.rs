//! Universal Scene Description in its text form: one point instancer of the dynamic bodies, and one of the scenery.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use glam::DVec3;

use super::frame::Row;
use super::spool::Spool;
use super::{Format, Frame, conventions};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};
use crate::{BodyKind, Shape, Up};

/// `orientationsf` has the full precision, and readers that do not know it fall back on `orientations`.
const ATTRIBUTES: [&str; 7] = [
    "int64[] ids",
    "int[] protoIndices",
    "point3f[] positions",
    "quatf[] orientationsf",
    "quath[] orientations",
    "float3[] scales",
    "double3 xformOp:translate",
];
/// Positions are in single precision, so they count from the nearest multiple of this to their median, m.
const ORIGIN_STEP: f64 = 256.0;
/// A plane is shown as a square that reaches this far, m.
const PLANE_REACH: f32 = 100.0;

#[derive(Debug)]
struct Instancer {
    /// By `ATTRIBUTES`.
    spools: Vec<Spool>,
    prototypes: Vec<Shape>,
    /// By the kind of shape, and its data's address or its proportions.
    known: HashMap<(u8, usize), usize>,
}

#[derive(Debug)]
pub struct Usd {
    file: AtomicFile,
    instancers: [Instancer; 2],
    steps: Option<[u64; 2]>,
    time_step: f64,
    up: Up,
}

fn list<T: Display>(output: &mut impl Write, items: impl IntoIterator<Item = T>) -> io::Result<()> {
    write!(output, "[")?;
    items
        .into_iter()
        .enumerate()
        .try_for_each(|(index, item)| write!(output, "{}{item}", if index == 0 { "" } else { ", " }))?;
    write!(output, "]")
}

fn tuple<const N: usize>(parts: [f32; N]) -> String {
    format!("({})", parts.map(|part| format!("{part:?}")).join(", "))
}

fn origin_of(rows: &[Row<'_>]) -> DVec3 {
    let median = |axis: usize| {
        let finite = rows.iter().filter(|row| *row.body.shape() != Shape::Plane);
        let mut values: Vec<_> = finite.map(|row| row.state.precise_position[axis]).collect();
        let middle = values.len() / 2;
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
    };
    (DVec3::from([0, 1, 2].map(median)) / ORIGIN_STEP).round() * ORIGIN_STEP + 0.0
}

impl Instancer {
    fn new(path: &Path) -> io::Result<Self> {
        Ok(Self {
            spools: ATTRIBUTES.iter().map(|_| Spool::beside(path)).collect::<io::Result<_>>()?,
            prototypes: Vec::new(),
            known: HashMap::new(),
        })
    }

    /// The index of a body's prototype, and the scale on it.
    fn prototype(&mut self, row: &Row<'_>) -> (usize, [f32; 3]) {
        let (unit, scale, variety) = match *row.body.shape() {
            Shape::Sphere { radius } => (Shape::sphere(1.0), [radius; 3], 0),
            Shape::Box { half_extents } => (Shape::cube(1.0), half_extents, 0),
            Shape::Cylinder { radius, half_height } => (Shape::cylinder(1.0, 1.0), [radius, half_height, radius], 0),
            Shape::Capsule { radius, half_height } => {
                (Shape::capsule(1.0, half_height / radius), [radius; 3], (1e3 * half_height / radius).round() as usize)
            }
            ref other => (other.clone(), [1.0; 3], other.address().unwrap_or(0)),
        };
        let add = || {
            self.prototypes.push(unit);
            self.prototypes.len() - 1
        };
        (*self.known.entry((row.shape_number(), variety)).or_insert_with(add), scale)
    }

    fn write(&mut self, step: u64, rows: &[Row<'_>]) -> io::Result<()> {
        let prototypes: Vec<_> = rows.iter().map(|row| self.prototype(row)).collect();
        let (origin, (arrays, last)) = (origin_of(rows), self.spools.split_at_mut(ATTRIBUTES.len() - 1));
        writeln!(last[0].0, "            {step}: ({}, {}, {}),", origin.x, origin.y, origin.z)?;
        for (attribute, Spool(spool)) in arrays.iter_mut().enumerate() {
            let value = |(row, (prototype, scale)): (&Row<'_>, &(usize, [f32; 3]))| match attribute {
                0 => row.number.to_string(),
                1 => prototype.to_string(),
                2 => tuple((DVec3::from(row.state.precise_position) - origin).as_vec3().into()),
                3 | 4 => tuple([3, 0, 1, 2].map(|part| row.state.rotation[part])),
                _ => tuple(*scale),
            };
            write!(spool, "            {step}: ")?;
            list(spool, rows.iter().zip(&prototypes).map(value))?;
            writeln!(spool, ",")?;
        }
        Ok(())
    }

    fn finish(self, name: &str, file: &mut AtomicFile) -> io::Result<()> {
        if self.prototypes.is_empty() {
            return Ok(());
        }
        write!(file, "    def PointInstancer \"{name}\"\n    {{\n        rel prototypes = ")?;
        list(file, (0..self.prototypes.len()).map(|index| format!("</Jostle/{name}/Shape{index}>")))?;
        write!(file, "\n        uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        for (attribute, spool) in ATTRIBUTES.into_iter().zip(self.spools) {
            writeln!(file, "\n        {attribute}.timeSamples = {{")?;
            spool.pour_into(file)?;
            write!(file, "        }}")?;
        }
        self.prototypes.iter().enumerate().try_for_each(|(index, shape)| write_prototype(file, index, shape))?;
        writeln!(file, "\n    }}")
    }
}

fn write_prototype(file: &mut AtomicFile, index: usize, shape: &Shape) -> io::Result<()> {
    if let Shape::Sphere { .. } = shape {
        return write!(
            file,
            "\n        def Sphere \"Shape{index}\"\n        {{\n            double radius = 1\n        }}"
        );
    }
    let square = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0]]
        .map(|[x, z]| [x * PLANE_REACH, 0.0, z * PLANE_REACH]);
    let corners = if *shape == Shape::Plane { square.into() } else { shape.triangles().concat() };
    write!(
        file,
        "\n        def Mesh \"Shape{index}\"\n        {{\n            uniform token subdivisionScheme = \"none\""
    )?;
    write!(file, "\n            uniform bool doubleSided = 1\n            int[] faceVertexCounts = ")?;
    list(file, std::iter::repeat_n(3, corners.len() / 3))?;
    write!(file, "\n            int[] faceVertexIndices = ")?;
    list(file, 0..corners.len())?;
    write!(file, "\n            point3f[] points = ")?;
    list(file, corners.into_iter().map(tuple))?;
    write!(file, "\n        }}")
}

impl Usd {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: AtomicFile::create(path)?,
            instancers: [Instancer::new(path)?, Instancer::new(path)?],
            steps: None,
            time_step: 1.0,
            up: Up::Y,
        })
    }
}

impl Format for Usd {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        let step = frame.states.step();
        self.up = frame.up();
        (self.steps, self.time_step) = (Some([self.steps.map_or(step, |steps| steps[0]), step]), frame.time_step());
        self.instancers[0]
            .write(step, &frame.all().filter(|row| row.body.kind() == BodyKind::Dynamic).collect::<Vec<_>>())?;
        self.instancers[1].write(step, &frame.scenery().collect::<Vec<_>>())
    }

    fn complete(mut self: Box<Self>) -> io::Result<CompleteFiles> {
        let ([first, last], time_step) = (self.steps.unwrap_or_default(), self.time_step);
        let metadata = [
            format!("doc = \"{} A time code is a step.\"", conventions(self.up)),
            format!("customLayerData = {{\n        double time_step = {time_step:?}\n    }}"),
            format!("defaultPrim = \"Jostle\"\n    metersPerUnit = 1\n    upAxis = \"{:?}\"", self.up),
            format!(
                "startTimeCode = {first}\n    endTimeCode = {last}\n    timeCodesPerSecond = {:?}",
                time_step.recip()
            ),
        ];
        writeln!(self.file, "#usda 1.0\n(\n    {}\n)\n\ndef Xform \"Jostle\"\n{{", metadata.join("\n    "))?;
        self.instancers
            .into_iter()
            .zip(["Bodies", "Scenery"])
            .try_for_each(|(instancer, name)| instancer.finish(name, &mut self.file))?;
        writeln!(self.file, "}}")?;
        self.file.complete()
    }
}
