//! Wind, water and blasts come and go.

use super::{Backend, World};
use crate::model::{Field, FieldKind, Result, validate};

impl World {
    /// Those that act or have yet to. One that has stopped or gone off is no longer among them.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Adds a field from the next step on.
    pub fn add_field(&mut self, field: Field) -> Result<()> {
        self.set_fields(self.fields.clone().into_iter().chain([field]))
    }

    /// Replaces the fields from the next step on. Those that come, go or change wake the bodies that they reach.
    pub fn set_fields(&mut self, fields: impl IntoIterator<Item = Field>) -> Result<()> {
        let fields = validate::at_most("fields", fields.into_iter(), Field::MAX_FIELDS)?;
        fields.iter().try_for_each(Field::validate)?;
        let (old, [last, _]) = (std::mem::replace(&mut self.fields, fields), self.middles());
        let changed = [(&old, &self.fields), (&self.fields, &old)].map(|(own, others)| {
            let count = |fields: &[Field], field: &Field| fields.iter().filter(|&other| other == field).count();
            own.iter().filter(move |field| field.acts_at(last) && count(own, field) > count(others, field))
        });
        changed.into_iter().flatten().for_each(|field| self.backend.disturb(field, self.settings.up()));
        Ok(())
    }

    /// The times halfway through the last step and the next, s.
    fn middles(&self) -> [f64; 2] {
        [-0.5, 0.5].map(|steps| self.time() + steps * self.settings.time_step())
    }

    /// Before a step: sets off the blasts that are due, and tells the back end what acts.
    pub(super) fn follow_fields(&mut self) {
        let ([last, next], up) = (self.middles(), self.settings.up());
        self.fields.retain(|field| {
            let goes_off = field.kind == FieldKind::Blast && field.times[0] < next;
            if goes_off || field.acts_at(last) != field.acts_at(next) {
                self.backend.disturb(field, up);
            }
            !goes_off && next <= field.times[1]
        });
        let mut acting: Vec<_> = self.fields.iter().filter(|field| field.acts_at(next)).cloned().collect();
        // Each water acts on what the lower ones have left dry, and so does wind.
        let top = |field: &Field| if field.kind == FieldKind::Water { field.level } else { f64::INFINITY };
        acting.sort_by(|one, other| top(one).total_cmp(&top(other)));
        match &mut self.backend {
            Backend::Gpu(world) => world.set_fields(&acting, up),
            Backend::Cpu(world) => world.fields = acting,
        }
    }
}
