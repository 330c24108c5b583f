//! One step, whole, as a flat list of dispatches.

use super::capacity::Capacity;
use super::census::Census;
use super::kernels::Kernel::{self, *};
use super::kernels::Variant;
use super::records::Round;
use super::work::Conditions;
use crate::model::tuning::SWEEPS;

#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub variant: Variant,
    /// The number of the sweep or the impact round in the step, or of the round in a batch of changes.
    pub iteration: u32,
    /// The edits in that round.
    pub edits: u32,
}

pub const BUILD_GRID: [Kernel; 5] = [Bounds, Count, ScanSums, Scan, Scatter];

#[derive(Default)]
pub struct List {
    pub dispatches: Vec<Dispatch>,
    iteration: u32,
    is_cohesive: bool,
}

impl List {
    pub fn of(kernels: &[Kernel]) -> Self {
        let mut list = Self::default();
        list.run(kernels);
        list
    }

    pub fn of_rounds(rounds: &[(Kernel, Round)]) -> Self {
        let dispatch = |(&(kernel, round), iteration): (&(Kernel, Round), u32)| Dispatch {
            variant: kernel.variant(false, false),
            iteration,
            edits: round.end - round.start,
        };
        Self { dispatches: rounds.iter().zip(0..).map(dispatch).collect(), ..Self::default() }
    }

    pub fn run(&mut self, kernels: &[Kernel]) {
        let (iteration, is_first) = (self.iteration, self.iteration.is_multiple_of(SWEEPS));
        let dispatch = |kernel: &Kernel| Dispatch { variant: kernel.variant(is_first, self.is_cohesive), iteration, edits: 0 };
        self.dispatches.extend(kernels.iter().map(dispatch));
    }

    fn run_if(&mut self, is_needed: bool, kernels: &[Kernel]) {
        self.run(if is_needed { kernels } else { &[] });
    }

    /// Brings what users' own passes read up to date.
    pub fn publish_if(&mut self, has_controls: bool, has_joints: bool) {
        self.run_if(has_controls, &[Publish]);
        self.run_if(has_controls && has_joints, &[JointRead]);
    }

    fn find_contacts(&mut self, census: &Census, capacity: &Capacity, is_periodic: bool) {
        let has_pieces = census.general > 0 || capacity.has_whirl_passes;
        self.run(&[Pairs]);
        self.run_if(is_periodic, &[PairsAcross]);
        self.run(&[Plan]);
        self.run_if(census.has_ball_contacts(), &[BallContacts]);
        self.run_if(census.has_box_pairs(), &[BoxContacts]);
        self.run_if(census.has_mixed_pairs(), &[MixedContacts]);
        self.run_if(has_pieces || census.sensors > 0, &[Expand, Plan]);
        self.run_if(has_pieces, &[PieceContacts]);
        self.run_if(census.clumps > 0, &[ClumpContacts]);
    }
}

