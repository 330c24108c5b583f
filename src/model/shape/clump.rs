//! Clumps: compounds of balls, whose contacts have a kernel of their own.

use super::{Compound, Part, Shape};
use crate::model::{Result, validate};

impl Shape {
    /// Up to [`Compound::MAX_PARTS`] balls, each a centre and a radius in m. They may overlap: the mass and inertia are
    /// those of their union. It is a [compound](Compound::is_clump), whose contacts cost far less than those of others.
    pub fn clump(balls: impl IntoIterator<Item = (impl Into<[f32; 3]>, f32)>) -> Result<Self> {
        let part = |(centre, radius): (_, f32)| Part::new(Self::sphere(radius)).with_position(centre);
        let parts = validate::at_most("balls", balls.into_iter().map(part), Compound::MAX_PARTS)?;
        if parts.is_empty() {
            return Err(validate::invalid("balls", "must number at least one"));
        }
        Compound::of_union(parts.into_iter(), true).map(Self::Compound)
    }

    pub(crate) fn is_clump(&self) -> bool {
        matches!(self, Self::Compound(compound) if compound.is_clump())
    }
}
