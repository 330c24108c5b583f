//! The many bodies of an entry with a `grid`.

use glam::DVec3;

use crate::BodyDefinition;
use crate::model::random::Random;
use crate::scene::error::KeyFault;
use crate::scene::format::inner_keys::GridKeys;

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
