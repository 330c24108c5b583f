//! Pairs of materials, adhesion and liquid bridges.

use std::f64::consts::PI;

use glam::DVec3;
use jostle::{BodyDefinition, BodyStatus, MaterialPair, Settings, Shape};

use crate::support::*;

on_both!(
    pair_replaces_only_what_it_gives,
    adhesion_holds_up_to_pull_off_for_every_kind_of_contact,
    strong_bond_holds_up_to_pull_off_at_the_default_step,
    bridge_holds_up_to_its_force,
    bridge_forms_on_touching_and_takes_its_work_to_break,
    adhesion_adds_to_friction,
    hanging_chain_sleeps_and_falls_once_it_dries,
    bad_pair_is_refused,
    mesh_holds_no_harder_at_an_edge_or_a_vertex,
);

const RADIUS: f64 = 0.001;

fn fine(pair: MaterialPair) -> Settings {
    earth().with_time_step(0.0005).with_pair(pair)
}

fn sticky() -> MaterialPair {
    MaterialPair::new("plate", "bead")
}

fn bead(weight: f64) -> BodyDefinition {
    ball(RADIUS as f32, [0.0; 3]).with_mass((weight / G) as f32).with_material("bead")
}

fn ceiling() -> BodyDefinition {
    block([0.05, 0.01, 0.05], [0.0, 0.01 + RADIUS, 0.0]).with_material("plate")
}

fn drop_of(backend: Backend, pair: MaterialPair, bodies: [BodyDefinition; 2]) -> f64 {
    -backend.start(fine(pair), bodies).run(150)[1].position.y
}

fn pair_replaces_only_what_it_gives(backend: Backend) {
    let settings = earth().with_pair(MaterialPair::new("ice", "wood").with_friction(0.2));
    let slider =
        |z: f64, name: &str| cube(0.5, [0.0, 0.5, z]).with_linear_velocity([4.0, 0.0, 0.0]).with_material(name);
    let bouncer = ball(0.5, [0.0, 1.5, 9.0]).with_material("wood").with_restitution(0.8);
    let mut trial =
        backend.start(settings, [floor().with_material("ice"), slider(0.0, "wood"), slider(3.0, "stone"), bouncer]);
    near(greatest(trial.track(3, 70)[35..].iter().map(|state| state.position.y)), 0.5 + 0.64, 0.02);
    let end = trial.run(80);
    near(end[1].position.x, 8.0 / (0.2 * G), 0.05);
    near(end[2].position.x, 8.0 / (0.5 * G), 0.03);

    // No body has any restitution of its own.
    let lively = earth().with_pair(MaterialPair::new("a", "a").with_restitution(0.5));
    let mut trial = backend.start(lively, [floor(), ball(0.5, [0.0, 2.5, 0.0])].map(|body| body.with_material("a")));
    near(greatest(trial.track(1, 80)[45..].iter().map(|state| state.position.y)), 1.0, 0.02);
}

fn adhesion_holds_up_to_pull_off_for_every_kind_of_contact(backend: Backend) {
    let radius = RADIUS as f32;
    let sheet = mesh(sheet([1, 1], |x, z| glam::vec3(0.1 * x - 0.03, radius, 0.1 * z - 0.06))).with_material("plate");
    let above =
        BodyDefinition::fixed(Shape::sphere(radius)).with_position([0.0, 2.0 * radius, 0.0]).with_material("plate");
    let hanging = Shape::clump([([0.0; 3], radius), ([0.0, -radius, 0.0], radius)]).unwrap();
    let cases = [
        (ceiling(), Shape::sphere(radius), RADIUS),
        (sheet, Shape::sphere(radius), RADIUS),
        (above, Shape::sphere(radius), RADIUS / 2.0),
        (ceiling(), Shape::cube(radius), RADIUS),
        (ceiling(), hanging, RADIUS),
    ];
    for (plate, shape, radius) in cases {
        for rolling_friction in [0.0, 0.1] {
            let pair = sticky().with_adhesion(0.05).with_rolling_friction(rolling_friction);
            let at = |share: f64| {
                let bead = bead(share * 1.5 * PI * 0.05 * radius).with_shape(shape.clone());
                drop_of(backend, pair.clone(), [plate.clone(), bead])
            };
            assert!(at(0.97).abs() < 1e-5 && at(1.03) > 0.003, "{shape:?} falls {} and {}", at(0.97), at(1.03));
        }
    }
}

fn strong_bond_holds_up_to_pull_off_at_the_default_step(backend: Backend) {
    let pull_off = 1.5 * PI * 0.05 * RADIUS;
    for weights in [3.0, 100.0, 3000.0] {
        let drop_at = |share: f64| {
            let pulled = bead(pull_off / weights).with_gravity_scale((share * weights) as f32);
            -backend.start(earth().with_pair(sticky().with_adhesion(0.05)), [ceiling(), pulled]).run(10)[1].position.y
        };
        assert!(drop_at(0.97) < 2e-5 && drop_at(1.03) > 0.003, "{weights}: {} and {}", drop_at(0.97), drop_at(1.03));
    }
}

fn bridge_holds_up_to_its_force(backend: Backend) {
    let (pair, force) = (sticky().with_bridge(0.072, 0.5, 1e-12), 4.0 * PI * 0.072 * RADIUS * 0.5f64.cos());
    at_most(drop_of(backend, pair.clone(), [ceiling(), bead(0.95 * force)]), 1e-5);
    assert!(drop_of(backend, pair, [ceiling(), bead(1.05 * force)]) > 0.003);
}

