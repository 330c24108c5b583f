//! Machines in scene files, in the log and in the gallery.

use jostle::export::Recorder;
use jostle::scene::{BuiltIn, Run, Scene};
use jostle::{BodyDefinition, BodyKind, JointDefinition, Settings, Shape, World};

use crate::support::*;

const ROBOT: &str = r#"
[[bodies]]
name = "base"
kind = "static"
shape = "sphere"
radius = 0.1

[[bodies]]
name = "link"
shape = "box"
half_extents = [0.5, 0.1, 0.1]
position = [0.5, 0, 0]
mass = 2
inertia = [0.1, 0.2, 0.25]
centre_of_mass = [0.25, 0, 0]
lock_rotation = [true, false, false]
tag = 9007199254740993

[[joints]]
name = "=shoulder, left"
type = "hinge"
bodies = ["base", "link"]
anchor = [0, 0, 0]
axis = [0, 0, 1]
stiffness = 1e6
damping = 1e5
target = 0.5
max_motor_force = 100
break_torque = 500
"#;

#[test]
fn keys_give_the_definitions_and_the_log_follows_named_joints() {
    let scene = Scene::from_toml(ROBOT).unwrap();
    let link = BodyDefinition::dynamic(Shape::cuboid([0.5, 0.1, 0.1])).with_position([0.5, 0.0, 0.0]).with_mass(2.0);
    let link = link.with_inertia([0.1, 0.2, 0.25]).with_centre_of_mass([0.25, 0.0, 0.0]);
    assert_eq!(scene.bodies[1], link.with_lock_rotation([true, false, false]).with_tag((1 << 53) + 1));
    assert_eq!((scene.joints[0].break_torque(), scene.warnings()), (Some(500.0), Vec::new()));

    let folder = Folder::new();
    folder.write("robot.toml", ROBOT);
    for backend in ["gpu", "cpu"] {
        folder.run(&format!("run robot.toml --steps 120 --log log.csv --backend {backend}"));
        assert!(folder.read("log.csv").contains(r#","coordinate[=shoulder, left]","speed[=shoulder, left]","#));
        let (row, weight) = (folder.rows("log.csv").pop().unwrap(), 2.0 * 9.81);
        let torque = weight * 0.75 * 0.5f64.cos();
        let mut pairs = row[row.len() - 5..].iter().zip([0.5, 0.0, torque, weight, torque]);
        assert!(pairs.all(|(found, wanted)| (found - wanted).abs() <= 0.002 + 0.01 * wanted), "{row:?}");
    }
}

#[test]
fn wheel_has_its_keys() {
    let keys =
        "suspension = { stiffness = 9, damping = 1, travel = [-1, 2] }\nsteering = { angle = 0.5, max_torque = 7 }";
    let text = format!("{}up = [1, 0, 0]\n{keys}", ROBOT.replace("hinge", "wheel").split("stiffness").next().unwrap());
    let wheel = JointDefinition::wheel([0, 1].map(Scene::id), [0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]);
    let wheel = wheel.with_suspension(9.0, 1.0, [-1.0, 2.0]).with_steering(0.5, 7.0).with_name("=shoulder, left");
    assert_eq!(Scene::from_toml(&text).unwrap().joints, [wheel]);
}

#[test]
fn mistakes_are_named_with_their_key_and_line() {
    let (folder, joint) = (Folder::new(), &ROBOT[ROBOT.find("[[joints]]").unwrap()..]);
    for (from, to, words) in [
        ("0.2, 0.25]", "0.2, 0.5]", &["line 14", "inertia", "no body can have"][..]),
        ("true, false, false", "true, false", &["line 16", "3 of true or false"]),
        ("tag = 9", "tag = -9", &["line 17", "tag"]),
        ("target = 0.5", "target = nan", &["line 27", "joints[0].target"]),
        ("target = 0.5", "twist_limits = [-1, 1]", &["line 27", "only to a ball joint"]),
        ("target = 0.5", "steering = { angle = 1 }", &["line 27", "max_torque"]),
        (joint, &joint.repeat(2), &["line 31", "joints[1].name"]),
    ] {
        folder.write("bad.toml", ROBOT.replace(from, to));
        folder.fails("run bad.toml --steps 1 --backend cpu", 2, words);
    }
}

#[test]
fn plain_world_is_recorded_by_serial_numbers() {
    let (folder, mut world) = (Folder::new(), World::reference(Settings::default()).unwrap());
    let ball = |x: f32| BodyDefinition::dynamic(Shape::sphere(0.5)).with_position([x, 0.0, 0.0]);
    let first = world.insert_batch([ball(0.0), ball(2.0)]).unwrap()[0];
    world.remove(first).and_then(|()| world.insert(ball(4.0))).and_then(|_| world.step()).unwrap();
    let (mut recorder, states) =
        (Recorder::create(folder.path("out.csv")).unwrap(), world.read_states().wait().unwrap());
    recorder.write_world(&world, &states).and_then(|()| recorder.finish()).unwrap();
    let mut rows: Vec<_> =
        folder.rows("out.csv").iter().map(|row| [row[0], row[2], row[3]].map(|cell| cell as u32)).collect();
    rows.sort_unstable();
    assert_eq!(rows, [[1, 1, 2], [1, 2, 4]]);
}

/// The start and the end of each dynamic body.
fn journeys(name: &str, bodies: usize, steps: u64) -> Vec<[[f64; 3]; 2]> {
    let gpu = jostle::Gpu::new().unwrap();
    let mut run: Run = BuiltIn::named(name).unwrap().build(Some(bodies)).unwrap().start(Some(&gpu)).unwrap();
    run.advance(steps).unwrap();
    let states = run.world.read_states().wait().unwrap();
    let moving = run.world.bodies().filter(|(_, body)| body.kind() == BodyKind::Dynamic);
    moving.map(|(id, body)| [body.position(), states.get(id).unwrap().precise_position]).collect()
}

#[test]
fn scenes_do_what_their_names_say_at_their_smallest() {
    let share_that_fell = |name, bodies, steps, by: f64| {
        let all = journeys(name, bodies, steps);
        all.iter().filter(|[start, end]| start[1] - end[1] > by).count() as f64 / all.len() as f64
    };
    assert!(share_that_fell("wrecking-ball", 400, 420, 1.0) > 0.6);
    assert!(share_that_fell("ragdolls", 120, 300, 4.0) > 0.8);
    assert!(share_that_fell("robot-arm", 60, 330, 0.5) > 0.6);
    let street = journeys("car", 150, 300);
    assert!(street[0][1][0] > 15.0 && street.iter().filter(|[start, end]| end[0] - start[0] > 1.0).count() > 25);
}
