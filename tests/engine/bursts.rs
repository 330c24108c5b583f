//! Much happens while nobody waits for the GPU.

use jostle::scene::{Run, Scene};
use jostle::{Event, JointDefinition};

use crate::support::*;

const STREAMS: &str = "bodies = [
    { shape = 'plane', kind = 'static', surface_velocity = [3, 0, 0] },
    { shape = 'box', half_extents = [1, 9, 9], position = [3, 0, 0], kind = 'static', sink = true, name = 'end' },
    { shape = 'sphere', radius = 0.2, position = [0, 1, 0], emit = { rate = 400, half_extents = [1, 0.5, 1], sizes = [0.8, 1.2] } },
    { shape = 'box', half_extents = [0.2, 0.1, 0.2], position = [0, 1, 3], stop_at = 0.9, emit = { rate = 25, half_extents = [1, 0.5, 1] } },
    { shape = 'capsule', radius = 0.2, half_height = 0.1, position = [0, 1, -3], emit = { rate = 90, count = 12, half_extents = [1, 0.5, 1] } },
    { shape = 'box', half_extents = [0.2, 0.2, 0.2], position = [1, 0.2, 6], name = 'tug' },
    { shape = 'box', half_extents = [0.2, 0.2, 0.2], position = [-4, 0.2, 6], name = 'barge', remove_at = 1.5 },
]
joints = [{ type = 'distance', bodies = ['tug', 'barge'], anchors = [[1, 0.2, 6], [-4, 0.2, 6]] }]";

#[test]
fn bodies_come_and_go_at_the_same_steps_however_the_steps_are_grouped() {
    let outcome = |group: u64, room: u32| {
        let mut scene = Scene::from_toml(STREAMS).unwrap();
        scene.settings = scene.settings.with_contact_capacity(room);
        let mut run: Run = scene.start(Some(gpu())).unwrap();
        (0..105 / group).for_each(|_| run.advance(group).unwrap());
        let (states, sink) = (run.world.read_states().wait().unwrap(), run.sinks().next().unwrap());
        let numbers: Vec<_> = states.iter().map(|(id, _)| run.number(id)).collect();
        assert_eq!(run.world.joints().count(), 0);
        (states, numbers, run.emitted(), sink.count(), sink.mass(), sink.steady_flow())
    };
    let one_by_one = outcome(1, 10_000);
    assert!(one_by_one.2 > 100 && one_by_one.3 > 20, "{} came and {} went", one_by_one.2, one_by_one.3);
    assert!(one_by_one == outcome(105, 10_000));
    // With no room, steps are run again after spawns have been queued.
    assert!(one_by_one == outcome(7, 1));
}

#[test]
fn burst_of_events_is_read_whole() {
    let balls = lattice(60, 1, 1.5).map(|point| ball(0.5, point.with_y(0.7)).with_contact_events(true));
    let mut trial = Backend::Gpu.start(earth(), balls.chain([floor()]));
    (0..25).for_each(|_| trial.world.step().unwrap());
    trial.world.wait().unwrap();
    let events = trial.world.take_events().unwrap();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::ContactBegan { .. })).count(), 3600);
    assert_eq!(events.len(), 3600);
}

/// A joint is anchored where its bodies are at that moment, whatever else is in the batch.
fn joint_keeps_its_turn_among_the_edits_of_a_batch(backend: Backend) {
    let mut trial = backend.start(space(), [block([0.1; 3], [0.0; 3]), ball(0.1, [5.0, 0.0, 0.0])]);
    let (world, bodies) = (&mut trial.world, [trial.ids[0], trial.ids[1]]);
    world.set_pose(bodies[1], [2.0, 0.0, 0.0], glam::Quat::IDENTITY).unwrap();
    world.insert_joint(JointDefinition::distance(bodies, [[0.0; 3], [2.0, 0.0, 0.0]])).unwrap();
    world.set_pose(bodies[1], [0.0, 2.0, 0.0], glam::Quat::IDENTITY).unwrap();
    near_vector(trial.run(20)[1].position, [0.0, 2.0, 0.0], 1e-4);
}

on_both!(joint_keeps_its_turn_among_the_edits_of_a_batch);

/// All the places that it tries overlap each other, and a shelf is in the way of half.
#[test]
fn emitter_finds_the_last_room_in_a_tight_region() {
    let scene = "bodies = [
        { shape = 'box', half_extents = [9, 0.1, 9], position = [0, -0.6, 0], kind = 'static' },
        { shape = 'sphere', radius = 0.5, linear_velocity = [90, 0, 0], emit = { rate = 20, half_extents = [0.6, 0.7, 0.6] } },
    ]";
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut run = Scene::from_toml(scene).unwrap().start(backend.gpu()).unwrap();
        for due in 1..=10 {
            run.advance(3).unwrap();
            assert_eq!(run.emitted(), due);
        }
    }
}
