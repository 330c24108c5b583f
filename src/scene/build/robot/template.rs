//! A robot's bodies and joints, before it has a place and a pose.

use std::sync::Arc;

use glam::DVec3;

use super::couplings;
use super::groups::Groups;
use super::solids::{self, Heft};
use crate::model::Pose;
use crate::scene::Warning;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Coupling, Description, Freedom, WORLD};
use crate::{BodyDefinition, BodyKind, MaterialPair};

/// What a template depends on besides its file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use {
    pub is_fixed: bool,
    /// Whether its scenery is kept.
    pub is_scene: bool,
    /// The file's among those of the scene, which tells its materials from theirs.
    pub number: usize,
}

/// The frame that a body moves with.
#[derive(Clone, Copy)]
pub enum Mount {
    Link(usize),
    /// That of a link, as far as this joint of it has moved it.
    Joint(usize),
}

pub struct Piece {
    pub body: BodyDefinition,
    pub mount: Mount,
    /// Its own axes, in its mount's.
    pub axes: Pose,
    /// One of its geoms that collide, which stands for all.
    pub geom: Option<usize>,
    /// Its member and what it excludes.
    pub mask: Option<(u8, u128)>,
    pub is_scenery: bool,
}

#[derive(Clone, Copy)]
pub enum Role {
    /// One of the description's, by its index.
    Joint(usize),
    Closure(usize),
    /// With the link whose fixed joint it is, if it is the file's.
    Weld(Option<usize>),
}

/// A joint between two pieces, the parent first.
#[derive(Clone, Copy)]
pub struct Tie {
    pub bodies: [usize; 2],
    pub role: Role,
}

pub struct Template {
    pub robot: Arc<Description>,
    /// Parents first, in both.
    pub pieces: Vec<Piece>,
    pub ties: Vec<Tie>,
    /// By link: its pieces. The first has its frame. The world has none, unless something is fixed to it.
    pub links: Vec<Vec<usize>>,
    /// Pieces with a name of their own: the geoms of the world.
    pub named: Vec<(String, usize)>,
    pub roots: Vec<usize>,
    /// By joint.
    pub couplings: Vec<Option<Coupling>>,
    pub pairs: Vec<MaterialPair>,
    pub warning: Option<Warning>,
}

/// What is needed while one is made.
struct Making<'a> {
    robot: &'a Description,
    groups: Groups,
    poses: Vec<Pose>,
    hefts: Vec<Heft>,
    /// By group.
    pieces: Vec<Option<usize>>,
    least_priority: i32,
}

impl Making<'_> {
    /// Whether coupled joints hang from the world apart, so that a moving body must lie between them.
    fn needs_base(&self, couplings: &[Option<Coupling>]) -> Outcome<bool> {
        let (robot, groups, mut tops) = (self.robot, &self.groups, Vec::new());
        let is_free = |link: usize| groups.joints[link].iter().any(|&own| robot.joints[own].freedom == Freedom::Free);
        for (index, link) in robot.links.iter().enumerate() {
            tops.push(if groups.are_still[link.parent] || is_free(index) { index } else { tops[link.parent] });
        }
        let mut needs_base = false;
        for (joint, coupling) in robot.joints.iter().zip(couplings) {
            let leaders = coupling.iter().flat_map(|coupling| &coupling.leaders);
            for top in leaders.map(|leader| tops[robot.joints[leader.0].link]).filter(|&top| top != tops[joint.link]) {
                if is_free(top) || is_free(tops[joint.link]) {
                    return Err(joint.fault("follows a joint of another free body, which is not supported"));
                }
                needs_base = true;
            }
        }
        Ok(needs_base)
    }

    /// Whether anything hangs from the world, or has its frame there.
    fn needs_anchor(&self) -> bool {
        let (robot, groups) = (self.robot, &self.groups);
        let is_held = |(index, joints): (usize, &Vec<usize>)| match joints.first() {
            Some(&first) => groups.are_still[robot.links[index].parent] && robot.joints[first].freedom != Freedom::Free,
            None => index != WORLD && groups.are_still[index] && groups.of_links[index].is_empty(),
        };
        let mut marked = robot.sites.iter().map(|site| site.link);
        let mut ends = robot.closures.iter().flat_map(|closure| closure.ends).map(|end| end.0);
        groups.joints.iter().enumerate().any(is_held)
            || marked.any(|link| link == WORLD)
            || ends.any(|link| groups.are_still[link])
    }
}

impl Template {
    fn add_carrier(&mut self, heft: Heft, kind: BodyKind, mount: Mount, position: DVec3) -> usize {
        let (body, axes) = (heft.carrier(kind), Pose { position, ..Pose::default() });
        self.pieces.push(Piece { body, mount, axes, geom: None, mask: None, is_scenery: false });
        self.pieces.len() - 1
    }

    fn add_group(&mut self, making: &mut Making<'_>, index: usize) -> Outcome<usize> {
        let (robot, group) = (making.robot, &making.groups.all[index]);
        let kind = if making.groups.are_still[group.link] { BodyKind::Static } else { BodyKind::Dynamic };
        let (body, axes) = solids::body(robot, &making.poses, group, making.hefts[group.link], kind)
            .map_err(|error| robot.links[group.link].fault(format!("cannot be a body: its {error}")))?;
        let geom = group.solid.first().copied();
        let priority = geom.map_or(0, |geom| robot.geoms[geom].surface.priority.saturating_sub(making.least_priority));
        let (body, mount) = (body.with_friction_priority(priority.min(255) as u8), Mount::Link(group.link));
        let is_scenery = making.groups.are_scenery[group.link];
        self.pieces.push(Piece { body, mount, axes, geom, mask: None, is_scenery });
        Ok(*making.pieces[index].insert(self.pieces.len() - 1))
    }

