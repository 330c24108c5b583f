//! Puts copies of a body into a region without overlaps: all at the start, or at a rate.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3, Vec3, Vec3Swizzles};

use super::error::KeyFault;
use super::format::RegionKeys;
use super::shapes::scaled;
use crate::model::{Candidate, validate};
use crate::random::Random;
use crate::saved::newest::Emitter;
use crate::{BodyDefinition, BodyKind, Region, Result, Settings, Shape, World};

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
    is_round: bool,
    sizes: [f64; 2],
    random: u64,
    pub count: Option<u64>,
    /// Bodies a second, from the start to the stop.
    pub rate: f64,
    pub times: [f64; 2],
    pub made: u64,
    shapes: HashMap<usize, Shape>,
}

impl From<&Pour> for Emitter {
    fn from(&Pour { half_extents, is_round, sizes, random, count, rate, times, made, shapes: _ }: &Pour) -> Self {
        Self { half_extents, is_round, sizes, random, count, rate, times, made }
    }
}

impl From<Emitter> for Pour {
    fn from(Emitter { half_extents, is_round, sizes, random, count, rate, times, made }: Emitter) -> Self {
        Self { half_extents, is_round, sizes, random, count, rate, times, made, shapes: HashMap::new() }
    }
}

/// Balls, to be tested for overlaps with others that are no larger than `cell` across.
struct Crowd {
    cell: f64,
    cells: HashMap<I64Vec3, Vec<(DVec3, f64, u32)>>,
    count: u32,
}

impl Crowd {
    fn new(cell: f64) -> Self {
        Self { cell, cells: HashMap::new(), count: 0 }
    }

    fn add(&mut self, (centre, radius): (DVec3, f64)) {
        self.cells.entry((centre / self.cell).floor().as_i64vec3()).or_default().push((centre, radius, self.count));
        self.count += 1;
    }

