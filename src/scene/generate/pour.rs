//! Random copies of a body in a region, and the emitter that makes them at a rate.

use std::collections::HashMap;

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::crowd::Crowd;
use super::obstacles::{aabb_in, ball_of};
use crate::model::random::Random;
use crate::model::{Candidate, Periods, validate};
use crate::saved::newest::Emitter;
use crate::{BodyDefinition, BodyKind, Result, Shape, Up, World};

/// Hulls and compounds come in this many sizes, so that copies can share their data.
const SIZE_STEPS: usize = 16;
/// The most places that an emitter tries in one step.
const MOST_TRIES: f64 = 100_000.0;
/// It tries at least this many for the bodies that are overdue, if its region is large enough.
const OVERDUE_TRIES: f64 = 48.0;

#[derive(Clone, Debug)]
pub struct Pour {
    /// Of the region, about the body's position.
    half_extents: [f64; 3],
    pub is_round: bool,
    pub up: Up,
    pub periods: Periods,
    sizes: [f64; 2],
    pub random: u64,
    pub count: Option<u64>,
    /// Bodies a second, from the start to the stop.
    pub rate: f64,
    pub times: [f64; 2],
    pub made: u64,
    /// The body at each step of size.
    sized: HashMap<usize, BodyDefinition>,
}

impl From<&Pour> for Emitter {
    fn from(&Pour { half_extents, is_round, sizes, random, count, rate, times, made, .. }: &Pour) -> Self {
        Self { half_extents, is_round, sizes, random, count, rate, times, made }
    }
}

impl From<Emitter> for Pour {
    fn from(Emitter { half_extents, is_round, sizes, random, count, rate, times, made }: Emitter) -> Self {
        Self {
            half_extents,
            is_round,
            sizes,
            random,
            count,
            rate,
            times,
            made,
            sized: HashMap::new(),
            up: Up::Y,
            periods: Periods::default(),
        }
    }
}

impl Pour {
    pub fn new(half_extents: DVec3, is_round: bool, sizes: [f64; 2], seed: u64) -> Self {
        let (half_extents, times) = (half_extents.into(), [0.0, f64::INFINITY]);
        Self {
            half_extents,
            is_round,
            sizes,
            random: seed,
            count: None,
            rate: 0.0,
            times,
            made: 0,
            up: Up::Y,
            periods: Periods::default(),
            sized: HashMap::new(),
        }
    }

    /// Between the world's axes and those in which y is up, either way.
    pub fn upright(&self, vector: DVec3) -> DVec3 {
        if self.up == Up::Y { vector } else { vector.xzy() }
    }

    pub fn largest(&self, body: &BodyDefinition) -> Result<BodyDefinition> {
        body.scaled(self.sizes[1] as f32)
    }

    /// Of the copies, kg.
    pub fn mean_mass(&self, body: &BodyDefinition) -> f64 {
        let [least, most] = self.sizes;
        let mean_cube = match body.shape {
            Shape::Hull(_) | Shape::Compound(_) => {
                (0..SIZE_STEPS).map(|step| self.factor_at(step).powi(3)).sum::<f64>() / SIZE_STEPS as f64
            }
            _ => (least + most) * (least * least + most * most) / 4.0,
        };
        body.mass() * mean_cube
    }

    fn factor_at(&self, step: usize) -> f64 {
        self.sizes[0] + (self.sizes[1] - self.sizes[0]) * step as f64 / (SIZE_STEPS - 1) as f64
    }

    /// The number of copies that should have entered by this time.
    pub fn due_by(&self, time: f64) -> u64 {
        ((self.rate * (time.min(self.times[1]) - self.times[0]) + 1e-6) as u64).min(self.count.unwrap_or(u64::MAX))
    }

    pub fn validate(&self, body: &BodyDefinition) -> Result<()> {
        if body.kind() != BodyKind::Dynamic {
            return Err(validate::invalid("kind", "must be dynamic"));
        }
        validate::vector(if self.is_round { "radius" } else { "half_extents" }, self.half_extents, validate::SIZE)?;
        validate::number("rate", self.rate, 0.0..=1e12)?;
        validate::number("sizes", self.sizes[0], 1e-3..=1e3)?;
        validate::number("sizes", self.sizes[1], self.sizes[0]..=1e3)?;
        for factor in self.sizes {
            body.scaled(factor as f32)?.validate()?;
        }
        if self.room(body).min_element() < 0.0 {
            return Err(validate::invalid(
                "region",
                format!("must be at least as wide as its largest body, {:.3e} m", 2.0 * self.reach(body)),
            ));
        }
        Ok(())
    }

