//! One step, whole.

use glam::Vec3;

use super::body::Motion;
use super::bounds::{Bounds, Horizon};
use super::contacts::Manifold;
use super::rows::Constraint;
use super::{CpuWorld, contacts, hold_back, impacts, integrate, pairs, seams, sweeps, untangle, warm_start};
use crate::model::tuning::{SWEEPS, Softness};
use crate::model::{BodyStatus, Result, Settings};

pub(super) struct Detection {
    /// By slot; `None` for a body that takes no part.
    pub bounds: Vec<Option<Bounds>>,
    pub pairs: Vec<[usize; 2]>,
    pub manifolds: Vec<Manifold>,
}

impl CpuWorld {
    pub(super) fn detect(&self, horizon: &Horizon) -> Result<Detection> {
        let bounds: Vec<_> = self.bodies.iter().map(|body| Bounds::new(body, horizon)).collect();
        let pairs = pairs::find(&self.bodies, &bounds)?;
        let manifolds = pairs.iter().filter_map(|&pair| contacts::manifold(&self.bodies, pair, horizon)).collect();
        Ok(Detection { bounds, pairs, manifolds })
    }

    pub fn step(&mut self, settings: &Settings) -> Result<()> {
        let softness = Softness::new(settings);
        let substep = softness.substep;

        let Detection { bounds, mut manifolds, .. } = self.detect(&Horizon::of_step(settings))?;
        seams::smooth(&self.bodies, &mut manifolds);

        let gravity = Vec3::from(settings.gravity()).as_dvec3();
        let mut motions: Vec<_> = self.bodies.iter().map(|body| Motion::new(body, gravity)).collect();
        for slot in manifolds.iter().flat_map(|manifold| manifold.bodies) {
            motions[slot].contacts += u32::from(self.bodies[slot].is_dynamic());
        }
        let mut constraints: Vec<_> =
            manifolds.into_iter().map(|manifold| Constraint::new(manifold, &motions)).collect();
        warm_start::recall(&self.history, &mut constraints, substep);
        untangle::nudge(&self.bodies, &constraints, &mut motions, &softness);

        for _ in 0..settings.substeps() {
            integrate::accelerate(&self.bodies, &mut motions, substep);
            for _ in 0..SWEEPS {
                impacts::round(&constraints, &mut motions, substep, settings.restitution_threshold().into());
            }
            sweeps::gather(&constraints, &mut motions);
            sweeps::set_biases(&mut constraints, &motions, &softness);
            for index in 0..SWEEPS {
                sweeps::sweep(&mut constraints, &motions, &softness, index);
                sweeps::gather(&constraints, &mut motions);
            }
            integrate::advance(&mut motions, substep);
        }

        let shares = hold_back::shares(&self.bodies, &bounds, &motions);
        for (slot, body) in self.bodies.iter_mut().enumerate() {
            integrate::commit(body, bounds[slot].is_some(), &motions[slot], shares[slot], settings.substeps());
        }
        self.history = warm_start::remember(&constraints, substep);
        self.count_step(&constraints);
        Ok(())
    }

    fn count_step(&mut self, constraints: &[Constraint]) {
        let is_light =
            |constraint: &&Constraint| constraint.manifold.bodies.iter().all(|&slot| self.bodies[slot].is_light());
        self.steps += 1;
        self.report.ball_contacts = constraints.iter().filter(is_light).count() as u32;
        self.report.manifolds = constraints.len() as u32 - self.report.ball_contacts;
        self.report.set_aside = self.bodies.iter().filter(|body| body.status == BodyStatus::SetAside).count() as u32;
    }
}
