use std::sync::Arc;

use glam::{DMat3, DVec3, Quat, Vec3};

use super::bvh::Node;
use super::mass::{Measures, Pose};
use super::{Shape, bvh};
use crate::model::{Result, validate};

/// A compound that holds so many times the volume of its parts may be an open vessel.
const VESSEL: f64 = 1.2;

/// One shape of a [`Compound`], and its place in the body.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Part {
    shape: Shape,
    position: [f32; 3],
    rotation: [f32; 4],
}

impl Part {
    /// At the body's origin. The shape may be anything but a plane, a mesh or a heightfield.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    /// Places the part's origin in the body's axes, m.
    pub fn with_position(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Turns the part by a quaternion `[x, y, z, w]`.
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// The part's form.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// In the body's axes, m.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// The quaternion `[x, y, z, w]` as it was given, which need not have unit length.
    pub fn rotation(&self) -> [f32; 4] {
        self.rotation
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose {
            position: Vec3::from(self.position).as_dvec3(),
            rotation: Quat::from_array(self.rotation).as_dquat().normalize(),
        }
    }

    /// Itself, or the parts of its compound.
    fn flattened(self) -> Result<Vec<Self>> {
        self.shape.validate()?;
        validate::vector("position", self.position, validate::OFFSET)?;
        validate::rotation(self.rotation)?;
        let inner = |part: &Self| {
            let pose = self.pose().of(&part.pose());
            part.clone().with_position(pose.position.as_vec3()).with_rotation(pose.rotation.as_quat())
        };
        match &self.shape {
            surface if surface.is_surface() => {
                Err(validate::invalid("parts", "cannot include a plane, a mesh or a heightfield"))
            }
            Shape::Compound(compound) => Ok(compound.parts().iter().map(inner).collect()),
            _ => Ok(vec![self]),
        }
    }
}

/// Several convex shapes that move as one, made by [`Shape::compound`].
#[derive(Clone, Debug, PartialEq)]
pub struct Compound(pub(crate) Arc<Assembly>);

#[derive(Debug, PartialEq)]
pub(crate) struct Assembly {
    pub parts: Vec<Part>,
    /// Each part's centre of mass and principal axes, along the compound's, as the BVH is.
    pub poses: Vec<Pose>,
    pub bvh: Vec<Node>,
    pub measures: Measures,
    /// The centre of the largest part. The centre of mass may lie in empty space.
    pub core: DVec3,
    pub is_clump: bool,
    /// Whether its measures are other than the sums of its parts'.
    pub is_weighed: bool,
    /// If it holds far more than its parts, as a boat of thin walls does: their hull along its principal axes, by which it floats.
    pub envelope: Option<Shape>,
}

fn envelope_of(parts: &[Part], axes: &Pose) -> Option<Shape> {
    let corners = parts.iter().flat_map(|part| {
        let pose = axes.inverse().of(&part.pose());
        part.shape.triangles().into_iter().flatten().map(move |corner| pose.point(Vec3::from(corner).as_dvec3()))
    });
    Shape::hull(corners.map(DVec3::as_vec3)).ok()
}

impl Compound {
    /// The convex shapes that tell what share of it is under water, with their principal axes along its own.
    pub(crate) fn floats(&self) -> Vec<(&Shape, Pose)> {
        match &self.0.envelope {
            Some(hull) => vec![(hull, hull.measures().principal)],
            None => self.parts().iter().map(Part::shape).zip(self.0.poses.iter().copied()).collect(),
        }
    }

    /// The most parts in a compound.
    pub const MAX_PARTS: usize = 256;

    /// Its parts. Those of a compound within it are listed in that one's place.
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// Whether it was made by [`Shape::clump`].
    pub fn is_clump(&self) -> bool {
        self.0.is_clump
    }

