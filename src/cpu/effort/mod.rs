//! Gives each island the substeps and the collision steps that it needs.

pub mod ask;
pub mod grant;
pub mod jam;
pub mod overlap;
pub mod springs;
pub mod stretch;
pub mod tie;