pub fn step(conditions: &Conditions, substeps: u32, has_pushes: bool, capacity: &Capacity) -> List {
    let [mechanisms, swept_joints] = capacity.joint_passes.map(|has_passes| has_passes && conditions.census.joints > 0);
    let census = &if mechanisms { conditions.census.with_mechanisms() } else { conditions.census };
    let (sleep, hubs, controls) = (conditions.settings.sleep(), capacity.has_hub_passes, capacity.extras.controls);
    let (balls, manifolds, joints) = (census.has_ball_contacts(), census.has_manifolds(), census.joints > 0);
    let (reports, rolling) = (census.reported > 0, census.has_rolling());
    let (periodic, wall_maps) = (conditions.settings.periods().are_some(), census.has_wall_maps && manifolds);
    let with_hubs = |of_bodies: Kernel, of_hubs: Kernel| -> Vec<_> {
        [Some(of_bodies), capacity.has_hub_parts.then_some(HubPart), hubs.then_some(of_hubs)]
            .into_iter()
            .flatten()
            .collect()
    };
    let gather = &with_hubs(Gather, HubGather);
    // The gather before each substep also finds the bodies to brace.
    let squeeze_gather = &with_hubs(SqueezeGather, HubSqueezeGather);

    let mut list = List { is_cohesive: census.has_bonds, ..List::default() };
    list.run_if(controls && sleep, &[RouseBodies]);
    list.run_if(controls && sleep && joints, &[RouseJoints]);
    list.run(&BUILD_GRID);
    list.run_if(sleep, &[WakeNear]);
    list.run_if(sleep && periodic, &[WakeAcross]);
    list.run_if(sleep && conditions.follows_edits, &[WakeUnsupported]);
    list.run_if(sleep && joints, &[JointWake]);
    list.run_if(sleep, &[WakeIslands, Carry]);
    list.run_if(joints, &[JointList, CountJoints, GrowTrees, Enlist]);
    list.find_contacts(census, capacity, periodic);
    list.run_if(census.sensors > 0, &[Sense]);
    list.run_if(reports, &[Plan, BallWatch, ManifoldWatch]);
    list.run_if(reports && sleep, &[DormantWatch]);
    // After this plan, nothing can fail to fit.
    list.run(&[Load, Plan, Link]);
    list.run_if(swept_joints, &[JointLink]);
    list.run(&[Order, MixMaterials]);
    list.run_if(census.has_surfaces(), &[Convey]);
    list.run_if(balls && census.has_seams(), &[BallSeams]);
    list.run_if(manifolds && census.has_seams(), &[ManifoldSeams]);
    list.run_if(balls && census.has_bonds, &[BallBond]);
list.run_if(manifolds && census.has_bonds, &[ManifoldBond]);
    list.run_if(balls, &[BallWarmStart]);
    list.run_if(balls && rolling, &[BallRollStart]);
    list.run_if(manifolds, &[ManifoldWarmStart]);
    list.run_if(manifolds && rolling, &[ManifoldRollStart]);
    list.run_if(joints, &[Reorient, JointPrepare]);
    list.run(squeeze_gather);
    list.run_if(mechanisms, &[Respond, Solve]);

    for substep in 0..substeps {
        let iterations = substep * SWEEPS..(substep + 1) * SWEEPS;
        list.iteration = iterations.start;

        if joints && substep > 0 {
            // The joints have turned, and their impulses with them.
            list.run(&[Reorient, JointPrepare]);
            list.run_if(swept_joints, gather);
            list.run_if(mechanisms, &[Respond]);
        }
        list.run(&[Brace]);
        list.run_if(hubs, &[HubBrace]);
        list.run(&[ApplyBrace]);
        if substep == 0 {
            list.run_if(balls, &[BallUntangle]);
            list.run_if(manifolds, &[ManifoldUntangle]);
            list.run(&[NudgeGather]);
            list.run_if(hubs, &[HubNudgeGather]);
        }
        list.run_if(census.hits > 0, &[HitWatch]);
        list.run_if(has_pushes, &[Push]);
        list.run_if(controls, &[Force]);
        for iteration in iterations.clone().filter(|_| census.has_impacts()) {
            list.iteration = iteration;
            list.run_if(balls, &[BallMark]);
            list.run_if(manifolds, &[ManifoldMark]);
            list.run_if(mechanisms, &[ImpactRespond]);
            list.run_if(balls, &[BallImpact]);
            list.run_if(manifolds, &[ManifoldImpact]);
            list.run_if(wall_maps, &[ImpactWallMap]);
            list.run(&[ImpactGather]);
            list.run_if(hubs, &[HubImpactGather]);
            list.run_if(mechanisms, &[Strike]);
            list.run_if(wall_maps, &[ImpactWallMap]);
            list.run_if(reports, &[ImpactTotal]);
        }
        list.run_if(census.has_rims(), &[Rims]);
        for iteration in iterations.clone() {
            list.iteration = iteration;
            list.run_if(balls, &[BallSweep]);
            list.run_if(balls && rolling, &[RollingBallSweep]);
            list.run_if(census.has_point_contacts(), &[PointSweep]);
            list.run_if(census.has_wide_manifolds(), &[ManifoldSweep]);
            list.run_if(manifolds && rolling, &[RollingManifoldSweep]);
            list.run_if(manifolds && mechanisms, &[JointedSweep]);
            list.run_if(swept_joints, &[JointSweep]);
            list.run_if(wall_maps && iteration + 1 == iterations.end, &[WallMap]);
            let leads_on = iteration + 1 == iterations.end && substep + 1 < substeps;
            list.run(if leads_on { squeeze_gather } else { gather });
            list.run_if(mechanisms, &[Solve]);
        }
        list.run_if(joints, &[JointSettle]);
        list.run_if(reports, &[Total]);
    }

    list.run_if(wall_maps && sleep, &[DormantWallMap]);
    list.run_if(census.has_meshes(), &[KeepOut]);
    // Joined bodies finish their turn first, or holding back would add the whole of it to the part that they have made.
    list.run_if(joints, &[Reorient]);
    list.run_if(reports, &[Levers]);
    list.run(&[HoldBack]);
    list.run_if(census.has_meshes(), &[KeepHeldOut]);
    list.run(&[Integrate, Forget]);
    list.run_if(balls, &[BallRemember]);
    list.run_if(manifolds, &[ManifoldRemember]);
    list.run_if(sleep, &[Keep, TieContacts]);
    list.run_if(sleep && joints, &[TieJoints]);
    list.run_if(sleep, &[CountIslands, SleepIslands]);
    list.run_if(census.has_off_centre(), &[Origins]);
    list.run_if(capacity.extras.marks && balls, &[BallMarks]);
    list.run_if(capacity.extras.marks && manifolds, &[ManifoldMarks]);
    list.run_if(capacity.extras.loads, &[Loads, ShowLoads]);
    list.run_if(periodic, &[Wrap]);
    list.run_if(!conditions.sinks.is_empty(), &[Drain]);
    list.run_if(!conditions.sinks.is_empty() && joints, &[CutJoints]);
    list.publish_if(controls, joints);
    list
}

/// Finds the contacts and changes nothing.
pub fn contacts_alone(Conditions { census, settings, .. }: &Conditions, capacity: &Capacity) -> List {
    let mut list = List::of(&BUILD_GRID);
    list.run_if(census.joints > 0, &[JointList]);
    list.find_contacts(census, capacity, settings.periods().are_some());
    list.run(&[Plan, ContactSummary]);
    list
}

/// Inserts those bodies of an offer that have room.
pub fn admission() -> List {
    let mut list = List::of(&BUILD_GRID);
    list.run(&[Overlaps, Plan, Vacancies, Bar, Contest, ScanSums, Scan, Quota, Admit]);
    list
}
