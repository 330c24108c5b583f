//! Fills, and scenes of many entries.

use std::f64::consts::TAU;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DVec3, Vec3Swizzles};
use jostle::Gpu;
use jostle::scene::{Reader, Scene};
use serde_json::{Value, json};

fn reader() -> Reader {
    // An outline of radii and heights, turned about y.
    let turned = |outline: &[(f64, f64)]| {
        let corner = |ring: usize, turn: usize| {
            let ((radius, y), (sine, cosine)) =
                (outline[ring % outline.len()], (TAU * (turn % 24) as f64 / 24.0).sin_cos());
            format!("v {} {y} {}\n", radius * cosine, radius * sine)
        };
        let face = |at: usize| {
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|step| corner(at / 24 + step.0, at + step.1)).concat()
                + "f -4 -3 -2 -1\n"
        };
        (0..24 * outline.len()).map(face).collect::<String>()
    };
    Reader::default()
        .with_file("die.obj", turned(&[(1.0, 0.0), (2.0, 0.0), (2.0, 2.0), (1.0, 2.0)]))
        .with_file("tank.obj", turned(&[(0.0, 0.0), (2.0, 0.0), (2.0, 2.0), (0.0, 2.0)]))
        .with_file("floor.obj", "v -2 0 -2\nv 2 0 -2\nv 2 0 2\nv -2 0 2\nf 1 2 3 4")
}

fn scene(file: Value) -> Result<Scene, String> {
    reader().read_json(&file.to_string(), "").map_err(|error| error.to_string())
}

fn grains(position: [f64; 3], fill: Value) -> Value {
    json!({ "shape": "sphere", "radius": 0.1, "position": position, "fill": fill })
}

fn vessel(file: &str) -> Value {
    json!({ "name": "vessel", "kind": "static", "shape": "mesh", "file": file })
}

#[test]
fn thick_wall_is_filled_in_its_bore_and_a_tank_inside() {
    let filled = |file: &str, x: f64| {
        let fill = json!({ "radius": 2.5, "half_height": 1, "count": 200, "inside": "vessel" });
        let bodies = scene(json!({ "bodies": [vessel(file), grains([x, 1.0, 0.0], fill)] }))?.bodies;
        Ok::<_, String>(bodies[1..].iter().map(|body| DVec3::from(body.position()).xz().length()).fold(0.0, f64::max))
    };
    assert!(filled("die.obj", 0.0).unwrap() < 0.9);
    assert!((1.7..1.9).contains(&filled("tank.obj", 0.0).unwrap()));
    assert!(filled("die.obj", 1.5).unwrap_err().contains("could be a tank"));
}

#[test]
fn fill_tries_few_places_in_a_vast_region_and_can_be_interrupted() {
    static BLOCKS: AtomicU32 = AtomicU32::new(0);
    let count = || BLOCKS.fetch_add(1, Ordering::Relaxed) > 20_000;
    let vast =
        |inside: Value| grains([0.0; 3], json!({ "radius": 2000, "half_height": 2000, "count": 50, "inside": inside }));
    let floor = json!({ "kind": "static", "shape": "plane" });
    for bodies in [[vessel("tank.obj"), vast("vessel".into())], [floor, vast(Value::Null)]] {
        let scene = reader().with_interruption(count).read_json(&json!({ "bodies": bodies }).to_string(), "").unwrap();
        assert!(
            scene.bodies.len() == 51 && scene.bodies[1..].iter().all(|body| (0.1..0.6).contains(&body.position()[1]))
        );
    }
    let stopped =
        reader().with_interruption(|| true).read_json(&json!({ "bodies": [vast(Value::Null)] }).to_string(), "");
    assert!(stopped.unwrap_err().cause.contains("interrupted"));
}

