//! Rays, casts, overlaps, contacts and sums.

use jostle::{BodyId, Cast, Ray, Region};
use pyo3::prelude::*;

use crate::arrays::{Column, Ids, NONE, Rows, Table, bits, body_ids, table};
use crate::bodies::one_body;
use crate::engine::Engine;
use crate::errors::Outcome;

/// The body, the distance, the point, the normal and the part.
type Hit = (BodyId, f32, [f32; 3], [f32; 3], Option<u32>);

fn hits(hits: impl Iterator<Item = Option<Hit>>) -> Table {
    table!(hit in hits.collect::<Vec<_>>() =>
        ids: hit.map_or(NONE, |hit| bits(hit.0)),
        distances: hit.map_or(f32::INFINITY, |hit| hit.1),
        points: hit.map_or([f32::NAN; 3], |hit| hit.2),
        normals: hit.map_or([f32::NAN; 3], |hit| hit.3),
        parts: hit.and_then(|hit| hit.4).map_or(NONE, i64::from),
    )
}

/// A row has a position, a world, groups, a rotation, a direction and a length.
struct Probe {
    position: [f64; 3],
    world: u32,
    groups: u32,
    rotation: [f32; 4],
    direction: [f32; 3],
    length: Option<f32>,
}

fn probes(rows: &Rows) -> impl Iterator<Item = Probe> {
    (0..rows.len()).map(|row| {
        let [world, groups] = rows.precise(row, 3).map(|whole| whole as u32);
        let length = Some(rows.number(row, 12)).filter(|&length| length != f32::INFINITY);
        Probe {
            position: rows.precise(row, 0),
            world,
            groups,
            rotation: rows.at(row, 5),
            direction: rows.at(row, 9),
            length,
        }
    })
}

#[pymethods]
impl Engine {
    fn cast_rays(&self, py: Python<'_>, rows: Rows) -> Outcome<Table> {
        let ray = |Probe { position, world, groups, direction, length, .. }| {
            let ray = Ray::new([0.0; 3], direction).with_precise_origin(position).with_world(world).with_groups(groups);
            length.into_iter().fold(ray, Ray::with_length)
        };
        self.with_world(py, |world| {
            let found = world.cast_rays(&probes(&rows).map(ray).collect::<Vec<_>>()).wait()?.into_iter();
            Ok(hits(found.map(|hit| hit.map(|hit| (hit.body, hit.distance, hit.point, hit.normal, hit.part)))))
        })
    }

    fn cast_shapes(&self, py: Python<'_>, json: &str, rows: Rows) -> Outcome<Table> {
        self.with_world(py, |world| {
            let shape = one_body(json, world)?.shape().clone();
            let cast = |Probe { position, world, groups, rotation, direction, length }| {
                let cast = Cast::new(shape.clone(), [0.0; 3], direction).with_precise_position(position);
                length
                    .into_iter()
                    .fold(cast.with_rotation(rotation).with_world(world).with_groups(groups), Cast::with_length)
            };
            let found = world.cast_shapes(&probes(&rows).map(cast).collect::<Vec<_>>()).wait()?.into_iter();
            Ok(hits(found.map(|hit| hit.map(|hit| (hit.body, hit.distance, hit.point, hit.normal, hit.part)))))
        })
    }

    fn overlaps(&self, py: Python<'_>, json: &str, rows: Rows) -> Outcome<Vec<Column>> {
        self.with_world(py, |world| {
            let shape = one_body(json, world)?.shape().clone();
            let region = |Probe { position, world, groups, rotation, .. }| {
                let region = Region::new(shape.clone(), [0.0; 3]).with_precise_position(position);
                region.with_rotation(rotation).with_world(world).with_groups(groups)
            };
            let found = world.find_overlaps(&probes(&rows).map(region).collect::<Vec<_>>()).wait()?;
            Ok(found.into_iter().map(|ids| ids.into_iter().map(bits).collect::<Vec<_>>().into()).collect())
        })
    }

    fn contacts(&self, py: Python<'_>) -> Outcome<Table> {
        self.with_world(py, |world| {
            Ok(table!(contact in world.read_contact_loads().wait()? =>
                ids: contact.bodies.map(bits),
                points: contact.point,
                normals: contact.normal,
                overlaps: contact.overlap,
                forces: contact.force,
            ))
        })
    }

    fn contact_forces(&self, py: Python<'_>, ids: Ids<'_>) -> Outcome<Table> {
        let ids = body_ids(&ids);
        self.with_world(py, |world| {
            world.wait()?;
            let forces = world.contact_forces(&ids)?;
            Ok(table!(force in forces => normal: force.normal, friction: force.friction, torque: force.torque))
        })
    }

    /// The bodies awake, the mass, the kinetic and the potential energy, the momentum and the angular momentum.
    fn totals(&self, py: Python<'_>) -> Outcome<(u32, f64, f64, f64, Column, Column)> {
        self.with_world(py, |world| {
            let sum = world.read_totals().wait()?;
            let [linear, angular] = [sum.momentum, sum.angular_momentum].map(|vector| vector.to_vec().into());
            Ok((sum.awake, sum.mass, sum.kinetic_energy, sum.potential_energy, linear, angular))
        })
    }

    fn wall_map(&self, py: Python<'_>, id: i64) -> Outcome<(f64, Table)> {
        self.0.with(py, |state| {
            let (id, run) = (BodyId::from_bits(id as u64), &mut state.run);
            let (map, triangles) = match run.removed_wall_map(id) {
                Some((body, map)) => (map.clone(), body.shape().triangles()),
                None => (run.world.read_wall_map(id).wait()?, run.world.definition(id)?.shape().triangles()),
            };
            let shape = vec![triangles.len(), 3, 3];
            let triangles = Column::shaped(triangles.into_flattened().into_flattened(), shape);
            let columns = [("pressure", map.pressure.into()), ("shear", map.shear.into()), ("wear", map.wear.into())];
            Ok((map.duration, Table([("triangles", triangles)].into_iter().chain(columns).collect())))
        })
    }
}
