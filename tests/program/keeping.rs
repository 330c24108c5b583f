//! Nothing of a user's is lost, misread or changed in silence.

use jostle::scene::{Run, Scene, WarningKind};
use jostle::{BodyDefinition, Shape, World};

use crate::support::*;

const BALLS: &str = "[[bodies]]\nshape = 'sphere'\nradius = 0.5\ntable = 'balls.csv'";

#[test]
fn states_come_back_with_their_shapes() {
    let folder = Folder::new();
    let hull = "shape = 'hull'\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]";
    let compound = "shape = 'compound'\nparts = [{ shape = 'sphere', radius = 0.3 }]";
    let round = |shape: &str| format!("shape = '{shape}'\nradius = 0.2\nhalf_height = 0.3");
    let entries = [round("capsule"), round("cylinder"), hull.to_owned(), compound.to_owned()];
    let scene = |more: &dyn Fn(usize) -> String| -> String {
        entries.iter().enumerate().map(|(index, entry)| format!("[[bodies]]\n{entry}\n{}\n", more(index))).collect()
    };
    folder.write("first.toml", scene(&|index| format!("position = [{}, 0, 0]", 3 * index)));
    folder.run("run first.toml --steps 1 --backend cpu --out states.csv");
    folder.write("second.toml", scene(&|_| "table = 'states.csv'".to_owned()));
    let [first, second] = ["first.toml", "second.toml"].map(|name| Scene::load(folder.path(name)).unwrap());
    assert!(first.bodies.iter().map(BodyDefinition::shape).eq(second.bodies.iter().map(BodyDefinition::shape)));
    assert_eq!(second.warnings(), []);

    // The oldest states do not say the shape.
    let without: Vec<_> =
        folder.read("states.csv").lines().map(|line| line.rsplitn(5, ',').last().unwrap().to_owned()).collect();
    folder.write("states.csv", without.join("\n"));
    assert!(Scene::load(folder.path("second.toml")).unwrap_err().cause.contains("two entries"));
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    let mesh = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3";
    let scene = format!("{BALLS}\n[[bodies]]\nkind = 'static'\nshape = 'mesh'\nfile = 'ramp.obj'");
    let inputs = [("balls.csv", "x,y\n0,1"), ("ramp.obj", mesh), ("scene.toml", &scene), ("a.csv-metadata.json", "{}")];
    inputs.iter().for_each(|(name, content)| folder.write(name, content));
    std::fs::create_dir(folder.path("sub")).unwrap();
    folder.run("run scene.toml --steps 1 --backend cpu --save world --out states.csv");
    for flags in [
        "--out balls.csv",
        "--log sub/../balls.csv",
        "--save ramp.obj",
        "--save ./scene.toml",
        "--resume world --out balls.csv",
        "--out b.csv --log sub/../b.csv",
        "--out b.vtu --save b.pvd",
    ] {
        folder.fails(&format!("run scene.toml --steps 1 --backend cpu {flags}"), 2, &["written over"]);
    }
    folder.fails("run a.csv-metadata.json --steps 1 --backend cpu --out a.csv", 2, &["written over"]);
    inputs.iter().for_each(|(name, content)| assert_eq!(folder.read(name), *content));

    // What a run wrote, a run may replace.
    folder.run("run --resume world --steps 1 --backend cpu --save world");
    folder.write("again.toml", BALLS.replace("balls.csv", "states.csv"));
    folder.run("run again.toml --steps 2 --backend cpu --out states.csv");
    assert_eq!(folder.rows("states.csv").pop().unwrap()[0], 2.0);
}

#[test]
fn log_of_a_resumed_world_wakes_nobody_and_has_the_sleepers_loads() {
    let folder = Folder::new();
    let ball = "[[bodies]]\nshape = 'sphere'\nradius = 0.5\nmass = 500\nposition = [5, 0.5, 0]";
    folder.write("a.toml", format!("{}{ball}", CRATE_ON_FLOOR.replace("kind", "name = 'floor'\nkind")));
    for backend in ["gpu", "cpu"] {
        folder.run(&format!("run a.toml --steps 120 --save world --backend {backend}"));
        let [plain, watched] = ["", "--log log.csv"]
            .map(|flags| folder.summary(&format!("run --resume world --steps 10 --backend {backend} {flags}")));
        assert_eq!((&plain["state_hash"], &watched["awake_bodies"]), (&watched["state_hash"], &0.into()));
        let column = folder.read("log.csv").split(',').position(|name| name == "load_y_N[floor]").unwrap();
        assert!((folder.rows("log.csv").pop().unwrap()[column] / (1500.0 * 9.81) + 1.0).abs() < 0.01);
    }
}

