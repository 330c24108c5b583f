// What the viewer draws for a contact point: the point, and the normal times the smaller body's size; zero for none.

var<uniform> plan: Plan;
var<storage, read> entries: array<Entry>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> marks: array<array<Packed, 2>>;

fn write_mark(index: u32, place: u32, arm: vec3<f32>, normal: vec3<f32>, gap: f32) {
    let slot = entries[place].slot;
    let size = bodies[slot].size;
    marks[index] = array(packed(position_of(states[slot]) + arm), packed(normal * select(0.0, size, gap < 0.5 * SKIN * size)));
}
