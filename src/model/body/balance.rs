//! How a body turns, where that is not left to its shape: its inertia, its centre of mass, and locks.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3, Vec3};

use super::{BodyDefinition, BodyKind};
use crate::model::shape::principal_axes;
use crate::model::{Pose, Result, Shape, validate};

/// No moment of a real body is greater than the other two together. This much more is taken for rounding.
const ROUNDING: f32 = 1.001;
/// `f32` cannot turn a body whose least moment is a smaller share of its greatest.
const LEAST_MOMENT: f32 = 1e-6;

#[derive(Debug, PartialEq)]
pub(crate) struct Balance {
    /// As it was given.
    pub shape: Shape,
    inertia: Option<Inertia>,
    centre: Option<[f32; 3]>,
}

/// A tensor in the body's axes, as it was given, kg m².
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Inertia {
    pub moments: [f32; 3],
    /// xy, xz and yz.
    pub products: Option<[f32; 3]>,
}

impl Inertia {
    /// Its principal axes, and the moments about them.
    fn principal(&self) -> (DQuat, DVec3) {
        let [xx, yy, zz] = self.moments.map(f64::from);
        let Some([xy, xz, yz]) = self.products.map(|products| products.map(f64::from)) else {
            return (DQuat::IDENTITY, DVec3::new(xx, yy, zz));
        };
        principal_axes(DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]))
    }
}

impl BodyDefinition {
    /// Gives the moments of inertia about the body's own axes, through its centre of mass, in kg m².
    pub fn with_inertia(self, moments: impl Into<[f32; 3]>) -> Self {
        let products = self.products_of_inertia();
        self.with_tensor(Inertia { moments: moments.into(), products })
    }

    /// Gives the entries xy, xz and yz of the tensor whose diagonal is [given](Self::with_inertia), kg m². They have the sign that
    /// they have in the tensor, as in URDF. The body then collides as a compound does.
    pub fn with_products_of_inertia(self, products: impl Into<[f32; 3]>) -> Self {
        let moments = self.given_inertia().unwrap_or_default().moments;
        self.with_tensor(Inertia { moments, products: Some(products.into()) })
    }

    fn with_tensor(self, inertia: Inertia) -> Self {
        let (shape, centre) = (self.shape().clone(), self.given_centre_of_mass());
        self.balanced(shape, Some(inertia), centre)
    }

    /// The [products of inertia](Self::with_products_of_inertia), if they were given.
    pub fn products_of_inertia(&self) -> Option<[f32; 3]> {
        self.given_inertia()?.products
    }

    /// Puts the centre of mass at a point in the body's axes, m. The inertia about it is the shape's about its own,
    /// unless that is [given](Self::with_inertia) too. The body then collides as a compound does.
    pub fn with_centre_of_mass(self, centre: impl Into<[f32; 3]>) -> Self {
        let (shape, inertia) = (self.shape().clone(), self.given_inertia());
        self.balanced(shape, inertia, Some(centre.into()))
    }

    /// Keeps a dynamic body from turning about the world's x, y or z axis.
    pub fn with_lock_rotation(self, locks: impl Into<[bool; 3]>) -> Self {
        let locks = locks.into();
        Self { locks, ..self }
    }

    /// Whether it is kept from turning about each of the world's axes.
    pub fn lock_rotation(&self) -> [bool; 3] {
        self.locks
    }

    /// The centre of mass in the body's axes, m.
    pub fn centre_of_mass(&self) -> [f32; 3] {
        self.shape.centre_of_mass()
    }

    /// The same body at the same density, `factor` times as large about its origin, with its look. A dynamic mesh
    /// becomes a compound of its pieces that has its look, so copies of many sizes share its triangles.
    pub fn scaled(&self, factor: f32) -> Result<Self> {
        let (shape, look) = match self.shape() {
            Shape::Mesh(mesh) if self.kind == BodyKind::Dynamic && factor != 1.0 => {
                (Shape::Compound(mesh.pieces()?), self.look.clone().or_else(|| mesh.look()))
            }
            shape => (shape.clone(), self.look.clone()),
        };
        let grown = |part: [f32; 3]| (Vec3::from(part).as_dvec3() * f64::from(factor).powi(5)).as_vec3().into();
        let moments = |own: Inertia| Inertia { moments: grown(own.moments), products: own.products.map(grown) };
        let centre = self.given_centre_of_mass().map(|centre| (Vec3::from(centre) * factor).into());
        let density = Some(self.density() as f32).filter(|density| density.is_normal());
        let body = density.into_iter().fold(self.clone(), Self::with_density);
        let body = body.with_look(look.map(|look| look.scaled(factor)));
        Ok(body.balanced(shape.scaled(factor)?, self.given_inertia().map(moments), centre))
    }

