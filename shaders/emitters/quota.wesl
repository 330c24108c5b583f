// Counts the bodies of a spawn that enter, for each of its emitters.

import package::buffers::read::{parameters, plan};
import package::buffers::write::{emitters, rivals};
import package::emitters::ranks::{
    QUOTA_BEFORE, QUOTA_COUNT, QUOTA_EMITTER, QUOTA_END, QUOTA_ENTERING, QUOTA_START, quota_at, with_room_before,
};

@compute @workgroup_size(1)
fn main() {
    var before = 0u;
    for (var number = 0u; number < parameters.quotas; number++) {
        let at = quota_at(number);
        let emitter = rivals[at + QUOTA_EMITTER];
        let with_room = with_room_before(rivals[at + QUOTA_END]) - with_room_before(rivals[at + QUOTA_START]);
        let entering = select(min(with_room, rivals[at + QUOTA_COUNT] - emitters[emitter]), 0u, plan.halted != 0u);
        emitters[emitter] += entering;
        rivals[at + QUOTA_BEFORE] = before;
        rivals[at + QUOTA_ENTERING] = entering;
        before += entering;
    }
}
