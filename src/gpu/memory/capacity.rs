//! How many records each buffer has room for, and when that changes. No result depends on any of it.

use super::features::FeaturesInUse;
use crate::gpu::effort::provision::Provision;
use crate::gpu::layout::buffers::{Buffer, IMPACT_ROUND_BYTES, Unit};
use crate::gpu::layout::constants::*;
use crate::gpu::layout::records::Counters;
use crate::gpu::solver::kinds::ContactKinds;
use crate::model::{Error, Result};

/// What a step shares with users' own passes, besides the poses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    pub previous_poses: bool,
    pub marks: bool,
    pub loads: bool,
    pub controls: bool,
}

/// The lists that a step fills, whose lengths only the GPU knows.
const LISTS: [Unit; 11] = [
    Unit::Balls,
    Unit::Pairs,
    Unit::Manifolds,
    Unit::GeneralPairs,
    Unit::PiecePairs,
    Unit::Reports,
    Unit::History,
    Unit::Links,
    Unit::Couplings,
    Unit::Members,
    Unit::Weldments,
];
type Lengths = [u32; LISTS.len()];
/// A list that grows gets this much more room than it needs, and keeps so much once it has stopped.
const HEADROOM: f64 = 1.3;
const LASTING_HEADROOM: f64 = 1.1;
/// A list this full grows before it overflows.
const FULL: f64 = 0.95;
/// Beyond this, a guess is one record a body: clearing room that is never used costs more than a step run again.
const LARGE_GUESS: u32 = 400_000;
/// Lists may shrink to fit the most that they held in this many steps.
const WINDOW: u32 = 120;

/// Where each run of `wrenches` begins, after those of the manifolds and the joints.
pub struct WrenchRuns {
    pub links: u32,
    pub surfaces: u32,
    pub rolls: u32,
    pub bonds: u32,
    pub extra: u32,
    end: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Capacity {
    buffer_limit: u64,
    slots: u32,
    joints: u32,
    geometry: u32,
    materials: u32,
    wall_sums: u32,
    emitters: u32,
    may_sleep: bool,
    has_rolling: bool,
    has_bonds: bool,
    has_surfaces: bool,
    has_impacts: bool,
    has_kinematic: bool,
    has_exclusions: bool,
    pub effort: Provision,
    pub contact_kinds: ContactKinds,
    pub extras: Extras,
    /// By `LISTS`.
    lists: Lengths,
    /// No list is shorter: the user's starting size, or else a guess from the bodies.
    floors: Lengths,
    is_guessing: bool,
    pub has_hub_passes: bool,
    pub has_hub_parts: bool,
    had_large_hub: bool,
    pub has_whirl_passes: bool,
    /// Whether a few queries have lately come near too many bodies.
    pub had_long_shortlist: bool,
    /// `ARTICULATION_PASSES`, and those that follow it.
    pub joint_passes: u32,
    /// Once the device has had no room for the articulations. This alone changes results.
    iterates_all_joints: bool,
    used_joint_passes: u32,
    peaks: Lengths,
    was_near_hub: bool,
    has_whirled: bool,
    steps_in_window: u32,
}

fn times(count: u32, factor: f64) -> u32 {
    (f64::from(count) * factor) as u32
}

/// Two heads of the history for each slot, in whole blocks.
pub fn heads_for(slots: u32) -> u32 {
    (2 * slots.max(1)).next_multiple_of(1 << HEAD_BITS)
}

impl Capacity {
    pub fn new(buffer_limit: u64, starting_contacts: Option<u32>) -> Self {
        Self {
            buffer_limit,
            slots: 1,
            joints: 0,
            geometry: 1,
            materials: 1,
            wall_sums: 1,
            emitters: 1,
            may_sleep: false,
            has_rolling: false,
            has_bonds: false,
            has_surfaces: false,
            has_impacts: false,
            has_kinematic: false,
            has_exclusions: false,
            effort: Provision::default(),
            contact_kinds: ContactKinds::default(),
            extras: Extras::default(),
            lists: std::array::from_fn(|list| if list < 3 { starting_contacts.unwrap_or(0) } else { 0 }),
            floors: Lengths::default(),
            is_guessing: starting_contacts.is_none(),
            has_hub_passes: false,
            has_hub_parts: false,
            had_large_hub: false,
            has_whirl_passes: false,
            had_long_shortlist: false,
            joint_passes: ARTICULATION_PASSES,
            iterates_all_joints: false,
            used_joint_passes: 0,
            peaks: Lengths::default(),
            was_near_hub: false,
            has_whirled: false,
            steps_in_window: 0,
        }
    }

