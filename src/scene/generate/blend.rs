//! What a fill or an emitter is made of: one class of size, or those of a sieve.

use std::f64::consts::PI;

use glam::DVec3;

use super::pour::Pour;
use crate::model::validate;
use crate::scene::error::KeyFault;
use crate::scene::format::inner_keys::RegionKeys;
use crate::scene::format::values::Numbers;
use crate::{BodyDefinition, Result, Settings, Shape};

const MOST_CLASSES: usize = 64;
/// Shares that were rounded to whole percent may add up to this much more or less than 1.
const ROUNDING: f64 = 0.0101;

#[derive(Debug)]
pub struct Class {
    /// With this class's own count and rate.
    pub pour: Pour,
    pub body: BodyDefinition,
    /// Of the number of bodies.
    pub share: f64,
}

#[derive(Debug)]
pub struct Blend {
    /// The largest first, as those need the most room.
    pub classes: Vec<Class>,
}

/// Each class's body, and its share of the mass.
fn sieved(sieve: &[Numbers<2>], body: &BodyDefinition) -> Result<Vec<(BodyDefinition, f64)>> {
    let mut sieve = validate::at_most("sieve", sieve.iter().map(|class| class.0), MOST_CLASSES)?;
    for &[diameter, share] in &sieve {
        validate::number("diameter", diameter, 2e-6..=2e6)?;
        validate::number("share", share, 0.0..=f64::MAX)?;
    }
    let total: f64 = sieve.iter().map(|class| class[1]).sum();
    if (total - 1.0).abs() > ROUNDING {
        let advice = "give each class's own share of the mass, not a percentage or a running total";
        return Err(validate::invalid("sieve", format!("has shares that add up to {total:.4}, not 1: {advice}")));
    }
    sieve.retain(|class| class[1] > 0.0);
    sieve.sort_by(|one, other| other[0].total_cmp(&one[0]));
    let class = |[diameter, share]: [f64; 2]| {
        let sized = body.scaled((diameter / (6.0 / PI * body.volume()).cbrt()) as f32)?;
        // A ball has the very diameter.
        let is_ball = matches!(body.shape(), Shape::Sphere { .. });
        Ok((if is_ball { sized.with_shape(Shape::sphere((0.5 * diameter) as f32)) } else { sized }, share))
    };
    sieve.into_iter().map(class).collect()
}

fn check_amounts(key: &'static str, keys: &RegionKeys) -> std::result::Result<(), KeyFault> {
    let is_emitter = key == "emit";
    let cause = match (keys.rate, keys.mass_rate) {
        (None, None) if is_emitter => "needs a `rate` or a `mass_rate`",
        (Some(_), _) if !is_emitter => "has no `rate`; `emit` has",
        (_, Some(_)) if !is_emitter => "has no `mass_rate`; `emit` has",
        (Some(_), Some(_)) => "has both a `rate` and a `mass_rate`; give one of them",
        _ if keys.count.is_some() && keys.mass.is_some() => "has both a `count` and a `mass`; give one of them",
        _ if is_emitter && keys.inside.is_some() => "has no `inside`; `fill` has",
        _ => {
            let check = |name, value: Option<f64>| validate::number(name, value.unwrap_or(0.0), 0.0..=1e21);
            return check("mass_rate", keys.mass_rate)
                .and(check("mass", keys.mass))
                .map_err(|error| (key, error.to_string()));
        }
    };
    Err((key, cause.into()))
}

impl Blend {
    pub fn of_one(pour: Pour, body: &BodyDefinition) -> Self {
        Self { classes: vec![Class { pour, body: body.clone(), share: 1.0 }] }
    }

    /// `key` is `fill` or `emit`.
    pub fn from_keys(
        key: &'static str,
        keys: &RegionKeys,
        body: &BodyDefinition,
        settings: &Settings,
    ) -> std::result::Result<Self, KeyFault> {
        let up = settings.up();
        let half_extents = match (keys.half_extents, keys.radius, keys.half_height) {
            (Some(half), None, None) => half.0.into(),
            (None, Some(radius), Some(half_height)) => {
                DVec3::from(up.direction().map(|part| if part == 0.0 { radius } else { half_height }))
            }
            _ => return Err((key, "needs either `half_extents`, or `radius` and `half_height`".into())),
        };
        check_amounts(key, keys)?;
        let (sizes, seed) = (keys.sizes.map_or([1.0; 2], |sizes| sizes.0), keys.seed.unwrap_or(0));
        let mut whole = Pour::new(half_extents, keys.radius.is_some(), sizes, seed);
        (whole.up, whole.periods, whole.rate) = (up, settings.periods(), keys.rate.unwrap_or(0.0));

        let sieve_key = if key == "emit" { "emit.sieve" } else { "fill.sieve" };
        let bodies = match keys.sieve.as_deref().filter(|_| body.mass().is_finite()) {
            Some(sieve) => sieved(sieve, body).map_err(|error| (sieve_key, error.to_string()))?,
            None => vec![(body.clone(), 1.0)],
        };
        bodies.iter().try_for_each(|(body, _)| whole.validate(body)).map_err(|error| (key, error.to_string()))?;
        // Bodies in a kilogram.
        let numbers: Vec<_> = bodies.iter().map(|(body, share)| share / whole.mean_mass(body)).collect();
        let (all, total_share) = (numbers.iter().sum::<f64>(), bodies.iter().map(|class| class.1).sum::<f64>());
        let rate = keys.mass_rate.map_or(whole.rate, |rate| rate * all / total_share);
        let count = keys.count.or(keys.mass.map(|mass| (mass * all / total_share).round() as u64));
        if let Some(mass) = keys.mass.filter(|&mass| mass > 0.0 && count == Some(0)) {
            let one = total_share / all;
            return Err((key, format!("has a `mass` of {mass} kg, which makes no body: one weighs {one:.3e} kg")));
        }

        let (mut classes, mut earlier, last) = (Vec::new(), 0.0, bodies.len() - 1);
        for (index, ((body, _), number)) in bodies.into_iter().zip(numbers).enumerate() {
            let (mut pour, share) = (whole.clone(), number / all);
            // Rounding the running total keeps the whole count.
            let up_to = |count: u64, shares: f64| ((count as f64 * shares).round() as u64).min(count);
            pour.count = count
                .map(|count| if index == last { count } else { up_to(count, earlier + share) } - up_to(count, earlier));
            (pour.rate, pour.random) = (rate * share, seed ^ (index as u64).wrapping_mul(0xa076_1d64_78bd_642f));
            pour.validate(&body).map_err(|error| (key, error.to_string()))?;
            classes.push(Class { pour, body, share });
            earlier += share;
        }
        Ok(Self { classes })
    }
}
