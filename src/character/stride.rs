//! Plans one step's walk of one character.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::Character;
use super::batch::Caster;
use crate::{BodyId, BodyKind, BodyState, Cast, CastHit, Result, World};

/// The gap that a character keeps, as a share of its radius, so that it can move along what it touches.
const SKIN: f64 = 0.02;
/// The most surfaces that it is pushed out of, and that it slides along, in one move.
const TURNS: usize = 4;
/// Against a surface that it meets at a shallower sine than this, it backs off no further for its skin.
const SHALLOW: f64 = 0.1;

/// What a character stands on.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub body: BodyId,
    pub normal: DVec3,
}

impl Footing {
    /// How far the ground carries `point` in the coming step, with its conveyor. One lighter than `lightest` (kg) only
    /// rolls underfoot.
    pub fn travel(&self, point: DVec3, lightest: f32, world: &World, state: &BodyState) -> Result<DVec3> {
        let (body, time) = (world.definition(self.body)?, world.settings().time_step());
        if body.kind() == BodyKind::Dynamic && body.mass() < lightest.into() {
            return Ok(DVec3::ZERO);
        }
        let (rotation, wide) = (Quat::from_array(state.rotation).as_dquat(), |vector| Vec3::from(vector).as_dvec3());
        let arm = point - DVec3::from(state.precise_position) - rotation * wide(body.centre_of_mass());
        let conveyed = (rotation * wide(body.surface_velocity())).reject_from_normalized(self.normal);
        let turned = DQuat::from_scaled_axis(wide(state.angular_velocity) * time) * arm - arm;
        Ok((wide(state.linear_velocity) + conveyed) * time + turned)
    }
}

/// The body is put at `from`, and the solver moves it by `glide`.
pub struct Plan {
    pub from: DVec3,
    pub glide: DVec3,
    pub rise: f64,
    pub footing: Option<Footing>,
    /// Light bodies hold it up.
    pub is_propped: bool,
}

#[derive(Clone, Copy)]
pub struct Stride<'a> {
    character: &'a Character,
    caster: &'a Caster,
    up: DVec3,
    /// m.
    skin: f64,
    /// It plans as if bodies lighter than this were not there, kg.
    lightest: f32,
}

fn normal_of(hit: &CastHit) -> DVec3 {
    Vec3::from(hit.normal).as_dvec3().normalize()
}

impl<'a> Stride<'a> {
    pub fn new(character: &'a Character, caster: &'a Caster) -> Self {
        let (skin, lightest) = (SKIN * f64::from(character.definition.radius), character.definition.heaviest_pushed);
        Self { character, caster, up: character.up, skin, lightest }
    }

    fn can_stand_on(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= f64::from(self.character.definition.steepest_slope).cos() - 1e-4
    }

    fn cast(&self, centre: DVec3, direction: DVec3, length: f64) -> Cast {
        self.character.cast(centre, direction, length).ignoring_lighter_than(self.lightest)
    }

    /// Whether it can be put at `centre` without being driven into anything, however light.
    async fn has_room(&self, centre: DVec3) -> bool {
        let hit = self.caster.cast(self.character.cast(centre, self.up, 0.0)).await;
        hit.is_none_or(|hit| f64::from(hit.overlap) < self.skin)
    }

    /// Goes along `path` until it is a skin from something. It may `back_off` to keep that skin.
    async fn go(&self, centre: DVec3, path: DVec3, back_off: bool) -> (DVec3, Option<Footing>) {
        let Some(direction) = path.try_normalize() else { return (centre, None) };
        let cast = self.cast(centre, direction, path.length() + self.skin / SHALLOW);
        let Some(hit) = self.caster.cast(cast).await else { return (centre + path, None) };
        let (normal, least) = (normal_of(&hit), if back_off { -self.skin } else { 0.0 });
        let room = f64::from(hit.distance) - self.skin / (-normal.dot(direction)).max(SHALLOW);
        let stop = (room < path.length()).then_some(Footing { body: hit.body, normal });
        (centre + direction * room.clamp(least, path.length()), stop)
    }

    /// Out of whatever it is in, unless it is squeezed.
    async fn recover(&self, mut centre: DVec3) -> Option<DVec3> {
        for _ in 0..TURNS {
            let Some(hit) = self.caster.cast(self.cast(centre, self.up, 0.0)).await else { return Some(centre) };
            centre += normal_of(&hit) * (f64::from(hit.overlap) + self.skin);
        }
        None
    }

    /// Along a level path: up the slopes that it can stand on, and along all else. True if any of that stood in its
    /// way.
    async fn slide(&self, mut centre: DVec3, wanted: DVec3) -> (DVec3, bool) {
        let (mut path, mut is_blocked) = (wanted, false);
        for _ in 0..TURNS {
            let (end, stop) = self.go(centre, path, false).await;
            let left = (path - (end - std::mem::replace(&mut centre, end))).reject_from_normalized(self.up);
            let Some(Footing { normal, .. }) = stop else { break };
            path = if self.can_stand_on(normal) {
                left - self.up * (left.dot(normal) / self.up.dot(normal))
            } else {
                is_blocked = true;
                left.reject_from_normalized(normal.reject_from_normalized(self.up).normalize_or_zero())
            };
            // In a corner it would be turned back, and shake.
            if path.dot(wanted) <= 1e-6 * wanted.length_squared() {
                break;
            }
        }
        (centre, is_blocked)
    }

    /// Down by at most `depth`, if it can stand there.
    async fn land(&self, centre: DVec3, depth: f64) -> Option<(DVec3, Footing)> {
        let (end, stop) = self.go(centre, -depth * self.up, true).await;
        stop.filter(|footing| self.can_stand_on(footing.normal)).map(|footing| (end, footing))
    }

