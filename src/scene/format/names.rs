//! The names that entries give to their bodies.

use std::collections::HashMap;
use std::ops::Range;

use crate::scene::error::{brief, suggestion};

/// The bodies of the entries that have each name.
pub type Names<'a> = HashMap<&'a str, Vec<Range<usize>>>;

/// `nobody` says what has no such name.
pub fn unknown_name(name: &str, names: &Names<'_>, nobody: &str) -> String {
    let mut known: Vec<_> = names.keys().copied().collect();
    known.sort_unstable();
    let advice = if known.is_empty() { String::new() } else { format!("; {}", brief(&suggestion(name, known))) };
    format!("{:?} is the name of {nobody}{advice}", brief(name))
}
