//! A link's mass, shapes and looks.

use std::path::PathBuf;

use glam::{Affine3A, DVec3};

use super::{Reading, needed, origin};
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::assets::{Assets, path_of};
use crate::scene::format::robot::description::{ALONG_Z, Geom, Surface};
use crate::scene::format::robot::inertia::Inertia;
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;
use crate::{Look, Shape};

/// Of a link that has shapes and no `<inertial>`, as in MuJoCo, kg/m³.
const DENSITY: f64 = 1000.0;

fn needed_numbers<const N: usize>(keys: Keys<'_>, name: &str) -> Outcome<[f64; N]> {
    keys.numbers(name)?.ok_or_else(|| keys.fault(name, "is missing"))
}

pub fn colour_of(material: &Element) -> Outcome<Option<[f64; 3]>> {
    let rgba = material.child("color").map(|colour| colour.keys().some("rgba", [1.0; 4])).transpose()?;
    Ok(rgba.map(|[red, green, blue, _]| [red, green, blue]))
}

fn inertial(element: &Element) -> Outcome<Inertia> {
    let (mass, mut entries) = (needed(element, "mass")?, [0.0; 6]);
    if let Some(tensor) = element.child("inertia") {
        for (entry, name) in entries.iter_mut().zip(["ixx", "iyy", "izz", "ixy", "ixz", "iyz"]) {
            *entry = tensor.keys().number(name, 0.0)?;
        }
    }
    Ok(Inertia::new(mass.needed("value").and(mass.amount("value", 0.0))?, entries).placed(&origin(element)?))
}

/// A package's folder is not known, so its files are sought from each folder above the robot's.
fn places(name: &str, assets: &Assets<'_>) -> Vec<PathBuf> {
    let name = name.trim();
    let Some(rest) = ["package://", "model://"].iter().find_map(|scheme| name.strip_prefix(scheme)) else {
        let path = path_of(name.strip_prefix("file://").unwrap_or(name));
        return vec![assets.folder.join(&path), assets.folder.join("..").join(path)];
    };
    let (whole, within) = (path_of(rest), path_of(rest.split_once('/').map_or(rest, |parts| parts.1)));
    let above = std::iter::successors(Some(assets.folder.clone()), |folder| Some(folder.join(".."))).take(8);
    let above: Vec<_> = above.collect();
    let in_package = above.iter().map(|folder| folder.join(&whole));
    let unnamed = above.iter().take(4).map(|folder| folder.join(&within));
    let known = std::env::var_os("ROS_PACKAGE_PATH").unwrap_or_default();
    let known = known.to_string_lossy();
    let known = known.split(if cfg!(windows) { ';' } else { ':' }).filter(|folder| !folder.is_empty());
    in_package.chain(unnamed).chain(known.map(|folder| PathBuf::from(folder).join(&whole))).collect()
}

impl Reading<'_, '_> {
    fn mesh(&mut self, keys: Keys<'_>) -> Outcome<Look> {
        let path = self.assets.find(&places(keys.needed("filename")?, self.assets));
        let scale = match keys.list("scale")?[..] {
            [_] => DVec3::splat(keys.number("scale", 1.0)?),
            _ => keys.vector("scale", DVec3::ONE)?,
        };
        if !scale.as_vec3().to_array().iter().all(|factor| factor.is_normal()) {
            return Err(keys.fault("scale", "must not be zero"));
        }
        let model = self.assets.model(&path, Affine3A::from_scale(scale.as_vec3()));
        model.map_err(|error| keys.fault("filename", format!("names {error}")))
    }

    /// From a `<visual>` or a `<collision>`. It gives the inertia at a density of 1 kg/m³.
    fn geom(&mut self, element: &Element, link: usize) -> Outcome<Inertia> {
        let (geometry, is_visible) = (needed(element, "geometry")?.own, element.tag == "visual");
        let keys = geometry.children.first().ok_or_else(|| geometry.fault("is empty"))?.keys();
        let (mut pose, mut model) = (origin(element)?, None);
        let size = |name: &str| needed_numbers(keys, name).map(|[size]| size as f32);
        let shape = match &*keys.own.tag {
            "box" => Some(Shape::cuboid(needed_numbers(keys, "size")?.map(|side| side as f32 / 2.0))),
            "sphere" => Some(Shape::sphere(size("radius")?)),
            tag @ ("cylinder" | "capsule") => {
                pose = pose.of(&ALONG_Z);
                let make = if tag == "capsule" { Shape::capsule } else { Shape::cylinder };
                Some(make(size("radius")?, size("length")? / 2.0))
            }
            "mesh" if is_visible => {
                model = Some(self.mesh(keys)?);
                None
            }
            "mesh" => {
                let solid = self.mesh(keys).map(|model| self.assets.solid(&model))?;
                Some(solid.map_err(|error| keys.fault("filename", format!("names a mesh whose {error}")))?)
            }
            _ => return Err(keys.own.unsupported()),
        };
        shape
            .iter()
            .try_for_each(Shape::validate)
            .map_err(|error| keys.own.fault(format!("has a wrong size: {error}")))?;
        let material = element.child("material");
        let colour = material.map(colour_of).transpose()?.flatten();
        let colour = colour.or_else(|| self.colours.get(material?.text("name")?).copied());
        let inertia = shape.as_ref().map(Inertia::of_shape).unwrap_or_default().placed(&pose);
        let surface = Surface { bits: [u32::from(!is_visible); 2], ..Surface::default() };
        self.robot.add_geom(Geom { name: String::new(), link, pose, shape, surface, is_visible, model, colour });
        self.robot.check_size(element).map(|()| inertia)
    }

    pub(super) fn link(&mut self, element: &Element, index: usize) -> Outcome {
        let mut solid = Inertia::default();
        for collision in element.all("collision") {
            solid = solid + self.geom(collision, index)?;
        }
        for visual in element.all("visual") {
            match self.geom(visual, index) {
                Err(error) if self.robot.check_size(visual).is_ok() => self.assets.do_without(error),
                outcome => _ = outcome?,
            }
        }
        self.robot.links[index].inertia = element.child("inertial").map_or(Ok(solid * DENSITY), inertial)?;
        Ok(())
    }
}
