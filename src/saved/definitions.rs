//! Settings, shapes, bodies, joints and fields, to and from their saved forms.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DQuat;

use super::newest::{self as saved, SharedShape};
use super::twins::twins;
use super::{damaged, sparse, value_at};
use crate::model::shape::Measures;
use crate::model::{
    Amount, BodyDefinition, BodyId, BodyKind, Compound, Entry, Field, FieldKind, Heightfield, Hull, Inertia,
    JointDefinition, JointKind, Material, MaterialPair, Part, Phase, Pose, Region, Result, Settings, Shape, Up,
};

twins!(enum BodyKind, saved::BodyKind: Dynamic, Static, Kinematic);
twins!(enum FieldKind, saved::FieldKind: Water, Wind, Blast);
twins!(enum Amount, saved::Amount: Density(density), Mass(mass));

twins!(struct Phase, saved::Phase: times, linear_velocity, angular_velocity, pivot, amplitude, frequency);

impl From<&Settings> for saved::Settings {
    fn from(settings: &Settings) -> Self {
        let Settings { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity, .. } = *settings;
        Self { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity }
    }
}

impl From<&Settings> for saved::MoreSettings {
    fn from(settings: &Settings) -> Self {
        let pair = |pair: &MaterialPair| {
            let MaterialPair { materials: _, friction, restitution, rolling_friction, adhesion, bridge } = *pair;
            saved::MaterialPair {
                materials: pair.materials().map(Into::into),
                friction,
                restitution,
                rolling_friction,
                adhesion,
                bridge,
            }
        };
        Self {
            is_z_up: settings.up == Up::Z,
            periodic: settings.periodic,
            pairs: settings.pairs.iter().map(pair).collect(),
        }
    }
}

impl saved::Settings {
    pub fn with(
        self,
        overlap_limit: Option<f32>,
        max_substeps: Option<u32>,
        saved::MoreSettings { is_z_up, periodic, pairs }: saved::MoreSettings,
    ) -> Settings {
        let Self { gravity, time_step, substeps, sleep, restitution_threshold, contact_capacity } = self;
        let pair = |saved::MaterialPair { materials, friction, restitution, rolling_friction, adhesion, bridge }| {
            MaterialPair {
                materials: materials.map(Into::into),
                friction,
                restitution,
                rolling_friction,
                adhesion,
                bridge,
            }
        };
        let (up, pairs) = (if is_z_up { Up::Z } else { Up::Y }, Arc::new(pairs.into_iter().map(pair).collect()));
        Settings {
            gravity,
            time_step,
            substeps,
            sleep,
            restitution_threshold,
            contact_capacity,
            overlap_limit,
            max_substeps,
            up,
            periodic,
            pairs,
        }
    }
}

/// Each hull, mesh, heightfield and compound, once.
#[derive(Default)]
pub struct ShapeTable {
    pub shapes: Vec<SharedShape>,
    pub solids: saved::Sparse<saved::Solid>,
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
            Shape::Mesh(ref mesh) => self.share(shape, |table| {
                let pieces = mesh.known_pieces().map(|pieces| table.store(&Shape::Compound(pieces.clone())));
                SharedShape::Mesh(mesh.triangles().collect(), pieces)
            }),
            Shape::Heightfield(ref field) => self.share(shape, |_| {
                SharedShape::Heightfield(field.heights().to_vec(), field.columns() as u32, field.spacing())
            }),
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
            let stored = make(self);
            self.known.insert(address, self.shapes.len() as u32);
            let (is_clump, union) = match shape {
                Shape::Compound(compound) => (compound.is_clump(), compound.weighed()),
                Shape::Hull(hull) => (false, hull.weighed()),
                _ => (false, None),
            };
            let solid = saved::Solid { is_clump, union: union.map(Into::into) };
            self.solids.extend(sparse(std::iter::once((self.shapes.len() as u32, solid))));
            self.shapes.push(stored);
        }
        saved::Shape::Shared(self.known[&address])
    }

    /// The shapes of a saved table.
    pub fn restore(table: Vec<SharedShape>, solids: &saved::Sparse<saved::Solid>) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for shared in table {
            let part = |(shape, position, rotation): (saved::Shape, [f32; 3], [f32; 4])| {
                Ok(Part::new(shape.shape(&shapes)?).with_position(position).with_rotation(rotation))
            };
            let saved::Solid { is_clump, union } = value_at(solids, shapes.len() as u32);
            let weighed = union.map(Into::into);
            let shape = match shared {
                SharedShape::Hull(vertices, triangles) => {
                    Shape::Hull(Hull::from_surface(vertices, triangles, weighed)?)
                }
                SharedShape::Mesh(triangles, pieces) => {
                    let shape = Shape::mesh(triangles)?;
                    if let (Shape::Mesh(mesh), Some(Shape::Compound(pieces))) =
                        (&shape, pieces.map(|own| own.shape(&shapes)).transpose()?)
                    {
                        mesh.keep_pieces(Some(pieces));
                    }
                    shape
                }
                SharedShape::Compound(parts) => {
                    let parts = parts.into_iter().map(part).collect::<Result<Vec<_>>>()?;
                    Shape::Compound(Compound::as_weighed(parts, weighed, is_clump)?)
                }
                SharedShape::Heightfield(heights, columns, spacing) => {
                    Shape::Heightfield(Heightfield::new(heights, columns as usize, spacing)?)
                }
            };
            shapes.push(shape);
        }
        Ok(shapes)
    }
}

impl From<Measures> for saved::Measures {
    fn from(Measures { volume, principal: Pose { position, rotation }, moments, .. }: Measures) -> Self {
        Self { volume, centre_of_mass: position.into(), principal_axes: rotation.into(), moments: moments.into() }
    }
}

