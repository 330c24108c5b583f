//! A glTF file's document and its buffers. The `gltf` crate panics on some damage, which is therefore looked for here first.

use base64::Engine;
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::buffer::{Source, View};
use gltf::{Accessor, Buffer, Document, Gltf};

use super::{damaged, too_large};
use crate::Mesh;
use crate::scene::error::{SceneError, brief};
use crate::scene::format::text;

/// Reads a file by its path from the model's folder.
pub type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, SceneError>;

/// The beginnings of the names of extensions that are followed, or that change nothing of what is taken.
const KNOWN: [&str; 4] = ["EXT_mesh_gpu_instancing", "KHR_texture_transform", "KHR_materials_", "KHR_lights_"];

pub struct Container {
    pub document: Document,
    buffers: Vec<Vec<u8>>,
}

/// The bytes that a URI holds, or those of the file beside the model that it names.
pub fn resolve(uri: &str, fetch: Fetch<'_>) -> Result<Vec<u8>, SceneError> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        let engine = base64::engine::general_purpose::STANDARD_NO_PAD;
        return engine
            .decode(encoded.trim_end_matches('='))
            .map_err(|error| damaged(format!("embedded data: {error}")));
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.contains(':')) {
        let cause = "and only data within it or files beside it are read";
        return Err(SceneError::new(format!("names {:?}, {cause}", brief(uri))));
    }
    fetch(&path).map_err(|error| SceneError::new(format!("needs {error}")))
}

fn parse(bytes: &[u8]) -> Result<Gltf, SceneError> {
    let gltf = if bytes.starts_with(b"glTF") {
        let length =
            bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&length| u32::from_le_bytes(length) as usize);
        let whole = bytes.get(..length).filter(|_| length >= 20);
        let short = || {
            SceneError::new(format!(
                "is cut short or damaged: its header promises {length} bytes, and it has {}",
                bytes.len()
            ))
        };
        Gltf::from_slice_without_validation(whole.ok_or_else(short)?)
    } else {
        Gltf::from_slice_without_validation(text::decode(bytes)?.0.as_bytes())
    };
    gltf.map_err(|error| SceneError::new(format!("is not a glTF 2 file, or is damaged: {error}")))
}

impl Container {
    pub fn new(bytes: &[u8], fetch: Fetch<'_>) -> Result<Self, SceneError> {
        let Gltf { document, mut blob } = parse(bytes)?;
        let mut json = document.into_json();
        if let Some(name) =
            json.extensions_required.drain(..).find(|name| !KNOWN.iter().any(|known| name.starts_with(known)))
        {
            return Err(SceneError::new(format!(
                "needs the extension {}, which is not supported: export it without",
                brief(&name)
            )));
        }
        let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
        if primitives
            .flat_map(|primitive| primitive.attributes.values())
            .any(|index| index.value() >= json.accessors.len())
        {
            return Err(damaged("an accessor is missing"));
        }
        let document = Document::from_json(json).map_err(|error| damaged(brief_error(&error)))?;
        let mut total = 0usize;
        let read = |buffer: Buffer<'_>| {
            total = total.saturating_add(buffer.length());
            if total > 1 << 30 {
                return Err(SceneError::new("has more than the limit of 1 GiB in its buffers"));
            }
            let mut data = match buffer.source() {
                Source::Bin => blob.take().unwrap_or_default(),
                Source::Uri(uri) => resolve(uri, fetch)?,
            };
            if data.len() < buffer.length() {
                return Err(damaged(format!(
                    "buffer {} has {} bytes of {}",
                    buffer.index(),
                    data.len(),
                    buffer.length()
                )));
            }
            data.truncate(buffer.length());
            data.shrink_to_fit();
            Ok(data)
        };
        let buffers = document.buffers().map(read).collect::<Result<_, _>>()?;
        Ok(Self { document, buffers })
    }

    pub fn buffer(&self, buffer: &Buffer<'_>) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(Vec::as_slice)
    }

    pub fn view(&self, view: &View<'_>) -> Option<&[u8]> {
        self.buffer(&view.buffer())?.get(view.offset()..)?.get(..view.length())
    }

    /// Whether an accessor is of the right kind, and lies within its buffers.
    pub fn check(&self, accessor: &Accessor<'_>, dimensions: Dimensions, kinds: &[DataType]) -> Result<(), SceneError> {
        if accessor.count() > 3 * Mesh::MAX_TRIANGLES {
            return Err(too_large());
        }
        let fits = |view: View<'_>, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let room = self.view(&view).and_then(|bytes| bytes.len().checked_sub(offset)?.checked_sub(size));
            stride >= size && count > 0 && room.is_some_and(|room| room / stride >= count - 1)
        };
        let json = self.document.as_json().accessors[accessor.index()].sparse.as_ref();
        let has_whole_indices = json.is_none_or(|sparse| {
            use gltf::json::validation::Checked::Valid;
            matches!(sparse.indices.component_type, Valid(kind) if matches!(kind.0, DataType::U8 | DataType::U16 | DataType::U32))
        });
        let is_sound = accessor.dimensions() == dimensions
            && kinds.contains(&accessor.data_type())
            && accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.count(), accessor.size()))
            && (accessor.view().is_some() || json.is_some())
            && has_whole_indices
            && accessor.sparse().is_none_or(|sparse| {
                let (indices, values) = (sparse.indices(), sparse.values());
                fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                    && fits(values.view(), values.offset(), sparse.count(), accessor.size())
            });
        if is_sound {
            Ok(())
        } else {
            Err(damaged(format!("accessor {} is of the wrong kind, or outside its buffer", accessor.index())))
        }
    }

    /// Vectors of 3 or 4.
    pub fn floats<const N: usize>(&self, accessor: Accessor<'_>) -> Result<Vec<[f32; N]>, SceneError>
    where
        [f32; N]: Item,
    {
        self.check(&accessor, if N == 3 { Dimensions::Vec3 } else { Dimensions::Vec4 }, &[DataType::F32])?;
        Ok(Iter::new(accessor, |buffer| self.buffer(&buffer)).into_iter().flatten().collect())
    }
}

/// A damaged file may have thousands of faults.
fn brief_error(error: &gltf::Error) -> String {
    match error {
        gltf::Error::Validation(faults) => {
            faults.iter().take(1).map(|(path, fault)| format!("{}: {fault}", brief(path.as_str()))).collect()
        }
        other => other.to_string(),
    }
}