    pub(crate) fn given_inertia(&self) -> Option<Inertia> {
        self.balance.as_ref()?.inertia
    }

    pub(crate) fn given_centre_of_mass(&self) -> Option<[f32; 3]> {
        self.balance.as_ref()?.centre
    }

    /// The solver keeps a shape about its centre of mass and along its principal axes. A shape that has to lie
    /// otherwise than it would becomes a compound, as a dynamic mesh does.
    pub(crate) fn balanced(self, shape: Shape, inertia: Option<Inertia>, centre: Option<[f32; 3]>) -> Self {
        // A mesh that has no pieces is left for `validate` to refuse.
        let pieces = match &shape {
            Shape::Mesh(mesh) if self.kind == BodyKind::Dynamic => mesh.pieces().ok().map(Shape::Compound),
            _ => None,
        };
        if inertia.is_none() && centre.is_none() && pieces.is_none() {
            return Self { shape, balance: None, ..self };
        }
        let solid = pieces.unwrap_or_else(|| shape.clone());
        let own = solid.measures().principal;
        let principal = Pose {
            position: centre.map_or(own.position, |centre| Vec3::from(centre).as_dvec3()),
            rotation: inertia.map_or(own.rotation, |inertia| inertia.principal().0),
        };
        // What cannot be moved is left for `validate` to refuse.
        let moved = (principal != own && principal.position.is_finite() && principal.rotation.is_finite())
            .then(|| solid.about(principal).ok())
            .flatten();
        let solved = moved.unwrap_or(solid);
        Self { shape: solved, balance: Some(Arc::new(Balance { shape, inertia, centre })), ..self }
    }

    /// About the principal axes, kg m².
    pub(super) fn moments(&self) -> DVec3 {
        let given = self.given_inertia().map(|inertia| inertia.principal().1);
        given.unwrap_or_else(|| self.shape.measures().moments * self.mass())
    }

    /// 1 for each of the world's axes that it can turn about, and otherwise 0.
    pub(crate) fn free_axes(&self) -> DVec3 {
        self.locks.map(|is_locked| f64::from(!is_locked || self.kind != BodyKind::Dynamic)).into()
    }

    pub(super) fn check_balance(&self) -> Result<()> {
        let Some(&Balance { ref shape, inertia, centre }) = self.balance.as_deref() else { return Ok(()) };
        if shape.is_surface() && !matches!(shape, Shape::Mesh(_)) {
            let name = if inertia.is_some() { "inertia" } else { "centre_of_mass" };
            return Err(validate::invalid(name, "does not apply to a plane or a heightfield, which has no mass"));
        }
        validate::vector("centre_of_mass", centre.unwrap_or_default(), validate::OFFSET)?;
        let Some(tensor @ Inertia { moments: given, products }) = inertia else { return Ok(()) };
        validate::vector("inertia", given, 1e-27..=1e33)?;
        validate::vector("products_of_inertia", products.unwrap_or_default(), -1e33..=1e33)?;
        let moments = tensor.principal().1.as_vec3();
        let greatest = moments.max_element();
        let problem = if greatest > ROUNDING * (moments.element_sum() - greatest) {
            "is one that no body can have: no moment is greater than the other two together"
        } else if moments.min_element() < LEAST_MOMENT * greatest {
            "must have no moment below a millionth of another"
        } else {
            return Ok(());
        };
        let products = products.map_or(String::new(), |products| format!(", with the products {products:?},"));
        Err(validate::invalid("inertia", format!("{given:?}{products} {problem}")))
    }
}
