//! Whole runs through the public API, against closed forms and against each other.

mod api;
mod capacity;
mod changes;
mod embedding;
mod events;
mod fast_bodies;
mod friction;
mod impulses;
mod joints;
mod materials;
mod narrow_phase;
mod parry;
mod queries;
mod random_edits;
mod repeatability;
mod saving;
mod scales;
mod shapes;
mod sleep;
mod stacks;
mod stages;
mod starts;
mod support;
mod watching;
mod worlds;