    /// A power of two, and enough for neighbouring rows of cells never to share a bucket.
    pub fn buckets(&self) -> u32 {
        (2 * self.slots).next_power_of_two().max(1024)
    }

    pub fn count(&self, unit: Unit) -> u32 {
        let list = |index: usize| self.lists[index].max(self.floors[index]);
        let only_if = |is_used: bool, count: u32| if is_used { count } else { 1 };
        let wanted = match unit {
            Unit::Fixed(count) => count,
            Unit::Batch => 1,
            Unit::Slots => self.slots,
            Unit::Heads => heads_for(self.slots),
            Unit::Cells => self.buckets() + 4,
            Unit::ScanSums => self.buckets() / 32 + self.buckets() / 1024 + self.buckets() / 32768 + 1,
            Unit::Balls => list(0),
            Unit::ExtraBalls => only_if(self.effort.has_passes(), list(0)),
            Unit::Pairs => list(1),
            Unit::Manifolds => list(2),
            Unit::GeneralPairs => list(3),
            Unit::PiecePairs => list(4),
            Unit::Reports => list(5),
            Unit::Geometry => self.geometry,
            Unit::Materials => self.materials,
            Unit::WallSums => self.wall_sums,
            Unit::Joints => self.joints,
            Unit::JointLists => self.count(Unit::Joints) + 2 * only_if(self.has_exclusions, self.slots),
            Unit::Links => list(7),
            Unit::Couplings => list(8),
            Unit::Members => list(9),
            Unit::Weldments => list(10),
            Unit::Emitters => self.emitters,
            // A binding holds at least its struct with one element, rounded up to 16 bytes.
            Unit::Impacts => {
                MOST_ITERATIONS * IMPACT_ROUND_BYTES / 4 + only_if(self.has_impacts, self.contacts()).max(4)
            }
            Unit::ControlledSlots => only_if(self.extras.controls, self.slots),
            Unit::ControlledJoints => only_if(self.extras.controls, self.joints),
            Unit::JointBackups => only_if(self.has_impacts, self.joints),
            Unit::WallBackups => only_if(self.has_impacts, self.wall_sums),
            Unit::Wrenches => self.wrench_runs().end,
            Unit::Islands if self.joints > 0 => 5 * self.slots,
            Unit::Islands => only_if(self.may_sleep, self.slots),
            Unit::EffortIslands => only_if(self.effort.has_passes(), self.slots),
            Unit::Starts => only_if(self.has_kinematic && self.effort.has_passes(), self.slots),
            // The first has room for the count.
            Unit::Carried => 1 + only_if(self.may_sleep || self.effort.has_passes(), self.count(Unit::History)),
            Unit::Roles => only_if(self.may_sleep || self.effort.has_passes(), self.slots),
            Unit::Previous => only_if(self.extras.previous_poses, self.slots),
            Unit::Marks => only_if(self.extras.marks, self.count(Unit::Balls) + 4 * self.count(Unit::Manifolds)),
            Unit::Loads => only_if(self.extras.loads, self.slots),
            Unit::Edges => 2 * (self.contacts() + self.joints),
            Unit::HubParts => self.count(Unit::Edges) / PART_EDGES,
            Unit::History => {
                list(6).max(self.ball_records() * self.count(Unit::Balls) + 2 * self.count(Unit::Manifolds))
            }
        };
        wanted.clamp(1, self.most(unit))
    }

    /// Zero if no joints are to be taken as articulations.
    pub fn link_capacity(&self) -> u32 {
        if self.iterates_all_joints { 0 } else { self.count(Unit::Links) }
    }

    /// The records of history that a ball contact takes.
    fn ball_records(&self) -> u32 {
        1 + u32::from(self.has_rolling)
    }

    pub fn wrench_runs(&self) -> WrenchRuns {
        self.wrench_runs_for(self.count(Unit::Balls), self.count(Unit::Manifolds))
    }

    fn wrench_runs_for(&self, balls: u32, manifolds: u32) -> WrenchRuns {
        let links = WRENCH_RECORDS * (manifolds + self.joints);
        // A joint calls for at most two links for its set, and two for its part.
        let surfaces = links + LINK_RECORDS * 4 * self.joints;
        let rolls = surfaces + u32::from(self.has_surfaces) * SURFACE_RECORDS * manifolds;
        let bonds = rolls + u32::from(self.has_rolling) * ROLL_RECORDS * (balls + manifolds);
        let extra = bonds + u32::from(self.has_bonds) * BOND_RECORDS * (balls + manifolds);
        WrenchRuns {
            links,
            surfaces,
            rolls,
            bonds,
            extra,
            end: extra + u32::from(self.effort.has_passes()) * manifolds,
        }
    }

