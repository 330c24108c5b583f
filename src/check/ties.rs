//! Tells a fault from a near tie.
//!
//! Rounding can tip a choice, such as that between two separating axes, and the results then differ by far more than
//! rounding. The reference shows the same jump when its own input is shaken a little, and a fault of the GPU's does
//! not.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};

use super::findings::{Ledger, Measure};
use crate::model::random::Random;
use crate::model::{Edit, Edited, RawState};
use crate::{Result, World};

/// How many times the reference is shaken, at most. Each has about an even chance of tipping a tie.
const SHAKES: usize = 32;
/// A case may differ by this many times what a shake does to it.
const ALLOWANCE: f64 = 4.0;
/// More than this share of the cases, and a few, are not ties.
const RARE: f64 = 0.01;

/// A body's slot, or a contact's slots and feature.
pub type Case = [u32; 3];
pub type Differences = BTreeMap<Case, f64>;
type Shake<'a, T> = Box<dyn FnMut(&mut Random) -> Result<T> + 'a>;

/// The reference from a saved world, with every body that is awake moved by up to `size`, in m, rad, m/s and rad/s.
pub fn shaken(saved: &[u8], size: f64, random: &mut Random) -> Result<World> {
    let mut world = World::from_bytes(None, saved)?;
    let states = world.backend.raw().wait()?.states;
    for (id, definition) in world.bodies().map(|(id, body)| (id, body.clone())).collect::<Vec<_>>() {
        let state = states[id.slot() as usize];
        let rotation = (DQuat::from_scaled_axis(random.offset(size)) * DQuat::from_array(state.rotation)).into();
        let [offset, linear, angular] = [state.offset, state.linear, state.angular].map(|vector| {
            // What is exactly still must stay so, or it would wake its neighbours.
            if vector == [0.0; 3] { vector } else { (DVec3::from(vector) + random.offset(size)).into() }
        });
        let state = RawState { offset, rotation, linear, angular, ..state };
        world.backend.edit(Edited { id, definition: &definition }, &Edit::Restore(Box::new(state)));
    }
    Ok(world)
}

/// What the GPU and the reference gave, and what the reference gives when it is shaken.
pub struct Outcomes<'a, T> {
    pub found: T,
    pub expected: T,
    shake: Shake<'a, T>,
    shaken: Vec<T>,
}

impl<'a, T> Outcomes<'a, T> {
    pub fn new(found: T, expected: T, shake: impl FnMut(&mut Random) -> Result<T> + 'a) -> Self {
        Self { found, expected, shake: Box::new(shake), shaken: Vec::new() }
    }

    /// Enters each case's difference. One that is beyond the measure's worst is entered as the worst, if it is a tie.
    pub fn enter(
        &mut self,
        ledger: &mut Ledger,
        measure: Measure,
        apart: impl Fn(&T, &T) -> Differences,
    ) -> Result<()> {
        let (mut differences, worst) = (apart(&self.found, &self.expected), measure.bound.worst());
        let most_ties = 3 + (RARE * differences.len() as f64) as usize;
        let mut doubtful: Vec<_> = differences.iter_mut().filter(|(_, difference)| **difference > worst).collect();
        for index in 0..SHAKES {
            if doubtful.is_empty() || doubtful.len() > most_ties {
                break;
            }
            if index == self.shaken.len() {
                self.shaken.push((self.shake)(&mut Random(index as u64))?);
            }
            let jumps = apart(&self.shaken[index], &self.expected);
            let is_tie = |(case, difference): &mut (&Case, &mut f64)| {
                jumps.get(*case).is_some_and(|jump| **difference <= ALLOWANCE * jump)
            };
            doubtful.extract_if(.., is_tie).for_each(|(_, difference)| *difference = worst);
        }
        ledger.add(measure, differences.into_values());
        Ok(())
    }
}
