//! Joints, and the fixed tendons that add up their coordinates.

use glam::DVec3;

use super::bodies::Member;
use super::{Reading, within};
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Coupling, Freedom, Joint, WORLD};
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;

const TYPES: [(&str, Freedom); 4] =
    [("hinge", Freedom::Hinge), ("slide", Freedom::Slider), ("ball", Freedom::Ball), ("free", Freedom::Free)];

/// The first attribute by which it pushes.
fn force_of(joint: &Joint, may_damp: bool) -> Option<&'static str> {
    let forces = [
        ("range", joint.limits.is_some()),
        ("stiffness", joint.stiffness != 0.0),
        ("damping", joint.damping != 0.0 && !may_damp),
        ("frictionloss", joint.friction != 0.0),
        ("armature", joint.armature != 0.0),
    ];
    forces.into_iter().find(|force| force.1).map(|force| force.0)
}

impl<'a> Reading<'a, '_> {
    /// With what acts on its coordinate, whose `unit` is in rad or m.
    fn with_forces(&self, joint: Joint, keys: Keys<'_>, unit: f64) -> Outcome<Joint> {
        let options = &self.options;
        let amount = |name: &str, flag: &str| match keys.some(name, [0.0; 3])? {
            _ if !options.has(flag) => Ok(0.0),
            [amount, ..] if amount < 0.0 => Err(keys.fault(name, "must not be negative")),
            [amount, 0.0, 0.0] => Ok(amount),
            // The later numbers are those of a polynomial.
            _ => Err(keys.unsupported(name)),
        };
        let is_limited = joint.freedom != Freedom::Free && options.has("limit");
        let limits = if is_limited { options.range(keys, "limited", "range")? } else { None };
        Ok(Joint {
            limits: limits.map(|limits| limits.map(|limit| limit * unit)),
            armature: keys.amount("armature", 0.0)?,
            friction: amount("frictionloss", "frictionloss")?,
            stiffness: amount("stiffness", "spring")?,
            damping: amount("damping", "damper")?,
            ..joint
        })
    }

    fn add_joint(&mut self, joint: Joint, keys: Keys<'a>) -> Outcome<usize> {
        let cap = self.options.range(keys, "actuatorfrclimited", "actuatorfrcrange")?;
        if cap.is_some() && keys.flag("actuatorgravcomp", false)? {
            return Err(keys.fault("actuatorgravcomp", "is not supported together with `actuatorfrcrange`"));
        }
        self.caps.push(cap.map(|cap| (cap, keys)));
        self.robot.joints.push(joint);
        self.robot.check_size(keys.own).map(|()| self.robot.joints.len() - 1)
    }

    pub(super) fn joint(&mut self, Member { element, link, frame, class }: Member<'a>) -> Outcome {
        let keys = self.classes.keys(element, "joint", class)?;
        let (keys, freedom) = match &*element.tag {
            "freejoint" => (element.keys(), Freedom::Free),
            _ => (keys, keys.word("type", &TYPES, Freedom::Hinge)?),
        };
        let unit = if freedom == Freedom::Slider { 1.0 } else { self.options.angle };
        let mut joint = self.with_forces(Joint::new(element, freedom, link), keys, unit)?;
        joint.anchor = frame.point(keys.vector("pos", DVec3::ZERO)?);
        if joint.is_axis() {
            joint.axis = frame.rotation * keys.direction("axis", DVec3::Z)?;
            (joint.zero, joint.rest) = (unit * keys.number("ref", 0.0)?, unit * keys.number("springref", 0.0)?);
        } else if let Some(force) = force_of(&joint, freedom == Freedom::Free) {
            return Err(keys.fault(force, "is supported only on a hinge or a slider, and not on a ball or free joint"));
        }
        let beside = self.robot.joints.last().filter(|last| last.link == link);
        if beside.is_some_and(|other| [other.freedom, freedom].contains(&Freedom::Free)) {
            return Err(element.fault("cannot be in one body with another joint, as one of them is free"));
        } else if freedom == Freedom::Free && self.robot.links[link].parent != WORLD {
            return Err(element.fault("is free, which only a joint of a child of the world can be"));
        }
        let index = self.add_joint(joint, keys)?;
        self.joints.add(&keys.name(), element, index)
    }

    /// The index of the hinge or the slider that an attribute names.
    pub(super) fn axis(&self, keys: Keys<'_>, attribute: &str) -> Outcome<usize> {
        let index = *self.joints.find(keys, attribute)?;
        let wrong = || keys.fault(attribute, "names a ball or free joint, and only a hinge or a slider is supported");
        self.robot.joints[index].is_axis().then_some(index).ok_or_else(wrong)
    }

    /// With its length as its coordinate.
    fn couple(&self, mut tendon: Joint, keys: Keys<'_>) -> Outcome<Joint> {
        let term = |term: &Element| match term.attributes.iter().find(|own| !["joint", "coef"].contains(&&*own.name)) {
            Some(stray) => Err(term.keys().unsupported(&stray.name)),
            None => Ok((self.axis(term.keys(), "joint")?, term.keys().number("coef", 1.0)?)),
        };
        let leaders = keys.own.children.iter().map(term).collect::<Outcome<Vec<_>>>()?;
        let first = leaders.first().ok_or_else(|| keys.own.fault("needs a <joint>"))?;
        let length = |at: fn(&Joint) -> f64| leaders.iter().map(|&(own, by)| by * at(&self.robot.joints[own])).sum();
        tendon.rest = match keys.list("springlength")?[..] {
            [] | [-1.0] | [-1.0, -1.0] => length(|joint| joint.rest),
            [rest] => rest,
            [lower, upper] if lower == upper || tendon.stiffness == 0.0 => lower,
            _ => return Err(keys.unsupported("springlength")),
        };
        (tendon.zero, tendon.link) = (length(|joint| joint.zero), self.robot.joints[first.0].link);
        Ok(Joint { coupling: Some(Coupling { leaders, offset: 0.0 }), ..tendon })
    }

    /// Those that carry no force are passed over, whatever their kind.
    pub(super) fn tendons(&mut self, root: &'a Element) -> Outcome {
        let users = within(root, "actuator").chain(within(root, "equality"));
        let used = users.flat_map(|user| ["tendon", "tendon1", "tendon2"].map(|name| user.text(name))).flatten();
        let used: std::collections::HashSet<_> = used.collect();
        for element in within(root, "tendon") {
            let keys = self.classes.keys(element, "tendon", 0)?;
            let tendon = self.with_forces(Joint::new(element, Freedom::Tendon, WORLD), keys, 1.0)?;
            let index = match force_of(&tendon, false).is_some() || used.contains(&*tendon.name) {
                true if element.tag == "fixed" => Some(self.add_joint(self.couple(tendon, keys)?, keys)?),
                true => return Err(element.fault("carries a force, and of tendons only a <fixed> one can")),
                false => None,
            };
            self.tendons.add(&keys.name(), element, index)?;
        }
        Ok(())
    }
}
