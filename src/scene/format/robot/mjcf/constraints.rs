//! `<contact>` and `<equality>`.

use glam::DVec3;

use super::orientation::quaternion;
use super::{Reading, vocabulary};
use crate::model::Pose;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Closure, Coupling, WORLD};
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;

impl<'a> Reading<'a, '_> {
    pub(super) fn contact(&mut self, element: &'a Element) -> Outcome {
        match &*element.tag {
            "exclude" => {
                let keys = element.keys();
                vocabulary::check(keys)?;
                self.robot.exclusions.push([*self.links.find(keys, "body1")?, *self.links.find(keys, "body2")?]);
            }
            "pair" if !self.options.has("contact") => {}
            "pair" => {
                let keys = self.classes.keys(element, "pair", 0)?;
                let geoms = [*self.geoms.find(keys, "geom1")?, *self.geoms.find(keys, "geom2")?];
                let [friction, across, ..] = keys.some("friction", [1.0, 1.0, 0.0, 0.0, 0.0])?;
                let slides = self.dimensions(keys)? == 1;
                if !slides && (friction != across || friction < 0.0) {
                    return Err(keys.fault("friction", "must be the same in both directions, and not negative"));
                }
                self.robot.pairs.push((geoms, if slides { 0.0 } else { friction }));
            }
            _ => return Err(element.unsupported()),
        }
        self.robot.check_size(element)
    }

    fn ends(&self, keys: Keys<'_>, is_weld: bool) -> Outcome<[(usize, Pose); 2]> {
        if keys.text("site1").or(keys.text("site2")).is_some() {
            let sites = [self.sites.find(keys, "site1")?, self.sites.find(keys, "site2")?];
            return Ok(sites.map(|&site| (self.robot.sites[site].link, self.robot.sites[site].pose)));
        }
        let first = *self.links.find(keys, "body1")?;
        let second = keys.text("body2").map_or(Ok(WORLD), |_| self.links.find(keys, "body2").copied())?;
        let anchor = Pose { position: keys.vector("anchor", DVec3::ZERO)?, ..Pose::default() };
        let second_in_first = self.rest_poses[first].inverse().of(&self.rest_poses[second]);
        if !is_weld {
            return keys.needed("anchor").map(|_| [(first, anchor), (second, second_in_first.inverse().of(&anchor))]);
        }
        // A weld's anchor is on the second body, and `relpose` is where that lies on the first.
        let [x, y, z, turn @ ..] = keys.numbers::<7>("relpose")?.unwrap_or_default();
        let given = quaternion(turn).map(|rotation| Pose { position: DVec3::new(x, y, z), rotation });
        Ok([(first, given.unwrap_or(second_in_first.of(&anchor))), (second, anchor)])
    }

    /// One coordinate follows another, each counted from its zero; or it is held.
    fn gear(&mut self, keys: Keys<'_>) -> Outcome {
        let find = |number: u8| match format!("{}{number}", keys.own.tag) {
            name if keys.own.tag == "joint" => self.axis(keys, &name),
            name => self.tendons.find(keys, &name)?.ok_or_else(|| keys.unsupported(&name)),
        };
        let known = |name: &str| ["name", "class", "active", "solimp", "solref", "polycoef"].contains(&name);
        let is_end = |name: &str| matches!(name.strip_prefix(&keys.own.tag), Some("1" | "2"));
        if let Some(stray) = keys.own.attributes.iter().find(|own| !known(&own.name) && !is_end(&own.name)) {
            return Err(keys.fault(&stray.name, "is not supported"));
        }
        let [offset, ratio, 0.0, 0.0, 0.0] = keys.some("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])? else {
            return Err(keys.fault("polycoef", "is supported only if it is linear"));
        };
        let (first, second) = (find(1)?, keys.text(&format!("{}2", keys.own.tag)).map(|_| find(2)).transpose()?);
        let joints = &mut self.robot.joints;
        let held = joints[first].zero + offset;
        let Some(second) = second.filter(|_| ratio != 0.0) else {
            joints[first].limits = Some([held; 2]);
            return Ok(());
        };
        let offset = held - ratio * joints[second].zero;
        let ways = [(first, second, ratio, offset), (second, first, 1.0 / ratio, -offset / ratio)];
        let way = ways.into_iter().find(|way| joints[way.0].coupling.is_none());
        let (follower, leader, ratio, offset) =
            way.ok_or_else(|| keys.own.fault("is not supported: both of its coordinates follow others already"))?;
        joints[follower].coupling = Some(Coupling { leaders: vec![(leader, ratio)], offset });
        Ok(())
    }

    pub(super) fn equality(&mut self, element: &'a Element) -> Outcome {
        let keys = self.classes.layered(element, "equality", 0)?;
        match &*element.tag {
            _ if !(self.options.has("equality") && keys.flag("active", true)?) => Ok(()),
            "joint" | "tendon" => self.gear(keys),
            tag @ ("connect" | "weld") => {
                vocabulary::check(keys)?;
                let (ends, place) = (self.ends(keys, tag == "weld")?, element.place.clone());
                let is_weld = tag == "weld" && keys.amount("torquescale", 1.0)? > 0.0;
                self.robot.closures.push(Closure { name: keys.name(), place, is_weld, ends });
                self.robot.check_size(element)
            }
            _ => Err(element.unsupported()),
        }
    }
}
