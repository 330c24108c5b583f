//! What each job brings back, besides its status.
//!
//! Only the GPU knows how long a step's lists for the host are. So a little more is read than the last step used, and
//! the list's buffer is set aside in case that proves too little.

use std::ops::Range;

use super::work::{Conditions, Work};
use crate::gpu::layout::buffers::Buffer;
use crate::gpu::layout::records::{Counters, Parameters};
use crate::gpu::memory::buffers::Buffers;
use crate::gpu::memory::capacity::heads_for;

/// A step's lists for the host, in the order that they are read.
pub const LISTS: [Buffer; 2] = [Buffer::Reports, Buffer::Breaks];

pub fn lengths(counters: &Counters) -> [u32; 2] {
    [counters.reports, counters.breaks]
}

/// The most that each list of a job can hold.
pub fn bounds(work: &Work, parameters: &Parameters) -> [u32; 2] {
    let Work::Step(Conditions { features, .. }, _) = work else { return [0; 2] };
    [if features.reported + features.sensors > 0 { parameters.report_capacity } else { 0 }, features.breakable_joints]
}

/// How much to read of each, after a step whose lists were so long.
pub fn guesses(bounds: [u32; 2], last: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|list| bounds[list].min(last[list] + last[list] / 8 + 256))
}

pub fn reads(work: &Work, parameters: &Parameters, guesses: [u32; 2], buffers: &Buffers) -> Vec<(Buffer, Range<u64>)> {
    let part = |buffer: Buffer, range: Range<u32>| {
        (buffer, u64::from(range.start) * buffer.stride()..u64::from(range.end) * buffer.stride())
    };
    let first = |buffer: Buffer, count: u32| part(buffer, 0..count);
    let Parameters { slots, items, .. } = *parameters;
    match work {
        Work::Step(..) => LISTS.into_iter().zip(guesses).map(|(list, guess)| first(list, guess)).collect(),
        Work::Spawn(..) => vec![part(Buffer::Ranks, slots..slots + items + 1)],
        Work::Contacts { reads_lists: true, .. } => vec![
            first(Buffer::Placements, slots),
            first(Buffer::Bodies, slots),
            first(Buffer::BallPairs, parameters.ball_capacity),
            first(Buffer::BallGaps, parameters.ball_capacity),
            first(Buffer::Pairs, parameters.pair_capacity),
            first(Buffer::GeneralPairs, parameters.general_capacity),
            first(Buffer::Manifolds, parameters.manifold_capacity),
            first(Buffer::Points, parameters.manifold_capacity),
        ],
        Work::Joints(_, slots) => vec![part(Buffer::JointReadings, slots.clone())],
        Work::Rays(..) | Work::Casts(..) => vec![first(Buffer::QueryHits, items)],
        Work::Overlaps(..) => vec![first(Buffer::QueryHits, parameters.report_capacity)],
        Work::Sums(_) => vec![first(Buffer::Sums, items)],
        Work::Read(parts) => parts.clone(),
        &Work::ReadAll([slots, joints]) => vec![
            first(Buffer::States, slots),
            first(Buffer::Joints, joints),
            first(Buffer::HistoryHeads, heads_for(slots)),
            (Buffer::History, 0..buffers.get(Buffer::History).size()),
        ],
        _ => Vec::new(),
    }
}
