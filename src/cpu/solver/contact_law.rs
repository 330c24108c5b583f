//! How two materials mix, and what a contact's rows may then do.

use crate::model::softness::Softness;
use crate::model::tuning::{SPRING_DEPTH, SPRING_REACH};
use crate::model::{BodyDefinition, FrictionRule, MaterialPair};

#[derive(Clone, Copy, Debug, Default)]
pub struct Law {
    friction: f64,
    restitution: f64,
    /// The greatest rolling torque for each unit of normal force, m.
    rolling_lever: f64,
}

fn friction_of([first, second]: [&BodyDefinition; 2]) -> f64 {
    // One that is outranked counts as the other.
    let pair = [[first, second], [second, first]]
        .map(|[own, other]| if own.friction_priority() < other.friction_priority() { other } else { own });
    let [one, other] = pair.map(|body| f64::from(body.friction()));
    match pair.map(BodyDefinition::friction_rule) {
        [FrictionRule::Mean, FrictionRule::Mean] => (one * other).sqrt(),
        [FrictionRule::LargerOrNone, FrictionRule::LargerOrNone] => 0.0,
        _ => one.max(other),
    }
}

impl Law {
    pub fn new(bodies: [&BodyDefinition; 2], curvature: f64, pair: Option<&MaterialPair>) -> Self {
        let [first, second] = bodies.map(|body| &body.material);
        let given = |value: fn(&MaterialPair) -> Option<f32>, mixed: f64| pair.and_then(value).map_or(mixed, f64::from);
        let rolling_friction =
            given(MaterialPair::rolling_friction, first.rolling_friction.max(second.rolling_friction).into());
        Self {
            friction: given(MaterialPair::friction, friction_of(bodies)),
            restitution: given(MaterialPair::restitution, first.restitution.max(second.restitution).into()),
            rolling_lever: if curvature > 0.0 { rolling_friction / curvature } else { 0.0 },
        }
    }

    /// What a gap asks of its rate. It may close within the substep and no more. An overlap is removed a fraction at a
    /// time, as if it were no deeper than `SPRING_DEPTH` beyond what it takes to carry its load. One that cannot be
    /// removed builds up force only until that would call for more effort, or until the load is `relief`.
    pub fn bias(
        &self,
        gap: f64,
        size: f64,
        [load, relief]: [f64; 2],
        is_articulated: bool,
        softness: &Softness,
    ) -> f64 {
        // Joints may hold links inside each other, and pass a nudge on.
        let firmest = if is_articulated { softness.firmest.min(SPRING_DEPTH) } else { softness.firmest };
        let deepest = -load.max(
            (load.max(0.0) + softness.recovery * SPRING_DEPTH * size)
                .min(softness.recovery * firmest * size)
                .min(relief),
        );
        // An off-centre load lifts the far points. If the spring ended where they rest, the body would rock for ever.
        let sprung = gap.min(SPRING_REACH * (-load).max(0.0) / softness.recovery);
        (softness.recovery * sprung).max(deepest) + (gap - sprung) / softness.substep
    }

    /// A contact pushes, and pulls with no more than its hold. Friction then goes with the push and the hold together.
    pub fn allowed_push(&self, wanted: f64, hold: f64) -> f64 {
        wanted.max(0.0 - hold)
    }

    /// Friction sticks inside a disc of radius μ j, and slides on its rim.
    pub fn friction_limit(&self, push: f64) -> f64 {
        self.friction * push
    }

    pub fn resists_rolling(&self) -> bool {
        self.rolling_lever > 0.0
    }

    pub fn rolling_limit(&self, push: f64) -> f64 {
        self.rolling_lever * push
    }

    /// Whether a point that closes at this rate, which is negative, is an impact.
    pub fn bounces(&self, rate: f64, threshold: f64) -> bool {
        self.restitution > 0.0 && rate < -threshold
    }

    /// j = -(1 + e) c / K.
    pub fn impact_push(&self, rate: f64, k: f64) -> f64 {
        -(1.0 + self.restitution) * rate / k
    }
}
