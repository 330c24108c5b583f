//! Characters against walls, steps, slopes, platforms and debris.

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, Character, CharacterDefinition, Shape};

use crate::support::*;

on_both!(
    slides_along_a_wall_and_stops_in_a_corner,
    climbs_low_steps_and_keeps_to_them_going_down,
    climbs_gentle_slopes_and_slides_down_steep_ones,
    crosses_a_rolling_mesh,
    rides_platforms_and_conveyors,
    pushes_debris_and_is_stopped_by_heavy_bodies,
    jumps_falls_and_meets_the_ceiling,
    many_walk_as_each_would_alone,
    bad_characters_are_named,
);

/// Its skin, and a little more, m.
const MARGIN: f64 = 0.01;

struct Walker {
    trial: Trial,
    character: Character,
}

fn person() -> CharacterDefinition {
    CharacterDefinition::new(0.3, 1.8)
}

impl Walker {
    fn new(backend: Backend, start: [f32; 3], bodies: impl IntoIterator<Item = BodyDefinition>) -> Self {
        let mut trial = backend.start(earth(), bodies);
        let character = Character::new(&mut trial.world, person().with_position(start)).unwrap();
        Self { trial, character }
    }

    /// Where its foot then is.
    fn walk(&mut self, velocity: [f32; 3], steps: usize) -> DVec3 {
        let world = &mut self.trial.world;
        (0..steps).for_each(|_| self.character.walk(world, velocity).and_then(|()| world.step()).unwrap());
        let (foot, body) =
            (DVec3::from(self.character.position()), world.read_state(self.character.body()).wait().unwrap());
        near_vector(body.precise_position.into(), foot + 0.9 * DVec3::Y, 1e-3);
        foot
    }
}

fn slides_along_a_wall_and_stops_in_a_corner(backend: Backend) {
    let mut walker = Walker::new(backend, [2.0, 0.0, -2.0], bin(3.0));
    near_vector(walker.walk([2.0, 0.0, 2.0], 60), [2.7, 0.0, 0.0], 2.0 * MARGIN);
    let corner = walker.walk([2.0, 0.0, 2.0], 100);
    near_vector(corner, [2.7, 0.0, 2.7], 2.0 * MARGIN);
    near_vector(walker.walk([2.0, 0.0, 1.0], 3), corner, 1e-4);
    // A metre in each step passes through nothing.
    near_vector(walker.walk([-60.0, 0.0, 0.0], 10), [-2.7, 0.0, 2.7], 2.0 * MARGIN);
}

fn climbs_low_steps_and_keeps_to_them_going_down(backend: Backend) {
    let step = |(front, top): (f64, f32)| block([5.0, top, 2.0], [front + 5.0, 0.0, 0.0]);
    let stair = [(1.0, 0.2), (1.25, 0.4), (1.5, 0.75), (3.0, 1.15)].map(step);
    for speed in [0.5, 4.0] {
        let mut walker = Walker::new(backend, [0.0; 3], stair.clone().into_iter().chain([floor()]));
        let steps = (180.0 / speed) as usize;
        near_vector(walker.walk([speed, 0.0, 0.0], steps), [2.7, 0.75, 0.0], 2.0 * MARGIN);
        for _ in 0..steps {
            walker.walk([-speed, 0.0, 0.0], 1);
            assert!(walker.character.ground().is_some());
        }
        near_vector(walker.walk([0.0; 3], 1), [-0.3, 0.0, 0.0], 2.0 * MARGIN);
    }
}

fn climbs_gentle_slopes_and_slides_down_steep_ones(backend: Backend) {
    let ramp =
        |degrees| [floor(), floor().with_position([1.0, 0.0, 0.0]).with_rotation(turn([0.0, 0.0, 1.0], degrees))];
    let mut walker = Walker::new(backend, [0.0; 3], ramp(40.0));
    let top = walker.walk([2.0, 0.0, 0.0], 90);
    near_vector(top, [3.0, 2.3 * 40f64.to_radians().tan(), 0.0], 2.0 * MARGIN);
    near_vector(walker.walk([0.0; 3], 30), top, 1e-3);

    let mut walker = Walker::new(backend, [0.0; 3], ramp(50.0));
    near_vector(walker.walk([2.0, 0.0, 0.0], 60), [0.7, 0.0, 0.0], 2.0 * MARGIN);
    walker.character.place(&mut walker.trial.world, [3.0, 3.0, 0.0]).unwrap();
    near_vector(walker.walk([0.0; 3], 120), [0.7, 0.0, 0.0], 0.1);
}

fn crosses_a_rolling_mesh(backend: Backend) {
    let ground =
        mesh(sheet([24, 12], |x, z| vec3(0.5 * x - 2.0, 0.25 * (0.5 * x).sin() * (0.4 * z).cos(), 0.5 * z - 3.0)));
    let mut walker = Walker::new(backend, [0.0, 0.5, 0.0], [ground]);
    walker.walk([0.0; 3], 30);
    for step in 1..=120 {
        let foot = walker.walk([3.0, 0.0, 0.6], 1);
        near_vector(foot.with_y(0.0), DVec3::new(0.05, 0.0, 0.01) * f64::from(step), 0.05);
        assert!(walker.character.ground().is_some() && foot.y.abs() < 0.3);
    }
}

