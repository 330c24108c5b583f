//! What contacts have done to each triangle of a mesh.

use super::Mesh;
use super::tuning::WALL_UNIT_BITS;

/// A triangle's sums: the impulse along the normals and across them (N s), and the first times the speed of sliding
/// (N m). They count in units of 2 to the power of minus `WALL_UNIT_BITS`, so that their order cannot matter.
pub(crate) type WallSums = [u128; 3];

/// As the sums count it. What is not positive is nothing.
pub(crate) fn wall_units(value: f64) -> u128 {
    (value * 2f64.powi(WALL_UNIT_BITS as i32)) as u128
}

/// The loads on a mesh since its [map was started](crate::World::start_wall_map), both sides together. Each list has a
/// value for each of [`Mesh::triangles`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WallMap {
    /// The time that it covers, s.
    pub duration: f64,
    /// The mean pressure, impacts included, Pa.
    pub pressure: Vec<f32>,
    /// The mean size of the friction for each unit of area, Pa.
    pub shear: Vec<f32>,
    /// Pressure times the distance slid, Pa m. By Archard's law, the depth worn away is this times the wear coefficient
    /// over the wall's hardness.
    pub wear: Vec<f32>,
}

impl WallMap {
    pub(crate) fn new(mesh: &Mesh, sums: &[WallSums], duration: f64) -> Self {
        let unit = 0.5f64.powi(WALL_UNIT_BITS as i32);
        let column = |part: usize, scale: f64| {
            let triangles = mesh.0.triangles.iter().zip(sums);
            triangles
                .map(|(triangle, sums)| (sums[part] as f64 * unit * scale / (0.5 * triangle.area().length())) as f32)
                .collect()
        };
        let rate = if duration > 0.0 { duration.recip() } else { 0.0 };
        Self { duration, pressure: column(0, rate), shear: column(1, rate), wear: column(2, 1.0) }
    }
}
