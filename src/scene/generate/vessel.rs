//! Whether a point is inside a vessel, which may be open above and below.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::DVec3;

use super::obstacles::{ball_region, stand_in};
use crate::model::{Periods, validate};
use crate::scene::Scene;
use crate::scene::error::KeyFault;
use crate::scene::format::names::{Names, unknown_name};
use crate::{BodyDefinition, Ray, Result, Settings, Shape, World};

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
    /// The low and the high corner of the walls. They reach for ever along the axes that they need not close.
    aabb: [DVec3; 2],
    periods: Periods,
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
        let periods = scene.settings.periods();
        let walls = walls
            .map(|wall| stand_in(wall, &periods))
            .collect::<Result<Vec<_>>>()
            .map_err(|error| fault(error.to_string()))?;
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
        let repeats = periods.lengths.cmpgt(DVec3::ZERO);
        let directions = level.filter(|way| !(way.abs().cmpgt(DVec3::splat(1e-6)) & repeats).any());
        let directions: Vec<_> = directions.map(|way| way.as_vec3().into()).collect();
        let everywhere = [DVec3::NEG_INFINITY, DVec3::INFINITY];
        let aabbs = walls.iter().map(|wall| wall.starting_aabb().unwrap_or(everywhere));
        let [low, high] = aabbs
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .filter(|_| !directions.is_empty())
            .unwrap_or(everywhere);
        let aabb = [DVec3::select(repeats, everywhere[0], low), DVec3::select(repeats, everywhere[1], high)];
        let closed = walls.iter().filter(|wall| is_closed(wall.shape())).cloned().collect();
        let [walls, closed] = [walls, closed].map(|walls| world_of(walls).map_err(|error| fault(error.to_string())));
        Ok(Self { walls: walls?, closed: closed?, directions, is_enclosed: false, aabb, periods })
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

    /// Whether a box lies wholly outside the walls' AABB.
    pub fn lies_apart(&self, low: DVec3, high: DVec3) -> bool {
        (low.cmpgt(self.aabb[1]) | high.cmplt(self.aabb[0])).any()
    }

    /// Decides which side of the closed meshes is to be filled, for bodies of this radius. Such a mesh is a thick wall if
    /// it surrounds open space, and a tank if it does not.
    pub fn survey(&mut self, centre: DVec3, half_extents: DVec3, radius: f64) -> Result<()> {
        let [low, high] =
            [centre - half_extents, centre + half_extents].map(|corner| corner.clamp(self.aabb[0], self.aabb[1]));
        let sample = |index: u32| {
            let cell = DVec3::from([1, SAMPLES, SAMPLES * SAMPLES].map(|stride| f64::from(index / stride % SAMPLES)));
            low + (high - low) * (cell + 0.5) / f64::from(SAMPLES)
        };
        let (mut open, mut enclosed, mut is_centre_open) = (0, 0, false);
        for point in
            (0..SAMPLES.pow(3)).map(sample).chain([centre]).filter(|_| !self.closed.is_empty()).collect::<Vec<_>>()
        {
            let point = self.periods.wrapped(point);
            let has_room =
                self.surrounds(point)? && self.walls.find_overlaps(&[ball_region(point, radius)]).wait()?[0].is_empty();
            is_centre_open = has_room && !self.encloses(point)?;
            (open, enclosed) = (open + u32::from(is_centre_open), enclosed + u32::from(has_room && !is_centre_open));
        }
        self.is_enclosed = enclosed > open && !is_centre_open;
        if self.is_enclosed && open > 0 {
            let problem = "is a closed mesh that could be a tank, or a thick wall around a hollow: centre the region in the \
                           hollow, or keep it clear of that";
            return Err(validate::invalid("inside", problem));
        }
        Ok(())
    }

    pub fn holds(&mut self, point: DVec3) -> Result<bool> {
        let point = self.periods.wrapped(point);
        Ok(self.surrounds(point)? && self.encloses(point)? == self.is_enclosed)
    }
}
