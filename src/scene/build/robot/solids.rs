//! A group's body: its shape, its mass and the axes that suit those.

use glam::{DMat3, Vec3};

use super::groups::{Group, Groups};
use super::looks;
use crate::model::Pose;
use crate::scene::format::robot::description::{Description, Geom};
use crate::scene::format::robot::inertia::Inertia;
use crate::{BodyDefinition, BodyKind, Compound, Look, Part, Result, Shape};

/// A body that should have no mass has this share of the mass and the inertia of what it carries.
const TRIFLE: f64 = 1e-5;
/// Values that differ by less than this share are the same in `f32`.
const ROUNDING: f64 = 1e-6;
/// A body is damped as a ball would be if it differs from one by less than this share.
const UNEVEN: f64 = 0.01;

/// The mass and the mean moment of inertia that a link's joints move, kg and kg m².
#[derive(Clone, Copy)]
pub struct Heft {
    mass: f64,
    moment: f64,
}

impl Heft {
    /// By link: its cluster's, or if that has no mass the heaviest one's below it, or else above.
    pub fn of_links(robot: &Description, groups: &Groups, poses: &[Pose]) -> Vec<Self> {
        let mut sums = vec![Inertia::default(); robot.links.len()];
        for (index, &head) in groups.heads.iter().enumerate() {
            sums[head] = sums[head] + robot.links[index].inertia.placed(&poses[head].inverse().of(&poses[index]));
        }
        // A point mass is given a size by its distance from the joint.
        let least_moment = |own: &Inertia| 0.01 * own.mass * own.centre.length_squared().max(1e-6);
        let heft = |own: &Inertia| Self { mass: own.mass, moment: own.mean_moment().max(least_moment(own)) };
        let mut hefts: Vec<_> = groups.heads.iter().map(|&head| heft(&sums[head])).collect();
        for (index, link) in robot.links.iter().enumerate().skip(1).rev() {
            let above = groups.heads[link.parent];
            if sums[above].mass == 0.0 && hefts[index].mass > hefts[above].mass {
                hefts[above] = hefts[index];
            }
        }
        hefts[0] = Some(hefts[0]).filter(|own| own.mass > 0.0).unwrap_or(Self { mass: 1.0, moment: 0.01 });
        for (index, link) in robot.links.iter().enumerate().skip(1) {
            hefts[index] = if hefts[index].mass > 0.0 { hefts[index] } else { hefts[link.parent] };
        }
        hefts
    }

    /// A small ball that meets nothing.
    fn ghost(self, kind: BodyKind) -> BodyDefinition {
        let radius = (0.2 * (self.moment / self.mass).sqrt()).clamp(1e-4, 1.0);
        BodyDefinition::new(kind, Shape::sphere(radius as f32)).with_collision_groups(0, 0)
    }

    /// What lies between two joints of one link, or holds a joint to the world.
    pub fn carrier(self, kind: BodyKind) -> BodyDefinition {
        let body = self.ghost(kind).with_look(Look::nothing());
        if kind != BodyKind::Dynamic {
            return body;
        }
        body.with_mass((TRIFLE * self.mass) as f32).with_inertia([(TRIFLE * self.moment) as f32; 3])
    }

    /// With no mass and no moment of zero. Negative ones are left to be refused.
    fn padded(self, inertia: Inertia) -> Inertia {
        let mass = if inertia.mass > 0.0 { inertia.mass } else { TRIFLE * self.mass };
        let least = self.moment * mass / self.mass * if inertia.mass > 0.0 { 1e-3 } else { 1.0 };
        Inertia { mass, ..inertia }.with_moments(|moments| {
            let least = if moments.max_element() > ROUNDING * least { TRIFLE * moments.max_element() } else { least };
            moments.map(|moment| if moment.abs() < least { least } else { moment })
        })
    }
}

fn is_near(one: DMat3, other: DMat3) -> bool {
    one.abs_diff_eq(other, ROUNDING * one.diagonal().max_element())
}

fn is_centred(inertia: &Inertia, shape: &Shape) -> bool {
    inertia.centre.distance(shape.measures().principal.position) <= ROUNDING * shape.measures().outer
}

fn is_diagonal(inertia: &Inertia) -> bool {
    is_near(inertia.tensor, DMat3::from_diagonal(inertia.tensor.diagonal()))
}

/// Whether the shape has this inertia at an even density.
fn is_own(inertia: &Inertia, shape: &Shape) -> bool {
    let own = Inertia::of_shape(shape);
    is_centred(inertia, shape) && is_near(inertia.tensor, own.tensor * (inertia.mass / own.mass))
}

