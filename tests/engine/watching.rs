//! Asking for events and forces changes no run.

use jostle::{Event, Settings};

use crate::support::*;

on_both!(sleepers_stay_asleep_and_tell_their_loads, neighbour_that_carries_nothing_leaves_unnoticed);

fn sleepers_stay_asleep_and_tell_their_loads(backend: Backend) {
    let bodies = || column(3, 0.5).into_iter().chain([ball(0.5, [5.0, 0.5, 0.0]).with_mass(10.0)]);
    let [mut plain, mut watched] = [(); 2].map(|()| backend.start(Settings::default(), bodies()));
    assert_eq!(plain.run(150), watched.run(150));
    for &id in &watched.ids {
        watched.world.modify(id, |body| body.with_contact_force(true).with_contact_events(true)).unwrap();
    }
    assert_eq!(plain.run(5), watched.run(5));
    assert_eq!(watched.world.report().asleep, 4);
    near_vector(wide(watched.world.contact_force(watched.ids[0]).unwrap().normal), [0.0, -3010.0 * G, 0.0], 30.0);
    let events = watched.world.take_events().unwrap();
    let is_under_the_ball = |event: &Event| matches!(event, Event::ContactBegan { point, .. } if wide(*point).distance([5.0, 0.0, 0.0].into()) < 0.01);
    assert!(events.len() == 4 && events.iter().any(is_under_the_ball), "{events:?}");
}

fn neighbour_that_carries_nothing_leaves_unnoticed(backend: Backend) {
    for is_watched in [false, true] {
        let wall = block([0.5; 3], [1.005, 0.5, 0.0]).with_contact_force(is_watched);
        let mut trial = backend.start(Settings::default(), [floor(), wall, cube(0.5, [0.0, 0.5, 0.0])]);
        trial.run(90);
        trial.world.remove(trial.ids[1]).unwrap();
        trial.run(2);
        assert_eq!(trial.world.report().asleep, 1);
    }
}
