//! Actuators whose force is linear in their control, their length and its rate.

use std::cell::OnceCell;

use super::mass_matrix::{MOST_FREEDOMS, MassMatrix};
use super::{Reading, within};
use crate::scene::Actuator;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Freedom, Named};
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;

/// MuJoCo's `gainprm` and `biasprm`. Every kind of actuator sets them, so each kind inherits from any other's default.
struct Law {
    gain: f64,
    /// A constant, and the factors on the length and its rate. A positive third is a damping ratio.
    bias: [f64; 3],
    is_biased: bool,
}

impl Law {
    fn of(keys: Keys<'_>) -> Outcome<Self> {
        let mut law = Self { gain: 1.0, bias: [0.0; 3], is_biased: false };
        for own in keys.layers().map(Element::keys) {
            let Self { gain, bias, is_biased } = law;
            law = match &*own.own.tag {
                "motor" => Self { gain: 1.0, bias, is_biased: false },
                "position" => {
                    let (gain, inherited) = (own.amount("kp", gain)?, own.number("dampratio", bias[2])?);
                    let damping = if own.text("kv").is_some() { -own.amount("kv", 0.0)? } else { inherited };
                    Self { gain, bias: [bias[0], -gain, damping], is_biased: true }
                }
                "velocity" => {
                    own.amount("kv", gain).map(|gain| Self { gain, bias: [0.0, 0.0, -gain], is_biased: true })?
                }
                "general" => {
                    let [gain, ..] = own.some::<10>("gainprm", [gain; 10])?;
                    let bias = own.some::<10>("biasprm", std::array::from_fn(|index| bias[index.min(2)]))?;
                    let is_biased = own.text("biastype").map_or(is_biased, |kind| kind == "affine");
                    Self { gain, bias: [bias[0], bias[1], bias[2]], is_biased }
                }
                _ => {
                    return Err(own
                        .own
                        .fault("is not supported: only <motor>, <position>, <velocity> and <general> are"));
                }
            };
        }
        let kinds = [("dyntype", "none"), ("gaintype", "fixed"), ("biastype", "none affine")];
        for (name, supported) in kinds.into_iter().filter(|_| keys.own.tag == "general") {
            if keys.text(name).is_some_and(|kind| !supported.split(' ').any(|own| own == kind)) {
                return Err(keys.unsupported(name));
            }
        }
        law.bias = if law.is_biased { law.bias } else { [0.0; 3] };
        if law.bias[0] != 0.0 || law.bias[1] > 0.0 || (law.bias[2] > 0.0 && law.bias[1] != -law.gain) {
            return Err(keys.unsupported("biasprm"));
        }
        Ok(law)
    }
}

impl<'a> Reading<'a, '_> {
    /// What a coordinate feels, kg m² or kg. The matrix is made when it is first needed.
    fn felt_inertia(&self, index: usize, matrix: &OnceCell<Option<MassMatrix>>) -> Option<f64> {
        let (joint, own) = (&self.robot.joints[index], [(index, 1.0)]);
        let sum = joint.coupling.as_ref().filter(|_| joint.freedom == Freedom::Tendon);
        let matrix = matrix.get_or_init(|| MassMatrix::new(&self.robot, &self.rest_poses)).as_ref()?;
        Some(matrix.felt_by(sum.map_or(&own, |sum| &sum.leaders)))
    }

    fn actuator(&self, keys: Keys<'_>, matrix: &OnceCell<Option<MassMatrix>>) -> Outcome<Actuator> {
        let Law { gain, bias: [_, pull, drag], .. } = Law::of(keys)?;
        let index = match ["joint", "jointinparent", "tendon"].into_iter().find(|name| keys.text(name).is_some()) {
            Some("tendon") => self.tendons.find(keys, "tendon")?.ok_or_else(|| keys.unsupported("tendon"))?,
            name => self.axis(keys, name.unwrap_or("joint"))?,
        };
        let (joint, [gear, ..]) = (&self.robot.joints[index], keys.some("gear", [1.0, 0.0, 0.0, 0.0, 0.0, 0.0])?);
        let damping = if drag > 0.0 && gear != 0.0 {
            let too_many =
                || keys.fault("dampratio", format!("needs at most {MOST_FREEDOMS} degrees of freedom: give `kv`"));
            2.0 * drag * (gain * self.felt_inertia(index, matrix).ok_or_else(too_many)?).sqrt() / gear.abs()
        } else {
            drag.min(0.0).abs()
        };
        let inherited = match keys.amount("inheritrange", 0.0)? {
            share if share == 0.0 || pull == 0.0 => None,
            share => {
                let [lower, upper] =
                    joint.limits.ok_or_else(|| keys.fault("inheritrange", "needs a joint with a range"))?;
                Some([-share, share].map(|way| (lower + upper + way * (upper - lower)) / 2.0))
            }
        };
        let controls =
            inherited.map_or_else(|| self.options.range(keys, "ctrllimited", "ctrlrange"), |own| Ok(Some(own)))?;
        let narrow = |range: [f64; 2]| range.map(|end| (end as f32).clamp(f32::MIN, f32::MAX));
        Ok(Actuator {
            name: Some(keys.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| joint.name.clone()),
            joint: index as u64,
            gear: if self.options.has("actuation") { gear as f32 } else { 0.0 },
            gain: gain as f32,
            stiffness: pull.abs() as f32,
            damping: damping as f32,
            control_range: controls.filter(|_| self.options.has("clampctrl")).map(narrow),
            force_range: self.options.range(keys, "forcelimited", "forcerange")?.map(narrow),
        })
    }

    pub(super) fn actuators(&mut self, root: &'a Element) -> Outcome {
        let (matrix, mut names) = (OnceCell::new(), Named::new("actuator"));
        let mut is_driven = vec![false; self.robot.joints.len()];
        for element in within(root, "actuator") {
            let keys = self.classes.keys(element, "actuator", 0)?;
            let mut actuator = self.actuator(keys, &matrix)?;
            names.add(&keys.name(), element, ())?;
            let is_second = std::mem::replace(&mut is_driven[actuator.joint as usize], true);
            if let Some((cap, joint)) = self.caps[actuator.joint as usize].filter(|_| actuator.gear != 0.0) {
                if is_second {
                    return Err(joint.fault("actuatorfrcrange", "is supported only with one actuator on it"));
                }
                let [one, other] = cap.map(|end| (end as f32 / actuator.gear).clamp(f32::MIN, f32::MAX));
                let own = actuator.force_range.unwrap_or([f32::MIN, f32::MAX]);
                actuator.force_range = Some(own.map(|end| end.clamp(one.min(other), one.max(other))));
            }
            if actuator.is_servo() && actuator.force_range.is_some_and(|[lower, upper]| lower != -upper) {
                return Err(keys.fault("forcerange", "is supported on a servo only if it is the same both ways"));
            }
            self.robot.actuators.push(actuator);
            self.robot.check_size(element)?;
        }
        Ok(())
    }
}
