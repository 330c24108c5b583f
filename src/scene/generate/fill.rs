//! Fills a region at the start, on a jittered lattice from the bottom up.
//!
//! The cells are as wide as the largest class needs. Each goes to one class, and holds as many of that as fit.

use glam::{DVec3, U64Vec3, Vec3Swizzles};

use super::blend::{Blend, Class};
use super::obstacles::{Obstacles, Occupied, ball_of};
use super::pour::Pour;
use super::vessel::Vessel;
use crate::model::random::Random;
use crate::model::validate;
use crate::{BodyDefinition, Result};

/// A cell is split into no more parts along each axis.
const MOST_SPLITS: f64 = 32.0;
/// As a share of a cell. It keeps the copies apart.
const JITTER: f64 = 0.023;
/// The cells of a smaller block are tried one by one.
const LEAST_BLOCK: f64 = 256.0;

/// The place of an item in a lattice: x fastest, then z, then y.
fn cell_at(index: u64, [along_x, _, along_z]: [u64; 3]) -> DVec3 {
    DVec3::from([index % along_x, index / along_x / along_z, index / along_x % along_z].map(|part| part as f64))
}

impl Class {
    /// How many of it fit along a cell of this width.
    fn splits(&self, pitch: f64) -> f64 {
        (pitch / self.pour.lattice(&self.body).1).floor().clamp(1.0, MOST_SPLITS)
    }

    fn is_complete(&self) -> bool {
        self.pour.count == Some(self.pour.made)
    }
}

/// A fill's cells, in axes in which y is up.
struct Lattice {
    /// That of the largest class.
    pour: Pour,
    centre: DVec3,
    cells: DVec3,
    /// m.
    pitch: f64,
    room: DVec3,
    /// The furthest that a copy lies from its cell's centre along an axis, and the least outer radius of one, m.
    stray: f64,
    least_radius: f64,
}

/// The cells from a low corner up to a high one.
type Block = [U64Vec3; 2];

/// The earlier half first, in the order of `cell_at`.
fn halves([low, high]: Block) -> [Block; 2] {
    let axis = [1, 2, 0].into_iter().find(|&axis| high[axis] - low[axis] > 1).unwrap_or(0);
    let (mut end, mut start) = (high, low);
    (end[axis], start[axis]) = (low[axis].midpoint(high[axis]), low[axis].midpoint(high[axis]));
    [[low, end], [start, high]]
}

impl Lattice {
    /// From the region's centre.
    fn place_of(&self, cell: DVec3) -> DVec3 {
        ((cell - (self.cells - 1.0) / 2.0) * self.pitch).with_y(cell.y * self.pitch - self.room.y)
    }

    /// Whether a block surely has no room for any copy.
    fn is_barred(&self, block: Block, obstacles: &mut Obstacles<'_>, vessel: Option<&Vessel>) -> Result<bool> {
        let [low, high] = [self.place_of(block[0].as_dvec3()), self.place_of(block[1].as_dvec3() - 1.0)];
        let is_beside =
            self.pour.is_round && DVec3::ZERO.clamp(low, high).xz().length() > self.room.x + 2.0 * self.pitch;
        let [low, high] = [low - self.stray, high + self.stray].map(|corner| self.centre + self.pour.upright(corner));
        let corners =
            [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low));
        // Where space repeats, a block's copies may lie elsewhere.
        let stays = [low, high].iter().all(|&corner| self.pour.periods.wrapped(corner) == corner);
        Ok(is_beside
            || vessel.is_some_and(|vessel| vessel.lies_apart(low, high))
            || (stays && obstacles.bury(&corners, self.least_radius)?))
    }
}

impl Pour {
    /// As `Blend::fill`, with one class and no vessel.
    pub fn fill(self, body: &BodyDefinition, bodies: &mut Vec<BodyDefinition>) -> Result<()> {
        Blend::of_one(self, body).fill(None, bodies, &mut Occupied::default(), &|| true)
    }
}

impl Blend {
    fn count(&self) -> Option<u64> {
        self.classes.iter().map(|class| class.pour.count).sum()
    }

    pub fn most_in_a_fill(&self) -> f64 {
        let (cells, pitch) = self.classes[0].pour.lattice(&self.classes[0].body);
        let cells_for_one: f64 = self.classes.iter().map(|class| class.share / class.splits(pitch).powi(3)).sum();
        (cells.element_product() / cells_for_one).floor().min(self.count().map_or(f64::MAX, |count| count as f64))
    }