fn bridge_forms_on_touching_and_takes_its_work_to_break(backend: Backend) {
    let (volume, mass) = (1e-11f64, 1e-4);
    let settings = fine(sticky().with_bridge(0.072, 0.0, volume as f32)).with_gravity([0.0; 3]).with_time_step(1e-4);
    let after = |start: f64, speed: f64| {
        let bead =
            bead(mass * G).with_precise_position([0.0, -start, 0.0]).with_linear_velocity([0.0, -speed as f32, 0.0]);
        -backend.start(settings.clone(), [ceiling(), bead]).run(300)[1].velocity.y
    };
    let (rupture, length) = (volume.cbrt(), (volume / (2.0 * RADIUS)).sqrt());
    let pull = |gap: f64| 4.0 * PI * 0.072 * RADIUS / (1.0 + 1.05 * gap / length + 2.5 * (gap / length).powi(2));
    let work: f64 = (0..1000).map(|slice| pull((f64::from(slice) + 0.5) * rupture / 1e3) * rupture / 1e3).sum();
    let escape = (2.0 * work / mass).sqrt();
    near(after(0.0, 2.0 * escape), 3f64.sqrt() * escape, 0.03 * escape);
    near(after(0.0, 0.9 * escape), 0.0, 1e-4);
    // Within its reach, but with no touch.
    near(after(0.3 * rupture, 0.1 * escape), 0.1 * escape, 1e-6);
}

fn adhesion_adds_to_friction(backend: Backend) {
    let grip = 0.5 * 1.5 * PI * 0.05 * RADIUS;
    for (share, fall) in [(0.9, 0.0), (2.0, 0.25 * G * 0.05 * 0.05)] {
        let wall = block([0.01, 0.05, 0.05], [0.01 + RADIUS, 0.0, 0.0]).with_material("plate");
        let tile = bead(share * grip).with_shape(Shape::cuboid([1.0, 4.0, 4.0].map(|side| side * RADIUS as f32)));
        near(
            -backend.start(fine(sticky().with_adhesion(0.05)), [wall, tile]).run(100)[1].position.y,
            fall,
            2e-5 + 0.02 * fall,
        );
    }
}

fn hanging_chain_sleeps_and_falls_once_it_dries(backend: Backend) {
    let wet = |tension: f32| {
        let pairs = [["a", "a"], ["a", "plate"]]
            .map(|[one, other]| MaterialPair::new(one, other).with_bridge(tension, 0.0, 1e-6));
        pairs.into_iter().fold(Settings::default(), Settings::with_pair)
    };
    let link = |index: u32| {
        ball(0.5, DVec3::NEG_Y * f64::from(index)).with_mass(1.0).with_material("a").with_contact_force(true)
    };
    let plate = block([2.0, 0.5, 2.0], [0.0, 1.0, 0.0]).with_material("plate");
    let mut trial = backend.start(wet(20.0), (0..4).map(link).chain([plate]));
    near(trial.run(90)[3].position.y, -3.0, 0.002);
    assert_eq!(trial.world.read_state(trial.ids[3]).wait().unwrap().status, BodyStatus::Asleep);
    near(trial.world.contact_force(trial.ids[3]).unwrap().normal[1].into(), G, 0.02);
    trial.world.wake(trial.ids[0]).unwrap();
    at_most(trial.top_speed(10), 1e-3);
    trial.run(60);
    trial.world.set_settings(wet(1.0)).unwrap();
    at_most(trial.run(30)[3].position.y, -4.0);
}

fn bad_pair_is_refused(backend: Backend) {
    let mut world = backend.start(earth(), []).world;
    let pairs = [
        (sticky().with_adhesion(-1.0), "adhesion"),
        (sticky().with_restitution(1.5), "restitution"),
        (sticky().with_bridge(0.07, 30.0, 1e-12), "contact_angle"),
        (sticky().with_bridge(0.07, 0.0, f32::NAN), "volume"),
        (MaterialPair::new("", "a"), "materials"),
    ];
    for (pair, name) in pairs {
        assert_eq!(refused(world.set_settings(earth().with_pair(pair))), name);
    }
    let many = (0..=MaterialPair::MAX_PAIRS).map(|index| MaterialPair::new("a", index.to_string()));
    assert_eq!(refused(world.set_settings(many.fold(earth(), Settings::with_pair))), "pairs");
    assert_eq!(*world.settings(), earth());
}

fn mesh_holds_no_harder_at_an_edge_or_a_vertex(backend: Backend) {
    let height = RADIUS as f32;
    let ceiling =
        mesh(sheet([2, 2], |x, z| glam::vec3(0.02 * x - 0.02, height, 0.02 * z - 0.02))).with_material("plate");
    let pull_off = 1.5 * PI * 0.05 * RADIUS;
    for place in [[0.013, 0.0, 0.005], [0.01, 0.0, 0.0], [0.0; 3]] {
        let drop_at = |share: f64| {
            let bead = bead(share * pull_off).with_precise_position(place);
            drop_of(backend, sticky().with_adhesion(0.05), [ceiling.clone(), bead])
        };
        assert!(drop_at(0.95) < 0.02 * RADIUS && drop_at(1.05) > RADIUS, "{place:?}");
    }
}
