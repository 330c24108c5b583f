// For each body with a force on it, at the start of a substep: adds what the force gives in that substep.

var<uniform> plan: Plan;
var<storage, read> pushes: array<Push>;
var<storage, read> states: array<State>;
var<storage, read> placements: array<Placement>;
var<storage, read> masses: array<Mass>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> motions: array<Motion>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= parameters.items || plan.halted != 0u || placements[pushes[index].slot].place == NONE {
        return;
    }
    let push = pushes[index];
    let place = placements[push.slot].place;
    let torque = push.torque.xyz + cross(towards(states[push.slot], push.ticks, push.offset.xyz), push.levered.xyz);
    let linear = (push.force.xyz + push.levered.xyz) * (masses[place].inverse_mass * parameters.substep);
    let angular = inverse_inertia_of(masses[place]) * (torque * parameters.substep);
    motions[place].free_linear += linear;
    motions[place].free_angular += angular;
    velocities[place].linear += linear;
    velocities[place].angular += angular;
}
