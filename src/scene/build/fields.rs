//! From a field's keys to the field.

use crate::scene::error::{KeyFault, choose, key_fault};
use crate::scene::format::field_keys::FieldKeys;
use crate::scene::format::file::apply;
use crate::scene::format::times::{time, times};
use crate::{Field, FieldKind, Shape, Up};

const REGION: &str = "give `half_extents`, or `radius` and `half_height`";

pub fn field(keys: &FieldKeys, up: Up) -> Result<Field, KeyFault> {
    use FieldKind::{Blast, Water, Wind};
    let (kind, name) =
        (choose("type", &keys.kind, &[("wind", Wind), ("water", Water), ("blast", Blast)])?, keys.kind.trim());
    let flows: &[_] = &[Wind, Water];
    let given = [
        ("velocity", keys.velocity.is_some(), flows),
        ("density", keys.density.is_some(), flows),
        ("drag", keys.drag.is_some(), flows),
        ("half_extents", keys.half_extents.is_some(), flows),
        ("half_height", keys.half_height.is_some(), flows),
        ("start_at", keys.start_at.is_some(), flows),
        ("stop_at", keys.stop_at.is_some(), flows),
        ("level", keys.level.is_some(), &[Water]),
        ("impulse", keys.impulse.is_some(), &[Blast]),
        ("at", keys.at.is_some(), &[Blast]),
    ];
    if let Some((key, ..)) = given.into_iter().find(|(_, is_given, kinds)| *is_given && !kinds.contains(&kind)) {
        return Err((key, format!("does not apply to a field of type {name}")));
    }
    let missing = |key: &'static str| (key, format!("is missing, and a field of type {name} needs it"));
    let [start, stop] = times(keys.start_at, keys.stop_at)?;
    let mut field = match kind {
        Wind => Field::wind([0.0; 3]).with_times(start, stop),
        Water => Field::water(keys.level.ok_or_else(|| missing("level"))?).with_times(start, stop),
        Blast => Field::blast(
            [0.0; 3],
            keys.radius.ok_or_else(|| missing("radius"))?,
            keys.impulse.ok_or_else(|| missing("impulse"))?,
        )
        .with_times(time("at", keys.at.unwrap_or(0.0), 0.0)?, f64::INFINITY),
    };
    field = match (keys.half_extents, keys.radius, keys.half_height) {
        _ if kind == Blast => field,
        (Some(half), None, None) => field.with_region(Shape::cuboid(half), [0.0; 3]),
        (None, Some(radius), Some(half)) => {
            field.with_region(Shape::cylinder(radius, half), [0.0; 3]).with_rotation(up.rotation())
        }
        (None, None, None) if keys.position.is_none() => field,
        (None, None, None) => return Err(("position", format!("needs a region: {REGION}"))),
        (_, radius, _) => {
            return Err((radius.map_or("half_height", |_| "radius"), format!("makes no region: {REGION}")));
        }
    };
    let field = apply!(field, keys, velocity => with_velocity, density => with_density, drag => with_drag,
        position => with_precise_position, world => with_world, groups => with_groups);
    field.validate().map_err(key_fault).map(|()| field)
}
