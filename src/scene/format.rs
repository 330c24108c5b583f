//! The keys of a scene file, the same in TOML and JSON.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeSeed;

use super::error::{SceneError, suggestion};

/// The newest version of the format that this release reads.
pub const VERSION: u64 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `settings`, `defaults` and `bodies`")]
pub struct File {
    pub version: Option<u64>,
    pub settings: SettingsKeys,
    pub camera: Option<CameraKeys>,
    pub defaults: BodyKeys,
    pub bodies: Vec<BodyKeys>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
pub struct SettingsKeys {
    pub gravity: Option<Numbers<3>>,
    pub time_step: Option<f64>,
    pub substeps: Option<u32>,
    pub sleep: Option<bool>,
    pub restitution_threshold: Option<f32>,
    pub contact_capacity: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `eye` and `target`")]
pub struct CameraKeys {
    pub eye: Numbers<3>,
    pub target: Numbers<3>,
}

/// Declares the keys of a body, each of which `[defaults]` may give.
macro_rules! body_keys {
    ($($key:ident: $kind:ty,)*) => {
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table of a body's keys")]
        pub struct BodyKeys { $(pub $key: Option<$kind>,)* }

        impl BodyKeys {
            pub fn or(&self, defaults: &Self) -> Self {
                Self { $($key: self.$key.as_ref().or(defaults.$key.as_ref()).cloned(),)* }
            }

            pub fn has(&self, key: &str) -> bool {
                $((key == stringify!($key) && self.$key.is_some()))||*
            }
        }
    };
}

body_keys! {
    name: String,
    kind: String,
    shape: String,
    radius: f32,
    half_extents: Numbers<3>,
    position: Numbers<3>,
    rotation: Numbers<4>,
    linear_velocity: Numbers<3>,
    angular_velocity: Numbers<3>,
    density: f32,
    mass: f32,
    friction: f32,
    restitution: f32,
    linear_damping: f32,
    angular_damping: f32,
    gravity_scale: f32,
    surface_velocity: Numbers<3>,
    world: u32,
    groups: u32,
    collides_with: u32,
    grid: GridKeys,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `count` and `spacing`")]
pub struct GridKeys {
    pub count: Numbers<3>,
    pub spacing: Numbers<3>,
    pub jitter: Option<f64>,
    pub seed: Option<u64>,
}

/// A list of exactly `N` numbers. A plain array would let TOML's extra items pass in silence.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Numbers<const N: usize>(pub [f64; N]);

impl<const N: usize> TryFrom<Vec<f64>> for Numbers<N> {
    type Error = String;

    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        list.try_into().map(Self).map_err(|list: Vec<f64>| format!("must be {N} numbers, not {}", list.len()))
    }
}

impl<const N: usize> From<Numbers<N>> for [f32; N] {
    fn from(numbers: Numbers<N>) -> Self {
        numbers.0.map(|number| number as f32)
    }
}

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
            _ => Err(SceneError::new("a scene file's name must end in .toml or .json")),
        }
    }

    /// Runs `seed` over the text. An error has its line and key.
    pub fn read<'a, S: DeserializeSeed<'a>>(self, text: &'a str, seed: S) -> Result<S::Value, SceneError> {
        let mut track = serde_path_to_error::Track::new();
        let outcome = match self {
            Self::Toml => toml::Deserializer::parse(text)
                .and_then(|parser| seed.deserialize(serde_path_to_error::Deserializer::new(parser, &mut track)))
                .map_err(|error| {
                    let line = |span: std::ops::Range<usize>| {
                        1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
                    };
                    (error.span().map(line), error.message().to_owned())
                }),
            Self::Json => {
                let mut parser = serde_json::Deserializer::from_str(text);
                let value = seed.deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track));
                value.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
                    let message = error.to_string();
                    (Some(error.line()), message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).to_owned())
                })
            }
        };
        outcome.map_err(|(line, message)| {
            let key = Some(track.path()).filter(|path| path.iter().len() > 0).map(|path| brief(&path.to_string()));
            SceneError { line, key, ..SceneError::new(plain_words(&message)) }
        })
    }
}

/// Cuts what may be megabytes of a file's text down to a line.
pub fn brief(text: &str) -> String {
    text.char_indices().nth(300).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// Turns serde's words into those of the format.
fn plain_words(message: &str) -> String {
    if let Some((key, known)) =
        message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected "))
    {
        return format!("unknown key `{}`; {}", brief(key), suggestion(key, known.split('`').skip(1).step_by(2)));
    }
    let whole = "expected a whole number that is not negative";
    let words = [
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", whole),
        ("expected u64", whole),
        ("a sequence", "a list"),
        ("field", "key"),
    ];
    words.iter().fold(brief(message), |message, (serde, plain)| message.replace(serde, plain))
}

pub fn parse(text: &str, syntax: Syntax) -> Result<File, SceneError> {
    #[derive(Deserialize)]
    struct VersionOnly {
        version: Option<u64>,
    }
    syntax.read(text, std::marker::PhantomData::<File>).or_else(|error| {
        // A newer file's unknown keys are not mistakes: its version is what the reader must hear of.
        match syntax.read(text, std::marker::PhantomData::<VersionOnly>) {
            Ok(VersionOnly { version: version @ Some(number) }) if number > VERSION => {
                Ok(File { version, ..File::default() })
            }
            _ => Err(error),
        }
    })
}
