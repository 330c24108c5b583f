//! The many bodies of one entry: from a grid or from a table.

use glam::DVec3;

use super::error::KeyFault;
use super::format::{BodyKeys, GridKeys, Numbers};
use super::shapes::{Form, Maker};
use super::table::{self, Row};
use super::{SceneError, text};
use crate::random::Random;
use crate::{BodyDefinition, Shape, World};

pub fn count_grid(grid: &GridKeys) -> Result<f64, KeyFault> {
    if grid.count.0.iter().all(|count| *count >= 1.0 && count.fract() == 0.0) {
        Ok(grid.count.0.iter().product())
    } else {
        Err(("grid", format!("`count` must be whole numbers from 1 up, not {:?}", grid.count.0)))
    }
}

/// x fastest, then z, then y.
pub fn add_grid(first: &BodyDefinition, grid: &GridKeys, bodies: &mut Vec<BodyDefinition>) -> Result<(), KeyFault> {
    let jitter = grid.jitter.unwrap_or(0.0);
    if !(0.0..f64::INFINITY).contains(&jitter) {
        return Err(("grid", format!("`jitter` must be a distance that is not negative, not {jitter}")));
    }
    let mut random = Random(grid.seed.unwrap_or(0));
    let [along_x, along_y, along_z] = grid.count.0.map(|count| count as u32);
    for index in 0..along_x * along_y * along_z {
        let cell = DVec3::from([index % along_x, index / along_x / along_z, index / along_x % along_z].map(f64::from));
        let position = DVec3::from(first.position()) + cell * DVec3::from(grid.spacing.0) + random.offset(jitter);
        let copy = first.clone().with_precise_position(position);
        copy.validate().map_err(|error| ("grid", format!("`spacing` puts a copy where its {error}")))?;
        bodies.push(copy);
    }
    Ok(())
}

/// The shape that a row's sizes speak of. A capsule has those of a cylinder, and a compound those of a hull: none.
fn form_of_row(row: &Row) -> Form {
    match ["radius", "hx", "hy", "half_height"].map(|name| row.get(name).is_some_and(|size| size != 0.0)) {
        [false, true, ..] => Form::Box,
        [true, _, false, false] => Form::Sphere,
        [true, ..] => Form::Cylinder,
        _ => Form::Hull,
    }
}

fn shape_of_row(row: &Row, form: Option<Form>, keys: &BodyKeys, maker: &mut Maker) -> Result<Shape, KeyFault> {
    let size = |name: &str| row.get(name).map(|size| size as f32);
    let half = row.over(["hx", "hy", "hz"], keys.half_extents.map_or([f64::NAN; 3], |half| half.0));
    let sizes = BodyKeys {
        radius: size("radius").or(keys.radius),
        half_height: size("half_height").or(size("hy")).or(keys.half_height),
        half_extents: Some(Numbers(half)).filter(|_| !half.iter().any(|part| part.is_nan())),
        ..BodyKeys::default()
    };
    maker.shape(form.or(Some(form_of_row(row)).filter(|form| matches!(form, Form::Sphere | Form::Box))), &sizes, 0)
}

/// `base` has the entry's keys, and `None` for a form leaves it to each row's sizes.
///
/// A run's output has a `step` column. Of that, the last step's dynamic bodies of the entry's shape are taken.
pub fn add_table(
    base: &BodyDefinition,
    form: Option<Form>,
    keys: &BodyKeys,
    maker: &mut Maker,
    bodies: &mut Vec<BodyDefinition>,
) -> Result<(), KeyFault> {
    let (path, first, mut step) = (maker.file(keys.table.as_deref().unwrap_or_default()), bodies.len(), None);
    let is_sized_by_row = !matches!(form, Some(Form::Plane | Form::Hull | Form::Mesh | Form::Compound));
    let take = |row: &Row| {
        if std::mem::replace(&mut step, row.get("step")) != step {
            bodies.truncate(first);
        }
        let alike = form.map(|form| match form {
            Form::Capsule => Form::Cylinder,
            Form::Compound => Form::Hull,
            other => other,
        });
        let is_other_shape = row.get("hx").is_some() && alike.is_some_and(|form| form != form_of_row(row));
        if step.is_some() && (row.get("mass") == Some(0.0) || is_other_shape) {
            return Ok(());
        }
        if bodies.len() == World::MAX_BODIES {
            return Err(format!("makes more than the limit of {} bodies", World::MAX_BODIES));
        }
        let mut body = body_of_row(row, base.clone(), keys)?;
        if is_sized_by_row {
            body = body
                .with_shape(shape_of_row(row, form, keys, maker).map_err(|(key, cause)| format!("`{key}` {cause}"))?);
        }
        body.validate().map(|()| bodies.push(body)).map_err(|error| error.to_string())
    };
    let read = text::read_bytes(&path).and_then(|bytes| table::read(&text::decode(&bytes)?.0, take));
    let checked = read
        .and_then(|()| if bodies.len() > first { Ok(()) } else { Err(SceneError::new("has no rows for this entry")) });
    checked.map_err(|error| ("table", error.in_file(&path).to_string()))
}

fn body_of_row(row: &Row, mut body: BodyDefinition, keys: &BodyKeys) -> Result<BodyDefinition, String> {
    if row.get("mass").is_some() && row.get("density").is_some() {
        return Err("has both a `mass` and a `density`; leave one of them empty".into());
    }
    type Set = fn(BodyDefinition, f32) -> BodyDefinition;
    let numbers: [(&str, Set); 5] = [
        ("density", BodyDefinition::with_density),
        ("mass", BodyDefinition::with_mass),
        ("friction", BodyDefinition::with_friction),
        ("restitution", BodyDefinition::with_restitution),
        ("rolling_friction", BodyDefinition::with_rolling_friction),
    ];
    for (number, set) in numbers.into_iter().filter_map(|(name, set)| Some((row.get(name)?, set))) {
        body = set(body, number as f32);
    }
    let vector = |names, own: Option<Numbers<3>>| Numbers(row.over(names, own.map_or([0.0; 3], |own| own.0)));
    let rotation = row.over(["qx", "qy", "qz", "qw"], keys.rotation.map_or([0.0, 0.0, 0.0, 1.0], |own| own.0));
    Ok(body
        .with_precise_position(vector(["x", "y", "z"], keys.position).0)
        .with_rotation(Numbers(rotation))
        .with_linear_velocity(vector(["vx", "vy", "vz"], keys.linear_velocity))
        .with_angular_velocity(vector(["wx", "wy", "wz"], keys.angular_velocity)))
}