#[test]
fn fills_wider_than_a_period_overlap_nothing() {
    let first = grains([3.9, 1.0, 0.0], json!({ "half_extents": [0.6, 0.5, 0.5] }));
    let wide = grains([0.0, 1.0, 0.0], json!({ "half_extents": [5, 0.6, 0.6] }));
    let mut run = scene(json!({ "settings": { "periodic": { "x": [0, 4] } }, "bodies": [first, wide] }))
        .unwrap()
        .start(None)
        .unwrap();
    assert!(run.world.len() > 400);
    assert_eq!(run.world.read_contact_summary().wait().unwrap().deepest_overlap, 0.0);
}

#[test]
fn floor_that_lies_across_periodic_sides_has_no_hole() {
    let slab = json!({ "kind": "static", "shape": "box", "half_extents": [2, 0.5, 2], "position": [0, -0.5, 0] });
    let balls = json!({ "shape": "sphere", "radius": 0.1, "position": [0.5, 0.1, 0.5], "grid": { "count": [4, 1, 4], "spacing": [1, 1, 1] } });
    for (floor, gpu) in [slab, vessel("floor.obj")].iter().flat_map(|floor| [(floor, Gpu::new().ok()), (floor, None)]) {
        let file = json!({ "settings": { "periodic": { "x": [0, 4], "z": [0, 4] } }, "bodies": [balls, floor] });
        let mut run = scene(file).unwrap().start(gpu.as_ref()).unwrap();
        run.advance(30).unwrap();
        assert!(
            run.world
                .read_states()
                .wait()
                .unwrap()
                .iter()
                .take(16)
                .all(|(_, ball)| (ball.position[1] - 0.1).abs() < 1e-3)
        );
    }
}

#[test]
fn inertia_and_centre_of_mass_follow_the_size() {
    for sizes in [json!({ "sizes": [2, 2] }), json!({ "sieve": [[0.4, 1]] })] {
        let mut entry = grains(
            [0.0; 3],
            json!({ "half_extents": [2, 2, 2], "count": 1, "sizes": sizes["sizes"], "sieve": sizes["sieve"] }),
        );
        (entry["inertia"], entry["centre_of_mass"]) = (json!([0.01, 0.01, 0.01]), json!([0, 0.02, 0]));
        let body = &scene(json!({ "bodies": [entry] })).unwrap().bodies[0];
        assert!((body.inertia()[0][0] - 0.32).abs() < 1e-5 && (body.centre_of_mass()[1] - 0.04).abs() < 1e-6);
    }
}

#[test]
fn mass_that_makes_no_body_is_refused() {
    let light = grains([0.0; 3], json!({ "half_extents": [1, 1, 1], "mass": 2 }));
    assert!(scene(json!({ "bodies": [light] })).unwrap_err().contains("one weighs 4.189e0 kg"));
}

#[test]
fn emitters_apart_and_together_each_deliver_their_own() {
    let emitter = |index: u32| {
        let emit = json!({ "half_extents": [0.6, 0.6, 0.6], "rate": 10 + 10 * (index % 3) });
        json!({ "shape": "sphere", "radius": 0.1, "position": [3 * (index / 2), 0, 0], "emit": emit })
    };
    let scene =
        scene(json!({ "settings": { "gravity": [0, 0, 0] }, "bodies": (0..40).map(emitter).collect::<Vec<_>>() }))
            .unwrap();
    let [on_gpu, on_cpu] = [Some(&Gpu::new().unwrap()), None].map(|gpu| {
        let mut run = scene.start(gpu).unwrap();
        run.advance(30).unwrap();
        assert_eq!(run.world.read_contact_summary().wait().unwrap().deepest_overlap, 0.0);
        let states = run.world.read_states().wait().unwrap();
        assert!(run.world.bodies().all(|(id, body)| {
            DVec3::from(states.get(id).unwrap().precise_position).distance(body.position().into()) < 1e-4
        }));
        run.world.bodies().map(|(id, _)| run.entry(id).unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(on_gpu, on_cpu);
    assert!((0..40).all(|entry| on_gpu.iter().filter(|&&own| own == entry).count() == 5 + 5 * (entry % 3)));
}
