//! Colours and looks, to and from their saved forms.

use std::collections::HashMap;
use std::sync::Arc;

use super::newest as saved;
use super::{damaged, sparse, value_at};
use crate::model::{BodyDefinition, Look, Primitive, Result};

impl saved::Looks {
    /// Of bodies with their indices, in order.
    pub fn new<'a>(bodies: impl Iterator<Item = (u32, &'a BodyDefinition)>) -> Self {
        let (mut textures, mut models) = (Vec::new(), Vec::new());
        let (mut known_textures, mut known_models) = (HashMap::new(), HashMap::new());
        let mut primitive = |own: &Primitive| {
            let Primitive { positions, normals, texture_coordinates, triangles, base_colour, texture } = own.clone();
            let texture = texture.map(|bytes| {
                *known_textures.entry(bytes.as_ptr().addr()).or_insert_with(|| {
                    textures.push(bytes.to_vec());
                    textures.len() as u32 - 1
                })
            });
            saved::Primitive { positions, normals, texture_coordinates, triangles, base_colour, texture }
        };
        let mut look = |look: &Look| {
            let index = *known_models.entry(look.address()).or_insert_with(|| {
                models.push(look.primitives().iter().map(&mut primitive).collect());
                models.len() as u32 - 1
            });
            (index, look.scale())
        };
        let bodies = sparse(bodies.map(|(index, body)| {
            (index, saved::Appearance { colour: body.colour(), look: body.look().map(&mut look) })
        }));
        Self { textures, models, bodies }
    }

    /// What gives the body with an index its colour and look again.
    pub fn restore(self) -> Result<impl Fn(u32, BodyDefinition) -> Result<BodyDefinition>> {
        let textures: Vec<Arc<[u8]>> = self.textures.into_iter().map(Into::into).collect();
        let primitive =
            |saved::Primitive { positions, normals, texture_coordinates, triangles, base_colour, texture }| {
                let found =
                    |index: u32| textures.get(index as usize).cloned().ok_or_else(|| damaged("a texture is missing"));
                Ok(Primitive {
                    positions,
                    normals,
                    texture_coordinates,
                    triangles,
                    base_colour,
                    texture: texture.map(found).transpose()?,
                })
            };
        let model = |primitives: Vec<_>| Look::new(primitives.into_iter().map(primitive).collect::<Result<Vec<_>>>()?);
        let (models, bodies) = (self.models.into_iter().map(model).collect::<Result<Vec<_>>>()?, self.bodies);
        Ok(move |index: u32, body: BodyDefinition| {
            let saved::Appearance { colour, look } = value_at(&bodies, index);
            let found = |(model, scale): (u32, f32)| {
                Ok(models.get(model as usize).ok_or_else(|| damaged("a look is missing"))?.scaled(scale))
            };
            Ok(BodyDefinition { colour, look: look.map(found).transpose()?, ..body })
        })
    }
}
