//! Driving and placing the robots of one name.

use jostle::BodyId;
use jostle::scene::{Robots, Unseen};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{Column, Table, table, unknown};
use crate::device::Guarded;
use crate::engine::Engine;
use crate::errors::Outcome;
use crate::sensors::Reading;

#[pyclass(frozen, module = "jostle._engine")]
pub struct Driver(Guarded<Robots>);

type Worlds<'py> = PyReadonlyArray1<'py, usize>;
type Values<'py, T> = PyReadonlyArray2<'py, T>;

/// In the order of the rows, whatever the strides.
fn flat<T: numpy::Element + Copy>(values: &Values<'_, T>) -> Vec<T> {
    values.as_array().iter().copied().collect()
}

impl Driver {
    fn with<R: Send>(
        &self,
        py: Python<'_>,
        engine: &Engine,
        work: impl FnOnce(&mut Robots, &mut jostle::World) -> Outcome<R> + Send,
    ) -> Outcome<R> {
        engine.with_world(py, |world| self.0.lend(|robots| work(robots, world)))
    }
}

#[pymethods]
impl Driver {
    #[new]
    fn new(py: Python<'_>, engine: &Engine, name: &str) -> Outcome<Self> {
        engine.0.with(py, |state| Ok(Self(Guarded::new(Robots::new(&state.run, name)?, false))))
    }

    /// Of its links, its sites, its hinges and sliders, and its actuators.
    fn names(&self, py: Python<'_>) -> Outcome<[Vec<String>; 4]> {
        self.0.with(py, |robots| {
            let layout = &robots.layouts()[0];
            let frames = |is_site| layout.frames.iter().filter(move |frame| frame.is_site == is_site);
            Ok([
                frames(false).map(|link| link.name.clone()).collect(),
                frames(true).map(|site| site.name.clone()).collect(),
                layout.axes.iter().map(|axis| axis.name.clone()).collect(),
                layout.actuators.iter().map(|actuator| actuator.name.clone()).collect(),
            ])
        })
    }

    /// The lengths of `qpos` and `qvel`, and arrays that never change.
    fn layout(&self, py: Python<'_>) -> Outcome<([usize; 2], Table)> {
        self.0.with(py, |robots| {
            let (all, first) = (robots.layouts(), &robots.layouts()[0]);
            let links = first.frames.iter().filter(|frame| !frame.is_site).count();
            let ids = |ids: Vec<u64>, width| {
                Column::shaped(ids.iter().map(|&id| id as i64).collect(), vec![all.len(), width])
            };
            let bodies = all.iter().flat_map(|own| &own.frames[..links]).map(|link| link.body).collect();
            let joints = all.iter().flat_map(|own| &own.axes).map(|axis| axis.joint).collect();
            let addresses =
                |own: &[[usize; 2]]| own.iter().map(|pair| pair.map(|at| at as i64)).collect::<Vec<_>>().into();
            let mut arrays = table!(actuator in &first.actuators =>
                control_ranges: actuator.control_range.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]),
            );
            arrays.0.extend([
                ("link_ids", ids(bodies, links)),
                ("joint_ids", ids(joints, first.axes.len())),
                ("link_masses", first.frames[..links].iter().map(|link| link.mass).collect::<Vec<_>>().into()),
                ("joint_addresses", addresses(robots.axis_addresses())),
                ("root_addresses", addresses(&robots.root_addresses())),
            ]);
            Ok((robots.state_lengths(), arrays))
        })
    }

    /// The height of the lowest point of the first world's robot as it was inserted, with z up.
    fn lowest(&self, py: Python<'_>, engine: &Engine) -> Outcome<f64> {
        self.with(py, engine, |robots, world| {
            let mut lowest = f64::INFINITY;
            for &id in &robots.layouts()[0].bodies {
                let body = world.definition(BodyId::from_bits(id))?;
                let [x, y, z, w] = body.rotation();
                let up = [2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)];
                let height = |point: [f32; 3]| f64::from(point[0] * up[0] + point[1] * up[1] + point[2] * up[2]);
                let corners = body.shape().triangles().into_iter().flatten();
                lowest = corners.map(|corner| body.position()[2] + height(corner)).fold(lowest, f64::min);
            }
            Ok(lowest)
        })
    }

    /// Sets `controls`, or what may differ by world.
    fn set(&self, py: Python<'_>, engine: &Engine, key: &str, worlds: Worlds<'_>, values: Values<'_, f32>) -> Outcome {
        let (rows, values) = (worlds.as_array().to_vec(), flat(&values));
        self.with(py, engine, |robots, world| {
            Ok(match key {
                "controls" => robots.set_controls(world, &rows, &values),
                "mass_scale" => robots.scale_masses(world, &rows, &values),
                "gain_scale" => robots.scale_gains(&rows, &values),
                "friction" => robots.set_frictions(world, &rows, &values),
                "gravity_scale" => robots.scale_gravities(world, &rows, &values),
                _ => return unknown("key", key),
            }?)
        })
    }

    fn set_state(
        &self,
        py: Python<'_>,
        engine: &Engine,
        worlds: Worlds<'_>,
        qpos: Values<'_, f64>,
        qvel: Values<'_, f64>,
    ) -> Outcome {
        let (rows, qpos, qvel) = (worlds.as_array().to_vec(), flat(&qpos), flat(&qvel));
        self.with(py, engine, |robots, world| Ok(robots.set_states(world, &rows, &qpos, &qvel)?))
    }

    /// After a reset of the numbered worlds in a mask, or of all.
    fn note_reset(&self, py: Python<'_>, engine: &Engine, mask: Option<PyReadonlyArray1<'_, bool>>) -> Outcome {
        let mask = mask.map(|mask| mask.as_array().to_vec());
        self.with(py, engine, |robots, world| {
            let is_reset = |&row: &usize| {
                let first =
                    robots.layouts()[row].bodies.first().and_then(|&id| world.definition(BodyId::from_bits(id)).ok());
                mask.as_ref()
                    .is_none_or(|mask| first.is_some_and(|body| mask.get(body.world() as usize) == Some(&true)))
            };
            let rows: Vec<_> = (0..robots.layouts().len()).filter(is_reset).collect();
            Ok(robots.note_jump(world, &rows)?)
        })
    }

    fn measure_contacts(&self, py: Python<'_>, engine: &Engine, is_on: bool) -> Outcome {
        self.with(py, engine, |robots, world| Ok(robots.measure_contacts(world, is_on)?))
    }

    fn read(&self, py: Python<'_>, engine: &Engine) -> Outcome<Reading> {
        self.with(py, engine, |robots, world| Ok(Reading(robots.read(world)?)))
    }

    fn ranges(
        &self,
        py: Python<'_>,
        engine: &Engine,
        frame: usize,
        directions: Values<'_, f32>,
        reach: f32,
        sees_robot: bool,
    ) -> Outcome<Column> {
        let (directions, unseen) = (flat(&directions), if sees_robot { Unseen::Link } else { Unseen::Robot });
        self.with(py, engine, |robots, world| {
            let directions = directions.as_chunks().0;
            let shape = vec![robots.layouts().len(), directions.len()];
            Ok(Column::shaped(robots.ranges(world, frame, directions, reach, unseen)?, shape))
        })
    }
}

#[pymethods]
impl Engine {
    /// Each name once, in the scene's order.
    fn robots(&self, py: Python<'_>) -> Outcome<Vec<String>> {
        self.0.with(py, |state| {
            let mut seen = std::collections::HashSet::new();
            Ok(state.run.robots().iter().map(|robot| &robot.name).filter(|&name| seen.insert(name)).cloned().collect())
        })
    }
}
