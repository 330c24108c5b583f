//! How a body is drawn. Nothing here affects its motion.

use std::sync::Arc;

use super::{Result, validate};

/// A model that is drawn in place of a body's shape, in the body's axes. Clones share its data.
#[derive(Clone, Debug)]
pub struct Look {
    primitives: Arc<Vec<Primitive>>,
    scale: f32,
}

/// Triangles of one material.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Primitive {
    /// m.
    pub positions: Vec<[f32; 3]>,
    /// One for each position, or none for flat faces.
    pub normals: Vec<[f32; 3]>,
    /// One for each position, from the texture's top left corner, or none. The texture repeats.
    pub texture_coordinates: Vec<[f32; 2]>,
    /// Indices of positions, anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Linear RGB, from 0 to 1. It multiplies the texture.
    pub base_colour: [f32; 3],
    /// The bytes of a PNG or JPEG file.
    pub texture: Option<Arc<[u8]>>,
}

impl Primitive {
    /// White, with flat faces and no texture.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        let (normals, texture_coordinates) = Default::default();
        Self { positions, normals, texture_coordinates, triangles, base_colour: [1.0; 3], texture: None }
    }

    /// Likewise, from each triangle's own corners, m.
    pub fn of_triangles(triangles: Vec<[[f32; 3]; 3]>) -> Self {
        let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
        Self::new(triangles.into_flattened(), indices.collect())
    }

    fn validate(&self) -> Result<()> {
        let count = self.positions.len();
        let problem = if self.triangles.as_flattened().iter().any(|&corner| corner as usize >= count) {
            "has a triangle with a corner that is not there"
        } else if ![0, count].contains(&self.normals.len()) {
            "must have a normal for each position, or none"
        } else if self.texture_coordinates.len() != count
            && (self.texture.is_some() || !self.texture_coordinates.is_empty())
        {
            "must have texture coordinates for each position"
        } else {
            let vectors = [self.positions.as_flattened(), self.normals.as_flattened(), &self.base_colour];
            if vectors
                .into_iter()
                .chain([self.texture_coordinates.as_flattened()])
                .flatten()
                .all(|part| part.is_finite())
            {
                return Ok(());
            }
            "has a number that is not finite"
        };
        Err(validate::invalid("look", problem))
    }
}

impl std::fmt::Debug for Primitive {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Primitive({} triangles)", self.triangles.len())
    }
}

impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        self.scale == other.scale && (self.address() == other.address() || self.primitives == other.primitives)
    }
}

impl Look {
    /// For a body that is not to be seen: a speck, which all such bodies share.
    pub(crate) fn nothing() -> Option<Self> {
        let speck =
            || Look::new([Primitive::of_triangles(vec![glam::Vec3::AXES.map(|axis| (1e-6 * axis).into())])]).ok();
        static SPECK: std::sync::OnceLock<Option<Look>> = std::sync::OnceLock::new();
        SPECK.get_or_init(speck).clone()
    }

    /// From at least one triangle. `scene::read_model` makes one from a file.
    pub fn new(primitives: impl IntoIterator<Item = Primitive>) -> Result<Self> {
        let primitives: Vec<_> = primitives.into_iter().filter(|primitive| !primitive.triangles.is_empty()).collect();
        primitives.iter().try_for_each(Primitive::validate)?;
        if primitives.is_empty() {
            return Err(validate::invalid("look", "must have a triangle"));
        }
        Ok(Self { primitives: Arc::new(primitives), scale: 1.0 })
    }

    /// Its parts, before its [scale](Self::scale).
    pub fn primitives(&self) -> &[Primitive] {
        &self.primitives
    }

    /// The factor on its positions.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The same data, drawn `factor` times as large.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        Self { scale: self.scale * factor, ..self.clone() }
    }

    /// Every triangle's corners, at its scale, m.
    pub fn triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.primitives.iter().flat_map(|primitive| {
            let at = |corner: u32| primitive.positions[corner as usize].map(|part| part * self.scale);
            primitive.triangles.iter().map(move |corners| corners.map(at))
        })
    }

    /// Names the data that its clones share, for as long as one of them is held.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.primitives).addr()
    }
}
