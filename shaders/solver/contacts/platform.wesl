// Which contacts are followed as a turntable's is.

import package::common::maths::has;
import package::common::records::Body;
import package::constants::{DYNAMIC, STATIC};

// Whether one of the two may be a machine that turns beneath the other.
fn is_on_platform(first: Body, second: Body, is_articulated: bool) -> bool {
    let are_unequal = max(first.outer_radius, second.outer_radius) > 2.0 * min(first.outer_radius, second.outer_radius);
    return select(!has(second.flags, STATIC), is_articulated && are_unequal, has(second.flags, DYNAMIC));
}
