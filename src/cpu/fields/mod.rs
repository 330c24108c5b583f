//! Wind and water in each substep, and blasts between steps.

mod area;
mod displaced;
mod disturb;
pub mod flow;
mod reach;
