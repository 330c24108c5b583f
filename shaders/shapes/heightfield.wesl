// A heightfield's triangles, made from its heights. A node is a triangle: its cell in Morton's order, twice, plus 1 for
// the cell's second. `src/gpu/memory/geometry.rs` says how the records are laid out.

import package::buffers::read::geometry;
import package::common::maths::{greatest, least};
import package::constants::{HEADER, HEIGHTFIELD_HEADER, NONE};
import package::tuning::{FINEST_BLOCK, FIRST_NODE_SHIFT, FLAT_BEND};

struct Terrain {
    // Along x and z.
    spacing: vec2<f32>,
    cells: vec2<u32>,
    // Its first record.
    data: u32,
}

fn terrain_at(data: u32) -> Terrain {
    let record = geometry[data + HEADER];
    return Terrain(bitcast<vec2<f32>>(record.xy), record.zw, data);
}

fn word(index: u32) -> u32 {
    return dot(geometry[index / 4u], vec4<u32>(vec4(index % 4u) == vec4(0u, 1u, 2u, 3u)));
}

fn node_at(cell: vec2<u32>) -> u32 {
    var bits = (cell | (cell << vec2(8u))) & vec2(0x00ff00ffu);
    bits = (bits | (bits << vec2(4u))) & vec2(0x0f0f0f0fu);
    bits = (bits | (bits << vec2(2u))) & vec2(0x33333333u);
    bits = (bits | (bits << vec2(1u))) & vec2(0x55555555u);
    return (bits.x << 1u) | (bits.y << 2u);
}

fn cell_of(node: u32) -> vec2<u32> {
    var bits = (vec2(node) >> vec2(1u, 2u)) & vec2(0x55555555u);
    bits = (bits | (bits >> vec2(1u))) & vec2(0x33333333u);
    bits = (bits | (bits >> vec2(2u))) & vec2(0x0f0f0f0fu);
    bits = (bits | (bits >> vec2(4u))) & vec2(0x00ff00ffu);
    return (bits | (bits >> vec2(8u))) & vec2(0xffffu);
}

// In cells from its low corner.
fn place_on(terrain: Terrain, point: vec3<f32>) -> vec2<f32> {
    return point.xz / terrain.spacing + 0.5 * vec2<f32>(terrain.cells);
}

// A contact's feature has room for only a node's low bits. Of the nodes with those, this is the one about a point.
fn whole_node(terrain: Terrain, low_bits: u32, near: vec3<f32>) -> u32 {
    let window = vec2<i32>(cell_of((1u << FIRST_NODE_SHIFT) - 1u)) + 1;
    let middle = vec2<i32>(clamp(place_on(terrain, near), vec2(0.0), vec2<f32>(terrain.cells)));
    let start = max(min(middle - window / 2, vec2<i32>(terrain.cells) - window), vec2(0));
    return node_at(vec2<u32>(start + ((vec2<i32>(cell_of(low_bits)) - start) & (window - 1)))) | (low_bits & 1u);
}

fn height_at(terrain: Terrain, at: vec2<u32>) -> f32 {
    return bitcast<f32>(word(4u * (terrain.data + HEIGHTFIELD_HEADER) + at.y * (terrain.cells.x + 1u) + at.x));
}

// The least and the greatest height in the block that begins at a cell. Those below `FINEST_BLOCK` are looser.
fn heights_in(terrain: Terrain, level: u32, cell: vec2<u32>) -> vec2<f32> {
    let kept = max(level, FINEST_BLOCK);
    let width = (terrain.cells.x + (1u << kept) - 1u) >> kept;
    let index = word(4u * (terrain.data + HEADER + 1u) + kept) + (cell.y >> kept) * width + (cell.x >> kept);
    let record = geometry[terrain.data + index / 2u];
    return bitcast<vec2<f32>>(select(record.xy, record.zw, index % 2u == 1u));
}

