//! The values that a joint can have.

use std::f64::consts::PI;

use super::{JointDefinition, JointKind};
use crate::model::{Result, validate};

/// A wheel's `up` may be off square to its axle by this sine, which is a degree.
const MOST_SKEW: f64 = 0.0175;
const STRENGTH: std::ops::RangeInclusive<f64> = 0.0..=f64::INFINITY;
const STIFFNESS: std::ops::RangeInclusive<f64> = 0.0..=1e20;

/// Neither end may lie more than `reach` beyond zero.
fn check_limits(name: &'static str, limits: Option<[f32; 2]>, reach: f64) -> Result<()> {
    let Some([lower, upper]) = limits else { return Ok(()) };
    if lower.partial_cmp(&upper).is_none_or(std::cmp::Ordering::is_gt) {
        return Err(validate::invalid(
            name,
            format!("must be a lower number and then an upper, not [{lower}, {upper}]"),
        ));
    }
    if f64::from(lower) > reach || f64::from(upper) < -reach {
        return Err(validate::invalid(
            name,
            format!("must come within {reach:.3e} of zero, unlike [{lower}, {upper}]"),
        ));
    }
    Ok(())
}

impl JointDefinition {
    /// Checks every value that does not depend on a world.
    pub fn validate(&self) -> Result<()> {
        if self.bodies[0] == self.bodies[1] {
            return Err(validate::invalid("bodies", "must be two different bodies"));
        }
        self.anchors.into_iter().try_for_each(|anchor| validate::vector("anchor", anchor, validate::POSITION))?;
        validate::direction("axis", self.axis)?;
        check_limits("limits", self.limits, 1e9)?;
        check_limits("twist_limits", self.twist_limits, PI)?;
        let [speed, max_force] = self.motor.unwrap_or_default();
        validate::number("motor_speed", speed, validate::RATE)?;
        validate::number("max_motor_force", max_force, STRENGTH)?;
        validate::number("stiffness", self.spring[0], STIFFNESS)?;
        validate::number("damping", self.spring[1], STIFFNESS)?;
        validate::number("target", self.target.unwrap_or(0.0), validate::RATE)?;
        validate::number("break_force", self.break_force.unwrap_or(0.0), STRENGTH)?;
        validate::number("break_torque", self.break_torque.unwrap_or(0.0), STRENGTH)?;
        if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(validate::invalid("name", "must not be empty"));
        }
        self.check_parts()?;
        self.check_axis()?;
        if self.target.is_some() && self.spring == [0.0; 2] {
            return Err(validate::invalid("target", "needs a spring to pull there: give `stiffness` and `damping`"));
        }
        if self.kind == JointKind::Wheel { self.check_wheel() } else { Ok(()) }
    }

    /// That it has nothing which its kind has no use for.
    fn check_parts(&self) -> Result<()> {
        let unless = |fits: bool, problem: &'static str| (!fits).then_some(problem);
        let moving = unless(self.kind != JointKind::Fixed, "does not apply to a fixed joint");
        let wheel = unless(self.kind == JointKind::Wheel, "applies only to a wheel");
        let parts = [
            ("limits", self.limits.is_some(), moving),
            ("max_motor_force", self.motor.is_some_and(|motor| motor[1] > 0.0), moving),
            ("stiffness", self.spring != [0.0; 2], moving),
            ("target", self.target.is_some(), moving),
            (
                "twist_limits",
                self.twist_limits.is_some(),
                unless(self.kind == JointKind::Ball, "applies only to a ball joint"),
            ),
            ("suspension", self.suspension.is_some(), wheel),
            ("steering", self.steering.is_some(), wheel),
        ];
        let misfit =
            parts.into_iter().find_map(|(name, is_given, problem)| Some((name, problem.filter(|_| is_given)?)));
        misfit.map_or(Ok(()), |(name, problem)| Err(validate::invalid(name, problem)))
    }

    fn check_wheel(&self) -> Result<()> {
        if validate::direction("up", self.up)?.dot(validate::direction("axis", self.axis)?).abs() > MOST_SKEW {
            return Err(validate::invalid(
                "up",
                format!("must be square to the axle {:?}, not {:?}", self.axis, self.up),
            ));
        }
        let [spring, travel] = self.suspension.unwrap_or_default();
        spring.into_iter().try_for_each(|value| validate::number("suspension", value, STIFFNESS))?;
        check_limits("travel", Some(travel), 1e9)?;
        let [angle, max_torque] = self.steering.unwrap_or_default();
        validate::number("steering", angle, -3.0..=3.0)?;
        validate::number("max_steering_torque", max_torque, STRENGTH)
    }
}
