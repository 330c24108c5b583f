//! Packs what a body asks for into its state, as `shaders/effort/needs.wesl` does.

use crate::model::effort::{Need, rung_above, substeps_on};

const MARK_BIAS: u32 = 96 << 6;

/// Gives a state's `effort` and `loads`.
pub fn pack(need: &Need) -> [u32; 2] {
    let bits = |value: f64| (value as f32).to_bits().min(0x7f00_0000);
    let mark = (bits(need.mark) >> 17).clamp(MARK_BIAS, MARK_BIAS + 2047) - MARK_BIAS;
    let effort = need.collision_steps.max(1).ilog2() << 11 | rung_above(need.substeps) << 15 | mark << 21;
    [effort, bits(need.load) >> 16 | bits(need.drive) & 0xffff_0000]
}

pub fn unpack(effort: u32, loads: u32) -> Need {
    let (float, mark) = (|bits: u32| f64::from(f32::from_bits(bits)), effort >> 21);
    Need {
        collision_steps: 1 << (effort >> 11 & 15),
        substeps: substeps_on(effort >> 15 & 63),
        load: float(loads << 16),
        drive: float(loads & 0xffff_0000),
        mark: if mark == 0 { 0.0 } else { float((mark + MARK_BIAS) << 17) },
    }
}
