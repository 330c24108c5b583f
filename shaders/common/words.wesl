// Floats in the pairs and fours of words that a driver moves at once.

import package::dialects::portable::{Duo, Quad, duo_of, duo_words, quad_of, quad_words};

fn as_duo(floats: vec2<f32>) -> Duo {
    return duo_of(bitcast<vec2<u32>>(floats));
}

fn as_quad(floats: vec4<f32>) -> Quad {
    return quad_of(bitcast<vec4<u32>>(floats));
}

fn from_duo(duo: Duo) -> vec2<f32> {
    return bitcast<vec2<f32>>(duo_words(duo));
}

fn from_quad(quad: Quad) -> vec4<f32> {
    return bitcast<vec4<f32>>(quad_words(quad));
}
