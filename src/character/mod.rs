//! Characters that walk through a world, by casts.

mod batch;
mod stride;

use batch::Caster;
use glam::{DQuat, DVec3, Vec3};
use stride::{Footing, Stride};

use crate::model::validate;
use crate::model::validate::{RATE, SIZE};
use crate::{BodyDefinition, BodyId, Cast, Result, Shape, World};

/// Everything needed to make a [`Character`]: an upright cylinder, whose flat foot stands on the edge of a step.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct CharacterDefinition {
    radius: f32,
    height: f32,
    position: [f64; 3],
    step_height: f32,
    steepest_slope: f32,
    heaviest_pushed: f32,
    world: u32,
    groups: [u32; 2],
}

impl CharacterDefinition {
    /// In m. It stands at the origin, steps up a fifth of its height, climbs 45 degrees, and pushes aside what weighs
    /// less than 20 kg.
    pub fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            position: [0.0; 3],
            step_height: 0.2 * height,
            steepest_slope: std::f32::consts::FRAC_PI_4,
            heaviest_pushed: 20.0,
            world: 0,
            groups: [1, u32::MAX],
        }
    }

    /// Places the middle of its foot, m.
    pub fn with_position(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into().map(f64::from), ..self }
    }

    /// The highest step that it walks up, and keeps to the ground down, m.
    pub fn with_step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// The steepest slope that it can stand on, rad. It slides down any that is steeper.
    pub fn with_steepest_slope(self, steepest_slope: f32) -> Self {
        Self { steepest_slope, ..self }
    }

    /// It pushes aside the dynamic bodies that are lighter than this, kg. Others stop it, and it can stand on them.
    pub fn with_heaviest_pushed(self, heaviest_pushed: f32) -> Self {
        Self { heaviest_pushed, ..self }
    }

    /// Puts it in a numbered world. The default is 0.
    pub fn with_world(self, world: u32) -> Self {
        Self { world, ..self }
    }

    /// As for [a body](BodyDefinition::with_collision_groups).
    pub fn with_collision_groups(self, groups: u32, collides_with: u32) -> Self {
        Self { groups: [groups, collides_with], ..self }
    }

    fn validate(&self) -> Result<()> {
        validate::number("radius", self.radius, SIZE)?;
        validate::number("height", self.height, 2.0 * SIZE.start()..=*SIZE.end())?;
        validate::number("step_height", self.step_height, 0.0..=self.height.into())?;
        validate::number("steepest_slope", self.steepest_slope, 0.0..=1.55)?;
        validate::number("heaviest_pushed", self.heaviest_pushed, 0.0..=f64::INFINITY)
    }
}

/// A kinematic body that walks: it slides along walls, climbs steps and slopes, falls, rides on what it stands on, and
/// pushes light bodies aside. Up is against the gravity that the world had when it was made, or else y.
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
}

impl Character {
    /// Inserts its body.
    pub fn new(world: &mut World, definition: CharacterDefinition) -> Result<Self> {
        definition.validate()?;
        let up = -Vec3::from(world.settings().gravity()).as_dvec3().normalize_or(DVec3::NEG_Y);
        let centre = DVec3::from(definition.position) + up * f64::from(0.5 * definition.height);
        let body = BodyDefinition::kinematic(Shape::cylinder(definition.radius, 0.5 * definition.height))
            .with_precise_position(centre)
            .with_rotation(DQuat::from_rotation_arc(DVec3::Y, up).as_quat())
            .with_world(definition.world)
            .with_collision_groups(definition.groups[0], definition.groups[1]);
        Ok(Self { body: world.insert(body)?, definition, up, centre, rise: 0.0, footing: None })
    }

    /// Its body, by which to draw it, to ask for its events, or to remove it.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The middle of its foot once the coming step is over, m.
    pub fn position(&self) -> [f64; 3] {
        (self.centre - self.up * f64::from(0.5 * self.definition.height)).into()
    }

    /// What it stands on, and the normal there.
    pub fn ground(&self) -> Option<(BodyId, [f32; 3])> {
        self.footing.map(|footing| (footing.body, footing.normal.as_vec3().into()))
    }

    /// Puts the middle of its foot at `position` (m), at once and through anything.
    pub fn place(&mut self, world: &mut World, position: impl Into<[f64; 3]>) -> Result<()> {
        let centre = DVec3::from(position.into()) + self.up * f64::from(0.5 * self.definition.height);
        world.set_pose(self.body, centre, self.rotation())?;
        (self.centre, self.rise, self.footing) = (centre, 0.0, None);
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
        characters.iter().try_for_each(|character| world.definition(character.body).map(drop))?;
        let (time, gravity) = (world.settings().time_step(), Vec3::from(world.settings().gravity()).as_dvec3());
        let casters: Vec<_> = characters.iter().map(|_| Caster::default()).collect();
        let strides = (characters.iter().zip(&casters).zip(velocities)).map(|((character, caster), &velocity)| {
            let path = Vec3::from(velocity).as_dvec3().reject_from_normalized(character.up) * time;
            Stride::new(character, caster).take(path, gravity.dot(character.up), time)
        });
        let ends = batch::run(world, &casters, strides.collect())?;

        let footings: Vec<_> = ends.iter().filter_map(|end| Some(end.footing?.body)).collect();
        let mut grounds = world.read_column(&footings, |state| *state).wait()?.into_iter();
        for (character, end) in characters.iter_mut().zip(ends) {
            let standing = end.footing.and_then(|footing| Some((footing, grounds.next()?)));
            let carried =
                standing.map_or(Ok(DVec3::ZERO), |(footing, ground)| footing.travel(end.centre, world, &ground))?;
            (character.centre, character.rise, character.footing) = (end.centre + carried, end.rise, end.footing);
            world.set_target(character.body, character.centre, character.rotation())?;
        }
        Ok(())
    }

    fn rotation(&self) -> [f32; 4] {
        DQuat::from_rotation_arc(DVec3::Y, self.up).as_quat().into()
    }

    /// Its own shape, from `centre`.
    fn cast(&self, centre: DVec3, direction: DVec3, length: f64) -> Cast {
        let CharacterDefinition { radius, height, heaviest_pushed, world, groups, .. } = self.definition;
        Cast::new(Shape::cylinder(radius, 0.5 * height), [0.0; 3], direction.as_vec3())
            .with_precise_position(centre)
            .with_rotation(self.rotation())
            .with_length(length as f32)
            .with_world(world)
            .with_groups(groups[1])
            .ignoring(self.body)
            .ignoring_lighter_than(heaviest_pushed)
    }
}
