//! Characters that walk through a world. Casts plan each stride, and the solver moves the body that takes it.

mod batch;
mod definition;
mod drive;
mod saving;
mod stride;

use batch::Caster;
pub use definition::CharacterDefinition;
use drive::Drive;
use glam::{DQuat, DVec3, Vec3};
use stride::{Footing, Stride};

use crate::model::validate;
use crate::model::validate::RATE;
use crate::{BodyDefinition, BodyId, Cast, Result, Shape, World};

/// A dynamic body that walks: it slides along walls, climbs steps and slopes, falls, and rides on what it stands on. It
/// pushes light bodies aside as far as its strength goes, and gives way to what pushes harder. Up is against the gravity
/// that the world had when it was made, or else y.
///
/// ```
/// # use jostle::*;
/// # let mut world = World::reference(Settings::default())?;
/// world.insert(BodyDefinition::fixed(Shape::plane()))?;
/// let mut walker = Character::new(&mut world, CharacterDefinition::new(0.3, 1.8))?;
/// for _ in 0..60 {
///     walker.walk(&mut world, [1.5, 0.0, 0.0])?;
///     world.step()?;
/// }
/// assert!(walker.ground().is_some() && (walker.position()[0] - 1.5).abs() < 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Character {
    definition: CharacterDefinition,
    body: BodyId,
    up: DVec3,
    /// Of the cylinder, once the coming step is over.
    centre: DVec3,
    /// Along `up`, m/s.
    rise: f64,
    footing: Option<Footing>,
    drive: Drive,
}

impl Character {
    /// Inserts its body.
    pub fn new(world: &mut World, definition: CharacterDefinition) -> Result<Self> {
        definition.validate()?;
        let up = -Vec3::from(world.settings().gravity()).as_dvec3().normalize_or(DVec3::NEG_Y);
        let centre = DVec3::from(definition.position) + up * f64::from(0.5 * definition.height);
        let body = BodyDefinition::dynamic(Shape::cylinder(definition.radius, 0.5 * definition.height))
            .with_mass(definition.mass())
            .with_lock_rotation([true; 3])
            .with_gravity_scale(0.0)
            .with_friction(0.0)
            .with_precise_position(centre)
            .with_rotation(DQuat::from_rotation_arc(DVec3::Y, up).as_quat())
            .with_world(definition.world)
            .with_collision_groups(definition.groups[0], definition.groups[1]);
        let body = world.insert(body)?;
        let character = Self { body, definition, up, centre, rise: 0.0, footing: None, drive: Drive::default() };
        character.record(world);
        Ok(character)
    }

    /// Its body, by which to draw it, to ask for its events, or to remove it.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The middle of its foot once the coming step is over, unless something strikes it in that step, m.
    pub fn position(&self) -> [f64; 3] {
        self.foot_under(self.centre).into()
    }

    /// What it stands on, and the normal there.
    pub fn ground(&self) -> Option<(BodyId, [f32; 3])> {
        self.footing.map(|footing| (footing.body, footing.normal.as_vec3().into()))
    }

    /// Puts the middle of its foot at `position` (m), at once and through anything.
    pub fn place(&mut self, world: &mut World, position: impl Into<[f64; 3]>) -> Result<()> {
        let centre = DVec3::from(position.into()) + self.up * f64::from(0.5 * self.definition.height);
        world.set_pose(self.body, centre, self.rotation())?;
        world.set_linear_velocity(self.body, Vec3::ZERO)?;
        (self.centre, self.rise, self.footing, self.drive) = (centre, 0.0, None, Drive::default());
        self.record(world);
        Ok(())
    }

    /// Leaves the ground at `speed` (m/s) with the next walk. In the air it jumps too: ask for its [ground](Self::ground) first.
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        validate::number("speed", speed, RATE).map(|()| (self.rise, self.footing) = (speed.into(), None))
    }

    /// Walks for the coming step, at `velocity` (m/s) over the ground. Any part of that along up is ignored. Call it
    /// once before each step, after moving the platforms. It waits for the GPU, once for each of a few casts.
    pub fn walk(&mut self, world: &mut World, velocity: impl Into<[f32; 3]>) -> Result<()> {
        Self::walk_all(std::slice::from_mut(self), world, &[velocity.into()])
    }

    /// [Walks](Self::walk) each at its velocity. They share their casts' batches, so many wait no more often than one.
    pub fn walk_all(characters: &mut [Self], world: &mut World, velocities: &[[f32; 3]]) -> Result<()> {
        if characters.len() != velocities.len() {
            let problem = format!("has {} values for {} characters", velocities.len(), characters.len());
            return Err(validate::invalid("velocity", problem));
        }
        velocities.iter().try_for_each(|&velocity| validate::vector("velocity", velocity, RATE))?;
        let bodies: Vec<_> = characters.iter().map(Self::body).collect();
        let states = world.read_column(&bodies, |state| *state).wait()?;
        let (time, gravity) = (world.settings().time_step(), Vec3::from(world.settings().gravity()).as_dvec3());
        // Copies, so that an error leaves the characters as they were.
        let mut walkers = characters.to_vec();
        walkers.iter_mut().zip(&states).for_each(|(walker, state)| walker.take_in(state, gravity.length() * time));

        let casters: Vec<_> = walkers.iter().map(|_| Caster::default()).collect();
        let strides = (walkers.iter().zip(&casters).zip(velocities)).map(|((walker, caster), &velocity)| {
            let path = Vec3::from(velocity).as_dvec3().reject_from_normalized(walker.up) * time;
            Stride::new(walker, caster).take(path, gravity.dot(walker.up), time)
        });
        let plans = batch::run(world, &casters, strides.collect())?;

        let footings: Vec<_> = plans.iter().filter_map(|plan| Some(plan.footing?.body)).collect();
        let mut grounds = world.read_column(&footings, |state| *state).wait()?.into_iter();
        for ((character, mut walker), plan) in characters.iter_mut().zip(walkers).zip(plans) {
            let standing = plan.footing.and_then(|footing| Some((footing, grounds.next()?)));
            let carried = standing.map_or(Ok(DVec3::ZERO), |(footing, ground)| {
                footing.travel(
                    walker.foot_under(plan.from + plan.glide),
                    walker.definition.heaviest_pushed,
                    world,
                    &ground,
                )
            })?;
            walker.follow(world, &plan, carried)?;
            walker.record(world);
            *character = walker;
        }
        Ok(())
    }

    fn foot_under(&self, centre: DVec3) -> DVec3 {
        centre - self.up * f64::from(0.5 * self.definition.height)
    }

    fn rotation(&self) -> [f32; 4] {
        DQuat::from_rotation_arc(DVec3::Y, self.up).as_quat().into()
    }

    /// Its own shape, from `centre`, against every body.
    fn cast(&self, centre: DVec3, direction: DVec3, length: f64) -> Cast {
        let CharacterDefinition { radius, height, world, groups, .. } = self.definition;
        Cast::new(Shape::cylinder(radius, 0.5 * height), [0.0; 3], direction.as_vec3())
            .with_precise_position(centre)
            .with_rotation(self.rotation())
            .with_length(length as f32)
            .with_world(world)
            .with_groups(groups[1])
            .ignoring(self.body)
    }
}
