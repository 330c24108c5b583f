//! How much of a body is under water, and where.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3, Vec3};

use crate::model::Shape;
use crate::model::polytope::{Plane, behind};
use crate::model::shape::Integrals;
use crate::model::tuning::{FLOATING_BANDS, FLOATING_SIDES};

/// An outline of radii and heights, from the bottom up, turned about y.
fn turned(outline: &[DVec2]) -> Vec<[DVec3; 3]> {
    let at = |point: DVec2, side: u32| {
        let spoke = DVec2::from_angle(TAU * (f64::from(side) + 0.5) / f64::from(FLOATING_SIDES));
        DVec3::new(point.x * spoke.x, point.y, -point.x * spoke.y)
    };
    let quads = outline.windows(2).flat_map(|band| {
        (0..FLOATING_SIDES)
            .map(move |side| [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, next)| at(band[end], side + next)))
    });
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// In its principal axes.
fn surface_of(shape: &Shape) -> Vec<[DVec3; 3]> {
    let half = shape.measures().half_extents;
    let mirrored = |top: Vec<DVec2>| {
        turned(&top.iter().rev().map(|point| point.with_y(-point.y)).chain(top.iter().copied()).collect::<Vec<_>>())
    };
    let on_dome = |band: u32| DVec2::from_angle(FRAC_PI_2 * f64::from(band) / f64::from(FLOATING_BANDS)) * half.x;
    match shape {
        Shape::Cylinder { .. } => mirrored(vec![half.truncate(), DVec2::Y * half.y]),
        Shape::Capsule { .. } => {
            mirrored((0..=FLOATING_BANDS).map(|band| on_dome(band) + DVec2::Y * (half.y - half.x)).collect())
        }
        Shape::Hull(hull) => {
            hull.triangles().map(|corners| corners.map(|corner| hull.0.vertices[corner as usize])).collect()
        }
        _ => shape.triangles().into_iter().map(|corners| corners.map(|corner| Vec3::from(corner).as_dvec3())).collect(),
    }
}

/// The share that is under water of a solid whose centre is at a height above the level, and the centroid of that. All is
/// in its principal axes.
pub fn displaced(shape: &Shape, up: DVec3, height: f64) -> (f64, DVec3) {
    let (share, moment) = match shape {
        Shape::Compound(compound) => {
            let (mut wet, mut moment, mut whole) = (0.0, DVec3::ZERO, 0.0);
            for (part, pose) in compound.floats() {
                let (share, centre) = displaced(part, pose.rotation.inverse() * up, height + up.dot(pose.position));
                let volume = part.volume();
                (wet, moment, whole) =
                    (wet + share * volume, moment + pose.point(centre) * share * volume, whole + volume);
            }
            (wet / whole, moment / whole)
        }
        _ if height.abs() >= shape.measures().outer => (f64::from(height < 0.0), DVec3::ZERO),
        &Shape::Sphere { radius } => {
            let sine = height / f64::from(radius);
            (
                0.5 - 0.75 * sine + 0.25 * sine.powi(3),
                up * f64::from(radius) * -3.0 / 16.0 * (1.0 - sine * sine).powi(2),
            )
        }
        _ => {
            // The tetrahedra have their apex on the surface, so the water line needs no lid.
            let (surface, apex) = (surface_of(shape), -up * height);
            let fans = surface.iter().flat_map(|corners| {
                let wet = behind(corners.map(|corner| corner - apex).into(), [Plane::through(DVec3::ZERO, up)], 0.0);
                (2..wet.len()).map(move |next| [wet[0], wet[next - 1], wet[next]])
            });
            let (Integrals(wet, moment, _), whole) =
                (Integrals::within(fans), Integrals::within(surface.iter().copied()).0);
            (wet / whole, (moment + apex * wet) / whole)
        }
    };
    if share > 1e-6 { (if share > 1.0 - 1e-6 { 1.0 } else { share }, moment / share) } else { (0.0, DVec3::ZERO) }
}
