// The buffers that threads share, with atomic fields. In a kernel that takes one from here, it has this type
// throughout.

import package::broadphase::records::AtomicGrid;
import package::common::records::{AtomicDispatch, AtomicPlacement, Counters};
import package::constants::{MOST_ITERATIONS, MOST_SUBSTEPS};
import package::effort::records::EffortIsland;
import package::sleep::records::Island;
import package::solver::impacts::records::{AtomicImpacts, AtomicNextMarks};
import package::solver::records::{AtomicAdjacency, Cluster};
import package::weldments::records::Weldment;

var<storage, read_write> counters: Counters;
var<storage, read_write> grid: AtomicGrid;
var<storage, read_write> islands: array<Island>;
var<storage, read_write> effort_islands: array<EffortIsland>;
var<storage, read_write> clusters: array<Cluster>;
var<storage, read_write> weldments: array<Weldment>;
// For each list of `effort/extra.wesl`, by the number of substeps less one.
var<storage, read_write> extra_counts: array<array<atomic<u32>, MOST_SUBSTEPS>, 3>;
var<storage, read_write> placements: array<AtomicPlacement>;
var<storage, read_write> adjacencies: array<AtomicAdjacency>;
var<storage, read_write> cells: array<atomic<u32>>;
var<storage, read_write> scan_sums: array<atomic<u32>>;
var<storage, read_write> extents: array<atomic<u32>>;
var<storage, read_write> history_heads: array<atomic<u32>>;
var<storage, read_write> load_sums: array<atomic<u32>>;
// As `wall_map.wesl` says.
var<storage, read_write> wall_sums: array<array<atomic<u32>, 4>>;
var<storage, read_write> squeezes: array<array<AtomicDispatch, 3>, MOST_SUBSTEPS>;
var<storage, read_write> wall_backups: array<array<atomic<u32>, 4>>;
var<storage, read_write> impacts: AtomicImpacts;
var<storage, read_write> next_marks: array<AtomicNextMarks, MOST_ITERATIONS>;
