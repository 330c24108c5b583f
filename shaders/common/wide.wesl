// Integers of two words, the low one first. Sums of them are the same in any order.

fn wide_of(value: f32) -> vec2<u32> {
    let high = round(value * (1.0 / 4294967296.0));
    let low = i32(clamp(value - high * 4294967296.0, -2147483520.0, 2147483520.0));
    return vec2(u32(low), u32(i32(high) - i32(low < 0)));
}

// What is to be added to a sum's high word, once its low one has been added to and was `before`.
fn with_carry(term: vec2<u32>, before: u32) -> u32 {
    return term.y + u32(before + term.x < before);
}

fn value_of(wide: vec2<u32>) -> f32 {
    return f32(i32(wide.y) + i32(i32(wide.x) < 0)) * 4294967296.0 + f32(i32(wide.x));
}