    fn contacts(&self) -> u32 {
        self.count(Unit::Balls) + self.count(Unit::Manifolds)
    }

    pub fn bytes(&self, home: Buffer) -> u64 {
        let users = Buffer::ALL.iter().filter(|buffer| **buffer == home || buffer.home() == home);
        users.map(|buffer| buffer.stride() * u64::from(self.count(buffer.unit()))).max().unwrap_or(0)
    }

    /// The buffer of this unit that reaches the device's limit first.
    fn widest(unit: Unit) -> Buffer {
        let alike = Buffer::ALL.iter().rev().filter(|buffer| buffer.unit() == unit);
        alike.max_by_key(|buffer| buffer.stride()).copied().unwrap_or(Buffer::States)
    }

    /// The history is carried in a buffer that has one record more.
    pub fn most(&self, unit: Unit) -> u32 {
        let most = (self.buffer_limit / self.cost(unit)) as u32 - u32::from(unit == Unit::History);
        if unit == Unit::Manifolds { most.min(self.most_wrenches()) } else { most }
    }

    /// The manifolds whose records fit among the wrenches, beside those of the joints and of the most ball contacts.
    fn most_wrenches(&self) -> u32 {
        let runs = |manifolds: u32| self.wrench_runs_for(self.most(Unit::Balls), manifolds).end;
        self.most(Unit::Wrenches).saturating_sub(runs(0)).max(runs(1) - runs(0)) / (runs(1) - runs(0))
    }

    /// The bytes of the device's limit that a record uses up. Contacts and joints share the buffer of wrenches.
    fn cost(&self, unit: Unit) -> u64 {
        let runs = u64::from(self.has_rolling) + u64::from(self.has_bonds);
        match unit {
            Unit::Joints => 256,
            Unit::Balls if runs > 0 => 48 * runs + 8 * u64::from(self.has_bonds),
            Unit::Manifolds if runs > 0 => 96 + 64 * runs,
            _ => Self::widest(unit).stride(),
        }
    }

    pub fn check(&self, unit: Unit, needed: u64) -> Result<()> {
        if needed <= self.most(unit).into() {
            return Ok(());
        }
        let buffer = Self::widest(unit);
        Err(Error::Capacity {
            buffer: buffer.name(),
            needed_bytes: (needed * self.cost(unit))
                .max(needed * self.buffer_limit / u64::from(self.most(unit).max(1))),
            limit_bytes: self.buffer_limit,
        })
    }

    /// Makes room for so many slots, joints, materials, emitters, sums of walls or records of geometry.
    pub fn reserve(&mut self, unit: Unit, needed: u64) -> Result<()> {
        self.check(unit, needed)?;
        let most = self.most(unit);
        let held = match unit {
            Unit::Slots => &mut self.slots,
            Unit::Joints => &mut self.joints,
            Unit::Materials => &mut self.materials,
            Unit::WallSums => &mut self.wall_sums,
            Unit::Emitters => &mut self.emitters,
            _ => &mut self.geometry,
        };
        if needed > (*held).into() {
            // A first large batch gets just what it asks for; single bodies must not copy the buffers every time.
            *held = (needed as u32).max(*held + *held / 4 + 63).min(most);
        }
        Ok(())
    }

    /// Gives a list room for at least so many, for the time being.
    pub fn expect(&mut self, unit: Unit, needed: u32) {
        for index in (0..LISTS.len()).filter(|&index| LISTS[index] == unit) {
            self.lists[index] = self.lists[index].max(needed);
            self.peaks[index] = self.peaks[index].max(needed);
        }
    }

