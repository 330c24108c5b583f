//! How the grid's cells are laid out in its table, which decides the order of the bodies and contacts in memory.
//!
//! The hash is linear, so that neighbouring cells never share a bucket. A small table takes rows of cells whole. A
//! large one takes them in tiles, so that a contact's two bodies are nearly always in the cache together.

/// The sides of a tile as shifts, for a table of `TILED_BUCKETS`, for one twice that, and so on. A tile takes at most
/// 1/32 of the table. The shares below then keep any eight tiles that meet from overlapping. Searches and cache lines
/// run along x, so that side is the longest.
const TILE_SHIFTS: [[u32; 3]; 8] =
    [[4, 3, 2], [5, 3, 2], [5, 3, 3], [5, 3, 4], [5, 4, 4], [6, 4, 4], [6, 4, 5], [6, 5, 5]];
const TILED_BUCKETS: u32 = 1 << 14;
/// Shares of the table, of 2³², between rows and between tiles. They are the powers of 1/x where x³ = x + 1, and where
/// x⁴ = x + 1, whose multiples spread evenly for a pile of any shape.
const ROW_SHARES: [u32; 2] = [3_242_174_889, 2_447_445_414];
const TILE_SHARES: [u32; 3] = [3_518_319_155, 2_882_110_345, 2_360_945_575];

/// As in `Parameters`.
pub struct Layout {
    pub cell_strides: [u32; 3],
    pub tile_jumps: [u32; 3],
    pub tile_shifts: [u32; 3],
}

impl Layout {
    pub fn new(buckets: u32) -> Self {
        let stride = |share: u32| share >> (32 - buckets.ilog2());
        if buckets < TILED_BUCKETS {
            let [y, z] = ROW_SHARES.map(stride);
            return Self { cell_strides: [1, y, z], tile_jumps: [0; 3], tile_shifts: [31; 3] };
        }
        let tile_shifts @ [x, y, _] =
            TILE_SHIFTS[((buckets / TILED_BUCKETS).ilog2() as usize).min(TILE_SHIFTS.len() - 1)];
        let cell_strides = [1, 1 << x, 1 << (x + y)];
        let tile_jumps = [0, 1, 2].map(|axis| stride(TILE_SHARES[axis]) - (cell_strides[axis] << tile_shifts[axis]));
        Self { cell_strides, tile_jumps, tile_shifts }
    }
}

/// A search would meet a body twice if two cells of its block shared a bucket.
#[test]
fn cells_of_a_block_never_share_a_bucket() {
    use glam::UVec3;
    let digits = |index: u32| UVec3::new(index % 6, index / 6 % 6, index / 36);
    for buckets in (10..=25).map(|bits| 1 << bits) {
        let Layout { cell_strides, tile_jumps, tile_shifts } = Layout::new(buckets);
        let cells = |low: UVec3| (0..216).map(move |index| (low + digits(index)).to_array());
        let part = |cell: [u32; 3], axis: usize| {
            u64::from(cell[axis]) * u64::from(cell_strides[axis])
                + u64::from(cell[axis] >> tile_shifts[axis]) * u64::from(tile_jumps[axis])
        };
        // In each way that a block can lie across the corner of a tile.
        for low in (0..216).map(|index| digits(index) + 59) {
            let bucket = |cell| (0..3).map(|axis| part(cell, axis)).sum::<u64>() % u64::from(buckets);
            let distinct: std::collections::HashSet<_> = cells(low).map(bucket).collect();
            assert_eq!(distinct.len(), 216, "{buckets} buckets");
        }
    }
}
