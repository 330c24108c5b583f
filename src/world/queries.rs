//! Rays, shape casts and overlaps.

use glam::{DVec3, Vec3};

use super::{Backend, World};
use crate::cpu::CpuWorld;
use crate::gpu::{GpuWorld, Pending};
use crate::model::legs::Leg;
use crate::model::{BodyId, Cast, CastHit, Periods, Ray, RayHit, Region, Result, Settings};

trait Query: Sized {
    type Answer: Clone + Default + 'static;

    fn on_gpu(world: &mut GpuWorld, settings: &Settings, queries: Vec<Self>) -> Pending<Vec<Self::Answer>>;
    fn on_cpu(world: &CpuWorld, queries: &[Self]) -> Vec<Self::Answer>;
    /// Its legs in periodic space, each with the distance at which it begins.
    fn legs(&self, periods: &Periods) -> impl Iterator<Item = (Self, f64)>;
    /// Takes in the answer of the leg that begins at a distance.
    fn merge(whole: &mut Self::Answer, of_leg: Self::Answer, from: f32);
}

impl Query for Ray {
    type Answer = Option<RayHit>;

    fn on_gpu(world: &mut GpuWorld, settings: &Settings, rays: Vec<Self>) -> Pending<Vec<Self::Answer>> {
        world.rays(settings, rays)
    }

    fn on_cpu(world: &CpuWorld, rays: &[Self]) -> Vec<Self::Answer> {
        rays.iter().map(|ray| world.cast(ray)).collect()
    }

    fn legs(&self, periods: &Periods) -> impl Iterator<Item = (Self, f64)> {
        let direction = Vec3::from(self.direction).as_dvec3();
        periods.legs(self.origin, direction, self.length.into(), 0.0).into_iter().map(move |Leg { from, to, shift }| {
            (self.with_precise_origin(self.origin + from * direction + shift).with_length((to - from) as f32), from)
        })
    }

    fn merge(whole: &mut Self::Answer, of_leg: Self::Answer, from: f32) {
        let hit = of_leg.map(|hit| RayHit { distance: from + hit.distance, ..hit });
        *whole = whole.iter().copied().chain(hit).min_by(|one, other| one.distance.total_cmp(&other.distance));
    }
}

impl Query for Cast {
    type Answer = Option<CastHit>;

    fn on_gpu(world: &mut GpuWorld, settings: &Settings, casts: Vec<Self>) -> Pending<Vec<Self::Answer>> {
        world.casts(settings, casts)
    }

    fn on_cpu(world: &CpuWorld, casts: &[Self]) -> Vec<Self::Answer> {
        casts.iter().map(|cast| world.cast_shape(cast)).collect()
    }

    fn legs(&self, periods: &Periods) -> impl Iterator<Item = (Self, f64)> {
        let (start, direction) = (self.region.position, Vec3::from(self.direction).as_dvec3());
        let legs = periods.legs(start, direction, self.length.into(), self.region.shape.outer_radius().into());
        legs.into_iter().map(move |Leg { from, to, shift }| {
            (self.clone().with_precise_position(start + from * direction + shift).with_length((to - from) as f32), from)
        })
    }

    fn merge(whole: &mut Self::Answer, of_leg: Self::Answer, from: f32) {
        let hit = of_leg.map(|hit| CastHit { distance: from + hit.distance, ..hit });
        *whole = whole.iter().copied().chain(hit).min_by(|one, other| one.distance.total_cmp(&other.distance));
    }
}

impl Query for Region {
    type Answer = Vec<BodyId>;

    fn on_gpu(world: &mut GpuWorld, settings: &Settings, regions: Vec<Self>) -> Pending<Vec<Self::Answer>> {
        world.overlaps(settings, regions)
    }

    fn on_cpu(world: &CpuWorld, regions: &[Self]) -> Vec<Self::Answer> {
        world.overlaps(&regions.iter().collect::<Vec<_>>())
    }

    fn legs(&self, periods: &Periods) -> impl Iterator<Item = (Self, f64)> {
        let legs = periods.legs(self.position, DVec3::ZERO, 0.0, self.shape.outer_radius().into());
        legs.into_iter().map(|leg| (self.clone().with_precise_position(self.position + leg.shift), 0.0))
    }

    fn merge(whole: &mut Self::Answer, of_leg: Self::Answer, _: f32) {
        whole.extend(of_leg);
        whole.sort_unstable();
        whole.dedup();
    }
}

impl World {
    fn query<Q: Query>(&mut self, checked: Result<Vec<Q>>) -> Pending<Vec<Q::Answer>> {
        Pending::asking(|| {
            let (queries, periods) = (checked?, self.settings.periods());
            if !periods.are_some() {
                return self.query_straight(queries);
            }
            let numbered = queries.iter().enumerate();
            let (legs, owners): (_, Vec<_>) = numbered
                .flat_map(|(owner, query)| query.legs(&periods).map(move |(leg, from)| (leg, (owner, from as f32))))
                .unzip();
            let count = queries.len();
            Ok(self.query_straight(legs)?.and_then(move |of_legs| {
                let mut answers = vec![Q::Answer::default(); count];
                for (of_leg, (owner, from)) in of_legs.into_iter().zip(owners) {
                    Q::merge(&mut answers[owner], of_leg, from);
                }
                Ok(answers)
            }))
        })
    }

    /// Where there is no body, each query has the default answer.
    fn query_straight<Q: Query>(&mut self, queries: Vec<Q>) -> Result<Pending<Vec<Q::Answer>>> {
        let is_trivial = queries.is_empty() || self.is_empty();
        Ok(match &mut self.backend {
            _ if is_trivial => Pending::ready(Ok(vec![Q::Answer::default(); queries.len()])),
            Backend::Gpu(world) => {
                world.check_queries(queries.len()).map(|()| Q::on_gpu(world, &self.settings, queries))?
            }
            Backend::Cpu(world) => Pending::ready(Ok(Q::on_cpu(world, &queries))),
        })
    }

    /// What each ray meets first. A batch looks at every body once, so gather rays into few batches.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Pending<Vec<Option<RayHit>>> {
        self.query(rays.iter().map(Ray::checked).collect())
    }

    /// What each shape meets first as it moves. As with rays, gather them into few batches.
    pub fn cast_shapes(&mut self, casts: &[Cast]) -> Pending<Vec<Option<CastHit>>> {
        let checked =
            |cast: &Cast| Ok(Cast { ignored: cast.ignored.filter(|&id| self.contains(id)), ..cast.checked()? });
        self.query(casts.iter().map(checked).collect())
    }

    /// The bodies that overlap each region, by their true shapes. Each list is in order, and has no sensors.
    pub fn find_overlaps(&mut self, regions: &[Region]) -> Pending<Vec<Vec<BodyId>>> {
        self.query(regions.iter().map(|region| region.validate().map(|()| region.clone())).collect())
    }
}
