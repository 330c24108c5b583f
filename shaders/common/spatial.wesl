// Symmetric matrices of 6 by 6 between a linear and an angular part: an inertia, or its inverse, a mobility.

struct Blocks {
    // The linear part from the linear, the linear from the angular, and the angular from the angular.
    linear: mat3x3<f32>,
    mixed: mat3x3<f32>,
    angular: mat3x3<f32>,
}

// The 21 numbers that differ. Each symmetric block is its diagonal, and then yz, zx, xy.
struct KeptBlocks {
    linear: mat2x3<f32>,
    mixed: mat3x3<f32>,
    angular: mat2x3<f32>,
}

fn diagonal(values: vec3<f32>) -> mat3x3<f32> {
    return mat3x3(values.x, 0.0, 0.0, 0.0, values.y, 0.0, 0.0, 0.0, values.z);
}

fn half_of(block: mat3x3<f32>) -> mat2x3<f32> {
    return mat2x3(vec3(block[0].x, block[1].y, block[2].z), vec3(block[1].z, block[0].z, block[0].y));
}

fn whole_of(half: mat2x3<f32>) -> mat3x3<f32> {
    return mat3x3(vec3(half[0].x, half[1].z, half[1].y), vec3(half[1].z, half[0].y, half[1].x), vec3(half[1].y, half[1].x, half[0].z));
}

fn kept_of(blocks: Blocks) -> KeptBlocks {
    return KeptBlocks(half_of(blocks.linear), blocks.mixed, half_of(blocks.angular));
}

fn blocks_of(kept: KeptBlocks) -> Blocks {
    return Blocks(whole_of(kept.linear), kept.mixed, whole_of(kept.angular));
}

// Working out half of each symmetric block is enough, and keeps it exactly so.
fn symmetric(linear: mat3x3<f32>, mixed: mat3x3<f32>, angular: mat3x3<f32>) -> Blocks {
    return blocks_of(kept_of(Blocks(linear, mixed, angular)));
}

fn added(one: Blocks, other: Blocks) -> Blocks {
    return symmetric(one.linear + other.linear, one.mixed + other.mixed, one.angular + other.angular);
}

fn scaled(blocks: Blocks, factor: f32) -> Blocks {
    return symmetric(blocks.linear * factor, blocks.mixed * factor, blocks.angular * factor);
}

fn times(blocks: Blocks, value: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(blocks.linear * value[0] + blocks.mixed * value[1], value[0] * blocks.mixed + blocks.angular * value[1]);
}

fn outer(column: vec3<f32>, row: vec3<f32>) -> mat3x3<f32> {
    return mat3x3(column * row.x, column * row.y, column * row.z);
}

// Less the product of a column and a row. The caller sees to it that the whole stays symmetric.
fn less(blocks: Blocks, column: mat2x3<f32>, row: mat2x3<f32>) -> Blocks {
    return symmetric(blocks.linear - outer(column[0], row[0]), blocks.mixed - outer(column[0], row[1]), blocks.angular - outer(column[1], row[1]));
}

fn crossed(arm: vec3<f32>, block: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(cross(arm, block[0]), cross(arm, block[1]), cross(arm, block[2]));
}

// About a point, for what has this inertia about the end of `arm` from there.
fn inertia_from(inertia: Blocks, arm: vec3<f32>) -> Blocks {
    let mixed = inertia.mixed + transpose(crossed(arm, inertia.linear));
    return symmetric(inertia.linear, mixed, inertia.angular + crossed(arm, mixed) + transpose(crossed(arm, inertia.mixed)));
}

// At the end of `arm` from the point that has this mobility.
fn mobility_at(mobility: Blocks, arm: vec3<f32>) -> Blocks {
    let mixed = mobility.mixed - crossed(arm, mobility.angular);
    let linear = mobility.linear - crossed(arm, transpose(mobility.mixed)) - transpose(crossed(arm, transpose(mixed)));
    return symmetric(linear, mixed, mobility.angular);
}

fn in_axes(blocks: Blocks, axes: mat3x3<f32>) -> Blocks {
    return symmetric(transpose(axes) * (blocks.linear * axes), transpose(axes) * (blocks.mixed * axes), transpose(axes) * (blocks.angular * axes));
}

// A motion at the end of `arm`.
fn motion_at(motion: mat2x3<f32>, arm: vec3<f32>) -> mat2x3<f32> {
    return mat2x3(motion[0] + cross(motion[1], arm), motion[1]);
}

// About a point, for an impulse at the end of `arm` from there.
fn impulse_from(impulse: mat2x3<f32>, arm: vec3<f32>) -> mat2x3<f32> {
    return mat2x3(impulse[0], impulse[1] + cross(arm, impulse[0]));
}

// Of a symmetric matrix, one pivot at a time, none of which is less than `floor`.
fn inverse_of(matrix: mat3x3<f32>, floor: f32) -> mat3x3<f32> {
    let first = 1.0 / max(matrix[0].x, floor);
    let column = matrix[0].yz * first;
    let second = 1.0 / max(matrix[1].y - column.x * matrix[0].y, floor);
    let shear = matrix[1].z - column.x * matrix[0].z;
    let third = 1.0 / max(matrix[2].z - column.y * matrix[0].z - shear * shear * second, floor);
    let middle = vec3(-column.x, 1.0, 0.0);
    let last = vec3(-column.y, 0.0, 1.0) - middle * (shear * second);
    return diagonal(vec3(first, 0.0, 0.0)) + outer(middle * second, middle) + outer(last * third, last);
}
