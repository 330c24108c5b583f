// Any matrix of 6 by 6, and Cholesky's factor of a symmetric one. Their vectors are a linear and an angular part.

// Three columns: their linear rows, and their angular rows.
struct Tall {
    top: mat3x3<f32>,
    bottom: mat3x3<f32>,
}

struct Square {
    left: Tall,
    right: Tall,
}

fn square_times(square: Square, value: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(square.left.top * value[0] + square.right.top * value[1], square.left.bottom * value[0] + square.right.bottom * value[1]);
}

fn transposed_times(square: Square, value: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(value[0] * square.left.top + value[1] * square.left.bottom, value[0] * square.right.top + value[1] * square.right.bottom);
}

fn tall_product(one: Tall, other: Tall) -> mat3x3<f32> {
    return transpose(one.top) * other.top + transpose(one.bottom) * other.bottom;
}

fn tall_with_product(sum: Tall, one: Square, other: Tall, factor: f32) -> Tall {
    return Tall(sum.top + tall_product(one.left, other) * factor, sum.bottom + tall_product(one.right, other) * factor);
}

// Plus `factor` times the transpose of `one` times `other`.
fn with_product(sum: Square, one: Square, other: Square, factor: f32) -> Square {
    return Square(tall_with_product(sum.left, one, other.left, factor), tall_with_product(sum.right, one, other.right, factor));
}

// A lower triangle, with the inverses on its diagonal. No pivot is less than its floor.
fn triangle_of(matrix: mat3x3<f32>, floors: vec3<f32>) -> mat3x3<f32> {
    let first = inverseSqrt(max(matrix[0].x, floors.x));
    let column = matrix[0].yz * first;
    let second = inverseSqrt(max(matrix[1].y - column.x * column.x, floors.y));
    let shear = (matrix[1].z - column.x * column.y) * second;
    let third = inverseSqrt(max(matrix[2].z - column.y * column.y - shear * shear, floors.z));
    return mat3x3(vec3(first, column), vec3(0.0, second, shear), vec3(0.0, 0.0, third));
}

// Triangles are solved by substitution. Rounding in an inverse would drown a body's mass in its joints' stiffness.
fn down(triangle: mat3x3<f32>, value: vec3<f32>) -> vec3<f32> {
    let x = value.x * triangle[0].x;
    let y = (value.y - triangle[0].y * x) * triangle[1].y;
    return vec3(x, y, (value.z - triangle[0].z * x - triangle[1].z * y) * triangle[2].z);
}

fn up(triangle: mat3x3<f32>, value: vec3<f32>) -> vec3<f32> {
    let z = value.z * triangle[2].z;
    let y = (value.y - triangle[1].z * z) * triangle[1].y;
    return vec3((value.x - triangle[0].y * y - triangle[0].z * z) * triangle[0].x, y, z);
}

fn columns_down(triangle: mat3x3<f32>, columns: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(down(triangle, columns[0]), down(triangle, columns[1]), down(triangle, columns[2]));
}

// L of L Lᵀ.
fn cholesky(square: Square, floors: mat2x3<f32>) -> Square {
    let first = triangle_of(square.left.top, floors[0]);
    let across = columns_down(first, square.right.top);
    let second = triangle_of(square.right.bottom - transpose(across) * across, floors[1]);
    return Square(Tall(first, transpose(across)), Tall(mat3x3<f32>(), second));
}

// These three divide by L, or for the last by Lᵀ.
fn forwards(lower: Square, value: mat2x3<f32>) -> mat2x3<f32> {
    let top = down(lower.left.top, value[0]);
    return mat2x3(top, down(lower.right.bottom, value[1] - lower.left.bottom * top));
}

fn columns_forwards(lower: Square, columns: Tall) -> Tall {
    let top = columns_down(lower.left.top, columns.top);
    return Tall(top, columns_down(lower.right.bottom, columns.bottom - lower.left.bottom * top));
}

fn backwards(lower: Square, value: mat2x3<f32>) -> mat2x3<f32> {
    let bottom = up(lower.right.bottom, value[1]);
    return mat2x3(up(lower.left.top, value[0] - bottom * lower.left.bottom), bottom);
}
