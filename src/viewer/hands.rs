//! Reaching into the world: dragging a body, throwing a ball, setting off a blast.

use std::collections::HashSet;

use glam::Vec3;

use crate::{Blast, BodyDefinition, BodyId, BodyKind, Ray, RayHit, Result, Shape, World};

/// A line of sight through the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub eye: Vec3,
    pub direction: Vec3,
    /// To the point that the camera orbits, m.
    pub distance: f32,
}

/// A body in the hand.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    pub body: BodyId,
    pub aim: Aim,
    /// From the eye to the point that was taken hold of, m, and from there to the body's origin.
    reach: f32,
    offset: Vec3,
}

/// The side of a cube of its volume (m), and its density (kg/m³).
fn middling_body(world: &World, thrown: &HashSet<BodyId>) -> (f32, f32) {
    let own = world.bodies().filter(|(id, body)| body.kind() == BodyKind::Dynamic && !thrown.contains(id));
    let mut all: Vec<_> = own.map(|(_, body)| (body.shape().volume().cbrt() as f32, body.density() as f32)).collect();
    let Some(last) = all.len().checked_sub(1) else { return (0.0, 1000.0) };
    *all.select_nth_unstable_by(last / 2, |one, other| one.0.total_cmp(&other.0)).1
}

impl Aim {
    /// Scenery is looked through, as walls are drawn clear. With no body behind it, the last piece met is given.
    async fn cast(&self, world: &mut World) -> Result<Option<RayHit>> {
        let (mut travelled, mut last) = (0.0, None);
        for _ in 0..8 {
            let ray = Ray::new(self.eye + travelled * self.direction, self.direction);
            // What it meets across periodic sides is drawn elsewhere.
            let is_in_line = |hit: &RayHit| {
                let wanted = self.eye + (travelled + hit.distance) * self.direction;
                wanted.distance(hit.point.into()) < 1e-3 * (travelled + hit.distance)
            };
            let Some(mut hit) = world.cast_rays(&[ray]).await?[0].filter(is_in_line) else {
                break;
            };
            hit.distance += travelled;
            (travelled, last) = (hit.distance + 1e-4 * self.distance, Some(hit));
            if world.definition(hit.body)?.kind() == BodyKind::Dynamic {
                break;
            }
        }
        Ok(last)
    }

    pub async fn grab(self, world: &mut World) -> Result<Option<Grip>> {
        let is_dynamic =
            |world: &World, hit: &RayHit| world.definition(hit.body).is_ok_and(|body| body.kind() == BodyKind::Dynamic);
        let Some(hit) = self.cast(world).await?.filter(|hit| is_dynamic(world, hit)) else { return Ok(None) };
        let offset = Vec3::from(world.read_state(hit.body).await?.position) - Vec3::from(hit.point);
        Ok(Some(Grip { body: hit.body, aim: self, reach: hit.distance, offset }))
    }

    /// The ball suits the bodies that were not `thrown`, and is aimed high enough to fall on what the pointer is on.
    pub async fn throw(self, world: &mut World, thrown: &HashSet<BodyId>) -> Result<BodyId> {
        let (size, density) = middling_body(world, thrown);
        let distance = self.cast(world).await?.map_or(self.distance, |hit| hit.distance.min(3.0 * self.distance));
        let (radius, gravity) = ((0.9 * size).max(0.02 * self.distance), Vec3::from(world.settings().gravity()));
        let start = (6.0 * radius).min(0.5 * distance);
        let flight = 0.25 * (distance / gravity.length().max(1.0)).sqrt();
        let velocity = self.direction * (distance - start) / flight - 0.5 * gravity * flight;
        let ball = BodyDefinition::dynamic(Shape::sphere(radius)).with_density(4.0 * density).with_angular_damping(0.3);
        world.insert(ball.with_position(self.eye + start * self.direction).with_linear_velocity(velocity))
    }

    pub async fn blast(self, world: &mut World, size: f32) -> Result<()> {
        let radius = (5.0 * size).max(0.22 * self.distance);
        // A little way in, so that the bodies in front come out towards the eye.
        let distance = self.cast(world).await?.map_or(self.distance, |hit| hit.distance) + 0.15 * radius;
        world.apply_blast(Blast::new(self.eye + distance * self.direction, radius, 8.0 * radius.sqrt()))
    }
}

impl Grip {
    fn goal(&self) -> Vec3 {
        self.aim.eye + self.reach * self.aim.direction + self.offset
    }

    /// Sends the body a share of the way to the pointer in the next step. It still collides, and can be flung.
    pub async fn pull(&self, world: &mut World) -> Result<()> {
        let state = world.read_state(self.body).await?;
        let way = (0.25 * (self.goal() - Vec3::from(state.position))).clamp_length_max(0.02 * self.aim.distance);
        world.set_linear_velocity(self.body, way / world.settings().time_step() as f32)?;
        world.set_angular_velocity(self.body, 0.8 * Vec3::from(state.angular_velocity))
    }

    /// Puts the body at the pointer, while time stands still.
    pub async fn place(&self, world: &mut World) -> Result<()> {
        let rotation = world.read_state(self.body).await?.rotation;
        world.set_pose(self.body, self.goal(), rotation)
    }
}
