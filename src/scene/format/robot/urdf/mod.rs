//! URDF: the tree of links.

mod joints;
mod links;

use glam::{DQuat, DVec3, EulerRot};

use self::links::colour_of;
use super::Outcome;
use super::assets::Assets;
use super::description::{Coupling, Description, Freedom, Joint, Link, Named, WORLD};
use super::keys::Keys;
use super::xml::Element;
use crate::model::Pose;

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

fn origin(element: &Element) -> Outcome<Pose> {
    let Some(keys) = element.child("origin").map(Element::keys) else { return Ok(Pose::default()) };
    let [roll, pitch, yaw] = keys.vector("rpy", DVec3::ZERO)?.into();
    let rotation = match keys.numbers("quat_xyzw")?.map(glam::DVec4::from) {
        Some(own) => DQuat::from_vec4(own.try_normalize().ok_or_else(|| keys.fault("quat_xyzw", "must not be zero"))?),
        None => DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll),
    };
    Ok(Pose { position: keys.vector("xyz", DVec3::ZERO)?, rotation })
}

/// The joints that hang from a link, each with its child.
type Children<'a> = Vec<(&'a Element, usize)>;

/// Each link's, and the one link that hangs from none.
fn tree<'a>(root: &'a Element, links: &[&Element]) -> Outcome<(Vec<Children<'a>>, usize)> {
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
