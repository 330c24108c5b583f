//! The convex pieces that a dynamic mesh collides as. Parry's V-HACD parts the mesh, and each piece is the hull of the
//! surface in a part, unless that has to be carved further.

use glam::{DVec3, Vec3};
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::bvh::bounds;
use super::carve::carve;
use super::interior::Interior;
use super::mass::Measures;
use super::quickhull::outline;
use super::{Compound, Hull, Part, Shape};
use crate::model::polytope::Polytope;
use crate::model::{Result, validate};

/// About so many voxels fill the mesh's box, with at most so many along it.
const VOXELS: f64 = 150_000.0;
const MOST_RESOLUTION: f64 = 160.0;
/// A part is cut no further once its hull adds less than this share of the whole's hull.
const CONCAVITY: f32 = 0.02;
/// Pieces are joined while all that their hull adds is less than this share of the whole's hull.
const WASTE: f64 = 0.002;
/// V-HACD may make twice as many.
const MOST_PARTS: u32 = 16;
/// Its parts are carved as for a shard of this share of the mesh's width.
const CARVED: f64 = 0.8;
/// Beyond so many they are joined whatever that adds.
const MOST_PIECES: usize = 48;
/// A piece may miss its surface by this share of the mesh's width, and is at least twice as thick.
const TOLERANCE: f64 = 0.002;
const PIECE_CORNERS: usize = 64;

/// Points that lie in a plane, as those of a sheet do, get a thickness.
fn piece_of(points: &[DVec3], tolerance: f64) -> Option<Hull> {
    let hull_of = |points: &[DVec3]| {
        let found = outline(points, |corners, excess| corners >= PIECE_CORNERS || excess <= tolerance)?;
        Hull::of_outline(&points.iter().map(|point| point.as_vec3().into()).collect::<Vec<_>>(), &found, None).ok()
    };
    let ways = [DVec3::ONE, DVec3::new(1.0, -1.0, -1.0), DVec3::new(-1.0, 1.0, -1.0), DVec3::new(-1.0, -1.0, 1.0)];
    let swollen = |point: &DVec3| {
        ways.into_iter().flat_map(|way| [way, -way]).map({
            let point = *point;
            move |way| point + way * tolerance
        })
    };
    let plain = hull_of(points).filter(|hull| hull.0.measures.size >= tolerance);
    plain.or_else(|| hull_of(&points.iter().flat_map(swollen).collect::<Vec<_>>()))
}

/// V-HACD's cuts lie on its grid, and leave slivers and needless seams. So pieces are joined again, the cheapest first.
fn joined(pieces: Vec<Hull>, most_waste: f64) -> Vec<Vec<DVec3>> {
    struct Group {
        points: Vec<DVec3>,
        /// The sum of its pieces' volumes, m³.
        volume: f64,
    }
    let group = |hull: &Hull| {
        let points = hull.vertices().iter().map(|&point| Vec3::from(point).as_dvec3()).collect();
        Some(Group { points, volume: hull.0.measures.volume })
    };
    let mut groups: Vec<_> = pieces.iter().map(group).collect();
    let waste_of = |groups: &[Option<Group>], pair: [usize; 2]| {
        let [one, other] = [groups[pair[0]].as_ref()?, groups[pair[1]].as_ref()?];
        let [[low, high], [from, to]] = [one, other].map(|group| bounds(group.points.iter().copied()));
        let slack = 1e-3 * (high - low).max_element();
        let points = (low.cmple(to + slack) & from.cmple(high + slack))
            .all()
            .then(|| [&one.points[..], &other.points].concat())?;
        let hull = outline(&points, |corners, _| corners >= 2 * PIECE_CORNERS)?;
        let waste = Measures::within(&points, hull.triangles.into_iter()).volume - one.volume - other.volume;
        Some((waste, pair))
    };
    let pairs = (0..groups.len()).flat_map(|one| (0..one).map(move |other| [other, one]));
    let mut offers: Vec<_> = pairs.filter_map(|pair| waste_of(&groups, pair)).collect();
    while let Some(&(waste, pair @ [kept, gone])) = offers.iter().min_by(|one, other| one.0.total_cmp(&other.0)) {
        if waste > most_waste && groups.iter().flatten().count() <= MOST_PIECES {
            break;
        }
        if let (Some(other), Some(one)) = (groups[gone].take(), &mut groups[kept]) {
            one.points.extend(other.points);
            one.volume += other.volume;
        }
        offers.retain(|offer| !offer.1.iter().any(|index| pair.contains(index)));
        offers.extend(
            (0..groups.len()).filter(|&other| other != kept).filter_map(|other| waste_of(&groups, [kept, other])),
        );
    }
    groups.into_iter().flatten().map(|group| group.points).collect()
}

/// A compound that has the mass and the inertia of the solid itself.
pub fn decompose(triangles: &[[DVec3; 3]]) -> Result<Compound> {
    let interior = Interior::new(triangles);
    let (weighed, [low, high]) = (interior.measures(), interior.bounds());
    let (width, surface) = ((high - low).max_element(), interior.triangles[..interior.surface].as_flattened());
    let tolerance = TOLERANCE * width;
    let whole = piece_of(surface, tolerance);
    let is_closed = interior.surface == interior.triangles.len();
    let is_convex = |hull: &Hull| is_closed && weighed.is_some_and(|own| own.volume >= 0.995 * hull.0.measures.volume);
    let pieces = if whole.as_ref().is_some_and(is_convex) {
        whole.into_iter().collect()
    } else {
        let points: Vec<_> =
            surface.iter().map(|&point| Vector::from_array(((point - low) / width).as_vec3().into())).collect();
        let indices: Vec<_> =
            (0..interior.surface as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let room = ((high - low) / width).max(DVec3::splat(1.0 / MOST_RESOLUTION)).element_product();
        let resolution = (VOXELS / room).cbrt().min(MOST_RESOLUTION) as u32;
        let parameters =
            VHACDParameters { resolution, concavity: CONCAVITY, max_convex_hulls: MOST_PARTS, ..Default::default() };
        let parts = VHACD::decompose(&parameters, &points, &indices, true);
        let unscaled = |point: Vector| low + width * Vec3::from(point.to_array()).as_dvec3();
        let mut pieces = Vec::new();
        for (part, points) in parts.voxel_parts().iter().zip(parts.compute_primitive_intersections(&points, &indices)) {
            // V-HACD goes by volume alone, and may leave a deep hollow that is narrow.
            let [from, to] = bounds(part.voxels().iter().map(|voxel| unscaled(part.get_voxel_point(voxel))));
            let half_voxel = 0.5 * width * f64::from(part.scale);
            let carved = is_closed
                .then(|| carve(&interior, Polytope::cuboid([from - half_voxel, to + half_voxel]), 0, CARVED * width));
            let clouds = match carved.filter(|carved| carved.len() > 1) {
                Some(carved) => carved.iter().map(|piece| piece.triangles().flatten().collect()).collect(),
                None => vec![points.into_iter().map(unscaled).collect::<Vec<_>>()],
            };
            pieces.extend(clouds.iter().filter_map(|points| piece_of(points, tolerance)));
        }
        let groups = joined(pieces, WASTE * whole.map_or(0.0, |hull| hull.0.measures.volume));
        groups.iter().filter_map(|points| piece_of(points, tolerance)).collect::<Vec<_>>()
    };
    if pieces.is_empty() {
        return Err(validate::invalid("triangles", "must make a solid at least a millimetre wide, to be dynamic"));
    }
    Compound::new(pieces.into_iter().map(|hull| Part::new(Shape::Hull(hull))), weighed, false)
}
