//! Whole runs through the public API, against closed forms and against each other.

mod api;
mod capacity;
mod fast_bodies;
mod friction;
mod impulses;
mod narrow_phase;
mod repeatability;
mod scales;
mod stacks;
mod stages;
mod starts;
mod support;
