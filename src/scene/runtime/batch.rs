//! Many scenes in one, each as a numbered world.

use std::collections::HashMap;
use std::sync::Arc;

use super::script::Action;
use crate::scene::{Scene, SceneError};
use crate::{JointDefinition, JointId, World};

impl Action {
    /// The same, in a scene that has so many bodies and joints before its own.
    fn after(mut self, bodies: u64, joints: u64) -> Self {
        match &mut self {
            Self::Remove(body) | Self::Move(body, ..) | Self::Convey(body, _) | Self::Map(body) => *body += bodies,
            Self::Drive(joint, ..) | Self::Aim(joint, _) => *joint += joints,
        }
        self
    }
}

impl Scene {
    /// What keeps the scene from being one world of many.
    fn obstacle(&self) -> Option<&'static str> {
        let script = &self.script;
        let obstacles = [
            (!script.emitters.is_empty(), "an emitter"),
            (!script.sinks.is_empty(), "a sink"),
            (!script.arrivals.is_empty(), "bodies that enter later"),
            (self.bodies.iter().any(|body| body.world() != 0), "numbered worlds of its own"),
            (self.bodies.is_empty(), "no body"),
        ];
        obstacles.into_iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)
    }

    /// Whether it can be one of [many worlds](Self::as_worlds), and there has the same bits as alone, whatever the others
    /// have.
    pub fn can_share_steps(&self) -> bool {
        self.obstacle().is_none() && self.fields.is_empty()
    }

    /// One scene that has these as its worlds 0, 1, 2 and so on. Their bodies and joints follow each other in that
    /// order, and a name stands for its bodies in every world.
    ///
    /// They must have the same settings and fields, and no emitter, sink, body that enters later, or numbered world.
    pub fn as_worlds(scenes: &[&Self]) -> Result<Self, SceneError> {
        let first = scenes.first().ok_or_else(|| SceneError::new("a batch needs at least one world"))?;
        let bodies: usize = scenes.iter().map(|scene| scene.bodies.len()).sum();
        if bodies > World::MAX_BODIES {
            let limit = World::MAX_BODIES;
            return Err(SceneError::new(format!("the worlds have {bodies} bodies in all, and the limit is {limit}")));
        }
        let mut all = Self {
            settings: first.settings.clone(),
            fields: first.fields.clone(),
            viewpoint: first.viewpoint,
            ..Self::default()
        };
        let mut indices = HashMap::new();
        for (world, scene) in (0..).zip(scenes) {
            if let Some(obstacle) = scene.obstacle() {
                return Err(SceneError::new(format!("a scene with {obstacle} cannot be one of many worlds")));
            } else if scene.settings != all.settings || scene.fields != all.fields {
                return Err(SceneError::new(format!("world {world} has other settings, pairs or fields than world 0")));
            }
            all.append(world, scene, &mut indices);
        }
        Ok(all)
    }

    /// `indices` has each name's among the script's.
    fn append<'a>(&mut self, world: u32, scene: &'a Self, indices: &mut HashMap<&'a str, usize>) {
        let (bodies, joints) = (self.bodies.len() as u64, self.joints.len() as u64);
        self.bodies.extend(scene.bodies.iter().map(|body| body.clone().with_world(world)));
        self.joints.extend(scene.joints.iter().map(|joint| {
            let (leaders, offset) = joint.coupling().unwrap_or_default();
            let leaders = leaders.iter().map(|&(id, ratio)| (JointId::from_bits(id.to_bits() + joints), ratio));
            let bodies = joint.bodies.map(|id| Self::id((id.to_bits() + bodies) as usize));
            JointDefinition { bodies, ..joint.clone() }.with_coupling(leaders, offset)
        }));
        self.script.cues.extend(scene.script.cues.iter().map(|&(time, action)| (time, action.after(bodies, joints))));
        Arc::make_mut(&mut self.script.robots).extend(scene.robots().iter().map(|robot| robot.after(bodies, joints)));
        let names = &mut self.script.names;
        for (name, own) in &scene.script.names {
            let index = *indices.entry(name).or_insert(names.len());
            names.extend((index == names.len()).then(|| (name.clone(), Vec::new())));
            names[index].1.extend(own.iter().map(|body| body + bodies));
        }
        add_new(&mut self.files, &scene.files);
        add_new(&mut self.states, &scene.states);
        add_new(&mut self.warnings, &scene.warnings);
    }
}

fn add_new<T: Clone + PartialEq>(known: &mut Vec<T>, items: &[T]) {
    let new: Vec<_> = items.iter().filter(|item| !known.contains(item)).cloned().collect();
    known.extend(new);
}
