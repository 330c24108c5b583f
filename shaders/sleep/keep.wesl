// For each record that was newly copied aside: puts it after those that are kept in the next step's history.

import package::buffers::atomics::history_heads;
import package::buffers::read::{carried, plan};
import package::buffers::write::history;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::solver::warm_start::history_format::{carried_head, is_carried_first, with_next};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = plan.kept + item(thread);
    if index < plan.carried.count {
        var record = carried.records[index];
        if is_carried_first(record) {
            record = with_next(record, atomicExchange(&history_heads[carried_head(record)], index + 1u));
        }
        history[index] = record;
    }
}