    /// From the ground: along it, or else up a step, and then down to it again if that is near.
    async fn walk(&self, start: DVec3, path: DVec3) -> (DVec3, Option<Footing>) {
        let step = f64::from(self.character.definition.step_height) + self.skin;
        let (centre, is_blocked) = self.slide(start, path).await;
        if is_blocked {
            let raised = self.go(start, step * self.up, false).await.0;
            let over = self.slide(raised, path).await.0;
            if (over - centre).dot(path) > 1e-3 * path.length_squared() {
                // Until its foot is over the step, that is the ground which it came from.
                if let Some((end, footing)) = self.land(over, (over - start).dot(self.up) + self.skin).await {
                    return (end, Some(footing));
                }
            }
        }
        let steepest = f64::from(self.character.definition.steepest_slope).tan() * path.length();
        let landing = self.land(centre, step.max(steepest) + self.skin).await;
        landing.map_or((centre, None), |(end, footing)| (end, Some(footing)))
    }

    /// Up or down by `height`, sliding down what is too steep. Gives what stopped it.
    async fn fall(&self, mut centre: DVec3, height: f64) -> (DVec3, Option<Footing>) {
        let mut path = height * self.up;
        for _ in 0..TURNS {
            let (end, stop) = self.go(centre, path, false).await;
            let left = path - (end - std::mem::replace(&mut centre, end));
            match stop {
                Some(footing) if height > 0.0 || self.can_stand_on(footing.normal) => return (centre, stop),
                Some(footing) => path = left.reject_from_normalized(footing.normal),
                None => break,
            }
        }
        (centre, None)
    }

    /// Where it ends if nothing that it pushes holds it back, with its rise and its footing there.
    async fn end(&self, start: DVec3, path: DVec3, gravity: f64, time: f64) -> (DVec3, f64, Option<Footing>) {
        let (centre, footing) = match self.character.footing {
            Some(_) => self.walk(start, path).await,
            None => (self.slide(start, path).await.0, None),
        };
        if footing.is_some() {
            return (centre, 0.0, footing);
        }
        let rise = self.character.rise + gravity * time;
        let (end, stop) = self.fall(centre, 0.5 * (self.character.rise + rise) * time).await;
        // Wedged between steep sides, it gathers no speed.
        let is_stopped = stop.is_some() || (rise < 0.0 && end == centre);
        (end, if is_stopped { 0.0 } else { rise }, stop.filter(|stop| self.can_stand_on(stop.normal)))
    }

    /// Whether the solver can take it along `glide`: round no corner, and over no step, where it would be as fast as a shot.
    async fn can_glide(&self, start: DVec3, glide: DVec3, path: DVec3) -> bool {
        let steepest = f64::from(self.character.definition.steepest_slope).tan() * path.length() + 2.0 * self.skin;
        let is_step = self.character.footing.is_some() && glide.dot(self.up).abs() > steepest;
        let is_direct = glide.distance(path) < SHALLOW * self.skin || glide.length() < SHALLOW * self.skin;
        is_direct || !is_step && self.caster.cast(self.cast(start, glide.normalize(), glide.length())).await.is_none()
    }

    /// Onto light bodies that it cannot push aside, if they are no higher than a step.
    async fn clamber(&self, path: DVec3) -> Option<Plan> {
        let solid = Self { lightest: 0.0, ..*self };
        let start = solid.recover(self.character.centre).await?;
        let (end, footing) = solid.walk(start, path + 2.0 * self.skin * path.normalize()).await;
        let plan = Plan { from: end, glide: DVec3::ZERO, rise: 0.0, footing, is_propped: true };
        (footing.is_some() && (end - start).dot(self.up) > self.skin).then_some(plan)
    }

    /// The light body that holds it up, or that it is about to step down on.
    async fn prop(&self) -> Option<Footing> {
        let solid = Self { lightest: 0.0, ..*self };
        let start = solid.recover(self.character.centre).await?;
        let step = self.character.footing.map_or(0.0, |_| self.character.definition.step_height.into());
        Some(solid.land(start, step + 2.0 * self.skin).await?.1)
    }

    /// `path` is level, and `gravity` is along up, m/s².
    pub async fn take(self, path: DVec3, gravity: f64, time: f64) -> Plan {
        let centre = self.character.centre;
        if self.character.footing.is_some()
            && self.character.drive.is_stalled(path / time)
            && let Some(plan) = self.clamber(path).await
        {
            return plan;
        }
        let start = self.recover(centre).await.unwrap_or(centre);
        let (end, rise, footing) = self.end(start, path, gravity, time).await;
        // What presses on it is for the solver to push against.
        let from = if self.character.drive.is_pressed() { centre } else { start };
        let plan = Plan { from, glide: end - start, rise, footing, is_propped: false };
        let (height, level) = (plan.glide.dot(self.up), plan.glide.reject_from_normalized(self.up));
        if footing.is_none()
            && (self.character.footing.is_some() || (height < 0.0 && self.character.drive.is_pressed()))
            && let Some(prop) = self.prop().await
        {
            return Plan { glide: level, footing: Some(prop), is_propped: true, ..plan };
        }
        if self.can_glide(start, plan.glide, path).await {
            return plan;
        }
        let (hop, glide) = if height > self.skin { (end - level, level) } else { (end, DVec3::ZERO) };
        match self.has_room(hop).await {
            true => Plan { from: hop, glide, ..plan },
            false if footing.is_some() => Plan { glide: level, is_propped: true, ..plan },
            false => plan,
        }
    }
}
