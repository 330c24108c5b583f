//! Mass properties. The solver works about each body's centre of mass, along its principal axes.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local
    }

    /// `inner`, which is given in this pose's axes.
    pub fn of(&self, inner: &Self) -> Self {
        Self { position: self.point(inner.position), rotation: self.rotation * inner.rotation }
    }

    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation * -self.position, rotation }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// m³.
    pub volume: f64,
    /// The centre of mass and the principal axes, in the shape's own axes. All below is along these.
    pub principal: Pose,
    /// Principal moments of inertia for each kilogram, m².
    pub moments: DVec3,
    /// Of a box that holds the shape, m; zero for a plane.
    pub half_extents: DVec3,
    /// The radius of a ball that holds it, m; zero for a plane.
    pub outer: f64,
    /// The least half-size, m.
    pub size: f64,
}

impl Measures {
    fn solid(volume: f64, moments: DVec3, half_extents: DVec3, outer: f64) -> Self {
        Self { volume, principal: Pose::default(), moments, half_extents, outer, size: half_extents.min_element() }
    }

    pub fn surface(half_extents: DVec3, outer: f64) -> Self {
        Self { size: f64::INFINITY, ..Self::solid(0.0, DVec3::INFINITY, half_extents, outer) }
    }

    #[inline]
    pub fn ball(radius: f64) -> Self {
        Self::solid(4.0 / 3.0 * PI * radius.powi(3), DVec3::splat(0.4 * radius * radius), DVec3::splat(radius), radius)
    }

    #[inline]
    pub fn cuboid(half: DVec3) -> Self {
        let [x, y, z] = (half * half).into();
        Self::solid(8.0 * half.element_product(), DVec3::new(y + z, x + z, x + y) / 3.0, half, half.length())
    }

    pub fn cylinder(radius: f64, half_height: f64) -> Self {
        let across = radius * radius / 4.0 + half_height * half_height / 3.0;
        let (moments, half) =
            (DVec3::new(across, radius * radius / 2.0, across), DVec3::new(radius, half_height, radius));
        Self::solid(2.0 * PI * radius * radius * half_height, moments, half, radius.hypot(half_height))
    }

    pub fn capsule(radius: f64, half_height: f64) -> Self {
        let (middle, ends) = (Self::cylinder(radius, half_height), 4.0 / 3.0 * PI * radius.powi(3));
        // Each half ball's own centre lies 3/8 of the radius beyond the straight part.
        let shift = half_height * (half_height + 0.75 * radius);
        let of_ends = 0.4 * radius * radius + DVec3::new(shift, 0.0, shift);
        let volume = middle.volume + ends;
        let moments = of_ends + (middle.moments - of_ends) * (middle.volume / volume);
        Self::solid(volume, moments, DVec3::new(radius, radius + half_height, radius), radius + half_height)
    }

    /// Of the solid that a closed surface holds. The sizes are left at zero.
    pub fn within(points: &[DVec3], triangles: impl Iterator<Item = [usize; 3]>) -> Self {
        let Integrals(volume, first, second) =
            Integrals::within(triangles.map(|corners| corners.map(|corner| points[corner] - points[0])));
        let mut measures = Self::from_integrals(volume, first, second);
        measures.principal.position += points[0];
        measures
    }

    /// Whether a solid could have this volume, principal pose and moments.
    pub fn is_solid(&self) -> bool {
        (self.moments * self.volume).to_array().iter().all(|moment| moment.is_normal() && *moment > 0.0)
            && self.volume > 0.0
            && self.principal.position.is_finite()
            && self.principal.rotation.is_normalized()
    }

    /// The integral of `x xᵀ` over the solid, placed at `pose`.
    pub fn spread(&self, pose: &Pose) -> DMat3 {
        let axes = DMat3::from_quat(pose.rotation);
        let own = DMat3::from_diagonal(self.moments.element_sum() / 2.0 - self.moments);
        (axes * own * axes.transpose() + outer_product(pose.position)) * self.volume
    }

    /// From the integrals of 1, `x` and `x xᵀ` over a solid. The sizes are left at zero.
    pub fn from_integrals(volume: f64, first: DVec3, second: DMat3) -> Self {
        let position = first / volume;
        let (rotation, spread) = principal_axes(second / volume - outer_product(position));
        let principal = Pose { position, rotation };
        Self { principal, ..Self::solid(volume, spread.element_sum() - spread, DVec3::ZERO, 0.0) }
    }
}

/// The integrals of 1, of the position, and of its outer product with itself.
#[derive(Clone, Copy)]
pub struct Integrals(pub f64, pub DVec3, pub DMat3);

impl Integrals {
    pub const ZERO: Self = Self(0.0, DVec3::ZERO, DMat3::ZERO);

    pub fn add(&mut self, Self(volume, first, second): Self, times: f64) {
        *self = Self(self.0 + volume * times, self.1 + first * times, self.2 + second * times);
    }

    /// Of what a closed surface winds round.
    pub fn within(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        triangles.fold(Self::ZERO, |Self(volume, first, second), [a, b, c]| {
            let tetrahedron = a.dot(b.cross(c)) / 6.0;
            let spread = [a, b, c, a + b + c].map(outer_product).into_iter().sum::<DMat3>() * (tetrahedron / 20.0);
            Self(volume + tetrahedron, first + (a + b + c) * tetrahedron / 4.0, second + spread)
        })
    }
}

pub fn outer_product(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// The axes and values of a symmetric matrix, by Jacobi's rotations. Only square roots are used, so that every machine
/// finds the same axes: saved worlds are stored in them.
pub fn principal_axes(matrix: DMat3) -> (DQuat, DVec3) {
    let in_axes = |rotation: DQuat| DMat3::from_quat(rotation).transpose() * matrix * DMat3::from_quat(rotation);
    let mut rotation = DQuat::IDENTITY;
    for turn in 0..36 {
        let (own, [axis, one, other]) = (in_axes(rotation), [0, 1, 2].map(|next| (turn + next) % 3));
        let (shear, difference) = (own.col(one)[other], own.col(one)[one] - own.col(other)[other]);
        if shear.abs() > 1e-9 * (own.col(one)[one] + own.col(other)[other]) {
            let tangent = 2.0 * shear
                / (difference + (difference * difference + 4.0 * shear * shear).sqrt().copysign(difference));
            let half_turn = (DVec3::AXES[axis] * tangent).extend(1.0 + (1.0 + tangent * tangent).sqrt());
            rotation = (rotation * DQuat::from_vec4(half_turn)).normalize();
        }
    }
    let own = in_axes(rotation);
    (rotation, DVec3::new(own.x_axis.x, own.y_axis.y, own.z_axis.z))
}
