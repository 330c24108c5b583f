//! Reads the pairs and contacts out of the GPU's lists.

use glam::{Mat3, Vec3};

use super::buffers::Buffer;
use super::constants::{FLATTENED, NO_CONTACT, NONE};
use super::download::records;
use super::jobs::Answer;
use super::records::{BallGeometry, BallPair, Body, Frame, Placement, Points};
use super::work::Work;
use super::{GpuWorld, Later};
use crate::model::tuning::NO_POINT;
use crate::model::{ContactPoint, Error, Result, Settings};
use crate::trace::{Trace, TracedContact};

/// As `basis_of` in the shaders.
fn basis_of(normal: Vec3) -> Mat3 {
    // The shaders take -0 as positive.
    let (first, second) = Vec3::new(normal.x, normal.y, normal.z + 0.0).any_orthonormal_pair();
    Mat3::from_cols(first, second, normal)
}

impl GpuWorld {
    fn run<T: 'static>(&mut self, work: Work, decode: fn(&Answer) -> T) -> Result<T> {
        let mut later = Later::new(self.push(work), move |answer| Ok(decode(answer)));
        self.wait()?;
        later.take()?.ok_or(Error::DeviceLost)
    }

    pub(super) fn read<T: bytemuck::Pod>(&mut self, buffer: Buffer, items: std::ops::Range<u32>) -> Result<Vec<T>> {
        let bytes = u64::from(items.start) * buffer.stride()..u64::from(items.end) * buffer.stride();
        self.run(Work::Read(vec![(buffer, bytes)]), |answer| records(&answer.parts[0]).collect())
    }

    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub fn trace(&mut self, settings: &Settings, looks_ahead: bool) -> Result<Trace> {
        let counters = self.run(Work::Survey { scene: self.scene(settings), looks_ahead }, |answer| answer.counters)?;
        let pair_capacity = (self.jobs.encoder.buffers.get(Buffer::Pairs).size() / Buffer::Pairs.stride()) as u32;
        let placements: Vec<Placement> = self.read(Buffer::Placements, 0..self.slots)?;
        let bodies: Vec<Body> = self.read(Buffer::Bodies, 0..self.slots)?;
        let mut slot_at = vec![0; placements.len()];
        for (slot, placement) in (0..).zip(&placements).filter(|(_, placement)| placement.place != NONE) {
            slot_at[placement.place as usize] = slot;
        }
        let slots_of = |pair: [u32; 2]| pair.map(|place| slot_at[(place & !NO_CONTACT) as usize]);

        let ball_pairs: Vec<_> =
            self.read::<BallPair>(Buffer::BallPairs, 0..counters.balls)?.iter().map(|pair| pair.places).collect();
        let mut pairs = ball_pairs.clone();
        pairs.extend(self.read::<[u32; 2]>(Buffer::Pairs, 0..counters.box_pairs)?);
        pairs.extend(self.read::<[u32; 2]>(Buffer::Pairs, pair_capacity - counters.mixed_pairs..pair_capacity)?);

        pairs.extend(self.read::<[u32; 2]>(Buffer::GeneralPairs, 0..counters.general_pairs)?);

        let mut contacts = Vec::new();
        let geometry: Vec<BallGeometry> = self.read(Buffer::BallGeometry, 0..counters.balls)?;
        for (pair, geometry) in ball_pairs.into_iter().zip(geometry).filter(|(pair, _)| pair[0] < NO_CONTACT) {
            let slots = slots_of(pair);
            let arm = (Vec3::from(geometry.normal) * -bodies[slots[0] as usize].half_extents[0]).into();
            let points = vec![ContactPoint { arm, separation: geometry.separation }];
            contacts.push(TracedContact { slots, feature: 0, normal: geometry.normal, points });
        }
        let frames: Vec<Frame> = self.read(Buffer::Frames, 0..counters.manifolds)?;
        for (frame, at) in frames.into_iter().zip(self.read::<Points>(Buffer::Points, 0..counters.manifolds)?) {
            let point = |index: usize| ContactPoint {
                arm: (basis_of(frame.normal.into())
                    * (Vec3::from(frame.first_arm) + Vec3::new(at.u[index], at.v[index], 0.0)))
                .into(),
                separation: at.separation[index],
            };
            let points = (0..4).map(point).filter(|point| point.separation < NO_POINT as f32).collect();
            contacts.push(TracedContact {
                slots: slots_of([frame.first, frame.second]),
                feature: frame.feature & !FLATTENED,
                normal: frame.normal,
                points,
            });
        }
        Ok(Trace::sorted(pairs.into_iter().map(slots_of).collect(), contacts))
    }
}
