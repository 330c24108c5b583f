//! How a run stands, in a few numbers.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::model::least_gap;
use crate::model::tuning::TOUCHING;
use crate::scene::{Run, Sink};
use crate::{BodyKind, BodyStatus, ContactSummary, Error, Result, Snapshot};

#[derive(Clone, Debug, Serialize)]
struct SinkSummary {
    name: String,
    count: u64,
    mass: f64,
    steady_flow: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
struct Fields {
    backend: &'static str,
    adapter: String,
    steps: u64,
    time: f64,
    /// Of the last step.
    substeps: u32,
    bodies: usize,
    awake_bodies: usize,
    /// The numbers of the bodies that are set aside.
    set_aside: Vec<u64>,
    /// `None` where there are too many to list.
    contacts: Option<u64>,
    max_penetration: Option<f32>,
    kinetic_energy: f64,
    state_hash: String,
    gpu_bytes: u64,
    ms_per_step: f64,
    emitted: u64,
    broken_joints: usize,
    sinks: Vec<SinkSummary>,
    warnings: Vec<String>,
}

/// What `jostle run` says at the end. It displays as a few lines of text.
#[derive(Clone, Debug)]
pub struct Summary(Fields);

impl Summary {
    /// `states` were just read from the run's world. It waits for the GPU.
    pub fn new(run: &mut Run, states: &Snapshot) -> Result<Self> {
        let gpu_bytes = run.world.gpu_bytes();
        // The GPU finds the contacts while the host goes through the states.
        let contacts = run.world.read_contact_summary();
        let broken_joints = broken_joints(run).len();
        let mut fields = Fields { gpu_bytes, broken_joints, ..Fields::of_bodies(run, states) };
        match contacts.wait() {
            // The world is sound, though its next step would fail.
            Err(error @ (Error::Crowded { .. } | Error::Capacity { .. })) => {
                fields.warnings.push(format!("the contacts could not be counted: {error}"));
                Ok(Self(fields))
            }
            contacts => Ok(fields.with_contacts(contacts?)),
        }
    }

    /// For a run of [scenes as worlds](crate::scene::Scene::as_worlds): each scene's summary as if it had run alone, in the order of
    /// the worlds that have bodies. The GPU's bytes, the numbers of bodies and the warnings are those of the whole run.
    pub fn of_each_world(run: &mut Run, states: &Snapshot) -> Result<Vec<Self>> {
        let gpu_bytes = run.world.gpu_bytes();
        let mut worlds = BTreeMap::<u32, (Vec<_>, ContactSummary)>::new();
        for (id, state) in states.iter() {
            worlds.entry(run.world.definition(id)?.world()).or_default().0.push((id, *state));
        }
        for contact in run.world.read_contacts().wait()? {
            let [first, second] = [run.world.definition(contact.bodies[0])?, run.world.definition(contact.bodies[1])?];
            let size = first.shape.measures().size.min(second.shape.measures().size);
            let gap = least_gap(&contact.points);
            let (_, contacts) = worlds.entry(first.world()).or_default();
            contacts.touching += u64::from(gap < TOUCHING as f32 * size as f32);
            contacts.deepest_overlap =
                if gap < 0.0 { contacts.deepest_overlap.max(-gap) } else { contacts.deepest_overlap };
        }
        let broken = broken_joints(run);
        let summary = |(world, (own, contacts))| {
            let fields = Fields::of_bodies(run, &states.with_only(own));
            let broken_joints = broken.iter().filter(|&&other| other == world).count();
            Fields { gpu_bytes, broken_joints, ..fields }.with_contacts(contacts)
        };
        Ok(worlds.into_iter().map(summary).collect())
    }

    /// Says that so many of its steps took so long.
    #[must_use]
    pub fn with_timing(self, elapsed: Duration, steps: u64) -> Self {
        Self(Fields { ms_per_step: elapsed.as_secs_f64() * 1e3 / steps.max(1) as f64, ..self.0 })
    }

    /// One JSON object, as `jostle run --json` prints it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("numbers, texts and lists of them are all JSON")
    }
}

/// The numbered world of each.
fn broken_joints(run: &mut Run) -> Vec<u32> {
    let world_of = |body| run.world.definition(body).map_or(0, |body| body.world());
    let joints: Vec<_> = run.world.joints().map(|(id, joint)| (id, world_of(joint.bodies()[0]))).collect();
    joints.into_iter().filter(|joint| run.world.is_broken(joint.0) == Ok(true)).map(|joint| joint.1).collect()
}

impl Fields {
    fn of_bodies(run: &Run, states: &Snapshot) -> Self {
        let sink = |sink: Sink| SinkSummary {
            name: sink.name().to_owned(),
            count: sink.count(),
            mass: sink.mass(),
            steady_flow: sink.steady_flow(),
        };
        let world = &run.world;
        let defined = states.iter().filter_map(|(id, state)| Some((id, world.definition(id).ok()?, state)));
        let (mut bodies, mut awake_bodies, mut kinetic_energy, mut set_aside) = (0, 0, 0.0, Vec::new());
        for (id, body, state) in defined.filter(|(_, body, _)| body.kind() != BodyKind::Static) {
            bodies += 1;
            if state.status == BodyStatus::Awake {
                awake_bodies += 1;
                kinetic_energy += body.kinetic_energy(state);
            } else if state.status == BodyStatus::SetAside {
                set_aside.push(run.number(id));
            }
        }
        Self {
            backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
            adapter: world.gpu().map_or("CPU reference".to_owned(), |gpu| gpu.info().to_string()),
            steps: world.steps(),
            time: world.time(),
            substeps: world.report().substeps,
            bodies,
            awake_bodies,
            set_aside,
            contacts: None,
            max_penetration: None,
            kinetic_energy,
            state_hash: format!("{:016x}", states.hash()),
            gpu_bytes: 0,
            ms_per_step: 0.0,
            emitted: run.emitted(),
            broken_joints: 0,
            sinks: run.sinks().map(sink).collect(),
            warnings: run.warnings(states).iter().map(ToString::to_string).collect(),
        }
    }

    fn with_contacts(self, contacts: ContactSummary) -> Summary {
        Summary(Self { contacts: Some(contacts.touching), max_penetration: Some(contacts.deepest_overlap), ..self })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fields { bodies, awake_bodies, steps, adapter, contacts, max_penetration, kinetic_energy, .. } = &self.0;
        writeln!(formatter, "{bodies} bodies ({awake_bodies} awake), {steps} steps on {adapter}")?;
        writeln!(
            formatter,
            "{:.3} ms a step, {:.1} MB of GPU memory",
            self.0.ms_per_step,
            self.0.gpu_bytes as f64 / 1e6
        )?;
        match contacts.zip(*max_penetration) {
            Some((contacts, deepest)) => write!(formatter, "{contacts} contacts, deepest overlap {deepest:.3e} m")?,
            None => write!(formatter, "too many contacts to count")?,
        }
        writeln!(formatter, ", kinetic energy {kinetic_energy:.6e} J")?;
        if self.0.broken_joints > 0 {
            writeln!(formatter, "{} joints are broken", self.0.broken_joints)?;
        }
        for SinkSummary { name, count, mass, steady_flow } in &self.0.sinks {
            let flow = steady_flow.map_or(String::new(), |flow| format!(", steady flow {flow:.4e} kg/s"));
            writeln!(formatter, "sink {name:?}: {count} bodies, {mass:.4e} kg{flow}")?;
        }
        write!(formatter, "state hash {}", self.0.state_hash)
    }
}