#[test]
fn keys_that_cannot_act_are_named() {
    let ball = "[[bodies]]\nshape = 'sphere'\nradius = 0.5\n";
    let joint = "name = 'a'\n[[bodies]]\nname = 'b'\nshape = 'sphere'\nradius = 1\n[[joints]]\nbodies = ['a', 'b']\nanchor = [0, 0, 0]\naxis = [1, 0, 0]\n";
    for (text, key) in [
        (format!("{ball}kind = 'static'\nangular_velocity = [0, 2, 0]"), "bodies[0].angular_velocity"),
        (format!("{ball}kind = 'kinematic'\nmass = 2"), "bodies[0].mass"),
        (format!("{ball}sink = true\nfriction = 0.1"), "bodies[0].friction"),
        (format!("{ball}rotation = [1, 0, 0, 1]\nfill = {{ half_extents = [1, 1, 1] }}"), "bodies[0].rotation"),
        (format!("{ball}grid = {{ count = [1, 1, 1], spacing = [1, 1, 1], seed = 3 }}"), "bodies[0].grid.seed"),
        (format!("defaults.half_extents = [1, 1, 1]\n{ball}"), "defaults.half_extents"),
        (format!("defaults.start_at = 1\n{ball}"), "defaults.start_at"),
        (format!("{CRATE_ON_FLOOR}rolling_friction = 0.1"), "bodies[1].rolling_friction"),
        (format!("{ball}{joint}type = 'fixed'"), "joints[0].axis"),
        (format!("{ball}{joint}type = 'hinge'\nmotor_speed = 1\nmax_motor_force = 0"), "joints[0].motor_speed"),
    ] {
        let warnings = Scene::from_toml(&text).unwrap().warnings();
        let found: Vec<_> =
            warnings.iter().map(|warning| (warning.kind, warning.key.as_deref(), warning.line.is_some())).collect();
        assert_eq!(found, [(WarningKind::IdleKey, Some(key), true)], "{text}");
    }
    // A default need not suit every entry, and a value that asks for nothing is no mistake.
    let sound = format!(
        "defaults = {{ density = 900, rolling_friction = 0.1 }}\n{CRATE_ON_FLOOR}{ball}kind = 'static'\nlinear_velocity = [0, 0, 0]"
    );
    assert_eq!(Scene::from_toml(&sound).unwrap().warnings(), []);
    for name in ["conveyor.toml", "hopper/hopper.toml"] {
        assert_eq!(Scene::load(format!("{}/scenes/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap().warnings(), []);
    }
}

#[test]
fn run_that_is_too_soft_names_the_setting_to_change() {
    let folder = Folder::new();
    let bodies = "[[bodies]]\nshape = 'plane'\nkind = 'static'\n[[bodies]]\nshape = 'sphere'\nradius = 0.1\nposition = [0, 0.1, 0]\n\
        grid = { count = [1, 200, 1], spacing = [0.2, 0.2, 0.2] }";
    let warnings = |settings: &str, steps: u32| {
        folder.write("tower.toml", format!("[settings]\n{settings}\n{bodies}"));
        folder.summary(&format!("run tower.toml --backend cpu --steps {steps}"))["warnings"].to_string()
    };
    assert!(warnings("max_substeps = 4", 200).contains("max_substeps"));
    assert_eq!(warnings("", 200), "[]");
}

#[test]
fn each_warning_is_in_the_summary_and_is_told_once() {
    let folder = Folder::new();
    folder.write("balls.csv", "x,y,z,hx\n0,1,0,3");
    let runaway = "[[bodies]]\nshape = 'sphere'\nradius = 1\nposition = [9999999, 0, 0]\nlinear_velocity = [900, 0, 0]";
    folder.write("a.toml", format!("{BALLS}\nposition = [0, 5, 0]\n{runaway}"));
    let output = folder.command("run a.toml --steps 2 --backend cpu --json").output().unwrap();
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let warnings: Vec<_> = summary["warnings"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    let told: String = warnings.iter().flat_map(|text| ["warning: ", text, "\n"]).collect();
    assert_eq!(String::from_utf8_lossy(&output.stderr), told);
    assert_eq!(warnings.len(), 3);
    for (text, words) in warnings.iter().zip([
        "balls.csv, line 2: the column `hx`",
        "a.toml, line 5, key bodies[0].position",
        "being body 1",
    ]) {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn numbers_stay_apart_when_the_caller_inserts_and_removes() {
    let folder = Folder::new();
    let text = format!(
        "{CRATE_ON_FLOOR}[[bodies]]\nshape = 'sphere'\nradius = 0.1\nposition = [9, 9, 9]\nemit = {{ rate = 60, half_extents = [2, 2, 2] }}"
    );
    let mut run = Scene::from_toml(&text).unwrap().start(None).unwrap();
    let ball = || BodyDefinition::fixed(Shape::sphere(0.1)).with_position([0.0, -9.0, 0.0]);
    let own = run.world.insert(ball()).unwrap();
    run.step().unwrap();
    run.world.remove(Scene::id(1)).unwrap();
    let heir = run.world.insert(ball()).unwrap();
    run.step().unwrap();
    let numbers = |run: &Run| run.world.bodies().map(|(id, _)| run.number(id)).collect::<Vec<_>>();
    assert_eq!((numbers(&run), heir.slot()), (vec![0, 4, 2, 3, 5], 1));
    run.world.remove(own).unwrap();
    run.save(folder.path("run")).unwrap();
    let mut run = Run::resume(None, folder.path("run")).unwrap();
    assert_eq!([run.number(Scene::id(1)), run.number(own)], [1, 2]);
    run.step().unwrap();
    assert_eq!(numbers(&run), [0, 4, 6, 3, 5]);
}

#[test]
fn saved_run_keeps_the_note_and_the_script_apart() {
    let (folder, text) = (Folder::new(), format!("{CRATE_ON_FLOOR}remove_at = 0.1"));
    let mut run = Scene::from_toml(&text).unwrap().start(None).unwrap();
    run.world.set_note("mine");
    run.save(folder.path("run")).unwrap();
    // A plain world passes the script on, whatever becomes of its note.
    let mut world = World::resume(None, folder.path("run")).unwrap();
    assert_eq!([run.world.note(), world.note()], [b"mine"; 2]);
    world.set_note("changed");
    world.save(folder.path("run")).unwrap();
    let mut run = Run::resume(None, folder.path("run")).unwrap();
    (0..10).for_each(|_| run.step().unwrap());
    assert_eq!((run.world.note(), run.world.len()), (&b"changed"[..], 1));
}

/// `states.csv` has what release 0.1.0 read from `version-1.jostle`, and what it had 60 steps later.
#[test]
fn runs_that_each_version_saved_on_a_gpu_open_whole() {
    let (folder, fixtures) =
        (Folder::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/plant"));
    for name in ["version-1.jostle", "version-2.jostle", "version-3.jostle", "version-4.jostle", "states.csv"] {
        std::fs::copy(fixtures.join(name), folder.path(name)).unwrap();
    }
    let expected = folder.rows("states.csv");
    for (version, backend) in (1..=4).flat_map(|version| [(version, "gpu"), (version, "cpu")]) {
        let resume = format!("run --resume version-{version}.jostle --backend {backend}");
        let start = folder.summary(&format!("{resume} --steps 1"));
        assert_eq!(start["bodies"].as_u64().unwrap() - start["awake_bodies"].as_u64().unwrap(), 5, "{start}");
        let summary = folder.summary(&format!("{resume} --steps 60 --out out.csv"));
        assert_eq!((&summary["emitted"], &summary["sinks"][0]["count"]), (&35.into(), &26.into()));
        let found = folder.rows("out.csv");
        assert_eq!(found.len(), expected.len());
        for (one, other) in found.iter().zip(&expected) {
            // At first it is every bit of the state. Later it is the number and the place.
            let (columns, margin) = if one[0] == 150.0 { (other.len(), 1e-6) } else { (6, 0.05) };
            assert!(
                one.iter().zip(other).take(columns).all(|(one, other)| (one - other).abs() <= margin),
                "{one:?} {other:?}"
            );
        }
    }
}

/// A crate of 100 t lay on one of 1 kg for 40 steps, with a limit that no effort could keep.
#[test]
fn second_version_keeps_the_limit_and_the_effort() {
    let mut world = jostle::World::from_bytes(None, include_bytes!("../fixtures/loaded-version-2.jostle")).unwrap();
    assert!(world.settings().overlap_limit() == Some(1e-8) && world.excess_overlap().is_some());
    // That limit would call for the most by itself. It had 256 substeps, and was lent nine times its inertia.
    world.set_settings(world.settings().clone().with_overlap_limit(1.0)).unwrap();
    world.step().unwrap();
    assert_eq!(world.report().substeps, 768);
}