/// It gives only what the shape would not, as a shape that has to lie otherwise becomes a compound.
fn weighed(mut body: BodyDefinition, inertia: &Inertia) -> BodyDefinition {
    let (shape, [xx, yy, zz, products @ ..]) = (body.shape().clone(), inertia.entries().map(|entry| entry as f32));
    if !is_own(inertia, &shape) {
        body = body.with_inertia([xx, yy, zz]);
        if !is_diagonal(inertia) {
            body = body.with_products_of_inertia(products);
        }
        if !is_centred(inertia, &shape) {
            body = body.with_centre_of_mass(inertia.centre.as_vec3());
        }
    }
    body.with_mass(inertia.mass as f32)
}

/// One geom's own shape and axes, if the mass allows; or else a compound in the link's axes.
fn shape_of(geoms: &[(&Shape, Pose)], inertia: Option<&Inertia>) -> Result<(Shape, Pose)> {
    if let &[(shape, mut pose)] = geoms {
        if matches!(shape, Shape::Sphere { .. }) {
            pose.rotation = Pose::default().rotation;
        }
        let is_primitive = shape.principal_pose().is_none();
        let fits = |own: Inertia| is_own(&own, shape) || (is_primitive && is_centred(&own, shape) && is_diagonal(&own));
        if shape.is_surface() || inertia.is_none_or(|inertia| fits(inertia.placed(&pose.inverse()))) {
            return Ok((shape.clone(), pose));
        }
    }
    let part = |&(shape, pose): &(&Shape, Pose)| {
        Part::new(shape.clone()).with_position(pose.position.as_vec3()).with_rotation(pose.rotation.as_quat())
    };
    // Its mass is given, so the parts' union need not be weighed.
    Ok((Shape::Compound(Compound::new(geoms.iter().map(part), None, false)?), Pose::default()))
}

/// The body, and its axes in those of the group's link. `poses` are the links' at rest.
pub fn body(
    robot: &Description,
    poses: &[Pose],
    group: &Group,
    heft: Heft,
    kind: BodyKind,
) -> Result<(BodyDefinition, Pose)> {
    let pose_of = |geom: &Geom| match geom.link == group.link {
        true => geom.pose,
        false => poses[group.link].inverse().of(&poses[geom.link]).of(&geom.pose),
    };
    let solid = || group.solid.iter().map(|&geom| &robot.geoms[geom]);
    let shapes: Vec<_> = solid().filter_map(|geom| Some((geom.shape.as_ref()?, pose_of(geom)))).collect();
    let centre =
        shapes.first().filter(|_| group.inertia.mass == 0.0).map_or(group.inertia.centre, |first| first.1.position);
    let inertia = (kind == BodyKind::Dynamic).then(|| heft.padded(Inertia { centre, ..group.inertia }));
    let (mut body, axes) = match solid().next().map(|geom| geom.surface) {
        None => (heft.ghost(kind), Pose::default()),
        Some(surface) => {
            let (shape, axes) = shape_of(&shapes, inertia.as_ref())?;
            let body =
                BodyDefinition::new(kind, shape).with_friction(surface.friction).with_friction_rule(surface.rule);
            (body.with_rolling_friction(surface.rolling_friction), axes)
        }
    };
    if let Some(inertia) = inertia.filter(|_| !body.shape().is_surface()) {
        body = weighed(body, &inertia.placed(&axes.inverse()));
        body = body.with_gravity_scale(robot.links[group.link].gravity_scale as f32);
    }
    let body = looks::dress(body, robot, group, |geom| axes.inverse().of(&pose_of(geom)))?;
    body.validate().map(|()| (body, axes))
}

/// With a free joint's damper (N s/m and N m s/rad), if the body's own damping is the same thing: it must turn alike about
/// every axis, and have its centre of mass at the joint. `axes` are its own in the link's.
pub fn damped(body: &BodyDefinition, axes: &Pose, damping: f64) -> Option<BodyDefinition> {
    let tensor = DMat3::from_cols_array_2d(&body.inertia());
    let (moment, centre) = (tensor.x_axis.x, axes.point(Vec3::from(body.centre_of_mass()).as_dvec3()));
    let is_even = tensor.abs_diff_eq(DMat3::IDENTITY * moment, UNEVEN * moment)
        && centre.length() <= UNEVEN * (moment / body.mass()).sqrt();
    let body = body.clone().with_linear_damping((damping / body.mass()) as f32);
    Some(body.with_angular_damping((damping / moment) as f32)).filter(|_| is_even)
}
