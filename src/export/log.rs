use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::earlier::{Moment, copy_rows};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};
use crate::scene::Run;
use crate::world::LoadMeter;
use crate::{BodyKind, Error, JointId, Result};

/// A CSV file of a run over time: energy, counts, the flow into each sink, the force and torque on each named body, and
/// how each named joint stands.
///
/// Flows and bodies' loads are means over the steps since the row before. A joint's figures are those of the moment.
#[derive(Debug)]
pub struct Log {
    file: AtomicFile,
    header: Vec<u8>,
    path: PathBuf,
    /// By name.
    loads: Arc<LoadMeter>,
    /// At the last row: the time, and each sink's mass.
    time: f64,
    masses: Vec<f64>,
    /// Those that have a name.
    joints: Vec<JointId>,
}

const JOINT_COLUMNS: [&str; 5] = ["coordinate", "speed", "effort", "force_N", "torque_Nm"];

pub(super) fn failure(path: &Path, error: impl Into<io::Error>) -> Error {
    let error = error.into();
    Error::Io { kind: error.kind(), message: format!("cannot write {}: {error}", path.display()) }
}

impl Log {
    /// Begins the file, and has the run measure the forces on its named bodies.
    pub fn create(path: impl AsRef<Path>, run: &mut Run) -> Result<Self> {
        let path = path.as_ref();
        let mut file = AtomicFile::create(path).map_err(|error| failure(path, error))?;
        // A name never begins a cell, where a spreadsheet might take it for a formula.
        let mut header: Vec<_> = "step time_s bodies awake emitted kinetic_energy_J potential_energy_J"
            .split(' ')
            .map(str::to_owned)
            .collect();
        header
            .extend(run.sinks().flat_map(|sink| {
                ["removed", "removed_kg", "flow_kg_s"].map(|what| format!("{what}[{}]", sink.name()))
            }));
        header.extend(run.names().flat_map(|(name, _)| ["x", "y", "z"].map(|axis| format!("load_{axis}_N[{name}]"))));
        header
            .extend(run.names().flat_map(|(name, _)| ["x", "y", "z"].map(|axis| format!("torque_{axis}_Nm[{name}]"))));
        let (joints, names): (Vec<_>, Vec<_>) =
            run.world.joints().filter_map(|(id, joint)| Some((id, joint.name()?))).unzip();
        header.extend(names.into_iter().flat_map(|name| JOINT_COLUMNS.map(|what| format!("{what}[{name}]"))));
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(header).map_err(|error| failure(path, error))?;
        let header = writer.into_inner().map_err(|error| failure(path, error.into_error()))?;
        file.write_all(&header).map_err(|error| failure(path, error))?;

        let groups: Vec<_> = run.names().map(|(_, bodies)| bodies).collect();
        for &id in groups.iter().flatten() {
            if run.world.definition(id).is_ok_and(|body| !body.is_reported()) {
                run.world.modify(id, |body| body.with_contact_force(true))?;
            }
        }
        Ok(Self {
            file,
            header,
            joints,
            path: path.to_owned(),
            loads: LoadMeter::attach(&mut run.world, groups)?,
            time: run.world.time(),
            masses: run.sinks().map(|sink| sink.mass()).collect(),
        })
    }

    /// As `Recorder::go_on_from`. The row of this step is taken over too, as it has the means before it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program asks"))]
    pub(crate) fn go_on_from(&mut self, Moment { step, .. }: Moment) -> io::Result<bool> {
        Ok(copy_rows(&self.path, &self.header, step, step + 1, &mut self.file)?.is_some())
    }

    /// Writes a row. It waits for the GPU.
    pub fn write(&mut self, run: &mut Run) -> Result<()> {
        let (totals, time) = (run.world.read_totals().wait()?, run.world.time());
        // That brings the loads up to date.
        run.world.wait()?;
        let dynamic = run.world.bodies().filter(|(_, body)| body.kind() == BodyKind::Dynamic).count();
        let mut row = vec![run.world.steps() as f64, time, dynamic as f64, totals.awake.into(), run.emitted() as f64];
        row.extend([totals.kinetic_energy, totals.potential_energy]);
        for (sink, earlier) in run.sinks().zip(&mut self.masses) {
            let removed = sink.mass() - std::mem::replace(earlier, sink.mass());
            row.extend([
                sink.count() as f64,
                sink.mass(),
                if removed > 0.0 { removed / (time - self.time) } else { 0.0 },
            ]);
        }
        let means = self.loads.take_means();
        row.extend([0, 1].into_iter().flat_map(|part| means.iter().flat_map(move |mean| mean[part].to_array())));
        self.time = time;
        let cells =
            row.into_iter().map(|value| if value.fract() == 0.0 { format!("{value}") } else { format!("{value:?}") });
        let cells: Vec<_> = cells.chain(self.joint_cells(run)?).collect();
        writeln!(self.file, "{}", cells.join(",")).map_err(|error| failure(&self.path, error))
    }

    /// Empty for a joint that has been removed.
    fn joint_cells(&self, run: &mut Run) -> Result<Vec<String>> {
        let present: Vec<_> =
            self.joints.iter().copied().filter(|&id| run.world.joint_definition(id).is_ok()).collect();
        let mut readings = present.iter().zip(run.world.read_joints(&present).wait()?).peekable();
        let cells = |id: &JointId| {
            let Some((_, joint)) = readings.next_if(|reading| reading.0 == id) else { return Default::default() };
            let [force, torque] =
                [joint.force, joint.torque].map(|load| glam::Vec3::from(load).as_dvec3().length() as f32);
            [joint.coordinate, joint.speed, joint.effort, force, torque].map(|value| format!("{value:?}"))
        };
        Ok(self.joints.iter().flat_map(cells).collect())
    }

    /// Completes the file, and puts it in its place.
    pub fn finish(self) -> Result<()> {
        let path = self.path.clone();
        self.complete()?.commit().map_err(|error| failure(&path, error))
    }

    /// Completes the file, and leaves it to be put in its place together with others.
    pub(crate) fn complete(self) -> Result<CompleteFiles> {
        self.file.complete().map_err(|error| failure(&self.path, error))
    }
}
