//! Triangles from STL and OBJ files.

use std::path::Path;

use super::error::brief;
use super::{SceneError, text};

pub type Triangles = Vec<[[f32; 3]; 3]>;

/// Reads the triangles of an STL file, binary or text, or of an OBJ file, for [`Shape::mesh`](crate::Shape::mesh) or
/// [`Shape::hull`](crate::Shape::hull). Normals, colours and materials are ignored.
pub fn read_triangles(path: impl AsRef<Path>) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
    let path = path.as_ref();
    let read = || {
        let triangles = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "stl" => stl(text::read_bytes(path)?)?,
            Some(extension) if extension == "obj" => obj(&text::decode(text::read_bytes(path)?, true)?)?,
            _ => return Err(SceneError::new("a mesh file's name must end in .stl or .obj")),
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

/// The crates for STL refuse forms that CAD tools write: a binary file that begins with "solid", capitals, several solids.
fn stl(bytes: Vec<u8>) -> Result<Triangles, SceneError> {
    let promised = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    let held = bytes.len().saturating_sub(84) / 50;
    let is_wide_text = bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]);
    // Text has no zero bytes, and a count of triangles that fits in a file has one.
    let Some(count) = promised.filter(|&count| count == held || (bytes[..84].contains(&0) && !is_wide_text)) else {
        return text_stl(&text::decode(bytes, true)?);
    };
    if count != held {
        return Err(SceneError::new(format!(
            "is cut short or damaged: its header promises {count} triangles, and it holds {held}"
        )));
    }
    let corners = |record: &[u8; 50]| {
        [0, 1, 2].map(|corner| [0, 1, 2].map(|axis| f32::from_le_bytes(record.as_chunks().0[3 + 3 * corner + axis])))
    };
    Ok(bytes[84..].as_chunks().0.iter().map(corners).collect())
}

fn text_stl(text: &str) -> Result<Triangles, SceneError> {
    let (mut triangles, mut corners, mut is_open) = (Vec::new(), Vec::new(), false);
    if !text.trim_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case("solid")) {
        return Err(SceneError::new("is not an STL file: it is not binary STL, and does not begin with `solid`"));
    }
    for (line, content) in (1..).zip(text.split(if text.contains('\n') { '\n' } else { '\r' })) {
        let fault = |cause: String| SceneError { line: Some(line), ..SceneError::new(cause) };
        let mut words = content.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("solid") || is("endsolid") {
                // The rest of the line is a name.
                is_open = is("solid");
                break;
            } else if is("vertex") {
                let mut number = || words.next()?.replace(',', ".").parse().ok();
                let [Some(x), Some(y), Some(z)] = [number(), number(), number()] else {
                    return Err(fault(format!("a vertex needs three numbers, not {:?}", brief(content.trim()))));
                };
                corners.push([x, y, z]);
            } else if is("endloop") {
                let three = std::mem::take(&mut corners).try_into();
                triangles.push(three.map_err(|corners: Vec<_>| {
                    fault(format!("a facet has {} vertices, and needs 3", corners.len()))
                })?);
            }
        }
    }
    if is_open || !corners.is_empty() {
        Err(SceneError::new("is cut short: it does not end with `endsolid`"))
    } else {
        Ok(triangles)
    }
}

fn obj(text: &str) -> Result<Triangles, SceneError> {
    // Only vertices and faces matter, and the rest of a file cannot then be a reason to refuse it.
    let mut plain = String::new();
    for line in text.replace("\\\r\n", " ").replace("\\\n", " ").split(['\n', '\r']) {
        let words: Vec<_> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let kept = match words[..] {
            ["v", ..] => &words[..words.len().min(4)],
            ["f", ..] => &words,
            _ => continue,
        };
        kept.iter().for_each(|word| plain.extend([word.split('/').next().unwrap_or_default(), " "]));
        plain.push('\n');
    }
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut plain.as_bytes(), &options, |_| Ok(Default::default()))
        .map_err(|error| SceneError::new(format!("is damaged: {error}")))?;
    let (mut triangles, mut cutter, mut flat, mut cut) =
        (Vec::new(), earcut::Earcut::new(), Vec::new(), Vec::<u32>::new());
    for tobj::Model { mesh, .. } in models {
        let mut corners = mesh.indices.iter().map(|&index| mesh.positions.as_chunks().0[index as usize]);
        let mut arities = mesh.face_arities.iter();
        while corners.len() >= 3 {
            let face: Vec<[f32; 3]> =
                corners.by_ref().take(arities.next().map_or(3, |&arity| arity as usize)).collect();
            // A face of more corners may be concave.
            if let [a, b, c] = face[..] {
                triangles.push([a, b, c]);
            } else if !face.as_flattened().iter().all(|part| part.is_finite()) {
                triangles.push([[f32::NAN; 3]; 3]);
            } else {
                let wide: Vec<_> = face.iter().map(|corner| corner.map(f64::from)).collect();
                if face.len() > 3 && earcut::utils3d::project3d_to_2d(&wide, wide.len(), &mut flat) {
                    cutter.earcut(flat.iter().copied(), &[], &mut cut);
                    triangles.extend(
                        cut.as_chunks().0.iter().map(|three: &[u32; 3]| three.map(|corner| face[corner as usize])),
                    );
                }
            }
        }
    }
    Ok(triangles)
}
