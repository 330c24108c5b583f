//! What robots' links and joints have beyond other bodies and joints, to and from its saved form.

use super::newest as saved;
use super::twins::twins;
use crate::model::{BodyDefinition, FrictionRule, JointDefinition, JointId};

twins!(enum FrictionRule, saved::FrictionRule: Mean, Larger, LargerOrNone);

impl From<&BodyDefinition> for saved::Link {
    fn from(body: &BodyDefinition) -> Self {
        Self {
            products_of_inertia: body.products_of_inertia(),
            friction_rule: body.friction_rule().into(),
            friction_priority: body.friction_priority(),
            exclusions: body.exclusions(),
        }
    }
}

impl saved::Link {
    pub fn add_to(self, body: BodyDefinition) -> BodyDefinition {
        let (assembly, member, excluded) = self.exclusions;
        let body = self.products_of_inertia.into_iter().fold(body, BodyDefinition::with_products_of_inertia);
        body.with_friction_rule(self.friction_rule.into())
            .with_friction_priority(self.friction_priority)
            .with_exclusions(assembly, member, excluded)
    }
}

impl saved::Axis {
    pub fn new(joint: &JointDefinition, rate: f64) -> Self {
        let (leaders, offset) = joint.coupling().unwrap_or_default();
        Self {
            coordinate: joint.coordinate(),
            force: joint.force(),
            armature: joint.armature(),
            friction: joint.friction(),
            passive_spring: joint.passive_spring(),
            leaders: leaders.iter().map(|&(id, ratio)| (id.to_bits(), ratio)).collect(),
            offset,
            rate,
        }
    }

    pub fn add_to(self, joint: JointDefinition) -> JointDefinition {
        let [stiffness, damping, rest] = self.passive_spring;
        joint
            .with_coordinate(self.coordinate)
            .with_force(self.force)
            .with_armature(self.armature)
            .with_friction(self.friction)
            .with_passive_spring(stiffness, damping, rest)
            .with_coupling(self.leaders.into_iter().map(|(id, ratio)| (JointId::from_bits(id), ratio)), self.offset)
    }
}
