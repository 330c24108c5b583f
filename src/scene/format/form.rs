//! The kinds of shape that a file can name, and the keys of each.

use crate::scene::error::choose;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sphere,
    Box,
    Capsule,
    Cylinder,
    Plane,
    Hull,
    Mesh,
    Compound,
    Clump,
    Heightfield,
}

/// In the order of the numbers that a run writes.
pub const FORMS: [(&str, (Form, &[&str])); 10] = [
    ("sphere", (Form::Sphere, &["radius"])),
    ("box", (Form::Box, &["half_extents"])),
    ("capsule", (Form::Capsule, &["radius", "half_height"])),
    ("cylinder", (Form::Cylinder, &["radius", "half_height"])),
    ("hull", (Form::Hull, &["points", "file", "node", "scale", "simplify"])),
    ("compound", (Form::Compound, &["parts"])),
    ("mesh", (Form::Mesh, &["file", "node", "scale", "longest_edge"])),
    ("plane", (Form::Plane, &[])),
    ("clump", (Form::Clump, &["balls", "file", "scale"])),
    ("heightfield", (Form::Heightfield, &["file", "size"])),
];

impl Form {
    /// A table's columns can give all their sizes.
    pub const SIZED_BY_NUMBERS: [Self; 4] = [Self::Sphere, Self::Box, Self::Capsule, Self::Cylinder];

    pub fn is_sized_by_numbers(self) -> bool {
        Self::SIZED_BY_NUMBERS.contains(&self)
    }

    /// Whether the key is one of other shapes only.
    pub fn ignores(self, key: &str) -> bool {
        let forms = || FORMS.iter().filter(|(_, (_, keys))| keys.contains(&key));
        forms().next().is_some() && forms().all(|(_, (form, _))| *form != self)
    }
}

/// From a shape's name, or from its number in a run's output.
pub fn form_named(word: &str) -> Result<Form, String> {
    let numbered = (0..).zip(FORMS).find(|&(number, _)| word.replace(',', ".").parse() == Ok(f64::from(number)));
    numbered
        .map_or_else(|| choose("shape", word, &FORMS), |(_, form)| Ok(form.1))
        .map(|form| form.0)
        .map_err(|fault| fault.1)
}
