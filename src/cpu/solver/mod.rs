//! The solver: impulses for contacts.

pub mod bodies;
pub mod bracing;
pub mod cohesion;
pub mod contact_law;
pub mod contacts;
pub mod depenetration;
pub mod gather;
pub mod impacts;
pub mod warm_start;

pub mod graph;
