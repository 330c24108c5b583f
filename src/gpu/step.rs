//! One step, whole. Each stage's folder says which kernels it takes.

use super::jobs::work::Conditions;
use super::memory::capacity::Capacity;
use super::pipeline::kernels::Kernel;
use super::pipeline::list::List;
use super::pipeline::schedule::Schedule;
use super::{
    articulations, broadphase, ccd, effort, emitters, fields, integrate, joints, narrowphase, reports, sleep, solver,
    weldments,
};
use crate::model::tuning::ITERATIONS;

/// One collision step, with passes for so many substeps.
pub fn step(conditions: &Conditions, substeps: u32, has_pushes: bool, capacity: &Capacity) -> List {
    let mut schedule = Schedule::of_step(conditions, capacity);
    let step = &mut schedule;
    sleep::wake_controlled(step);
    effort::probe(step);
    step.run(&broadphase::BUILD_GRID);
    sleep::wake_islands(step);
    effort::grant(step);
    joints::list(step);
    articulations::grow(step);
    broadphase::find_pairs(step);
    narrowphase::find_contacts(step);
    reports::start(step);

    solver::build_graph(step);
    weldments::weigh(step);
    effort::list_extra(step, substeps);
    solver::mix_materials(step);
    narrowphase::drop_internal_edges(step);
    solver::warm_start(step);
    if step.has_impacts() {
        solver::back_up(step);
    }
    joints::prepare(step);
    if step.has_iterations() {
        solver::gather(step, true);
        articulations::find_mobilities(step);
        articulations::solve(step);
        weldments::solve(step);
        weldments::find_mobilities(step);
    }
    for number in 0..substeps {
        substep(step, number, has_pushes);
    }
    if step.has_impacts() {
        solver::halt_if_unfinished(step);
    }

    weldments::find_loads(step);
    effort::ask(step);
    reports::map_sleepers(step);
    ccd::clamp_to_meshes(step);
    joints::finish_turns(step);
    reports::finish(step);
    ccd::clamp_motion(step);
    integrate::finalize(step);
    solver::remember(step);
    sleep::sleep_islands(step);
    integrate::place_origins(step);
    reports::overlay(step);
    integrate::wrap(step);
    emitters::drain(step);
    step.list.publish_if(capacity.extras.controls, step.has_joints);
    schedule.list
}

fn substep(step: &mut Schedule<'_>, number: u32, has_pushes: bool) {
    let iterations = number * ITERATIONS..(number + 1) * ITERATIONS;
    step.list.iteration = iterations.start;
    if number > 0 {
        // The joints have turned, and their impulses with them.
        joints::prepare(step);
        if step.has_iterative_joints {
            solver::gather(step, false);
        }
        articulations::find_mobilities(step);
        weldments::find_mobilities(step);
    }
    solver::rescale(step);
    if number == 0 {
        solver::depenetrate(step);
    }
    reports::watch_hits(step);
    fields::apply(step);
    integrate::apply_forces(step, has_pushes);
    if step.has_impacts() {
        solver::impacts(step, iterations.start);
    }
    solver::follow_points(step);
    for iteration in if step.has_iterations() { iterations.start } else { iterations.end - 1 }..iterations.end {
        let ends_substep = iteration + 1 == iterations.end;
        step.list.iteration = iteration;
        solver::iterate(step);
        joints::iterate(step);
        if ends_substep {
            reports::map_substep(step);
        }
        solver::gather(step, ends_substep);
        articulations::solve(step);
        weldments::solve(step);
    }
    joints::settle(step);
    reports::add_substep(step);
}

/// Finds the contacts and changes nothing.
pub fn contacts_alone(conditions: &Conditions, capacity: &Capacity) -> List {
    let mut schedule = Schedule::new(conditions, capacity);
    schedule.run(&broadphase::BUILD_GRID);
    joints::list(&mut schedule);
    broadphase::find_pairs(&mut schedule);
    narrowphase::find_contacts(&mut schedule);
    schedule.run(&[Kernel::Plan, Kernel::ContactSummary]);
    schedule.list
}
