//! Settings, shapes, bodies and joints, to and from their saved forms.

use std::collections::HashMap;

use super::damaged;
use super::newest::{self as saved, SharedShape};
use super::twins::twins;
use crate::model::{
    Amount, BodyDefinition, BodyId, BodyKind, Hull, JointDefinition, JointKind, Material, Part, Result, Settings, Shape,
};

twins!(enum BodyKind, saved::BodyKind: Dynamic, Static, Kinematic);
twins!(enum JointKind, saved::JointKind: Ball, Hinge, Slider, Fixed, Distance);
twins!(enum Amount, saved::Amount: Density(density), Mass(mass));

impl From<&Settings> for saved::Settings {
    fn from(settings: &Settings) -> Self {
        let Settings { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity, overlap_limit: _ } =
            *settings;
        Self { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity }
    }
}

impl saved::Settings {
    pub fn with_overlap_limit(self, overlap_limit: Option<f32>) -> Settings {
        let Self { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity } = self;
        Settings { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity, overlap_limit }
    }
}

/// Each hull, mesh and compound, once.
#[derive(Default)]
pub struct ShapeTable {
    pub shapes: Vec<SharedShape>,
    /// By the address of the shape's data.
    known: HashMap<Option<usize>, u32>,
}

impl ShapeTable {
    fn store(&mut self, shape: &Shape) -> saved::Shape {
        match *shape {
            Shape::Sphere { radius } => saved::Shape::Sphere(radius),
            Shape::Box { half_extents } => saved::Shape::Box(half_extents),
            Shape::Plane => saved::Shape::Plane,
            Shape::Capsule { radius, half_height } => saved::Shape::Capsule(radius, half_height),
            Shape::Cylinder { radius, half_height } => saved::Shape::Cylinder(radius, half_height),
            Shape::Hull(ref hull) => self.share(shape, |_| {
                SharedShape::Hull(
                    hull.vertices().to_vec(),
                    hull.triangles().map(|corners| corners.map(|corner| corner as u8)).collect(),
                )
            }),
            Shape::Mesh(ref mesh) => self.share(shape, |_| SharedShape::Mesh(mesh.triangles().collect())),
            Shape::Compound(ref compound) => self.share(shape, |table| {
                SharedShape::Compound(
                    compound
                        .parts()
                        .iter()
                        .map(|part| (table.store(part.shape()), part.position(), part.rotation()))
                        .collect(),
                )
            }),
        }
    }

    fn share(&mut self, shape: &Shape, make: impl FnOnce(&mut Self) -> SharedShape) -> saved::Shape {
        let address = shape.address();
        if !self.known.contains_key(&address) {
            let shape = make(self);
            self.known.insert(address, self.shapes.len() as u32);
            self.shapes.push(shape);
        }
        saved::Shape::Shared(self.known[&address])
    }

    /// The shapes of a saved table.
    pub fn restore(table: Vec<SharedShape>) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for shared in table {
            let part = |(shape, position, rotation): (saved::Shape, [f32; 3], [f32; 4])| {
                Ok(Part::new(shape.shape(&shapes)?).with_position(position).with_rotation(rotation))
            };
            let shape = match shared {
                SharedShape::Hull(vertices, triangles) => Shape::Hull(Hull::from_surface(vertices, triangles)?),
                SharedShape::Mesh(triangles) => Shape::mesh(triangles)?,
                SharedShape::Compound(parts) => {
                    Shape::compound(parts.into_iter().map(part).collect::<Result<Vec<_>>>()?)?
                }
            };
            shapes.push(shape);
        }
        Ok(shapes)
    }
}

impl saved::Shape {
    fn shape(self, shared: &[Shape]) -> Result<Shape> {
        Ok(match self {
            Self::Sphere(radius) => Shape::sphere(radius),
            Self::Box(half_extents) => Shape::cuboid(half_extents),
            Self::Plane => Shape::plane(),
            Self::Capsule(radius, half_height) => Shape::capsule(radius, half_height),
            Self::Cylinder(radius, half_height) => Shape::cylinder(radius, half_height),
            Self::Shared(index) => shared.get(index as usize).ok_or_else(|| damaged("a shape is missing"))?.clone(),
        })
    }
}

impl saved::Body {
    pub fn new(body: &BodyDefinition, shapes: &mut ShapeTable) -> Self {
        let Material { friction, restitution, rolling_friction, linear_damping, angular_damping, surface_velocity } =
            body.material;
        Self {
            kind: body.kind.into(),
            shape: shapes.store(&body.shape),
            amount: body.amount.into(),
            friction,
            restitution,
            rolling_friction,
            linear_damping,
            angular_damping,
            surface_velocity,
            position: body.position,
            rotation: body.rotation,
            linear_velocity: body.linear_velocity,
            angular_velocity: body.angular_velocity,
            gravity_scale: body.gravity_scale,
            world: body.world,
            groups: body.groups,
            collides_with: body.collides_with,
            is_sensor: body.is_sensor,
            has_contact_events: body.has_contact_events,
            has_contact_force: body.has_contact_force,
        }
    }

    pub fn definition(self, shapes: &[Shape]) -> Result<BodyDefinition> {
        let Self { friction, restitution, rolling_friction, linear_damping, angular_damping, surface_velocity, .. } =
            self;
        let body = BodyDefinition {
            kind: self.kind.into(),
            shape: self.shape.shape(shapes)?,
            amount: self.amount.into(),
            material: Material {
                friction,
                restitution,
                rolling_friction,
                linear_damping,
                angular_damping,
                surface_velocity,
            },
            position: self.position,
            rotation: self.rotation,
            linear_velocity: self.linear_velocity,
            angular_velocity: self.angular_velocity,
            gravity_scale: self.gravity_scale,
            world: self.world,
            groups: self.groups,
            collides_with: self.collides_with,
            is_sensor: self.is_sensor,
            has_contact_events: self.has_contact_events,
            has_contact_force: self.has_contact_force,
        };
        body.validate().map(|()| body)
    }
}

impl saved::Joint {
    pub fn new(joint: &JointDefinition) -> Self {
        let JointDefinition { kind, bodies, anchors, axis, limits, motor, spring, break_force, generation: _ } = *joint;
        Self {
            kind: kind.into(),
            bodies: bodies.map(BodyId::to_bits),
            anchors,
            axis,
            limits,
            motor,
            spring,
            break_force,
        }
    }

    pub fn definition(self, generation: u32) -> JointDefinition {
        let Self { kind, bodies, anchors, axis, limits, motor, spring, break_force } = self;
        let (kind, bodies) = (kind.into(), bodies.map(BodyId::from_bits));
        JointDefinition { kind, bodies, anchors, axis, limits, motor, spring, break_force, generation }
    }
}
