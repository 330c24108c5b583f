//! Finds the line of a key whose value parsed but is wrong.

use std::collections::HashMap;

use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::Syntax;
use super::text::line_at;
use crate::scene::SceneError;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Key(&'static str),
    Index(usize),
}

/// A wrong value, and the way to it from the top of the file.
#[derive(Debug)]
pub struct Fault {
    pub path: Vec<Step>,
    pub cause: String,
}

impl Fault {
    /// `key` may have several parts, with dots between them.
    pub fn at<const N: usize>(table: [Step; N], key: &'static str, cause: String) -> Self {
        Self { path: table.into_iter().chain(key.split('.').map(Step::Key)).collect(), cause }
    }

    pub fn locate(self, text: &str, syntax: Syntax) -> SceneError {
        let start = match syntax {
            Syntax::Toml => start_in_toml(text, &self.path),
            Syntax::Json => start_in_json(text, &self.path),
        };
        let line = start.map(|start| line_at(text, start));
        let word = |step: &Step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Index(index) => format!("[{index}]"),
        };
        let key = self.path.iter().map(word).collect::<String>().trim_start_matches('.').to_owned();
        SceneError { line, key: Some(key), ..SceneError::new(self.cause) }
    }
}

/// Where the deepest value along the path begins, bytes. A key that is missing has no place, so its table's is given.
fn start_in_toml(text: &str, path: &[Step]) -> Option<usize> {
    let root = DeTable::parse(text).ok()?;
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let deeper = |value: &mut &Spanned<DeValue<'_>>, step: &Step| {
        *value = match *step {
            Step::Key(key) => value.get_ref().get(key),
            Step::Index(index) => value.get_ref().get(index),
        }?;
        Some(value.span().start)
    };
    path.iter().scan(&root, deeper).last()
}

/// The same. Each raw value is a slice of the text.
fn start_in_json(text: &str, path: &[Step]) -> Option<usize> {
    let deeper = |value: &mut &str, step: &Step| {
        let inner: &RawValue = match *step {
            Step::Key(key) => serde_json::from_str::<HashMap<String, _>>(value).ok()?.remove(key),
            Step::Index(index) => serde_json::from_str::<Vec<_>>(value).ok()?.into_iter().nth(index),
        }?;
        *value = inner.get();
        Some(value.as_ptr().addr() - text.as_ptr().addr())
    };
    path.iter().scan(text, deeper).last()
}
