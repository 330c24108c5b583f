//! Models from glTF, GLB, STL and OBJ files.

use std::path::Path;

use encoding_rs::Encoding;
use glam::Affine3A;

use super::files::Files;
use super::gltf::{self, Fetch};
use super::{obj_file, text};
use crate::scene::error::SceneError;
use crate::{Look, Primitive};

pub type Triangles = Vec<[[f32; 3]; 3]>;

/// Reads the triangles of a glTF, GLB, STL or OBJ file, for [`Shape::mesh`](crate::Shape::mesh) or
/// [`Shape::hull`](crate::Shape::hull).
pub fn read_triangles(path: impl AsRef<Path>) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
    if is_gltf(path.as_ref()) {
        return Ok(read_model(path, None)?.triangles().collect());
    }
    triangles_from(&Files::default(), path.as_ref())
}

/// Reads such a file as a look, whose [triangles](Look::triangles) can make a shape too. Of glTF it takes the base
/// colours and textures, and the default scene or the one `node` of that name with its children.
pub fn read_model(path: impl AsRef<Path>, node: Option<&str>) -> Result<Look, SceneError> {
    let (path, files) = (path.as_ref(), Files::default());
    let mut fetch = |name: &str| {
        let beside = path.with_file_name(name);
        files.read(&beside).map_err(|error| error.in_file(&beside))
    };
    look_from(&files, path, node, Affine3A::IDENTITY, &mut fetch)
}

pub fn is_gltf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["gltf", "glb"].iter().any(|own| extension.eq_ignore_ascii_case(own)))
}

/// `place` goes around the file's own transforms.
pub fn look_from(
    files: &Files,
    path: &Path,
    node: Option<&str>,
    place: Affine3A,
    fetch: Fetch<'_>,
) -> Result<Look, SceneError> {
    let mut read = || {
        let primitives = if is_gltf(path) {
            gltf::primitives(&files.read(path)?, node, place, fetch)?
        } else if node.is_some() {
            return Err(SceneError::new("has no nodes, as only a glTF file has"));
        } else {
            let mut placed = Primitive { base_colour: gltf::PLAIN, ..Primitive::new(Vec::new(), Vec::new()) };
            gltf::add_placed(&mut placed, &Primitive::of_triangles(triangles_from(files, path)?), place);
            vec![placed]
        };
        if primitives.is_empty() {
            return Err(SceneError::new("has no triangles"));
        }
        Look::new(primitives).map_err(|error| SceneError::new(format!("is damaged: its {error}")))
    };
    read().map_err(|error| error.in_file(path))
}

/// Of an STL or OBJ file.
pub fn triangles_from(files: &Files, path: &Path) -> Result<Triangles, SceneError> {
    let read = || {
        let triangles = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "stl" => stl(files.read(path)?)?,
            Some(extension) if extension == "obj" => obj_file::triangles(&text::decode(&files.read(path)?)?.0)?,
            _ => return Err(SceneError::new("a mesh file's name must end in .glb, .gltf, .stl or .obj")),
        };
        if let Some(index) =
            triangles.iter().position(|corners| !corners.as_flattened().iter().all(|part| part.is_finite()))
        {
            return Err(SceneError::new(format!(
                "triangle {} has a coordinate that is not a finite number",
                index + 1
            )));
        }
        if triangles.is_empty() { Err(SceneError::new("has no triangles")) } else { Ok(triangles) }
    };
    read().map_err(|error| error.in_file(path))
}

fn stl(mut bytes: Vec<u8>) -> Result<Triangles, SceneError> {
    let promised = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    let held = bytes.len().saturating_sub(84) / 50;
    // Text has a byte order mark or no zero bytes, and a count of triangles that fits in a file has one.
    let is_binary = |count: &usize| *count == held || (bytes[..84].contains(&0) && Encoding::for_bom(&bytes).is_none());
    let is_padded =
        |count: usize| count < held && bytes[84 + 50 * count..].iter().all(|byte| b"\0 \r\n\x1a\xff".contains(byte));
    match promised.filter(is_binary) {
        // The reader would take what there is in silence.
        Some(count) if count != held && !is_padded(count) => {
            return Err(SceneError::new(format!(
                "is cut short or damaged: its header promises {count} triangles, and it holds {held}; \
                 if it is UTF-16 text with no byte order mark, save it as UTF-8"
            )));
        }
        Some(count) => {
            bytes[..80].fill(0);
            bytes.truncate(84 + 50 * count);
        }
        None => bytes = standard_stl(&text::decode(&bytes)?.0)?.into_bytes(),
    }
    let solids = mesh_loader::stl::from_slice(&bytes).map_err(|error| {
        // The reader ends its message with "(line:column)".
        let message = error.to_string();
        let (cause, place) = message.rsplit_once(" (").unwrap_or((&message, ""));
        let line = place.split(':').next().and_then(|line| line.parse().ok());
        SceneError { line, ..SceneError::new(format!("is cut short or damaged: {cause}")) }
    })?;
    Ok(solids.meshes.iter().flat_map(|solid| solid.vertices.as_chunks().0).copied().collect())
}

/// The same lines without what CAD tools get wrong: capitals, decimal commas, names, normals and missing line breaks.
fn standard_stl(text: &str) -> Result<String, SceneError> {
    const IN_A_FACET: [&str; 4] = ["outer", "vertex", "endloop", "endfacet"];
    let (text, mut standard) = (text.to_ascii_lowercase().replace(',', "."), String::new());
    if !text.trim_start().starts_with("solid") {
        return Err(SceneError::new("is not an STL file: it is not binary STL, and does not begin with `solid`"));
    }
    for line in text.split(text::line_end(&text)).map(str::trim) {
        let kept = match line {
            _ if line.starts_with("solid") => ["solid _", ""],
            _ if line.starts_with("endsolid") => ["endsolid", ""],
            _ if line.starts_with("facet") => ["facet normal 0 0 0", line.find("outer").map_or("", |at| &line[at..])],
            _ if IN_A_FACET.iter().any(|word| line.starts_with(word)) => [line, ""],
            _ => ["", ""],
        };
        standard.extend([kept[0], kept[1], "\n"]);
    }
    // The reader takes a carriage return for a line break, and does not count it.
    let standard = IN_A_FACET.iter().fold(standard, |text, word| text.replace(word, &format!("\r{word}")));
    Ok(standard.replace("endfacet", "endfacet\r"))
}
