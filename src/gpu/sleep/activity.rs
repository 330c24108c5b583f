//! Packs how near a body is to sleep into its state, as `shaders/sleep/activity.wesl` does.

use crate::model::{Rest, status};

fn packed(drift: [f64; 3]) -> u32 {
    drift.iter().zip([2, 12, 22]).map(|(part, shift)| ((511.0 * part).round() as i32 as u32 & 1023) << shift).sum()
}

fn drift_in(word: u32) -> [f64; 3] {
    [20, 10, 0].map(|shift| f64::from((word << shift) as i32 >> 22) / 511.0)
}

/// Gives a state's `activity` and `contacts`.
pub fn pack(rest: &Rest, status: u32) -> [u32; 2] {
    let [shift, turn] = rest.drift.map(packed);
    let activity = if rest.activity == status::MOVING { status::MOVING } else { rest.activity | turn };
    [activity, if status == status::ASLEEP { rest.contacts } else { shift }]
}

pub fn unpack([activity, contacts]: [u32; 2], time: f32, status: u32) -> Rest {
    let (contacts, shift) = if status == status::ASLEEP { (contacts, 0) } else { (0, contacts) };
    Rest { activity: activity & 3, time: time.into(), contacts, drift: [shift, activity].map(drift_in) }
}
