//! The keys of an entry that act as time goes on.

use crate::scene::Scene;
use crate::scene::error::KeyFault;
use crate::scene::format::body_keys::BodyKeys;
use crate::scene::format::file::apply;
use crate::scene::format::inner_keys::PhaseKeys;
use crate::scene::format::times::{time, times};
use crate::scene::runtime::script::{Action, Arrival};
use crate::{BodyKind, Phase, Shape};

/// Their times count from when the body enters.
pub fn phases_of(keys: &BodyKeys) -> Result<Vec<Phase>, KeyFault> {
    let entry = time("insert_at", keys.insert_at.unwrap_or(0.0), 0.0)?;
    let phase = |keys: &PhaseKeys| {
        let start = time("start_at", keys.start_at.unwrap_or(entry), entry)?;
        let stop = time("stop_at", keys.stop_at.unwrap_or(f64::INFINITY), start)?;
        let mut phase = apply!(Phase::new(start - entry, stop - entry), keys,
            linear_velocity => with_linear_velocity, angular_velocity => with_angular_velocity);
        phase = match (keys.amplitude, keys.frequency) {
            (Some(amplitude), Some(frequency)) => phase.with_vibration(amplitude, frequency),
            (Some(_), None) => return Err(("frequency", "is missing, and a vibration needs it".into())),
            (None, Some(_)) => return Err(("amplitude", "is missing, and a vibration needs it".into())),
            (None, None) => phase,
        };
        if let Some(pivot) = keys.pivot {
            keys.angular_velocity.ok_or(("angular_velocity", "is missing, and a `pivot` needs it".into()))?;
            phase = phase.with_pivot(pivot.0);
        }
        phase.validate().map_err(crate::scene::error::key_fault).map(|()| phase)
    };
    let in_phase = |index: usize, (key, cause): KeyFault| ("motion", format!("in phase {index}, `{key}` {cause}"));
    keys.motion
        .iter()
        .flatten()
        .enumerate()
        .map(|(index, keys)| phase(keys).map_err(|fault| in_phase(index, fault)))
        .collect()
}

/// When the wall maps of the bodies from `first` on begin, if they have any.
fn wall_map_from(own: &BodyKeys, keys: &BodyKeys, first: usize, scene: &Scene) -> Result<Option<f64>, KeyFault> {
    if !keys.wall_map.unwrap_or(keys.wall_map_from.is_some()) {
        return Ok(None);
    }
    if scene.bodies[first..].iter().all(|body| matches!(body.shape, Shape::Mesh(_))) {
        return time("wall_map_from", keys.wall_map_from.unwrap_or(0.0), 0.0).map(Some);
    }
    let key = ["wall_map", "wall_map_from"].into_iter().find(|key| own.has(key));
    key.map_or(Ok(None), |key| Err((key, "applies only to a mesh that is not dynamic".into())))
}

/// For the bodies from `first` on. Those that enter later are taken out of the scene's list.
pub fn add_cues(own: &BodyKeys, keys: &BodyKeys, first: usize, scene: &mut Scene) -> Result<(), KeyFault> {
    let entry = time("insert_at", keys.insert_at.unwrap_or(0.0), 0.0)?;
    let remove_at = keys.remove_at.map(|at| time("remove_at", at, entry)).transpose()?;
    let wall_map_from = wall_map_from(own, keys, first, scene)?;
    let timed_key = ["start_at", "stop_at"].into_iter().find(|key| own.has(key));
    if entry > 0.0 {
        if let Some(key) = timed_key.or(keys.sink.filter(|&is_sink| is_sink).map(|_| "sink")) {
            return Err((key, "cannot be given together with `insert_at`".into()));
        }
        let bodies = scene.bodies.split_off(first);
        let name = keys.name.clone().filter(|_| keys.fill.is_none());
        scene.script.arrivals.push(Arrival { time: entry, bodies: bodies.into(), name, remove_at, wall_map_from });
        return Ok(());
    }
    let ([start, stop], is_timed) =
        (times(keys.start_at, keys.stop_at)?, keys.start_at.is_some() || keys.stop_at.is_some());
    for (id, body) in (first as u64..).zip(&scene.bodies[first..]) {
        let mut timed = |off: Action, on: Action| scene.script.cues.extend([(0.0, off), (start, on), (stop, off)]);
        let moves = body.kind() == BodyKind::Kinematic && body.motion().is_empty();
        let conveys = body.surface_velocity() != [0.0; 3];
        if is_timed && moves {
            timed(Action::Move(id, [0.0; 3], [0.0; 3]), Action::Move(id, body.linear_velocity, body.angular_velocity));
        }
        if is_timed && conveys {
            timed(Action::Convey(id, [0.0; 3]), Action::Convey(id, body.surface_velocity()));
        }
        match timed_key.filter(|_| !moves && !conveys) {
            Some(key) if body.motion().is_empty() => {
                return Err((key, "applies only to a kinematic body, a conveyor or an emitter".into()));
            }
            Some(key) => return Err((key, "belongs in the phases of the `motion`".into())),
            None => scene.script.add_fate(id, remove_at, wall_map_from),
        }
    }
    Ok(())
}
