//! One step's walk of one character.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::Character;
use super::batch::Caster;
use crate::{BodyId, BodyState, CastHit, Result, World};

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
    /// How far the ground carries `point` in the coming step, with its conveyor.
    pub fn travel(&self, point: DVec3, world: &World, state: &BodyState) -> Result<DVec3> {
        let (body, time) = (world.definition(self.body)?, world.settings().time_step());
        let (rotation, wide) = (Quat::from_array(state.rotation).as_dquat(), |vector| Vec3::from(vector).as_dvec3());
        let arm = point - DVec3::from(state.precise_position) - rotation * wide(body.centre_of_mass());
        let conveyed = (rotation * wide(body.surface_velocity())).reject_from_normalized(self.normal);
        let turned = DQuat::from_scaled_axis(wide(state.angular_velocity) * time) * arm - arm;
        Ok((wide(state.linear_velocity) + conveyed) * time + turned)
    }
}

pub struct End {
    pub centre: DVec3,
    pub rise: f64,
    pub footing: Option<Footing>,
}

pub struct Stride<'a> {
    character: &'a Character,
    caster: &'a Caster,
    up: DVec3,
    /// m.
    skin: f64,
}

fn normal_of(hit: &CastHit) -> DVec3 {
    Vec3::from(hit.normal).as_dvec3().normalize()
}

impl<'a> Stride<'a> {
    pub fn new(character: &'a Character, caster: &'a Caster) -> Self {
        Self { character, caster, up: character.up, skin: SKIN * f64::from(character.definition.radius) }
    }

    fn can_stand_on(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= f64::from(self.character.definition.steepest_slope).cos() - 1e-4
    }

    /// Goes along `path` until it is a skin from something. It may `back_off` to keep that skin.
    async fn go(&self, centre: DVec3, path: DVec3, back_off: bool) -> (DVec3, Option<Footing>) {
        let Some(direction) = path.try_normalize() else { return (centre, None) };
        let cast = self.character.cast(centre, direction, path.length() + self.skin / SHALLOW);
        let Some(hit) = self.caster.cast(cast).await else { return (centre + path, None) };
        let (normal, least) = (normal_of(&hit), if back_off { -self.skin } else { 0.0 });
        let room = f64::from(hit.distance) - self.skin / (-normal.dot(direction)).max(SHALLOW);
        let stop = (room < path.length()).then_some(Footing { body: hit.body, normal });
        (centre + direction * room.clamp(least, path.length()), stop)
    }

    /// Out of whatever has moved into it.
    async fn recover(&self, mut centre: DVec3) -> DVec3 {
        for _ in 0..TURNS {
            let Some(hit) = self.caster.cast(self.character.cast(centre, self.up, 0.0)).await else { break };
            centre += normal_of(&hit) * (f64::from(hit.overlap) + self.skin);
        }
        centre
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

    /// `path` is level, and `gravity` is along up, m/s².
    pub async fn take(self, path: DVec3, gravity: f64, time: f64) -> End {
        let start = self.recover(self.character.centre).await;
        let (centre, footing) = match self.character.footing {
            Some(_) => self.walk(start, path).await,
            None => (self.slide(start, path).await.0, None),
        };
        if footing.is_some() {
            return End { centre, rise: 0.0, footing };
        }
        let rise = self.character.rise + gravity * time;
        let (end, stop) = self.fall(centre, 0.5 * (self.character.rise + rise) * time).await;
        // Wedged between steep sides, it gathers no speed.
        let is_stopped = stop.is_some() || (rise < 0.0 && end == centre);
        End {
            centre: end,
            rise: if is_stopped { 0.0 } else { rise },
            footing: stop.filter(|stop| self.can_stand_on(stop.normal)),
        }
    }
}
