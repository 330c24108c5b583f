//! Shares a manifold's load among its points.

use glam::{DMat2, DVec2};

use crate::model::tuning::SPREAD_SLACK;

/// The most even shares, none negative, that put the centre of pressure at `target` or as near as the points allow.
pub fn spread(places: &[DVec2], in_use: impl Iterator<Item = bool>, target: DVec2) -> Vec<f64> {
    let mut shares: Vec<_> = in_use.map(f64::from).collect();
    for _ in 0..3 {
        let used: Vec<_> = (0..places.len()).filter(|&point| shares[point] > 0.0).collect();
        let mean = used.iter().map(|&point| places[point]).sum::<DVec2>() / used.len() as f64;
        let scatter: DMat2 =
            used.iter().map(|&point| places[point] - mean).map(|p| DMat2::from_cols(p * p.x, p * p.y)).sum();
        let scatter = scatter + DMat2::IDENTITY * (SPREAD_SLACK * (scatter.x_axis.x + scatter.y_axis.y) + 1e-30);
        let gradient = scatter.inverse() * (target - mean);
        for &point in &used {
            shares[point] = (1.0 / used.len() as f64 + gradient.dot(places[point] - mean)).max(0.0);
        }
    }
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}