    pub(super) fn of_union(parts: impl Iterator<Item = Part>, is_clump: bool) -> Result<Self> {
        let summed = Self::new(parts, None, is_clump)?;
        let Some(union) = super::union::union_of(summed.parts()) else { return Ok(summed) };
        Self::new(summed.parts().iter().cloned(), Some(union), is_clump)
    }

    /// Its measures, unless they are the sums of its parts'.
    pub(crate) fn weighed(&self) -> Option<Measures> {
        self.0.is_weighed.then_some(self.0.measures)
    }

    /// From parts that were [weighed](Self::weighed) before.
    pub(crate) fn as_weighed(parts: Vec<Part>, weighed: Option<Measures>, is_clump: bool) -> Result<Self> {
        let are_balls = parts.iter().all(|part| matches!(part.shape, Shape::Sphere { .. }));
        if !weighed.is_none_or(|own| own.is_solid()) || (is_clump && !are_balls) {
            return Err(validate::invalid("parts", "must make a solid"));
        }
        Self::new(parts.into_iter(), weighed, is_clump)
    }

    /// `balance` replaces the volume, the principal pose and the moments that the parts would give.
    pub(crate) fn new(given: impl Iterator<Item = Part>, balance: Option<Measures>, is_clump: bool) -> Result<Self> {
        let nested = validate::at_most("parts", given, Self::MAX_PARTS)?.into_iter().map(Part::flattened);
        let parts =
            validate::at_most("parts", nested.collect::<Result<Vec<_>>>()?.into_iter().flatten(), Self::MAX_PARTS)?;
        let own: Vec<_> = parts.iter().map(|part| part.shape.measures()).collect();
        let largest = (0..own.len()).max_by(|&one, &other| own[one].volume.total_cmp(&own[other].volume));
        let largest = largest.ok_or_else(|| validate::invalid("parts", "must number at least one"))?;

        let mut poses: Vec<_> = parts.iter().zip(&own).map(|(part, own)| part.pose().of(&own.principal)).collect();
        // Sums are taken about a point inside, so that a far origin costs no precision.
        let inside = poses[largest].position;
        poses.iter_mut().for_each(|pose| pose.position -= inside);
        let mut measures = Measures::from_integrals(
            own.iter().map(|own| own.volume).sum(),
            own.iter().zip(&poses).map(|(own, pose)| pose.position * own.volume).sum(),
            own.iter().zip(&poses).map(|(own, pose)| own.spread(pose)).sum(),
        );
        if let Some(Measures { volume, principal, moments, .. }) = balance {
            let principal = Pose { position: principal.position - inside, ..principal };
            measures = Measures { volume, principal, moments, ..measures };
        }
        poses.iter_mut().for_each(|pose| *pose = measures.principal.inverse().of(pose));
        measures.principal.position =
            balance.map_or(measures.principal.position + inside, |given| given.principal.position);

        let bvh = bvh::build(own.iter().zip(&poses).map(|(own, pose)| {
            let half = (DMat3::from_quat(pose.rotation).abs() * own.half_extents).min(DVec3::splat(own.outer));
            [pose.position - half, pose.position + half].map(DVec3::as_vec3)
        }));
        measures.half_extents = bvh[0].high.max(-bvh[0].low).as_dvec3();
        measures.outer =
            own.iter().zip(&poses).map(|(own, pose)| pose.position.length() + own.outer).fold(0.0, f64::max);
        measures.size = own.iter().map(|own| own.size).fold(f64::INFINITY, f64::min);
        let summed: f64 = own.iter().map(|own| own.volume).sum();
        let envelope = (measures.volume > VESSEL * summed).then(|| envelope_of(&parts, &measures.principal)).flatten();
        Ok(Self(Arc::new(Assembly {
            envelope: envelope.filter(|hull| hull.volume() - measures.volume < measures.volume - summed),
            core: poses[largest].position,
            parts,
            poses,
            bvh,
            measures,
            is_clump,
            is_weighed: balance.is_some(),
        })))
    }
}