    /// A chain of a head's joints through carriers, which ends in its first group.
    fn add_chain(&mut self, making: &mut Making<'_>, link: usize, mut parent: usize) -> Outcome {
        let (robot, joints) = (making.robot, making.groups.joints[link].clone());
        for (place, &joint) in joints.iter().enumerate() {
            let child = if place + 1 == joints.len() {
                self.add_group(making, making.groups.of_links[link][0])?
            } else {
                // A slider's carrier may lie anywhere, and is best kept near what it carries.
                let mut later = joints[place..].iter().map(|&own| &robot.joints[own]);
                let anchor = later.find(|own| own.freedom != Freedom::Slider).map_or(DVec3::ZERO, |own| own.anchor);
                self.add_carrier(making.hefts[link], BodyKind::Dynamic, Mount::Joint(joint), anchor)
            };
            match robot.joints[joint].freedom {
                Freedom::Free => self.roots.push(child),
                _ => self.ties.push(Tie { bodies: [parent, child], role: Role::Joint(joint) }),
            }
            parent = child;
        }
        Ok(())
    }

    /// `base` is what joints hang from in place of a link that never moves.
    fn add_link(&mut self, making: &mut Making<'_>, link: usize, base: usize) -> Outcome {
        let (parent, is_still) = (making.robot.links[link].parent, making.groups.are_still[link]);
        let above = if making.groups.are_still[parent] { base } else { self.links[parent][0] };
        self.add_chain(making, link, above)?;
        let mut own: Vec<usize> = Vec::new();
        for group in making.groups.of_links[link].clone() {
            let is_new = making.pieces[group].is_none();
            let piece = making.pieces[group].map_or_else(|| self.add_group(making, group), Ok)?;
            if is_new && !is_still {
                let role = Role::Weld(own.is_empty().then_some(link));
                self.ties.push(Tie { bodies: [own.first().copied().unwrap_or(above), piece], role });
            }
            own.push(piece);
        }
        if link == WORLD {
            let geoms = making.groups.of_links[WORLD].iter().map(|&group| &making.groups.all[group]);
            let geoms = geoms.flat_map(|group| group.solid.first().or(group.visible.first()));
            self.named.extend(geoms.map(|&geom| making.robot.geoms[geom].name.clone()).zip(own));
        } else {
            self.links.push(if own.is_empty() { self.links[WORLD].clone() } else { own });
        }
        Ok(())
    }

    fn damp_roots(&mut self, groups: &Groups) -> Outcome {
        let free = self.robot.joints.iter().filter(|own| own.freedom == Freedom::Free && !groups.are_still[own.link]);
        for joint in free.filter(|joint| joint.damping > 0.0) {
            let index = self.links[joint.link][0];
            let is_alone = !self.ties.iter().any(|tie| tie.bodies[0] == index && !matches!(tie.role, Role::Closure(_)));
            let Piece { body, axes, .. } = &mut self.pieces[index];
            let cause = "is free and has `damping`, which is supported only for a lone ball or cube about its origin";
            *body = solids::damped(body, axes, joint.damping).filter(|_| is_alone).ok_or_else(|| joint.fault(cause))?;
        }
        Ok(())
    }

    pub fn new(description: Arc<Description>, how: Use) -> Outcome<Self> {
        let robot = &*description;
        let (groups, poses) = (Groups::new(robot, how.is_fixed, how.is_scene), robot.rest_poses());
        let making = &mut Making {
            hefts: Heft::of_links(robot, &groups, &poses),
            pieces: vec![None; groups.all.len()],
            least_priority: robot.geoms.iter().map(|geom| geom.surface.priority).fold(0, i32::min),
            robot,
            groups,
            poses,
        };
        let (pieces, ties, named, roots, pairs) = Default::default();
        let (couplings, links) = (couplings::resolve(robot)?, vec![Vec::new()]);
        let mut template =
            Self { robot: description.clone(), pieces, ties, links, named, roots, couplings, pairs, warning: None };

        // Joined bodies do not collide, so joints hang from an anchor of their own, and not from a floor or a table.
        let (world, mut base) = (Mount::Link(WORLD), 0);
        if making.needs_anchor() {
            let anchor = template.add_carrier(making.hefts[WORLD], BodyKind::Static, world, DVec3::ZERO);
            template.links[WORLD].push(anchor);
        }
        if making.needs_base(&template.couplings)? {
            base = template.add_carrier(making.hefts[WORLD], BodyKind::Dynamic, world, DVec3::ZERO);
            template.ties.push(Tie { bodies: [0, base], role: Role::Weld(None) });
        }
        (0..robot.links.len()).try_for_each(|link| template.add_link(making, link, base))?;
        for (index, tendon) in robot.joints.iter().enumerate().filter(|(_, own)| own.freedom == Freedom::Tendon) {
            let carrier =
                template.add_carrier(making.hefts[tendon.link], BodyKind::Dynamic, Mount::Joint(index), DVec3::ZERO);
            template.ties.push(Tie { bodies: [template.links[tendon.link][0], carrier], role: Role::Joint(index) });
        }
        for (index, closure) in robot.closures.iter().enumerate() {
            let links = closure.ends.map(|end| if making.groups.are_still[end.0] { WORLD } else { end.0 });
            if making.groups.heads[links[0]] != making.groups.heads[links[1]] {
                template
                    .ties
                    .push(Tie { bodies: links.map(|link| template.links[link][0]), role: Role::Closure(index) });
            }
        }
        template.damp_roots(&making.groups)?;
        template.name_materials(how);
        template.mask(&making.groups).map(|()| template)
    }
}
