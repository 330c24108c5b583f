// What a contact's gap asks of its rate.
//
// A gap may close within the substep and no more. An overlap is removed a fraction at a time, as if it were no deeper
// than `SPRING_DEPTH` beyond what it takes to carry `load`, the part of the bias that the present impulse uses up.

import package::buffers::read::parameters;
import package::tuning::SPRING_DEPTH;

fn bias_of(gap: f32, size: f32, load: f32) -> f32 {
    let deepest = -parameters.recovery * SPRING_DEPTH * size - max(load, 0.0);
    return select(max(parameters.recovery * gap, deepest), gap / parameters.substep, gap > 0.0);
}
