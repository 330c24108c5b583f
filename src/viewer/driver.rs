//! Drives the scene's wheels from the keys.

use glam::Vec3;

use crate::{BodyId, JointKind, Result, World};

/// At full throttle, m/s; and at full lock, rad.
const TOP_SPEED: f32 = 12.0;
const FULL_LOCK: f32 = 0.5;

/// Each from -1 to 1. Forwards is the way that a wheel rolls when its motor's speed is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pedals {
    pub forwards: f32,
    pub left: f32,
}

impl Pedals {
    pub fn press(self, world: &mut World) -> Result<()> {
        let wheels = world.joints().filter(|(_, joint)| joint.kind() == JointKind::Wheel);
        for (id, wheel) in wheels.map(|(id, joint)| (id, joint.bodies()[1])).collect::<Vec<_>>() {
            let radius = world.definition(wheel)?.shape().measures().half_extents.max_element() as f32;
            world.modify_joint(id, |mut joint| {
                joint.motor.iter_mut().for_each(|[speed, _]| *speed = self.forwards * TOP_SPEED / radius);
                joint.steering.iter_mut().for_each(|[angle, _]| *angle = self.left * FULL_LOCK);
                joint
            })?;
        }
        Ok(())
    }
}

/// The body that the first wheel is on, which the camera follows.
pub fn chassis(world: &World) -> Option<BodyId> {
    world.joints().find(|(_, joint)| joint.kind() == JointKind::Wheel).map(|(_, joint)| joint.bodies()[0])
}

/// How far it has come from where it started, m.
pub async fn travel(world: &mut World, chassis: BodyId) -> Result<Vec3> {
    let start = glam::DVec3::from(world.definition(chassis)?.position());
    Ok((glam::DVec3::from(world.read_state(chassis).await?.precise_position) - start).as_vec3())
}

#[test]
fn keys_drive_the_car_round_to_the_left() -> Result<()> {
    let mut world = crate::scene::BuiltIn::named("car").and_then(|car| car.build(Some(6))).unwrap().start(None)?.world;
    Pedals { forwards: 1.0, left: 1.0 }.press(&mut world)?;
    (0..90).try_for_each(|_| world.step())?;
    let car = chassis(&world).unwrap();
    let travelled = crate::platform::waiting::in_place(travel(&mut world, car))?;
    assert!(travelled.x > 2.0 && travelled.z < -2.0 && travelled.y.abs() < 0.2, "{travelled}");
    Ok(())
}
