//! Reads URDF and MJCF files into one description of a robot.

pub mod description;
pub mod inertia;
pub mod xml;

mod assets;
mod keys;
mod mjcf;
mod sources;
mod urdf;

use std::path::Path;

use self::assets::Assets;
use self::description::Description;
pub use self::sources::Sources;
use super::files::Files;
use crate::scene::SceneError;

pub type Outcome<T = ()> = Result<T, SceneError>;

/// Whether its name is that of such a file.
pub fn is_robot(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["urdf", "xml", "mjcf"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// The root element tells the format.
fn describe(path: &Path, assets: &mut Assets<'_>) -> Outcome<Description> {
    let root = assets.xml(path)?;
    match &*root.tag {
        "mujoco" => mjcf::read(root, assets),
        "robot" => urdf::read(&root, assets),
        _ => Err(root.fault("begins no robot's file: a URDF has <robot>, and an MJCF file <mujoco>")),
    }
}

pub fn read(files: &Files, path: &Path) -> Outcome<(Description, Sources)> {
    let mut assets = Assets::new(files, path);
    let mut description = describe(path, &mut assets)?;
    description.warnings.extend(assets.warnings());
    Ok((description, assets.sources))
}

/// Whether it begins as a robot's file. What cannot be parsed is taken for one, so that its mistake is shown.
#[cfg(feature = "viewer")]
pub fn begins_as_robot(files: &Files, path: &Path) -> bool {
    xml::read(files, path).map_or(true, |root| ["mujoco", "robot"].contains(&&*root.tag))
}

/// The files that it names, up to its first mistake, whether or not they are there. No mesh is read.
#[cfg(feature = "viewer")]
pub fn named_by(files: &Files, path: &Path) -> Vec<std::path::PathBuf> {
    let mut assets = Assets::new(files, path);
    assets.only_lists = true;
    _ = describe(path, &mut assets);
    assets.sources.read.split_off(1)
}
