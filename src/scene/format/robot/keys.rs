//! An element's attributes as numbers and words.

use glam::DVec3;

use super::Outcome;
use super::xml::{Element, Place};
use crate::scene::error::{SceneError, brief, choose};

/// An element's attributes, over those of the elements that are its defaults.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    /// The most general first.
    pub defaults: &'a [&'a Element],
    pub own: &'a Element,
}

impl<'a> Keys<'a> {
    pub fn layers(self) -> impl DoubleEndedIterator<Item = &'a Element> {
        self.defaults.iter().copied().chain([self.own])
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.layers().rev().find_map(|layer| layer.text(name))
    }

    pub fn name(self) -> String {
        self.own.text("name").unwrap_or_default().into()
    }

    pub fn needed(self, name: &str) -> Outcome<&'a str> {
        self.text(name).ok_or_else(|| self.fault(name, "is missing"))
    }

    /// At the line that gives the attribute, if one does.
    pub fn fault(self, name: &str, cause: impl AsRef<str>) -> SceneError {
        let line_in = |layer: &'a Element| Some((layer, layer.attributes.iter().find(|own| own.name == name)?.line));
        let (layer, line) = self.layers().rev().find_map(line_in).unwrap_or((self.own, self.own.place.line));
        let cause = format!("`{}` of {} {}", brief(name), self.own.title(), cause.as_ref());
        Place { line, ..layer.place.clone() }.fault(cause)
    }

    /// Names the value too.
    pub fn unsupported(self, name: &str) -> SceneError {
        self.fault(name, format!("is {:?}, which is not supported", brief(self.text(name).unwrap_or_default())))
    }

    /// Any number of them. None may be NaN.
    pub fn list(self, name: &str) -> Outcome<Vec<f64>> {
        let number = |word: &str| {
            let hint = if word.contains('$') { "; run xacro on the file first" } else { "" };
            let wrong = || self.fault(name, format!("has {:?}, which is not a number{hint}", brief(word)));
            word.parse().ok().filter(|number: &f64| !number.is_nan()).ok_or_else(wrong)
        };
        self.text(name).unwrap_or_default().split_whitespace().map(number).collect()
    }

    /// From `least` to `N` numbers, over the defaults' and then over `values`. They may be infinite.
    fn overlaid<const N: usize>(self, name: &str, least: usize, mut values: [f64; N]) -> Outcome<[f64; N]> {
        for layer in self.layers().filter(|layer| layer.text(name).is_some_and(|text| !text.trim().is_empty())) {
            let given = layer.keys().list(name)?;
            if !(least..=N).contains(&given.len()) {
                let count = if least < N { format!("at most {N}") } else { N.to_string() };
                let noun = if N == 1 { "number" } else { "numbers" };
                return Err(layer.keys().fault(name, format!("must be {count} {noun}, not {}", given.len())));
            }
            values[..given.len()].copy_from_slice(&given);
        }
        Ok(values)
    }

    fn finite<const N: usize>(self, name: &str, values: [f64; N]) -> Outcome<[f64; N]> {
        let is_finite = values.iter().all(|&value| (value as f32).is_finite());
        if is_finite { Ok(values) } else { Err(self.fault(name, "must be finite")) }
    }

    /// Up to `N`, the rest being as in `default`.
    pub fn some<const N: usize>(self, name: &str, default: [f64; N]) -> Outcome<[f64; N]> {
        self.finite(name, self.overlaid(name, 1, default)?)
    }

    pub fn numbers<const N: usize>(self, name: &str) -> Outcome<Option<[f64; N]>> {
        let values = self.overlaid(name, N, [f64::NAN; N])?;
        if values[0].is_nan() { Ok(None) } else { self.finite(name, values).map(Some) }
    }

    /// `N` that may be infinite, or zeros.
    pub fn bounds<const N: usize>(self, name: &str) -> Outcome<[f64; N]> {
        self.overlaid(name, N, [0.0; N])
    }

    pub fn number(self, name: &str, default: f64) -> Outcome<f64> {
        Ok(self.numbers(name)?.map_or(default, |[number]| number))
    }

    /// One that is not negative.
    pub fn amount(self, name: &str, default: f64) -> Outcome<f64> {
        let amount = self.number(name, default)?;
        if amount < 0.0 { Err(self.fault(name, format!("must not be negative, unlike {amount}"))) } else { Ok(amount) }
    }

    pub fn vector(self, name: &str, default: DVec3) -> Outcome<DVec3> {
        Ok(self.numbers(name)?.map_or(default, DVec3::from))
    }

    /// Of unit length.
    pub fn direction(self, name: &str, default: DVec3) -> Outcome<DVec3> {
        self.vector(name, default)?.try_normalize().ok_or_else(|| self.fault(name, "must not be zero"))
    }

    pub fn word<T: Copy>(self, name: &str, choices: &[(&str, T)], default: T) -> Outcome<T> {
        let Some(word) = self.text(name) else { return Ok(default) };
        choose("value", word, choices).map_err(|fault| self.fault(name, format!("has the {}", fault.1)))
    }

    pub fn flag(self, name: &str, default: bool) -> Outcome<bool> {
        self.word(name, &[("true", true), ("false", false)], default)
    }

    /// `None` for `auto`, or if it is not given.
    pub fn switch(self, name: &str) -> Outcome<Option<bool>> {
        self.word(name, &[("true", Some(true)), ("false", Some(false)), ("auto", None)], None)
    }
}
