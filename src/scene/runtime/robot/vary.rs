//! Masses, gains, friction and gravity that differ by world.

use std::collections::HashMap;

use glam::DVec3;

use super::place::pose_of;
use super::{Robots, body};
use crate::model::validate::{self, NOT_NEGATIVE, RATE};
use crate::scene::Frame;
use crate::scene::format::robot::inertia::Inertia;
use crate::{BodyDefinition, BodyId, FrictionRule, MaterialPair, Result, World};

/// A moment that point masses lack is this share of their greatest.
const LEAST_MOMENT: f64 = 1e-5;

/// To 17 bits. A ratio then survives the rounding to `f32`, so a body's bits do not depend on how it was scaled before.
fn coarse(ratio: f64) -> f64 {
    f64::from_bits((ratio.to_bits() + (1 << 35)) >> 36 << 36)
}

/// With its inertia in proportion.
fn with_weight(body: BodyDefinition, mass: f64) -> BodyDefinition {
    let Some(given) = body.given_inertia() else { return body.with_mass(mass as f32) };
    let scaled = |entries: [f32; 3]| entries.map(|entry| (coarse(f64::from(entry) / body.mass()) * mass) as f32);
    let (moments, products) = (scaled(given.moments), given.products.map(scaled));
    products
        .into_iter()
        .fold(body, BodyDefinition::with_products_of_inertia)
        .with_mass(mass as f32)
        .with_inertia(moments)
}

/// With the mass of these links, each times its factor, unless they all lie at one point.
fn with_links<'a>(body: &BodyDefinition, links: impl Iterator<Item = (&'a Frame, f32)>) -> Option<BodyDefinition> {
    let scaled = |(link, factor): (&Frame, f32)| {
        let own = Inertia { centre: link.centre_of_mass.into(), ..Inertia::new(link.mass, link.inertia) };
        own.placed(&pose_of(link)) * factor.into()
    };
    let sum = links.map(scaled).reduce(|one, other| one + other).filter(|sum| sum.mean_moment() > 0.0)?;
    let sum = sum.with_moments(|moments| moments.max(DVec3::splat(LEAST_MOMENT * moments.max_element())));
    let [xx, yy, zz, products @ ..] = sum.entries().map(|entry| entry as f32);
    let tensor = crate::model::Inertia { moments: [xx, yy, zz], products: Some(products) };
    let body = body.clone().balanced(body.shape().clone(), Some(tensor), Some(sum.centre.as_vec3().into()));
    Some(body.with_mass(sum.mass as f32))
}

/// All of them or, if one is invalid, none.
fn redefine(world: &mut World, bodies: Vec<(BodyId, BodyDefinition)>) -> Result<()> {
    bodies.iter().try_for_each(|(_, body)| body.validate())?;
    bodies.into_iter().try_for_each(|(id, body)| world.modify(id, |_| body))
}

impl Robots {
    /// Makes each link of these rows so many times as heavy as in its file, with its inertia in proportion. Where a link is
    /// [split](Frame::is_split), those that are fixed to it share their mean factor, by mass.
    pub fn scale_masses(&self, world: &mut World, rows: &[usize], factors: &[f32]) -> Result<()> {
        let (mut bodies, plan) = (Vec::new(), &self.plan);
        for (row, factors) in self.split("mass_scale", rows, factors, plan.links)? {
            factors.iter().try_for_each(|&factor| validate::number("mass_scale", factor, 1e-6..=1e6))?;
            let layout = &self.layouts[row];
            let now = layout.bodies.iter().map(|&id| world.definition(body(id))).collect::<Result<Vec<_>>>()?;
            let share = |own: usize| coarse(now[own].mass() / now[plan.lumps[own]].mass());
            let (wanted, mut shares) = (plan.masses_in_file(layout, |link| factors[link].into()), vec![0.0; now.len()]);
            let weighed = (0..now.len()).filter(|&own| wanted[plan.lumps[own]] > 0.0 && now[own].mass().is_finite());
            weighed.clone().for_each(|own| shares[plan.lumps[own]] += share(own));
            for (own, lump) in weighed.map(|own| (own, plan.lumps[own])) {
                let links = plan.lodgers[own].iter().map(|&link| (&layout.frames[link], factors[link]));
                let in_proportion = || with_weight(now[own].clone(), wanted[lump] * share(own) / shares[lump]);
                bodies.push((body(layout.bodies[own]), with_links(now[own], links).unwrap_or_else(in_proportion)));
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

    /// Gives one coefficient of friction to every body in the world of each of these rows, the ground too. A material whose
    /// pairs give only a friction, as a file's `<pair>` does, is taken from them.
    pub fn set_frictions(&self, world: &mut World, rows: &[usize], frictions: &[f32]) -> Result<()> {
        frictions.iter().try_for_each(|&friction| validate::number("friction", friction, NOT_NEGATIVE))?;
        let pairs = world.settings().pairs().to_vec();
        let is_for_friction = |name: &str| {
            let mut own = pairs.iter().filter(|pair| pair.materials().contains(&name)).peekable();
            let plain = |[one, other]: [&str; 2]| MaterialPair::new(one, other);
            own.peek().is_some()
                && own.all(|pair| *pair == MaterialPair { friction: pair.friction, ..plain(pair.materials()) })
        };
        self.change_worlds(world, "friction", rows, frictions, |mut body, friction| {
            if body.material_name.take_if(|name| is_for_friction(name)).is_some() {
                body = body.with_friction_rule(FrictionRule::Larger);
            }
            body.with_friction(friction)
        })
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
        change: impl Fn(BodyDefinition, f32) -> BodyDefinition,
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
