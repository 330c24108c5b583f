//! Takes every bit of a world off the GPU, and puts its history back.

use glam::{DVec3, Vec3};

use super::GpuWorld;
use super::buffer_table::{Buffer, Unit};
use super::capacity::heads_for;
use super::constants::{FIRST_RECORD, GOLDEN, HEAD_BITS};
use super::download::records;
use super::records::{HistoryLink, Joint, Pose, State};
use super::work::Work;
use crate::model::{Error, RawContact, RawWorld, Result};

/// As in `history_key.wesl`.
fn scramble(second: u32, feature: u32) -> u32 {
    (second ^ feature.wrapping_mul(GOLDEN)).wrapping_mul(GOLDEN) >> (32 - HEAD_BITS)
}

impl GpuWorld {
    /// The first records of a buffer. It waits for the GPU.
    pub async fn read<T: bytemuck::Pod>(&mut self, buffer: Buffer, count: u32) -> Result<Vec<T>> {
        let work = Work::Read(vec![(buffer, 0..u64::from(count) * buffer.stride())]);
        let mut later = self.ask(work, |answer| Ok(records(&answer.parts[0]).collect()))?;
        self.wait_async().await?;
        later.take()?.ok_or(Error::DeviceLost)
    }

    /// What a renderer would draw, by slot. It waits for the GPU.
    pub async fn drawn_poses(&mut self) -> Result<Vec<Pose>> {
        self.read(Buffer::Poses, self.slots).await
    }

    pub async fn raw(&mut self) -> Result<RawWorld> {
        self.wait_async().await?;
        let count = (self.jobs.encoder.buffers.get(Buffer::HistoryLinks).size() / Buffer::HistoryLinks.stride()) as u32;
        let links: Vec<HistoryLink> = self.read(Buffer::HistoryLinks, count).await?;
        let loads: Vec<[f32; 3]> = self.read(Buffer::HistoryLoads, count).await?;
        let mut contacts = Vec::new();
        for (head, mut next) in (0..).zip(self.read::<u32>(Buffer::HistoryHeads, heads_for(self.slots)).await?) {
            while let Some(index) = (next as usize).checked_sub(1) {
                // Only a faulty adapter leaves a list that runs off the end, or in a circle.
                let fits = |link: &&HistoryLink| {
                    (link.key.is_multiple_of(2) || index + 1 < links.len()) && contacts.len() < links.len()
                };
                let broken = || Error::Device("the contacts' history is in disorder".into());
                let &HistoryLink { key, .. } = links.get(index).filter(fits).ok_or_else(broken)?;
                let (second, torque) =
                    if key % 2 == 1 { (links[index + 1], loads[index + 1]) } else { Default::default() };
                let [x, y, z, _] = second.key.to_le_bytes().map(|byte| f64::from(byte as i8) / 127.0);
                let (force, torque) = (loads[index].map(f64::from), torque.map(f64::from));
                contacts.push(RawContact {
                    slots: [(head ^ scramble(key / 2, second.next)) / 2, key / 2],
                    feature: second.next,
                    normal: [x, y, z],
                    force,
                    torque,
                });
                next = links[index].next;
            }
        }
        contacts.sort_unstable_by_key(|contact| (contact.slots, contact.feature));
        let states = self.read(Buffer::States, self.slots).await?.into_iter().map(State::raw).collect();
        let joints = self.read(Buffer::Joints, self.joint_slots).await?.into_iter().map(Joint::state).collect();
        Ok(RawWorld { steps: self.steps(), states, joints, contacts })
    }

    /// The bodies are restored one by one; this is the rest.
    pub fn restore(&mut self, raw: &RawWorld) -> Result<()> {
        self.jobs.completed_steps = raw.steps;
        self.edited_at = raw.steps;
        let mut heads = vec![0; heads_for(raw.states.len() as u32) as usize];
        let (mut links, mut loads) = (Vec::new(), Vec::<Vec3>::new());
        for contact in &raw.contacts {
            let has_second = contact.normal != [0.0; 3] || contact.torque != [0.0; 3];
            let feature = if has_second { contact.feature & !FIRST_RECORD } else { 0 };
            let head = (2 * contact.slots[0]) ^ scramble(contact.slots[1], feature);
            let next = std::mem::replace(&mut heads[head as usize], links.len() as u32 + 1);
            links.push(HistoryLink { key: 2 * contact.slots[1] + u32::from(has_second), next });
            loads.push(DVec3::from(contact.force).as_vec3());
            if has_second {
                let [x, y, z] = contact.normal.map(|part| (part * 127.0).round() as i8 as u8);
                links.push(HistoryLink { key: u32::from_le_bytes([x, y, z, 0]), next: feature });
                loads.push(DVec3::from(contact.torque).as_vec3());
            }
        }
        if links.is_empty() {
            return Ok(());
        }
        let encoder = &mut self.jobs.encoder;
        encoder.capacity.check(Unit::History, links.len() as u64)?;
        encoder.capacity.expect(Unit::History, links.len() as u32);
        encoder.buffers.resize(&encoder.capacity, Buffer::is_lasting)?;
        self.push(Work::Write(Buffer::HistoryHeads, 0, bytemuck::cast_slice(&heads).to_vec()));
        self.push(Work::Write(Buffer::HistoryLinks, 0, bytemuck::cast_slice(&links).to_vec()));
        self.push(Work::Write(Buffer::HistoryLoads, 0, bytemuck::cast_slice(&loads).to_vec()));
        Ok(())
    }
}
