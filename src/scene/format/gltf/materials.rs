//! The base colours and textures of a glTF file.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::accessor::{DataType, Dimensions};
use gltf::{Material, Semantic};
use image::ImageFormat;

use super::container::{Container, Fetch, resolve};
use super::damaged;
use crate::Primitive;
use crate::scene::error::SceneError;

/// Of triangles that have no material.
pub const PLAIN: [f32; 3] = [0.6; 3];

/// Those for its base colour's texture, if it has both.
pub fn texture_coordinates(
    file: &Container,
    primitive: &gltf::Primitive<'_>,
) -> Result<Option<Vec<[f32; 2]>>, SceneError> {
    let Some(texture) = primitive.material().pbr_metallic_roughness().base_color_texture() else { return Ok(None) };
    let transform = texture.texture_transform();
    let set = transform.as_ref().and_then(|transform| transform.tex_coord()).unwrap_or(texture.tex_coord());
    let Some(accessor) = primitive.get(&Semantic::TexCoords(set)) else { return Ok(None) };
    file.check(&accessor, Dimensions::Vec2, &[DataType::U8, DataType::U16, DataType::F32])?;
    // The rotation is anticlockwise in a picture whose y runs down.
    let place = transform.map_or(Affine2::IDENTITY, |own| {
        Affine2::from_scale_angle_translation(own.scale().into(), -own.rotation(), own.offset().into())
    });
    let read = primitive.reader(|buffer| file.buffer(&buffer)).read_tex_coords(set);
    Ok(read.map(|all| all.into_f32().map(|own| place.transform_point2(Vec2::from(own)).into()).collect()))
}

/// Each image, once.
#[derive(Default)]
pub struct Materials(HashMap<usize, Arc<[u8]>>);

impl Materials {
    fn image(&mut self, file: &Container, index: usize, fetch: Fetch<'_>) -> Result<Arc<[u8]>, SceneError> {
        if let Some(known) = self.0.get(&index) {
            return Ok(Arc::clone(known));
        }
        let image = &file.document.as_json().images[index];
        let embedded = image.buffer_view.and_then(|view| file.view(&file.document.views().nth(view.value())?));
        let bytes: Arc<[u8]> = match (embedded, &image.uri) {
            (None, Some(uri)) => resolve(uri, fetch)?.into(),
            _ => embedded.unwrap_or_default().into(),
        };
        if !matches!(image::guess_format(&bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
            return Err(damaged(format!("image {index} is neither a PNG nor a JPEG")));
        }
        Ok(Arc::clone(self.0.entry(index).or_insert(bytes)))
    }

    /// With no triangles. It has the material's texture if it `is_mapped`.
    pub fn empty_primitive(
        &mut self,
        file: &Container,
        material: &Material<'_>,
        is_mapped: bool,
        fetch: Fetch<'_>,
    ) -> Result<Primitive, SceneError> {
        let (own, mut primitive) = (material.pbr_metallic_roughness(), Primitive::new(Vec::new(), Vec::new()));
        let ([red, green, blue, _], texture) =
            (own.base_color_factor(), own.base_color_texture().filter(|_| is_mapped));
        primitive.base_colour = material.index().map_or(PLAIN, |_| [red, green, blue]);
        primitive.texture = texture.map(|info| self.image(file, info.texture().source().index(), fetch)).transpose()?;
        Ok(primitive)
    }
}
