//! Finds the line of a key whose value parsed but is wrong, by reading the file again and failing there on purpose.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::SceneError;
use super::syntax::Syntax;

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
        // A key that is missing has no line, so its table's is given.
        let line_at = |length: usize| syntax.read(text, Seek(&self.path[..length])).err()?.line;
        let line = (1..=self.path.len()).rev().find_map(line_at);
        let word = |step: &Step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Index(index) => format!("[{index}]"),
        };
        let key = self.path.iter().map(word).collect::<String>().trim_start_matches('.').to_owned();
        SceneError { line, key: Some(key), ..SceneError::new(self.cause) }
    }
}

struct Seek<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

// Values of other types fail by default, which is what the end of the path must do.
impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("nothing")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let [Step::Key(wanted), rest @ ..] = self.0 else { return Err(A::Error::custom("here")) };
        while let Some(key) = map.next_key::<String>()? {
            if key == *wanted { map.next_value_seed(Seek(rest))? } else { map.next_value::<IgnoredAny>().map(drop)? }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let [Step::Index(wanted), rest @ ..] = self.0 else { return Err(A::Error::custom("here")) };
        for _ in 0..*wanted {
            list.next_element::<IgnoredAny>()?;
        }
        list.next_element_seed(Seek(rest))?;
        while list.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }
}
