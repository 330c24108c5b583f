//! URDF: links, and the joints between them.

use std::path::PathBuf;

use glam::{Affine3A, DQuat, DVec3, EulerRot};

use super::Outcome;
use super::assets::{Assets, path_of};
use super::description::{ALONG_Z, Coupling, Description, Freedom, Geom, Joint, Link, Named, Surface, WORLD};
use super::inertia::Inertia;
use super::xml::{Element, Keys};
use crate::model::Pose;
use crate::scene::Actuator;
use crate::{Look, Shape};

/// Of a link that has shapes and no `<inertial>`, as in MuJoCo, kg/m³.
const DENSITY: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Revolute,
    Continuous,
    Prismatic,
    Fixed,
    Floating,
    Planar,
    Spherical,
}

const TYPES: [(&str, Type); 7] = [
    ("revolute", Type::Revolute),
    ("continuous", Type::Continuous),
    ("prismatic", Type::Prismatic),
    ("fixed", Type::Fixed),
    ("floating", Type::Floating),
    ("planar", Type::Planar),
    ("spherical", Type::Spherical),
];

struct Reading<'a, 'b> {
    robot: Description,
    assets: &'a mut Assets<'b>,
    colours: Named<[f64; 3]>,
    /// Of hinges and sliders, each one's index; and those that mimic.
    axes: Named<usize>,
    mimics: Vec<(usize, &'a Element)>,
}

fn needed<'a>(element: &'a Element, tag: &str) -> Outcome<Keys<'a>> {
    element.child(tag).map(Element::keys).ok_or_else(|| element.fault(format!("needs a <{tag}>")))
}

fn needed_numbers<const N: usize>(keys: Keys<'_>, name: &str) -> Outcome<[f64; N]> {
    keys.numbers(name)?.ok_or_else(|| keys.fault(name, "is missing"))
}

fn origin(element: &Element) -> Outcome<Pose> {
    let Some(keys) = element.child("origin").map(Element::keys) else { return Ok(Pose::default()) };
    let [roll, pitch, yaw] = keys.vector("rpy", DVec3::ZERO)?.into();
    let rotation = match keys.numbers("quat_xyzw")?.map(glam::DVec4::from) {
        Some(own) => DQuat::from_vec4(own.try_normalize().ok_or_else(|| keys.fault("quat_xyzw", "must not be zero"))?),
        None => DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll),
    };
    Ok(Pose { position: keys.vector("xyz", DVec3::ZERO)?, rotation })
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

impl<'a> Reading<'a, '_> {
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

    fn link(&mut self, element: &Element, index: usize) -> Outcome {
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

    fn joint(&mut self, element: &'a Element, link: usize) -> Outcome {
        let kind = element.keys().needed("type").and(element.keys().word("type", &TYPES, Type::Fixed))?;
        let part = |tag: &str| element.child(tag).map(Element::keys);
        let mut joint = Joint::new(element, Freedom::Hinge, link);
        if kind == Type::Fixed {
            self.robot.links[link].weld = joint.name;
            return Ok(());
        }
        if let Some(dynamics) = part("dynamics") {
            (joint.damping, joint.friction) = (dynamics.amount("damping", 0.0)?, dynamics.amount("friction", 0.0)?);
        }
        if let Type::Floating | Type::Spherical = kind {
            if joint.damping + joint.friction > 0.0 {
                return Err(element.fault("has damping or friction, which only a hinge or a slider can have"));
            }
            joint.freedom = if kind == Type::Floating { Freedom::Free } else { Freedom::Ball };
            self.robot.joints.push(joint);
            return Ok(());
        }
        joint.axis = part("axis").map_or(Ok(DVec3::X), |axis| axis.direction("xyz", DVec3::X))?;
        let bound = |name: &str| part("limit").map_or(Ok(0.0), |limit| limit.bounds(name).map(|[bound]| bound));
        let (limits, effort) = ([bound("lower")?, bound("upper")?], bound("effort")? as f32);
        let freedoms = if kind == Type::Planar {
            let turn = DQuat::from_rotation_arc(DVec3::Z, joint.axis);
            let slider = |suffix, axis| (suffix, Freedom::Slider, turn * axis);
            vec![slider("_TX", DVec3::X), slider("_TY", DVec3::Y), ("_RZ", Freedom::Hinge, joint.axis)]
        } else {
            joint.limits = (kind != Type::Continuous && limits[0] < limits[1]).then_some(limits);
            vec![("", if kind == Type::Prismatic { Freedom::Slider } else { Freedom::Hinge }, joint.axis)]
        };
        for (suffix, freedom, axis) in freedoms {
            let (name, index) = (joint.name.clone() + suffix, self.robot.joints.len());
            self.axes.add(&name, element, index)?;
            if let Some(mimic) = element.child("mimic") {
                self.mimics.push((index, mimic));
            } else {
                let range = (effort > 0.0 && effort.is_finite()).then_some([-effort, effort]);
                let motor = Actuator { joint: index as u64, gear: 1.0, gain: 1.0, ..Actuator::default() };
                self.robot.actuators.push(Actuator {
                    name: name.clone(),
                    control_range: range,
                    force_range: range,
                    ..motor
                });
            }
            self.robot.joints.push(Joint { name, freedom, axis, ..joint.clone() });
        }
        Ok(())
    }
}

