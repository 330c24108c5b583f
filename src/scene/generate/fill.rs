//! Fills a region at the start, on a jittered lattice from the bottom up.
//!
//! The cells are as wide as the largest class needs. Each goes to one class, and holds as many of that as fit.

use glam::DVec3;

use super::blend::{Blend, Class};
use super::crowd::{Crowd, ball_of, region_of};
use super::pour::Pour;
use super::vessel::Vessel;
use crate::model::random::Random;
use crate::model::validate;
use crate::{BodyDefinition, Result, Settings, World};

/// A cell is split into no more parts along each axis.
const MOST_SPLITS: f64 = 32.0;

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

/// What is in the region already. Small bodies are kept clear of by their bounding balls, and large ones by their true
/// shapes.
struct Obstacles {
    small: Crowd,
    large: World,
}

impl Obstacles {
    /// `reach` is how far from its position the body's copies may lie, m.
    fn new(bodies: &[BodyDefinition], body: &BodyDefinition, reach: f64, pitch: f64) -> Result<Self> {
        let (mut small, mut large) = (Crowd::new(2.0 * pitch), World::reference(Settings::default())?);
        for other in bodies.iter().filter(|other| other.world() == body.world()) {
            match ball_of(other) {
                (centre, radius) if centre.distance(body.position().into()) > radius + reach + pitch => {}
                ball if ball.1 <= pitch => small.add(ball),
                _ => _ = large.insert(other.clone())?,
            }
        }
        Ok(Self { small, large })
    }

    fn leave_room_for(&mut self, copy: &BodyDefinition) -> Result<bool> {
        Ok(self.small.has_room(ball_of(copy)) && self.large.find_overlaps(&[region_of(copy)]).wait()?[0].is_empty())
    }
}

impl Pour {
    /// As `Blend::fill`, with one class and no vessel.
    pub fn fill(self, body: &BodyDefinition, bodies: &mut Vec<BodyDefinition>) -> Result<()> {
        Blend::of_one(self, body).fill(None, bodies)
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

    /// Adds copies where they touch none of `bodies`.
    pub fn fill(mut self, mut vessel: Option<Vessel>, bodies: &mut Vec<BodyDefinition>) -> Result<()> {
        let (Class { pour, body, .. }, first) = (&self.classes[0], bodies.len());
        let ((cells, pitch), room, mut random) = (pour.lattice(body), pour.room(body), Random(pour.random));
        let (cells, upright_room) = (pour.upright(cells), pour.upright(room));
        let mut obstacles = Obstacles::new(bodies, body, room.length(), pitch)?;
        vessel.iter_mut().try_for_each(|vessel| vessel.survey(body.position().into(), room))?;

        let counts = cells.to_array().map(|count| count as u64);
        for cell in (0..counts.into_iter().fold(1, u64::saturating_mul)).map(|index| cell_at(index, counts)) {
            let centre = ((cell - (cells - 1.0) / 2.0) * pitch).with_y(cell.y * pitch - upright_room.y);
            let Some(class) = self.next_class(pitch, &mut random) else { break };
            let (splits, room) = (class.splits(pitch), class.pour.room(&class.body));
            for part in (0..(splits as u64).pow(3)).map(|index| cell_at(index, [splits as u64; 3])) {
                let place =
                    centre + (part - (splits - 1.0) / 2.0) * (pitch / splits) + random.offset(0.023 * pitch / splits);
                let place = class.pour.upright(place).clamp(-room, room);
                let copy = class.pour.copy(&class.body, place, &mut random)?.filter(|_| !class.is_complete());
                let Some(copy) = copy else { continue };
                if obstacles.leave_room_for(&copy)?
                    && vessel.as_mut().map_or(Ok(true), |vessel| vessel.holds(ball_of(&copy).0))?
                {
                    class.pour.made += 1;
                    bodies.push(copy);
                }
            }
        }
        let (made, place) = (&bodies[first..], if vessel.is_some() { " inside the vessel" } else { "" });
        match self.count().unwrap_or(made.len().max(1) as u64) {
            count if count > made.len() as u64 => {
                let mass: f64 = made.iter().map(BodyDefinition::mass).sum();
                let problem =
                    format!("is {count}, and the region has room for {}{place}, or {:.3e} kg", made.len(), mass + 0.0);
                Err(validate::invalid("count", problem))
            }
            _ => Ok(()),
        }
    }
}
