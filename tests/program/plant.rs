//! What a bulk-solids engineer puts into a scene, and takes out.

use std::collections::HashMap;

use glam::DVec3;
use jostle::Shape;
use jostle::scene::{Run, Scene};

use crate::support::*;

/// A square tube along z, 0.1 m wide and 0.3 m high, with a floor.
const BIN: &str =
    "v -.05 -.05 0\nv .05 -.05 0\nv .05 .05 0\nv -.05 .05 0\nv -.05 -.05 .3\nv .05 -.05 .3\nv .05 .05 .3\nv -.05 .05 .3
f 1 2 3 4\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

const PLANT: &str = r#"
[settings]
up = "z"
time_step = 0.001
periodic = { y = [-0.2, 0.2] }

[[pairs]]
materials = ["ore", "steel"]
friction = 0.3
restitution = 0.2

[[pairs]]
materials = ["ore", "ore"]
bridge = { surface_tension = 0.07, volume = 1e-10 }

[[bodies]]
name = "bin"
kind = "kinematic"
shape = "mesh"
file = "bin.obj"
longest_edge = 0.05
material = "steel"
wall_map_from = 0.02
motion = [{ amplitude = [0.001, 0, 0], frequency = 20 }]

[[bodies]]
name = "ore"
shape = "clump"
file = "ore.csv"
material = "ore"
position = [0, 0, 0.05]
fill = { half_extents = [0.1, 0.1, 0.05], count = 60, inside = "bin", sieve = [[0.006, 0.4], [0.012, 0.6]] }

[[bodies]]
shape = "sphere"
material = "ore"
position = [0, 0, 0.15]
linear_velocity = [0, 0, -1]
emit = { radius = 0.04, half_height = 0.01, mass_rate = 0.05, sieve = [[0.005, 0.5], [0.008, 0.5]] }

[[bodies]]
name = "lump"
shape = "sphere"
radius = 0.01
position = [0.02, 0, 0.03]
insert_at = 0.1
remove_at = 0.19
"#;

fn plant() -> Folder {
    let folder = Folder::new();
    folder.write("bin.obj", BIN);
    folder.write("ore.csv", "x (mm);y (mm);z (mm);Diameter (mm)\r\n-0,5;0;0;2\r\n0,5;0;0;2\r\n");
    folder.write("plant.toml", PLANT);
    folder
}

/// The rows of a step, by the columns' names.
fn table(folder: &Folder, name: &str, step: f64) -> Vec<HashMap<String, f64>> {
    let header: Vec<_> = folder.read(name).lines().next().unwrap().split(',').map(str::to_owned).collect();
    folder
        .rows(name)
        .into_iter()
        .filter(|row| row[0] == step)
        .map(|row| header.iter().cloned().zip(row).collect())
        .collect()
}

fn mass_of<'a>(rows: impl IntoIterator<Item = &'a HashMap<String, f64>>) -> f64 {
    rows.into_iter().map(|row| row["mass"]).sum()
}

