//! Driving, placing and reading one robot in every world of a run.

mod centroidal;
mod control;
mod place;
mod plan;
mod rays;
mod reading;
mod vary;

use std::sync::Arc;

use plan::Plan;
pub use rays::Unseen;
pub use reading::{FrameState, RobotsReading};

use super::run::Run;
use crate::model::validate::invalid;
use crate::scene::error::suggestion;
use crate::scene::{Actuator, RobotLayout};
use crate::{BodyId, JointId, Result, World};

/// The same robot in each world of a [`Run`], which are its *rows*.
///
/// A slice of values has those of the first row that is named, then those of the next. A state is laid out as MuJoCo's
/// `qpos` and `qvel`, in the file's order of joints:
///
/// | Joint | `qpos` | `qvel` |
/// |---|---|---|
/// | Free | Its link's origin, and a quaternion `[w, x, y, z]` | That origin's velocity, and the spin in the link's axes |
/// | Ball | Such a quaternion | The spin against the parent, in the link's axes |
/// | Hinge or slider | The coordinate | Its rate |
///
/// ```no_run
/// # use jostle::scene::{Robots, Scene};
/// let scene = Scene::load("ant.xml")?;
/// let mut run = Scene::as_worlds(&[&scene; 64])?.start(Some(&jostle::Gpu::new()?))?;
/// let (ants, rows) = (Robots::new(&run, "")?, Vec::from_iter(0..64));
/// ants.set_controls(&mut run.world, &rows, &[0.1; 8 * 64])?;
/// run.advance(5)?;
/// let [qpos, qvel] = ants.read(&mut run.world)?.state(0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Robots {
    plan: Arc<Plan>,
    layouts: Arc<[RobotLayout]>,
    /// How many of a layout's bodies are not scenery.
    own_bodies: usize,
    /// Each row's, with the gains that it has now.
    actuators: Vec<Vec<Actuator>>,
    /// For each row: how often it has been placed, and after how many steps it last was.
    placings: Vec<(u64, Option<u64>)>,
}

fn body(bits: u64) -> BodyId {
    BodyId::from_bits(bits)
}

fn joint(bits: u64) -> JointId {
    JointId::from_bits(bits)
}

/// A link that only stands about in its file's world is read with the others, so its body is listed after theirs.
fn with_scenery(layout: &RobotLayout) -> RobotLayout {
    let mut whole = layout.clone();
    for frame in &layout.frames {
        whole.bodies.extend((!whole.bodies.contains(&frame.body)).then_some(frame.body));
    }
    whole
}

impl Robots {
    /// The robots of this name. A file that is run as a scene has one with the name `""`.
    pub fn new(run: &Run, name: &str) -> Result<Self> {
        let layouts: Arc<[_]> = run.robots().iter().filter(|robot| robot.name == name).map(with_scenery).collect();
        let Some(first) = layouts.first() else {
            let names: std::collections::BTreeSet<_> = run.robots().iter().map(|robot| &*robot.name).collect();
            let advice = if names.is_empty() { "it has none".into() } else { suggestion(name, names) };
            return Err(invalid("name", format!("must be that of a robot of the scene, not {name:?}; {advice}")));
        };
        let plan = Plan::new(first, &run.world)?;
        let own_bodies = run.robots().iter().find(|robot| robot.name == name).map_or(0, |robot| robot.bodies.len());
        for (row, layout) in layouts.iter().enumerate().skip(1) {
            if Plan::new(layout, &run.world)? != plan {
                return Err(invalid("name", format!("{name:?} has other links or joints in row {row} than in row 0")));
            }
        }
        let actuators = layouts.iter().map(|layout| layout.actuators.clone()).collect();
        Ok(Self { plan: Arc::new(plan), own_bodies, actuators, placings: vec![(0, None); layouts.len()], layouts })
    }

    /// Each row's bodies, joints and actuators, as its file has them.
    pub fn layouts(&self) -> &[RobotLayout] {
        &self.layouts
    }

    /// The numbers in one row's `qpos`, and in its `qvel`.
    pub fn state_lengths(&self) -> [usize; 2] {
        self.plan.lengths
    }

    /// For each hinge and slider, its index in `qpos` and in `qvel`.
    pub fn axis_addresses(&self) -> &[[usize; 2]] {
        &self.plan.addresses
    }

    /// For each free joint, the same.
    pub fn root_addresses(&self) -> Vec<[usize; 2]> {
        self.plan.roots.iter().map(|root| root.address).collect()
    }

    /// Tells it that these rows have been [reset](World::reset_worlds) or moved by other calls. They then feel no contact
    /// until the next step, and their IMUs take the jump for no acceleration.
    pub fn note_jump(&mut self, world: &World, rows: &[usize]) -> Result<()> {
        self.check_rows(rows)?;
        rows.iter().for_each(|&row| self.placings[row] = (self.placings[row].0 + 1, Some(world.steps())));
        Ok(())
    }

    fn check_rows(&self, rows: &[usize]) -> Result<()> {
        let count = self.layouts.len();
        let stray = rows.iter().find(|&&row| row >= count);
        stray.map_or(Ok(()), |row| Err(invalid("rows", format!("must be below {count}, not {row}"))))
    }

    /// Each of `rows` with its `width` values, which are all finite.
    fn split<'a, T: Copy + Into<f64>>(
        &self,
        name: &'static str,
        rows: &'a [usize],
        values: &'a [T],
        width: usize,
    ) -> Result<impl Iterator<Item = (usize, &'a [T])> + Clone + use<'a, T>> {
        self.check_rows(rows)?;
        if values.len() != rows.len() * width {
            let (count, found) = (rows.len(), values.len());
            return Err(invalid(
                name,
                format!("must have {width} numbers for each of {count} rows, not {found} in all"),
            ));
        }
        if let Some(index) = values.iter().position(|&value| !value.into().is_finite()) {
            return Err(invalid(name, format!("has a NaN or an infinity in row {}", rows[index / width])));
        }
        Ok(rows.iter().enumerate().map(move |(index, &row)| (row, &values[index * width..][..width])))
    }
}
