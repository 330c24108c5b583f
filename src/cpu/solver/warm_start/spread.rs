//! Shares a manifold's load among its points.

use glam::{DVec2, DVec4};

/// The most even shares, none negative, that put the centre of pressure at `target` or as near as the points allow.
/// That must hold for the thinnest sliver too: a load that moved in every step would keep a heap trembling.
pub fn spread(places: &[DVec2], in_use: impl Iterator<Item = bool>, target: DVec2) -> Vec<f64> {
    let mut shares: Vec<_> = in_use.map(f64::from).collect();
    for _ in 0..3 {
        let used: Vec<_> = (0..places.len()).filter(|&point| shares[point] > 0.0).collect();
        let mean = used.iter().map(|&point| places[point]).sum::<DVec2>() / used.len() as f64;
        let offsets = [0, 1, 2, 3].map(|point| if used.contains(&point) { places[point] - mean } else { DVec2::ZERO });
        let along =
            offsets.into_iter().max_by(|one, other| one.length().total_cmp(&other.length())).unwrap_or_default();
        let [(x, to_x), (y, to_y)] = [along, along.perp()]
            .map(|axis| (DVec4::from(offsets.map(|offset| offset.dot(axis))), (target - mean).dot(axis)));
        // Load moves along the points' length, and then across it in a way that leaves the first as it is.
        let length = x.length_squared().max(1e-300);
        let shear = x.dot(y) / length;
        let (y, to_y) = (y - shear * x, to_y - shear * to_x);
        let across = if y.length_squared() > 1e-10 * length { y * to_y / y.length_squared() } else { DVec4::ZERO };
        let tilt = x * to_x / length + across;
        used.iter().for_each(|&point| shares[point] = (1.0 / used.len() as f64 + tilt[point]).max(0.0));
    }
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}

/// Four points can bear one load in many ways. This is the way that spares those across a gap the most, as the iterations
/// would only have to unload them.
pub fn off_the_gaps(mut shares: Vec<f64>, places: &[DVec2], gaps: impl Iterator<Item = f64>) -> Vec<f64> {
    let &[a, b, c, d] = places else { return shares };
    // Loads in these proportions cancel.
    let cancelling = [(b, c, d), (c, a, d), (a, b, d), (b, a, c)].map(|(a, b, c)| (b - a).perp_dot(c - a));
    let slope: f64 = gaps.zip(cancelling).map(|(gap, load)| gap.max(0.0) * load).sum();
    let taken = cancelling.map(|load| load * slope);
    let room = (0..4).filter(|&point| taken[point] > 0.0).map(|point| shares[point] / taken[point]).reduce(f64::min);
    shares.iter_mut().zip(taken).for_each(|(share, taken)| *share = (*share - room.unwrap_or(0.0) * taken).max(0.0));
    shares
}
