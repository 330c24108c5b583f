//! Takes every bit of a world off the GPU, and puts its history back. `history_format.wesl` says how that is packed.

use glam::{DVec3, Vec3};

use crate::gpu::GpuWorld;
use crate::gpu::jobs::Answer;
use crate::gpu::jobs::pending::Pending;
use crate::gpu::jobs::work::Work;
use crate::gpu::layout::buffers::{Buffer, Unit};
use crate::gpu::layout::constants::{FLATTENED, GOLDEN, HEAD_BITS};
use crate::gpu::layout::records::{HistoryRecord, Joint, Pose, State};
use crate::gpu::memory::capacity::heads_for;
use crate::gpu::readback::download::records;
use crate::model::{Error, RawContact, RawWorld, Result};

fn scramble(second: u32, feature: u32) -> u32 {
    (second ^ feature.wrapping_mul(GOLDEN)).wrapping_mul(GOLDEN) >> (32 - HEAD_BITS)
}

/// The contacts in a history's lists, in order.
fn unpack(heads: impl Iterator<Item = u32>, history: &[HistoryRecord]) -> Result<Vec<RawContact>> {
    let mut contacts = Vec::new();
    for (head, mut next) in (0..).zip(heads) {
        while let Some(index) = (next as usize).checked_sub(1) {
            // Only a faulty adapter leaves a list that runs off the end, or in a circle.
            let record = |index: usize| {
                let found = history.get(index).filter(|_| contacts.len() < history.len());
                found.copied().ok_or_else(|| Error::Device("the contacts' history is in disorder".into()))
            };
            let HistoryRecord { words: [key, following], load: force } = record(index)?;
            let HistoryRecord { words: [normal, feature], load: torque } =
                if key % 2 == 1 { record(index + 1)? } else { HistoryRecord::default() };
            let [x, y, z, _] = normal.to_le_bytes().map(|byte| f64::from(byte as i8) / 127.0);
            let [force, torque] = [force, torque].map(|load| Vec3::from(load).as_dvec3().into());
            let slots = [(head ^ scramble(key / 2, feature)) / 2, key / 2];
            contacts.push(RawContact { slots, feature, normal: [x, y, z], force, torque });
            next = following;
        }
    }
    contacts.sort_unstable_by_key(|contact| (contact.slots, contact.feature));
    Ok(contacts)
}

/// The heads and the records of a history.
fn pack(raw: &RawWorld) -> (Vec<u32>, Vec<HistoryRecord>) {
    let (mut heads, mut history) = (vec![0; heads_for(raw.states.len() as u32) as usize], Vec::new());
    for contact in &raw.contacts {
        let has_second = contact.normal != [0.0; 3] || contact.torque != [0.0; 3];
        let feature = if has_second { contact.feature & !FLATTENED } else { 0 };
        let head = (2 * contact.slots[0]) ^ scramble(contact.slots[1], feature);
        let next = std::mem::replace(&mut heads[head as usize], history.len() as u32 + 1);
        let [force, torque] = [contact.force, contact.torque].map(|load| DVec3::from(load).as_vec3().into());
        history.push(HistoryRecord { words: [2 * contact.slots[1] + u32::from(has_second), next], load: force });
        if has_second {
            let [x, y, z] = contact.normal.map(|part| (part * 127.0).round() as i8 as u8);
            history.push(HistoryRecord { words: [u32::from_le_bytes([x, y, z, 0]), feature], load: torque });
        }
    }
    (heads, history)
}

impl GpuWorld {
    /// The first records of a buffer.
    pub fn read<T: bytemuck::Pod>(&mut self, buffer: Buffer, count: u32) -> Pending<Vec<T>> {
        let work = Work::Read(vec![(buffer, 0..u64::from(count) * buffer.stride())]);
        self.ask(work, |answer| Ok(records(&answer.parts[0]).collect()))
    }

    /// What a renderer would draw, by slot.
    pub fn drawn_poses(&mut self) -> Pending<Vec<Pose>> {
        self.read(Buffer::Poses, self.slots)
    }

    pub fn raw(&mut self) -> Pending<RawWorld> {
        let steps = self.steps();
        self.ask(Work::ReadAll([self.slots, self.joint_slots]), move |Answer { parts, .. }| {
            let [states, joints, heads, history] = std::array::from_fn(|index| &parts[index][..]);
            Ok(RawWorld {
                steps,
                states: records(states).map(State::raw).collect(),
                joints: records(joints).map(Joint::state).collect(),
                contacts: unpack(records(heads), &records(history).collect::<Vec<_>>())?,
            })
        })
    }

    /// The bodies are restored one by one; this is the rest.
    pub fn restore(&mut self, raw: &RawWorld) -> Result<()> {
        self.jobs.lock().completed_steps = raw.steps;
        self.edited_at = raw.steps;
        let (heads, history) = pack(raw);
        if history.is_empty() {
            return Ok(());
        }
        {
            let encoder = &mut self.jobs.lock().encoder;
            encoder.capacity.check(Unit::History, history.len() as u64)?;
            encoder.capacity.expect(Unit::History, history.len() as u32);
            encoder.buffers.resize(&encoder.capacity, |buffer| buffer == Buffer::History)?;
        }
        self.push(Work::Write(Buffer::HistoryHeads, 0, bytemuck::cast_slice(&heads).to_vec()));
        self.push(Work::Write(Buffer::History, 0, bytemuck::cast_slice(&history).to_vec()));
        Ok(())
    }
}
