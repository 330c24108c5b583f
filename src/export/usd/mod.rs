//! Universal Scene Description in its text form: one point instancer of the dynamic bodies, and one of the scenery.

mod materials;
mod prototypes;
mod text;
mod textures;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use glam::{DVec3, Quat, Vec3};
use materials::Materials;
use prototypes::Prototypes;
use text::{list, tuple};

use super::frame::Row;
use super::spool::Spool;
use super::{Format, Frame, conventions};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};
use crate::scene::Run;
use crate::{BodyId, BodyKind, Shape, Up};

/// `orientationsf` has the full precision, and readers that do not know it fall back on `orientations`.
const ATTRIBUTES: [&str; 9] = [
    "int64[] ids",
    "int[] protoIndices",
    "point3f[] positions",
    "quatf[] orientationsf",
    "quath[] orientations",
    "float3[] scales",
    "vector3f[] velocities",
    "vector3f[] angularVelocities",
    "double3 xformOp:translate",
];
/// Positions are in single precision, so they count from the nearest multiple of this to their median, m.
const ORIGIN_STEP: f64 = 256.0;

#[derive(Debug)]
struct Instancer {
    /// By `ATTRIBUTES`.
    spools: Vec<Spool>,
    prototypes: Prototypes,
}

#[derive(Debug)]
pub struct Usd {
    file: AtomicFile,
    instancers: [Instancer; 2],
    materials: Materials,
    steps: Option<[u64; 2]>,
    time_step: f64,
    up: Up,
}

/// Readers move a body's origin by it, so it is that point's, and not the centre of mass's.
fn velocity_of(Row { body, state, .. }: &Row<'_>) -> [f32; 3] {
    let arm = Quat::from_array(state.rotation) * Vec3::from(body.shape().centre_of_mass());
    (Vec3::from(state.linear_velocity) - Vec3::from(state.angular_velocity).cross(arm)).into()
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
            prototypes: Prototypes::default(),
        })
    }

    fn write<'a>(
        &mut self,
        step: u64,
        rows: &[Row<'_>],
        name_of: impl Fn(BodyId) -> Option<&'a str>,
    ) -> io::Result<()> {
        let prototypes: Vec<_> = rows.iter().map(|row| self.prototypes.of(row, name_of(row.id))).collect();
        let (origin, (arrays, last)) = (origin_of(rows), self.spools.split_at_mut(ATTRIBUTES.len() - 1));
        writeln!(last[0].0, "            {step}: ({}, {}, {}),", origin.x, origin.y, origin.z)?;
        for (attribute, Spool(spool)) in arrays.iter_mut().enumerate() {
            let value = |(row, (prototype, scale)): (&Row<'_>, &(usize, [f32; 3]))| match attribute {
                0 => row.number.to_string(),
                1 => prototype.to_string(),
                2 => tuple((DVec3::from(row.state.precise_position) - origin).as_vec3().into()),
                3 | 4 => tuple([3, 0, 1, 2].map(|part| row.state.rotation[part])),
                5 => tuple(*scale),
                6 => tuple(velocity_of(row)),
                _ => tuple(row.state.angular_velocity.map(f32::to_degrees)),
            };
            write!(spool, "            {step}: ")?;
            list(spool, rows.iter().zip(&prototypes).map(value))?;
            writeln!(spool, ",")?;
        }
        Ok(())
    }

    fn finish(self, name: &str, file: &mut AtomicFile, materials: &mut Materials) -> io::Result<()> {
        if self.prototypes.is_empty() {
            return Ok(());
        }
        write!(file, "    def PointInstancer \"{name}\"\n    {{\n        rel prototypes = ")?;
        list(file, self.prototypes.identifiers().map(|prototype| format!("</Jostle/{name}/{prototype}>")))?;
        write!(file, "\n        uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        for (attribute, spool) in ATTRIBUTES.into_iter().zip(self.spools) {
            writeln!(file, "\n        {attribute}.timeSamples = {{")?;
            spool.pour_into(file)?;
            write!(file, "        }}")?;
        }
        self.prototypes.write(file, materials)?;
        writeln!(file, "\n    }}")
    }
}

impl Usd {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: AtomicFile::create(path)?,
            instancers: [Instancer::new(path)?, Instancer::new(path)?],
            materials: Materials::beside(path),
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
        let names = frame.run.into_iter().flat_map(Run::names);
        let named: HashMap<_, _> = names.flat_map(|(name, ids)| ids.into_iter().map(move |id| (id, name))).collect();
        let name_of = |id: BodyId| frame.run?.entry_name(id).or(named.get(&id).copied());
        let dynamic: Vec<_> = frame.all().filter(|row| row.body.kind() == BodyKind::Dynamic).collect();
        self.instancers[0].write(step, &dynamic, name_of)?;
        self.instancers[1].write(step, &frame.scenery().collect::<Vec<_>>(), name_of)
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
            .try_for_each(|(instancer, name)| instancer.finish(name, &mut self.file, &mut self.materials))?;
        let textures = self.materials.write(&mut self.file)?;
        writeln!(self.file, "}}")?;
        let mut files = self.file.complete()?;
        files.add(textures);
        Ok(files)
    }
}
