use std::fmt;
use std::path::PathBuf;

use super::error::SceneError;

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A key or a table's column was given where it cannot act.
    IdleKey,
    /// The time step is too long for the bodies' size.
    LongTimeStep,
    /// Bodies are [set aside](crate::BodyStatus::SetAside).
    SetAside,
    /// Contacts have been [too soft](crate::World::excess_overlap) for their loads.
    TooSoft,
    /// An emitter has not found room for the bodies that were due.
    StarvedEmitter,
    /// A part of a robot's file is left out, such as a mesh that is only drawn and cannot be read.
    LeftOut,
}

/// Something that does not stop a run, but may make it other than what was meant. It displays as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The file that gave rise to it, if any did.
    pub file: Option<PathBuf>,
    /// The line, counted from 1, where it is known.
    pub line: Option<usize>,
    /// The key, such as `bodies[2].mass`, where it is known.
    pub key: Option<String>,
    /// What is amiss.
    pub cause: String,
}

impl SceneError {
    pub(super) fn into_warning(self, kind: WarningKind) -> Warning {
        Warning { kind, file: self.file, line: self.line, key: self.key, cause: self.cause }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, key, cause, kind: _ } = self.clone();
        SceneError { file, line, key, cause }.fmt(formatter)
    }
}
