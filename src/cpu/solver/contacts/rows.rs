//! A manifold as rows of a Jacobian: the quantities `c` and `K` of the impulse law.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::narrowphase::manifold::Manifold;
use crate::cpu::solver::bodies::Motion;
use crate::model::softness::Softness;
use crate::model::tuning::LEAST_MOBILITY;

/// Rows 0 to 3 push along the normal, each at its point. The two tangents follow, the twist about the normal, and the
/// torques of rolling friction about the tangents and the normal.
pub const ROWS: usize = 10;
pub const TANGENTS: [usize; 2] = [4, 5];
pub const TWIST: usize = 6;
pub const FRICTION: [usize; 3] = [TANGENTS[0], TANGENTS[1], TWIST];
pub const ROLLS: [usize; 3] = [7, 8, 9];

pub type Vector = [f64; ROWS];
pub type Matrix = [Vector; ROWS];

/// One direction in which a contact can push: what a unit impulse along it gives to each body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row(pub [Twist; 2]);

impl Row {
    /// A push along `n` at arms `r1` and `r2`: body 1 gets `n` and `r1 × n`, and body 2 the opposite.
    pub fn push(n: DVec3, [r1, r2]: [DVec3; 2]) -> Self {
        Self([Twist { linear: n, angular: r1.cross(n) }, Twist { linear: -n, angular: -r2.cross(n) }])
    }

    /// A torque about `axis` on body 1, and the opposite on body 2.
    pub fn turn(axis: DVec3) -> Self {
        Self([axis, -axis].map(|angular| Twist { linear: DVec3::ZERO, angular }))
    }

    /// `c = n · ((v1 + w1 × r1) - (v2 + w2 × r2))`. Negative is colliding, zero resting, positive parting.
    pub fn rate(&self, velocities: [Twist; 2]) -> f64 {
        (0..2).map(|side| self.0[side].dot(velocities[side])).sum()
    }

    /// How much a unit impulse along `other` changes this row's rate. For a row with itself and no sharing, this is
    /// `K(n) = 1/m1 + 1/m2 + n · ((I1⁻¹ (r1 × n)) × r1) + n · ((I2⁻¹ (r2 × n)) × r2)`.
    ///
    /// A body that `shares` contacts push at once gives each only that part of its mass, so their sum cannot overshoot.
    pub fn coupling(&self, other: &Self, bodies: [&Motion; 2], shares: [f64; 2]) -> f64 {
        (0..2).map(|side| shares[side] * self.0[side].dot(bodies[side].split_mobility(other.0[side]))).sum()
    }

    pub fn scaled(&self, impulse: f64) -> [Twist; 2] {
        self.0.map(|twist| twist * impulse)
    }
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub manifold: Manifold,
    pub rows: [Row; ROWS],
    /// As `Manifold::supports` gives them.
    pub supports: [bool; 2],
    /// The couplings of the rows, each body's mass being shared among all its manifolds.
    pub coupling: Matrix,
    /// The impulse along each row in this substep, N s (N m s for the twist).
    pub impulse: Vector,
    /// Added to each row's rate: the solver drives the sum to zero.
    pub bias: Vector,
    /// The most that each point can pull with in this substep, N s.
    pub holds: [f64; 4],
    /// The impulses on the two bodies so far in this step.
    pub delivered: [Twist; 2],
    pub blow: Blow,
}

