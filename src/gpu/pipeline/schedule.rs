//! A list of dispatches while the stages add to it, with the facts that decide which kernels they need.

use super::kernels::Kernel;
use super::list::List;
use crate::gpu::jobs::work::Conditions;
use crate::gpu::layout::constants::{
    ARTICULATION_PASSES, BALL_PASSES, ITERATIVE_PASSES, LINKAGE_PASSES, PART_PASSES, WELDMENT_PASSES,
};
use crate::gpu::memory::capacity::Capacity;
use crate::gpu::memory::features::FeaturesInUse;
use crate::gpu::solver::kinds::{ALL_PASSES, MANIFOLD_PASSES};

pub struct Schedule<'a> {
    pub list: List,
    pub conditions: &'a Conditions,
    pub capacity: &'a Capacity,
    pub features: FeaturesInUse,
    pub has_joints: bool,
    pub has_articulations: bool,
    /// Joints that are in no articulation.
    pub has_iterative_joints: bool,
    pub has_linkages: bool,
    pub has_parts: bool,
    pub has_weldments: bool,
    pub may_sleep: bool,
    pub is_periodic: bool,
    /// Whether it is a step's first collision step, in which every island takes part.
    pub is_first: bool,
    pub has_effort_passes: bool,
    /// `BALL_PASSES`, and those that follow it.
    pub contact_passes: u32,
}

impl<'a> Schedule<'a> {
    pub fn new(conditions: &'a Conditions, capacity: &'a Capacity) -> Self {
        Self {
            list: List::default(),
            conditions,
            capacity,
            features: conditions.features,
            has_joints: conditions.features.joints > 0,
            has_articulations: false,
            has_iterative_joints: false,
            has_linkages: false,
            has_parts: false,
            has_weldments: false,
            may_sleep: conditions.settings.sleep(),
            is_periodic: conditions.settings.periods().are_some(),
            is_first: conditions.part.index == 0,
            has_effort_passes: false,
            contact_passes: ALL_PASSES,
        }
    }

    /// For a step, which solves the joints too.
    pub fn of_step(conditions: &'a Conditions, capacity: &'a Capacity) -> Self {
        let mut schedule = Self::new(conditions, capacity);
        let has = |passes: u32| capacity.joint_passes & passes != 0 && conditions.features.joints > 0;
        (schedule.has_articulations, schedule.has_linkages) = (has(ARTICULATION_PASSES), has(LINKAGE_PASSES));
        (schedule.has_parts, schedule.has_weldments) = (has(PART_PASSES), has(WELDMENT_PASSES));
        schedule.has_iterative_joints = has(ITERATIVE_PASSES);
        if schedule.has_links() {
            schedule.features = schedule.features.with_articulations();
        }
        schedule.has_effort_passes = capacity.effort.has_passes();
        schedule.contact_passes = if schedule.features.colliders > 0 { capacity.contact_kinds.passes() } else { 0 };
        schedule.list.is_cohesive = schedule.features.has_bonds;
        schedule.list.is_coupled = schedule.features.coupled_joints > 0;
        schedule.list.least_substeps = conditions.settings.substeps();
        schedule
    }

    /// Whether a body may show its contacts a mobility that is not its own.
    pub fn has_links(&self) -> bool {
        self.has_articulations || self.has_weldments
    }

    /// This and those that follow hold from the plan after the narrow phase on.
    pub fn has_ball_contacts(&self) -> bool {
        self.features.has_ball_contacts() && self.contact_passes & BALL_PASSES != 0
    }

    pub fn has_manifolds(&self) -> bool {
        self.features.has_manifolds() && self.contact_passes & MANIFOLD_PASSES != 0
    }

    pub fn has_contacts(&self) -> bool {
        self.has_ball_contacts() || self.has_manifolds()
    }

    pub fn has_impacts(&self) -> bool {
        self.features.has_impacts() && self.has_contacts()
    }

    /// Without them, a substep is just its last gather.
    pub fn has_iterations(&self) -> bool {
        self.has_contacts() || self.has_iterative_joints || self.has_weldments
    }

    pub fn run(&mut self, kernels: &[Kernel]) {
        self.list.run(kernels);
    }

    pub fn run_if(&mut self, is_needed: bool, kernels: &[Kernel]) {
        self.list.run_if(is_needed, kernels);
    }

    /// Of a kernel for ball contacts and its like for manifolds, those whose kind the step can have.
    pub fn run_on_contacts(&mut self, is_needed: bool, [of_balls, of_manifolds]: [Kernel; 2]) {
        self.run_if(is_needed && self.has_ball_contacts(), &[of_balls]);
        self.run_if(is_needed && self.has_manifolds(), &[of_manifolds]);
    }
}
