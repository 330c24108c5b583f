//! The lists that keys have as values.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::FrictionRule;
use crate::scene::error::choose;

/// True or false for each of x, y and z.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<bool>")]
#[schemars(with = "[bool; 3]", inline)]
pub struct Switches(pub [bool; 3]);

impl TryFrom<Vec<bool>> for Switches {
    type Error = String;

    fn try_from(list: Vec<bool>) -> Result<Self, String> {
        list.try_into().map(Self).map_err(|list: Vec<bool>| format!("must be 3 of true or false, not {}", list.len()))
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be a number, or a list of 3")]
pub enum Scale {
    Even(f32),
    ByAxis(Numbers<3>),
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

impl<const N: usize> JsonSchema for Numbers<N> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Numbers{N}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": N, "maxItems": N })
    }
}

impl<const N: usize> From<Numbers<N>> for [f64; N] {
    fn from(numbers: Numbers<N>) -> Self {
        numbers.0
    }
}

impl From<Switches> for [bool; 3] {
    fn from(switches: Switches) -> Self {
        switches.0
    }
}

/// sRGB.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline, extend("pattern" = "^#[0-9a-fA-F]{6}$"))]
pub struct Colour([u8; 3]);

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.trim().strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, channels @ ..] =
            number.ok_or("must be # and six hexadecimal digits, such as \"#c04020\"")?.to_be_bytes();
        Ok(Self(channels))
    }
}

impl From<Colour> for [u8; 3] {
    fn from(colour: Colour) -> Self {
        colour.0
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
pub struct Rule(pub FrictionRule);

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        use FrictionRule::{Larger, LargerOrNone, Mean};
        let rules = [("mean", Mean), ("larger", Larger), ("larger_or_none", LargerOrNone)];
        choose("rule", &word, &rules).map(Self).map_err(|fault| fault.1)
    }
}
