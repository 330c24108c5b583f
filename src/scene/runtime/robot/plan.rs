//! What all rows share: which body each frame is on, and where each joint lies in a state.

use std::collections::{HashMap, HashSet};

use super::{body, joint};
use crate::model::validate::invalid;
use crate::scene::RobotLayout;
use crate::{JointKind, Result, World};

/// A free joint or a ball joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The body that it turns, and the frame in whose axes that is told.
    pub body: usize,
    pub frame: usize,
    /// In `qpos` and in `qvel`.
    pub address: [usize; 2],
}

/// A joint of the tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// `None` is a body that is not the robot's.
    pub parent: Option<usize>,
    pub child: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// With its index among the joints that are read.
    Coordinate(usize),
    Ball(Turn),
    Closed,
}

/// Bodies, frames and joints are given by their indices in a layout.
#[derive(Debug, PartialEq)]
pub struct Plan {
    pub frame_bodies: Vec<usize>,
    /// The frames that are not sites come first.
    pub links: usize,
    /// By body: the first of those that it is welded to, which are its *cluster*.
    pub clusters: Vec<usize>,
    /// By body: the first of those that are weighed with it, which are its *lump*. That is its cluster if a link's mass is split there.
    pub lumps: Vec<usize>,
    /// By body: the links that have mass on it, if those are several and it is a lump by itself.
    pub lodgers: Vec<Vec<usize>>,
    /// By link: the bodies whose contacts count as its own. Of links that share a body, the first has it.
    pub parts: Vec<Vec<usize>>,
    pub roots: Vec<Turn>,
    pub tree: Vec<Branch>,
    /// The joints that are read, by their places in the tree: the axes, and then the hidden ones that follow them.
    pub read: Vec<usize>,
    /// Each of those that follows others, with its leaders among them, after any that it follows.
    pub followers: Vec<(usize, Vec<usize>)>,
    /// Each of those that is driven, with its actuators.
    pub drives: Vec<(usize, Vec<usize>)>,
    /// Of each axis, in `qpos` and in `qvel`.
    pub addresses: Vec<[usize; 2]>,
    pub lengths: [usize; 2],
}

fn find(list: &[u64], id: u64) -> Result<usize> {
    list.iter().position(|&other| other == id).ok_or_else(|| invalid("robot", "names a part that it does not have"))
}

impl Plan {
    pub fn new(layout: &RobotLayout, world: &World) -> Result<Self> {
        let frame_bodies = layout.frames.iter().map(|frame| find(&layout.bodies, frame.body));
        let mut plan = Self {
            frame_bodies: frame_bodies.collect::<Result<_>>()?,
            links: layout.frames.iter().take_while(|frame| !frame.is_site).count(),
            clusters: (0..layout.bodies.len()).collect(),
            lumps: Vec::new(),
            lodgers: Vec::new(),
            parts: Vec::new(),
            roots: Vec::new(),
            tree: Vec::new(),
            read: layout.axes.iter().map(|axis| find(&layout.tree, axis.joint)).collect::<Result<_>>()?,
            followers: Vec::new(),
            drives: Vec::new(),
            addresses: Vec::new(),
            lengths: [0; 2],
        };
        for &root in &layout.roots {
            let root = plan.turn_of(find(&layout.bodies, root)?)?;
            plan.roots.push(root);
        }
        plan.grow(layout, world)?;
        plan.follow_welds();
        plan.find_lumps(layout);
        plan.give_addresses();
        let read: Vec<_> = plan.read.iter().map(|&branch| layout.tree[branch]).collect();
        plan.list_followers(&read, world)?;
        for (index, actuator) in layout.actuators.iter().enumerate() {
            let driven = find(&read, actuator.joint)?;
            match plan.drives.iter_mut().find(|drive| drive.0 == driven) {
                Some(drive) => drive.1.push(index),
                None => plan.drives.push((driven, vec![index])),
            }
        }
        Ok(plan)
    }

    /// A hidden body takes the axes of the link that hangs from it, which is the next.
    fn turn_of(&self, body: usize) -> Result<Turn> {
        let frame = (0..self.links).filter(|&frame| self.frame_bodies[frame] >= body);
        let frame = frame.min_by_key(|&frame| self.frame_bodies[frame]);
        Ok(Turn { body, frame: frame.ok_or_else(|| invalid("robot", "has a joint with no link"))?, address: [0; 2] })
    }

    fn grow(&mut self, layout: &RobotLayout, world: &World) -> Result<()> {
        for (index, &id) in layout.tree.iter().enumerate() {
            let definition = world.joint_definition(joint(id))?;
            let [parent, child] = definition.bodies().map(|id| find(&layout.bodies, id.to_bits()));
            let child = child?;
            let role = match self.read.iter().position(|&branch| branch == index) {
                Some(axis) => Role::Coordinate(axis),
                None if definition.kind() == JointKind::Ball => Role::Ball(self.turn_of(child)?),
                None if definition.kind() == JointKind::Fixed => Role::Closed,
                None => {
                    self.read.push(index);
                    Role::Coordinate(self.read.len() - 1)
                }
            };
            self.tree.push(Branch { parent: parent.ok(), child, role });
        }
        self.addresses = vec![[0; 2]; layout.axes.len()];
        Ok(())
    }