impl Constraint {
    pub fn new(manifold: Manifold, bodies: &[Body], motions: &[Motion]) -> Self {
        let (normal, arms) = (manifold.normal, manifold.arms);
        let mut rows = [Row::default(); ROWS];
        for (row, point) in rows.iter_mut().zip(&manifold.points) {
            *row = Row::push(normal, arms.map(|arm| arm + point.arm - arms[0]));
        }
        for (row, tangent) in TANGENTS.into_iter().zip(<[DVec3; 2]>::from(normal.any_orthonormal_pair())) {
            rows[row] = Row::push(tangent, arms);
        }
        rows[TWIST] = Row::turn(normal);
        for (row, along) in ROLLS.into_iter().zip([TANGENTS[0], TANGENTS[1], 0]) {
            rows[row] = Row::turn(rows[along].0[0].linear);
        }

        let mut constraint = Self {
            supports: manifold.supports(bodies),
            manifold,
            rows,
            coupling: Matrix::default(),
            impulse: [0.0; ROWS],
            bias: [0.0; ROWS],
            holds: [0.0; 4],
            delivered: Default::default(),
            blow: Blow::default(),
        };
        constraint.couple(motions);
        constraint
    }

    pub fn couple(&mut self, motions: &[Motion]) {
        let bodies = self.manifold.bodies.map(|slot| &motions[slot]);
        let parts = [0, 1].map(|side| bodies[side].parts(self.supports[side]));
        self.coupling = self.rows.map(|row| self.rows.map(|other| row.coupling(&other, bodies, parts)));
    }

    /// Whether joints keep both bodies from giving way at any of its points.
    pub fn is_immovable(&self, motions: &[Motion]) -> bool {
        let bodies = self.manifold.bodies.map(|slot| &motions[slot]);
        let own = |point: usize, side: usize| {
            let row = self.rows[point].0[side];
            bodies[side].parts(self.supports[side]) * row.dot(bodies[side].mobility(row))
        };
        let is_held =
            |point: usize| self.coupling[point][point] <= 2.0 * LEAST_MOBILITY * (own(point, 0) + own(point, 1));
        bodies.iter().any(|body| body.link_mobility.is_some()) && self.points().all(is_held)
    }

    /// Takes note of the impulses on the two bodies, from an impact or else from a substep's iterations.
    pub fn deliver(&mut self, impulses: [Twist; 2], is_impact: bool) {
        self.delivered = [0, 1].map(|side| self.delivered[side] + impulses[side]);
        if self.blow.is_going_on {
            self.blow.parts[usize::from(!is_impact)] += impulses[0].linear.dot(self.manifold.normal);
        }
    }

    /// The indices of the normal rows in use.
    pub fn points(&self) -> std::ops::Range<usize> {
        0..self.manifold.points.len()
    }

    /// The gap at a point now, given how far the bodies have moved in this step, m.
    pub fn separation(&self, point: usize, motions: &[Motion]) -> f64 {
        self.manifold.points[point].separation
            + self.rows[point].rate(self.manifold.bodies.map(|slot| motions[slot].moved))
    }

    /// The rate by which a point gives way under the present impulses, m/s.
    pub fn load(&self, point: usize, softness: &Softness) -> f64 {
        softness.compliance * product(&self.coupling[point], &self.impulse, self.points())
    }

    /// The linear and angular impulse on each body, from an impulse along each row.
    pub fn total(&self, impulses: &Vector) -> [Twist; 2] {
        total(&self.rows, impulses)
    }
}

pub fn total(rows: &[Row], impulses: &[f64]) -> [Twist; 2] {
    let mut total = [Twist::default(); 2];
    for (row, &impulse) in rows.iter().zip(impulses) {
        let [first, second] = row.scaled(impulse);
        total[0] += first;
        total[1] += second;
    }
    total
}

/// One along this row, and nothing along the others.
pub fn unit(row: usize) -> Vector {
    std::array::from_fn(|other| f64::from(other == row))
}

/// The sum of products over the given rows.
pub fn product(one: &Vector, other: &Vector, rows: std::ops::Range<usize>) -> f64 {
    rows.map(|row| one[row] * other[row]).sum()
}

/// At one contact, in one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blow {
    /// How fast the bodies met, m/s, and where.
    pub speed: f64,
    pub point: DVec3,
    /// As `whole_blow` takes them.
    pub parts: [f64; 3],
    /// In the present substep, and in the step's first.
    pub is_going_on: bool,
    pub is_early: bool,
}
