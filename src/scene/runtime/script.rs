//! What a scene does as time goes on, and what it has counted.

use std::sync::Arc;

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::saved::twins::twins;
use crate::saved::{ShapeTable, newest as saved, sparse, value_at};
use crate::scene::RobotLayout;
use crate::scene::generate::pour::Pour;
use crate::{BodyDefinition, Result, Settings};

/// A sink keeps no more of its history than this many points.
const MOST_SAMPLES: usize = 2048;

/// Bodies and joints are named by the bits of their ids.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Remove(u64),
    /// Linear and angular.
    Move(u64, [f32; 3], [f32; 3]),
    Convey(u64, [f32; 3]),
    /// Speed and greatest force.
    Drive(u64, f32, f32),
    /// A servo's target.
    Aim(u64, f32),
    /// Starts a wall map.
    Map(u64),
}

/// The bodies of an entry that enters later.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// s, as the other times are.
    pub time: f64,
    pub bodies: Arc<[BodyDefinition]>,
    /// Unless it is a fill.
    pub name: Option<String>,
    pub remove_at: Option<f64>,
    pub wall_map_from: Option<f64>,
}

/// A volume that removes the dynamic bodies that touch it, and what it has removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Sink(pub(in crate::scene) Tally);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub name: String,
    pub bodies: Vec<u64>,
    count: u64,
    mass: f64,
    /// The time and the mass so far, at every `2^thinning`-th removal.
    samples: Vec<[f64; 2]>,
    thinning: u8,
}

impl Tally {
    pub fn new(name: String, bodies: Vec<u64>) -> Self {
        Self { name, bodies, ..Self::default() }
    }

    pub fn add(&mut self, time: f64, mass: f64) {
        (self.count, self.mass) = (self.count.saturating_add(1), self.mass + mass);
        if self.count.trailing_zeros() >= self.thinning.into() {
            self.samples.push([time, self.mass]);
        }
        if self.samples.len() >= MOST_SAMPLES {
            (self.samples, self.thinning) =
                (self.samples.iter().copied().skip(1).step_by(2).collect(), self.thinning + 1);
        }
    }
}

impl Sink {
    /// The name of its entry, or else the entry's place, such as `bodies[3]`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The number of bodies removed.
    pub fn count(&self) -> u64 {
        self.0.count
    }

    /// Their mass, kg.
    pub fn mass(&self) -> f64 {
        self.0.mass
    }

    /// The steady flow in kg/s: the slope of a straight line through the mass against time, from 20% to 80% of the mass
    /// so far. `None` until there is enough to tell.
    pub fn steady_flow(&self) -> Option<f64> {
        let middle: Vec<_> =
            self.0.samples.iter().filter(|[_, mass]| (0.2..=0.8).contains(&(mass / self.0.mass))).collect();
        let mean = |value: &dyn Fn(&[f64; 2]) -> f64| {
            middle.iter().map(|sample| value(sample)).sum::<f64>() / middle.len() as f64
        };
        let (mean_time, mean_mass) = (mean(&|sample| sample[0]), mean(&|sample| sample[1]));
        let slope = mean(&|[time, mass]| (time - mean_time) * (mass - mean_mass))
            / mean(&|[time, _]| (time - mean_time).powi(2));
        (middle.len() >= 10 && middle[0][0] < middle[middle.len() - 1][0]).then_some(slope)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// With their times, the last first.
    pub cues: Vec<(f64, Action)>,
    pub emitters: Vec<Pour>,
    /// By emitter: the body that it copies.
    pub patterns: Vec<BodyDefinition>,
    /// The last first.
    pub arrivals: Vec<Arrival>,
    pub sinks: Vec<Tally>,
    /// Each name, and the bodies that have it, but for those of sinks, fills and emitters.
    pub names: Vec<(String, Vec<u64>)>,
    /// By entry of the scene's file. They are not saved.
    pub entry_names: Arc<[Option<String>]>,
    /// The number of bodies that the scene started with.
    pub listed: u64,
    pub robots: Arc<Vec<RobotLayout>>,
}

twins!(enum Action, saved::Action: Remove(id), Move(id, linear, angular), Convey(id, velocity), Drive(id, speed, force), Aim(id, target), Map(id));
twins!(struct Tally, saved::Sink: name, bodies, count, mass, samples, thinning);

impl Script {
    /// The bodies that have yet to enter.
    pub fn arriving(&self) -> impl Iterator<Item = &BodyDefinition> + Clone {
        self.arrivals.iter().flat_map(|arrival| arrival.bodies.iter())
    }

    /// A map that begins later also runs until then, so that every step that is written has one.
    pub fn add_fate(&mut self, id: u64, remove_at: Option<f64>, wall_map_from: Option<f64>) {
        let starts = wall_map_from.filter(|&from| from > 0.0).map(|_| 0.0).into_iter().chain(wall_map_from);
        self.cues.extend(starts.map(|at| (at, Action::Map(id))).chain(remove_at.map(|at| (at, Action::Remove(id)))));
    }