#[test]
fn plant_resumes_to_the_same_bits_and_files() {
    let folder = plant();
    for backend in ["gpu", "cpu"] {
        let outputs = |name: &str| {
            format!("--out {name}.csv --out {name}.pvd --contacts {name}-contacts.csv --backend {backend}")
        };
        let whole = folder.summary(&format!("run plant.toml --steps 150 {}", outputs("whole")));
        folder.run(&format!("run plant.toml --steps 70 --save half.jostle --backend {backend}"));
        let resumed = folder.summary(&format!("run --resume half.jostle --steps 80 {}", outputs("resumed")));
        assert_eq!((&whole["state_hash"], &whole["warnings"]), (&resumed["state_hash"], &serde_json::json!([])));
        for ending in [".csv", "-contacts.csv"] {
            let [whole, resumed] = ["whole", "resumed"].map(|name| table(&folder, &format!("{name}{ending}"), 150.0));
            assert!(whole == resumed && whole.len() > 30);
        }
        let [whole, resumed] = ["whole", "resumed"]
            .map(|name| std::fs::read(folder.path(&format!("{name}_steps/scenery_00000150.vtu"))).unwrap());
        assert!(whole == resumed && String::from_utf8_lossy(&whole).contains(r#"Name="wear""#));
    }
}

#[test]
fn body_enters_and_leaves_on_time_and_is_logged() {
    let folder = plant();
    folder.run("run plant.toml --steps 200 --every 10 --out states.csv --log log.csv --backend cpu");
    let is_there = |step: f64| table(&folder, "states.csv", step).iter().any(|row| row["entry"] == 3.0);
    assert_eq!([90.0, 100.0, 180.0, 190.0].map(is_there), [false, true, true, false]);
    let load = |step: f64| table(&folder, "log.csv", step)[0]["load_z_N[lump]"];
    assert!(load(100.0) == 0.0 && (11..19).any(|row| load(f64::from(10 * row)) > 0.0));
}

#[test]
fn feed_keeps_its_mass_rate_and_its_sieve() {
    let folder = plant();
    let emitter =
        "half_extents = [0.1, 0.02, 0.1], mass_rate = 0.2, sieve = [[0.004, 0.25], [0.006, 0.35], [0.01, 0.4]]";
    for shape in ["shape = 'sphere'", "shape = 'clump'\nfile = 'ore.csv'"] {
        folder
            .write("feed.toml", format!("[settings]\ntime_step = 0.001\n[[bodies]]\n{shape}\nemit = {{ {emitter} }}"));
        assert_eq!(folder.summary("run feed.toml --steps 400 --out feed.csv")["warnings"], serde_json::json!([]));
        let rows = table(&folder, "feed.csv", 400.0);
        for (diameter, share) in [(0.004f64, 0.25), (0.006, 0.35), (0.01, 0.4)] {
            let each = 1000.0 * std::f64::consts::FRAC_PI_6 * diameter.powi(3);
            let class: Vec<_> = rows.iter().filter(|row| (row["mass"] / each - 1.0).abs() < 1e-3).collect();
            assert!((mass_of(class) - 0.08 * share).abs() < 1.01 * each, "{shape} at {diameter}");
        }
    }
}

#[test]
fn starved_emitter_gives_its_numbers() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "[[bodies]]\nshape = 'sphere'\nradius = 0.5\nemit = { half_extents = [1, 1, 1], rate = 1000 }",
    );
    let summary = folder.summary("run a.toml --steps 60");
    let warning = summary["warnings"][0].as_str().unwrap();
    assert!(
        warning.contains("bodies[0].emit") && warning.contains(&format!("{} of the 1000", summary["emitted"])),
        "{warning}"
    );
}

#[test]
fn fill_is_mixed_and_keeps_out_of_thick_walls() {
    let folder = Folder::new();
    // A closed solid: a square tube with walls 15 mm thick around a bore of 0.1 m.
    let ring = |half: f64, y: f64| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| format!("v {} {y} {}\n", x * half, z * half))
    };
    let corners = [ring(0.05, 0.0), ring(0.065, 0.0), ring(0.065, 0.3), ring(0.05, 0.3)].concat().concat();
    let face = |index: u32| {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| (index / 4 + up) % 4 * 4 + (index + on) % 4 + 1);
        format!("f {a} {b} {c} {d}\n")
    };
    folder.write("tube.obj", corners + &(0..16).map(face).collect::<String>());
    let fill = "half_extents = [0.1, 0.1, 0.1], mass = 0.2, inside = 'tube', sieve = [[0.003, 0.3], [0.008, 0.7]]";
    let tube = "name = 'tube'\nkind = 'static'\nshape = 'mesh'\nfile = 'tube.obj'";
    folder.write(
        "a.toml",
        format!("[[bodies]]\n{tube}\n[[bodies]]\nshape = 'sphere'\nposition = [0, 0.11, 0]\nfill = {{ {fill} }}"),
    );
    let summary = folder.summary("run a.toml --steps 0 --out a.csv --backend cpu");
    let rows = table(&folder, "a.csv", 0.0);
    assert!(summary["max_penetration"] == 0.0 && (mass_of(&rows) - 0.2).abs() < 0.001);
    assert!(rows.iter().all(|row| row["x"].abs().max(row["z"].abs()) < 0.05));
    let middle = rows.iter().map(|row| row["y"] * row["mass"]).sum::<f64>() / 0.2;
    let lower = || rows.iter().filter(|row| row["y"] < middle);
    assert!((mass_of(lower().filter(|row| row["radius"] < 0.002)) / mass_of(lower()) - 0.3).abs() < 0.03);
}

