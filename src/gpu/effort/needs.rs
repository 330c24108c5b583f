//! Packs what a body asks for into its state, as `shaders/effort/needs.wesl` does.

use crate::model::effort::{Need, rung_above, substeps_on};

/// Gives a state's `effort` and `loads`.
pub fn pack(need: &Need) -> [u32; 2] {
    let bits = |value: f64| (value as f32).to_bits().min(0x7f00_0000);
    let effort = need.collision_steps.max(1).ilog2() << 11
        | rung_above(need.substeps) << 15
        | u32::from(need.causes & (Need::SUNK | Need::TALL)) << 21;
    [effort, bits(need.load) >> 16 | bits(need.drive) & 0xffff_0000]
}

pub fn unpack(effort: u32, loads: u32) -> Need {
    let float = |bits: u32| f64::from(f32::from_bits(bits));
    Need {
        collision_steps: 1 << (effort >> 11 & 15),
        substeps: substeps_on(effort >> 15 & 63),
        load: float(loads << 16),
        drive: float(loads & 0xffff_0000),
        causes: (effort >> 21) as u8,
    }
}
