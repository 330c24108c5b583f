//! Usage: time-rapier SCENE.json WARMUP STEPS. Prints Rapier's ms a step, at its defaults with sleep off.

use std::time::Instant;

use rapier3d::prelude::*;

#[derive(serde::Deserialize)]
struct Scene {
    bodies: Vec<Body>,
}

#[derive(serde::Deserialize)]
struct Body {
    kind: String,
    position: [f32; 3],
    rotation: [f32; 4],
    radius: Option<f32>,
    #[serde(default)]
    half_extents: [f32; 3],
    #[serde(default)]
    restitution: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, warmup, steps] = &std::env::args().collect::<Vec<_>>()[..] else { return Err("needs three arguments".into()) };
    let mut world = PhysicsWorld::new();
    for body in serde_json::from_slice::<Scene>(&std::fs::read(path)?)?.bodies {
        let [x, y, z] = body.half_extents;
        let collider = body.radius.map_or(ColliderBuilder::cuboid(x, y, z), ColliderBuilder::ball);
        let builder = if body.kind == "static" { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let pose = Pose::from_parts(body.position.into(), Rotation::from_array(body.rotation));
        world.insert(builder.pose(pose).can_sleep(false), collider.density(1000.0).friction(0.5).restitution(body.restitution));
    }
    let mut milliseconds_each = |steps: u32| {
        let start = Instant::now();
        (0..steps).for_each(|_| world.step());
        1e3 * start.elapsed().as_secs_f64() / f64::from(steps)
    };
    milliseconds_each(warmup.parse()?);
    println!("{}", milliseconds_each(steps.parse()?));
    Ok(())
}
