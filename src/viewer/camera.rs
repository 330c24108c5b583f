//! A camera that orbits a point.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};

use crate::BodyKind;
use crate::scene::{Scene, Viewpoint};

/// Vertical, rad.
pub const FIELD_OF_VIEW: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// About y from +z, rad.
    pub yaw: f32,
    /// Above the level, rad.
    pub pitch: f32,
}

impl Camera {
    pub fn new(viewpoint: Viewpoint) -> Self {
        let back = Vec3::from(viewpoint.eye) - Vec3::from(viewpoint.target);
        let mut camera = Self { target: viewpoint.target.into(), distance: back.length(), yaw: back.x.atan2(back.z), pitch: 0.0 };
        camera.orbit(Vec2::new(0.0, back.y.atan2(back.x.hypot(back.z))));
        camera
    }

    /// The scene's own viewpoint, or one that shows its moving bodies and the ground under them.
    pub fn of_scene(scene: &Scene) -> Self {
        if let Some(viewpoint) = scene.viewpoint {
            return Self::new(viewpoint);
        }
        let mut camera = Self { target: Vec3::ZERO, distance: 10.0, yaw: 0.6, pitch: 0.4 };
        let moving = scene.bodies.iter().filter(|body| body.kind() != BodyKind::Static);
        camera.frame(moving.flat_map(|body| {
            let centre = glam::DVec3::from(body.position()).as_vec3();
            let radius = body.shape().half_extents().map_or(0.0, |half| Vec3::from(half).length());
            let is_near_ground = centre.y.abs() < 100.0 * radius;
            [(centre, radius), (if is_near_ground { centre.with_y(0.0) } else { centre }, radius)]
        }));
        camera
    }

    /// Moves so as to show these spheres, leaving out the few that have strayed furthest.
    pub fn frame(&mut self, spheres: impl Iterator<Item = (Vec3, f32)>) {
        let spheres: Vec<_> = spheres.collect();
        if spheres.is_empty() {
            return;
        }
        let extreme = |axis: usize, sign: f32| {
            let mut ends: Vec<_> = spheres.iter().map(|(centre, radius)| -sign * centre[axis] - radius).collect();
            -sign * *ends.select_nth_unstable_by(spheres.len() / 200, f32::total_cmp).1
        };
        let [low, high] = [-1.0, 1.0].map(|sign| Vec3::from([0, 1, 2].map(|axis| extreme(axis, sign))));
        self.target = low.midpoint(high);
        self.distance = (0.55 * low.distance(high) / (0.5 * FIELD_OF_VIEW).sin()).max(1e-5);
    }

    /// The unit vector from the target to the eye.
    pub fn back(&self) -> Vec3 {
        Vec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos())
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.distance * self.back()
    }

    /// `turn` is in rad, sideways and upwards.
    pub fn orbit(&mut self, turn: Vec2) {
        self.yaw -= turn.x;
        self.pitch = (self.pitch + turn.y).clamp(-1.56, 1.56);
    }

    /// Drags the scene by `shift`, in heights of the picture, right and down.
    pub fn pan(&mut self, shift: Vec2) {
        let right = Vec3::Y.cross(self.back()).normalize();
        let height = 2.0 * self.distance * (0.5 * FIELD_OF_VIEW).tan();
        self.target += height * (self.back().cross(right) * shift.y - right * shift.x);
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.88f32.powf(notches)).clamp(1e-5, 1e7);
    }

    /// From world axes centred on the eye to clip space, with depth falling from 1 to 0 at infinity.
    pub fn to_clip(self, aspect: f32) -> Mat4 {
        let projection = directx::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, 0.005 * self.distance);
        projection * view::look_at_mat4(Vec3::ZERO, -self.back(), Vec3::Y)
    }
}