    /// A link whose shapes collide in different ways is several bodies, which are welded to the one that has its frame.
    fn follow_welds(&mut self) {
        let first_link = |body: usize| self.frame_bodies[..self.links].iter().position(|&own| own == body);
        let mut owners: Vec<_> = (0..self.clusters.len()).map(first_link).collect();
        for branch in self.tree.iter().filter(|branch| branch.role == Role::Closed) {
            if let Some(parent) = branch.parent {
                self.clusters[branch.child] = self.clusters[parent];
                owners[branch.child] = owners[branch.child].or(owners[parent]);
            }
        }
        let owned = |link: usize| (0..owners.len()).filter(|&body| owners[body] == Some(link)).collect();
        self.parts = (0..self.links).map(owned).collect();
    }

    fn find_lumps(&mut self, layout: &RobotLayout) {
        let links = || layout.frames[..self.links].iter().zip(&self.frame_bodies).enumerate();
        let split: HashSet<_> =
            links().filter(|(_, own)| own.0.is_split).map(|(_, own)| self.clusters[*own.1]).collect();
        self.lumps =
            (0..).zip(&self.clusters).map(|(own, head)| if split.contains(head) { *head } else { own }).collect();
        self.lodgers = vec![Vec::new(); self.lumps.len()];
        for (link, (_, &own)) in links().filter(|(_, own)| own.0.mass > 0.0 && !split.contains(&self.clusters[*own.1]))
        {
            self.lodgers[own].push(link);
        }
        self.lodgers.iter_mut().filter(|links| links.len() == 1).for_each(Vec::clear);
    }

    /// By lump: the sum of its links' masses in the file, each times a factor, kg.
    pub fn masses_in_file(&self, layout: &RobotLayout, factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.clusters.len()];
        for (link, frame) in layout.frames[..self.links].iter().enumerate() {
            sums[self.lumps[self.frame_bodies[link]]] += frame.mass * factor(link);
        }
        sums
    }

    /// By lump: the mass that it has now, kg. It is infinite for one that cannot move.
    pub fn masses(&self, layout: &RobotLayout, world: &World) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; self.clusters.len()];
        for (&id, &lump) in layout.bodies.iter().zip(&self.lumps) {
            sums[lump] += world.definition(body(id))?.mass();
        }
        Ok(sums)
    }

    /// Bodies are in the file's order, so they tell where free and ball joints come among the axes.
    fn give_addresses(&mut self) {
        let axis_bodies: Vec<_> = self.read.iter().map(|&branch| self.tree[branch].child).collect();
        let balls = self.tree.iter_mut().filter_map(|branch| match &mut branch.role {
            Role::Ball(turn) => Some((turn, [4, 3])),
            _ => None,
        });
        let mut turns: Vec<_> = self.roots.iter_mut().map(|root| (root, [7, 6])).chain(balls).collect();
        turns.sort_by_key(|(turn, _)| std::cmp::Reverse(turn.body));
        let mut take = |widths: [usize; 2]| {
            let address = self.lengths;
            self.lengths = [address[0] + widths[0], address[1] + widths[1]];
            address
        };
        for (address, body) in self.addresses.iter_mut().zip(axis_bodies) {
            while let Some((turn, widths)) = turns.pop_if(|(turn, _)| turn.body < body) {
                turn.address = take(widths);
            }
            *address = take([1, 1]);
        }
        turns.into_iter().rev().for_each(|(turn, widths)| turn.address = take(widths));
    }

    fn list_followers(&mut self, read: &[u64], world: &World) -> Result<()> {
        let mut waiting = HashMap::new();
        for (index, &id) in read.iter().enumerate() {
            if let Some((leaders, _)) = world.joint_definition(joint(id))?.coupling() {
                let leaders = leaders.iter().map(|leader| find(read, leader.0.to_bits()));
                waiting.insert(index, leaders.collect::<Result<Vec<_>>>()?);
            }
        }
        // Joints that follow each other in a ring keep the coordinates that they are given.
        while let Some(next) = (0..read.len()).find(|index| {
            waiting.get(index).is_some_and(|leaders| !leaders.iter().any(|leader| waiting.contains_key(leader)))
        }) {
            self.followers.extend(waiting.remove_entry(&next));
        }
        Ok(())
    }

    pub fn balls(&self) -> impl Iterator<Item = (&Branch, Turn)> {
        self.tree
            .iter()
            .filter_map(|branch| if let Role::Ball(turn) = branch.role { Some((branch, turn)) } else { None })
    }

    /// The id of one of the joints that are read.
    pub fn joint(&self, layout: &RobotLayout, read: usize) -> crate::JointId {
        joint(layout.tree[self.read[read]])
    }
}
