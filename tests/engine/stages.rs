//! Each stage on the GPU against the reference, on the same input.

use jostle::check::Finding;

use crate::support::gpu;

fn agrees(bodies: usize, seed: u64) {
    let findings = jostle::check::compare(gpu(), bodies, seed).unwrap();
    let failed: Vec<_> = findings.iter().filter(|finding| !finding.passes()).collect();
    assert!(failed.is_empty(), "{bodies} bodies: {failed:?}");
    // Some trials have a size of their own, and few bodies ask for hits or have a map.
    let is_few = |finding: &Finding| ["hit", "wall map"].iter().any(|few| finding.quantity.starts_with(few));
    let least = |finding: &Finding| {
        if ["machines", "grains", "under strain", "blows", "structures", "outdoors", "robots"].contains(&finding.shapes)
        {
            1
        } else {
            bodies / 2
        }
    };
    let thin: Vec<_> =
        findings.iter().filter(|finding| !is_few(finding) && finding.compared < least(finding)).collect();
    assert!(bodies < 100 || thin.is_empty(), "{thin:?}");
    assert!(findings.iter().any(|finding| finding.quantity.starts_with("hit") && finding.compared > 20));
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
