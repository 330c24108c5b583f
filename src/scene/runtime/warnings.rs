//! What a run has to warn of.

use glam::DVec2;

use super::run::Run;
use crate::scene::error::SceneError;
use crate::scene::generate::pour::Pour;
use crate::scene::warning::{Warning, WarningKind};
use crate::{BodyDefinition, BodyStatus, Settings, Snapshot};

/// An emitter is starved if this share of its mass has been due for more than so many steps.
const SHORTFALL: f64 = 0.02;
const GRACE_STEPS: f64 = 3.0;

impl Run {
    /// The [scene's warnings](crate::scene::Scene::warnings), unless the run was resumed, and those that the states call for
    /// which were just read from its world.
    pub fn warnings(&self, states: &Snapshot) -> Vec<Warning> {
        let mut set_aside = states.iter().filter(|(_, state)| state.status == BodyStatus::SetAside);
        let lost = set_aside.next().map(|(first, _)| {
            let (count, first) = (1 + set_aside.count(), self.number(first));
            let cause = format!(
                "set aside for leaving the world or turning non-finite: {count} in all, the first being body {first}"
            );
            SceneError::new(cause).into_warning(WarningKind::SetAside)
        });
        let too_soft = self.world.excess_overlap().map(|share| {
            let cap = self.world.settings().substep_cap();
            let advice = match cap < Settings::MAX_SUBSTEPS {
                true => format!("max_substeps = {cap} is too few for the loads: raise it, or shorten time_step"),
                false => format!("max_substeps is at its ceiling of {cap}: shorten time_step, or raise overlap_limit"),
            };
            let percent = 100.0 * share;
            let digits = (1.0 - percent.log10()).ceil() as usize;
            let cause = format!(
                "contacts are too soft: lasting overlaps reached {percent:.digits$}% of a body's width; {advice}"
            );
            SceneError::new(cause).into_warning(WarningKind::TooSoft)
        });
        self.warnings.iter().cloned().chain(lost).chain(too_soft).chain(self.starved_emitters()).collect()
    }

    /// One warning for all the classes of an entry.
    fn starved_emitters(&self) -> Vec<Warning> {
        let emitters: Vec<_> = self.script.emitters.iter().zip(&self.script.patterns).collect();
        let (time, time_step) = (self.world.time(), self.world.settings().time_step());
        let starved = |classes: &[(&Pour, &BodyDefinition)]| {
            let total = |count: &dyn Fn(&Pour) -> u64| {
                let each =
                    classes.iter().map(|(pour, body)| DVec2::new(1.0, pour.mean_mass(body)) * count(pour) as f64);
                each.sum::<DVec2>()
            };
            let (made, due) = (total(&|pour| pour.made), total(&|pour| pour.due_by(time)));
            let overdue = total(&|pour| pour.due_by(time - GRACE_STEPS * time_step).saturating_sub(pour.made));
            let cause = format!(
                "an emitter has delivered {} of the {} bodies that were due, about {:.3e} of {:.3e} kg: the rest found no room; \
                 widen its region, or give the bodies a `linear_velocity` that carries them out of it",
                made.x, due.x, made.y, due.y
            );
            let key = classes[0].1.entry.0.map(|entry| format!("bodies[{entry}].emit"));
            (overdue.y > SHORTFALL * due.y)
                .then(|| SceneError { key, ..SceneError::new(cause) }.into_warning(WarningKind::StarvedEmitter))
        };
        emitters
            .chunk_by(|one, next| one.1.entry.0.is_some() && one.1.entry.0 == next.1.entry.0)
            .filter_map(starved)
            .collect()
    }
}
