//! Reads TOML or JSON into the keys of a scene. The parsers word the errors, and this adds the key that was meant.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::file::{File, VERSION};
use super::text::line_at;
use crate::scene::error::{SceneError, brief, suggestion};

#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    Toml,
    Json,
}

impl Syntax {
    pub fn of(path: &Path) -> Result<Self, SceneError> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "toml" => Ok(Self::Toml),
            Some(extension) if extension == "json" => Ok(Self::Json),
            _ => Err(SceneError::new("a scene file's name must end in .toml, .json, .urdf or .xml")),
        }
    }

    /// An error has its line and key.
    pub fn read<T: DeserializeOwned>(self, text: &str) -> Result<T, SceneError> {
        let mut track = serde_path_to_error::Track::new();
        let outcome = match self {
            Self::Toml => toml::Deserializer::parse(text)
                .and_then(|parser| T::deserialize(serde_path_to_error::Deserializer::new(parser, &mut track)))
                .map_err(|error| (error.span().map(|span| line_at(text, span.start)), error.message().to_owned())),
            Self::Json => {
                let mut parser = serde_json::Deserializer::from_str(text);
                let value = T::deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track));
                value.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
                    let message = error.to_string();
                    (Some(error.line()), message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).to_owned())
                })
            }
        };
        outcome.map_err(|(line, message)| {
            let key = Some(track.path()).filter(|path| path.iter().len() > 0).map(|path| brief(&path.to_string()));
            SceneError { line, key, ..SceneError::new(worded(&message)) }
        })
    }
}

/// From a parser's message.
pub fn worded(message: &str) -> String {
    unknown_key(message).unwrap_or_else(|| brief(message))
}

/// Serde lists every key that it knows, which for a body are thirty.
fn unknown_key(message: &str) -> Option<String> {
    let (key, known) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    Some(format!("unknown key `{}`; {}", brief(key), suggestion(key, known.split('`').skip(1).step_by(2))))
}

pub fn parse(text: &str, syntax: Syntax) -> Result<File, SceneError> {
    #[derive(Deserialize)]
    struct VersionOnly {
        version: Option<u64>,
    }
    syntax.read::<File>(text).or_else(|error| {
        // A newer file's unknown keys are not mistakes: its version is what the reader must hear of.
        match syntax.read(text) {
            Ok(VersionOnly { version: version @ Some(number) }) if number > VERSION => {
                Ok(File { version, ..File::default() })
            }
            _ => Err(error),
        }
    })
}
