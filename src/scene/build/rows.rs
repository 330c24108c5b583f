//! The many bodies of an entry with a `table`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::idle_keys::why_idle;
use super::shapes::Maker;
use crate::scene::error::{KeyFault, SceneError};
use crate::scene::format::body_keys::{BodyKeys, KEYS};
use crate::scene::format::form::Form;
use crate::scene::format::table::Row;
use crate::scene::format::values::Numbers;
use crate::scene::format::{table, text};
use crate::scene::warning::{Warning, WarningKind};
use crate::{BodyDefinition, Shape, World};

/// What a scene's tables have given so far.
#[derive(Default)]
pub struct Tables {
    pub warnings: Vec<Warning>,
    /// Those that are the states of an earlier run.
    pub states: Vec<PathBuf>,
    /// For each entry that took states: the file, its first line, and the world.
    taken: HashSet<(PathBuf, usize, u32)>,
}

/// One entry, as it reads its rows.
struct Entry<'a> {
    /// With the entry's keys.
    base: &'a BodyDefinition,
    /// `None` leaves it to each row.
    form: Option<Form>,
    keys: &'a BodyKeys,
    /// The greatest step so far, its first line, and its bodies.
    last: Option<(f64, usize, Vec<BodyDefinition>)>,
    /// The first line whose step is less than an earlier one's.
    disorder: Option<usize>,
    /// The forms whose first row has been looked at for columns that cannot act, and what that found.
    forms: Vec<Option<Form>>,
    idle: Vec<SceneError>,
    is_position_used: bool,
}

/// The shape that a row's sizes speak of. A capsule has those of a cylinder, and a compound those of a hull: none.
fn form_of_row(row: &Row) -> Form {
    match ["radius", "hx", "hy", "half_height"].map(|name| row.get(name).is_some_and(|size| size != 0.0)) {
        [false, true, ..] => Form::Box,
        [true, _, false, false] => Form::Sphere,
        [true, ..] => Form::Cylinder,
        _ => Form::Hull,
    }
}

fn shape_of_row(row: &Row, form: Option<Form>, keys: &BodyKeys, maker: &mut Maker) -> Result<Shape, KeyFault> {
    let size = |name: &str| row.get(name).map(|size| size as f32);
    let half = row.over(["hx", "hy", "hz"], keys.half_extents.map_or([f64::NAN; 3], |half| half.0));
    let sizes = BodyKeys {
        radius: size("radius").or(keys.radius),
        half_height: size("half_height").or(size("hy")).or(keys.half_height),
        half_extents: Some(Numbers(half)).filter(|_| !half.iter().any(|part| part.is_nan())),
        ..BodyKeys::default()
    };
    maker.shape(form.or(Some(form_of_row(row)).filter(|form| matches!(form, Form::Sphere | Form::Box))), &sizes, 0)
}

