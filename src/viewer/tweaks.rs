//! What the panel sets, in place of the scene's own values.

use glam::Vec3;

use crate::{BodyKind, Result, Settings, World};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Values {
    /// m/s².
    pub gravity: f32,
    pub friction: f32,
    pub restitution: f32,
    /// The least and the most.
    pub substeps: [u32; 2],
}

impl Values {
    /// The first dynamic body stands for all.
    pub fn of(world: &World) -> Self {
        let (settings, mut bodies) = (world.settings(), world.bodies().map(|(_, body)| body));
        let first = bodies.find(|body| body.kind() == BodyKind::Dynamic);
        let (friction, restitution) = first.map_or((0.5, 0.0), |body| (body.friction(), body.restitution()));
        let substeps = [settings.substeps(), settings.substep_cap().max(settings.substeps())];
        Self { gravity: Vec3::from(settings.gravity()).length(), friction, restitution, substeps }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tweaks {
    gravity: Option<f32>,
    friction: Option<f32>,
    restitution: Option<f32>,
    substeps: Option<[u32; 2]>,
}

impl Tweaks {
    pub fn between(old: Values, new: Values) -> Self {
        let changed = |old: f32, new: f32| (new != old).then_some(new);
        Self {
            gravity: changed(old.gravity, new.gravity),
            friction: changed(old.friction, new.friction),
            restitution: changed(old.restitution, new.restitution),
            substeps: (new.substeps != old.substeps).then_some(new.substeps),
        }
    }

    /// These, and those of `earlier` that they do not replace.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            gravity: self.gravity.or(earlier.gravity),
            friction: self.friction.or(earlier.friction),
            restitution: self.restitution.or(earlier.restitution),
            substeps: self.substeps.or(earlier.substeps),
        }
    }

    /// `own` are the scene's settings, which keep the direction of gravity while it is zero.
    pub fn apply(self, world: &mut World, own: &Settings) -> Result<()> {
        let mut settings = world.settings().clone();
        if let Some(strength) = self.gravity {
            let down = Vec3::from(own.gravity()).normalize_or(-Vec3::from(own.up().direction()));
            settings = settings.with_gravity(down * strength);
        }
        if let Some([least, most]) = self.substeps {
            let cap = Some(most.max(least)).filter(|&most| most < Settings::MAX_SUBSTEPS);
            settings = settings.with_substeps(least).with_max_substeps(cap);
        }
        world.set_settings(settings)?;
        if self.friction.or(self.restitution).is_some() {
            for id in world.bodies().map(|(id, _)| id).collect::<Vec<_>>() {
                world.modify(id, |body| {
                    let (friction, restitution) =
                        (self.friction.unwrap_or(body.friction()), self.restitution.unwrap_or(body.restitution()));
                    body.with_friction(friction).with_restitution(restitution)
                })?;
            }
        }
        Ok(())
    }
}
