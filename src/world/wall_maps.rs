//! Maps of the pressure, shear and wear on meshes.

use super::{Backend, World};
use crate::gpu::Pending;
use crate::model::{BodyId, Edit, Mesh, Result, Shape, WallMap, WallSums, validate};

impl World {
    /// From the next step on, sums the loads on each triangle of a mesh. A map that it has already starts again from
    /// nothing. It changes no result, and waits for the GPU.
    pub fn start_wall_map(&mut self, id: BodyId) -> Result<()> {
        let sums = vec![WallSums::default(); self.mesh_of(id)?.triangles().len()];
        self.wait()?;
        self.put_wall_map(id, self.time(), sums)
    }

    /// Ends a body's map, if it has one, and frees its room.
    pub fn stop_wall_map(&mut self, id: BodyId) -> Result<()> {
        self.definition(id)?;
        self.forget_wall_map(id);
        self.edit(id, &Edit::Watch)
    }

    /// The bodies that have a map.
    pub fn wall_maps(&self) -> impl Iterator<Item = BodyId> {
        self.wall_maps.keys().copied()
    }

    #[cfg(feature = "scene")]
    pub(crate) fn has_wall_map(&self, id: BodyId) -> bool {
        self.wall_maps.contains_key(&id)
    }

    /// A body's [map](Self::start_wall_map).
    pub fn read_wall_map(&mut self, id: BodyId) -> Pending<WallMap> {
        Pending::asking(|| {
            let mesh = self.mesh_of(id)?.clone();
            let start = self.wall_maps.get(&id);
            let duration = self.time()
                - start.ok_or_else(|| validate::invalid("wall_map", format!("of {id} was never started")))?;
            Ok(self.wall_sums(id)?.and_then(move |sums| Ok(WallMap::new(&mesh, &sums, duration))))
        })
    }

    fn mesh_of(&self, id: BodyId) -> Result<&Mesh> {
        match &self.definition(id)?.shape {
            Shape::Mesh(mesh) => Ok(mesh),
            _ => Err(validate::invalid("wall_map", "applies only to a mesh that is not dynamic")),
        }
    }

    /// `start` is in s.
    pub(super) fn put_wall_map(&mut self, id: BodyId, start: f64, sums: Vec<WallSums>) -> Result<()> {
        let mesh = self.mesh_of(id)?.clone();
        if sums.len() != mesh.triangles().len() {
            return Err(validate::invalid("wall_map", "must have sums for each triangle"));
        }
        match &mut self.backend {
            Backend::Gpu(world) => world.start_wall_map(id.slot, &mesh, &sums)?,
            Backend::Cpu(world) => _ = world.wall_maps.0.insert(id.slot, sums),
        }
        self.wall_maps.insert(id, start);
        self.edit(id, &Edit::Watch)
    }

    pub(super) fn forget_wall_map(&mut self, id: BodyId) {
        match (self.wall_maps.remove(&id), &mut self.backend) {
            (None, _) => {}
            (_, Backend::Gpu(world)) => world.stop_wall_map(id.slot),
            (_, Backend::Cpu(world)) => _ = world.wall_maps.0.remove(&id.slot),
        }
    }

    /// Of a body that has a map.
    pub(super) fn wall_sums(&mut self, id: BodyId) -> Result<Pending<Vec<WallSums>>> {
        let mesh = self.mesh_of(id)?.clone();
        Ok(match &mut self.backend {
            Backend::Gpu(world) => world.wall_sums(id.slot, mesh),
            Backend::Cpu(world) => Pending::ready(Ok(world.wall_maps.0[&id.slot].clone())),
        })
    }
}
