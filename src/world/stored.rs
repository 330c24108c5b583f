//! Definitions as a saved world holds them, in Borsh's encoding. These layouts are version 1 of the format, and never
//! change: a new field needs a new version, and a migration from this one.

use std::collections::HashMap;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::model::{
    Amount, BodyDefinition, BodyId, BodyKind, Error, Hull, JointDefinition, JointKind, Part, Result, Settings, Shape,
};

pub fn damaged(what: &str) -> Error {
    Error::SavedWorld(format!("it is damaged: {what}"))
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct StoredSettings([f32; 3], f64, u32, bool, Option<f32>, Option<u32>);

impl StoredSettings {
    pub fn new(own: &Settings) -> Self {
        Self(
            own.gravity(),
            own.time_step(),
            own.substeps(),
            own.sleep(),
            own.restitution_threshold,
            own.contact_capacity(),
        )
    }

    pub fn settings(self) -> Settings {
        let Self(gravity, time_step, substeps, sleep, threshold, capacity) = self;
        let settings = Settings::default()
            .with_gravity(gravity)
            .with_time_step(time_step)
            .with_substeps(substeps)
            .with_sleep(sleep);
        let settings = threshold.into_iter().fold(settings, Settings::with_restitution_threshold);
        capacity.into_iter().fold(settings, Settings::with_contact_capacity)
    }
}

/// Borsh numbers the variants in this order.
#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
enum StoredShape {
    Sphere(f32),
    Box([f32; 3]),
    Plane,
    Capsule(f32, f32),
    Cylinder(f32, f32),
    /// An index into the table of shapes.
    Shared(u32),
}

#[derive(BorshSerialize, BorshDeserialize)]
enum SharedShape {
    Hull(Vec<[f32; 3]>, Vec<[u8; 3]>),
    Mesh(Vec<[[f32; 3]; 3]>),
    /// Its parts come earlier in the table.
    Compound(Vec<(StoredShape, [f32; 3], [f32; 4])>),
}

/// Each hull, mesh and compound, once.
#[derive(Default, BorshSerialize, BorshDeserialize)]
pub struct ShapeTable {
    shapes: Vec<SharedShape>,
    /// By the address of the shape's data.
    #[borsh(skip)]
    known: HashMap<Option<usize>, u32>,
}

impl ShapeTable {
    fn store(&mut self, shape: &Shape) -> StoredShape {
        match *shape {
            Shape::Sphere { radius } => StoredShape::Sphere(radius),
            Shape::Box { half_extents } => StoredShape::Box(half_extents),
            Shape::Plane => StoredShape::Plane,
            Shape::Capsule { radius, half_height } => StoredShape::Capsule(radius, half_height),
            Shape::Cylinder { radius, half_height } => StoredShape::Cylinder(radius, half_height),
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

    fn share(&mut self, shape: &Shape, make: impl FnOnce(&mut Self) -> SharedShape) -> StoredShape {
        let address = shape.address();
        if !self.known.contains_key(&address) {
            let shape = make(self);
            self.known.insert(address, self.shapes.len() as u32);
            self.shapes.push(shape);
        }
        StoredShape::Shared(self.known[&address])
    }

    pub fn shapes(self) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for shared in self.shapes {
            let part = |(shape, position, rotation): (StoredShape, [f32; 3], [f32; 4])| {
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

impl StoredShape {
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

const BODY_KINDS: [BodyKind; 3] = [BodyKind::Dynamic, BodyKind::Static, BodyKind::Kinematic];
const JOINT_KINDS: [JointKind; 5] =
    [JointKind::Ball, JointKind::Hinge, JointKind::Slider, JointKind::Fixed, JointKind::Distance];

fn number_of<T: PartialEq>(kinds: &[T], kind: T) -> u8 {
    kinds.iter().take_while(|other| **other != kind).count() as u8
}

fn kind_of<T: Copy>(kinds: &[T], number: u8) -> Result<T> {
    kinds.get(usize::from(number)).copied().ok_or_else(|| damaged("a kind is unknown"))
}

/// Declares the stored body, with the fields that are the definition's own.
macro_rules! stored_body {
    ($($field:ident: $kind:ty,)*) => {
        #[derive(BorshSerialize, BorshDeserialize)]
        pub struct StoredBody {
            kind: u8,
            shape: StoredShape,
            /// Whether the amount is a mass, and not a density.
            amount: (bool, f32),
            $($field: $kind,)*
        }

        impl StoredBody {
            pub fn new(body: &BodyDefinition, shapes: &mut ShapeTable) -> Self {
                let amount = match body.amount {
                    Amount::Density(density) => (false, density),
                    Amount::Mass(mass) => (true, mass),
                };
                Self { kind: number_of(&BODY_KINDS, body.kind), shape: shapes.store(&body.shape), amount, $($field: body.$field,)* }
            }

            pub fn definition(self, shapes: &[Shape]) -> Result<BodyDefinition> {
                let amount = if self.amount.0 { Amount::Mass } else { Amount::Density }(self.amount.1);
                let (kind, shape) = (kind_of(&BODY_KINDS, self.kind)?, self.shape.shape(shapes)?);
                let body = BodyDefinition { kind, shape, amount, $($field: self.$field,)* };
                body.validate().map(|()| body)
            }
        }
    };
}

stored_body! {
    position: [f64; 3],
    rotation: [f32; 4],
    linear_velocity: [f32; 3],
    angular_velocity: [f32; 3],
    friction: f32,
    restitution: f32,
    rolling_friction: f32,
    linear_damping: f32,
    angular_damping: f32,
    gravity_scale: f32,
    surface_velocity: [f32; 3],
    world: u32,
    groups: u32,
    collides_with: u32,
    is_sensor: bool,
    has_contact_events: bool,
    has_contact_force: bool,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct StoredJoint {
    kind: u8,
    bodies: [u64; 2],
    anchors: [[f64; 3]; 2],
    axis: [f32; 3],
    limits: Option<[f32; 2]>,
    motor: [f32; 2],
    spring: [f32; 2],
    break_force: Option<f32>,
}

impl StoredJoint {
    pub fn new(joint: &JointDefinition) -> Self {
        let JointDefinition { anchors, axis, limits, motor, spring, break_force, .. } = *joint;
        Self {
            kind: number_of(&JOINT_KINDS, joint.kind),
            bodies: joint.bodies.map(BodyId::to_bits),
            anchors,
            axis,
            limits,
            motor,
            spring,
            break_force,
        }
    }

    pub fn definition(self, generation: u32) -> Result<JointDefinition> {
        let Self { anchors, axis, limits, motor, spring, break_force, .. } = self;
        let (kind, bodies) = (kind_of(&JOINT_KINDS, self.kind)?, self.bodies.map(BodyId::from_bits));
        Ok(JointDefinition { kind, bodies, anchors, axis, limits, motor, spring, break_force, generation })
    }
}
