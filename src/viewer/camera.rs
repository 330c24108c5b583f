//! A camera that orbits a point.

use glam::camera::rh::proj::directx;
use glam::camera::rh::view;
use glam::{Mat4, Quat, Vec2, Vec3};

use crate::Up;
use crate::scene::Viewpoint;

/// Vertical, rad.
pub const FIELD_OF_VIEW: f32 = 0.7;
/// The factor on the distance for each notch of the wheel.
const ZOOM_NOTCH: f32 = 0.88;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// From axes in which y is up.
    pub frame: Quat,
    /// About y from +z in those, rad.
    pub yaw: f32,
    /// Above the level, rad.
    pub pitch: f32,
}

impl Camera {
    pub fn new(viewpoint: Viewpoint, up: Up) -> Self {
        let frame = Quat::from_array(up.rotation());
        let back = frame.inverse() * (Vec3::from(viewpoint.eye) - Vec3::from(viewpoint.target));
        let mut camera = Self {
            target: viewpoint.target.into(),
            distance: back.length(),
            frame,
            yaw: back.x.atan2(back.z),
            pitch: 0.0,
        };
        camera.orbit(Vec2::new(0.0, back.y.atan2(back.x.hypot(back.z))));
        camera
    }

    /// The unit vector from the target to the eye.
    pub fn back(&self) -> Vec3 {
        self.frame * Vec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos())
    }

    pub fn up(&self) -> Vec3 {
        self.frame * Vec3::Y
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
        let right = self.up().cross(self.back()).normalize();
        let height = 2.0 * self.distance * (0.5 * FIELD_OF_VIEW).tan();
        self.target += height * (self.back().cross(right) * shift.y - right * shift.x);
    }

    pub fn zoom(&mut self, notches: f32) {
        self.magnify(ZOOM_NOTCH.powf(-notches));
    }

    pub fn magnify(&mut self, factor: f32) {
        if !factor.is_nan() {
            self.distance = (self.distance / factor).clamp(1e-5, 1e7);
        }
    }

    /// The direction from the eye through a point, given in heights of the picture from its centre, right and down.
    pub fn direction(&self, point: Vec2) -> Vec3 {
        let (right, spread) = (self.up().cross(self.back()).normalize(), 2.0 * (0.5 * FIELD_OF_VIEW).tan());
        (spread * (right * point.x - self.back().cross(right) * point.y) - self.back()).normalize()
    }

    /// From world axes centred on the eye to clip space, with depth falling from 1 to 0 at infinity.
    pub fn to_clip(self, aspect: f32) -> Mat4 {
        let projection = directx::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, 0.005 * self.distance);
        projection * view::look_at_mat4(Vec3::ZERO, -self.back(), self.up())
    }
}
