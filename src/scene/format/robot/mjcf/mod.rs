//! MJCF, as MuJoCo's compiler reads it.

mod actuators;
mod bodies;
mod classes;
mod constraints;
mod geoms;
mod includes;
mod joints;
mod mass_matrix;
mod meshes;
mod options;
mod orientation;
mod vocabulary;

use std::collections::HashSet;

use self::classes::Classes;
use self::options::Options;
use super::Outcome;
use super::assets::Assets;
use super::description::{Description, Named};
use super::keys::Keys;
use super::xml::Element;
use crate::model::Pose;

/// What only affects looks, memory or what is measured, or acts only where another element uses it.
const PASSED_OVER: [&str; 7] = ["size", "statistic", "visual", "custom", "sensor", "keyframe", "extension"];
const SECTIONS: [&str; 10] =
    ["compiler", "option", "default", "asset", "worldbody", "contact", "tendon", "equality", "actuator", "deformable"];

struct Reading<'a, 'b> {
    robot: Description,
    options: Options<'a>,
    classes: &'a Classes<'a>,
    assets: &'a mut Assets<'b>,
    materials: Named<Keys<'a>>,
    meshes: Named<meshes::Mesh<'a>>,
    terrains: Named<Keys<'a>>,
    /// Indices in the description. A tendon that carries no force has none.
    links: Named<usize>,
    joints: Named<usize>,
    tendons: Named<Option<usize>>,
    geoms: Named<usize>,
    sites: Named<usize>,
    /// By joint: what caps all its actuators together, and where that is said.
    caps: Vec<Option<([f64; 2], Keys<'a>)>>,
    /// The geoms that a `<pair>` names.
    paired: HashSet<&'a str>,
    /// The description's, once it has its links.
    rest_poses: Vec<Pose>,
}

/// The children of every section with this tag.
fn within<'a>(root: &'a Element, section: &'a str) -> impl Iterator<Item = &'a Element> {
    root.all(section).flat_map(|section| &section.children)
}

pub fn read(mut root: Element, assets: &mut Assets<'_>) -> Outcome<Description> {
    includes::expand(&mut root, assets)?;
    let is_known = |section: &Element| SECTIONS.iter().chain(&PASSED_OVER).any(|tag| section.tag == *tag);
    let flexible = within(&root, "deformable").find(|element| element.tag != "skin");
    if let Some(unknown) = root.children.iter().find(|section| !is_known(section)).or(flexible) {
        return Err(unknown.unsupported());
    }
    let options = Options::read(&root)?;
    let mut reading = Reading {
        robot: options.world(&root)?,
        options,
        classes: &Classes::read(&root)?,
        assets,
        materials: Named::new("material"),
        meshes: Named::new("mesh"),
        terrains: Named::new("hfield"),
        links: Named::new("body"),
        joints: Named::new("joint"),
        tendons: Named::new("tendon"),
        geoms: Named::new("geom"),
        sites: Named::new("site"),
        caps: Vec::new(),
        paired: within(&root, "contact").flat_map(|pair| [pair.text("geom1"), pair.text("geom2")]).flatten().collect(),
        rest_poses: Vec::new(),
    };
    within(&root, "asset").try_for_each(|asset| reading.asset(asset))?;
    reading.bodies(&root)?;
    reading.rest_poses = reading.robot.rest_poses();
    within(&root, "contact").try_for_each(|element| reading.contact(element))?;
    reading.tendons(&root)?;
    within(&root, "equality").try_for_each(|element| reading.equality(element))?;
    reading.actuators(&root)?;
    Ok(reading.robot)
}
