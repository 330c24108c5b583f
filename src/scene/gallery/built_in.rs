use super::{effects, piles};
use crate::World;
use crate::scene::build::settings;
use crate::scene::error::{KeyFault, suggestion};
use crate::scene::format::replace;
use crate::scene::format::syntax::Syntax;
use crate::scene::{Replacement, Scene, SceneError, gallery};

/// A scene that needs no file.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    name: &'static str,
    description: &'static str,
    /// The usual number of moving bodies, those to watch on a slow adapter, and those to watch on a GPU.
    sizes: Option<[usize; 3]>,
    make: fn(usize) -> crate::Result<Scene>,
}

const fn scene(
    name: &'static str,
    sizes: Option<[usize; 3]>,
    make: fn(usize) -> crate::Result<Scene>,
    description: &'static str,
) -> BuiltIn {
    BuiltIn { name, description, sizes, make }
}

const ALL: &[BuiltIn] = &[
    scene(
        "collapse",
        Some([2000, 200, 100_000]),
        effects::collapse,
        "Charges bring down a building, which breaks as it falls",
    ),
    scene(
        "wrecking-ball",
        Some([1200, 400, 12_000]),
        gallery::wrecking_ball,
        "A wrecking ball swings through a brick tower",
    ),
    scene("dominoes", Some([300, 150, 600]), gallery::dominoes, "Spirals of dominoes fall from the outside in"),
    scene(
        "galton",
        Some([1400, 900, 12_000]),
        gallery::galton,
        "Balls bounce left or right at each peg, and build a bell curve",
    ),
    scene(
        "avalanche",
        Some([3000, 600, 100_000]),
        gallery::avalanche,
        "A gate gives way on a slope, above a row of towers",
    ),
    scene("drum", Some([3000, 600, 100_000]), gallery::drum, "A turning drum lifts balls and lets them fall"),
    scene("cradle", None, gallery::cradle, "Newton's cradle: one ball comes in and one goes out"),
    scene("rockfall", Some([600, 150, 20_000]), gallery::rockfall, "Rocks tumble down a gully in a hillside"),
    scene(
        "props",
        Some([300, 40, 10_000]),
        effects::props,
        "Mugs, rings and stools catch in each other as they pile up",
    ),
    scene("terrain", Some([800, 200, 30_000]), effects::terrain, "Balls, barrels and crates run down a mountain"),
    scene(
        "floating",
        Some([300, 100, 20_000]),
        effects::floating,
        "Rafts, logs and balls drift on a pool, and stones sink",
    ),
    scene("chain-mail", Some([1000, 360, 4000]), gallery::chain_mail, "A net of pinned plates catches falling balls"),
    scene("rope-bridge", None, gallery::rope_bridge, "Crates land on a bridge of planks, and a ball rolls onto it"),
    scene("net", Some([900, 256, 10_000]), gallery::net, "A net of knots and cords catches three balls"),
    scene("welded-wall", Some([800, 300, 7680]), gallery::welded_wall, "Three shots break a wall of welded blocks"),
    scene("hourglass", Some([4000, 900, 100_000]), gallery::hourglass, "Grains run through the neck of an hourglass"),
    scene("ragdolls", Some([500, 120, 10_000]), gallery::ragdolls, "Ragdolls tumble down a stair"),
    scene("car", Some([400, 150, 10_000]), gallery::car, "A car drives through crates: steer it with I, J, K and L"),
    scene("robot-arm", Some([150, 60, 1000]), gallery::robot_arm, "A robot arm sweeps blocks off a table"),
    scene("arms", Some([6144, 240, 24_000]), gallery::arms, "Arms of six hinged links swing down from level"),
    scene(
        "box-tumble",
        Some([8112, 588, 30_000]),
        |count| Ok(piles::box_tumble(count)),
        "Cubes turned at random fall over each other into a bin",
    ),
    scene(
        "box-pile",
        Some([8192, 512, 32_768]),
        |count| Ok(piles::box_pile(count)),
        "Eight staggered layers of cubes drop into a bin",
    ),
    scene(
        "ball-pile",
        Some([16384, 1024, 102_400]),
        |count| Ok(piles::ball_pile(count)),
        "Sixteen staggered layers of balls collapse in a bin",
    ),
    scene(
        "ball-bounce",
        Some([16384, 1024, 102_400]),
        |count| Ok(piles::ball_bounce(count)),
        "The same layers, of balls that bounce",
    ),
    scene(
        "pyramid",
        Some([5050, 465, 5050]),
        |count| Ok(piles::pyramid(count)),
        "A pyramid of cubes, one cube thick, stands still",
    ),
];

impl BuiltIn {
    /// Every built-in scene.
    pub fn all() -> &'static [Self] {
        ALL
    }

    /// Looks a scene up by its name, in any case.
    pub fn named(name: &str) -> Result<Self, SceneError> {
        let unknown = || {
            SceneError::new(format!(
                "no built-in scene is called {name:?}; {}",
                suggestion(name, ALL.iter().map(Self::name))
            ))
        };
        ALL.iter().find(|scene| scene.name.eq_ignore_ascii_case(name)).copied().ok_or_else(unknown)
    }

    /// The name that the program knows it by.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What happens in it, in one line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Its usual number of moving bodies, or `None` if it cannot be scaled.
    pub fn default_bodies(&self) -> Option<usize> {
        self.sizes.map(|sizes| sizes[0])
    }

    /// The number of moving bodies at which it plays well: on a software adapter if `is_slow`, and otherwise on a GPU.
    #[cfg(feature = "viewer")]
    pub(crate) fn bodies_to_watch(&self, is_slow: bool) -> Option<usize> {
        self.sizes.map(|sizes| sizes[if is_slow { 1 } else { 2 }])
    }

    /// As [`build`](Self::build), with some of its settings replaced. It has no other keys.
    pub fn build_with(&self, bodies: Option<usize>, replacements: &[Replacement]) -> Result<Scene, SceneError> {
        let (file, paths) = replace::replaced("", Syntax::Toml, replacements)?;
        if let Some(key) = paths.into_iter().find(|path| !path.starts_with("settings.") || path == "settings.up") {
            let cause = "cannot be set in a built-in scene, which takes only `settings`, and keeps its `up`";
            return Err(SceneError { key: Some(key), ..SceneError::new(cause) });
        }
        let fault =
            |(key, cause): KeyFault| SceneError { key: Some(format!("settings.{key}")), ..SceneError::new(cause) };
        let mut scene = self.build(bodies)?;
        scene.settings = settings::with_keys(scene.settings, &file.settings).map_err(fault)?;
        settings::check_periods(&scene).map_err(fault).map(|()| scene)
    }

    /// Makes the scene, with its usual number of moving bodies or with `bodies` of them: exactly so many in the piles,
    /// and about so many in the rest.
    pub fn build(&self, bodies: Option<usize>) -> Result<Scene, SceneError> {
        // Some slots are left for the scenery.
        let most = World::MAX_BODIES - 100_000;
        match (bodies, self.sizes) {
            (Some(_), None) => Err(SceneError::new(format!("the scene {} has a fixed number of bodies", self.name))),
            (Some(bodies), _) if !(1..=most).contains(&bodies) => {
                Err(SceneError::new(format!("the number of bodies must be from 1 to {most}, not {bodies}")))
            }
            _ => (self.make)(bodies.or(self.default_bodies()).unwrap_or(0))
                .map_err(|error| SceneError::new(error.to_string())),
        }
    }
}