// Its first corner, and the way to each other.
fn triangle_at(terrain: Terrain, node: u32) -> mat3x3<f32> {
    let cell = cell_of(node);
    let second = node % 2u;
    let first = cell + second;
    let place = (vec2<f32>(first) - 0.5 * vec2<f32>(terrain.cells)) * terrain.spacing;
    let ways = terrain.spacing * (1.0 - 2.0 * f32(second));
    let height = height_at(terrain, first);
    let rises = vec2(height_at(terrain, vec2(first.x, cell.y + 1u - second)), height_at(terrain, vec2(cell.x + 1u - second, first.y))) - height;
    return mat3x3(vec3(place.x, height, place.y), vec3(0.0, rises.x, ways.y), vec3(ways.x, rises.y, 0.0));
}

// As a mesh's triangle keeps them, for the edge that starts at `corner`. The triangle beyond it has a corner `way` from the
// first, in cells.
fn bend_at(terrain: Terrain, node: u32, way: vec2<i32>, corner: vec3<f32>, outward: vec3<f32>, up: vec3<f32>) -> vec2<f32> {
    let first = cell_of(node) + node % 2u;
    let turned = way * (1 - 2 * i32(node % 2u));
    let at = vec2<u32>(vec2<i32>(first) + turned);
    if any(at > terrain.cells) {
        return vec2(0.0);
    }
    let aside = vec2<f32>(turned) * terrain.spacing;
    let beyond = vec3(aside.x, height_at(terrain, at) - height_at(terrain, first), aside.y) - corner;
    let bend = normalize(vec2(dot(beyond, outward), dot(beyond, up)));
    return select(bend, vec2(1.0, 0.0), distance(bend, vec2(1.0, 0.0)) < FLAT_BEND);
}

// The first triangle from `node` on that a box may touch as its centre goes along a path, or `NONE`. `pace` is the
// inverse of the path. It walks the quadtree with no stack: the largest block that begins at a node follows from its bits.
fn next_triangle(terrain: Terrain, node: u32, start: vec3<f32>, path: vec3<f32>, pace: vec3<f32>, reach: vec3<f32>, visits: ptr<function, u32>) -> u32 {
    let low = place_on(terrain, min(start, start + path) - reach) - 0.002;
    let high = place_on(terrain, max(start, start + path) + reach) + 0.002;
    let ends = vec2<f32>(terrain.cells);
    let first = vec2<u32>(clamp(low, vec2(0.0), ends));
    let last = vec2<u32>(clamp(high, vec2(0.0), ends - 1.0));
    let end = select(node_at(last) + 2u, 0u, any((high < vec2(0.0)) | (low >= ends)));
    let top = geometry[terrain.data].w;
    var at = max(node, node_at(first));
    var level = top;
    while at < end {
        *visits += 1u;
        level = min(level, select(countTrailingZeros(at >> 1u) / 2u, 0u, at % 2u == 1u));
        let cell = cell_of(at);
        var is_touched = all((cell <= last) & (cell + (1u << level) > first));
        // A cell's diagonal parts its two triangles.
        let diagonal = f32(cell.x + cell.y + 1u);
        is_touched &= level > 0u || select(low.x + low.y <= diagonal, high.x + high.y >= diagonal, at % 2u == 1u);
        if is_touched && level != 1u {
            var heights = heights_in(terrain, level, cell);
            if level == 0u {
                let triangle = transpose(triangle_at(terrain, at))[1];
                heights = triangle.x + vec2(min(min(triangle.y, triangle.z), 0.0), max(max(triangle.y, triangle.z), 0.0));
            }
            let corner = (vec2<f32>(cell) - 0.5 * ends) * terrain.spacing;
            let far = corner + terrain.spacing * f32(1u << level);
            is_touched = is_on_path(vec3(corner.x, heights.x, corner.y), vec3(far.x, heights.y, far.y), start, pace, reach);
        }
        if is_touched && level == 0u {
            return at;
        }
        at += select(select(2u << (2u * level), 1u, level == 0u), 0u, is_touched);
        level = select(top, level - 1u, is_touched);
    }
    return NONE;
}

// Whether a box that reaches so far from its centre touches another along a path.
fn is_on_path(low: vec3<f32>, high: vec3<f32>, start: vec3<f32>, pace: vec3<f32>, reach: vec3<f32>) -> bool {
    let one = (low - start - reach) * pace;
    let other = (high - start + reach) * pace;
    return max(greatest(min(one, other)), 0.0) <= 1.000001 * min(least(max(one, other)), 1.0);
}
