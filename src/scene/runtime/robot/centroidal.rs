//! The links as they are seen from their robot's centre of mass.

use glam::{DMat3, DVec3};

use super::reading::RobotsReading;

impl RobotsReading {
    fn mass_scale(&self, row: usize, link: usize) -> f64 {
        self.mass_scales[self.index(row, self.plan.lumps[self.plan.frame_bodies[link]])]
    }

    /// That of all its links, m.
    pub fn centre_of_mass(&self, row: usize) -> [f64; 3] {
        let (mut moment, mut total) = (DVec3::ZERO, 0.0);
        for (link, frame) in self.layouts[row].frames[..self.plan.links].iter().enumerate() {
            let mass = frame.mass * self.mass_scale(row, link);
            let own = self.plan.frame_bodies[link];
            // Links on one body may have been scaled apart, which only its own centre shows.
            let centre = self.centre_of_body(row, own).filter(|_| !self.plan.lodgers[own].is_empty());
            moment += mass * centre.unwrap_or_else(|| self.motion(row, link).0.point(frame.centre_of_mass.into()));
            total += mass;
        }
        if total > 0.0 { moment / total } else { self.motion(row, 0).0.position }.into()
    }

    /// A link's inertia about a point, in world axes: xx, yy, zz, xy, xz and yz, its mass times the way from the point
    /// to its centre, and its mass. About the robot's centre of mass, that is MuJoCo's `cinert`. Links on one
    /// body have their mean [factor](super::Robots::scale_masses) here.
    pub fn inertia_about(&self, row: usize, link: usize, point: [f64; 3]) -> [f64; 10] {
        let (frame, pose, scale) =
            (&self.layouts[row].frames[link], self.motion(row, link).0, self.mass_scale(row, link));
        let ([xx, yy, zz, xy, xz, yz], axes) = (frame.inertia, DMat3::from_quat(pose.rotation));
        let own = axes * DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]) * axes.transpose();
        let arm = pose.point(frame.centre_of_mass.into()) - DVec3::from(point);
        let entry = |one: usize, other: usize| {
            own.col(one)[other] + frame.mass * (f64::from(one == other) * arm.length_squared() - arm[one] * arm[other])
        };
        let ([x, y, z], mass) = ((frame.mass * arm).to_array(), frame.mass);
        [entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2), x, y, z, mass]
            .map(|value| scale * value)
    }
}
