//! Clumps: balls that overlap, and weigh what their union does.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};

use super::mass::{Measures, Pose, outer_product};
use super::{Compound, Part, Shape};
use crate::model::{Result, validate};

/// What other balls cover of one is summed along this many columns, squared. A pair's volume is then good to 0.01%.
const COLUMNS: u32 = 96;

impl Shape {
    /// Up to [`Compound::MAX_PARTS`] balls, each a centre and a radius in m. They may overlap: the mass and inertia are
    /// those of their union. It is a [compound](Compound::is_clump), whose contacts cost far less than those of others.
    pub fn clump(balls: impl IntoIterator<Item = (impl Into<[f32; 3]>, f32)>) -> Result<Self> {
        let part = |(centre, radius): (_, f32)| Part::new(Self::sphere(radius)).with_position(centre);
        let parts = validate::at_most("balls", balls.into_iter().map(part), Compound::MAX_PARTS)?;
        if parts.is_empty() {
            return Err(validate::invalid("balls", "must number at least one"));
        }
        let apart = Compound::new(parts.iter().cloned(), None, false)?;
        Self::weighed_clump(parts, union_of(apart.parts()))
    }

    /// Of balls whose union has these measures.
    pub(crate) fn weighed_clump(balls: Vec<Part>, union: Measures) -> Result<Self> {
        let Measures { volume, principal, moments, .. } = union;
        let is_sound = (moments * volume).to_array().iter().all(|moment| moment.is_normal() && *moment > 0.0)
            && volume > 0.0
            && principal.position.is_finite()
            && principal.rotation.is_normalized()
            && balls.iter().all(|ball| matches!(ball.shape(), Self::Sphere { .. }));
        if !is_sound {
            return Err(validate::invalid("balls", "must make a solid"));
        }
        Compound::new(balls.into_iter(), Some(union), true).map(Self::Compound)
    }

    pub(crate) fn is_clump(&self) -> bool {
        matches!(self, Self::Compound(compound) if compound.is_clump())
    }
}

/// The integrals of 1, of the position, and of its outer product with itself.
#[derive(Default)]
struct Integrals(f64, DVec3, Option<DMat3>);

impl Integrals {
    fn add(&mut self, volume: f64, centre: DVec3, spread: DMat3) {
        let second = self.2.unwrap_or(DMat3::ZERO) + (outer_product(centre) + spread) * volume;
        *self = Self(self.0 + volume, self.1 + centre * volume, Some(second));
    }
}

/// Where a line along z runs inside a ball.
fn chord((centre, radius): (DVec3, f64), line: DVec2) -> Option<[f64; 2]> {
    let square = radius * radius - line.distance_squared(centre.truncate());
    (square > 0.0).then(|| [centre.z - square.sqrt(), centre.z + square.sqrt()])
}

/// Each ball counts exactly, less what larger ones cover of it.
fn union_of(parts: &[Part]) -> Measures {
    let inside = parts[0].pose().position;
    let mut balls: Vec<_> =
        parts.iter().map(|part| (part.pose().position - inside, part.shape().measures().size)).collect();
    balls.sort_by(|one, other| other.1.total_cmp(&one.1));
    let (mut sums, mut covered) = (Integrals::default(), Vec::new());
    for (index, &(centre, radius)) in balls.iter().enumerate() {
        let earlier: Vec<_> =
            balls[..index].iter().filter(|other| other.0.distance(centre) < other.1 + radius).collect();
        if earlier.iter().any(|other| other.0.distance(centre) + radius <= other.1) {
            continue;
        }
        sums.add(4.0 / 3.0 * PI * radius.powi(3), centre, DMat3::IDENTITY * (0.2 * radius * radius));
        let pitch = 2.0 * radius / f64::from(COLUMNS);
        for column in (0..COLUMNS * COLUMNS).filter(|_| !earlier.is_empty()) {
            let line = centre.truncate() - radius
                + pitch * (DVec2::new((column % COLUMNS).into(), (column / COLUMNS).into()) + 0.5);
            let Some([mut from, end]) = chord((centre, radius), line) else { continue };
            covered.clear();
            covered.extend(earlier.iter().filter_map(|&&other| chord(other, line)));
            covered.sort_by(|one: &[f64; 2], other| one[0].total_cmp(&other[0]));
            for &[low, high] in &covered {
                let (low, high) = (low.max(from), high.min(end));
                if high > low {
                    let spread = DMat3::from_diagonal(DVec3::Z * (high - low).powi(2) / 12.0);
                    sums.add(-pitch * pitch * (high - low), line.extend(0.5 * (low + high)), spread);
                    from = high;
                }
            }
        }
    }
    let measures = Measures::from_integrals(sums.0, sums.1, sums.2.unwrap_or(DMat3::ZERO));
    Measures { principal: Pose { position: measures.principal.position + inside, ..measures.principal }, ..measures }
}
