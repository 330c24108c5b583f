//! VTK's XML files, for ParaView: a `.pvd` series of `.vtu` files. Each step has the bodies as points, and the scenery
//! as triangles.

mod grid;
mod series;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use glam::{DVec3, Quat, Vec3};
pub use grid::{Grid, array};
pub use series::Series;

use super::frame::Row;
use super::{Format, Frame, Moment};
use crate::WallMap;
use crate::platform::atomic_file::CompleteFiles;
use crate::scene::runtime::removed_walls::RemovedWall;

#[derive(Debug)]
pub struct Vtk {
    series: Series,
    /// A hash of what the scenery was when it was last written.
    scenery: u64,
    /// The number of removed meshes then.
    removed: usize,
}

fn grid_of<'a>(surfaces: impl Iterator<Item = (Row<'a>, Option<&'a WallMap>)>, has_maps: bool) -> Grid {
    let (mut points, mut numbers, mut loads) = (Vec::new(), Vec::new(), Vec::new());
    for (Row { number, body, state, .. }, map) in surfaces {
        let placed = |corner: [f32; 3]| {
            DVec3::from(state.precise_position) + (Quat::from_array(state.rotation) * Vec3::from(corner)).as_dvec3()
        };
        points.extend(body.shape().triangles().into_iter().flatten().map(|corner| placed(corner).to_array()));
        numbers.resize(points.len(), [number]);
        if let Some(WallMap { pressure, shear, wear, .. }) = map {
            loads.extend((0..pressure.len()).map(|triangle| [pressure[triangle], shear[triangle], wear[triangle]]));
        }
        loads.resize(points.len() / 3, [0.0; 3]);
    }
    let names = ["pressure", "shear", "wear"].into_iter().enumerate().filter(|_| has_maps);
    let cell_data = names.map(|(part, name)| array(name, "Float32", loads.iter().map(|load| [load[part]]))).collect();
    Grid { points, corners: 3, point_data: vec![array("body", "Int64", numbers.into_iter())], cell_data }
}

impl Vtk {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { series: Series::create(path, &["bodies", "scenery", "removed"])?, scenery: 0, removed: 0 })
    }

    /// Writes the scenery unless it is as it was.
    fn write_scenery(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        let mut hasher = DefaultHasher::new();
        for Row { id, number, state, .. } in frame.scenery() {
            let mapped = frame.wall_maps.contains_key(&id).then(|| frame.states.step());
            (number, state.precise_position.map(f64::to_bits), state.rotation.map(f32::to_bits), mapped)
                .hash(&mut hasher);
        }
        if std::mem::replace(&mut self.scenery, hasher.finish()) == hasher.finish() {
            return Ok(());
        }
        let surfaces = frame.scenery().map(|row| (row, frame.wall_maps.get(&row.id)));
        self.series.write(
            1,
            frame.states.step(),
            frame.world.settings(),
            grid_of(surfaces, !frame.wall_maps.is_empty()),
        )
    }

    /// The meshes that were removed, with their last maps, whenever there are more.
    fn write_removed(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        if std::mem::replace(&mut self.removed, frame.removed_walls.len()) == self.removed {
            return Ok(());
        }
        let walls = frame.removed_walls.iter();
        let surfaces = walls.map(|RemovedWall { id, number, body, state, map }| {
            (Row { id: *id, number: *number, body, state }, Some(map))
        });
        self.series.write(2, frame.states.step(), frame.world.settings(), grid_of(surfaces, true))
    }
}

impl Format for Vtk {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        let rows = || frame.moving();
        let point_data = vec![
            array("body", "Int64", rows().map(|row| [row.number])),
            array("linear_velocity", "Float32", rows().map(|row| row.state.linear_velocity)),
            array("angular_velocity", "Float32", rows().map(|row| row.state.angular_velocity)),
            // ParaView's glyphs take a quaternion in this order.
            array("rotation_wxyz", "Float32", rows().map(|row| [3, 0, 1, 2].map(|part| row.state.rotation[part]))),
            array("radius", "Float32", rows().map(|row| [row.sizes().0])),
            array("half_extents", "Float32", rows().map(|row| row.sizes().1)),
            array("mass", "Float64", rows().map(|row| [row.mass()])),
            array("shape", "UInt8", rows().map(|row| [row.shape_number()])),
            array("entry", "Int64", rows().map(|row| [row.entry()])),
            array("world", "UInt32", rows().map(|row| [row.body.world()])),
        ];
        let points = rows().map(|row| row.state.precise_position).collect();
        self.series.write(
            0,
            frame.states.step(),
            frame.world.settings(),
            Grid { points, corners: 1, point_data, ..Grid::default() },
        )?;
        self.write_scenery(frame)?;
        self.write_removed(frame)?;
        self.series.end_step(frame.states.time())
    }

    fn complete(self: Box<Self>) -> io::Result<CompleteFiles> {
        self.series.complete()
    }

    fn go_on_from(&mut self, moment: Moment) -> io::Result<bool> {
        self.series.go_on_from(moment)
    }

    fn has_wall_maps(&self) -> bool {
        true
    }

    fn other_files(&self) -> Vec<PathBuf> {
        self.series.other_files()
    }
}
