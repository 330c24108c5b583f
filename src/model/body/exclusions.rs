//! Which bodies of one robot or machine leave each other alone.

use super::{BodyDefinition, Material};

impl BodyDefinition {
    /// Makes it `member` number 0 to 127 of an `assembly`, such as a robot. Two bodies of one assembly do not collide if either's
    /// `excluded` has the bit of the other's number. Bodies may share a number, and assembly 0 is none.
    pub fn with_exclusions(mut self, assembly: u32, member: u8, excluded: u128) -> Self {
        let excluded = [0, 32, 64, 96].map(|shift| (excluded >> shift) as u32);
        self.material = Material { assembly, member: member.into(), excluded, ..self.material };
        self
    }

    /// Its assembly, its number in that, and the bits of those that it [excludes](Self::with_exclusions).
    pub fn exclusions(&self) -> (u32, u8, u128) {
        let Material { assembly, member, excluded, .. } = self.material;
        (assembly, member as u8, excluded.iter().rfold(0, |bits, &word| bits << 32 | u128::from(word)))
    }
}
