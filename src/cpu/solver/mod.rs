//! The solver: impulses for contacts.

pub mod bearing;
pub mod bodies;
pub mod clusters;
pub mod cohesion;
pub mod contact_law;
pub mod contacts;
pub mod depenetration;
pub mod gather;
pub mod graph;
pub mod impacts;
pub mod rescale;
pub mod warm_start;
