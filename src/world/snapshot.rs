use crate::model::{BodyId, BodyState, Error, Result};

/// The states of bodies at one moment, in the order of their slots.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub(super) step: u64,
    pub(super) time: f64,
    pub(super) states: Vec<(BodyId, BodyState)>,
}

impl Snapshot {
    /// The number of steps that had been taken.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// The time that they cover, s.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The same moment, with some of the states.
    #[cfg(feature = "scene")]
    pub(crate) fn with_only(&self, states: Vec<(BodyId, BodyState)>) -> Self {
        Self { states, ..*self }
    }

    /// One body's state.
    pub fn get(&self, id: BodyId) -> Result<&BodyState> {
        let index = self.states.binary_search_by_key(&id, |entry| entry.0).map_err(|_| Error::UnknownBody(id))?;
        Ok(&self.states[index].1)
    }

    /// Every body and its state.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BodyId, &BodyState)> {
        self.states.iter().map(|(id, state)| (*id, state))
    }

    /// The bodies, in the order of the columns below.
    pub fn ids(&self) -> Vec<BodyId> {
        self.states.iter().map(|entry| entry.0).collect()
    }

    /// Each body's origin, m.
    pub fn positions(&self) -> Vec<[f32; 3]> {
        self.states.iter().map(|entry| entry.1.position).collect()
    }

    /// Each body's rotation.
    pub fn rotations(&self) -> Vec<[f32; 4]> {
        self.states.iter().map(|entry| entry.1.rotation).collect()
    }

    /// The velocity of each centre of mass, m/s.
    pub fn linear_velocities(&self) -> Vec<[f32; 3]> {
        self.states.iter().map(|entry| entry.1.linear_velocity).collect()
    }

    /// Each body's spin in world axes, rad/s.
    pub fn angular_velocities(&self) -> Vec<[f32; 3]> {
        self.states.iter().map(|entry| entry.1.angular_velocity).collect()
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// A 64-bit FNV-1a hash of every bit of every pose and velocity, for telling whether two runs agree.
    pub fn hash(&self) -> u64 {
        let words = self.states.iter().flat_map(|(_, state)| {
            let singles = state.rotation.into_iter().chain(state.linear_velocity).chain(state.angular_velocity);
            state.precise_position.into_iter().chain(singles.map(f64::from))
        });
        let bytes = words.flat_map(f64::to_le_bytes);
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}
