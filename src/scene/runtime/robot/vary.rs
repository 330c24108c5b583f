//! Masses, gains, friction and gravity that differ by world.

use std::collections::HashMap;

use super::{Robots, body};
use crate::model::validate::{self, NOT_NEGATIVE, RATE};
use crate::{BodyDefinition, BodyId, Result, World};

/// With its inertia in proportion.
fn heavier(body: BodyDefinition, factor: f64) -> BodyDefinition {
    let mass = body.mass() * factor;
    if body.given_inertia().is_none() {
        return body.with_mass(mass as f32);
    }
    let tensor = body.inertia();
    let [moments, products] = [[(0, 0), (1, 1), (2, 2)], [(0, 1), (0, 2), (1, 2)]]
        .map(|entries| entries.map(|(one, other)| (tensor[one][other] * factor) as f32));
    let body = if body.products_of_inertia().is_some() { body.with_products_of_inertia(products) } else { body };
    body.with_mass(mass as f32).with_inertia(moments)
}

/// All of them or, if one is invalid, none.
fn redefine(world: &mut World, bodies: Vec<(BodyId, BodyDefinition)>) -> Result<()> {
    bodies.iter().try_for_each(|(_, body)| body.validate())?;
    bodies.into_iter().try_for_each(|(id, body)| world.modify(id, |_| body))
}

impl Robots {
    /// Makes each link of these rows so many times as heavy as in its file, with its inertia in proportion. Links with
    /// no joint between them share their mean factor, by mass.
    pub fn scale_masses(&self, world: &mut World, rows: &[usize], factors: &[f32]) -> Result<()> {
        let mut bodies = Vec::new();
        for (row, factors) in self.split("mass_scale", rows, factors, self.plan.links)? {
            factors.iter().try_for_each(|&factor| validate::number("mass_scale", factor, 1e-6..=1e6))?;
            let layout = &self.layouts[row];
            let (now, wanted) =
                (self.plan.masses(layout, world)?, self.plan.masses_in_file(layout, |link| factors[link].into()));
            for (&id, &cluster) in layout.bodies.iter().zip(&self.plan.clusters) {
                if wanted[cluster] > 0.0 && now[cluster].is_finite() {
                    bodies
                        .push((body(id), heavier(world.definition(body(id))?.clone(), wanted[cluster] / now[cluster])));
                }
            }
        }
        redefine(world, bodies)
    }

    /// Makes each actuator of these rows so many times as strong as in its file, from the next
    /// [controls](Self::set_controls) on: its gain, its stiffness and its damping. The factors are kept here, and are
    /// not saved with the run.
    pub fn scale_gains(&mut self, rows: &[usize], factors: &[f32]) -> Result<()> {
        let all = self.split("gain_scale", rows, factors, self.actuators[0].len())?;
        factors.iter().try_for_each(|&factor| validate::number("gain_scale", factor, 0.0..=1e6))?;
        for (row, factors) in all {
            for ((own, base), factor) in self.actuators[row].iter_mut().zip(&self.layouts[row].actuators).zip(factors) {
                [own.gain, own.stiffness, own.damping] =
                    [base.gain, base.stiffness, base.damping].map(|value| value * factor);
            }
        }
        Ok(())
    }

    /// Gives one coefficient of friction to every body in the world of each of these rows, the ground too.
    pub fn set_frictions(&self, world: &mut World, rows: &[usize], frictions: &[f32]) -> Result<()> {
        frictions.iter().try_for_each(|&friction| validate::number("friction", friction, NOT_NEGATIVE))?;
        self.change_worlds(world, "friction", rows, frictions, BodyDefinition::with_friction)
    }

    /// Has every body in the world of each of these rows feel so many times the settings' gravity.
    pub fn scale_gravities(&self, world: &mut World, rows: &[usize], factors: &[f32]) -> Result<()> {
        factors.iter().try_for_each(|&factor| validate::number("gravity_scale", factor, RATE))?;
        self.change_worlds(world, "gravity_scale", rows, factors, BodyDefinition::with_gravity_scale)
    }

    fn change_worlds(
        &self,
        world: &mut World,
        name: &'static str,
        rows: &[usize],
        values: &[f32],
        change: fn(BodyDefinition, f32) -> BodyDefinition,
    ) -> Result<()> {
        let mut by_world = HashMap::new();
        for (row, value) in self.split(name, rows, values, 1)? {
            for &id in self.layouts[row].bodies.iter().take(1) {
                by_world.insert(world.definition(body(id))?.world(), value[0]);
            }
        }
        let changed =
            |(id, old): (BodyId, &BodyDefinition)| Some((id, change(old.clone(), *by_world.get(&old.world())?)));
        let bodies = world.bodies().filter_map(changed).collect();
        redefine(world, bodies)
    }
}
