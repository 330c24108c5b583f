//! The bytes that the solver moves in a step.

use crate::gpu::jobs::work::Conditions;
use crate::gpu::layout::buffers::Buffer;
use crate::gpu::layout::constants::WRENCH_RECORDS;
use crate::gpu::layout::records::Counters;
use crate::model::tuning::ITERATIONS;

/// What the iterations and gathers of a step read and write at the least effort, counting whole records and no cache.
pub fn solver_bytes(counters: &Counters, conditions: &Conditions) -> u64 {
    use Buffer::*;
    let bytes = |buffers: &[Buffer]| buffers.iter().map(|buffer| buffer.stride()).sum::<u64>();
    // A ball contact reads only the velocities, which are half of a body.
    let ball = bytes(&[BallPairs, BallGaps, BallImpulses, BallImpulses, SolverBodies])
        + 2 * bytes(&[Edges, BallPairs, BallImpulses]);
    // An iteration reads two planes of the points, and writes two of the impulses. Each body reads three of the
    // wrench's records.
    let manifold = bytes(&[Manifolds, Impulses])
        + 2 * bytes(&[Points, Impulses]) / 3
        + u64::from(WRENCH_RECORDS + 6) * Wrenches.stride()
        + 2 * bytes(&[SolverBodies, Edges]);
    // A gather writes the velocities. Outside a substep's last, it reads only the first half of the other two records.
    let body = SolverBodies.stride() + bytes(&[SolverBodies, Adjacencies, Motions]) / 2;
    let iteration = ball * u64::from(counters.balls)
        + manifold * u64::from(counters.manifolds())
        + body * u64::from(conditions.slots);
    iteration * u64::from(ITERATIONS * conditions.settings.substeps())
}
