//! What the program says, and how it exits, when something goes wrong.

use std::io::{self, Write};
use std::path::Path;

use crate::Error;
use crate::scene::SceneError;
use crate::viewer::ViewerError;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    /// A bad argument or scene.
    pub fn input(message: impl Into<String>) -> Self {
        Self { status: 2, message: message.into() }
    }

    pub fn other(message: impl Into<String>) -> Self {
        Self { status: 1, message: message.into() }
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::other(format!("cannot write {}: {error}", path.display()))
    }

    pub fn report(self) -> u8 {
        tell(format_args!("error: {}", self.message));
        self.status
    }
}

/// Writes a line to standard error, which may be closed.
pub fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(warning: impl std::fmt::Display) {
    tell(format_args!("warning: {warning}"));
}

/// Writes a line to standard output. Unlike `println!`, it does not panic on a closed pipe.
pub fn say(line: impl std::fmt::Display) -> Outcome {
    writeln!(io::stdout(), "{line}").map_err(Failure::writing(Path::new("to standard output")))
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::input(error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidValue { .. } => Self::input(error.to_string()),
            Error::NoAdapter(_) => Self::other(format!("{error}. `jostle run --backend cpu` needs no GPU")),
            _ => Self::other(error.to_string()),
        }
    }
}

impl From<ViewerError> for Failure {
    fn from(error: ViewerError) -> Self {
        match error {
            ViewerError::Scene(error) => error.into(),
            ViewerError::World(error) => error.into(),
            ViewerError::NoDisplay(_) => {
                Self::other(format!("{error}. `jostle render SCENE --steps 120 --out picture.png` needs none"))
            }
            _ => Self::other(error.to_string()),
        }
    }
}
