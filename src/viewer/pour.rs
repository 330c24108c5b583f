//! The scene that pours a model on a floor.

use std::path::Path;

use glam::Vec3;
use serde_json::{Value, json};

use super::gauge::Gauge;
use crate::scene::{Reader, Scene, SceneError};

/// The least and the most copies.
const COPIES: [usize; 2] = [40, 10_000];
/// A copy collides as several pieces, and costs as much as so many cubes.
const CUBES_IN_A_COPY: usize = 10;
/// So many triangles are drawn in the time that a cube is stepped in.
const TRIANGLES_IN_A_CUBE: usize = 300;
const SECONDS: f32 = 8.0;

/// Whatever the model's units, a copy is 1 m across its diagonal.
pub fn poured(reader: &Reader, path: &Path, gauge: Gauge) -> Result<Scene, SceneError> {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    // The lines and keys of an error would be those of a file that nobody wrote.
    let read = |scene: Value| {
        let scene = reader.read_json(&scene.to_string(), path.parent().unwrap_or(path));
        scene.map_err(|error| SceneError { line: None, key: None, ..error })
    };
    let still = read(json!({ "bodies": [{ "kind": "static", "shape": "mesh", "file": file }] }))?;
    let corners: Vec<_> = still.bodies[0].shape().triangles().into_iter().flatten().map(Vec3::from).collect();
    let [low, high] = [Vec3::min, Vec3::max].map(|end| corners.iter().copied().reduce(end).unwrap_or_default());

    let cost = CUBES_IN_A_COPY.max(corners.len() / 3 / TRIANGLES_IN_A_CUBE);
    let count = (gauge.bodies() / cost).clamp(COPIES[0], COPIES[1]);
    let size = (count as f32).cbrt();
    let mouth = 0.4 * size + 0.4;
    read(json!({
        "camera": { "eye": [1.4 * size + 1.0, 1.1 * size + 1.0, 2.0 * size + 2.0], "target": [0, 0.35 * size, 0] },
        "bodies": [
            { "kind": "static", "shape": "plane" },
            {
                "name": path.file_stem().unwrap_or_default().to_string_lossy(),
                "shape": "mesh",
                "file": file,
                "scale": low.distance(high).recip(),
                "position": [0, 0.7 * size + 1.5, 0],
                "angular_damping": 0.5,
                "emit": { "count": count, "rate": count as f32 / SECONDS, "half_extents": [mouth, 1.2, mouth] },
            },
        ],
    }))
}
