//! Which of a robot's bodies collide with each other, and by what law.

use std::collections::{HashMap, HashSet};

use super::groups::Groups;
use super::template::{Template, Tie, Use};
use crate::scene::WarningKind;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Description, Freedom, Geom, WORLD};
use crate::{FrictionRule, MaterialPair};

/// The bits of an exclusion mask.
const MOST_MEMBERS: usize = 128;

fn both_ways(pairs: impl Iterator<Item = [usize; 2]>) -> HashSet<[usize; 2]> {
    pairs.flat_map(|[one, other]| [[one, other], [other, one]]).collect()
}

/// MuJoCo's filters.
struct Filter<'a> {
    robot: &'a Description,
    groups: &'a Groups,
    /// By head: that of the cluster above it, if the two are not to meet.
    parents: Vec<Option<usize>>,
    excluded: HashSet<[usize; 2]>,
    paired: HashSet<[usize; 2]>,
}

/// MuJoCo lets a link meet a parent that is welded to the world, which a URDF's makers do not expect. They also write a
/// joint of several axes with empty links between those.
fn parents(robot: &Description, groups: &Groups) -> Vec<Option<usize>> {
    let mut are_empty = vec![true; robot.links.len()];
    for group in groups.all.iter().filter(|group| group.inertia.mass > 0.0 || !group.solid.is_empty()) {
        are_empty[groups.heads[group.link]] = false;
    }
    let mut parents = Vec::new();
    for (link, joints) in robot.links.iter().zip(&groups.joints) {
        let above = groups.heads[link.parent];
        parents.push(match robot.is_urdf {
            false => Some(above).filter(|_| above != WORLD && !robot.meets_parents),
            true if joints.iter().all(|&own| robot.joints[own].freedom == Freedom::Free) => None,
            true if are_empty[above] => parents[above],
            true => Some(above),
        });
    }
    parents
}

impl Filter<'_> {
    fn meet(&self, geoms: [usize; 2]) -> bool {
        let [one, other] = geoms.map(|geom| &self.robot.geoms[geom]);
        let ([first, second], [own, others]) =
            ([one, other].map(|geom| self.groups.heads[geom.link]), [one, other].map(|geom| geom.surface.bits));
        let is_allowed = (own[0] & others[1]) | (own[1] & others[0]) != 0
            && self.parents[first] != Some(second)
            && self.parents[second] != Some(first)
            && !self.excluded.contains(&[one.link, other.link]);
        first != second && (is_allowed || self.paired.contains(&geoms))
    }
}

/// What the engine makes of two surfaces.
fn mixed_friction(geoms: [&Geom; 2]) -> f32 {
    let top = geoms[0].surface.priority.max(geoms[1].surface.priority);
    let counted = || geoms.iter().map(|geom| geom.surface).filter(|surface| surface.priority == top);
    let slides = counted().all(|surface| surface.rule == FrictionRule::LargerOrNone);
    if slides { 0.0 } else { counted().map(|surface| surface.friction).fold(0.0, f32::max) }
}

impl Template {
    /// Gives named materials to the geoms of each `<pair>` whose friction is its own.
    pub(super) fn name_materials(&mut self, Use { number, .. }: Use) {
        let geoms = self.pieces.iter().enumerate().filter_map(|(index, piece)| Some((piece.geom?, index)));
        let (pieces, mut seen): (HashMap<_, _>, _) = (geoms.collect(), HashSet::new());
        for &(geoms, friction) in &self.robot.pairs {
            let is_own = friction as f32 != mixed_friction(geoms.map(|geom| &self.robot.geoms[geom]));
            let [Some(&one), Some(&other)] = geoms.map(|geom| pieces.get(&geom)) else { continue };
            if is_own && seen.insert([one.min(other), one.max(other)]) {
                let [one, other] = [one, other].map(|piece| {
                    let (name, body) = (
                        format!("robot {number}, geom {}", self.pieces[piece].geom.unwrap_or(0)),
                        &mut self.pieces[piece].body,
                    );
                    *body = body.clone().with_material(&name);
                    name
                });
                self.pairs.push(MaterialPair::new(one, other).with_friction(friction as f32));
            }
        }
    }

    /// Bodies that must meet the same others are one member, and each excludes every member that it need not meet.
    pub(super) fn mask(&mut self, groups: &Groups) -> Outcome {
        let robot = &*self.robot;
        let (parents, excluded) = (parents(robot, groups), both_ways(robot.exclusions.iter().copied()));
        let filter =
            Filter { robot, groups, parents, excluded, paired: both_ways(robot.pairs.iter().map(|pair| pair.0)) };
        let mut joined = vec![Vec::new(); self.pieces.len()];
        for &Tie { bodies: [one, other], .. } in &self.ties {
            joined[one].push(other);
            joined[other].push(one);
        }
        let solid: Vec<_> = (0..).zip(&self.pieces).filter_map(|(index, own)| Some((index, own.geom?))).collect();
        let is_still = |geom: usize| groups.are_still[robot.geoms[geom].link];
        let moving: Vec<_> = solid.iter().copied().filter(|own| !is_still(own.1)).collect();
        let (mut members, mut firsts, mut involved) = (HashMap::<Vec<usize>, u8>::new(), Vec::new(), Vec::new());
        for &(index, geom) in &solid {
            let (mut met, mut needs_mask) = (Vec::new(), false);
            for &(other, others) in if is_still(geom) { &moving } else { &solid }.iter().filter(|own| own.0 != index) {
                let (meets, is_joined) = (filter.meet([geom, others]), joined[index].contains(&other));
                met.extend(meets.then_some(other));
                needs_mask |= !meets && !is_joined;
                if meets && is_joined && self.warning.is_none() {
                    let [one, other] = [geom, others].map(|geom| &robot.links[robot.geoms[geom].link]);
                    let cause =
                        format!("is joined to {}, so the two do not collide, as they would in MuJoCo", one.title());
                    self.warning = Some(other.fault(cause).into_warning(WarningKind::LeftOut));
                }
            }
            if !needs_mask {
                continue;
            } else if !members.contains_key(&met) {
                if firsts.len() == MOST_MEMBERS {
                    let cause = format!("is past the limit of {MOST_MEMBERS} links that each pass through other ones");
                    return Err(robot.links[robot.geoms[geom].link].fault(cause));
                }
                members.insert(met.clone(), firsts.len() as u8);
                firsts.push(met.clone());
            }
            involved.push((index, members[&met]));
        }
        for (index, member) in involved {
            let passed = (0..).zip(&firsts).filter(|(_, met)| met.binary_search(&index).is_err());
            self.pieces[index].mask = Some((member, passed.map(|(bit, _): (u8, _)| 1 << bit).sum()));
        }
        Ok(())
    }
}
