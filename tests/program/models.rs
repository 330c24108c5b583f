//! glTF files, height maps, and the keys of effects.

use std::path::Path;

use base64::Engine;
use glam::Vec3;
use jostle::scene::{Reader, Scene, SceneError};
use jostle::{Look, Shape};
use serde_json::{Value, json};

use crate::support::*;

/// A square's corners, the indices of a strip and of a sparse corner, that corner, and two shifts.
fn buffer() -> Vec<u8> {
    let square = [-1.0f32, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0, 1.0];
    let rest = [2.0f32, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 5.0, 0.0];
    [bytemuck::cast_slice(&square), &[0u8, 1, 2, 3][..], bytemuck::cast_slice(&rest)].concat()
}

fn document() -> Value {
    let vectors = |view: u32, offset: u32, count: u32| json!({"bufferView": view, "byteOffset": offset, "componentType": 5126, "count": count, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]});
    let mut sparse = vectors(0, 0, 4);
    sparse["sparse"] = json!({"count": 1, "indices": {"bufferView": 1, "byteOffset": 3, "componentType": 5121}, "values": {"bufferView": 2}});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 3]}],
        "nodes": [
            {"name": "floor", "mesh": 0, "scale": [9, 1, 9]},
            {"name": "rack", "children": [2], "translation": [0, 1, 0], "scale": [-1, 2, 1]},
            {"name": "shelf", "mesh": 1, "translation": [3, 0.5, 0]},
            {"name": "copies", "mesh": 0, "translation": [0, 10, 0], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}}},
        ],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 1}]},
            {"primitives": [{"attributes": {"POSITION": 1}, "indices": 2, "mode": 5, "material": 0}]},
        ],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}}],
        "accessors": [vectors(0, 0, 4), sparse, {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"}, vectors(2, 12, 2)],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 4}, {"buffer": 0, "byteOffset": 52, "byteLength": 36}],
        "buffers": [{"byteLength": 88, "uri": "my%20room.bin"}],
    })
}

/// A scene of one static body, with `model` as the file `name` in a folder.
fn read(name: &str, model: impl Into<Vec<u8>>, keys: &str, more: &str) -> Result<Scene, SceneError> {
    let scene = format!("{more}\n[[bodies]]\nkind = 'static'\nfile = 'art/{name}'\n{keys}");
    let reader = Reader::default().with_file("a.toml", scene).with_file(format!("art/{name}"), model);
    reader.with_file("art/my room.bin", buffer()).load("a.toml")
}

fn look(model: &Value, keys: &str, more: &str) -> Result<Look, SceneError> {
    Ok(read("a.gltf", model.to_string(), &format!("shape = 'mesh'\n{keys}"), more)?.bodies[0].look().unwrap().clone())
}

/// Its area along its normals, and its centroid.
fn measure(look: &Look) -> (Vec3, Vec3) {
    let parts = look
        .triangles()
        .map(|corners| corners.map(Vec3::from))
        .map(|[a, b, c]| (0.5 * (b - a).cross(c - a), (a + b + c) / 3.0));
    let (area, moment) =
        parts.fold((Vec3::ZERO, Vec3::ZERO), |sums, (area, centre)| (sums.0 + area, sums.1 + centre * area.length()));
    (area, moment / area.length())
}

#[test]
fn nodes_are_placed_mirrored_and_instanced() {
    assert_eq!(measure(&look(&document(), "", "").unwrap()).0, Vec3::Y * (324.0 + 5.0 + 8.0));
    let shelf = look(&document(), "node = 'shelf'", "").unwrap();
    assert!(
        measure(&shelf).0 == Vec3::Y * 5.0
            && measure(&shelf).1.abs_diff_eq(Vec3::new(-3.0 - 4.0 / 15.0, 2.0, 1.0 / 15.0), 1e-5)
    );
    assert_eq!(shelf.primitives()[0].base_colour, [1.0, 0.5, 0.0]);
    let (area, centre) = measure(&look(&document(), "node = 'copies'\nscale = 2", "settings.up = 'z'").unwrap());
    assert!(area.abs_diff_eq(Vec3::Z * 32.0, 1e-4) && centre.abs_diff_eq(Vec3::Z * 25.0, 1e-4), "{area} {centre}");
}

