//! The mass properties of convex parts that overlap: each counts exactly, less what larger ones cover of it.

use glam::{DMat3, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::mass::{Integrals, Measures, Pose, outer_product};
use super::{Part, Shape};

/// What is covered of a part is summed along this many columns, squared. A pair of balls is then good to 0.01%.
const COLUMNS: u32 = 96;
/// Parts that share less of their volume only touch.
const TOUCHING: f64 = 1e-5;

/// From and to, along a line.
type Chord = [f64; 2];

/// A part about its own origin: what lies behind some planes, and within a radius of its y axis.
struct Solid {
    /// Each normal, and its distance.
    planes: Vec<(DVec3, f64)>,
    radius: f64,
    /// The heights of the balls of that radius which are added to it.
    balls: Vec<f64>,
    pose: Pose,
    measures: Measures,
}

/// Where a line is within a radius of the origin.
fn within(radius: f64, start: DVec3, direction: DVec3) -> Option<Chord> {
    let square = direction.length_squared();
    if square < 1e-24 || radius.is_infinite() {
        return (start.length() < radius).then_some([f64::NEG_INFINITY, f64::INFINITY]);
    }
    let middle = -start.dot(direction) / square;
    let half = (radius * radius - (start + direction * middle).length_squared()) / square;
    (half > 0.0).then(|| [middle - half.sqrt(), middle + half.sqrt()])
}

impl Solid {
    fn new(part: &Part, inside: DVec3) -> Self {
        let slab = |axis: DVec3, half: f32| [(axis, f64::from(half)), (-axis, f64::from(half))];
        let face = |corners: [[f32; 3]; 3]| {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or_zero();
            (normal, normal.dot(a))
        };
        let (planes, balls) = match *part.shape() {
            Shape::Sphere { .. } => (slab(DVec3::Y, -1.0).into(), vec![0.0]),
            Shape::Capsule { half_height: half, .. } => {
                (slab(DVec3::Y, half).into(), vec![half.into(), (-half).into()])
            }
            Shape::Cylinder { half_height, .. } => (slab(DVec3::Y, half_height).into(), Vec::new()),
            Shape::Box { half_extents: half } => {
                ((0..3).flat_map(|axis| slab(DVec3::AXES[axis], half[axis])).collect(), Vec::new())
            }
            ref hull => (hull.triangles().into_iter().map(face).collect(), Vec::new()),
        };
        let pose = Pose { position: part.pose().position - inside, ..part.pose() };
        Self { planes, radius: part.shape().rolling_radius(), balls, pose, measures: part.shape().measures() }
    }

    /// Of a line in its own axes.
    fn chord(&self, start: DVec3, direction: DVec3) -> Option<Chord> {
        let behind = |[from, to]: Chord, &(normal, distance): &(DVec3, f64)| {
            let (room, rate) = (distance - normal.dot(start), normal.dot(direction));
            let [from, to] = match rate {
                ..-1e-12 => [from.max(room / rate), to],
                1e-12.. => [from, to.min(room / rate)],
                _ if room < 0.0 => return None,
                _ => [from, to],
            };
            (from < to).then_some([from, to])
        };
        let middle = within(self.radius, start.with_y(0.0), direction.with_y(0.0));
        let balls = self.balls.iter().filter_map(|&height| within(self.radius, start - DVec3::Y * height, direction));
        let chords = balls.chain(middle.and_then(|chord| self.planes.iter().try_fold(chord, behind)));
        chords.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
    }

    /// Its centre of mass and principal axes.
    fn principal(&self) -> Pose {
        self.pose.of(&self.measures.principal)
    }

    /// The low and the high corner of a box that holds it, along the axes of `frame`.
    fn aabb(&self, frame: &Pose) -> [DVec3; 2] {
        let Pose { position, rotation } = frame.inverse().of(&self.principal());
        let half =
            (DMat3::from_quat(rotation).abs() * self.measures.half_extents).min(DVec3::splat(self.measures.outer));
        [position - half, position + half]
    }

    fn whole(&self) -> Integrals {
        let (measures, pose) = (&self.measures, self.principal());
        Integrals(measures.volume, pose.position * measures.volume, measures.spread(&pose))
    }

    /// What others cover of it. The columns run along its own third axis, and are spent where the AABBs overlap.
    fn covered_by(&self, others: &[Self]) -> Integrals {
        let (frame, half) = (self.principal(), self.measures.half_extents);
        let shared = |other: &'_ Self| {
            let [low, high] = other.aabb(&frame);
            Some([low.max(-half), high.min(half)]).filter(|[low, high]| (high - low).cmpgt(TOUCHING * half).all())
        };
        let near: Vec<_> = others.iter().filter_map(|other| Some((other, shared(other)?))).collect();
        let Some([low, high]) = near.iter().map(|near| near.1).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
            return Integrals::ZERO;
        };
        let (pitch, axes) = ((high - low).xy() / f64::from(COLUMNS), DMat3::from_quat(frame.rotation));
        let (mut sums, mut chords, mut is_hidden) = (Integrals::ZERO, Vec::new(), high - low == 2.0 * half);
        for column in 0..COLUMNS * COLUMNS {
            let line = low.xy() + pitch * (DVec2::new((column % COLUMNS).into(), (column / COLUMNS).into()) + 0.5);
            let chord_in = |solid: &Self| {
                let back = solid.pose.rotation.inverse();
                solid.chord(back * (frame.point(line.extend(0.0)) - solid.pose.position), back * axes.z_axis)
            };
            let Some([mut from, end]) = chord_in(self) else { continue };
            let crossed = near.iter().filter(|(_, [low, high])| (line.cmpge(low.xy()) & line.cmple(high.xy())).all());
            chords.clear();
            chords.extend(crossed.filter_map(|(other, _)| chord_in(other)));
            chords.sort_by(|one: &Chord, other| one[0].total_cmp(&other[0]));
            let mut bare = end - from;
            for &[low, high] in &chords {
                let (low, high) = (low.max(from), high.min(end));
                if high > low {
                    let (centre, sides) = (frame.point(line.extend(0.5 * (low + high))), pitch.extend(high - low));
                    let spread = axes * DMat3::from_diagonal(sides * sides / 12.0) * axes.transpose();
                    sums.add(Integrals(1.0, centre, outer_product(centre) + spread), sides.element_product());
                    (from, bare) = (high, bare - (high - low));
                }
            }
            is_hidden &= bare < TOUCHING * half.z;
        }
        if is_hidden { self.whole() } else { sums }
    }
}

/// Of at least one part. `None` if none overlaps another, so that their own measures add up.
pub fn union_of(parts: &[Part]) -> Option<Measures> {
    // Sums are taken about a point inside, so that a far origin costs no precision.
    let inside = parts[0].pose().position;
    let mut solids: Vec<_> = parts.iter().map(|part| Solid::new(part, inside)).collect();
    solids.sort_by(|one, other| other.measures.volume.total_cmp(&one.measures.volume));
    let (mut sums, mut overlaps) = (Integrals::ZERO, false);
    for (index, solid) in solids.iter().enumerate() {
        let covered = solid.covered_by(&solids[..index]);
        overlaps |= covered.0 > TOUCHING * solid.measures.volume;
        sums.add(solid.whole(), 1.0);
        sums.add(covered, -1.0);
    }
    let mut measures = Measures::from_integrals(sums.0, sums.1, sums.2);
    measures.principal.position += inside;
    overlaps.then_some(measures)
}
