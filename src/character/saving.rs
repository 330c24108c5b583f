//! The record of a character that its world keeps, and saves.

use glam::DVec3;

use super::drive::Drive;
use super::stride::Footing;
use super::{Character, CharacterDefinition};
use crate::saved::{damaged, newest};
use crate::{BodyId, Result, World};

impl Character {
    /// The characters of a world, such as one that was [resumed](World::resume), in the order of their bodies' ids. Each is as
    /// its last [walk](Self::walk) or [place](Self::place) left it.
    pub fn all_in(world: &World) -> Result<Vec<Self>> {
        world.characters.iter().map(|(&body, record)| Self::recorded(world, body, record).map_err(damaged)).collect()
    }

    pub(super) fn record(&self, world: &mut World) {
        let CharacterDefinition { radius, height, step_height, steepest_slope, heaviest_pushed, .. } = self.definition;
        let record = newest::Character {
            radius,
            height,
            step_height,
            steepest_slope,
            heaviest_pushed,
            strength: self.definition.strength(),
            up: self.up.into(),
            centre: self.centre.into(),
            rise: self.rise,
            footing: self.footing.map(|footing| (footing.body.to_bits(), footing.normal.into())),
            wanted: self.drive.wanted.into(),
            given: self.drive.given.into(),
            is_borne: self.drive.is_borne,
        };
        world.characters.insert(self.body, record);
    }

    fn recorded(world: &World, body: BodyId, record: &newest::Character) -> Result<Self> {
        let own = world.definition(body)?;
        let definition = CharacterDefinition::new(record.radius, record.height)
            .with_step_height(record.step_height)
            .with_steepest_slope(record.steepest_slope)
            .with_heaviest_pushed(record.heaviest_pushed)
            .with_strength(record.strength)
            .with_world(own.world())
            .with_collision_groups(own.groups(), own.collides_with());
        definition.validate()?;
        let footing =
            |(body, normal): (u64, [f64; 3])| Footing { body: BodyId::from_bits(body), normal: normal.into() };
        let (wanted, given) = (record.wanted.into(), record.given.into());
        Ok(Self {
            definition,
            body,
            up: record.up.into(),
            centre: record.centre.into(),
            rise: record.rise,
            footing: record.footing.map(footing),
            drive: Drive { wanted, given, actual: DVec3::ZERO, is_borne: record.is_borne },
        })
    }
}