#[test]
fn containers_and_encodings_agree() {
    let (wanted, mut within) = (look(&document(), "", "").unwrap(), document());
    within["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(buffer()))
            .into();
    let marked = format!("\u{feff}{within:#}").replace('\n', "\r\n");
    within["buffers"][0] = json!({"byteLength": 88});
    let text = format!("{:4096}", within.to_string());
    let words = |words: [u32; 2]| words.map(u32::to_le_bytes).concat();
    let binary = [
        &b"glTF"[..],
        &words([2, 4212]),
        &words([4096, 0x4e4f_534a]),
        text.as_bytes(),
        &words([88, 0x4e_4942]),
        &buffer(),
    ]
    .concat();
    for (name, bytes) in [("a.gltf", marked.into_bytes()), ("A.GLB", binary.clone())] {
        assert_eq!(read(name, bytes, "shape = 'mesh'", "").unwrap().bodies[0].look(), Some(&wanted));
    }
    assert!((0..binary.len()).step_by(7).all(|length| read("a.glb", &binary[..length], "shape = 'hull'", "").is_err()));
}

#[test]
fn fault_in_a_model_is_named() {
    let faults = [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        ("/buffers/0/uri", json!("https://example.com/a.bin"), "files beside it"),
        ("/buffers/0/uri", json!("/a.bin"), "files beside it"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/buffers/0/byteLength", json!(89), "88 bytes of 89"),
        ("/accessors/0/count", json!(5), "accessor 0"),
        ("/accessors/0/count", json!(4_000_000_000u32), "limit of 2000000 triangles"),
        ("/nodes/1/children", json!([1, 2]), "twice"),
        ("/scenes/0/nodes", json!([]), "has no triangles"),
    ];
    for (place, value, words) in faults {
        let mut model = document();
        model["extensionsRequired"] = json!([]);
        *model.pointer_mut(place).unwrap() = value;
        let error = look(&model, "", "").unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("a.gltf"), "{error}");
    }
    assert!(look(&document(), "node = 'shelve'", "").unwrap_err().cause.contains("shelf"));
}

fn places(value: &Value, path: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(keys) => keys.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect(),
        _ => Vec::new(),
    };
    inner.into_iter().flat_map(|(key, value)| places(value, format!("{path}/{key}"))).chain([path.clone()]).collect()
}

/// Each value in turn is replaced, in the made-up file and in one that Blender wrote.
#[test]
fn no_damage_to_a_model_panics() {
    let mug = include_bytes!("../../scenes/demolition/mug.glb");
    let (text, rest) = mug[20..].split_at(u32::from_le_bytes(*mug[12..].first_chunk().unwrap()) as usize);
    let mut mug: Value = serde_json::from_slice(text).unwrap();
    mug["buffers"][0]["uri"] =
        format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&rest[8..])).into();
    assert!(look(&mug, "", "").unwrap().primitives()[0].texture.is_some());
    let values = [
        json!(0),
        json!(1),
        json!(3),
        json!(5120),
        json!(5126),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(1e39),
        json!("VEC4"),
        json!(null),
        json!([]),
        json!({}),
    ];
    let mut refusals = 0;
    for model in [document(), mug] {
        for (place, value) in
            places(&model, String::new()).iter().flat_map(|place| values.iter().map(move |value| (place, value)))
        {
            let mut damaged = model.clone();
            *damaged.pointer_mut(place).unwrap() = value.clone();
            refusals += usize::from(look(&damaged, "", "").is_err());
        }
    }
    assert!(refusals > 1000, "{refusals}");
}

fn heights(name: &str, bytes: Vec<u8>) -> Result<Vec<f32>, SceneError> {
    let scene = read(name, bytes, "shape = 'heightfield'\nsize = [4, 2, 3]", "")?;
    let Shape::Heightfield(field) = scene.bodies[0].shape() else { panic!() };
    assert_eq!((field.columns(), field.spacing()), (3, [2.0, 3.0]));
    Ok(field.heights().to_vec())
}

