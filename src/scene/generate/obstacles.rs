//! The bodies that a fill has to keep clear of.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree};

use crate::model::Periods;
use crate::{BodyDefinition, Ray, Region, Result, Settings, Shape, World};

/// Bodies that follow each other mostly lie together, so this many share an AABB.
const RUN: usize = 64;
/// Beyond all of a world, m.
const FAR: f64 = 1e9;

/// The fourth axis is the number of the world. Along a periodic axis it takes in everything.
pub fn aabb_in(world: u32, centre: DVec3, half: DVec3, periods: &Periods) -> AABB<[f64; 4]> {
    let half = DVec3::select(periods.lengths.cmpgt(DVec3::ZERO), DVec3::splat(FAR), half.min(DVec3::splat(FAR)));
    let corner = |sign: f64| (centre + sign * half).extend(f64::from(world) + 0.25 * sign).to_array();
    AABB::from_corners(corner(-1.0), corner(1.0))
}

/// Where the bodies of a list lie, so that no fill has to look at them all.
#[derive(Default)]
struct Runs {
    runs: RTree<GeomWithData<Rectangle<[f64; 4]>, Range<usize>>>,
    known: usize,
}

impl Runs {
    /// Those that may reach into a box. `bodies` has only grown since the last call.
    fn near<'a>(
        &mut self,
        bodies: &'a [BodyDefinition],
        space: AABB<[f64; 4]>,
        periods: &Periods,
    ) -> Vec<&'a BodyDefinition> {
        let aabb_of =
            |body: &BodyDefinition| aabb_in(body.world(), ball_of(body).0, DVec3::splat(ball_of(body).1), periods);
        for run in
            bodies[self.known..].chunk_by(|one, next| one.entry.0 == next.entry.0).flat_map(|all| all.chunks(RUN))
        {
            let aabb = run.iter().map(aabb_of).fold(AABB::new_empty(), |all, own| all.merged(&own));
            self.runs.insert(GeomWithData::new(aabb.into(), self.known..self.known + run.len()));
            self.known += run.len();
        }
        let runs = self.runs.locate_in_envelope_intersecting(space);
        runs.flat_map(|run| &bodies[run.data.clone()]).filter(|body| aabb_of(body).intersects(&space)).collect()
    }
}

/// Where a scene's bodies so far lie, and some that will be added after every fill.
#[derive(Default)]
pub struct Occupied {
    so_far: Runs,
    to_come: Runs,
    coming: Vec<BodyDefinition>,
}

impl Occupied {
    pub fn new(coming: Vec<BodyDefinition>) -> Self {
        Self { coming, ..Self::default() }
    }
}

/// Small bodies and balls are kept clear of by their bounding balls, and large ones by their true shapes. Terrain is
/// solid beneath.
pub struct Obstacles<'a> {
    bodies: Vec<&'a BodyDefinition>,
    near: RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>,
    /// Each large one that has been asked about, alone.
    shapes: HashMap<usize, World>,
    /// The radius from which a body is large, m.
    large: f64,
    periods: Periods,
}

fn cube_about(centre: DVec3, radius: f64) -> AABB<[f64; 3]> {
    AABB::from_corners((centre - radius.min(FAR)).into(), (centre + radius.min(FAR)).into())
}

/// A body's ball, where a world would put it.
fn wrapped_ball(body: &BodyDefinition, periods: &Periods) -> (DVec3, f64) {
    (ball_of(body).0 + periods.way_in(body), ball_of(body).1)
}

/// A static body of the same shape in the same place, in world 0.
pub fn stand_in(body: &BodyDefinition, periods: &Periods) -> Result<BodyDefinition> {
    let mut body = body.clone();
    periods.add_images(&mut body)?;
    let position = DVec3::from(body.position()) + periods.way_in(&body);
    let shape = if body.shape().is_triangles() { &body.shape } else { body.shape() };
    Ok(BodyDefinition::fixed(shape.clone()).with_precise_position(position).with_rotation(body.rotation()))
}

pub fn ball_region(centre: DVec3, radius: f64) -> Region {
    Region::new(Shape::sphere(radius as f32), [0.0; 3]).with_precise_position(centre)
}

impl<'a> Obstacles<'a> {
    pub fn new(
        bodies: &'a [BodyDefinition],
        occupied: &'a mut Occupied,
        space: AABB<[f64; 4]>,
        large: f64,
        periods: Periods,
    ) -> Self {
        let mut bodies = occupied.so_far.near(bodies, space, &periods);
        bodies.extend(occupied.to_come.near(&occupied.coming, space, &periods));
        let filed = |index: usize| {
            let (centre, radius) = wrapped_ball(bodies[index], &periods);
            // A large body's images lie a period away.
            let images = if periods.repeat(&bodies[index].shape) { 0.0 } else { periods.lengths.length() };
            GeomWithData::new(cube_about(centre, radius + images).into(), index)
        };
        let near = RTree::bulk_load((0..bodies.len()).map(filed).collect());
        Self { bodies, near, shapes: HashMap::new(), large, periods }
    }

    fn touches(&mut self, index: usize, centre: DVec3, radius: f64) -> Result<bool> {
        let (body, ball) = (self.bodies[index], wrapped_ball(self.bodies[index], &self.periods));
        if ball.1 <= self.large || matches!(body.shape(), Shape::Sphere { .. }) {
            return Ok(ball.0.distance(centre) < ball.1 + radius);
        }
        let world = match self.shapes.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut world = World::reference(Settings::default())?;
                world.insert(stand_in(body, &self.periods)?)?;
                place.insert(world)
            }
        };
        if matches!(body.shape(), Shape::Heightfield(_)) {
            let upwards = Ray::new([0.0; 3], (body.unit_rotation() * DVec3::Y).as_vec3()).with_precise_origin(centre);
            if world.cast_rays(&[upwards]).wait()?[0].is_some() {
                return Ok(true);
            }
        }
        Ok(!world.find_overlaps(&[ball_region(centre, radius)]).wait()?[0].is_empty())
    }

    fn around(&self, centre: DVec3, radius: f64) -> Vec<usize> {
        self.near.locate_in_envelope_intersecting(cube_about(centre, radius)).map(|body| body.data).collect()
    }

    pub fn leave_room_for(&mut self, (centre, radius): (DVec3, f64)) -> Result<bool> {
        let periods = self.periods;
        let own = periods.wrapped(centre);
        for image in periods.shifts().map(|shift| own + shift) {
            for index in self.around(image, radius) {
                if (image == own || periods.repeat(&self.bodies[index].shape)) && self.touches(index, image, radius)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether one convex body has all of these points within `radius`, and so all between them.
    pub fn bury(&mut self, points: &[DVec3], radius: f64) -> Result<bool> {
        for index in self.around(points[0], radius) {
            let is_convex =
                !matches!(self.bodies[index].shape(), Shape::Mesh(_) | Shape::Heightfield(_) | Shape::Compound(_));
            if points
                .iter()
                .try_fold(is_convex, |all, &point| Result::Ok(all && self.touches(index, point, radius)?))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The body's centre of mass, and the radius of a ball about it that holds the body.
pub fn ball_of(body: &BodyDefinition) -> (DVec3, f64) {
    (body.starting_pose().position, body.shape.outer_radius().into())
}
