// Where the load between two boxes lies, which decides the corners that their manifold keeps.

import package::tuning::PRESSURE_REACH;

// For a matrix that is positive definite, unless rounding has spoilt that.
fn inverse_of(matrix: mat2x2<f32>) -> mat2x2<f32> {
    let least = max(1e-7 * abs(matrix[0].x * matrix[1].y), 1e-30);
    return mat2x2(matrix[1].y, -matrix[0].y, -matrix[1].x, matrix[0].x) * (1.0 / max(determinant(matrix), least));
}

// How a box tilts under a push, for each unit of the push's arm and of the box's own yielding.
fn tilting_of(half_sides: mat3x3<f32>) -> mat2x2<f32> {
    let spread = half_sides * transpose(half_sides);
    return 3.0 * inverse_of(mat2x2(spread[0].x + spread[2].z, spread[0].y, spread[0].y, spread[1].y + spread[2].z));
}

// The box whose face the other is clipped to. All lengths here are in units of the pair's size.
struct Reference {
    half: vec3<f32>,
    centre: vec2<f32>,
    // Its part in the pair's inverse mass.
    share: f32,
}

// Contacts are springs, so the load shows in how two faces lie: this is where one push would give them this gap, at the
// incident body's centre, and this slope. For faces that are apart it lies far out, on the side where they are nearest.
fn centre_of_pressure(half_sides: mat3x3<f32>, reference: Reference, gap: f32, slope: vec2<f32>) -> vec2<f32> {
    let own = tilting_of(half_sides) * (1.0 - reference.share);
    let half = reference.half;
    let other = tilting_of(mat3x3(half.x, 0.0, 0.0, 0.0, half.y, 0.0, 0.0, 0.0, half.z)) * reference.share;
    let stiffness = inverse_of(own + other);
    // The bounds keep every product finite, so that there is no NaN to test for.
    let centre = clamp(stiffness * (other * reference.centre), vec2(-1e9), vec2(1e9));
    let yielding = clamp(1.0 + dot(centre, own * reference.centre), -1e12, 1e12);
    let lever = clamp(stiffness * slope * -yielding, vec2(-1e15), vec2(1e15));
    return centre + lever / max(-gap - dot(slope, centre), length(lever) / PRESSURE_REACH + 1e-6);
}
