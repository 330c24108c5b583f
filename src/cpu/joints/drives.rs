//! A joint's drive in one substep, as impulses and a rate, and the two ways of solving it.

use glam::DVec3;

use crate::model::Drive;
use crate::model::tuning::{REST_TIME, UNCAPPED};

/// Which parts of a drive are acting. In each mode the coordinate is either held to a rate, or is free under an impulse
/// that is linear in its rate, and a tree can solve both exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mode {
    /// 1 at the lower limit, -1 at the upper, and otherwise 0.
    limit: f64,
    /// 1 or -1 if the motor or the servo gives all that it can in that sense, and otherwise 0.
    spent: f64,
}

/// What a direction of a joint does.
#[derive(Clone, Copy, Debug)]
pub enum Term {
    /// It has this rate.
    Held(f64),
    /// It takes the impulse `push - drag * rate`.
    Free { push: f64, drag: f64 },
}

impl Term {
    /// Both at once. If both hold, this one has its way.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Free { push, drag }, Self::Free { push: more, drag: slower }) => {
                Self::Free { push: push + more, drag: drag + slower }
            }
            (Self::Free { .. }, held) | (held, _) => held,
        }
    }
}

/// What a tree is solved for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// All that its joints ask.
    Motion,
    /// How it answers impulses, with whatever could give way left free: limits, motors, capped servos, joints that can break,
    /// loops and couplings.
    Contacts,
    /// The same with no passive drives. The iterations would count an armature's share of the blow again.
    Impacts,
}

#[derive(Clone, Copy, Debug)]
pub struct DriveRow {
    /// The rates that the limits allow.
    least: f64,
    most: f64,
    /// The motor's.
    speed: f64,
    strength: f64,
    /// The spring and the damper give `push - drag * rate`, within `cap`.
    push: f64,
    drag: f64,
    cap: f64,
    pub is_capped: bool,
    /// From the limits, the motor and the spring.
    pub impulses: DVec3,
    pub mode: Mode,
}

/// Where a coordinate stands, and how its errors are removed.
pub struct Standing {
    pub value: f64,
    /// The motion along its row that changes it by one.
    pub lever: f64,
    /// What curved paths add to its rate.
    pub drift: f64,
    /// The rate at which it is got back to its limits, 1/s.
    pub recovery: f64,
}

fn sense(value: f64) -> f64 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

/// A spring that the substeps can follow is taken at the present position, which keeps its energy, and a stiffer one at the
/// next, which is stable.
pub fn drag_of(stiffness: f64, k: f64, substep: f64) -> f64 {
    let whole = substep * substep * stiffness;
    whole * (whole * k - 1.0).clamp(0.0, 1.0)
}

impl DriveRow {
    /// `loads` are those that the last substep ended with, and `k` is no less than the row's own.
    pub fn new(drive: &Drive, standing: &Standing, k: f64, loads: [f64; 3], h: f64) -> Self {
        let [[lower, upper], [speed, force], [stiffness, damping], [goal, cap]] =
            [drive.limits, drive.motor, drive.spring, [drive.goal, drive.cap]].map(|pair| pair.map(f64::from));
        // A limit may be reached within the substep and no more, and is got back to a fraction at a time.
        let pace =
            |room: f64| standing.lever * room * if room > 0.0 && lower < upper { 1.0 / h } else { standing.recovery };
        let mut drive_row = Self {
            least: -pace(standing.value - lower) - standing.drift,
            most: pace(upper - standing.value) - standing.drift,
            speed,
            strength: h * force,
            push: h * (stiffness * (goal - standing.value) + if force == 0.0 { damping * speed } else { 0.0 }),
            drag: drag_of(stiffness, k, h) + h * damping,
            cap: h * cap,
            is_capped: cap < 0.5 * UNCAPPED,
            impulses: DVec3::from(loads) * h,
            mode: Mode::default(),
        };
        let ([own, most], is_at_limit) = (drive_row.effort(), drive_row.impulses.x != 0.0 || drive_row.is_rigid());
        drive_row.mode.limit =
            if is_at_limit { sense(if drive_row.is_rigid() { 1.0 } else { drive_row.impulses.x }) } else { 0.0 };
        drive_row.mode.spent = if own.abs() >= 0.999 * most { sense(own) } else { 0.0 };
        drive_row
    }

    /// With more that it gives at any rate, and more that it takes for each unit of its rate.
    pub fn with(self, push: f64, drag: f64) -> Self {
        Self { push: self.push + push, drag: self.drag + drag, ..self }
    }

    /// The rate that its spring and its damper have been given.
    pub fn rate(&self) -> f64 {
        (self.push - self.impulses.z) / self.drag
    }