impl From<saved::Measures> for Measures {
    fn from(saved::Measures { volume, centre_of_mass, principal_axes, moments }: saved::Measures) -> Self {
        let principal = Pose { position: centre_of_mass.into(), rotation: DQuat::from_array(principal_axes) };
        Self { volume, principal, moments: moments.into(), ..Shape::Plane.measures() }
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
        let Material {
            friction, restitution, rolling_friction, linear_damping, angular_damping, surface_velocity, ..
        } = body.material;
        Self {
            kind: body.kind.into(),
            shape: shapes.store(body.shape()),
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

    pub fn definition(
        self,
        (extras, link): (saved::BodyExtras, saved::Link),
        entry: Option<u32>,
        shapes: &[Shape],
    ) -> Result<BodyDefinition> {
        let (shape, saved::BodyExtras { locks, inertia, centre_of_mass, hit_speed, tag, material, motion }) =
            (self.shape.shape(shapes)?, extras);
        let Self { friction, restitution, rolling_friction, linear_damping, angular_damping, surface_velocity, .. } =
            self;
        let body = BodyDefinition {
            kind: self.kind.into(),
            shape: shape.clone(),
            balance: None,
            locks,
            hit_speed: hit_speed.unwrap_or(f32::INFINITY),
            tag,
            colour: None,
            look: None,
            amount: self.amount.into(),
            material: Material {
                friction,
                restitution,
                rolling_friction,
                linear_damping,
                angular_damping,
                surface_velocity,
                ..Material::default()
            },
            material_name: material.map(Arc::new),
            motion: None,
            entry: Entry(entry),
            given: Default::default(),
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
        let inertia = inertia.map(|moments| Inertia { moments, products: None });
        let body = body.balanced(shape, inertia, centre_of_mass).with_motion(motion.into_iter().map(Into::into));
        let body = link.add_to(body);
        body.validate().map(|()| body)
    }
}

impl From<&BodyDefinition> for saved::BodyExtras {
    fn from(body: &BodyDefinition) -> Self {
        let (inertia, centre_of_mass) = (body.given_inertia().map(|own| own.moments), body.given_centre_of_mass());
        Self {
            locks: body.locks,
            inertia,
            centre_of_mass,
            hit_speed: body.hit_speed(),
            tag: body.tag,
            material: body.material().map(Into::into),
            motion: body.motion().iter().map(|&phase| phase.into()).collect(),
        }
    }
}

impl From<&JointDefinition> for saved::JointExtras {
    fn from(joint: &JointDefinition) -> Self {
        let JointDefinition { target, twist_limits, break_torque, suspension, steering, .. } = *joint;
        let (name, has_idle_motor) = (joint.name().map(str::to_owned), joint.motor == Some([0.0; 2]));
        Self { name, has_idle_motor, target, twist_limits, break_torque, up: joint.up(), suspension, steering }
    }
}

impl saved::Joint {
    pub fn new(joint: &JointDefinition) -> Self {
        let JointDefinition { bodies, anchors, axis, limits, motor, spring, break_force, .. } = *joint;
        let kind = match joint.kind {
            JointKind::Ball => saved::JointKind::Ball,
            JointKind::Hinge | JointKind::Wheel => saved::JointKind::Hinge,
            JointKind::Slider => saved::JointKind::Slider,
            JointKind::Fixed => saved::JointKind::Fixed,
            JointKind::Distance => saved::JointKind::Distance,
        };
        let (bodies, motor) = (bodies.map(BodyId::to_bits), motor.unwrap_or_default());
        Self { kind, bodies, anchors, axis, limits, motor, spring, break_force }
    }

    pub fn definition(self, extras: saved::JointExtras, generation: u32) -> JointDefinition {
        let Self { kind, bodies, anchors, axis, limits, motor, spring, break_force } = self;
        let saved::JointExtras { name, has_idle_motor, target, twist_limits, break_torque, up, suspension, steering } =
            extras;
        let kind = match kind {
            saved::JointKind::Ball => JointKind::Ball,
            saved::JointKind::Hinge if up.is_some() => JointKind::Wheel,
            saved::JointKind::Hinge => JointKind::Hinge,
            saved::JointKind::Slider => JointKind::Slider,
            saved::JointKind::Fixed => JointKind::Fixed,
            saved::JointKind::Distance => JointKind::Distance,
        };
        JointDefinition {
            kind,
            bodies: bodies.map(BodyId::from_bits),
            anchors,
            axis,
            limits,
            motor: (motor != [0.0; 2] || has_idle_motor).then_some(motor),
            spring,
            target,
            twist_limits,
            up: up.unwrap_or([0.0, 1.0, 0.0]),
            suspension,
            steering,
            break_force,
            break_torque,
            along: Default::default(),
            name: name.map(Into::into),
            generation,
        }
    }
}

impl From<&Field> for saved::Field {
    fn from(field: &Field) -> Self {
        let Field { kind, velocity, density, drag, level, impulse, region: _, world, groups, times } = *field;
        let region =
            field.region().map(|(shape, position, rotation)| (ShapeTable::default().store(shape), position, rotation));
        Self { kind: kind.into(), velocity, density, drag, level, impulse, region, world, groups, times }
    }
}

impl saved::Field {
    pub fn field(self) -> Result<Field> {
        let Self { kind, velocity, density, drag, level, impulse, region, world, groups, times } = self;
        let placed = |(shape, position, rotation): (saved::Shape, [f64; 3], [f32; 4])| {
            Ok(Region::new(shape.shape(&[])?, [0.0; 3]).with_precise_position(position).with_rotation(rotation))
        };
        let region = region.map(placed).transpose()?;
        let field = Field { kind: kind.into(), velocity, density, drag, level, impulse, region, world, groups, times };
        field.validate().map(|()| field)
    }
}