    /// The class that is furthest behind, give or take a cell.
    fn next_class(&mut self, pitch: f64, random: &mut Random) -> Option<&mut Class> {
        let is_mixed = self.classes.len() > 1;
        let progress = |class: &Class, random: &mut Random| {
            let lead = if is_mixed { random.between(0.0, class.splits(pitch).powi(3)) } else { 0.0 };
            (class.pour.made as f64 + lead) / class.share
        };
        let open = self.classes.iter_mut().filter(|class| !class.is_complete());
        open.map(|class| (progress(class, random), class))
            .min_by(|one, other| one.0.total_cmp(&other.0))
            .map(|found| found.1)
    }

    /// Adds copies where they touch none of `bodies`. It stops with an error once `goes_on` is false.
    pub fn fill(
        mut self,
        mut vessel: Option<Vessel>,
        bodies: &mut Vec<BodyDefinition>,
        occupied: &mut Occupied,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let Class { pour, body, .. } = &self.classes[0];
        let ((cells, pitch), room, mut random) = (pour.lattice(body), pour.room(body), Random(pour.random));
        let (centre, space) = (body.position().into(), pour.space(body));
        let stray =
            self.classes.iter().map(|class| (0.5 - (0.5 - JITTER) / class.splits(pitch)) * pitch).fold(0.0, f64::max);
        let least_radius = self.classes.iter().map(|class| class.pour.least_radius(&class.body)).fold(pitch, f64::min);
        let lattice = Lattice {
            pour: pour.clone(),
            centre,
            cells: pour.upright(cells),
            pitch,
            room: pour.upright(room),
            stray,
            least_radius,
        };
        let mut obstacles = Obstacles::new(bodies, occupied, space, pitch, pour.periods);
        vessel.iter_mut().try_for_each(|vessel| vessel.survey(centre, room, 0.5 * pitch))?;

        let (mut made, mut blocks) = (Vec::new(), vec![[U64Vec3::ZERO, lattice.cells.as_u64vec3()]]);
        while let Some(block @ [low, high]) = blocks.pop().filter(|_| !self.classes.iter().all(Class::is_complete)) {
            if !goes_on() {
                return Err(validate::invalid("fill", "was interrupted"));
            } else if (high - low).as_dvec3().element_product() >= LEAST_BLOCK {
                if !lattice.is_barred(block, &mut obstacles, vessel.as_ref())? {
                    blocks.extend(halves(block).into_iter().rev());
                }
                continue;
            }
            for cell in (0..(high - low).element_product()).map(|index| cell_at(index, (high - low).into())) {
                let Some(class) = self.next_class(pitch, &mut random) else { break };
                let (centre, splits, room) =
                    (lattice.place_of(low.as_dvec3() + cell), class.splits(pitch), class.pour.room(&class.body));
                for part in (0..(splits as u64).pow(3)).map(|index| cell_at(index, [splits as u64; 3])) {
                    let place = centre
                        + (part - (splits - 1.0) / 2.0) * (pitch / splits)
                        + random.offset(JITTER * pitch / splits);
                    let place = class.pour.upright(place).clamp(-room, room);
                    let copy = class.pour.copy(&class.body, place, &mut random)?.filter(|_| !class.is_complete());
                    let Some((ball, copy)) = copy.map(|copy| (ball_of(&copy), copy)) else { continue };
                    if obstacles.leave_room_for(ball)?
                        && vessel.as_mut().map_or(Ok(true), |vessel| vessel.holds(ball.0))?
                    {
                        class.pour.made += 1;
                        made.push(copy);
                    }
                }
            }
        }
        let place = if vessel.is_some() { " inside the vessel" } else { "" };
        match self.count().unwrap_or(made.len().max(1) as u64) {
            count if count > made.len() as u64 => {
                let mass: f64 = made.iter().map(BodyDefinition::mass).sum();
                let problem =
                    format!("is {count}, and the region has room for {}{place}, or {:.3e} kg", made.len(), mass + 0.0);
                Err(validate::invalid("count", problem))
            }
            _ => {
                bodies.append(&mut made);
                Ok(())
            }
        }
    }
}
