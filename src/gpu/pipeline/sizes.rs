//! How many threads a dispatch has, or where the GPU has written that.

use std::mem::offset_of;

use super::kernels::{Listed, Over, Struck};
use super::list::Dispatch;
use crate::gpu::layout::buffers::{Buffer, IMPACT_ROUND_BYTES};
use crate::gpu::layout::constants::{ARTICULATION_THREADS, EXTENT_WORDS, MANY_QUERIES, MOST_ITERATIONS, WORKGROUP};
use crate::gpu::layout::records::{Parameters, Plan};
use crate::model::tuning::ITERATIONS;

pub enum Size {
    Threads(u32),
    /// At this offset, bytes.
    Indirect(Buffer, u64),
}

/// The bytes that an indirect dispatch takes in a table.
const ENTRY: u64 = 16;
/// With more slots than this, what an indirect dispatch adds is lost in its work.
const SMALL_WORLD: u32 = 1 << 16;

pub fn size_of_dispatch(&Dispatch { variant, iteration, items }: &Dispatch, parameters: &Parameters) -> Size {
    // A small world without joints or sleep in which nothing touches is too rare to pay for an indirect dispatch.
    let may_spare_gathers = parameters.joints > 0 || parameters.may_sleep != 0 || parameters.slots > SMALL_WORLD;
    let substep = iteration / ITERATIONS;
    let over = match variant.kernel.over() {
        Over::Substepped(all, _) if substep < parameters.substeps => *all,
        over => over,
    };
    let over = match over {
        Over::Impacts(Struck::Marked(all)) if iteration % ITERATIONS == 0 => Over::Planned(all),
        Over::Iterated(connected, _) if may_spare_gathers && iteration % ITERATIONS < ITERATIONS - 1 => {
            Over::Planned(connected)
        }
        Over::Iterated(_, all) => Over::Planned(all),
        over => over,
    };
    Size::Threads(match over {
        Over::Slots => parameters.slots.max(1),
        Over::Chunks => parameters.buckets / 32,
        Over::Buckets => parameters.buckets,
        Over::Heads(each) => (parameters.heads / each).max(1),
        Over::Edits | Over::LoneQueries => items.max(1),
        Over::Items => parameters.items.max(1),
        Over::LongQueries if parameters.items >= MANY_QUERIES => {
            return Size::Indirect(Buffer::Extents, u64::from(4 * EXTENT_WORDS) + ENTRY * u64::from(iteration));
        }
        Over::Queries | Over::LongQueries => items.max(1) * WORKGROUP,
        Over::Joints => parameters.joints.max(1),
        // Its workgroups are smaller than those that the count is for.
        Over::JointSets => parameters.joints.max(1).div_ceil(ARTICULATION_THREADS) * WORKGROUP,
        Over::Once => 1,
        // A rehearsal, in which a driver is to compile every kernel.
        _ if parameters.slots == 0 => 1,
        // With no sleepers every body is gathered, and a direct dispatch costs less.
        Over::Planned(Listed::Gathered) if parameters.may_sleep == 0 && parameters.collision_step == 0 => {
            parameters.slots
        }
        Over::Squeezed(list) => return in_substep(Buffer::Squeezes, substep, list),
        Over::Substepped(_, list) => return in_substep(Buffer::ExtraSubsteps, substep, list),
        Over::Planned(list) | Over::Iterated(_, list) => return in_plan(list),
        Over::Impacts(list) => return in_round(list, iteration),
    })
}

/// In a table with three dispatches for each substep.
fn in_substep(table: Buffer, substep: u32, list: u32) -> Size {
    Size::Indirect(table, ENTRY * u64::from(3 * substep + list))
}

fn in_round(list: Struck, round: u32) -> Size {
    let entry = match list {
        Struck::Fired(kind) => kind,
        Struck::Bodies => 2,
        Struck::Trees => 3,
        Struck::Clustered => 4,
        Struck::Marked(_) => {
            let stride = Buffer::NextMarks.stride() / u64::from(MOST_ITERATIONS);
            return Size::Indirect(Buffer::NextMarks, stride * u64::from(round - 1));
        }
    };
    Size::Indirect(Buffer::Impacts, u64::from(IMPACT_ROUND_BYTES * round) + ENTRY * u64::from(entry))
}

fn in_plan(list: Listed) -> Size {
    let offset = match list {
        Listed::Balls => offset_of!(Plan, balls),
        Listed::BoxPairs => offset_of!(Plan, box_pairs),
        Listed::MixedPairs => offset_of!(Plan, mixed_pairs),
        Listed::Manifolds => offset_of!(Plan, manifolds),
        Listed::WideManifolds => offset_of!(Plan, wide_manifolds),
        Listed::Contacts => offset_of!(Plan, contacts),
        Listed::Members => offset_of!(Plan, members),
        Listed::Hubs => offset_of!(Plan, hubs),
        Listed::HubParts => offset_of!(Plan, hub_parts),
        Listed::GeneralPairs => offset_of!(Plan, general_pairs),
        Listed::PiecePairs => offset_of!(Plan, piece_pairs),
        Listed::Reports => offset_of!(Plan, reports),
        Listed::Carried => offset_of!(Plan, carried),
        Listed::NewlyCarried => offset_of!(Plan, newly_carried),
        Listed::Gathered => offset_of!(Plan, gathered),
        Listed::Articulations => offset_of!(Plan, articulations),
        Listed::ConnectedBodies => offset_of!(Plan, connected_bodies),
        Listed::ConnectedArticulations => offset_of!(Plan, connected_articulations),
        Listed::Weldments => offset_of!(Plan, weldments),
        Listed::Welded => offset_of!(Plan, welded),
    };
    Size::Indirect(Buffer::Plan, offset as u64)
}
