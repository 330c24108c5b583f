//! What a file is to the viewer, and which other files it names.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::scene::format::files::Files;
use crate::scene::format::robot;
use crate::scene::format::text::decode_whole;

/// Of files that come together, the one of the earliest kind is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Toml,
    Json,
    Robot,
    SavedWorld,
    Model,
}

/// The keys of a scene, and of glTF, whose values are files.
const FILE_KEYS: [&str; 4] = ["file", "table", "look", "uri"];

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Kind {
    /// `None` if it cannot be played.
    pub fn of(files: &Files, path: &Path) -> Option<Self> {
        match &*extension_of(path) {
            "toml" => Some(Self::Toml),
            "json" => is_scene(files, path).then_some(Self::Json),
            "glb" | "gltf" | "stl" | "obj" => Some(Self::Model),
            _ if robot::is_robot(path) => robot::begins_as_robot(files, path).then_some(Self::Robot),
            _ => files.begins_with(path, crate::saved::MAGIC).then_some(Self::SavedWorld),
        }
    }

    pub fn is_scene(self) -> bool {
        matches!(self, Self::Toml | Self::Json | Self::Robot)
    }
}

/// JSON is as often a report or notes. What cannot be parsed is taken for a scene, so that its mistake is shown.
fn is_scene(files: &Files, path: &Path) -> bool {
    let has_keys =
        |value: Value| value["bodies"].is_array() || value["robots"].is_array() || value["settings"].is_object();
    contents(files, path).is_none_or(has_keys)
}

fn contents(files: &Files, path: &Path) -> Option<Value> {
    let read = || files.read(path).ok();
    match &*extension_of(path) {
        "gltf" | "json" => serde_json::from_str(&decode_whole(&read()?).ok()?).ok(),
        "toml" => toml::from_str(&decode_whole(&read()?).ok()?).ok(),
        // The first chunk is JSON, after a header of 20 bytes.
        "glb" => serde_json::Deserializer::from_slice(read()?.get(20..)?).into_iter().next()?.ok(),
        _ => None,
    }
}

fn collect_names(value: &Value, names: &mut Vec<String>) {
    for (key, value) in value.as_object().into_iter().flatten() {
        match value.as_str().filter(|name| FILE_KEYS.contains(&key.as_str()) && !name.starts_with("data:")) {
            Some(name) if key == "uri" => {
                names.push(percent_encoding::percent_decode_str(name).decode_utf8_lossy().into())
            }
            Some(name) => names.push(name.replace('\\', "/")),
            None => collect_names(value, names),
        }
    }
    value.as_array().into_iter().flatten().for_each(|item| collect_names(item, names));
}

/// Those that a scene, a robot or a model names, and those that its robots and models name in turn.
pub fn named_by(files: &Files, path: &Path) -> Vec<PathBuf> {
    let directly = |path: &Path| {
        if robot::is_robot(path) {
            return robot::named_by(files, path);
        }
        let mut names = Vec::new();
        contents(files, path).iter().for_each(|value| collect_names(value, &mut names));
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| path.parent().unwrap_or(path).join(name)).collect::<Vec<_>>()
    };
    let mut named = directly(path);
    // A robot's own list has what its included files name.
    let inner = named.iter().filter(|named| !(robot::is_robot(path) && robot::is_robot(named)));
    named.extend(inner.flat_map(|path| directly(path)).collect::<Vec<_>>());
    named.sort_unstable();
    named.dedup();
    named
}
