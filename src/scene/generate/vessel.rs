//! Whether a point is inside a vessel, which may be open above and below.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::DVec3;

use crate::scene::Scene;
use crate::scene::error::KeyFault;
use crate::scene::format::names::{Names, unknown_name};
use crate::{BodyDefinition, BodyKind, Ray, Result, Settings, Shape, World};

/// A point is inside if so many level rays from it all meet a wall.
const RAYS: u32 = 16;
/// A region is surveyed at so many points along each axis.
const SAMPLES: u32 = 12;

pub struct Vessel {
    walls: World,
    directions: Vec<[f32; 3]>,
    /// Its meshes that have no open edge. CAD programs give a thick wall as one, and no body belongs between its skins.
    closed: World,
    /// Whether those are the skins of the space to be filled, and not of the walls around it.
    is_enclosed: bool,
}

fn is_closed(shape: &Shape) -> bool {
    let Shape::Mesh(mesh) = shape else { return false };
    let mut is_open = HashMap::<_, bool>::new();
    for corners in mesh.triangles().map(|corners| corners.map(|corner| corner.map(|part| (part + 0.0).to_bits()))) {
        for [from, to] in [0, 1, 2].map(|edge| [corners[edge], corners[(edge + 1) % 3]]) {
            *is_open.entry([from.min(to), from.max(to)]).or_default() ^= true;
        }
    }
    !is_open.into_values().any(|is_open| is_open)
}

impl Vessel {
    /// Of the bodies with this name in the world of `grain`.
    pub fn named(name: &str, names: &Names<'_>, scene: &Scene, grain: &BodyDefinition) -> Result<Self, KeyFault> {
        let fault = |cause: String| ("fill.inside", cause);
        let ranges = names.get(name).ok_or_else(|| fault(unknown_name(name, names, "no earlier entry")))?;
        let walls =
            ranges.iter().flat_map(|range| &scene.bodies[range.clone()]).filter(|wall| wall.world() == grain.world());
        let plain = |wall: &BodyDefinition| {
            BodyDefinition::new(BodyKind::Static, wall.shape().clone())
                .with_precise_position(wall.position())
                .with_rotation(wall.rotation())
        };
        let walls: Vec<_> = walls.map(plain).collect();
        if walls.is_empty() {
            return Err(fault("names no body that is in this world at the start".into()));
        }
        let world_of = |walls: Vec<BodyDefinition>| {
            let mut world = World::reference(Settings::default())?;
            world.insert_batch(walls).map(|_| world)
        };
        // Along a periodic axis there need be no wall.
        let level = (0..RAYS).map(|ray| (TAU * f64::from(ray) / f64::from(RAYS)).sin_cos());
        let level = level.map(|(sine, cosine)| scene.settings.up().turn() * DVec3::new(cosine, 0.0, sine));
        let repeats = scene.settings.periods().lengths.cmpgt(DVec3::ZERO);
        let directions = level.filter(|way| !(way.abs().cmpgt(DVec3::splat(1e-6)) & repeats).any());
        let closed = walls.iter().filter(|wall| is_closed(wall.shape())).cloned().collect();
        let [walls, closed] = [walls, closed].map(|walls| world_of(walls).map_err(|error| fault(error.to_string())));
        Ok(Self {
            walls: walls?,
            closed: closed?,
            directions: directions.map(|way| way.as_vec3().into()).collect(),
            is_enclosed: false,
        })
    }

    fn surrounds(&mut self, point: DVec3) -> Result<bool> {
        for &direction in &self.directions {
            if self.walls.cast_rays(&[Ray::new([0.0; 3], direction).with_precise_origin(point)]).wait()?[0].is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a ray from the point crosses the closed meshes an odd number of times.
    fn encloses(&mut self, mut point: DVec3) -> Result<bool> {
        // It runs along no edge of a regular mesh.
        let (direction, mut is_odd) = (DVec3::new(0.5377, 0.3188, 0.7805).normalize(), false);
        while let Some(hit) =
            self.closed.cast_rays(&[Ray::new([0.0; 3], direction.as_vec3()).with_precise_origin(point)]).wait()?[0]
        {
            let size = f64::from(self.closed.definition(hit.body)?.shape().outer_radius());
            point += direction * (1.000001 * f64::from(hit.distance) + 1e-6 * size);
            is_odd ^= true;
        }
        Ok(is_odd)
    }

    /// Decides which side of the closed meshes is to be filled: that which has more of the region.
    pub fn survey(&mut self, centre: DVec3, half_extents: DVec3) -> Result<()> {
        let mut balance = 0;
        for index in 0..SAMPLES.pow(3) {
            let cell = DVec3::from([1, SAMPLES, SAMPLES * SAMPLES].map(|stride| f64::from(index / stride % SAMPLES)));
            let point = centre + half_extents * ((2.0 * cell + 1.0) / f64::from(SAMPLES) - 1.0);
            if self.surrounds(point)? {
                balance += if self.encloses(point)? { 1 } else { -1 };
            }
        }
        self.is_enclosed = balance > 0;
        Ok(())
    }

    pub fn holds(&mut self, point: DVec3) -> Result<bool> {
        Ok(self.surrounds(point)? && self.encloses(point)? == self.is_enclosed)
    }
}
