// What a contact's gap asks of its rate.

// The speed at which an overlap may be removed. `contacts` are the two bodies' numbers of them.
fn push_out_speed(size: f32, contacts: vec2<f32>) -> f32 {
    let crowd = select(min(contacts.x, contacts.y), contacts.x, contacts.y == 0.0);
    return PUSH_OUT * size / (parameters.time_step * pow(crowd, PUSH_OUT_CROWDING));
}

// A gap may close within the substep and no more. An overlap is removed a fraction at a time. The limit is on the speed
// of parting, so `load`, the part of the bias that carries the contact's present impulse, is let through.
fn bias_of(gap: f32, push_out: f32, load: f32) -> f32 {
    return select(max(parameters.recovery * gap, -push_out - max(load, 0.0)), gap / parameters.substep, gap > 0.0);
}
