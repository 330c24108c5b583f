//! Events, as the fields of Python's `Event`.

use jostle::Event;
use pyo3::prelude::*;

use crate::arrays::bits;
use crate::engine::Engine;
use crate::errors::Outcome;

#[derive(Default, IntoPyObject)]
pub struct Fields {
    kind: &'static str,
    step: u64,
    bodies: Option<(i64, i64)>,
    joint: Option<i64>,
    point: Option<(f32, f32, f32)>,
    normal: Option<(f32, f32, f32)>,
    impulse: Option<f32>,
    speed: Option<f32>,
    force: Option<f32>,
    torque: Option<f32>,
}

fn fields(event: Event) -> Option<Fields> {
    let between =
        |kind, step, bodies: [_; 2]| Fields { kind, step, bodies: Some(bodies.map(bits).into()), ..Fields::default() };
    let at = |point: [f32; 3], normal: [f32; 3], rest| Fields {
        point: Some(point.into()),
        normal: Some(normal.into()),
        ..rest
    };
    Some(match event {
        Event::ContactBegan { step, bodies, point, normal, impulse, .. } => {
            Fields { impulse: Some(impulse), ..at(point, normal, between("contact_began", step, bodies)) }
        }
        Event::ContactEnded { step, bodies, point, normal, .. } => {
            at(point, normal, between("contact_ended", step, bodies))
        }
        Event::Hit { step, bodies, point, normal, speed, impulse, .. } => {
            Fields { speed: Some(speed), impulse: Some(impulse), ..at(point, normal, between("hit", step, bodies)) }
        }
        Event::SensorEntered { step, sensor, body, .. } => between("sensor_entered", step, [sensor, body]),
        Event::SensorLeft { step, sensor, body, .. } => between("sensor_left", step, [sensor, body]),
        Event::JointBroke { step, joint, force, torque, .. } => {
            let joint = Some(joint.to_bits() as i64);
            Fields { kind: "joint_broke", step, joint, force: Some(force), torque: Some(torque), ..Fields::default() }
        }
        _ => return None,
    })
}

#[pymethods]
impl Engine {
    fn take_events(&self, py: Python<'_>) -> Outcome<Vec<Fields>> {
        self.0.with(py, |state| {
            state.run.world.wait()?;
            Ok(state.run.take_events()?.into_iter().filter_map(fields).collect())
        })
    }
}
