//! Reads URDF and MJCF files into one description of a robot.

pub mod description;
pub mod inertia;
pub mod xml;

mod assets;
mod mjcf;
mod urdf;

use std::path::{Path, PathBuf};

use self::assets::Assets;
use self::description::Description;
use super::files::Files;
use crate::scene::SceneError;

pub type Outcome<T = ()> = Result<T, SceneError>;

/// Whether its name is that of such a file.
pub fn is_robot(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["urdf", "xml", "mjcf"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// The root element tells the format. The other files that were read are added to `read`.
pub fn read(files: &Files, path: &Path, read: &mut Vec<PathBuf>) -> Outcome<Description> {
    let root = xml::read(files, path)?;
    let mut assets = Assets::new(files, path);
    let mut description = match &*root.tag {
        "mujoco" => mjcf::read(root, &mut assets),
        "robot" => urdf::read(&root, &mut assets),
        _ => Err(root.fault("begins no robot's file: a URDF has <robot>, and an MJCF file <mujoco>")),
    }?;
    description.warnings.extend(assets.warnings());
    read.append(&mut assets.read);
    Ok(description)
}
