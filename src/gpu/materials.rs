//! Which row of the GPU's table each material has. Bodies that are made alike share one.
//!
//! A body's edit writes its row, in its turn among the jobs. So a row can pass to another material at once.

use std::collections::BTreeMap;

use crate::model::Material;

type Bits = [u32; size_of::<Material>() / 4];

#[derive(Debug, Default)]
pub struct Table {
    /// The row, and the number of bodies that have it.
    held: BTreeMap<Bits, (u32, u32)>,
    free: Vec<u32>,
}

impl Table {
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
