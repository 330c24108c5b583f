// The buffers that threads share, with atomic fields. A kernel that takes one from here cannot take it from elsewhere too.

import package::common::records::{AtomicGrid, AtomicPlacement, AtomicRange, Counters, Island};

var<storage, read_write> counters: Counters;
var<storage, read_write> grid: AtomicGrid;
var<storage, read_write> islands: array<Island>;
var<storage, read_write> placements: array<AtomicPlacement>;
var<storage, read_write> ranges: array<AtomicRange>;
var<storage, read_write> cells: array<atomic<u32>>;
var<storage, read_write> scan_sums: array<atomic<u32>>;
var<storage, read_write> extents: array<atomic<u32>>;
var<storage, read_write> history_heads: array<atomic<u32>>;
var<storage, read_write> load_sums: array<atomic<u32>>;
// As `wall_map.wesl` says.
var<storage, read_write> wall_sums: array<array<atomic<u32>, 4>>;
// By chunk of ball contacts, and then of manifolds: how many it has that are near, and from bit 16 on how many distant.
var<storage, read_write> chunks: array<atomic<u32>>;
var<storage, read_write> squeezes: array<array<atomic<u32>, 4>, 64>;
// The four dispatches of each `ImpactRound`.
var<storage, read_write> impact_rounds: array<array<array<atomic<u32>, 4>, 4>, 256>;
// The words of each `NextMarks`.
var<storage, read_write> next_marks: array<array<atomic<u32>, 8>, 256>;
