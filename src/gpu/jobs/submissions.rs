//! Splits a job among submissions, so that none holds the GPU until the system's watchdog kills it.

use crate::gpu::layout::constants::QUERIES_IN_A_ROUND;
use crate::gpu::pipeline::kernels::Over;
use crate::gpu::pipeline::list::Dispatch;

/// The work in one submission, as bodies and contacts that a dispatch runs over. Windows allows 2 s, which this meets
/// at 17 million a second, far below what an integrated GPU does.
const MOST_WORK: u64 = 1 << 25;
/// A query takes a whole workgroup, and can search far.
const WORK_OF_A_QUERY: u64 = MOST_WORK / QUERIES_IN_A_ROUND as u64;

/// The number of dispatches in each submission. `items` is the number of bodies and contacts that there is room for.
pub fn lengths(dispatches: &[Dispatch], items: u64) -> Vec<usize> {
    let (mut lengths, mut work) = (Vec::new(), u64::MAX);
    for dispatch in dispatches {
        let own = match dispatch.variant.kernel.over() {
            Over::Queries | Over::LongQueries | Over::LoneQueries => WORK_OF_A_QUERY * u64::from(dispatch.items),
            Over::Edits => dispatch.items.into(),
            Over::Once => 0,
            _ => items,
        };
        work = work.saturating_add(own);
        match lengths.last_mut().filter(|_| work <= MOST_WORK || own == 0) {
            Some(length) => *length += 1,
            None => {
                lengths.push(1);
                work = own;
            }
        }
    }
    lengths
}

#[test]
fn only_large_jobs_are_split() {
    use crate::gpu::pipeline::kernels::Kernel::{Casts, Confirm, Gather};
    let step = crate::gpu::pipeline::list::List::of(&[[Gather; 20].as_slice(), &[Confirm]].concat()).dispatches;
    assert_eq!(lengths(&step, 500_000), [21]);
    assert_eq!(lengths(&step, 4_000_000), [8, 8, 5]);
    assert_eq!(lengths(&step[17..], u64::from(u32::MAX)), [1, 1, 2]);
    let casts = Dispatch { variant: Casts.plain(), iteration: 0, items: QUERIES_IN_A_ROUND };
    assert_eq!(lengths(&[casts; 3], 10), [1, 1, 1]);
}
