use jostle::scene::Scene;

use crate::support::*;

#[test]
fn toml_json_and_encodings_give_the_same_scene() {
    let folder = Folder::new();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CRATE_ON_FLOOR}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let json = serde_json::to_vec(&toml::from_str::<toml::Value>(CRATE_ON_FLOOR).unwrap()).unwrap();
    for (name, content) in [
        ("a.json", json),
        ("a.toml", format!("\u{feff}{}", CRATE_ON_FLOOR.replace('\n', "\r\n")).into_bytes()),
        ("b.toml", utf16(u16::to_le_bytes)),
        ("c.toml", utf16(u16::to_be_bytes)),
        ("D.TOML", CRATE_ON_FLOOR.replace("\"box\"", "\"BOX\"").into_bytes()),
    ] {
        folder.write(name, content);
        assert_eq!(
            Scene::load(folder.path(name)).unwrap().bodies,
            Scene::from_toml(CRATE_ON_FLOOR).unwrap().bodies,
            "{name}"
        );
    }
}

#[test]
fn defaults_and_grids() {
    let text = "defaults = { shape = 'sphere', radius = 0.5, mass = 3 }\n\
                bodies = [{ position = [1, 1, 1], grid = { count = [2, 3, 2], spacing = [10, 20, 30] } }, { density = 1 }]";
    let bodies = Scene::from_toml(text).unwrap().bodies;
    assert_eq!(bodies.len(), 13);
    assert_eq!([1, 2, 4].map(|index| bodies[index].position()), [[11.0, 1.0, 1.0], [1.0, 1.0, 31.0], [1.0, 21.0, 1.0]]);
    assert_eq!(bodies[0].mass(), 3.0);
    assert!((bodies[12].mass() - std::f64::consts::FRAC_PI_6).abs() < 1e-9);
}

#[test]
fn mistakes_are_named_with_their_line_and_spoil_no_output() {
    let folder = Folder::new();
    folder.write("out.csv", "earlier");
    for (from, to, words) in [
        ("position", "positon", &["line 10", "did you mean `position`"][..]),
        ("[0, 1, 0]", "[0, 1]", &["line 10", "3 numbers"]),
        ("[0, 1, 0]", "[0, inf, 0]", &["line 10", "bodies[1].position", "Äpfel"]),
        ("\"box\"", "\"boks\"", &["line 8", "did you mean `box`"]),
        ("kind = \"static\"", "", &["plane"]),
        (CRATE_ON_FLOOR, "\n", &["is empty"]),
        ("[0, 1, 0]", "[0, 1, 0]\ngrid = { count = [9e9, 9e9, 9e9], spacing = [1, 1, 1] }", &["line 11", "limit"]),
        ("\n[[bodies]]\nkind", "version = 7\n[[bodies]]\nfuture = 1\nkind", &["version 7"]),
    ] {
        folder.write("bad.toml", CRATE_ON_FLOOR.replace(from, to));
        folder.fails("run bad.toml --steps 1 --out out.csv", 2, &[words, &["bad.toml"]].concat());
    }
    folder.write("deep.json", "[".repeat(200_000));
    folder.fails("run deep.json --steps 1 --out out.csv", 2, &["deep.json"]);
    folder.fails("run absent.toml --steps 1 --out out.csv", 2, &["absent.toml", "cannot be read"]);
    assert_eq!(folder.read("out.csv"), "earlier");
}

#[test]
fn small_bodies_need_no_warning() {
    let folder = Folder::new();
    let grain = "[[bodies]]\nshape = 'sphere'\nradius = 0.0005\nposition = [0, 0.0005, 0]";
    folder.write("sand.toml", format!("{grain}\n[[bodies]]\nshape = 'plane'\nkind = 'static'"));
    let summary = folder.summary("run sand.toml --steps 30 --backend cpu");
    assert_eq!(summary["warnings"], serde_json::json!([]));
    assert!(summary["max_penetration"].as_f64().unwrap() < 0.05 * 0.001, "{summary}");
}
