//! Each stage on the GPU against the reference, on the same input.

use crate::support::gpu;

fn agrees(bodies: usize, seed: u64) {
    let findings = jostle::check::compare(gpu(), bodies, seed).unwrap();
    let failed: Vec<_> = findings.iter().filter(|finding| !finding.passes()).collect();
    assert!(failed.is_empty(), "{bodies} bodies: {failed:?}");
    assert!(bodies < 100 || findings.iter().all(|finding| finding.compared >= bodies / 2), "{findings:#?}");
}

#[test]
fn around_one_workgroup() {
    [1, 2, 3, 127, 128, 129, 257].into_iter().for_each(|bodies| agrees(bodies, bodies as u64));
}

/// The table has twice as many buckets as bodies. The scan's tiers hold 32, 1,024 and 32,768 buckets.
#[test]
fn across_the_tiers_of_the_scan() {
    [512, 513, 4097, 16_385].into_iter().for_each(|bodies| agrees(bodies, 5));
}
