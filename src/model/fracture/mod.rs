//! Cutting a body into welded shards: the solid in each of its Voronoi cells.

mod cells;
mod looks;
mod seams;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use looks::LookCutter;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use seams::{Seam, Sets};

use super::shape::carve::Piece;
use super::shape::interior::Interior;
use super::{BodyDefinition, BodyId, Compound, Hull, JointDefinition, Look, Part, Result, Shape, validate};

/// A piece that is thinner than this share of its shard's thickest is left out, as it would set the shard's tolerances.
const SLIVER: f64 = 0.1;
/// Two shards are not welded if they share less than this of a middling face.
const LEAST_FACE: f64 = 0.1;

/// How a body is to break.
///
/// ```
/// # use jostle::*;
/// # let mut world = World::reference(Settings::default())?;
/// let pillar = BodyDefinition::dynamic(Shape::cuboid([0.3, 1.5, 0.3])).with_density(2400.0);
/// let shards = Fracture::new(50, 3e6).cut(&pillar)?;
/// for x in [0.0, 2.0] {
///     world.insert_shards(&shards, &pillar.clone().with_position([x, 1.5, 0.0]))?;
/// }
/// assert_eq!(world.len(), 100);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Fracture {
    pieces: u32,
    strength: f32,
    seed: u64,
}

#[derive(Clone, Debug)]
struct Shard {
    /// Both about its centre of mass, which is in the whole's axes.
    shape: Shape,
    look: Option<Look>,
    centre: DVec3,
}

#[derive(Clone, Copy, Debug)]
struct Weld {
    shards: [usize; 2],
    anchor: DVec3,
    /// m².
    area: f64,
}

/// A body's shape as a [`Fracture`] has cut it. It serves any number of copies.
#[derive(Clone, Debug)]
pub struct Shards {
    shards: Vec<Shard>,
    welds: Vec<Weld>,
    strength: f64,
}

impl Fracture {
    /// The most shards of one body.
    pub const MAX_PIECES: u32 = 200_000;

    /// Into so many shards, whose welds break at a stress of `strength`, Pa.
    pub fn new(pieces: u32, strength: f32) -> Self {
        Self { pieces, strength, seed: 0 }
    }

    /// Each seed gives another pattern. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Cuts a body's shape, and its look. A round shape is taken by its [facets](Shape::triangles).
    pub fn cut(&self, body: &BodyDefinition) -> Result<Shards> {
        validate::number("pieces", self.pieces, 1.0..=Self::MAX_PIECES.into())?;
        validate::number("strength", self.strength, 1e-6..=1e20)?;
        body.validate()?;
        if body.given_inertia().is_some() || body.given_centre_of_mass().is_some() {
            let name = if body.given_inertia().is_some() { "inertia" } else { "centre_of_mass" };
            return Err(validate::invalid(
                name,
                "cannot be given to a body that is cut, as its shards have one density",
            ));
        }
        let hollow = || validate::invalid("shape", "must hold a solid, to be cut into shards");
        let wide = |corners: [[f32; 3]; 3]| corners.map(|corner| Vec3::from(corner).as_dvec3());
        let triangles: Vec<_> = body.shape().triangles().into_iter().map(wide).collect();
        if triangles.is_empty() || matches!(body.shape(), Shape::Heightfield(_)) {
            return Err(hollow());
        }
        let solid = Interior::new(&triangles);
        let volume = solid.measures().ok_or_else(hollow)?.volume;
        let width = (volume / f64::from(self.pieces)).cbrt();
        let seeds = cells::seeds(&solid, self.pieces as usize, self.seed).ok_or_else(hollow)?;
        let pieces = cells::pieces(&solid, &seeds, width);
        let seams = seams::seams(&pieces, width);
        let owners = seams::owners(&pieces, &seams, seeds.len());

        let mut members = vec![(Vec::new(), Vec::new()); seeds.len()];
        pieces.iter().zip(&owners).for_each(|(piece, &owner)| members[owner].0.push(piece));
        let outer = || seams.iter().filter(|seam| owners[seam.pieces[0]] != owners[seam.pieces[1]]);
        let cutter = body.look().map(|look| LookCutter::new(look, &pieces, volume, width));
        for (seam, cutter) in outer().filter_map(|seam| Some((seam, cutter.as_ref()?))) {
            for polygon in cutter.fresh_faces(seam) {
                members[owners[seam.pieces[1]]].1.push(polygon.iter().rev().copied().collect());
                members[owners[seam.pieces[0]]].1.push(polygon);
            }
        }
        let (mut shards, mut numbers) = (Vec::new(), Vec::new());
        for (pieces, fresh) in &members {
            let shard = shape_of(pieces).map(|(shape, centre)| Shard {
                shape,
                look: cutter.as_ref().and_then(|cutter| cutter.cut(pieces, fresh, centre)),
                centre,
            });
            numbers.push(shard.as_ref().map(|_| shards.len()));
            shards.extend(shard);
        }
        if shards.is_empty() {
            return Err(hollow());
        }
        let between = outer().filter_map(|seam| {
            let [one, other] = seam.pieces.map(|piece| numbers[owners[piece]]);
            Some(([one.min(other)?, one.max(other)?], seam))
        });
        let welds = welds_of(between, &shards, width);
        Ok(Shards { shards, welds, strength: self.strength.into() })
    }
}

