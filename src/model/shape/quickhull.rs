//! The convex hull of a cloud, a corner at a time, the one that stands out furthest first.

use glam::{DVec3, I64Vec3};

/// Points this near a face are in it, as a share of the cloud's width.
pub const FLATNESS: f64 = 2e-5;

pub struct Outline {
    /// Indices into the cloud, anticlockwise from outside.
    pub triangles: Vec<[usize; 3]>,
    /// Whether corners had to be left out.
    pub is_cut_short: bool,
}

struct Facet {
    corners: [usize; 3],
    /// Exact, so that rounding can never tear the surface.
    normal: I64Vec3,
    /// The points that it was the first to face.
    outside: Vec<usize>,
    /// Their highest score, and the point that has it.
    best: Option<(f64, usize)>,
}

/// The cloud on a grid of integers.
struct Cloud(Vec<I64Vec3>);

/// The grid's steps across the cloud. Cross products then fit 64 bits.
const STEPS: f64 = (1 << 30) as f64;

impl Cloud {
    fn height(&self, facet: &Facet, point: usize) -> i128 {
        let from_corner = self.0[point] - self.0[facet.corners[0]];
        (0..3).map(|axis| i128::from(facet.normal[axis]) * i128::from(from_corner[axis])).sum()
    }

    fn facet(&self, corners: [usize; 3]) -> Facet {
        let [a, b, c] = corners.map(|corner| self.0[corner]);
        Facet { corners, normal: (b - a).cross(c - a), outside: Vec::new(), best: None }
    }

    /// Among points equally far out, this favours a true corner over the middle of an edge or a face.
    fn bonus(&self, point: usize) -> f64 {
        1e-3 * self.0[point].as_dvec3().length_squared() / STEPS
    }

    fn furthest(&self, distance: impl Fn(DVec3) -> f64) -> usize {
        let score = |point: usize| distance(self.0[point].as_dvec3()) * (1.0 + self.bonus(point) / STEPS);
        (0..self.0.len())
            .map(|point| (score(point), point))
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map_or(0, |best| best.1)
    }

    /// Gives each point to the first facet that it is clearly outside.
    fn share_out(&self, points: impl Iterator<Item = usize>, facets: &mut [Facet]) {
        let lengths: Vec<_> = facets.iter().map(|facet| facet.normal.as_dvec3().length()).collect();
        for point in points {
            let heights = facets.iter().zip(&lengths).map(|(facet, length)| self.height(facet, point) as f64 / length);
            if let Some((index, height)) = heights.enumerate().find(|&(_, height)| height > FLATNESS * STEPS) {
                let (facet, score) = (&mut facets[index], height + self.bonus(point));
                facet.outside.push(point);
                facet.best = facet.best.filter(|best| best.0 >= score).or(Some((score, point)));
            }
        }
    }
}

/// `None` if the points lie in a plane. `is_enough` is given the number of corners so far, and how far a point still
/// stands out of them.
pub fn outline(points: &[DVec3], is_enough: impl Fn(usize, f64) -> bool) -> Option<Outline> {
    let (low, high) = (points.iter().copied().reduce(DVec3::min)?, points.iter().copied().reduce(DVec3::max)?);
    let scale = STEPS / (high - low).max_element().max(1e-30);
    let cloud =
        Cloud(points.iter().map(|&point| ((point - low.midpoint(high)) * scale).round().as_i64vec3()).collect());
    let at = |point: usize| cloud.0[point].as_dvec3();

    let a = cloud.furthest(DVec3::length);
    let b = cloud.furthest(|point| point.distance(at(a)));
    let c = cloud.furthest(|point| (point - at(a)).cross(at(b) - at(a)).length());
    let normal = cloud.facet([a, b, c]).normal.as_dvec3().try_normalize()?;
    let d = cloud.furthest(|point| normal.dot(point - at(a)).abs());
    let height = normal.dot(at(d) - at(a));
    if height.abs() <= 10.0 * FLATNESS * STEPS {
        return None;
    }
    let [b, c] = if height > 0.0 { [c, b] } else { [b, c] };
    let mut facets: Vec<_> = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| cloud.facet(corners)).into();
    cloud.share_out(0..points.len(), &mut facets);

    while let Some((_, owner)) =
        (facets.iter().filter_map(|facet| Some((facet.best?.0, facet)))).max_by(|one, other| one.0.total_cmp(&other.0))
    {
        // Another facet may own a point that is further out this way, and only the furthest is sure to be a corner.
        let length = owner.normal.as_dvec3().length();
        let score = |point: usize| cloud.height(owner, point) as f64 / length + cloud.bonus(point);
        let outside = facets.iter().flat_map(|facet| &facet.outside).filter(|&&point| cloud.height(owner, point) > 0);
        let apex = outside.map(|&point| (score(point), point)).max_by(|one, other| one.0.total_cmp(&other.0))?.1;
        // A closed surface of triangles has two corners more than half their number.
        if is_enough(facets.len() / 2 + 2, cloud.height(owner, apex) as f64 / (length * scale)) {
            break;
        }

        let seen: Vec<_> = facets.extract_if(.., |facet| cloud.height(facet, apex) > 0).collect();
        let edges: Vec<_> =
            seen.iter().flat_map(|&Facet { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]).collect();
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        let kept = facets.len();
        facets.extend(horizon.map(|&[from, to]| cloud.facet([from, to, apex])));
        cloud.share_out(seen.into_iter().flat_map(|facet| facet.outside), &mut facets[kept..]);
    }
    let is_cut_short = facets.iter().any(|facet| facet.best.is_some());
    Some(Outline { triangles: facets.into_iter().map(|facet| facet.corners).collect(), is_cut_short })
}
