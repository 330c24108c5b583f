// The rate of a joint's first coordinate, by its bodies' states.

import package::common::records::State;
import package::joints::frame::Frame;
import package::joints::joint::{direction_of, mask_of, own_axes, product};

fn speed_of(kind: u32, frame: Frame, first: State, second: State) -> f32 {
    let sliding = first.linear + cross(first.angular, frame.arms[0]) - second.linear - cross(second.angular, frame.arms[1] + frame.apart);
    return product(own_axes(frame.axis, frame.side) * mask_of(1u << direction_of(kind, 0u)), mat2x3(sliding, first.angular - second.angular));
}
