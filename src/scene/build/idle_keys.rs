//! Finds the keys that were given where they cannot act.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::format::body_keys::{Acts, BodyKeys, Key};
use crate::scene::format::file::JointKeys;
use crate::scene::format::form::Form;
use crate::scene::format::locate::{Fault, Step};
use crate::{BodyDefinition, BodyKind, JointKind};

const NOTHING_ROUND: &str = "the scene has nothing round to roll";

/// Why a key, or a table's columns for it, can do nothing to such a body.
pub fn why_idle(key: &Key, body: &BodyDefinition, form: Option<Form>) -> Option<&'static str> {
    // A table's rows may be of any shape that numbers describe.
    let is_of_other_shapes = || {
        let forms = form.as_ref().map_or(&Form::SIZED_BY_NUMBERS[..], std::slice::from_ref);
        forms.iter().all(|form| form.ignores(key.name))
    };
    match key.acts {
        Acts::Moving if body.kind() == BodyKind::Static => {
            Some("a static body does not move, and a kinematic one would")
        }
        Acts::Dynamic if body.kind() != BodyKind::Dynamic => Some("it acts only on a dynamic body"),
        Acts::Kinematic if body.kind() != BodyKind::Kinematic => Some("it acts only on a kinematic body"),
        Acts::Touching | Acts::Rolling if body.is_sensor() => Some("a sink touches nothing"),
        _ => is_of_other_shapes().then_some("it is a key of other shapes"),
    }
}

/// One entry of `bodies`.
pub struct Entry<'a> {
    pub own: &'a BodyKeys,
    /// With the defaults.
    pub keys: &'a BodyKeys,
    pub body: &'a BodyDefinition,
    pub form: Option<Form>,
    pub is_position_used: bool,
}

impl Entry<'_> {
    fn why_idle(&self, key: &Key) -> Option<&'static str> {
        let Self { keys, body, .. } = *self;
        let can_start =
            keys.emit.is_some() || body.kind() == BodyKind::Kinematic || body.surface_velocity() != [0.0; 3];
        why_idle(key, body, self.form).or(match key.acts {
            Acts::Placed if !self.is_position_used => {
                Some("the table's `x`, `y` and `z` replace it, and are not added to it")
            }
            Acts::Turned if keys.fill.is_some() || keys.emit.is_some() => Some("the copies are turned at random"),
            Acts::Started if !can_start => Some("it acts only on a kinematic body, a conveyor or an emitter"),
            Acts::Listed if keys.emit.is_some() => Some("it does not act on an emitter"),
            Acts::Mesh | Acts::Mapped if self.form != Some(Form::Mesh) => Some("it acts only on a mesh"),
            Acts::Mapped if keys.wall_map == Some(false) => Some("`wall_map` is false"),
            Acts::Rolling => Some(NOTHING_ROUND),
            _ => None,
        })
    }
}

#[derive(Default)]
pub struct IdleKeys {
    /// By list, key and reason: the first entry, and the number of entries. Each fault's line costs a pass over the
    /// file.
    entries: BTreeMap<[&'static str; 3], (usize, usize)>,
    /// A default is meant for the entries that it suits, and is idle only if there are none.
    defaults: BTreeMap<&'static str, &'static str>,
    used_defaults: BTreeSet<&'static str>,
}

impl IdleKeys {
    fn add(&mut self, list: &'static str, index: usize, key: &'static str, reason: &'static str) {
        self.entries.entry([list, key, reason]).or_insert((index, 0)).1 += 1;
    }

    pub fn check_body(&mut self, index: usize, entry: &Entry<'_>) {
        for about @ &Key { name: key, is_neutral, .. } in entry.keys.given() {
            match entry.why_idle(about).filter(|_| !is_neutral(entry.body)) {
                Some(reason) if entry.own.has(key) => self.add("bodies", index, key, reason),
                Some(reason) if self.defaults.get(key) != Some(&NOTHING_ROUND) => _ = self.defaults.insert(key, reason),
                None if !entry.own.has(key) => _ = self.used_defaults.insert(key),
                _ => {}
            }
        }
        if entry.own.grid.as_ref().is_some_and(|grid| grid.seed.is_some() && grid.jitter.is_none()) {
            self.add("bodies", index, "grid.seed", "the grid has no `jitter`");
        }
    }

    pub fn check_joint(&mut self, index: usize, keys: &JointKeys, kind: JointKind) {
        let has_coordinate = keys.limits.or(keys.twist_limits).is_some()
            || keys.max_motor_force.or(keys.stiffness).or(keys.damping).is_some();
        let reason = match kind {
            JointKind::Fixed | JointKind::Distance => Some("this type of joint has no axis"),
            JointKind::Ball if !has_coordinate => Some("a ball joint uses it only for limits, a motor or a spring"),
            _ => None,
        };
        if let Some(reason) = keys.axis.and(reason) {
            self.add("joints", index, "axis", reason);
        }
        if keys.motor_speed.is_some_and(|speed| speed != 0.0) && keys.max_motor_force == Some(0.0) {
            self.add("joints", index, "motor_speed", "`max_motor_force` is zero");
        }
    }

    /// `has_round` is whether the scene has a body that can roll.
    pub fn faults(self, has_round: bool) -> Vec<Fault> {
        let holds = |reason: &str| !has_round || reason != NOTHING_ROUND;
        let of_entries = self.entries.into_iter().filter(|([.., reason], _)| holds(reason));
        let of_entries = of_entries.map(|([list, key, reason], (index, count))| Fault {
            path: [Step::Key(list), Step::Index(index)].into_iter().chain(key.split('.').map(Step::Key)).collect(),
            cause: match count {
                1 => format!("does nothing: {reason}"),
                _ => format!("does nothing, in this and {} later entries: {reason}", count - 1),
            },
        });
        let of_defaults =
            self.defaults.into_iter().filter(|(key, reason)| holds(reason) && !self.used_defaults.contains(key));
        let of_defaults = of_defaults.map(|(key, reason)| Fault {
            path: vec![Step::Key("defaults"), Step::Key(key)],
            cause: format!("does nothing in any entry: {reason}"),
        });
        of_defaults.chain(of_entries).collect()
    }
}
