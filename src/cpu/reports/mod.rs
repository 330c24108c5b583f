//! What a step reports of contacts, hits, sensors and walls.

pub mod contacts;
pub mod hits;
pub mod wall_map;
