//! Which links and geoms share a body.
//!
//! Links with no joint between them are a *cluster*, named for the first, its *head*. Each body costs time, so a cluster is
//! one body, unless its geoms differ in how they collide. Each *group* that collides alike is then welded to the others.

use std::collections::{HashMap, HashSet};

use crate::scene::format::robot::description::{Description, Freedom, Surface, WORLD};
use crate::scene::format::robot::inertia::Inertia;
use crate::{Compound, Shape};

pub struct Group {
    /// The first that has a part in it. Its inertia is in that link's axes.
    pub link: usize,
    pub inertia: Inertia,
    /// The geoms that collide, and the number of convex parts in them.
    pub solid: Vec<usize>,
    parts: usize,
    pub visible: Vec<usize>,
    /// Whether its own shape is not to be drawn, as its link has something else to show.
    pub is_covered: bool,
}

pub struct Groups {
    pub all: Vec<Group>,
    /// By link: its cluster's head; whether it never moves; its own joints; and its groups, of which the first has its frame.
    /// One that never moves may have none.
    pub heads: Vec<usize>,
    pub are_still: Vec<bool>,
    pub joints: Vec<Vec<usize>>,
    pub of_links: Vec<Vec<usize>>,
    /// By link: whether it is the world, or one of the things that stand about in it.
    pub are_scenery: Vec<bool>,
}

/// Geoms with the same key may share a body.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    head: usize,
    /// Where the link, or the geom, must be told from the others.
    link: Option<usize>,
    geom: Option<usize>,
    bits: [u32; 2],
    law: [u32; 4],
    gravity_scale: u64,
}

fn law(surface: &Surface) -> [u32; 4] {
    [surface.friction.to_bits(), surface.rolling_friction.to_bits(), surface.rule as u32, surface.priority as u32]
}

impl Groups {
    fn clusters(robot: &Description, is_fixed: bool) -> Self {
        let count = robot.links.len();
        let (mut heads, mut are_still, mut joints) = (vec![WORLD; count], vec![true; count], vec![Vec::new(); count]);
        for (index, joint) in robot.joints.iter().enumerate().filter(|(_, joint)| joint.freedom != Freedom::Tendon) {
            heads[joint.link] = joint.link;
            if !(is_fixed && joint.freedom == Freedom::Free && robot.links[joint.link].parent == WORLD) {
                joints[joint.link].push(index);
            }
        }
        let mut tops = vec![WORLD; count];
        for (index, link) in robot.links.iter().enumerate().skip(1) {
            heads[index] = if heads[index] == index || link.is_puppet { index } else { heads[link.parent] };
            are_still[index] = are_still[link.parent] && joints[index].is_empty();
            tops[index] = if link.parent == WORLD { index } else { tops[link.parent] };
        }
        let jointed: HashSet<_> = robot.joints.iter().map(|joint| tops[joint.link]).collect();
        let has_scenery = !robot.is_urdf && !jointed.is_empty();
        let are_scenery = tops.iter().map(|top| *top == WORLD || (has_scenery && !jointed.contains(top))).collect();
        Self { all: Vec::new(), heads, are_still, joints, of_links: vec![Vec::new(); count], are_scenery }
    }

    fn add(&mut self, link: usize) -> usize {
        self.all.push(Group {
            link,
            inertia: Inertia::default(),
            solid: Vec::new(),
            parts: 0,
            visible: Vec::new(),
            is_covered: false,
        });
        self.all.len() - 1
    }

    /// It gives the geoms that are only drawn.
    fn sort_geoms(&mut self, robot: &Description, keeps_scenery: bool) -> Vec<usize> {
        let paired: HashSet<_> = robot.pairs.iter().flat_map(|pair| pair.0).collect();
        let excluded: HashSet<_> = robot.exclusions.as_flattened().iter().copied().collect();
        let (mut open, mut drawn) = (HashMap::<Key, usize>::new(), Vec::new());
        for (index, geom) in robot.geoms.iter().enumerate() {
            let (link, is_paired) = (geom.link, paired.contains(&index));
            if self.are_scenery[link] && !keeps_scenery {
                continue;
            }
            let Some(shape) = geom.shape.as_ref().filter(|_| is_paired || geom.surface.bits != [0; 2]) else {
                drawn.extend(geom.is_visible.then_some(index));
                continue;
            };
            let key = Key {
                head: self.heads[link],
                link: Some(link).filter(|link| robot.is_urdf || self.are_still[*link] || excluded.contains(link)),
                geom: Some(index).filter(|_| is_paired || link == WORLD || shape.is_surface()),
                bits: geom.surface.bits,
                law: law(&geom.surface),
                gravity_scale: robot.links[link].gravity_scale.to_bits(),
            };
            let parts = if let Shape::Compound(compound) = shape { compound.parts().len() } else { 1 };
            let roomy = open.get(&key).copied().filter(|&group| self.all[group].parts + parts <= Compound::MAX_PARTS);
            let group = roomy.unwrap_or_else(|| self.add(link));
            open.insert(key, group);
            self.all[group].parts += parts;
            self.all[group].solid.push(index);
            self.all[group].visible.extend(geom.is_visible.then_some(index));
            if !self.of_links[link].contains(&group) {
                self.of_links[link].push(group);
            }
        }
        drawn
    }

    /// A moving link that has no group of its own joins its parent's, or as a head its cluster's first.
    fn lodge_links(&mut self, robot: &Description) {
        let mut firsts = HashMap::new();
        for (index, group) in self.all.iter().enumerate() {
            firsts.entry(self.heads[group.link]).or_insert(index);
        }
        for (index, link) in robot.links.iter().enumerate() {
            if self.are_still[index] || !self.of_links[index].is_empty() {
                continue;
            }
            let is_head = self.heads[index] == index;
            let host = if is_head { firsts.get(&index) } else { self.of_links[link.parent].first() };
            let falls_alike = |&group: &usize| robot.links[self.all[group].link].gravity_scale == link.gravity_scale;
            let group = host.copied().filter(falls_alike).unwrap_or_else(|| self.add(index));
            self.all[group].link = self.all[group].link.min(index);
            self.of_links[index].push(group);
        }
    }

    pub fn new(robot: &Description, is_fixed: bool, keeps_scenery: bool) -> Self {
        let mut groups = Self::clusters(robot, is_fixed);
        let drawn = groups.sort_geoms(robot, keeps_scenery);
        groups.lodge_links(robot);
        for geom in drawn {
            let link = robot.geoms[geom].link;
            if groups.of_links[link].is_empty() || link == WORLD {
                let group = groups.add(link);
                groups.of_links[link].push(group);
            }
            let own = &groups.of_links[link];
            groups.all[own[if link == WORLD { own.len() - 1 } else { 0 }]].visible.push(geom);
        }
        let is_shown = |own: &Vec<usize>| own.iter().any(|&group| !groups.all[group].visible.is_empty());
        let shown: Vec<_> = groups.of_links.iter().map(is_shown).collect();
        groups.all.iter_mut().for_each(|group| group.is_covered = shown[group.link] && group.link != WORLD);
        // Equal shares about one centre move as the whole link does.
        let poses = robot.rest_poses();
        for (index, own) in groups.of_links.iter().enumerate() {
            for &group in own {
                let group = &mut groups.all[group];
                let share = robot.links[index].inertia * (1.0 / own.len() as f64);
                group.inertia = group.inertia + share.placed(&poses[group.link].inverse().of(&poses[index]));
            }
        }
        groups
    }
}
