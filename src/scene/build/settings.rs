//! From the keys of the settings and of the pairs to a world's settings.

use std::collections::BTreeSet;

use crate::scene::Scene;
use crate::scene::error::{KeyFault, brief, choose, key_fault, suggestion};
use crate::scene::format::file::{PairKeys, SettingsKeys, apply};
use crate::{MaterialPair, Settings, Up};

pub fn with_keys(mut settings: Settings, keys: &SettingsKeys) -> Result<Settings, KeyFault> {
    if let Some(up) = &keys.up {
        settings = settings.with_up(choose("up", up, &[("y", Up::Y), ("z", Up::Z)])?);
    }
    if let Some(sides) = keys.periodic {
        settings = settings.with_periodic([sides.x, sides.y, sides.z].map(|sides| sides.map(|sides| sides.0)));
    }
    let settings = apply!(settings, keys,
        gravity => with_gravity, time_step => with_time_step, substeps => with_substeps, sleep => with_sleep,
        restitution_threshold => with_restitution_threshold, contact_capacity => with_contact_capacity,
        overlap_limit => with_overlap_limit, max_substeps => with_max_substeps);
    settings.validate().map_err(key_fault).map(|()| settings)
}

/// `materials` are those that the scene's entries have.
pub fn with_pair(settings: Settings, keys: &PairKeys, materials: &BTreeSet<&str>) -> Result<Settings, KeyFault> {
    let [one, other] = &keys.materials[..] else {
        return Err(("materials", format!("must be 2 names, not {}", keys.materials.len())));
    };
    if let Some(unknown) = [one, other].into_iter().find(|name| !materials.contains(name.as_str())) {
        let advice = if materials.is_empty() {
            "none has that key".into()
        } else {
            suggestion(unknown, materials.iter().copied())
        };
        return Err(("materials", format!("{:?} is the `material` of no body; {}", brief(unknown), brief(&advice))));
    }
    if settings.pairs().iter().any(|earlier| earlier.is_for([one, other])) {
        return Err(("materials", "are those of an earlier pair too".into()));
    }
    if settings.pairs().len() == MaterialPair::MAX_PAIRS {
        return Err(("materials", format!("make a pair too many: the limit is {}", MaterialPair::MAX_PAIRS)));
    }
    let mut pair = apply!(MaterialPair::new(one, other), keys,
        friction => with_friction, restitution => with_restitution, rolling_friction => with_rolling_friction,
        adhesion => with_adhesion);
    if let Some(bridge) = keys.bridge {
        pair = pair.with_bridge(bridge.surface_tension, bridge.contact_angle.unwrap_or(0.0), bridge.volume);
    }
    pair.validate().map_err(key_fault).map_err(|(key, cause)| match key {
        "surface_tension" => ("bridge.surface_tension", cause),
        "contact_angle" => ("bridge.contact_angle", cause),
        "volume" => ("bridge.volume", cause),
        _ => (key, cause),
    })?;
    Ok(settings.with_pair(pair))
}

/// Whether every body that the scene will ever have fits between its periodic sides.
pub fn check_periods(scene: &Scene) -> Result<(), KeyFault> {
    let (periods, script) = (scene.settings.periods(), &scene.script);
    if !periods.are_some() {
        return Ok(());
    }
    let emitted = script.emitters.iter().zip(&script.patterns).filter_map(|(emitter, body)| emitter.largest(body).ok());
    let emitted: Vec<_> = emitted.collect();
    scene.bodies.iter().chain(script.arriving()).chain(&emitted).try_for_each(|body| {
        let place = |entry: u32| format!(" (in bodies[{entry}])");
        periods
            .admit(body)
            .and_then(|()| periods.add_images(&mut body.clone()))
            .map_err(key_fault)
            .map_err(|(key, cause)| (key, cause + &body.entry.0.map(place).unwrap_or_default()))
    })
}
