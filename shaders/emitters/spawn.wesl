// For each body of a spawn: inserts it, if it has been given a slot.

import package::buffers::read::{bodies, edits, parameters, states};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::edits::edited::{edited, put_body};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) < parameters.items && edits[item(thread)].slot != NONE {
        var edit = edits[item(thread)];
        edit.body.generation = bodies[edit.slot].generation;
        put_body(edit.slot, edit, edited(states[edit.slot], edit));
    }
}
