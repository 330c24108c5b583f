//! Rays from a link: lidars and depth cameras.

use glam::{DVec3, Vec3};

use super::place::pose_of;
use super::reading::pose_in;
use super::{Robots, body};
use crate::model::validate::{self, invalid};
use crate::{BodyDefinition, Ray, Result, World};

/// A ray that meets what it is not to see goes on from so far inside that, m.
const DEPTH: f64 = 1e-4;
/// No more of a robot's surfaces than this lie in one line.
const MOST_ROUNDS: usize = 64;

/// What the rays from a frame pass through, beside bodies that are in no group and collide with none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unseen {
    /// The frame's link, and those that are fixed to it.
    Link,
    /// Every body of its robot.
    Robot,
}

struct Beam {
    /// Its place in the answer.
    index: usize,
    origin: DVec3,
    direction: DVec3,
    /// How far it has come, m.
    start: f64,
}

impl Robots {
    /// For each row, how far each ray goes from the origin of one of its frames: m, or infinity beyond `reach`. The
    /// directions are in the frame's axes.
    ///
    /// It waits for the GPU for the frames' poses, for the rays, and again whenever some have to go on through a part
    /// that is `unseen`. A ray always leaves the part that it starts in.
    pub fn ranges(
        &self,
        world: &mut World,
        frame: usize,
        directions: &[[f32; 3]],
        reach: f32,
        unseen: Unseen,
    ) -> Result<Vec<f32>> {
        let frames = self.plan.frame_bodies.len();
        if frame >= frames {
            return Err(invalid("frame", format!("must be below {frames}, not {frame}")));
        }
        validate::number("reach", reach, 0.0..=f64::INFINITY)?;
        let units = directions.iter().map(|&direction| validate::direction("directions", direction));
        let units = units.collect::<Result<Vec<_>>>()?;
        let mounts: Vec<_> = self.layouts.iter().map(|layout| body(layout.frames[frame].body)).collect();
        let numbers = mounts.iter().map(|&id| Ok(world.definition(id)?.world())).collect::<Result<Vec<_>>>()?;
        let cluster = self.plan.clusters[self.plan.frame_bodies[frame]];
        let mut beams = Vec::new();
        for (layout, pose) in self.layouts.iter().zip(world.read_column(&mounts, pose_in).wait()?) {
            let pose = pose.of(&pose_of(&layout.frames[frame]));
            for &unit in &units {
                beams.push(Beam {
                    index: beams.len(),
                    origin: pose.position,
                    direction: pose.rotation * unit,
                    start: 0.0,
                });
            }
        }
        let mut ranges = vec![f32::INFINITY; beams.len()];
        for _ in 0..MOST_ROUNDS {
            let ray = |beam: &Beam| {
                let ray = Ray::new(Vec3::ZERO, beam.direction.as_vec3()).with_world(numbers[beam.index / units.len()]);
                let ray = ray.with_precise_origin(beam.origin + beam.start * beam.direction);
                ray.with_length((reach - beam.start as f32).max(0.0))
            };
            let mut hits = world.cast_rays(&beams.iter().map(ray).collect::<Vec<_>>()).wait()?.into_iter();
            beams.retain_mut(|beam| {
                let Some(hit) = hits.next().flatten() else { return false };
                let row = beam.index / units.len();
                let own = self.layouts[row].bodies[..self.own_bodies].iter().position(|&id| id == hit.body.to_bits());
                let is_unseen = |own: usize| unseen == Unseen::Robot || self.plan.clusters[own] == cluster;
                let is_ghost = |body: &BodyDefinition| body.groups() | body.collides_with() == 0;
                let goes_on = own.is_some_and(is_unseen) || world.definition(hit.body).is_ok_and(is_ghost);
                if !goes_on {
                    ranges[beam.index] = beam.start as f32 + hit.distance;
                }
                beam.start += f64::from(hit.distance) + DEPTH;
                goes_on
            });
        }
        Ok(ranges)
    }
}
