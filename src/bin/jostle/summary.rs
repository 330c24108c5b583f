//! What `jostle run` says at the end.

use std::time::Duration;

use jostle::scene::Run;
use jostle::{BodyKind, BodyStatus, Snapshot};
use serde::Serialize;

use crate::failure::{Failure, Outcome, say};

#[derive(Debug, Serialize)]
struct SinkSummary {
    name: String,
    count: u64,
    mass: f64,
    steady_flow: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct Summary {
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
    contacts: u64,
    max_penetration: f32,
    kinetic_energy: f64,
    state_hash: String,
    gpu_bytes: u64,
    ms_per_step: f64,
    emitted: u64,
    broken_joints: usize,
    sinks: Vec<SinkSummary>,
    warnings: Vec<String>,
}

impl Summary {
    pub fn new(run: &mut Run, states: &Snapshot, timed: Duration, timed_steps: u64) -> Outcome<Self> {
        let gpu_bytes = run.world.gpu_bytes();
        // The GPU finds the contacts while the host goes through the states.
        let contacts = run.world.request_contact_summary()?;
        let joints: Vec<_> = run.world.joints().map(|(id, _)| id).collect();
        let broken_joints = joints.into_iter().filter(|&id| run.world.is_broken(id) == Ok(true)).count();
        let sink = |sink: jostle::scene::Sink| SinkSummary {
            name: sink.name().to_owned(),
            count: sink.count(),
            mass: sink.mass(),
            steady_flow: sink.steady_flow(),
        };
        let world = &run.world;
        let moving = || world.bodies().zip(states.iter()).filter(|((_, body), _)| body.kind() != BodyKind::Static);
        let with_status = |status: BodyStatus| moving().filter(move |(_, (_, state))| state.status == status);
        let summary = Self {
            backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
            adapter: world.gpu().map_or("CPU reference".to_owned(), |gpu| gpu.info().to_string()),
            steps: world.steps(),
            time: world.time(),
            substeps: world.report().substeps,
            bodies: moving().count(),
            awake_bodies: with_status(BodyStatus::Awake).count(),
            set_aside: with_status(BodyStatus::SetAside).map(|((id, _), _)| run.number(id)).collect(),
            contacts: 0,
            max_penetration: 0.0,
            kinetic_energy: with_status(BodyStatus::Awake)
                .map(|((_, body), (_, state))| body.kinetic_energy(state))
                .sum::<f64>()
                + 0.0,
            state_hash: format!("{:016x}", states.hash()),
            gpu_bytes,
            ms_per_step: timed.as_secs_f64() * 1e3 / timed_steps.max(1) as f64,
            emitted: run.emitted(),
            broken_joints,
            sinks: run.sinks().map(sink).collect(),
            warnings: run.warnings(states).iter().map(ToString::to_string).collect(),
        };
        let contacts = run.world.wait_for(contacts)?;
        Ok(Self { contacts: contacts.touching, max_penetration: contacts.deepest_overlap, ..summary })
    }

    pub fn print(&self, as_json: bool) -> Outcome {
        if as_json {
            return say(serde_json::to_string(self).map_err(|error| Failure::other(error.to_string()))?);
        }
        say(format_args!(
            "{} bodies ({} awake), {} steps on {}",
            self.bodies, self.awake_bodies, self.steps, self.adapter
        ))?;
        say(format_args!("{:.3} ms a step, {:.1} MB of GPU memory", self.ms_per_step, self.gpu_bytes as f64 / 1e6))?;
        say(format_args!(
            "{} contacts, deepest overlap {:.3e} m, kinetic energy {:.6e} J",
            self.contacts, self.max_penetration, self.kinetic_energy
        ))?;
        if self.broken_joints > 0 {
            say(format_args!("{} joints are broken", self.broken_joints))?;
        }
        for SinkSummary { name, count, mass, steady_flow } in &self.sinks {
            let flow = steady_flow.map_or(String::new(), |flow| format!(", steady flow {flow:.4e} kg/s"));
            say(format_args!("sink {name:?}: {count} bodies, {mass:.4e} kg{flow}"))?;
        }
        say(format_args!("state hash {}", self.state_hash))
    }
}
