//! Which row of the GPU's table each material has. Bodies that are made alike share one.
//!
//! A body's edit writes its row, in its turn among the jobs. So a row can pass to another material at once.

use std::collections::BTreeMap;

use crate::gpu::layout::records::PairLaw;
use crate::model::{BodyDefinition, Bridge, Material, MaterialPair};

type Bits = [u32; size_of::<Material>() / 4];

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The row, and the number of bodies that have it.
    held: BTreeMap<Bits, (u32, u32)>,
    free: Vec<u32>,
    /// Each name that has been used, and its number from 1.
    names: BTreeMap<String, u32>,
}

impl Table {
    fn number(&mut self, name: &str) -> u32 {
        let next = self.names.len() as u32 + 1;
        self.names.get(name).copied().unwrap_or_else(|| *self.names.entry(name.to_owned()).or_insert(next))
    }

    pub fn material_of(&mut self, body: &BodyDefinition) -> Material {
        Material { name: body.material().map_or(0, |name| self.number(name)), ..body.solver_material() }
    }

    /// In the order of their names' numbers.
    pub fn laws(&mut self, pairs: &[MaterialPair]) -> Vec<PairLaw> {
        let law = |pair: &MaterialPair| {
            let [one, other] = pair.materials().map(|name| self.number(name));
            let given = |value: Option<f32>| value.map_or(-1.0, f32::abs);
            let Bridge { pull, volume, rupture } = pair.solver_bridge();
            PairLaw {
                names: [one.min(other), one.max(other)],
                friction: given(pair.friction),
                restitution: given(pair.restitution),
                rolling_friction: given(pair.rolling_friction),
                pull_off: pair.pull_off() as f32,
                bridge_pull: pull as f32,
                volume: volume as f32,
                rupture: rupture as f32,
                padding: [0; 3],
            }
        };
        let mut laws: Vec<_> = pairs.iter().map(law).collect();
        laws.sort_unstable_by_key(|law| law.names);
        laws
    }

    /// Counts a body that takes up the material or, with -1, gives it up.
    pub fn count(&mut self, material: Material, change: i32) {
        let (bits, end) = (bytemuck::cast(material), self.held.len() as u32);
        let (row, users) = self.held.entry(bits).or_insert_with(|| (self.free.pop().unwrap_or(end), 0));
        *users = users.saturating_add_signed(change);
        if *users == 0 {
            self.free.push(*row);
            self.held.remove(&bits);
        }
    }

    /// Zero for a material that no body has.
    pub fn row(&self, material: Material) -> u32 {
        self.held.get(&bytemuck::cast::<_, Bits>(material)).map_or(0, |held| held.0)
    }
}