#[test]
fn z_is_up_in_the_scene_its_files_and_its_pictures() {
    let folder = Folder::new();
    let fill = "fill = { radius = 2, half_height = 4, count = 8 }";
    let scene = format!(
        "[[bodies]]\nkind = 'static'\nshape = 'plane'\n[[bodies]]\nshape = 'sphere'\nradius = 0.5\nposition = [0, 0, 4]\n{fill}"
    );
    folder.write("a.toml", scene);
    folder.run("run a.toml --set settings.up=z --steps 60 --out a.csv --out a.usda");
    assert!(table(&folder, "a.csv", 0.0).iter().all(|row| row["z"] < 1.7 && row["x"].hypot(row["y"]) <= 1.5));
    assert!(table(&folder, "a.csv", 60.0).iter().all(|row| row["z"] > 0.49));
    assert!(
        folder.read("a.usda").contains(r#"upAxis = "Z""#) && folder.read("a.csv-metadata.json").contains("z is up")
    );
    folder.run("render a.toml --set settings.up=z --eye 0,-20,1 --target 0,0,1 --size 64x64 --out a.png");
    let (width, pixels) = folder.picture("a.png");
    let blueness = |row: usize| i32::from(pixels[row * width][2]) - i32::from(pixels[row * width][0]);
    assert!(blueness(0) > 40 && blueness(63).abs() < 20);
}

#[test]
fn picture_shows_where_a_wall_is_pressed() {
    let folder = plant();
    let said = folder.run(
        "render plant.toml --steps 60 --colour pressure --eye 0,0.01,0.5 --target 0,0,0 --size 160x160 --out a.png",
    );
    assert!(said.contains(" Pa ") && folder.picture("a.png").1.iter().any(is_warm));
    folder.fails("render cradle --colour wear --out b.png", 2, &["meshes"]);
}

#[test]
fn set_replaces_keys_by_name_and_by_index() {
    let folder = Folder::new();
    folder.write("a.toml", CRATE_ON_FLOOR.replace("Kiste für Äpfel", "crate.1"));
    let bodies = serde_json::json!([{ "kind": "static", "shape": "plane", "name": null },
        { "name": "crate.1", "shape": "box", "half_extents": [0.5, 0.5, 0.5], "position": [0, 1, 0] }]);
    folder.write("a.json", serde_json::json!({ "bodies": bodies }).to_string());
    for scene in ["a.toml", "a.json"] {
        let sets = "--set bodies.crate.1.mass=7 --set bodies[1].position=[2,3,4] --set bodies.1.position.1=5 --set defaults.world=2";
        folder.run(&format!("run {scene} --steps 0 --out a.csv --backend cpu {sets} --set bodies.1.kind=dynamic"));
        let row = &table(&folder, "a.csv", 0.0)[0];
        assert_eq!(["mass", "x", "y", "entry", "world"].map(|name| row[name]), [7.0, 2.0, 5.0, 1.0, 2.0]);
    }
    assert_eq!(folder.summary("run cradle --steps 1 --backend cpu --set settings.substeps=9")["substeps"], 9);
    for (set, words) in [
        ("bodies.crat.mass=1", &["crat", "did you mean `crate.1`"][..]),
        ("bodies.1.frction=1", &["did you mean `friction`"]),
        ("bodies.1.friction=-1", &["bodies[1].friction", "as it was set"]),
        ("bodies.7.mass=1", &["2 entries"]),
        ("settings.substeps=many", &["settings.substeps", "many"]),
        ("substeps", &["KEY=VALUE"]),
    ] {
        folder.fails(&format!("run a.toml --steps 0 --set {set}"), 2, words);
    }
    folder.fails("run cradle --steps 0 --set defaults.friction=1", 2, &["built-in"]);
}

#[test]
fn table_takes_diameters_and_worlds() {
    let folder = Folder::new();
    folder.write("a.csv", "x,diameter (mm),world\n0,500,3\n");
    folder.write("a.toml", "[[bodies]]\ntable = 'a.csv'");
    folder.run("run a.toml --steps 0 --out b.csv --backend cpu");
    assert_eq!(["radius", "world"].map(|name| table(&folder, "b.csv", 0.0)[0][name]), [0.25, 3.0]);
    folder.write("a.csv", "radius,diameter\n1,2\n");
    folder.fails("run a.toml --steps 0", 2, &["twice"]);
}

#[test]
fn mistake_gets_its_key_and_its_line() {
    let folder = plant();
    for (sound, broken, words) in [
        (r#"["ore", "steel"]"#, r#"["ore", "stel"]"#, &["pairs[0].materials", "did you mean `steel`"][..]),
        (r#"["ore", "ore"]"#, r#"["steel", "ore"]"#, &["pairs[1].materials", "earlier pair"]),
        ("volume = 1e-10", "volume = 0", &["pairs[1].bridge.volume"]),
        ("[0.012, 0.6]", "[0.012, 0.5]", &["bodies[1].fill.sieve", "0.9"]),
        (r#"inside = "bin""#, r#"inside = "bun""#, &["bodies[1].fill.inside", "did you mean `bin`"]),
        ("count = 60", "count = 60000", &["bodies[1].fill", "60000", "room for"]),
        ("[-0.2, 0.2]", "[-0.02, 0.02]", &["settings.periodic", "4.000e-2 m"]),
        (", frequency = 20", "", &["bodies[0].motion", "`frequency` is missing"]),
        ("longest_edge = 0.05", "longest_edge = 1e-5", &["bodies[0].longest_edge", "limit"]),
        ("remove_at = 0.19", "remove_at = 0.05", &["bodies[3].remove_at"]),
        ("insert_at = 0.1", "wall_map = true", &["bodies[3].wall_map", "mesh"]),
        (r#"up = "z""#, r#"up = "x""#, &["settings.up"]),
    ] {
        folder.write("bad.toml", PLANT.replace(sound, broken));
        let line = format!("line {},", PLANT.lines().position(|line| line.contains(sound)).unwrap() + 1);
        folder.fails("run bad.toml --steps 0 --backend cpu", 2, &[words, &[&line]].concat());
    }
    folder.write("ore.csv", "x,y,z,r\n0,0,0,1\n0,0,1,\n");
    folder.fails("run plant.toml --steps 0", 2, &["ore.csv", "line 3", "`r`"]);
}

/// The fixture is `PLANT` after 70 steps on the reference.
#[test]
fn saved_plant_opens_whole() {
    let folder = plant();
    folder.write("saved.jostle", include_bytes!("../fixtures/bulk-version-3.jostle"));
    let mut opened = Run::resume(None, folder.path("saved.jostle")).unwrap();
    let mut fresh = Scene::load(folder.path("plant.toml")).unwrap().start(None).unwrap();
    fresh.advance(70).unwrap();
    assert!(opened.world.settings() == fresh.world.settings());
    for ((id, stored), (fresh_id, made)) in opened.world.bodies().zip(fresh.world.bodies()).take(61) {
        // A clump keeps the measures that it was stored with, which were summed along other columns than today's.
        let mut stored = stored.clone();
        if let Shape::Compound(clump) = stored.shape() {
            let (radius, shift) =
                (made.shape().outer_radius(), DVec3::from(stored.position()).distance(made.position().into()));
            assert!(
                clump.is_clump()
                    && (stored.mass() / made.mass() - 1.0).abs() < 1e-3
                    && shift < 1e-3 * f64::from(radius)
            );
            assert!((stored.shape().outer_radius() / radius - 1.0).abs() < 1e-3);
            stored = stored.with_shape(made.shape().clone()).with_precise_position(made.position());
        }
        assert_eq!((id, &stored), (fresh_id, made));
    }
    let [opened, fresh] = [&mut opened, &mut fresh].map(|run| {
        run.advance(40).unwrap();
        let (map, lump) = (run.world.read_wall_map(Scene::id(0)).wait().unwrap(), run.names().last().unwrap().1[0]);
        let deck = run.world.read_state(Scene::id(0)).wait().unwrap().precise_position[0];
        [
            map.duration,
            map.pressure.iter().sum::<f32>().into(),
            deck,
            run.entry(lump).unwrap() as f64,
            run.emitted() as f64,
        ]
    });
    assert!(
        opened.into_iter().zip(fresh).all(|(one, other)| (one / other - 1.0).abs() < 0.1),
        "{opened:?} against {fresh:?}"
    );
}