    /// From the order in which they were given.
    pub fn order_cues(&mut self) {
        self.cues.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.cues.reverse();
    }

    /// The emitters in rounds. Those of one round have regions apart, so they need not see each other's bodies, and
    /// share one search for room. Of two that overlap, the later is in a later round.
    pub fn rounds_of_emitters(&self) -> Vec<Vec<usize>> {
        let (mut earlier, mut rounds) = (RTree::<GeomWithData<Rectangle<_>, usize>>::new(), Vec::new());
        for (index, (emitter, body)) in self.emitters.iter().zip(&self.patterns).enumerate() {
            let space = emitter.space(body);
            let round = earlier.locate_in_envelope_intersecting(space).map(|other| other.data + 1).max().unwrap_or(0);
            earlier.insert(GeomWithData::new(space.into(), round));
            rounds.resize(rounds.len().max(round + 1), Vec::new());
            rounds[round].push(index);
        }
        rounds
    }

    /// When the next thing is to be done, s.
    pub fn next_time(&self) -> f64 {
        let times =
            self.cues.last().map(|cue| cue.0).into_iter().chain(self.arrivals.last().map(|arrival| arrival.time));
        times.fold(f64::INFINITY, f64::min)
    }

    pub fn saved(&self) -> saved::Run {
        let (mut shapes, all) = (ShapeTable::default(), self.patterns.iter().chain(self.arriving()));
        let bodies = all.clone().map(|body| saved::Body::new(body, &mut shapes)).collect();
        let arrival = |&Arrival { time, ref bodies, ref name, remove_at, wall_map_from }: &Arrival| saved::Arrival {
            time,
            bodies: bodies.len() as u64,
            name: name.clone(),
            remove_at,
            wall_map_from,
        };
        let script = saved::Script {
            cues: self.cues.iter().map(|&(time, action)| (time, action.into())).collect(),
            emitters: self.emitters.iter().map(Into::into).collect(),
            sinks: self.sinks.iter().cloned().map(Into::into).collect(),
            names: self.names.clone(),
        };
        let pattern_extras = sparse((0..).zip(all.clone().map(Into::into)));
        saved::Run {
            script,
            patterns: saved::Patterns { shapes: shapes.shapes, bodies },
            listed: self.listed,
            pattern_extras,
            robots: self.robots.iter().cloned().map(Into::into).collect(),
            pattern_links: sparse((0..).zip(all.clone().map(Into::into))),
            solids: shapes.solids,
            looks: saved::Looks::new((0..).zip(all.clone())),
            entries: all.map(|body| body.entry.0).collect(),
            arrivals: self.arrivals.iter().map(arrival).collect(),
        }
    }

    pub fn from_saved(run: saved::Run, settings: &Settings) -> Result<Self> {
        let saved::Run {
            script,
            patterns,
            listed,
            pattern_extras,
            pattern_links,
            solids,
            entries,
            arrivals,
            looks,
            robots,
        } = run;
        let dress = looks.restore()?;
        let shapes = ShapeTable::restore(patterns.shapes, &solids)?;
        let mut bodies = (0..).zip(patterns.bodies).map(|(index, body): (u32, saved::Body)| {
            let entry = entries.get(index as usize).copied().flatten();
            let extras = (value_at(&pattern_extras, index), value_at(&pattern_links, index));
            dress(index, body.definition(extras, entry, &shapes)?)
        });
        let patterns = bodies.by_ref().take(script.emitters.len()).collect::<Result<_>>()?;
        let arrival = |saved::Arrival { time, bodies: count, name, remove_at, wall_map_from }| {
            Ok(Arrival {
                time,
                bodies: bodies.by_ref().take(count as usize).collect::<Result<_>>()?,
                name,
                remove_at,
                wall_map_from,
            })
        };
        let mut script = Self {
            cues: script.cues.into_iter().map(|(time, action)| (time, action.into())).collect(),
            emitters: script.emitters.into_iter().map(Into::into).collect(),
            patterns,
            arrivals: arrivals.into_iter().map(arrival).collect::<Result<_>>()?,
            sinks: script.sinks.into_iter().map(Into::into).collect(),
            names: script.names,
            entry_names: Arc::default(),
            listed,
            robots: Arc::new(robots.into_iter().map(Into::into).collect()),
        };
        script
            .emitters
            .iter_mut()
            .for_each(|emitter| (emitter.up, emitter.periods) = (settings.up(), settings.periods()));
        script.emitters.iter().zip(&script.patterns).try_for_each(|(emitter, body)| emitter.validate(body))?;
        Ok(script)
    }
}