    /// The outer radius of the largest copy.
    fn reach(&self, body: &BodyDefinition) -> f64 {
        f64::from(body.shape.outer_radius()) * self.sizes[1]
    }

    pub fn least_radius(&self, body: &BodyDefinition) -> f64 {
        f64::from(body.shape.outer_radius()) * self.sizes[0]
    }

    /// The half extents of the space that the copies' centres may be in. Rounding must not make an exact fit none.
    pub fn room(&self, body: &BodyDefinition) -> DVec3 {
        DVec3::from(self.half_extents) - (1.0 - 1e-6) * self.reach(body)
    }

    /// All that its copies can reach.
    pub fn space(&self, body: &BodyDefinition) -> rstar::AABB<[f64; 4]> {
        aabb_in(body.world(), body.position().into(), DVec3::from(self.half_extents) * 1.00001, &self.periods)
    }

    /// A copy of random size and rotation with its centre of mass at `offset`, if that is in the region.
    pub fn copy(
        &mut self,
        body: &BodyDefinition,
        offset: DVec3,
        random: &mut Random,
    ) -> Result<Option<BodyDefinition>> {
        if self.is_round && self.upright(offset).xz().length() > self.room(body).x {
            return Ok(None);
        }
        let (share, [least, most]) = (random.between(0.0, 1.0), self.sizes);
        let copy = if let Shape::Hull(_) | Shape::Compound(_) = body.shape {
            let step = (share * SIZE_STEPS as f64) as usize;
            if !self.sized.contains_key(&step) {
                self.sized.insert(step, body.scaled(self.factor_at(step) as f32)?);
            }
            self.sized[&step].clone()
        } else {
            body.scaled((least + (most - least) * share) as f32)?
        };
        let rotation = random.rotation();
        let position = DVec3::from(body.position()) + offset - rotation * Vec3::from(copy.centre_of_mass()).as_dvec3();
        Ok(Some(copy.with_rotation(rotation.as_quat()).with_precise_position(position)))
    }

    /// The cells along each axis of the lattice that `fill` uses, and their width.
    pub fn lattice(&self, body: &BodyDefinition) -> (DVec3, f64) {
        let pitch = 2.1 * self.reach(body);
        // More than a period holds would overlap their own images.
        let most =
            self.periods.lengths.map(|length| if length > 0.0 { (length / pitch).floor().max(1.0) } else { f64::MAX });
        (((2.0 * self.room(body) / pitch).floor() + 1.0).min(most), pitch)
    }

    /// The candidates for the copies that are due by now, and how many may have entered since the flow began.
    /// Those that have no room stay due until the stop.
    ///
    /// The places that are tried follow from the time alone, as the GPU may not yet have told how many are still due.
    pub fn emit(
        &mut self,
        emitter: usize,
        body: &BodyDefinition,
        world: &World,
    ) -> Result<Option<(u64, Vec<Candidate>)>> {
        let (time, time_step, stop) = (world.time(), world.settings().time_step(), self.times[1]);
        let (quota, new) =
            (self.due_by(time).saturating_sub(self.made), self.due_by(time) - self.due_by(time - time_step));
        if time > stop + time_step || (new == 0 && quota <= world.admitted(emitter)) {
            return Ok(None);
        }
        let most = (2.0 * self.lattice(body).0.element_product() + 8.0).min(MOST_TRIES);
        let tries = if new == 0 { 0.0 } else { (4.0 * new as f64 + 8.0).min(most) };
        // Those that are overdue draw their places apart, so that they shift no others.
        let further = (4.0 * self.rate * time_step + OVERDUE_TRIES).min(most - tries);
        let mut randoms =
            [Random(self.random), Random(self.random ^ world.steps().wrapping_mul(0xd1b5_4a32_d192_ed03))];
        let (mut copies, mut reserves, mut crowd) =
            (Vec::new(), Vec::new(), Crowd::new(2.0 * self.reach(body), self.periods));
        for (random, tries) in randoms.iter_mut().zip([tries, further]) {
            for _ in 0..tries as u32 {
                let Some(copy) = self.copy(body, random.offset(1.0) * self.room(body), random)? else { continue };
                if crowd.has_room(ball_of(&copy)) { copies.push(crowd.enter(copy)) } else { reserves.push(copy) }
            }
        }
        // These overlap other copies, and get their chance where those turn out to have no room.
        copies.extend(reserves.into_iter().map(|copy| crowd.enter(copy)));
        self.random = randoms[0].0;
        Ok(Some((quota, copies)))
    }
}