impl Entry<'_> {
    /// Whether a row of a run's states is of a dynamic body with the entry's shape.
    fn wants(&self, row: &Row) -> bool {
        let is_alike = |form: Form| match (row.form, form) {
            (Some(own), _) => own == form,
            _ if row.get("hx").is_none() => true,
            (None, Form::Capsule) => form_of_row(row) == Form::Cylinder,
            (None, Form::Compound | Form::Clump) => form_of_row(row) == Form::Hull,
            (None, _) => form_of_row(row) == form,
        };
        row.get("mass") != Some(0.0) && self.form.is_none_or(is_alike)
    }

    fn body(&mut self, row: &Row, maker: &mut Maker) -> Result<BodyDefinition, String> {
        let (mut body, form) = (body_of_row(row, self.base.clone(), self.keys)?, row.form.or(self.form));
        if form.is_none_or(Form::is_sized_by_numbers) {
            let shape = shape_of_row(row, form, self.keys, maker).map_err(|(key, cause)| format!("`{key}` {cause}"))?;
            body = body.with_shape(shape);
        } else if form != self.form {
            return Err("has a `shape` that no columns describe, so the entry must give that shape".into());
        }
        self.is_position_used |= ["x", "y", "z"].iter().any(|name| row.get(name).is_none());
        body.validate().map(|()| body).map_err(|error| error.to_string())
    }

    fn check_columns(&mut self, row: &Row) {
        let form = row.form.or(self.form).or(Some(form_of_row(row)));
        if !self.forms.contains(&form) {
            self.forms.push(form);
            for key in KEYS {
                let column = key.columns.iter().find(|name| row.get(name).is_some_and(|number| number != 0.0));
                if let Some((column, reason)) = column.zip(why_idle(key, self.base, form)) {
                    self.idle
                        .push(SceneError::at_line(row.line, format!("the column `{column}` does nothing: {reason}")));
                }
            }
        }
    }

    fn take(&mut self, row: &Row, maker: &mut Maker, bodies: &mut Vec<BodyDefinition>) -> Result<(), String> {
        if bodies.len() + self.last.as_ref().map_or(0, |last| last.2.len()) > World::MAX_BODIES {
            return Err(format!("makes more than the limit of {} bodies", World::MAX_BODIES));
        }
        let Some(step) = row.get("step") else {
            self.check_columns(row);
            return self.body(row, maker).map(|body| bodies.push(body));
        };
        self.last.take_if(|last| last.0 < step);
        if self.last.get_or_insert_with(|| (step, 0, Vec::new())).0 > step {
            self.disorder.get_or_insert(row.line);
        } else if self.wants(row) {
            let body = self.body(row, maker)?;
            if let Some((_, line, bodies)) = &mut self.last {
                *line = if bodies.is_empty() { row.line } else { *line };
                bodies.push(body);
            }
        }
        Ok(())
    }
}

impl Tables {
    /// Adds an entry's bodies. The result is whether any row left a part of its position to the entry.
    pub fn add(
        &mut self,
        base: &BodyDefinition,
        form: Option<Form>,
        keys: &BodyKeys,
        maker: &mut Maker,
        bodies: &mut Vec<BodyDefinition>,
    ) -> Result<bool, KeyFault> {
        let (path, first) = (maker.file(keys.table.as_deref().unwrap_or_default()), bodies.len());
        let fault = |error: SceneError| ("table", error.in_file(&path).to_string());
        let bytes = maker.source.read(&path).map_err(fault)?;
        let (text, _) = text::decode(&bytes).map_err(fault)?;
        self.states.extend(table::is_states(&text).then(|| path.clone()));
        let mut entry = Entry {
            base,
            form,
            keys,
            last: None,
            disorder: None,
            forms: Vec::new(),
            idle: Vec::new(),
            is_position_used: false,
        };
        let mut doubts = table::read(&text, |row| entry.take(row, maker, bodies)).map_err(fault)?;

        if let Some((step, line, last)) = entry.last.filter(|last| !last.2.is_empty()) {
            bodies.extend(last);
            let cause = format!("is out of the order of steps; all rows of the greatest step, {step}, are taken");
            doubts.extend(entry.disorder.map(|line| SceneError::at_line(line, cause)));
            if !self.taken.insert((path.clone(), line, base.world())) {
                doubts.push(SceneError::at_line(
                    line,
                    "makes a body for each of two entries, whose shapes it cannot tell apart",
                ));
            }
        }
        if bodies.len() == first {
            return Err(fault(SceneError::new("has no rows for this entry")));
        }
        for (found, kind) in [(doubts, WarningKind::DoubtfulTable), (entry.idle, WarningKind::IdleKey)] {
            for warning in found.into_iter().map(|error| error.in_file(&path).into_warning(kind)) {
                self.warnings.extend(Some(warning).filter(|warning| !self.warnings.contains(warning)));
            }
        }
        Ok(entry.is_position_used)
    }
}

fn body_of_row(row: &Row, mut body: BodyDefinition, keys: &BodyKeys) -> Result<BodyDefinition, String> {
    if row.get("mass").is_some() && row.get("density").is_some() {
        return Err("has both a `mass` and a `density`; leave one of them empty".into());
    }
    if let Some(world) = row.get("world").filter(|_| keys.world.is_none()) {
        if f64::from(world as u32) != world {
            return Err(format!("`world` must be a whole number from 0 to {}, not {world}", u32::MAX));
        }
        body = body.with_world(world as u32);
    }
    Ok(keys.apply_row(row, body))
}
