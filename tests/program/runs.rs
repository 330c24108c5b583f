//! Runs that are restarted, resumed or fail lose nothing.

use jostle::scene::Scene;

use crate::support::*;

const GATE: &str = "[[bodies]]\nname = 'gate'\nkind = 'static'\nshape = 'mesh'\nfile = 'gate.obj'\nremove_at = 0.5\nwall_map = true\n\
    [[bodies]]\nname = 'balls'\nshape = 'sphere'\nradius = 0.2\nmass = 50\nposition = [0, 0.2, 0]\ngrid = { count = [2, 1, 1], spacing = [0.5, 1, 1] }";

fn with_gate() -> Folder {
    let folder = Folder::new();
    folder.write("gate.obj", "v -2 0 -2\nv 2 0 -2\nv 0 0 2\nf 1 2 3");
    folder.write("a.toml", GATE);
    folder
}

fn column(folder: &Folder, file: &str, name: &str) -> Vec<f64> {
    let place = folder.read(file).lines().next().unwrap().split(',').position(|own| own == name).unwrap();
    folder.rows(file).iter().map(|row| row[place]).collect()
}

#[test]
fn removed_mesh_keeps_its_last_loads_and_its_map() {
    let folder = with_gate();
    for backend in ["gpu", "cpu"] {
        folder.run(&format!("run a.toml --steps 40 --log log.csv --out a.pvd --backend {backend}"));
        for (name, sign) in [("load_y_N[gate]", -1.0), ("load_y_N[balls]", 1.0)] {
            let loads = column(&folder, "log.csv", name);
            assert!((loads[3] - sign * 981.0).abs() < 1.0 && loads[4] == 0.0, "{loads:?}");
        }
        assert!(
            folder.read("a.pvd").contains("removed_00000040.vtu")
                && folder.path("a_steps/removed_00000040.vtu").exists()
        );
    }
    let mut run = Scene::load(folder.path("a.toml")).unwrap().start(None).unwrap();
    run.advance(40).unwrap();
    let (_, map) = run.removed_wall_map(Scene::id(0)).unwrap();
    assert!((map.pressure[0] * 8.0 / 981.0 - 1.0).abs() < 0.01, "{map:?}");
}

#[test]
fn states_bring_back_each_size_and_each_entry() {
    let folder = Folder::new();
    let shapes = [
        "shape = 'clump'\nballs = [[0, 0, 0, 0.1], [0.1, 0, 0, 0.1]]",
        "shape = 'clump'\nballs = [[0, 0, 0, 0.1]]",
        "shape = 'hull'\npoints = [[0, 0, 0], [0.2, 0, 0], [0, 0.2, 0], [0, 0, 0.2]]",
    ];
    let scene = |more: &str| shapes.map(|shape| format!("[[bodies]]\n{shape}\n{more}\n")).concat();
    folder.write(
        "first.toml",
        scene("density = 3000\nfill = { half_extents = [2, 2, 2], count = 5, sizes = [0.5, 1.5] }"),
    );
    folder.run("run first.toml --steps 0 --backend cpu --out states.csv");
    folder.write("second.toml", scene("table = 'states.csv'"));
    let [first, second] = ["first.toml", "second.toml"].map(|name| Scene::load(folder.path(name)).unwrap().bodies);
    assert_eq!(first.len(), second.len());
    for (one, other) in first.iter().zip(&second) {
        assert!(
            (one.shape().outer_radius() / other.shape().outer_radius() - 1.0).abs() < 1e-5
                && (one.mass() / other.mass() - 1.0).abs() < 1e-5
        );
    }
    // Older states have no volumes.
    folder.write(
        "states.csv",
        folder.read("states.csv").lines().map(|line| line.rsplit_once(',').unwrap().0).collect::<Vec<_>>().join("\n"),
    );
    folder.fails("run second.toml --steps 0 --backend cpu", 2, &["no `volume`"]);
}

#[test]
fn run_that_ended_empty_starts_no_other() {
    let folder = Folder::new();
    folder.write("first.toml", format!("{CRATE_ON_FLOOR}remove_at = 0.1"));
    folder.run("run first.toml --steps 9 --backend cpu --out states.csv");
    folder.write("second.toml", "[[bodies]]\ntable = 'states.csv'");
    folder.fails("run second.toml --steps 0 --backend cpu", 2, &["no bodies left at its last step, 9"]);
}