/// The shape about its centre of mass, and that centre.
fn shape_of(pieces: &[&Piece]) -> Option<(Shape, DVec3)> {
    let hull = |piece: &Piece, centre: DVec3| {
        let moved = piece.points.iter().map(|&point| (Vec3::from(point).as_dvec3() - centre).as_vec3().into());
        Hull::of_outline(&moved.collect::<Vec<_>>(), &piece.outline, None).ok().map(Shape::Hull)
    };
    let part = |piece: &&Piece| {
        let centre = piece.measures.principal.position;
        Some((hull(piece, centre)?, centre))
    };
    let mut parts: Vec<_> = pieces.iter().filter_map(part).collect();
    parts.sort_by(|one, other| other.0.measures().size.total_cmp(&one.0.measures().size));
    let thickest = parts.first()?.0.measures().size;
    parts.retain(|part| part.0.measures().size >= SLIVER * thickest);
    parts.truncate(Compound::MAX_PARTS);
    if parts.len() == 1 {
        return parts.pop();
    }
    let volume: f64 = parts.iter().map(|part| part.0.volume()).sum();
    let centre = parts.iter().map(|(shape, centre)| centre * shape.volume()).sum::<DVec3>() / volume;
    let parts = parts.into_iter().map(|(shape, own)| Part::new(shape).with_position((own - centre).as_vec3()));
    Some((Shape::Compound(Compound::new(parts, None, false).ok()?), centre))
}

/// A weldment shares its loads out as if a body's welds were all alike. So each has the mean area of its two shards' faces.
fn welds_of<'a>(seams: impl Iterator<Item = ([usize; 2], &'a Seam)>, shards: &[Shard], width: f64) -> Vec<Weld> {
    let mut faces = BTreeMap::<[usize; 2], (f64, DVec3)>::new();
    for (pair, seam) in seams {
        let (area, moment) = faces.entry(pair).or_default();
        (*area, *moment) = (*area + seam.area, *moment + seam.centre * seam.area);
    }
    let mut welds: Vec<_> =
        faces.into_iter().map(|(shards, (area, moment))| Weld { shards, anchor: moment / area, area }).collect();
    let least = LEAST_FACE * welds.iter().map(|weld| weld.area).sum::<f64>() / welds.len() as f64;
    welds.retain(|weld| weld.area >= least);
    let (mut sums, mut sets) = (vec![(0.0, 0.0); shards.len()], Sets::new(shards.len()));
    for weld in &welds {
        weld.shards.into_iter().for_each(|shard| sums[shard] = (sums[shard].0 + weld.area, sums[shard].1 + 1.0));
        sets.join(weld.shards);
    }
    for weld in &mut welds {
        weld.area = weld.shards.into_iter().map(|shard| 0.5 * sums[shard].0 / sums[shard].1).sum();
    }
    // Shells that do not touch are welded where they are nearest.
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    (0..shards.len()).for_each(|shard| groups.entry(sets.root(shard)).or_default().push(shard));
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut joined = RTree::<GeomWithData<[f64; 3], usize>>::new();
    for group in groups.iter().filter(|_| groups.len() > 1) {
        let pairs =
            group.iter().filter_map(|&own| Some([joined.nearest_neighbor(shards[own].centre.into())?.data, own]));
        let gap = |pair: &[usize; 2]| shards[pair[0]].centre.distance(shards[pair[1]].centre);
        let weld = |pair: [usize; 2]| Weld {
            shards: pair,
            anchor: shards[pair[0]].centre.midpoint(shards[pair[1]].centre),
            area: width * width,
        };
        welds.extend(pairs.min_by(|one, other| gap(one).total_cmp(&gap(other))).map(weld));
        group.iter().for_each(|&shard| joined.insert(GeomWithData::new(shards[shard].centre.into(), shard)));
    }
    welds
}

fn place(whole: &BodyDefinition, point: DVec3) -> DVec3 {
    DVec3::from(whole.position) + whole.unit_rotation() * point
}

impl Shards {
    /// The shards of a body that has the shape which was cut. They have its pose, motion, material and mass, and each
    /// one's origin is its centre of mass.
    pub fn bodies(&self, whole: &BodyDefinition) -> Vec<BodyDefinition> {
        let volume: f64 = self.shards.iter().map(|shard| shard.shape.volume()).sum();
        let density = if whole.mass().is_finite() { whole.mass() / volume } else { whole.density() };
        let ([linear, angular], centre) = (whole.starting_velocities(), whole.starting_pose().position);
        let body = |shard: &Shard| {
            let position = place(whole, shard.centre);
            let velocity = linear + angular.cross((position - centre).as_vec3());
            let body = whole.clone().balanced(shard.shape.clone(), None, None).with_look(shard.look.clone());
            body.with_density(density as f32).with_precise_position(position).with_linear_velocity(velocity)
        };
        self.shards.iter().map(body).collect()
    }

    /// The welds between those [bodies](Self::bodies), given the id that each has by its index.
    pub fn welds(&self, whole: &BodyDefinition, id_of: impl Fn(usize) -> BodyId) -> Vec<JointDefinition> {
        let joint = |weld: &Weld| {
            let force = self.strength * weld.area;
            // A square face of side a bends as far at this torque.
            let torque = force * weld.area.sqrt() / 6.0;
            let joint = JointDefinition::fixed(weld.shards.map(&id_of), [0.0; 3]);
            let joint = joint.with_precise_anchors([place(whole, weld.anchor); 2]);
            joint.with_break_force(force as f32).with_break_torque(torque as f32)
        };
        self.welds.iter().map(joint).collect()
    }
}
