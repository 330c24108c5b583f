//! The triangles and materials of a glTF or GLB file, each where its node puts it.

mod container;
mod materials;

use std::collections::BTreeMap;

use container::Container;
pub use container::Fetch;
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Node, Semantic};
use materials::Materials;
pub use materials::PLAIN;

use crate::scene::error::{SceneError, brief, suggestion};
use crate::{Mesh, Primitive};

fn damaged(what: impl std::fmt::Display) -> SceneError {
    SceneError::new(format!("is damaged: {what}"))
}

fn too_large() -> SceneError {
    SceneError::new(format!(
        "has more than the limit of {} triangles, with every instance counted",
        Mesh::MAX_TRIANGLES
    ))
}

/// Each node of the default scene, or of the one with this name and its children, with its place in the file.
fn placed<'a>(file: &'a Container, name: Option<&str>) -> Result<Vec<(Node<'a>, Affine3A)>, SceneError> {
    let (nodes, mut parents) = (file.document.nodes(), vec![None; file.document.nodes().len()]);
    for (parent, child) in nodes.clone().flat_map(|node| node.children().map(move |child| (node.clone(), child))) {
        if parents[child.index()].replace(parent).is_some() {
            return Err(damaged(format!("node {} has two parents", child.index())));
        }
    }
    let local = |node: &Node<'_>| Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
    let scene = file.document.default_scene().or(file.document.scenes().next());
    let mut roots: Vec<_> = match (name, scene) {
        (Some(name), _) => nodes.clone().filter(|node| node.name() == Some(name)).collect(),
        (None, Some(scene)) => scene.nodes().collect(),
        (None, None) => nodes.clone().filter(|node| parents[node.index()].is_none()).collect(),
    };
    if let Some(name) = name.filter(|_| roots.len() != 1) {
        let advice = suggestion(name, nodes.filter_map(|node| node.name()).take(100));
        return Err(SceneError::new(match roots.len() {
            0 => format!("has no node called {:?}; {advice}", brief(name)),
            count => format!("has {count} nodes called {:?}", brief(name)),
        }));
    }
    let (mut found, mut is_taken) = (Vec::new(), vec![false; parents.len()]);
    for root in roots.drain(..) {
        // A loop of parents is found below.
        let above = std::iter::successors(parents[root.index()].as_ref(), |node| parents[node.index()].as_ref());
        let outer = above.take(parents.len()).fold(Affine3A::IDENTITY, |inner, node| local(node) * inner);
        let mut waiting = vec![(root, outer)];
        while let Some((node, outer)) = waiting.pop() {
            if std::mem::replace(&mut is_taken[node.index()], true) {
                return Err(damaged(format!("node {} is in the scene twice", node.index())));
            }
            let place = outer * local(&node);
            waiting.extend(node.children().map(|child| (child, place)));
            // The format leaves a skinned mesh's place to its joints, so it is taken as it was bound.
            found.push((node.clone(), if node.skin().is_some() { Affine3A::IDENTITY } else { place }));
        }
    }
    Ok(found)
}

/// A node's copies by `EXT_mesh_gpu_instancing`, or else just itself.
fn instances(file: &Container, node: &Node<'_>) -> Result<Vec<Affine3A>, SceneError> {
    let Some(extension) = node.extension_value("EXT_mesh_gpu_instancing") else { return Ok(vec![Affine3A::IDENTITY]) };
    let accessor = |key: &str| {
        let found =
            |index: u64| file.document.accessors().nth(index as usize).ok_or_else(|| damaged("an accessor is missing"));
        extension["attributes"][key].as_u64().map(found).transpose()
    };
    let [shifts, scales] =
        ["TRANSLATION", "SCALE"].map(|key| accessor(key)?.map(|own| file.floats::<3>(own)).transpose());
    let turns = accessor("ROTATION")?.map(|own| file.floats::<4>(own)).transpose()?.unwrap_or_default();
    let (shifts, scales) = (shifts?.unwrap_or_default(), scales?.unwrap_or_default());
    let instance = |index: usize| {
        let [scale, shift] = [(&scales, 1.0), (&shifts, 0.0)]
            .map(|(own, plain)| own.get(index).map_or(Vec3::splat(plain), |&own| own.into()));
        Affine3A::from_scale_rotation_translation(
            scale,
            turns.get(index).map_or(Quat::IDENTITY, |&turn| Quat::from_array(turn)),
            shift,
        )
    };
    Ok((0..shifts.len().max(scales.len()).max(turns.len())).map(instance).collect())
}

fn triangle_count(primitive: &gltf::Primitive<'_>) -> usize {
    let corners = primitive.indices().or(primitive.get(&Semantic::Positions)).map_or(0, |accessor| accessor.count());
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        _ => 0,
    }
}

