//! The solid that triangles enclose, as artists leave them: open, wound either way, and in shells that overlap.
//!
//! Each shell is given one winding, and each hole a cap. A point is inside if the surface winds round it.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, I64Vec3};

use super::bvh::{self, Node};
use super::mass::{Integrals, Measures, outer_product};

/// Corners this near are one, as a share of the whole's width.
const WELDING: f64 = 1e-6;
/// A hole is a flaw, and no opening, if its cap has at most this share of the surface's area.
const SMALL_HOLE: f64 = 0.05;
/// Where shells overlap is summed along this many lines, squared.
const LINES: u32 = 192;
/// Of those lines. No face or edge is likely to lie along it.
const SKEW: DVec3 = DVec3::new(0.313_7, 0.521_3, 0.793_1);

pub struct Interior {
    /// The given triangles, the caps of small holes, and those of the others.
    pub triangles: Vec<[DVec3; 3]>,
    /// How many of them come before the caps of the large holes.
    pub surface: usize,
    bvh: Vec<Node>,
}

fn area_of([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length()
}

fn edges_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The distinct corners, and the triangles between them.
fn welded(given: &[[DVec3; 3]]) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let [low, high] = bvh::bounds(given.as_flattened().iter().copied());
    let (unit, mut points, mut known) = (WELDING * low.distance(high), Vec::new(), HashMap::<I64Vec3, u32>::new());
    let mut index = |point: DVec3| {
        *known.entry(((point - low) / unit).round().as_i64vec3()).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let triangles = given.iter().map(|corners| corners.map(&mut index));
    let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    (points, triangles)
}

/// Winds each shell as most of its area is wound.
fn orient(points: &[DVec3], triangles: &mut [[u32; 3]]) {
    let mut sharing = HashMap::<[u32; 2], Vec<usize>>::new();
    let key = |[from, to]: [u32; 2]| [from.min(to), from.max(to)];
    for (index, &corners) in triangles.iter().enumerate() {
        edges_of(corners).into_iter().for_each(|edge| sharing.entry(key(edge)).or_default().push(index));
    }
    let mut is_reached = vec![false; triangles.len()];
    for seed in 0..triangles.len() {
        if std::mem::replace(&mut is_reached[seed], true) {
            continue;
        }
        let (mut shell, mut done, mut balance) = (vec![(seed, 1.0)], 0, 0.0);
        while let Some(&(index, sign)) = shell.get(done) {
            (done, balance) =
                (done + 1, balance + sign * area_of(triangles[index].map(|corner| points[corner as usize])));
            for edge in edges_of(triangles[index]) {
                let [one, other] = sharing[&key(edge)][..] else { continue };
                let next = one + other - index;
                if !std::mem::replace(&mut is_reached[next], true) {
                    let is_against = edges_of(triangles[next]).contains(&edge);
                    triangles[next].swap(0, usize::from(is_against));
                    shell.push((next, if is_against { -1.0 } else { 1.0 }));
                }
            }
        }
        shell.iter().filter(|_| balance < 0.0).for_each(|&(index, _)| triangles[index].swap(0, 1));
    }
}

/// For each hole, a fan from its middle.
fn caps(points: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Vec<[DVec3; 3]>> {
    let mut excess = BTreeMap::<[u32; 2], i32>::new();
    for [from, to] in triangles.iter().copied().flat_map(edges_of) {
        *excess.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
    }
    let mut onward = BTreeMap::<u32, Vec<u32>>::new();
    for ([low, high], count) in excess {
        let [from, to] = if count > 0 { [high, low] } else { [low, high] };
        (0..count.abs()).for_each(|_| onward.entry(from).or_default().push(to));
    }
    // As many open edges leave each corner as reach it, so a walk can end only where it began.
    let starts: Vec<_> = onward.keys().copied().collect();
    let cap = |start: u32| {
        let rim = std::iter::successors(Some(start), |corner| onward.get_mut(corner)?.pop());
        let rim: Vec<_> = rim.map(|corner| points[corner as usize]).collect();
        let middle = rim[1..].iter().sum::<DVec3>() / (rim.len() - 1) as f64;
        rim.windows(2).map(|edge| [middle, edge[0], edge[1]]).collect()
    };
    starts.into_iter().map(cap).collect()
}

impl Interior {
    /// Of at least one triangle that has an area.
    pub fn new(given: &[[DVec3; 3]]) -> Self {
        let (points, mut indexed) = welded(given);
        orient(&points, &mut indexed);
        let mut triangles: Vec<_> =
            indexed.iter().map(|corners| corners.map(|corner| points[corner as usize])).collect();
        let area = |triangles: &[[DVec3; 3]]| triangles.iter().copied().map(area_of).sum::<f64>();
        let most = SMALL_HOLE * area(&triangles);
        let (small, large): (Vec<_>, Vec<_>) = caps(&points, &indexed).into_iter().partition(|cap| area(cap) <= most);
        triangles.extend(small.concat());
        let surface = triangles.len();
        triangles.extend(large.concat());
        if triangles.is_empty() {
            triangles.push(given[0]);
        }
        let apex = triangles[0][0];
        if Integrals::within(triangles.iter().map(|corners| corners.map(|corner| corner - apex))).0 < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(0, 1));
        }
        let bvh = bvh::build(triangles.iter().map(|&corners| bvh::bounds(corners).map(DVec3::as_vec3)));
        Self { triangles, surface, bvh }
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        [self.bvh[0].low, self.bvh[0].high].map(|corner| corner.as_dvec3())
    }

    /// The triangles whose boxes pass a test, with a margin for rounding.
    pub fn near(&self, is_touched: impl Fn([DVec3; 2]) -> bool) -> impl Iterator<Item = [DVec3; 3]> {
        let margin = 1e-6 * self.bounds()[0].abs().max(self.bounds()[1].abs()).max_element();
        let leaves = bvh::leaves(&self.bvh, move |[low, high]| is_touched([low - margin, high + margin]));
        leaves.map(|(_, item)| self.triangles[item as usize])
    }

    /// Where a ray along `SKEW` crosses the surface, in lengths of that, and 1 if it goes in there or else -1.
    fn crossings(&self, start: DVec3) -> impl Iterator<Item = (f64, i32)> {
        let pace = SKEW.recip();
        let is_touched = move |[low, high]: [DVec3; 2]| {
            ((low - start) * pace).max_element().max(0.0) <= ((high - start) * pace).min_element()
        };
        self.near(is_touched).filter_map(move |corners| {
            let [a, b, c] = corners.map(|corner| corner - start);
            let weights = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(SKEW)));
            let distance = a.dot(b.cross(c)) / weights.element_sum();
            let is_crossed = (weights.min_element() > 0.0 || weights.max_element() < 0.0) && distance > 0.0;
            is_crossed.then_some((distance, if weights.x < 0.0 { 1 } else { -1 }))
        })
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.crossings(point).map(|crossing| crossing.1).sum::<i32>() != 0
    }

    /// Exact, but for the space that is not wound round just once, which is put right line by line. `None` if it
    /// encloses nothing.
    pub fn measures(&self) -> Option<Measures> {
        let [low, high] = self.bounds();
        let (middle, half) = (low.midpoint(high), 0.5 * (high - low));
        let mut sums = Integrals::within(self.triangles.iter().map(|corners| corners.map(|corner| corner - middle)));
        let across =
            <[DVec3; 2]>::from(SKEW.normalize().any_orthonormal_pair()).map(|axis| axis * axis.abs().dot(half));
        let section = across[0].cross(across[1]).length() * SKEW.length() * (2.0 / f64::from(LINES)).powi(2);
        let mut crossings = Vec::new();
        for line in 0..LINES * LINES {
            let [u, v] = [line % LINES, line / LINES].map(|index| f64::from(2 * index + 1) / f64::from(LINES) - 1.0);
            let start = u * across[0] + v * across[1] - 2.0 * half.length() * SKEW;
            crossings.clear();
            crossings.extend(self.crossings(middle + start));
            crossings.sort_by(|one, other| one.0.total_cmp(&other.0));
            let mut winding = 0;
            for pair in crossings.windows(2) {
                winding += pair[0].1;
                let (centre, length) = (start + SKEW * pair[0].0.midpoint(pair[1].0), pair[1].0 - pair[0].0);
                let chord = Integrals(1.0, centre, outer_product(centre) + outer_product(SKEW * length) / 12.0);
                sums.add(chord, (f64::from(winding != 0) - f64::from(winding)) * section * length);
            }
        }
        let mut measures = Measures::from_integrals(sums.0, sums.1, sums.2);
        measures.principal.position += middle;
        (sums.0 > 1e-7 * half.length().powi(3) && measures.moments.min_element() > 0.0).then_some(measures)
    }
}