#[test]
fn resumed_run_goes_on_with_its_files() {
    let [whole, legs] = [with_gate(), with_gate()];
    let flags =
        "--backend cpu --every 5 --log log.csv --out a.csv --contacts c.csv --out a.pvd --out a.npz --save world";
    whole.run(&format!("run a.toml --steps 25 {flags}"));
    legs.run(&format!("run a.toml --steps 10 {flags}"));
    let archive = std::fs::read(legs.path("a.npz")).unwrap();
    legs.run(&format!("run --resume world --steps 15 {flags}"));
    for name in ["log.csv", "a.csv", "c.csv", "a.pvd"] {
        assert_eq!(legs.read(name), whole.read(name), "{name}");
    }
    assert_eq!(legs.path("a_steps").read_dir().unwrap().count(), whole.path("a_steps").read_dir().unwrap().count());
    assert_eq!(std::fs::read(legs.path("a.earlier.npz")).unwrap(), archive);

    legs.write("table.csv", "x,y\n0,1");
    for flag in ["--out table.csv", "--log table.csv", "--save a.toml", "--save gate.obj"] {
        legs.fails(&format!("run --resume world --steps 1 --backend cpu {flag}"), 2, &["written over"]);
    }
}

#[test]
fn output_that_cannot_be_written_is_found_before_the_first_step() {
    let folder = with_gate();
    folder.write("film_steps", "mine");
    std::fs::create_dir(folder.path("a.csv-metadata.json")).unwrap();
    for (flag, name) in [
        ("--out film.pvd", "film_steps"),
        ("--contacts film.vtu", "film_steps"),
        ("--out a.csv", "a.csv-metadata.json"),
    ] {
        folder.fails(&format!("run a.toml --steps 99999999999 --backend cpu {flag}"), 1, &[name]);
    }
}

#[test]
fn failed_run_keeps_its_work_beside_earlier_files() {
    let folder = Folder::new();
    let crowd = "[[bodies]]\nshape = 'sphere'\nradius = 0.1\ngrid = { count = [2100, 1, 1], spacing = [0, 0, 0] }\ninsert_at = 0.25";
    folder.write("a.toml", format!("{CRATE_ON_FLOOR}{crowd}"));
    folder.write("log.csv", "earlier");
    folder.write("a.pvd", "earlier");
    folder.fails(
        "run a.toml --steps 30 --backend cpu --save world --log log.csv --out a.pvd",
        1,
        &["kept log.partial.csv, up to step 15"],
    );
    assert_eq!([folder.read("log.csv"), folder.read("a.pvd")], ["earlier"; 2]);
    assert_eq!(column(&folder, "log.partial.csv", "step"), [0.0, 10.0, 15.0]);
    assert!(folder.path("a.partial/a.pvd").exists() && folder.path("a.partial/a_steps/bodies_00000015.vtu").exists());
    let summary = folder.summary("run --resume world --steps 0 --backend cpu");
    assert!(summary["steps"] == 15 && summary["contacts"].is_null(), "{summary}");
}

#[test]
#[cfg(unix)]
fn odd_names_are_encoded() {
    let folder = with_gate();
    let mut command = folder.command("run a.toml --steps 0 --backend cpu");
    assert!(command.args(["--out", "50% #1 ä.csv", "--out", "a\u{1}&.pvd"]).output().unwrap().status.success());
    assert!(folder.read("50% #1 ä.csv-metadata.json").contains("\"50%25%20%231%20%C3%A4.csv\""));
    assert!(
        folder.read("a\u{1}&.pvd").contains("\"a_&#38;_steps/bodies_00000000.vtu\"")
            && folder.path("a_&_steps").is_dir()
    );
}

#[test]
fn usd_keeps_its_precision_far_from_the_origin() {
    let folder = Folder::new();
    folder.write("a.toml", CRATE_ON_FLOOR.replace("[0, 1, 0]", "[5400000.125, 1, 0]"));
    folder.run("run a.toml --steps 0 --backend cpu --out a.usda");
    let text = folder.read("a.usda");
    assert!(text.contains("0: (5400064, 0, 0),") && text.contains("0: [(-63.875, 1.0, 0.0)],"), "{text}");
}

#[test]
fn shorter_film_leaves_no_frames_of_the_longer() {
    let folder = with_gate();
    folder.write("a_2024.png", "mine");
    for steps in [3, 1] {
        folder.run(&format!("render a.toml --steps {steps} --every 1 --size 32x32 --out a.png"));
    }
    assert_eq!(
        [1, 2, 3, 2024].map(|number| folder.path(&format!("a_{number:04}.png")).exists()),
        [true, false, false, true]
    );
}
