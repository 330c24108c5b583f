//! SplitMix64. A scene's `seed` must give the same bodies in every release, which a crate's generator does not promise.

use glam::{DQuat, DVec3, DVec4};

#[derive(Clone, Debug)]
pub(crate) struct Random(pub u64);

impl Random {
    /// Uniform from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in a cube of this half-size about zero.
    pub fn offset(&mut self, half: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-half, half)))
    }

    /// Uniform over all rotations.
    pub fn rotation(&mut self) -> DQuat {
        loop {
            let point = DVec4::from([(); 4].map(|()| self.between(-1.0, 1.0)));
            if (0.01..1.0).contains(&point.length_squared()) {
                return DQuat::from_vec4(point.normalize());
            }
        }
    }
}