    /// Those that a ball overlaps, numbered in the order that they were added.
    fn met_by(&self, (centre, radius): (DVec3, f64)) -> impl Iterator<Item = u32> {
        let own = (centre / self.cell).floor().as_i64vec3();
        let around = (0..27).map(move |index| own + I64Vec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let near = around.filter_map(|cell| self.cells.get(&cell)).flatten();
        near.filter(move |&&(other, reach, _)| centre.distance(other) < radius + reach).map(|ball| ball.2)
    }

    fn has_room(&self, ball: (DVec3, f64)) -> bool {
        self.met_by(ball).next().is_none()
    }

    fn enter(&mut self, body: BodyDefinition) -> Candidate {
        let rivals = self.met_by(ball_of(&body)).collect();
        self.add(ball_of(&body));
        Candidate { region: region_of(&body), body, rivals }
    }
}

/// The body's centre of mass, and the radius of a ball about it that holds the body.
fn ball_of(body: &BodyDefinition) -> (DVec3, f64) {
    (body.starting_pose().position, body.shape().outer_radius().into())
}

fn region_of(body: &BodyDefinition) -> Region {
    let (centre, radius) = ball_of(body);
    Region::new(Shape::sphere(radius as f32), [0.0; 3]).with_precise_position(centre).with_world(body.world())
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
            shapes: HashMap::new(),
        }
    }

    /// `key` is `fill` or `emit`.
    pub fn from_keys(key: &'static str, keys: &RegionKeys, body: &BodyDefinition) -> Result<Self, KeyFault> {
        let half_extents = match (keys.half_extents, keys.radius, keys.half_height) {
            (Some(half), None, None) => half.0.into(),
            (None, Some(radius), Some(half_height)) => DVec3::new(radius, half_height, radius),
            _ => return Err((key, "needs either `half_extents`, or `radius` and `half_height`".into())),
        };
        if keys.rate.is_some() != (key == "emit") {
            return Err((key, if key == "emit" { "needs a `rate`" } else { "has no `rate`; `emit` has" }.into()));
        }
        let pour = Self::new(
            half_extents,
            keys.radius.is_some(),
            keys.sizes.map_or([1.0; 2], |sizes| sizes.0),
            keys.seed.unwrap_or(0),
        );
        let pour = Self { count: keys.count, rate: keys.rate.unwrap_or(0.0), ..pour };
        pour.validate(body).map(|()| pour).map_err(|error| (key, error.to_string()))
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
            body.clone().with_shape(scaled(body.shape(), factor as f32)?).with_density(density_of(body)).validate()?;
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
        f64::from(body.shape().outer_radius()) * self.sizes[1]
    }

    /// The half extents of the space that the copies' centres may be in. Rounding must not make an exact fit none.
    fn room(&self, body: &BodyDefinition) -> DVec3 {
        DVec3::from(self.half_extents) - (1.0 - 1e-6) * self.reach(body)
    }

    /// A copy of random size and rotation with its centre of mass at `offset`, if that is in the region.
    fn copy(&mut self, body: &BodyDefinition, offset: DVec3, random: &mut Random) -> Result<Option<BodyDefinition>> {
        if self.is_round && offset.xz().length() > self.room(body).x {
            return Ok(None);
        }
        let (share, [least, most]) = (random.between(0.0, 1.0), self.sizes);
        let shape = if let Shape::Hull(_) | Shape::Compound(_) = body.shape() {
            let step = (share * SIZE_STEPS as f64) as usize;
            if let std::collections::hash_map::Entry::Vacant(entry) = self.shapes.entry(step) {
                entry.insert(scaled(
                    body.shape(),
                    (least + (most - least) * step as f64 / (SIZE_STEPS - 1) as f64) as f32,
                )?);
            }
            self.shapes[&step].clone()
        } else {
            scaled(body.shape(), (least + (most - least) * share) as f32)?
        };
        let rotation = random.rotation();
        let position = DVec3::from(body.position()) + offset - rotation * Vec3::from(shape.centre_of_mass()).as_dvec3();
        Ok(Some(
            body.clone()
                .with_density(density_of(body))
                .with_shape(shape)
                .with_rotation(rotation.as_quat())
                .with_precise_position(position),
        ))
    }

    /// The cells along each axis of the lattice that `fill` uses, and their width.
    pub fn lattice(&self, body: &BodyDefinition) -> (DVec3, f64) {
        let pitch = 2.1 * self.reach(body);
        ((2.0 * self.room(body) / pitch).floor() + 1.0, pitch)
    }

    /// Adds copies on a jittered lattice, from the bottom up, where they touch none of `bodies`.
    pub fn fill(mut self, body: &BodyDefinition, bodies: &mut Vec<BodyDefinition>) -> Result<()> {
        let ((cells, pitch), room, mut random) = (self.lattice(body), self.room(body), Random(self.random));
        // Small bodies are kept clear of by their bounding balls, and large ones by their true shapes.
        let (mut crowd, mut large) = (Crowd::new(2.0 * pitch), World::reference(Settings::default())?);
        let is_near = |other: &&BodyDefinition| {
            other.world() == body.world()
                && ball_of(other).0.distance(body.position().into()) <= ball_of(other).1 + room.length() + pitch
        };
        for other in bodies.iter().filter(is_near) {
            let ball = ball_of(other);
            if ball.1 <= pitch { crowd.add(ball) } else { large.insert(other.clone()).map(drop)? }
        }
        let [along_x, along_y, along_z] = cells.to_array().map(|count| count as u64);
        for index in 0..along_x * along_y * along_z {
            if self.count == Some(self.made) {
                break;
            }
            let cell = DVec3::from(
                [index % along_x, index / along_x / along_z, index / along_x % along_z].map(|part| part as f64),
            );
            let centre = ((cell - (cells - 1.0) / 2.0) * pitch).with_y(cell.y * pitch - room.y);
            let Some(copy) =
                self.copy(body, (centre + random.offset(0.023 * pitch)).clamp(-room, room), &mut random)?
            else {
                continue;
            };
            if crowd.has_room(ball_of(&copy)) && large.find_overlaps(&[region_of(&copy)])?[0].is_empty() {
                self.made += 1;
                bodies.push(copy);
            }
        }
        match self.count.unwrap_or(self.made.max(1)) {
            count if count > self.made => {
                Err(validate::invalid("count", format!("is {count}, and the region has room for {}", self.made)))
            }
            _ => Ok(()),
        }
    }

    /// Offers the world the copies that are due by now. Those that have no room stay due until the stop.
    ///
    /// The places that are tried follow from the time alone, as the GPU may not yet have told how many are still due.
    pub fn emit(&mut self, feed: usize, body: &BodyDefinition, world: &mut World) -> Result<()> {
        let (time, time_step, [start, stop]) = (world.time(), world.settings().time_step(), self.times);
        let wanted_by =
            |time: f64| ((self.rate * (time.min(stop) - start) + 1e-6) as u64).min(self.count.unwrap_or(u64::MAX));
        let (quota, new) = (wanted_by(time).saturating_sub(self.made), wanted_by(time) - wanted_by(time - time_step));
        if time > stop + time_step || (new == 0 && quota <= world.admitted(feed)) {
            return Ok(());
        }
        let most = (2.0 * self.lattice(body).0.element_product() + 8.0).min(MOST_TRIES);
        let tries = if new == 0 { 0.0 } else { (4.0 * new as f64 + 8.0).min(most) };
        // Those that are overdue draw their places apart, so that they shift no others.
        let further = (4.0 * self.rate * time_step + OVERDUE_TRIES).min(most - tries);
        let mut randoms =
            [Random(self.random), Random(self.random ^ world.steps().wrapping_mul(0xd1b5_4a32_d192_ed03))];
        let (mut copies, mut reserves, mut crowd) = (Vec::new(), Vec::new(), Crowd::new(2.0 * self.reach(body)));
        for (random, tries) in randoms.iter_mut().zip([tries, further]) {
            for _ in 0..tries as u32 {
                let Some(copy) = self.copy(body, random.offset(1.0) * self.room(body), random)? else { continue };
                if crowd.has_room(ball_of(&copy)) { copies.push(crowd.enter(copy)) } else { reserves.push(copy) }
            }
        }
        // These overlap other copies, and get their chance where those turn out to have no room.
        copies.extend(reserves.into_iter().map(|copy| crowd.enter(copy)));
        self.random = randoms[0].0;
        world.offer(feed, quota, copies)
    }
}

fn density_of(body: &BodyDefinition) -> f32 {
    (body.mass() / body.shape().volume()) as f32
}