    /// Takes note of what the next job uses, and spares most worlds an overflow in their first step.
    pub fn suit(&mut self, features: &FeaturesInUse, may_sleep: bool) {
        (self.may_sleep, self.has_rolling, self.has_bonds) = (may_sleep, features.has_rolling(), features.has_bonds);
        (self.has_surfaces, self.has_impacts) = (features.has_surfaces(), features.has_impacts());
        (self.has_kinematic, self.has_exclusions) = (features.kinematic > 0, features.members > 0);
        if self.is_guessing {
            let guess = |bodies: u32, each: u32| bodies.saturating_mul(each).clamp(256, LARGE_GUESS.max(bodies));
            let room = |bodies: u32, each: u32| if bodies == 0 { 0 } else { guess(bodies, each) };
            let general =
                room(features.general.min(features.balls + features.others), 4) + room(features.sensors.min(1), 1);
            let others = room(features.others + u32::from(features.has_manifolds()), 3);
            let floors = [
                room(features.balls, 3),
                others / 3 * 4,
                others,
                general,
                general,
                room(features.reported + features.sensors, 2),
            ];
            self.floors = std::array::from_fn(|list| floors.get(list).copied().unwrap_or(0));
        }
        if self.joint_passes & ARTICULATION_PASSES != 0 {
            self.floors[7] = (features.joints + features.joints / 4).min(LARGE_GUESS / 10);
        }
    }

    fn demand(&self, counters: &Counters) -> Lengths {
        let (Counters { balls, general_pairs, piece_pairs, reports, .. }, manifolds) =
            (*counters, counters.manifolds());
        let history = counters
            .carried
            .saturating_add(counters.kept)
            .saturating_add(balls.saturating_mul(self.ball_records()))
            .saturating_add(manifolds.saturating_mul(2));
        [
            balls,
            counters.box_pairs.saturating_add(counters.mixed_pairs),
            manifolds,
            general_pairs,
            piece_pairs,
            reports,
            history,
            counters.links,
            counters.couplings,
            counters.welded,
            counters.weldments,
        ]
    }

    /// Makes room for a step that was halted, or says why there can be none.
    pub fn grow(&mut self, counters: &Counters) -> Result<()> {
        if counters.crowded != 0 {
            return Err(Error::Crowded { slot: counters.crowded - 1 });
        }
        self.iterates_all_joints |=
            counters.links > self.most(Unit::Links) || counters.couplings > self.most(Unit::Couplings);
        let counters = &if self.iterates_all_joints {
            Counters { links: 0, couplings: 0, welded: 0, weldments: 0, ..*counters }
        } else {
            *counters
        };
        for (unit, needed) in LISTS.into_iter().zip(self.demand(counters)) {
            self.check(unit, needed.into())?;
        }
        self.check(Unit::Edges, counters.edges.into())?;

        self.follow(counters);
        Ok(())
    }

    /// Learns from a step: grows early, so that overflows are rare, and gives back room that has long gone unused.
    pub fn follow(&mut self, counters: &Counters) {
        for (index, needed) in self.demand(counters).into_iter().enumerate() {
            if f64::from(needed) > FULL * f64::from(self.count(LISTS[index])) {
                self.lists[index] = times(needed, HEADROOM) + 16;
            }
            self.peaks[index] = self.peaks[index].max(needed);
        }
        if counters.carried != 0 || counters.kept != 0 {
            // Sleepers will need their room again when they wake.
            self.peaks = self.lists;
        }
        self.effort.meet(counters);
        self.contact_kinds.meet(counters.contact_passes);
        self.had_long_shortlist |= counters.long_shortlist != 0;
        self.was_near_hub |= counters.near_hub != 0;
        self.has_hub_passes |= self.was_near_hub;
        self.had_large_hub |= counters.hub_parts != 0;
        self.has_hub_parts |= self.had_large_hub;
        self.has_whirled |= counters.whirling != 0;
        self.has_whirl_passes |= self.has_whirled;
        self.used_joint_passes |= counters.joint_passes;
        self.joint_passes |= counters.joint_passes;
        self.steps_in_window += 1;
        if self.steps_in_window == WINDOW {
            self.had_long_shortlist = counters.long_shortlist != 0;
            for (list, peak) in self.lists.iter_mut().zip(self.peaks) {
                if times(peak, LASTING_HEADROOM) + 256 < times(*list, FULL) {
                    *list = times(peak, LASTING_HEADROOM);
                }
            }
            self.has_hub_parts = std::mem::take(&mut self.had_large_hub);
            (self.has_hub_passes, self.has_whirl_passes) = (self.was_near_hub, self.has_whirled);
            // Joints that all sleep will want the same passes when they wake.
            if self.used_joint_passes != 0 && counters.asleep == 0 {
                self.joint_passes = self.used_joint_passes;
            }
            self.used_joint_passes = 0;
            (self.peaks, self.was_near_hub, self.has_whirled, self.steps_in_window) = Default::default();
        }
    }

    /// Forgets what was asked for, after the device could not give it.
    pub fn retreat(&mut self) {
        (self.lists, self.floors, self.is_guessing) = Default::default();
    }
}
