//! The broad phase: AABBs, a hashed grid of many levels, and the pairs that overlap.

pub mod grid;

use crate::gpu::pipeline::kernels::Kernel::{self, *};
use crate::gpu::pipeline::schedule::Schedule;

pub const BUILD_GRID: [Kernel; 5] = [Aabbs, Count, ScanSums, Scan, Scatter];

pub fn find_pairs(step: &mut Schedule<'_>) {
    if step.features.colliders + step.features.sensors > 0 {
        step.run_if(step.features.members > 0, &[Exclusions]);
        step.run(&[Pairs]);
        step.run_if(step.is_periodic, &[PairsAcross]);
    }
    step.run(&[Plan]);
}