fn png(colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn npy(kind: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '{kind}', 'fortran_order': {}, 'shape': {shape}, }}",
        if is_fortran { "True" } else { "False" }
    );
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn height_maps_agree_however_they_were_saved() {
    use png::BitDepth::{Eight, Sixteen};
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb};
    let (greys, wanted) = ([0u8, 51, 102, 153, 204, 255], [0.0f32, 0.4, 0.8, 1.2, 1.6, 2.0]);
    let files = [
        ("a.png", png(Grayscale, Eight, &greys)),
        ("a.PNG", png(Grayscale, Sixteen, &greys.map(|grey| [grey; 2]).concat())),
        ("a.png", png(Rgb, Eight, &greys.map(|grey| [grey; 3]).concat())),
        ("a.png", png(GrayscaleAlpha, Eight, &greys.map(|grey| [grey, 255]).concat())),
        ("a.npy", npy("<f4", false, "(2, 3)", &wanted.map(|height| (height / 2.0).to_le_bytes()).concat())),
        ("a.npy", npy(">f8", true, "(2, 3)", &[0.0, 0.6, 0.2, 0.8, 0.4, 1.0].map(f64::to_be_bytes).concat())),
    ];
    for (name, bytes) in files {
        assert!(heights(name, bytes[..bytes.len() - 20].to_vec()).unwrap_err().cause.contains("cut short"));
        assert_eq!(heights(name, bytes).unwrap(), wanted);
    }
    let faults = [
        ("a.png", png(Rgb, Eight, &greys.map(|grey| [grey, 0, 0]).concat()), "must be grey"),
        ("a.npy", npy("<f4", false, "(6,)", &[0; 24]), "1 dimensions"),
        ("a.npy", npy("<f4", false, "(99999, 99999)", &[]), "99999 by 99999"),
        ("a.npy", npy("<f4", false, "(2, 3)", &[255; 24]), "NaN"),
        ("a.npy", npy("<c8", false, "(2, 3)", &[0; 48]), "integers, or floats"),
        ("a.tiff", vec![0], ".png or .npy"),
    ];
    for (name, bytes, words) in faults {
        let error = heights(name, bytes).unwrap_err();
        assert!(error.cause.contains(words), "{error}");
    }
}

#[test]
fn mistake_in_the_keys_of_an_effect_is_named() {
    let ball = "bodies = [{ shape = 'sphere', radius = 1, ";
    let faults = [
        (format!("{ball}colour = 'red' }}]"), "bodies[0].colour"),
        (format!("{ball}look = 'gone.glb' }}]"), "bodies[0].look"),
        (format!("{ball}fracture = {{ pieces = 0, strength = 1 }} }}]"), "bodies[0].fracture"),
        (format!("{ball}fracture = {{ pieces = 9, strength = 1 }}, insert_at = 1 }}]"), "bodies[0].fracture"),
        (format!("{ball}fracture = {{ pieces = 9, strength = 1 }}, kind = 'static' }}]"), "bodies[0].fracture"),
        ("fields = [{ type = 'water' }]".into(), "fields[0].level"),
        ("fields = [{ type = 'wind', level = 1 }]".into(), "fields[0].level"),
        ("fields = [{ type = 'wind', radius = 1 }]".into(), "fields[0].radius"),
        ("fields = [{ type = 'blast', radius = -1, impulse = 1 }]".into(), "fields[0].radius"),
        ("fields = [{ type = 'gale' }]".into(), "fields[0].type"),
    ];
    for (text, key) in faults {
        assert_eq!(Scene::from_toml(&text).unwrap_err().key.as_deref(), Some(key), "{text}");
    }
}

#[test]
fn tutorial_takes_models_to_a_film() {
    let (folder, page) = (Folder::new(), include_str!("../../docs/tutorial.md"));
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/demolition").read_dir().unwrap().map(Result::unwrap)
    {
        std::fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    }
    let commands = page.lines().filter_map(|line| line.strip_prefix("jostle "));
    let commands: Vec<_> =
        commands.filter(|line| line.contains("demolition.toml") && !line.starts_with("view")).collect();
    let [picture, film, many] = commands[..] else { panic!("{commands:?}") };
    folder.run(picture);
    assert!(folder.picture("demolition.png").1.iter().filter(|pixel| is_warm(pixel)).count() > 5000);
    let summary = folder.summary(film);
    assert!(summary["bodies"] == 160 && summary["broken_joints"].as_u64().unwrap() > 100, "{summary}");
    assert!(folder.read("film.usda").contains("UsdUVTexture"));
    assert_eq!(folder.summary(&many.replace('\'', ""))["bodies"], 10_120);
}
