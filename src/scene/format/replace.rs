//! Values that replace those of a scene's file.

use std::str::FromStr;

use serde::Deserialize;
use toml::{Table, Value};

use super::file::File;
use super::syntax::{Syntax, worded};
use crate::scene::error::{SceneError, brief, suggestion};

/// A value for one key of a scene, in place of the file's.
///
/// A key is a path such as `settings.substeps`, `bodies.crate.friction` or `pairs.0.adhesion`. An entry of a list goes by
/// its `name`, or by its index from 0. A value is written as in TOML, and a word needs no quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    key: String,
    value: String,
}

impl Replacement {
    /// Nothing is checked until a scene takes it.
    pub fn new(key: impl Into<String>, value: impl ToString) -> Self {
        Self { key: key.into(), value: value.to_string() }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> SceneError {
        SceneError {
            key: Some(brief(&self.key)),
            ..SceneError::new(format!("cannot be set to {}: {cause}", brief(&self.value)))
        }
    }
}

/// From `KEY=VALUE`.
impl FromStr for Replacement {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        let parts = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
        let (key, value) = parts.ok_or_else(|| SceneError::new("must be KEY=VALUE, such as settings.substeps=8"))?;
        Ok(Self::new(key.trim(), value.trim()))
    }
}

/// A key has no more parts than this.
const MOST_PARTS: usize = 32;

/// The first part of a key, and the rest. A part ends at a dot or a bracket.
fn split(key: &str) -> (&str, &str) {
    let (first, rest) = key.split_at(key.find(['.', '[', ']']).unwrap_or(key.len()));
    (first, rest.trim_start_matches(['.', '[', ']']))
}

/// What follows a name in a key. The name may have dots of its own.
fn after<'a>(name: &str, key: &'a str) -> Option<&'a str> {
    key.strip_prefix(name).filter(|rest| split(rest).0.is_empty()).map(|rest| split(rest).1)
}

/// `path` leads to `place`, and is written as errors write it. Each path that is set is added to `paths`.
fn set(place: &mut Value, path: String, key: &str, value: &Value, paths: &mut Vec<String>) -> Result<(), String> {
    let (first, rest) = split(key);
    match place {
        _ if key.is_empty() => {
            *place = value.clone();
            paths.push(path);
            Ok(())
        }
        Value::Table(table) => {
            let is_list = matches!(first, "bodies" | "joints" | "robots" | "pairs" | "motion" | "parts");
            let inner =
                table.entry(first).or_insert(if is_list { Value::Array(Vec::new()) } else { Table::new().into() });
            set(inner, format!("{path}.{first}"), rest, value, paths)
        }
        Value::Array(list) => {
            let names: Vec<_> = list.iter().map(|entry| entry.get("name").and_then(Value::as_str)).collect();
            let mut chosen: Vec<_> =
                (0..list.len()).filter_map(|index| Some((index, after(names[index]?, key)?))).collect();
            let shortest = chosen.iter().map(|entry| entry.1.len()).min();
            chosen.retain(|entry| Some(entry.1.len()) == shortest);
            match first.parse::<usize>() {
                _ if !chosen.is_empty() => {}
                Ok(index) if index < list.len() => chosen.push((index, rest)),
                Ok(_) => return Err(format!("`{}` has {} entries, counted from 0", &path[1..], list.len())),
                Err(_) => {
                    let known = || names.iter().copied().flatten();
                    let advice = if known().next().is_some() {
                        suggestion(first, known())
                    } else {
                        "give an index from 0".into()
                    };
                    return Err(format!(
                        "no entry of `{}` has the name {:?}; {}",
                        &path[1..],
                        brief(first),
                        brief(&advice)
                    ));
                }
            }
            chosen
                .into_iter()
                .try_for_each(|(index, rest)| set(&mut list[index], format!("{path}[{index}]"), rest, value, paths))
        }
        _ => Err(format!("`{}` is a single value, with no keys", &path[1..])),
    }
}

/// TOML has no null, which in a scene means the same as no key.
fn drop_nulls(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Object(table) => {
            table.retain(|_, inner| !inner.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        serde_json::Value::Array(list) => list.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The file's keys with the replacements, and the paths of those.
pub(in crate::scene) fn replaced(
    text: &str,
    syntax: Syntax,
    replacements: &[Replacement],
) -> Result<(File, Vec<String>), SceneError> {
    let mut whole: Value = match syntax {
        Syntax::Toml => syntax.read(text)?,
        Syntax::Json => {
            let mut whole = syntax.read(text)?;
            drop_nulls(&mut whole);
            Value::deserialize(whole).map_err(|error| SceneError::new(format!("cannot have keys set: {error}")))?
        }
    };
    let (mut file, mut paths) = (File::default(), Vec::new());
    for replacement @ Replacement { key, value } in replacements {
        if key.matches(['.', '[']).count() >= MOST_PARTS || split(key).0.is_empty() {
            return Err(replacement.fault("it is no key of a scene"));
        }
        let value = value.parse().unwrap_or_else(|_| Value::String(value.clone()));
        set(&mut whole, String::new(), key, &value, &mut paths).map_err(|cause| replacement.fault(cause))?;
        file = File::deserialize(whole.clone()).map_err(|error| replacement.fault(worded(error.message())))?;
    }
    Ok((file, paths.into_iter().map(|path| path[1..].to_owned()).collect()))
}

/// The file's line does not hold a value that was set.
pub(in crate::scene) fn blame(error: SceneError, paths: &[String]) -> SceneError {
    let is_within = |key: &str, outer: &str| after(outer, key).is_some();
    if paths.iter().any(|path| error.key.as_deref().is_some_and(|key| is_within(key, path))) {
        return SceneError { line: None, cause: format!("as it was set, {}", error.cause), ..error };
    }
    error
}
