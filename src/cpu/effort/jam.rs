//! Bodies that are jammed between things that cannot move.

use super::overlap::Strain;
use crate::cpu::solver::bearing::Bearing;
use crate::model::tuning::WEDGE;

/// Forgets the overlaps of such a body. The forces on it grow with the contacts' stiffness, and no effort would bring it out.
pub fn forgive(strain: &mut Strain, bearing: &Bearing) {
    if WEDGE * (bearing.net.length() + bearing.from_dynamic) < bearing.strongest {
        (strain.explained, strain.lasting) = (0.0, 0.0);
    }
}
