use std::fmt;
use std::path::{Path, PathBuf};

/// Why a scene could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneError {
    /// The file, if the scene came from one.
    pub file: Option<PathBuf>,
    /// The line, counted from 1, where it is known.
    pub line: Option<usize>,
    /// The key, such as `bodies[2].radius`, where it is known.
    pub key: Option<String>,
    /// What is wrong.
    pub cause: String,
}

impl SceneError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, key: None, cause: cause.into() }
    }

    pub(super) fn at_line(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { file: self.file.or_else(|| Some(path.to_owned())), ..self }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = [
            self.file.as_ref().map(|file| file.display().to_string()),
            self.line.map(|line| format!("line {line}")),
            self.key.as_ref().map(|key| format!("key {key}")),
        ];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let text = if place.is_empty() { self.cause.clone() } else { format!("{place}: {}", self.cause) };
        // Parts come from the file, and must not reach a terminal as commands.
        text.chars().try_for_each(|c| {
            if c.is_control() { write!(formatter, "{}", c.escape_default()) } else { write!(formatter, "{c}") }
        })
    }
}

impl std::error::Error for SceneError {}

/// "did you mean ...?" if one of `known` is near `word`, and otherwise the whole list.
pub(super) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let word: String = word.to_lowercase().chars().take(64).collect();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&word, name).max(strsim::jaro_winkler(&word, name) - 0.3);
    match known.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other))) {
        Some(nearest) if likeness(nearest) >= 0.5 => format!("did you mean `{nearest}`?"),
        _ => format!("the choices are {}", known.join(", ")),
    }
}

/// Cuts what may be megabytes of a file's text down to a line.
pub(super) fn brief(text: &str) -> String {
    text.char_indices().nth(300).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// A key of one table, and what is wrong with it.
pub(super) type KeyFault = (&'static str, String);

pub(super) fn key_fault(error: crate::Error) -> KeyFault {
    match error {
        crate::Error::InvalidValue { name, problem, .. } => (name, problem),
        other => ("", other.to_string()),
    }
}

/// Looks a word up in any case.
pub(super) fn choose<T: Copy>(key: &'static str, word: &str, choices: &[(&str, T)]) -> Result<T, KeyFault> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word.trim()));
    let unknown = || {
        (key, format!("unknown {key} {:?}; {}", brief(word), suggestion(word, choices.iter().map(|choice| choice.0))))
    };
    found.map(|choice| choice.1).ok_or_else(unknown)
}
