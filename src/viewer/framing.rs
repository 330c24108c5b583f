//! Finds where the bodies are, to look at them.

use std::collections::HashSet;

use glam::{Quat, Vec3};

use super::camera::Camera;
use crate::scene::Viewpoint;
use crate::{BodyId, BodyKind, Result, World};

/// A body has strayed if it is so many times as far from the middle as three quarters of the bodies are.
const STRAYED: f32 = 10.0;

/// Of the dynamic bodies, but for the balls that were `thrown`.
pub async fn fitting(world: &mut World, thrown: &HashSet<BodyId>) -> Result<Camera> {
    let (states, up) = (world.read_states().await?, world.settings().up());
    let own = world.bodies().filter(|(id, body)| body.kind() == BodyKind::Dynamic && !thrown.contains(id));
    let spheres = own.filter_map(|(id, body)| {
        let (state, shape) = (states.get(id).ok()?, &body.shape);
        let centre = Vec3::from(state.position) + Quat::from_array(state.rotation) * Vec3::from(shape.centre_of_mass());
        centre.is_finite().then(|| (centre, shape.outer_radius()))
    });
    Ok(Camera::new(Viewpoint::fitting(&without_strays(spheres.collect()), up), up))
}

fn without_strays(mut spheres: Vec<(Vec3, f32)>) -> Vec<(Vec3, f32)> {
    let quantile = |mut values: Vec<f32>, share: f32| {
        let index = (share * values.len().saturating_sub(1) as f32) as usize;
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(index, f32::total_cmp).1 }
    };
    let middle = Vec3::from([0, 1, 2].map(|axis| quantile(spheres.iter().map(|sphere| sphere.0[axis]).collect(), 0.5)));
    let reach = quantile(spheres.iter().map(|&(centre, radius)| centre.distance(middle) + radius).collect(), 0.75);
    spheres.retain(|&(centre, radius)| centre.distance(middle) - radius <= STRAYED * reach);
    spheres
}

#[test]
fn fit_leaves_out_thrown_balls_and_strays() -> Result<()> {
    let mut world = World::reference(Default::default())?;
    let ball = |x: f32| crate::BodyDefinition::dynamic(crate::Shape::sphere(0.5)).with_position([x, 0.0, 0.0]);
    world.insert_batch([-2.0, -1.0, 0.0, 1.0, 2.0].map(ball))?;
    let before = pollster::block_on(fitting(&mut world, &HashSet::new()))?;
    let [thrown, _] = [world.insert(ball(12.0))?, world.insert(ball(900.0))?];
    assert_eq!(pollster::block_on(fitting(&mut world, &[thrown].into()))?, before);
    Ok(())
}

#[test]
fn scenes_start_in_view_and_clear_of_the_panel() {
    let names = ["wrecking-ball", "pyramid", "dominoes", "collapse", "props", "terrain", "floating"];
    let each = names.map(|name| crate::scene::BuiltIn::named(name).unwrap());
    for (built_in, is_slow) in each.into_iter().flat_map(|scene| [(scene, true), (scene, false)]) {
        let scene = built_in.build(built_in.bodies_to_watch(is_slow)).unwrap();
        let camera = Camera::new(scene.viewpoint_or_overview(), scene.settings.up());
        for body in scene.bodies.iter().filter(|body| body.kind() == BodyKind::Dynamic) {
            // A window of 1200 x 750, whose panel ends 290 pixels from its left.
            let (centre, radius) = (glam::DVec3::from(body.position()).as_vec3(), body.shape().outer_radius());
            let clip = camera.to_clip(1.6) * (centre - camera.eye()).extend(1.0);
            let margin = radius / (0.5 * super::camera::FIELD_OF_VIEW).tan();
            let (left, end) = ((clip.x - margin / 1.6) / clip.w, (clip.y.abs() + margin) / clip.w);
            assert!(left > 290.0 / 600.0 - 1.0 && end < 0.97, "{}: {left}, {end}", built_in.name());
        }
    }
}