fn rides_platforms_and_conveyors(backend: Backend) {
    let deck = || BodyDefinition::kinematic(Shape::cuboid([3.0, 0.5, 3.0])).with_position([0.0, -0.5, 0.0]);
    for (platform, end) in [
        (deck().with_linear_velocity([1.0, 2.0, -3.0]), [2.0, 2.0, -3.0]),
        (deck().with_linear_velocity([0.0, -2.0, 0.0]).with_position([0.0, -0.49, 0.0]), [1.0, -1.99, 0.0]),
        (deck().with_angular_velocity([0.0, std::f32::consts::FRAC_PI_2, 0.0]), [0.0, 0.0, -1.0]),
        (deck().with_surface_velocity([0.0, 0.0, 1.5]), [1.0, 0.0, 1.5]),
    ] {
        let mut walker = Walker::new(backend, [1.0, 0.0, 0.0], [platform]);
        near_vector(walker.walk([0.0; 3], 60), end, 2.0 * MARGIN);
        assert_eq!(walker.character.ground().map(|ground| ground.0), Some(walker.trial.ids[0]));
    }
    // It is pushed by what moves into it.
    let wall = deck().with_position([-3.5, 1.0, 0.0]).with_linear_velocity(Vec3::X);
    near(Walker::new(backend, [0.0; 3], [wall, floor()]).walk([0.0; 3], 60).x, 0.8, 0.03);
}

fn pushes_debris_and_is_stopped_by_heavy_bodies(backend: Backend) {
    let bodies = [cube(0.15, [1.0, 0.15, 0.25]).with_mass(2.0), brick([0.5, 0.5, 0.2], [4.5, 0.5, -0.3]), floor()];
    let mut walker = Walker::new(backend, [0.0; 3], bodies);
    near_vector(walker.walk([1.5, 0.0, 0.0], 80), [2.0, 0.0, 0.0], MARGIN);
    let debris = walker.trial.run(0)[0];
    assert!(debris.position.distance(DVec3::new(1.0, 0.15, 0.25)) > 0.15 && (debris.position.y - 0.15).abs() < 0.05);
    walker.character.place(&mut walker.trial.world, [3.0, 0.0, -0.3]).unwrap();
    near_vector(walker.walk([1.5, 0.0, 0.0], 60), [3.7, 0.0, -0.3], 2.0 * MARGIN);
    near(walker.trial.run(0)[1].position.x, 4.5, 1e-3);
}

fn jumps_falls_and_meets_the_ceiling(backend: Backend) {
    for (ceiling, top) in [(9.0, 8.0 / G), (2.1, 0.3)] {
        let mut walker = Walker::new(backend, [0.0; 3], [floor(), block([2.0, 0.5, 2.0], [0.0, ceiling + 0.5, 0.0])]);
        walker.character.jump(4.0).unwrap();
        near(greatest((0..60).map(|_| walker.walk([0.0; 3], 1).y)), top, MARGIN);
        near(walker.walk([0.0; 3], 1).y, 0.0, MARGIN);
        assert_eq!(walker.character.ground(), Some((walker.trial.ids[0], [0.0, 1.0, 0.0])));
    }
}

fn many_walk_as_each_would_alone(backend: Backend) {
    let velocities = [[3.0, 0.0, 1.0], [0.0; 3], [-1.0, 0.0, 4.0]];
    let mut world = backend
        .start(earth(), (0..3).flat_map(|number| bin(1.0).into_iter().map(move |body| body.with_world(number))))
        .world;
    let mut crowd = [0, 1, 2].map(|number| Character::new(&mut world, person().with_world(number)).unwrap());
    for _ in 0..20 {
        Character::walk_all(&mut crowd, &mut world, &velocities).and_then(|()| world.step()).unwrap();
    }
    for (character, velocity) in crowd.iter().zip(velocities) {
        assert_eq!(Walker::new(backend, [0.0; 3], bin(1.0)).walk(velocity, 20), character.position().into());
    }
}

fn bad_characters_are_named(backend: Backend) {
    let Walker { trial: Trial { mut world, .. }, mut character } = Walker::new(backend, [0.0; 3], [floor()]);
    for (name, bad) in [
        ("radius", CharacterDefinition::new(0.0, 1.0)),
        ("position", person().with_position([f32::NAN; 3])),
        ("step_height", person().with_step_height(2.0)),
        ("steepest_slope", person().with_steepest_slope(45.0)),
    ] {
        assert_eq!(refused(Character::new(&mut world, bad)), name);
    }
    assert_eq!(refused(character.walk(&mut world, [f32::NAN; 3])), "velocity");
    assert_eq!((refused(character.jump(f32::INFINITY)), world.len()), ("speed", 2));
    world.remove(character.body()).unwrap();
    assert_eq!(character.walk(&mut world, [0.0; 3]), Err(jostle::Error::UnknownBody(character.body())));
}
