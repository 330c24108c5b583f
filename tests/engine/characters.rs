//! Characters against walls, steps, slopes, platforms and debris.

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, Character, CharacterDefinition, JointDefinition, Shape, World};

use crate::support::*;

on_both!(
    slides_along_a_wall_and_stops_in_a_corner,
    climbs_low_steps_and_keeps_to_them_going_down,
    climbs_gentle_slopes_and_slides_down_steep_ones,
    crosses_a_rolling_mesh,
    rides_platforms_and_conveyors,
    pushes_debris_and_is_stopped_by_heavy_bodies,
    pushes_with_no_more_than_its_strength,
    drives_no_crate_into_a_wall,
    launches_no_rock,
    clambers_over_what_is_jammed,
    gives_way_to_what_is_heavier,
    weighs_on_a_raft_and_rides_it,
    steps_down_onto_a_light_crate_and_not_into_it,
    crosses_a_bridge_of_planks,
    stands_still_without_a_walk,
    resumes_to_the_same_bits,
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

    /// One step, in which it may be struck. Gives the bodies' states.
    fn stumble(&mut self, velocity: [f32; 3]) -> Vec<State> {
        self.character.walk(&mut self.trial.world, velocity).unwrap();
        self.trial.run(1)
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

fn pushes_with_no_more_than_its_strength(backend: Backend) {
    // Friction holds the crate with 490 N.
    for (strength, is_moved) in [(400.0, false), (600.0, true)] {
        let load = cube(0.4, [0.75, 0.4, 0.0]).with_mass(100.0).with_friction(0.5);
        let mut trial = backend.start(earth(), [load, floor().with_friction(0.5)]);
        let pusher = person().with_strength(strength).with_heaviest_pushed(200.0);
        let mut walker = Walker { character: Character::new(&mut trial.world, pusher).unwrap(), trial };
        walker.walk([0.5, 0.0, 0.0], 120);
        let speed = walker.walk([0.5, 0.0, 0.0], 0).x - walker.walk([0.5, 0.0, 0.0], 60).x;
        near(-speed, if is_moved { 0.45 } else { 0.0 }, if is_moved { 0.06 } else { 1e-3 });
    }
}

fn drives_no_crate_into_a_wall(backend: Backend) {
    let wall = block([0.5, 2.0, 3.0], [2.5, 2.0, 0.0]).with_contact_force(true);
    let mut walker =
        Walker::new(backend, [0.0; 3], [cube(0.25, [1.0, 0.25, 0.0]).with_mass(5.0).with_friction(0.0), wall, floor()]);
    at_most(greatest((0..120).map(|_| walker.stumble([1.5, 0.0, 0.0])[0].position.x)), 1.76);
    near_vector(walker.walk([1.5, 0.0, 0.0], 1), [1.2, 0.0, 0.0], 2.0 * MARGIN);
    let mut force = || {
        walker.stumble([1.5, 0.0, 0.0]);
        f64::from(walker.trial.world.contact_force(walker.trial.ids[1]).unwrap().normal[0])
    };
    near((0..30).map(|_| force()).sum::<f64>() / 30.0, 7.5 * 81.4, 10.0);
    // It does not spring back when it stops pushing.
    near_vector(walker.walk([0.0; 3], 30), [1.2, 0.0, 0.0], 2.0 * MARGIN);
}

fn launches_no_rock(backend: Backend) {
    // It walks through them, up a step that has more on it, and down again.
    let mut random = fastrand::Rng::with_seed(1);
    let rocks = (0..40).map(|index| {
        let place = DVec3::new(0.8 + 0.13 * f64::from(index), 0.45, 0.25 * f64::from(index % 3 - 1));
        let rock = if index % 2 == 0 { ball(0.06, place) } else { cube(0.05, place) };
        rock.with_rotation(any_rotation(&mut random)).with_density(2500.0)
    });
    let mut walker = Walker::new(backend, [0.0; 3], rocks.chain([block([1.0, 0.25, 3.0], [3.0, 0.0, 0.0]), floor()]));
    walker.walk([0.0; 3], 60);
    let fastest = greatest((0..240).flat_map(|_| walker.stumble([2.0, 0.0, 0.0])).map(|rock| rock.velocity.length()));
    at_most(fastest, 5.0);
    at_most(7.0, walker.character.position()[0]);
}

fn clambers_over_what_is_jammed(backend: Backend) {
    let log = brick([0.15, 0.08, 1.0], [1.0, 0.08, 0.0]).with_mass(5.0);
    let mut walker = Walker::new(backend, [0.0; 3], [log, block([2.0, 0.25, 3.0], [3.5, 0.0, 0.0]), floor()]);
    at_most(greatest((0..150).map(|_| walker.stumble([1.5, 0.0, 0.0])[0].position.x)), 1.36);
    let foot = walker.walk([0.0; 3], 10);
    at_most(2.5, foot.x);
    near(foot.y, 0.25, MARGIN);
}

fn gives_way_to_what_is_heavier(backend: Backend) {
    let sledge = cube(0.5, [-1.5, 0.5, 0.0]).with_mass(2000.0).with_friction(0.0).with_linear_velocity([3.0, 0.0, 0.0]);
    let mut walker = Walker::new(backend, [0.0; 3], [sledge, floor()]);
    let foot = walker.walk([0.0; 3], 74);
    // It shares its momentum, and is then braked for a second by the character's strength.
    let sledge = walker.trial.run(0)[0];
    near(sledge.velocity.x, (6000.0 - 7.5 * 81.4) / 2081.4, 0.03);
    near(foot.x - sledge.position.x, 0.8, MARGIN);
}

fn weighs_on_a_raft_and_rides_it(backend: Backend) {
    let raft = brick([1.0, 0.1, 1.0], [0.0, 0.1, 0.0]).with_mass(50.0).with_linear_velocity([1.0, 0.0, 0.0]);
    let mut walker = Walker::new(backend, [0.0, 0.2, 0.0], [raft.with_friction(0.0), floor().with_contact_force(true)]);
    near_vector(walker.walk([0.0, 0.0, 0.5], 60), [1.0, 0.2, 0.5], 2.0 * MARGIN);
    assert_eq!(walker.character.ground().map(|ground| ground.0), Some(walker.trial.ids[0]));
    near(walker.trial.world.contact_force(walker.trial.ids[1]).unwrap().normal[1].into(), -131.4 * G, 15.0);
}

fn steps_down_onto_a_light_crate_and_not_into_it(backend: Backend) {
    let bodies = [brick([0.5, 0.1, 0.5], [1.52, 0.1, 0.0]).with_mass(10.0), block([1.0, 0.3, 2.0], [0.0; 3]), floor()];
    let mut walker = Walker::new(backend, [0.0, 0.3, 0.0], bodies);
    at_most(greatest((0..90).map(|_| walker.stumble([1.0, 0.0, 0.0])[0].velocity.length())), 0.5);
    near_vector(walker.walk([0.0; 3], 30), [1.5, 0.2, 0.0], 0.03);
    assert!(walker.character.ground().is_some());
}

fn crosses_a_bridge_of_planks(backend: Backend) {
    // It would push the lighter planks aside, were they loose.
    for mass in [8.0, 40.0] {
        let point = |number: usize| vec3(0.4 * number as f32, -0.4 * (1.0 - (number as f32 / 6.0 - 1.0).powi(2)), 0.0);
        let plank = |number: usize| {
            let (from, to) = (point(number), point(number + 1));
            let plank = brick([0.18, 0.02, 0.6], from.midpoint(to).as_dvec3()).with_mass(mass);
            plank.with_rotation(glam::Quat::from_rotation_arc(Vec3::X, (to - from).normalize()))
        };
        let [near_bank, far_bank] = [-1.0, 5.8].map(|x| block([1.0, 0.5, 1.0], [x, -0.48, 0.0]));
        let mut walker = Walker::new(
            backend,
            [-0.5, 0.02, 0.0],
            [near_bank].into_iter().chain((0..12).map(plank)).chain([far_bank]),
        );
        for (number, pair) in walker.trial.ids.windows(2).enumerate() {
            for z in [-0.5, 0.5] {
                walker
                    .trial
                    .world
                    .insert_joint(JointDefinition::ball([pair[0], pair[1]], point(number).with_z(z)))
                    .unwrap();
            }
        }
        let mut grounded = 0;
        for _ in 0..270 {
            at_most(greatest(walker.stumble([1.5, 0.0, 0.0]).iter().map(|body| body.velocity.length())), 4.0);
            grounded += u32::from(walker.character.ground().is_some());
        }
        at_most(230.0, grounded.into());
        near_vector(walker.walk([0.0; 3], 1), [5.9, 0.02, 0.0], 0.5);
    }
}

fn stands_still_without_a_walk(backend: Backend) {
    let mut walker = Walker::new(backend, [0.0; 3], [floor()]);
    let foot = walker.walk([2.0, 0.0, 0.0], 10);
    walker.trial.run(10);
    near_vector(walker.walk([0.0; 3], 1), foot, 1e-4);
}

fn resumes_to_the_same_bits(backend: Backend) {
    let bodies = [cube(0.2, [0.8, 0.2, 0.1]).with_mass(15.0), brick([1.0, 0.1, 1.0], [3.0, 0.1, 0.0]), floor()];
    let Walker { trial: Trial { mut world, .. }, mut character } = Walker::new(backend, [0.0, 0.3, 0.0], bodies);
    let go = |character: &mut Character, world: &mut World| {
        (0..12).for_each(|_| world.step().and_then(|()| character.walk(world, [2.0, 0.0, 0.0])).unwrap());
        (character.position(), character.ground(), world.read_states().wait().unwrap().hash())
    };
    // In the air, against the crate, and on the slab.
    for _ in 0..8 {
        let mut twin = World::from_bytes(backend.gpu(), &world.to_bytes().unwrap()).unwrap();
        let [mut resumed] = Character::all_in(&twin).unwrap().try_into().unwrap();
        assert_eq!(go(&mut resumed, &mut twin), go(&mut character, &mut world));
    }
    world.remove(character.body()).unwrap();
    assert!(Character::all_in(&world).unwrap().is_empty());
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
        ("mass", person().with_mass(0.0)),
        ("strength", person().with_strength(-1.0)),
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
