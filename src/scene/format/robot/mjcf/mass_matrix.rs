//! The inertia that a coordinate feels while all others are free, which a damping ratio is reckoned against.

use glam::DVec3;

use crate::model::Pose;
use crate::scene::format::robot::description::{Description, Freedom};

/// The matrix is dense.
pub const MOST_FREEDOMS: usize = 512;

/// One way to move: a spin, and the velocity that it gives the file's origin.
struct Screw {
    joint: usize,
    angular: DVec3,
    linear: DVec3,
}

/// In the pose that the file draws.
pub struct MassMatrix {
    screws: Vec<Screw>,
    /// The rows of its lower Cholesky factor.
    factor: Vec<Vec<f64>>,
}

fn screws(robot: &Description, poses: &[Pose]) -> Vec<Screw> {
    let mut screws = Vec::new();
    for (joint, own) in robot.joints.iter().enumerate() {
        let (anchor, axis) = (poses[own.link].point(own.anchor), poses[own.link].rotation * own.axis);
        let turn = |angular: DVec3| Screw { joint, angular, linear: anchor.cross(angular) };
        let shift = |linear: DVec3| Screw { joint, angular: DVec3::ZERO, linear };
        match own.freedom {
            Freedom::Hinge => screws.push(turn(axis)),
            Freedom::Slider => screws.push(shift(axis)),
            Freedom::Ball => screws.extend(DVec3::AXES.map(turn)),
            Freedom::Free => screws.extend(DVec3::AXES.map(shift).into_iter().chain(DVec3::AXES.map(turn))),
            Freedom::Tendon => {}
        }
    }
    screws
}

/// The next entry of a solution, by forward substitution: what is left of `value`, before the diagonal divides it.
fn remainder(value: f64, row: &[f64], solved: &[f64]) -> f64 {
    row.iter().zip(solved).fold(value, |rest, (one, other)| rest - one * other)
}

impl MassMatrix {
    /// `None` if the robot has too many degrees of freedom.
    pub fn new(robot: &Description, poses: &[Pose]) -> Option<Self> {
        let (screws, links) = (Some(screws(robot, poses)).filter(|all| all.len() <= MOST_FREEDOMS)?, &robot.links);
        // For each link: all that hangs from it, and the last link of that.
        let mut below: Vec<_> = (0..links.len()).map(|link| (links[link].inertia.placed(&poses[link]), link)).collect();
        for (link, parent) in links.iter().map(|link| link.parent).enumerate().skip(1).rev() {
            below[parent] = (below[parent].0 + below[link].0, below[parent].1.max(below[link].1));
        }
        let entry = |later: &Screw, earlier: &Screw| {
            let [link, above] = [later, earlier].map(|screw| robot.joints[screw.joint].link);
            let moved = below[link].0;
            let [one, other] = [later, earlier].map(|screw| screw.linear + screw.angular.cross(moved.centre));
            let is_carried = link <= below[above].1;
            if is_carried {
                moved.mass * one.dot(other) + later.angular.dot(moved.tensor * earlier.angular)
            } else {
                0.0
            }
        };
        let mut factor: Vec<Vec<f64>> = Vec::new();
        for screw in &screws {
            let mut row = Vec::new();
            for (earlier, own) in screws.iter().zip(&factor) {
                row.push(remainder(entry(screw, earlier), own, &row) / own[row.len()]);
            }
            let diagonal = entry(screw, screw) + robot.joints[screw.joint].armature;
            row.push(remainder(diagonal, &row, &row).max(f64::MIN_POSITIVE).sqrt());
            factor.push(row);
        }
        Some(Self { screws, factor })
    }

    /// Of a sum of hinges' and sliders' coordinates, each times a ratio: kg m² or kg.
    pub fn felt_by(&self, terms: &[(usize, f64)]) -> f64 {
        let mut solved = Vec::new();
        for (screw, row) in self.screws.iter().zip(&self.factor) {
            let ratio = terms.iter().filter(|term| term.0 == screw.joint).map(|term| term.1).sum();
            solved.push(remainder(ratio, row, &solved) / row[solved.len()]);
        }
        solved.iter().map(|part| part * part).sum::<f64>().recip()
    }
}