/// With only the vertices that its triangles use, and no material.
fn read_primitive(file: &Container, primitive: &gltf::Primitive<'_>) -> Result<Primitive, SceneError> {
    let vectors = |semantic: Semantic| primitive.get(&semantic).map(|accessor| file.floats::<3>(accessor)).transpose();
    let (positions, normals) = (vectors(Semantic::Positions)?.unwrap_or_default(), vectors(Semantic::Normals)?);
    let whole = [DataType::U8, DataType::U16, DataType::U32];
    primitive.indices().map(|accessor| file.check(&accessor, Dimensions::Scalar, &whole)).transpose()?;
    let corners: Vec<_> = match primitive.reader(|buffer| file.buffer(&buffer)).read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangle = |index: usize| match primitive.mode() {
        Mode::TriangleStrip => [index, index + 1 + index % 2, index + 2 - index % 2],
        Mode::TriangleFan => [index + 1, index + 2, 0],
        _ => [0, 1, 2].map(|corner| 3 * index + corner),
    };
    let mut used = corners.clone();
    used.sort_unstable();
    used.dedup();
    let kept = |corner: usize| used.partition_point(|&other| other < corners[corner]) as u32;
    let places = materials::texture_coordinates(file, primitive)?;
    fn pick<T: Copy>(all: &[T], used: &[u32]) -> Result<Vec<T>, SceneError> {
        let picked = used.iter().map(|&index| all.get(index as usize).copied()).collect::<Option<_>>();
        picked.ok_or_else(|| damaged("a triangle has a corner that is not there"))
    }
    let triangles = (0..triangle_count(primitive)).map(|index| triangle(index).map(kept));
    let mut read = Primitive::new(pick(&positions, &used)?, triangles.collect());
    read.normals = normals.map(|all| pick(&all, &used)).transpose()?.unwrap_or_default();
    read.texture_coordinates = places.map(|all| pick(&all, &used)).transpose()?.unwrap_or_default();
    Ok(read)
}

/// A mirror image is wound the other way.
pub fn add_placed(all: &mut Primitive, own: &Primitive, place: Affine3A) {
    let (first, turn) = (all.positions.len() as u32, place.matrix3.inverse().transpose());
    let order = if place.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    all.triangles.extend(own.triangles.iter().map(|corners| order.map(|corner| first + corners[corner])));
    all.positions.extend(own.positions.iter().map(|&point| place.transform_point3(point.into()).to_array()));
    all.normals.extend(own.normals.iter().map(|&normal| (turn * Vec3::from(normal)).normalize_or(Vec3::Y).to_array()));
    all.texture_coordinates.extend(&own.texture_coordinates);
}

/// One primitive for each material, with `outer` around the file's own transforms. Points and lines are left out.
pub fn primitives(
    bytes: &[u8],
    node: Option<&str>,
    outer: Affine3A,
    fetch: Fetch<'_>,
) -> Result<Vec<Primitive>, SceneError> {
    let file = Container::new(bytes, fetch)?;
    let (mut places, mut count) = (BTreeMap::<usize, Vec<Affine3A>>::new(), 0usize);
    let meshes: Vec<_> = file.document.meshes().collect();
    let counts: Vec<_> = meshes
        .iter()
        .map(|mesh| mesh.primitives().map(|own| triangle_count(&own)).fold(0, usize::saturating_add))
        .collect();
    for (node, place) in placed(&file, node)? {
        let Some(mesh) = node.mesh().filter(|mesh| counts[mesh.index()] > 0) else { continue };
        let copies = instances(&file, &node)?;
        count = count.saturating_add(counts[mesh.index()].saturating_mul(copies.len()));
        if count > Mesh::MAX_TRIANGLES {
            return Err(too_large());
        }
        places.entry(mesh.index()).or_default().extend(copies.into_iter().map(|copy| outer * place * copy));
    }
    let (mut merged, mut materials) = (BTreeMap::new(), Materials::default());
    for (mesh, places) in places {
        for primitive in meshes[mesh].primitives().filter(|primitive| triangle_count(primitive) > 0) {
            let (own, material) = (read_primitive(&file, &primitive)?, primitive.material());
            let is_mapped = !own.texture_coordinates.is_empty();
            let empty = materials.empty_primitive(&file, &material, is_mapped, fetch)?;
            let all = merged.entry((material.index(), own.normals.is_empty(), is_mapped)).or_insert(empty);
            places.iter().for_each(|&place| add_placed(all, &own, place));
        }
    }
    Ok(merged.into_values().collect())
}