fn colour_of(material: &Element) -> Outcome<Option<[f64; 3]>> {
    let rgba = material.child("color").map(|colour| colour.keys().some("rgba", [1.0; 4])).transpose()?;
    Ok(rgba.map(|[red, green, blue, _]| [red, green, blue]))
}

/// For each link, the joints that hang from it with their children; and the one link that hangs from none.
fn tree<'a>(root: &'a Element, links: &[&Element]) -> Outcome<(Vec<Vec<(&'a Element, usize)>>, usize)> {
    let (mut indices, mut joints) = (Named::new("link"), Named::new("joint"));
    for (index, link) in links.iter().enumerate() {
        indices.add(link.keys().needed("name")?, link, index)?;
    }
    let (mut children, mut hangs) = (vec![Vec::new(); links.len()], vec![false; links.len()]);
    for joint in root.all("joint") {
        joints.add(joint.keys().needed("name")?, joint, ())?;
        let [parent, child] = ["parent", "child"].map(|end| indices.find(needed(joint, end)?, "link").copied());
        let (parent, child) = (parent?, child?);
        if std::mem::replace(&mut hangs[child], true) {
            return Err(joint.fault(format!("gives {} a second parent, and a URDF is a tree", links[child].title())));
        }
        children[parent].push((joint, child));
    }
    match (0..links.len()).filter(|&link| !hangs[link]).collect::<Vec<_>>()[..] {
        [first] => Ok((children, first)),
        [one, other, ..] => {
            Err(links[other].fault(format!("is a second root: no joint ties it to {}", links[one].title())))
        }
        [] => {
            Err(root.fault(if links.is_empty() { "has no <link>" } else { "has no root link: its joints form a loop" }))
        }
    }
}

fn refuse_macros(root: &Element) -> Outcome {
    let mut left = vec![root];
    while let Some(element) = left.pop() {
        if element.tag.starts_with("xacro:") {
            return Err(element.fault("is a macro: run xacro on the file first"));
        }
        left.extend(element.children.iter().rev());
    }
    Ok(())
}

pub fn read<'a>(root: &'a Element, assets: &'a mut Assets<'_>) -> Outcome<Description> {
    refuse_macros(root)?;
    if let Some(extra) = root.children.iter().find(|own| ["loop", "loop_joint", "constraint"].contains(&&*own.tag)) {
        return Err(extra.unsupported());
    }
    let links: Vec<_> = root.all("link").collect();
    let (children, first) = tree(root, &links)?;
    let world = Link { name: String::new(), ..Link::new(root, WORLD, Pose::default()) };
    let robot = Description { is_urdf: true, links: vec![world], ..Description::default() };
    let mut reading =
        Reading { robot, assets, colours: Named::new("material"), axes: Named::new("joint"), mimics: Vec::new() };
    let of_visuals = links.iter().flat_map(|link| link.all("visual")).filter_map(|visual| visual.child("material"));
    for material in root.all("material").chain(of_visuals) {
        if let Ok(Some(colour)) = colour_of(material) {
            // Files often give one material many times.
            _ = reading.colours.add(material.text("name").unwrap_or_default(), material, colour);
        }
    }

    let (mut left, mut is_reached) = (vec![(None, first, WORLD)], vec![false; links.len()]);
    while let Some((joint, link, parent)) = left.pop() {
        let (element, index) = (links[link], reading.robot.links.len());
        reading.robot.links.push(Link::new(element, parent, joint.map_or(Ok(Pose::default()), origin)?));
        reading.link(element, index)?;
        // A root that is called the world, or that is only there for a floating joint to hang from, stays where it is.
        let floats = |(joint, _): &(&Element, usize)| joint.text("type") == Some("floating");
        let is_ground = element.text("name") == Some("world")
            || (reading.robot.links[index].inertia.mass == 0.0 && children[link].iter().any(floats));
        match joint {
            Some(joint) => reading.joint(joint, index)?,
            None if is_ground => {}
            None => {
                reading.robot.joints.push(Joint { name: String::new(), ..Joint::new(element, Freedom::Free, index) })
            }
        }
        reading.robot.check_size(element)?;
        is_reached[link] = true;
        left.extend(children[link].iter().rev().map(|&(joint, child)| (Some(joint), child, index)));
    }
    if let Some(stray) = is_reached.iter().position(|is_reached| !is_reached) {
        return Err(links[stray].fault("does not hang from the root: its joints form a loop"));
    }
    for (follower, mimic) in reading.mimics {
        let leader = (*reading.axes.find(mimic.keys(), "joint")?, mimic.keys().number("multiplier", 1.0)?);
        let coupling = Coupling { leaders: vec![leader], offset: mimic.keys().number("offset", 0.0)? };
        reading.robot.joints[follower].coupling = Some(coupling);
    }
    Ok(reading.robot)
}
