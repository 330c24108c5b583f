//! A body that is too large to repeat with space, and reaches past one periodic side but not to the other. What lies
//! outside would never be met, so its shape gets images of itself.

use glam::{DVec3, Vec3};

use super::{BodyDefinition, BodyKind, Part, Periods, Pose, Result, Shape, validate};

/// As a share of the period: what a side may be missed by.
const ROUNDING: f64 = 1e-4;

impl BodyDefinition {
    /// The low and the high corner of the box that holds it at the start. A plane has none.
    pub(crate) fn starting_aabb(&self) -> Option<[DVec3; 2]> {
        let pose = Pose { position: self.position.into(), rotation: self.unit_rotation() };
        let corners =
            self.shape().triangles().into_iter().flatten().map(|corner| pose.point(Vec3::from(corner).as_dvec3()));
        corners.map(|corner| [corner; 2]).reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
    }

    /// Whether it ever turns about an axis across this direction.
    fn turns_across(&self, direction: DVec3) -> bool {
        let spins = self.motion().iter().map(|phase| phase.angular_velocity()).chain([self.angular_velocity]);
        let is_across = |spin: DVec3| spin.cross(direction).length() > 1e-6 * spin.length();
        self.kind == BodyKind::Kinematic && spins.map(|spin| Vec3::from(spin).as_dvec3()).any(is_across)
    }
}

fn with_image(shape: &Shape, shift: Vec3) -> Result<Shape> {
    if matches!(shape, Shape::Heightfield(_)) {
        return Err(validate::invalid(
            "periodic",
            "has a side that cuts through a heightfield; make it span the period",
        ));
    }
    let Shape::Mesh(mesh) = shape else {
        return Shape::compound([Part::new(shape.clone()), Part::new(shape.clone()).with_position(shift)]);
    };
    let shifted = mesh.triangles().map(|corners| corners.map(|corner| (Vec3::from(corner) + shift).to_array()));
    Shape::mesh(mesh.triangles().chain(shifted))
}

impl Periods {
    pub fn add_images(&self, body: &mut BodyDefinition) -> Result<()> {
        if !self.are_some() || self.repeat(&body.shape) {
            return Ok(());
        }
        let Some([low, high]) = body.starting_aabb() else { return Ok(()) };
        // In periods, from the lower sides.
        let [low, high] = [low, high].map(|corner| (corner - self.low) * self.inverses());
        let axes = || (0..3).filter(|&axis| self.lengths[axis] > 0.0);
        if axes().any(|axis| high[axis] < ROUNDING || low[axis] > 1.0 - ROUNDING) {
            return Ok(());
        }
        for axis in axes() {
            let direction = match (low[axis], high[axis]) {
                (low, high) if low < -ROUNDING && high < 1.0 - ROUNDING => DVec3::AXES[axis],
                (low, high) if low > ROUNDING && high > 1.0 + ROUNDING => -DVec3::AXES[axis],
                _ => continue,
            };
            if body.turns_across(direction) {
                let problem = "has a side that cuts through a large body which turns; move the side, or the body";
                return Err(validate::invalid("periodic", problem));
            }
            let shift = body.unit_rotation().inverse() * direction * self.lengths[axis];
            *body = body.clone().with_shape(with_image(body.shape(), shift.as_vec3())?);
        }
        Ok(())
    }
}
