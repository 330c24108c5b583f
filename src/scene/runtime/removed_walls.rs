//! The wall maps of the meshes that a scene has removed, which would otherwise go with them.

use crate::platform::copy_on_write::CopyOnWrite;
use crate::{BodyDefinition, BodyId, BodyState, Pending, Result, WallMap, World};

#[derive(Clone, Debug)]
pub struct RemovedWall {
    pub id: BodyId,
    pub number: u64,
    pub body: BodyDefinition,
    pub state: BodyState,
    pub map: WallMap,
}

/// The same, on its way from the GPU.
#[derive(Debug)]
struct Awaited(BodyId, u64, BodyDefinition, Pending<BodyState>, Pending<WallMap>);

#[derive(Debug, Default)]
pub struct RemovedWalls {
    pub walls: CopyOnWrite<Vec<RemovedWall>>,
    awaited: Vec<Awaited>,
}

impl RemovedWalls {
    /// For a body that is about to be removed.
    pub fn keep(&mut self, world: &mut World, id: BodyId) -> Result<()> {
        if world.has_wall_map(id) {
            let (number, body) = (world.serial_number(id).unwrap_or(u64::MAX), world.definition(id)?.clone());
            self.awaited.push(Awaited(id, number, body, world.read_state(id), world.read_wall_map(id)));
        }
        Ok(())
    }

    pub async fn collect(&mut self) -> Result<()> {
        for Awaited(id, number, body, state, map) in std::mem::take(&mut self.awaited) {
            self.walls.push(RemovedWall { id, number, body, state: state.await?, map: map.await? });
        }
        Ok(())
    }
}
