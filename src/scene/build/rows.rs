//! The many bodies of an entry with a `table`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::idle_keys::why_idle;
use super::shapes::Maker;
use crate::model::validate;
use crate::scene::error::{KeyFault, SceneError};
use crate::scene::format::body_keys::{BodyKeys, KEYS};
use crate::scene::format::form::Form;
use crate::scene::format::table::Row;
use crate::scene::format::values::Numbers;
use crate::scene::format::{notes, table, text};
use crate::scene::warning::{Warning, WarningKind};
use crate::{BodyDefinition, Shape};

const TWICE: &str = "could make a body for each of two entries";

/// What a scene's tables have given so far.
#[derive(Default)]
pub struct Tables {
    pub warnings: Vec<Warning>,
    /// Those that are the states of an earlier run.
    pub states: Vec<PathBuf>,
    /// By the file's name, the shape's name and the world: the entries that read it so.
    readers: HashMap<(String, Option<String>, Option<u32>), Vec<usize>>,
    /// By file and world: the lines of states that have made a body.
    taken: HashMap<(PathBuf, u32), HashSet<usize>>,
}

/// One entry, as it reads its rows.
struct Entry<'a> {
    /// With the entry's keys.
    base: &'a BodyDefinition,
    /// `None` leaves it to each row.
    form: Option<Form>,
    keys: &'a BodyKeys,
    /// The entries that would take the same rows of states, itself included, in order.
    peers: &'a [usize],
    /// The step of the last row that had one, and the lines and bodies of that step.
    step: Option<f64>,
    last: Vec<(usize, BodyDefinition)>,
    /// The body at each volume that a row has asked for.
    sizes: HashMap<u64, BodyDefinition>,
    /// The first mass of a row of states that needs a volume and has none.
    only_mass: Option<f64>,
    /// The forms whose first row has been looked at for columns that cannot act, and what that found.
    forms: Vec<Option<Form>>,
    idle: Vec<SceneError>,
    is_position_used: bool,
}

fn way_of_reading(keys: &BodyKeys) -> Option<(String, Option<String>, Option<u32>)> {
    Some((keys.table.clone()?, keys.shape.as_ref().map(|name| name.trim().to_lowercase()), keys.world))
}

/// Counts the rows before any body is made, if there are lines enough to pass the limit.
fn check_count(text: &str, first: usize, most: usize) -> Result<(), SceneError> {
    let room = most.saturating_sub(first);
    if text.matches(text::line_end(text)).nth(room).is_none() {
        return Ok(());
    }
    let (mut count, mut step) = (0, None);
    table::read(text, |row| {
        count = if std::mem::replace(&mut step, row.get("step")) == step { count + 1 } else { 1 };
        if count > room { Err(format!("makes more than the limit of {most} bodies")) } else { Ok(()) }
    })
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

    /// A hull, a compound or a clump is scaled to the row's volume. Other shapes have columns for their sizes.
    fn sized_base(&mut self, row: &Row, form: Option<Form>) -> Result<BodyDefinition, String> {
        let is_state = row.get("step").is_some();
        match (row.get("volume"), matches!(form, Some(Form::Hull | Form::Compound | Form::Clump))) {
            (Some(volume), true) => {
                if !self.sizes.contains_key(&volume.to_bits()) {
                    validate::number("volume", volume, 1e-18..=1e18).map_err(|error| error.to_string())?;
                    // A run writes it in single precision.
                    let factor = Some((volume / self.base.volume()).cbrt() as f32);
                    let factor = factor.filter(|factor| (factor - 1.0).abs() > 1e-6).unwrap_or(1.0);
                    let body = self.base.scaled(factor).map_err(|error| error.to_string())?;
                    self.sizes.insert(volume.to_bits(), body);
                }
                Ok(self.sizes[&volume.to_bits()].clone())
            }
            (Some(_), false) if !is_state => {
                Err("has a `volume`, which sizes only a hull, a compound or a clump".into())
            }
            (None, true)
                if is_state && row.get("mass").is_some_and(|mass| *self.only_mass.get_or_insert(mass) != mass) =>
            {
                Err("has another mass than the rows before it, and no `volume` to say whether its size differs".into())
            }
            _ => Ok(self.base.clone()),
        }
    }

    /// Entries of one shape tell their rows apart by the `entry` that made each.
    fn owns(&self, row: &Row) -> Result<bool, String> {
        match row.entry {
            _ if self.peers.len() < 2 => Ok(true),
            Some(entry) if self.peers.binary_search(&entry).is_ok() => Ok(self.base.entry.0 == Some(entry as u32)),
            _ => Err(format!("{TWICE}, as its `entry` is the index of neither")),
        }
    }

    fn body(&mut self, row: &Row, maker: &mut Maker) -> Result<BodyDefinition, String> {
        let form = row.form.or(self.form);
        let mut body = body_of_row(row, self.sized_base(row, form)?, self.keys)?;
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
        let Some(step) = row.get("step") else {
            self.check_columns(row);
            return self.body(row, maker).map(|body| bodies.push(body));
        };
        match self.step.replace(step) {
            Some(before) if before > step => {
                return Err(format!("has step {step} after step {before}; sort the rows by step"));
            }
            Some(before) if before < step => self.last.clear(),
            _ => {}
        }
        if self.wants(row) && self.owns(row)? {
            let body = self.body(row, maker)?;
            self.last.push((row.line, body));
        }
        Ok(())
    }
}

impl Tables {
    /// `entries` have the defaults.
    pub fn new(entries: impl Iterator<Item = (usize, BodyKeys)>) -> Self {
        let mut tables = Self::default();
        for (index, way) in entries.filter_map(|(index, keys)| Some((index, way_of_reading(&keys)?))) {
            tables.readers.entry(way).or_default().push(index);
        }
        tables
    }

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
            peers: way_of_reading(keys).and_then(|way| self.readers.get(&way)).map_or(&[], Vec::as_slice),
            step: None,
            last: Vec::new(),
            sizes: HashMap::new(),
            only_mass: None,
            forms: Vec::new(),
            idle: Vec::new(),
            is_position_used: false,
        };
        check_count(&text, first, maker.most_bodies).map_err(fault)?;
        table::read(&text, |row| entry.take(row, maker, bodies)).map_err(fault)?;

        if let Some(step) = entry.step {
            notes::check_last_step(&maker.source, &path, step).map_err(fault)?;
            let taken = self.taken.entry((path.clone(), base.world())).or_default();
            if let Some(&(line, _)) = entry.last.iter().find(|(line, _)| !taken.insert(*line)) {
                return Err(fault(SceneError::at_line(line, format!("{TWICE}, whose shapes it cannot tell apart"))));
            }
            bodies.extend(entry.last.into_iter().map(|(_, body)| body));
        }
        // Among several, one entry's bodies may all have gone.
        if bodies.len() == first && (entry.step.is_none() || entry.peers.len() < 2) {
            return Err(fault(SceneError::new("has no rows for this entry")));
        }
        for warning in entry.idle.into_iter().map(|error| error.in_file(&path).into_warning(WarningKind::IdleKey)) {
            self.warnings.extend(Some(warning).filter(|warning| !self.warnings.contains(warning)));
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
