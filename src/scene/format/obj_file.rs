//! Triangles from the text of an OBJ file.

use glam::{DVec3, Vec3};

use crate::scene::error::{SceneError, brief};

/// The vertices and the faces, each on one line. The rest of a file cannot be a reason to refuse it, unless it holds
/// surfaces too.
fn statements(text: &str) -> Result<String, SceneError> {
    let (mut kept, mut statement) = (String::new(), String::new());
    for line in text.lines().flat_map(|line| line.split('\r')).chain([""]) {
        let line = line.split('#').next().unwrap_or_default().trim();
        statement.push_str(line.trim_end_matches('\\'));
        let keyword = statement.split_whitespace().next();
        // A name may be a Windows folder's, whose backslash continues nothing.
        if line.ends_with('\\') && !matches!(keyword, Some("o" | "g" | "mtllib" | "usemtl")) {
            statement.push(' ');
            continue;
        }
        match keyword {
            Some("v" | "f") => kept.extend([statement.trim_start(), "\n"]),
            Some("surf") => return Err(SceneError::new("has free-form surfaces (`surf`): export it as polygons")),
            Some("call") => return Err(SceneError::new("takes in another file (`call`): export it as one")),
            _ => {}
        }
        statement.clear();
    }
    Ok(kept)
}

pub fn triangles(text: &str) -> Result<Vec<[[f32; 3]; 3]>, SceneError> {
    let statements = statements(text)?;
    let data = obj::ObjData::load_buf(statements.as_bytes()).map_err(|error| {
        use obj::ObjError::{ArgumentListFailure, MalformedFaceGroup, ZeroVertexNumber};
        SceneError::new(match error {
            ArgumentListFailure { line_number, .. }
            | MalformedFaceGroup { line_number, .. }
            | ZeroVertexNumber { line_number } => {
                format!("is damaged at {:?}", brief(statements.lines().nth(line_number).unwrap_or_default()))
            }
            other => format!("is damaged: {other}"),
        })
    })?;

    let (mut triangles, mut cutter) = (Vec::new(), earcut::Earcut::new());
    let faces = data.objects.iter().flat_map(|object| &object.groups).flat_map(|group| &group.polys);
    for (face, statement) in faces.zip(statements.lines().filter(|line| line.starts_with('f'))) {
        let fault = |cause: &str| SceneError::new(format!("is damaged: the face {:?} {cause}", brief(statement)));
        let corners: Option<Vec<_>> = face.0.iter().map(|corner| data.position.get(corner.0).copied()).collect();
        match *corners.ok_or_else(|| fault("names a vertex that is not there"))? {
            [] | [_] | [_, _] => return Err(fault("is cut short")),
            [a, b, c] => triangles.push([a, b, c]),
            ref corners if !corners.as_flattened().iter().all(|part| part.is_finite()) => {
                triangles.push([[f32::NAN; 3]; 3])
            }
            ref corners => triangles.extend(cut(corners, &mut cutter).ok_or_else(|| fault("crosses itself"))?),
        }
    }
    Ok(triangles)
}

/// The triangles of a face that may be concave. `None` if they cannot cover it once, which is so if its edges cross.
fn cut(corners: &[[f32; 3]], cutter: &mut earcut::Earcut<f64>) -> Option<Vec<[[f32; 3]; 3]>> {
    let first = Vec3::from(corners[0]).as_dvec3();
    let points: Vec<_> = corners.iter().map(|&corner| Vec3::from(corner).as_dvec3() - first).collect();
    // Areas are doubled here.
    let fan = || points.windows(2).map(|pair| pair[0].cross(pair[1]));
    let (area, size) = (fan().sum::<DVec3>(), points.iter().map(|point| point.length()).fold(0.0, f64::max));
    let rounding = 1e-6 * size * (size + first.length());
    let Some(normal) = area.try_normalize() else {
        return fan().all(|part| part.length() <= rounding).then(Vec::new);
    };
    let (across, mut indices) = (normal.any_orthonormal_pair(), Vec::<u32>::new());
    cutter.earcut(points.iter().map(|point| [point.dot(across.0), point.dot(across.1)]), &[], &mut indices);
    let cut = || indices.as_chunks::<3>().0.iter().map(|three| three.map(|corner| corner as usize));
    let covered: f64 =
        cut().map(|[a, b, c]| (points[b] - points[a]).cross(points[c] - points[a]).dot(normal).abs()).sum();
    ((covered - area.length()).abs() <= rounding).then(|| cut().map(|three| three.map(|at| corners[at])).collect())
}