    /// As `follow`, for a main drive and a passive one on its coordinate. Where both would hold it, the main one has its way.
    pub fn follow_both([main, passive]: [&mut Self; 2], rate: f64, whole: f64, may_yield: bool) -> bool {
        let before = passive.mode;
        let (rate, share) = match (main.term(), passive.term()) {
            (Term::Held(rate), _) => {
                let slip = if rate == 0.0 || !passive.has_motor() { 0.0 } else { -sense(rate) };
                passive.impulses = DVec3::new(0.0, slip * passive.strength, passive.push - passive.drag * rate);
                passive.mode.spent = slip;
                return main.follow(rate, whole - passive.impulses.element_sum(), may_yield) || passive.mode != before;
            }
            (Term::Free { push, .. }, Term::Held(_)) => (0.0, whole - push),
            (_, Term::Free { push, drag }) => (rate, push - drag * rate),
        };
        main.follow(rate, whole - share, may_yield) | passive.follow(rate, share, may_yield)
    }

    fn is_rigid(&self) -> bool {
        self.least == self.most
    }

    fn has_motor(&self) -> bool {
        self.strength > 0.0
    }

    /// The impulse of the motor, or else of the spring, and the most that it may be.
    fn effort(&self) -> [f64; 2] {
        if self.has_motor() { [self.impulses.y, self.strength] } else { [self.impulses.z, self.cap] }
    }

    /// How far a damper will go on letting the coordinate creep, after the time that its bodies take to fall asleep.
    pub fn creep(&self, drive: &Drive) -> f64 {
        let [stiffness, damping] = drive.spring.map(f64::from);
        let lag = if stiffness > 0.0 { damping / stiffness } else { 0.0 };
        if lag > REST_TIME { (self.push - self.impulses.z).abs() / self.drag * (lag - REST_TIME) } else { 0.0 }
    }

    pub fn term(&self) -> Term {
        match self.mode {
            Mode { limit: 1.0, .. } => Term::Held(self.least),
            Mode { limit: -1.0, .. } => Term::Held(self.most),
            Mode { spent: 0.0, .. } if self.has_motor() => Term::Held(self.speed),
            Mode { spent, .. } if spent != 0.0 && !self.has_motor() => Term::Free { push: spent * self.cap, drag: 0.0 },
            Mode { spent, .. } => Term::Free { push: self.push + spent * self.strength, drag: self.drag },
        }
    }

    /// With whatever could give way left free.
    pub fn yielding_term(&self) -> Term {
        match self.is_rigid() {
            true => Term::Held(0.0),
            false => Term::Free { push: 0.0, drag: if self.is_capped { 0.0 } else { self.drag } },
        }
    }

    /// Takes the rate and the whole impulse that a tree has found, and goes on to the next mode to try. Unless it
    /// `may_yield`, nothing lets go. True if that is another mode.
    pub fn follow(&mut self, rate: f64, whole: f64, may_yield: bool) -> bool {
        let (before, rate) = (self.mode, if let Term::Held(rate) = self.term() { rate } else { rate });
        let (wanted, chasing) = (self.push - self.drag * rate, sense(self.speed - rate));
        let spring = wanted.clamp(-self.cap, self.cap);
        self.impulses = match self.term() {
            Term::Held(_) if before.limit == 0.0 => DVec3::new(0.0, whole - spring, spring),
            Term::Held(_) => DVec3::new(whole - spring - chasing * self.strength, chasing * self.strength, spring),
            Term::Free { .. } => DVec3::new(0.0, before.spent * self.strength, whole - before.spent * self.strength),
        };

        let [own, most] = self.effort();
        let has_caught_up =
            if self.has_motor() { before.spent * (rate - self.speed) > 0.0 } else { before.spent * wanted < self.cap };
        if before.limit != 0.0 {
            let spent = if self.has_motor() { chasing } else { sense(wanted) * f64::from(wanted.abs() >= self.cap) };
            if may_yield && before.limit * self.impulses.x < 0.0 && !self.is_rigid() {
                self.mode = Mode { limit: 0.0, spent };
            }
        } else if before.spent != 0.0 && has_caught_up && self.cap > 0.0 {
            self.mode.spent = 0.0;
        } else if rate < self.least || rate > self.most {
            self.mode.limit = sense(self.least - rate);
        } else if may_yield && before.spent == 0.0 && own.abs() > most {
            self.mode.spent = sense(own);
        }
        self.mode != before
    }

    /// One iteration's update. `rate` has the iteration's weight, and `k` is K. Gives the change in the whole impulse.
    pub fn iterate(&mut self, mut rate: f64, k: f64, weight: f64, compliance: f64) -> f64 {
        let before = self.impulses;
        let spring = before.z - (weight * (before.z - self.push) + self.drag * rate) / (1.0 + self.drag * k);
        let spring = spring.clamp(-self.cap, self.cap);
        rate += k * (spring - before.z);

        let motor = (before.y - (rate - weight * self.speed) / k).clamp(-self.strength, self.strength);
        rate += k * (motor - before.y);

        let soft = rate + weight * compliance * k * before.x;
        let wanted = |bound: f64| before.x - (soft - weight * bound) / (k * (1.0 + compliance));
        self.impulses = DVec3::new(wanted(self.least).max(0.0) + wanted(self.most).min(0.0), motor, spring);
        (self.impulses - before).element_sum()
    }
}
