//! The list of contacts, with their forces.

use glam::{DVec3, Vec3};

use super::World;
use crate::gpu::Pending;
use crate::model::trace::TracedContact;
use crate::model::tuning::TOUCHING;
use crate::model::{BodyDefinition, BodyId, ContactLoad, RawContact, RawWorld, least_gap};

impl World {
    /// Each contact that touches now or carries a force, sleepers' too, in the order of their bodies. A mesh or a
    /// compound has one for each triangle or part. It copies all of the GPU's lists.
    pub fn read_contact_loads(&mut self) -> Pending<Vec<ContactLoad>> {
        let size_of =
            |(_, body): &(u32, Option<BodyDefinition>)| body.as_ref().map_or(0.0, |body| body.shape.measures().size);
        let sizes: Vec<_> = self.bodies.entries().map(size_of).collect();
        let trace = self.read_trace(false);
        // Answers come in order, so the first is there by then.
        self.backend.raw().and_then(move |raw| Ok(loads_of(&trace.wait()?.contacts, &raw, &sizes)))
    }
}

/// `sizes` are the bodies' least half-sizes, by slot.
fn loads_of(contacts: &[TracedContact], raw: &RawWorld, sizes: &[f64]) -> Vec<ContactLoad> {
    let mut loads = Vec::new();
    for pair in contacts.chunk_by(|one, other| one.bodies == other.bodies) {
        let (slots, size) = (pair[0].bodies.map(BodyId::slot), sizes[pair[0].bodies[0].slot as usize]);
        let start = raw.contacts.partition_point(|kept| kept.slots < slots);
        let kept = raw.contacts[start..].iter().take_while(|kept| kept.slots == slots);
        let centre = raw.states[slots[0] as usize].pose().position;
        let all =
            pair.iter().zip(forces_of(pair, kept)).map(|(contact, force)| (least_gap(&contact.points), contact, force));
        for (gap, contact, force) in
            all.filter(|&(gap, _, force)| force != DVec3::ZERO || gap < (TOUCHING * size) as f32)
        {
            let ([one, other], normal) = (contact.bodies, Vec3::from(contact.normal));
            let sign = if one < other { 1.0 } else { -1.0 };
            loads.push(ContactLoad {
                bodies: [one.min(other), one.max(other)],
                point: (centre + Vec3::from(contact.arms[0]).as_dvec3()).into(),
                normal: (sign * normal + 0.0).into(),
                overlap: 0.0 - gap,
                force: (sign * force.as_vec3() + 0.0).into(),
            });
        }
    }
    loads.sort_by_key(|load| load.bodies);
    loads
}

/// For the contacts of one pair of bodies. The force of a piece that has just been left goes to the nearest.
fn forces_of<'a>(pair: &[TracedContact], kept: impl Iterator<Item = &'a RawContact>) -> Vec<DVec3> {
    let gap_of = |index: usize| least_gap(&pair[index].points);
    let nearest = (0..pair.len()).min_by(|&one, &other| gap_of(one).total_cmp(&gap_of(other))).unwrap_or(0);
    let mut forces = vec![DVec3::ZERO; pair.len()];
    for kept in kept {
        forces[pair.binary_search_by_key(&kept.feature, |contact| contact.feature).unwrap_or(nearest)] +=
            DVec3::from(kept.force);
    }
    forces
}
