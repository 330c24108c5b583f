//! A reading of robots, as arrays with a row for each world.

use jostle::scene::RobotsReading;
use pyo3::prelude::*;

use crate::arrays::{Column, unknown};
use crate::errors::{Failure, Outcome};

#[pyclass(frozen, module = "jostle._engine")]
pub struct Reading(pub RobotsReading);

fn minus(one: [f64; 3], other: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| one[axis] - other[axis])
}

/// `vector + one × other`.
fn plus_cross(vector: [f64; 3], one: [f64; 3], other: [f64; 3]) -> [f64; 3] {
    [(0, 1, 2), (1, 2, 0), (2, 0, 1)].map(|(x, y, z)| vector[x] + one[y] * other[z] - one[z] * other[y])
}

fn joined([one, other]: [[f64; 3]; 2]) -> [f64; 6] {
    [one[0], one[1], one[2], other[0], other[1], other[2]]
}

impl Reading {
    /// Of shape (worlds, `count`, `N`).
    fn each<const N: usize>(&self, count: usize, of: impl Fn(usize, usize) -> Outcome<[f64; N]>) -> Outcome<Column> {
        let mut values = Vec::with_capacity(self.0.rows() * count);
        for row in 0..self.0.rows() {
            for index in 0..count {
                values.push(of(row, index)?);
            }
        }
        Ok(Column::shaped(values.into_flattened(), vec![self.0.rows(), count, N]))
    }

    /// Of shape (worlds, as many as each gives).
    fn by_row<I: IntoIterator<Item: Into<f64>>>(&self, of: impl Fn(usize) -> I) -> Column {
        let values: Vec<f64> = (0..self.0.rows()).flat_map(of).map(Into::into).collect();
        let shape = vec![self.0.rows(), values.len() / self.0.rows()];
        Column::shaped(values, shape)
    }

    fn links(&self) -> usize {
        self.0.layouts()[0].frames.iter().filter(|frame| !frame.is_site).count()
    }

    /// MuJoCo's arrays that are about each robot's centre of mass, with the angular part first.
    fn centroidal(&self, name: &str) -> Outcome<Column> {
        let (own, links) = (&self.0, self.links());
        let centres: Vec<_> = (0..own.rows()).map(|row| own.centre_of_mass(row)).collect();
        match name {
            "cinert" => self.each(links, |row, link| Ok(own.inertia_about(row, link, centres[row]))),
            "cvel" => self.each(links, |row, link| {
                let frame = own.frame(row, link);
                let (spin, arm) = (frame.angular_velocity, minus(centres[row], frame.position));
                Ok(joined([spin, plus_cross(frame.linear_velocity, spin, arm)]))
            }),
            "cfrc_ext" => self.each(links, |row, link| {
                let load @ [force, torque] = own.contact_load(row, link)?;
                if load == [[0.0; 3]; 2] {
                    return Ok([0.0; 6]);
                }
                Ok(joined([plus_cross(torque, minus(own.frame(row, link).position, centres[row]), force), force]))
            }),
            _ => unknown("column", name),
        }
    }
}

#[pymethods]
impl Reading {
    fn time(&self) -> f64 {
        self.0.time()
    }

    fn column(&self, py: Python<'_>, name: &str) -> Outcome<Column> {
        let (own, links) = (&self.0, self.links());
        let (frames, axes) = (own.layouts()[0].frames.len(), own.layouts()[0].axes.len());
        py.detach(|| match name {
            "state" => Ok(self.by_row(|row| own.state(row).into_iter().flatten())),
            "actuator_forces" => Ok(self.by_row(|row| own.actuator_forces(row))),
            "centres_of_mass" => Ok(self.by_row(|row| own.centre_of_mass(row))),
            "joint_loads" => self.each(axes, |row, axis| {
                let joint = own.axes(row)[axis];
                Ok(joined([joint.force, joint.torque].map(|load| load.map(f64::from))))
            }),
            "frames" => self.each(frames, |row, index| {
                let frame = own.frame(row, index);
                let parts = [&frame.position[..], &frame.rotation, &frame.linear_velocity, &frame.angular_velocity];
                let mut numbers = parts.into_iter().flatten();
                Ok([0; 13].map(|_| numbers.next().copied().unwrap_or_default()))
            }),
            "contact_loads" => self.each(links, |row, link| Ok(joined(own.contact_load(row, link)?))),
            _ => self.centroidal(name),
        })
    }

    fn imu(&self, py: Python<'_>, frame: usize, earlier: Option<&Self>) -> Outcome<Column> {
        if frame >= self.0.layouts()[0].frames.len() {
            return Err(Failure::value(format!("the robot has no frame {frame}")));
        }
        Ok(py.detach(|| self.by_row(|row| joined(self.0.imu(earlier.map(|own| &own.0), row, frame)))))
    }
}
