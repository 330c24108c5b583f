//! Triangles from STL and OBJ files.

use std::path::Path;

use encoding_rs::Encoding;

use super::files::Files;
use super::text;
use crate::scene::error::{SceneError, brief};

pub type Triangles = Vec<[[f32; 3]; 3]>;

/// Reads the triangles of an STL file, binary or text, or of an OBJ file, for [`Shape::mesh`](crate::Shape::mesh) or
/// [`Shape::hull`](crate::Shape::hull). Normals, colours and materials are ignored.
pub fn read_triangles(path: impl AsRef<Path>) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
    triangles_from(&Files::default(), path.as_ref())
}

pub fn triangles_from(files: &Files, path: &Path) -> Result<Triangles, SceneError> {
    let read = || {
        let triangles = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "stl" => stl(files.read(path)?)?,
            Some(extension) if extension == "obj" => obj(&text::decode(&files.read(path)?)?.0)?,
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

fn stl(mut bytes: Vec<u8>) -> Result<Triangles, SceneError> {
    let promised = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    let held = bytes.len().saturating_sub(84) / 50;
    // Text has a byte order mark or no zero bytes, and a count of triangles that fits in a file has one.
    let is_binary = |count: &usize| *count == held || (bytes[..84].contains(&0) && Encoding::for_bom(&bytes).is_none());
    match promised.filter(is_binary) {
        // The reader would take what there is in silence.
        Some(count) if count != held => {
            return Err(SceneError::new(format!(
                "is cut short or damaged: its header promises {count} triangles, and it holds {held}; \
                 if it is UTF-16 text with no byte order mark, save it as UTF-8"
            )));
        }
        Some(_) => {
            bytes[..80].fill(0);
            bytes.truncate(84 + 50 * held);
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

fn obj(text: &str) -> Result<Triangles, SceneError> {
    // Only vertices and faces matter, and the rest of a file cannot then be a reason to refuse it.
    let is_wanted = |line: &&str| line.strip_prefix(['v', 'f']).is_some_and(|rest| rest.starts_with([' ', '\t']));
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let lines = joined.split(['\n', '\r']).filter_map(|line| line.trim_start().split('#').next());
    let wanted: Vec<_> = lines.filter(is_wanted).collect();
    let data = obj::ObjData::load_buf(wanted.join("\n").as_bytes()).map_err(|error| {
        use obj::ObjError::{ArgumentListFailure, MalformedFaceGroup, ZeroVertexNumber};
        SceneError::new(match error {
            ArgumentListFailure { line_number, .. }
            | MalformedFaceGroup { line_number, .. }
            | ZeroVertexNumber { line_number } => format!("is damaged at {:?}", brief(wanted[line_number])),
            other => format!("is damaged: {other}"),
        })
    })?;

    let (mut triangles, mut cutter) = (Vec::new(), earcut::Earcut::new());
    let faces = data.objects.iter().flat_map(|object| &object.groups).flat_map(|group| &group.polys);
    for face in faces.filter(|face| face.0.len() >= 3) {
        let corners: Option<Vec<_>> = face.0.iter().map(|corner| data.position.get(corner.0).copied()).collect();
        let corners = corners.ok_or_else(|| SceneError::new("is damaged: a face names a vertex that is not there"))?;
        add_face(&corners, &mut cutter, &mut triangles);
    }
    Ok(triangles)
}

/// A face of more than three corners may be concave.
fn add_face(corners: &[[f32; 3]], cutter: &mut earcut::Earcut<f64>, triangles: &mut Triangles) {
    if let [a, b, c] = *corners {
        return triangles.push([a, b, c]);
    }
    if !corners.as_flattened().iter().all(|part| part.is_finite()) {
        return triangles.push([[f32::NAN; 3]; 3]);
    }
    let wide: Vec<_> = corners.iter().map(|corner| corner.map(f64::from)).collect();
    let (mut flat, mut cut) = (Vec::new(), Vec::<u32>::new());
    if earcut::utils3d::project3d_to_2d(&wide, wide.len(), &mut flat) {
        cutter.earcut(flat, &[], &mut cut);
        triangles.extend(cut.as_chunks().0.iter().map(|three: &[u32; 3]| three.map(|corner| corners[corner as usize])));
    }
}
