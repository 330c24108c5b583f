//! What the features for bulk solids cost, each in a bed of grains against the same bed without it.

use super::cliffs::{Case, case};
use crate::program::failure::{Failure, Outcome};
use crate::scene::{Run, Scene};
use crate::{BodyDefinition, MaterialPair, Shape};

/// Of balls, in a bed.
const LAYERS: usize = 18;

pub const CASES: [Case; 5] = [
    case("Clumps of three balls", "Three times as many balls", |has, balls| {
        bed(balls, Bed { has_clumps: has, ..PLAIN })
    }),
    case("Adhesion of a ball's weight", "Dry balls", |has, balls| {
        sticky(balls, has.then(|| pair().with_adhesion(4400.0)))
    }),
    case("Liquid bridges of a ball's weight", "Dry balls", |has, balls| {
        sticky(balls, has.then(|| pair().with_bridge(1600.0, 0.0, 1e-4)))
    }),
    case("Periodic sides", "Walls", |has, balls| bed(balls, Bed { is_periodic: has, ..PLAIN })),
    Case {
        advance: mapped,
        ..case("A wall map of a mesh floor", "The floor with no map", |_, balls| {
            bed(balls, Bed { has_mesh: true, ..PLAIN })
        })
    },
];

struct Bed {
    has_clumps: bool,
    is_periodic: bool,
    has_mesh: bool,
}

const PLAIN: Bed = Bed { has_clumps: false, is_periodic: false, has_mesh: false };

fn pair() -> MaterialPair {
    MaterialPair::new("grain", "grain")
}

fn sticky(balls: usize, pair: Option<MaterialPair>) -> Outcome<Scene> {
    let mut scene = bed(balls, PLAIN)?;
    scene.settings = pair.into_iter().fold(scene.settings, crate::Settings::with_pair);
    Ok(scene)
}

fn mapped(run: &mut Run, steps: u64) -> crate::Result<()> {
    if run.world.wall_maps().next().is_none() {
        run.world.start_wall_map(Scene::id(0))?;
    }
    run.advance(steps)
}

/// Balls of 1 m, loose or in clumps, that fall onto a square floor. The floor is the first body.
fn bed(balls: usize, Bed { has_clumps, is_periodic, has_mesh }: Bed) -> Outcome<Scene> {
    if !(1000..=10_000_000).contains(&balls) {
        return Err(Failure::input(format!("--bulk takes from 1000 to 10000000 bodies, not {balls}")));
    }
    let half = 0.53 * ((balls / LAYERS) as f32).sqrt().ceil();
    let (shape, count) = match has_clumps {
        true => (
            "shape = 'clump'\nballs = [[0.35, 0, 0, 0.5], [-0.175, 0.303, 0, 0.5], [-0.175, -0.303, 0, 0.5]]",
            balls / 3,
        ),
        false => ("shape = 'sphere'\nradius = 0.5", balls),
    };
    let fill = format!("fill = {{ half_extents = [{half}, 40, {half}], count = {count}, sizes = [0.9, 1] }}");
    let mut scene =
        Scene::from_toml(&format!("[[bodies]]\n{shape}\nmaterial = 'grain'\nposition = [0, 40, 0]\n{fill}"))?;

    let corners = [[-half, -half], [-half, half], [half, half], [half, -half]].map(|[x, z]| [x, 0.0, z]);
    let triangles = [[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| corners[corner]));
    scene
        .bodies
        .insert(0, BodyDefinition::fixed(if has_mesh { Shape::split_mesh(triangles, 4.0)? } else { Shape::plane() }));
    let sides = Some([-f64::from(half), half.into()]);
    if is_periodic {
        scene.settings = scene.settings.with_periodic([sides, None, sides]);
    } else {
        let wall = |[x, z]: [f32; 2]| {
            BodyDefinition::fixed(Shape::plane())
                .with_position([-x * half, 0.0, -z * half])
                .with_rotation([z, 0.0, -x, 1.0])
        };
        scene.bodies.extend([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(wall));
    }
    Ok(scene)
}
