//! The assets that geoms name: meshes, height fields and materials. Each is read when a geom first needs it.

use std::cell::OnceCell;
use std::path::PathBuf;

use glam::{Affine3A, DVec3, Vec3};

use super::Reading;
use super::orientation::quaternion;
use crate::model::shape::Integrals;
use crate::scene::format::height_file::heights_from;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::assets::path_of;
use crate::scene::format::robot::inertia::Inertia;
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;
use crate::{Look, Primitive, Shape};

/// What is known of an asset so far.
pub struct Mesh<'a> {
    keys: Keys<'a>,
    model: OnceCell<Outcome<Look>>,
    hull: OnceCell<Outcome<Shape>>,
    inertia: OnceCell<Outcome<Inertia>>,
}

/// What a geom has of a mesh.
#[derive(Default)]
pub struct MeshParts {
    pub model: Option<Look>,
    pub hull: Option<Shape>,
    /// At a density of 1 kg/m³.
    pub inertia: Inertia,
}

/// The sum over the tetrahedra from the surface's centre to each face. MuJoCo's `legacy` rule counts each as solid,
/// whichever way it faces, and takes them a second time from the centre of mass that this gives.
fn inertia_of(model: &Look, is_legacy: bool) -> Inertia {
    let faces = || model.triangles().map(|corners| corners.map(|corner| Vec3::from(corner).as_dvec3()));
    let (area, moment) = faces().fold((0.0, DVec3::ZERO), |(sum, moment), [a, b, c]| {
        let area = (b - a).cross(c - a).length();
        (sum + area, moment + area * (a + b + c) / 3.0)
    });
    let about = |apex: DVec3| {
        Integrals::within(
            faces()
                .map(|corners| corners.map(|corner| corner - apex))
                .map(|[a, b, c]| if is_legacy && a.dot(b.cross(c)) < 0.0 { [a, c, b] } else { [a, b, c] }),
        )
    };
    let Integrals(volume, first, _) = about(moment / area);
    let centre = moment / area + first / volume;
    let Integrals(volume, _, second) = about(centre);
    Inertia { centre, ..Inertia::of_integrals(Integrals(volume, DVec3::ZERO, second)) }
}

fn placing(keys: Keys<'_>) -> Outcome<Affine3A> {
    let scale = keys.vector("scale", DVec3::ONE)?.as_vec3();
    if !scale.to_array().iter().all(|factor| factor.is_normal()) {
        return Err(keys.fault("scale", "must not be zero"));
    }
    let turn = quaternion(keys.numbers("refquat")?.unwrap_or([1.0, 0.0, 0.0, 0.0]));
    let turn = turn.ok_or_else(|| keys.fault("refquat", "must not be zero"))?.as_quat();
    let reference = Affine3A::from_rotation_translation(turn, keys.vector("refpos", DVec3::ZERO)?.as_vec3());
    Ok(Affine3A::from_scale(scale) * reference.inverse())
}

/// From `vertex`, and `face` or else their hull.
fn written_out(keys: Keys<'_>, place: Affine3A) -> Outcome<Look> {
    let (numbers, faces) = (keys.needed("vertex").and(keys.list("vertex"))?, keys.list("face")?);
    let ((points, []), (faces, [])) = (numbers.as_chunks::<3>(), faces.as_chunks::<3>()) else {
        return Err(keys.own.fault("must have its `vertex` and `face` in threes"));
    };
    let points = points.iter().map(|&point| place.transform_point3(DVec3::from(point).as_vec3()).to_array());
    let order = if place.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let primitive = match faces {
        [] => Shape::hull(points).map(|hull| Primitive::of_triangles(hull.triangles())),
        _ => Ok(Primitive::new(points.collect(), faces.iter().map(|face| order.map(|at| face[at] as u32)).collect())),
    };
    primitive.and_then(|own| Look::new([own])).map_err(|error| keys.own.fault(format!("is wrong: its {error}")))
}

impl<'a> Reading<'a, '_> {
    pub(super) fn asset(&mut self, element: &'a Element) -> Outcome {
        let stem = element.text("file").and_then(|file| Some(path_of(file).file_stem()?.to_str()?.to_owned()));
        let name = element.text("name").or(stem.as_deref()).unwrap_or_default();
        match &*element.tag {
            "material" => self.materials.add(name, element, self.classes.layered(element, "material", 0)?),
            "hfield" => super::vocabulary::check(element.keys()).and(self.terrains.add(name, element, element.keys())),
            "mesh" => {
                let (keys, (model, hull, inertia)) = (self.classes.layered(element, "mesh", 0)?, Default::default());
                self.meshes.add(name, element, Mesh { keys, model, hull, inertia })
            }
            _ => Ok(()),
        }
    }

    /// Where an asset's file may be.
    fn places(&self, keys: Keys<'_>, name: &str) -> [PathBuf; 3] {
        let (name, own) = (path_of(name), &keys.own.place.file);
        let name = name.file_name().filter(|_| self.options.strips_paths).map_or(name.clone(), Into::into);
        let (inner, beside) = (path_of(self.options.mesh_folder).join(&name), own.parent().unwrap_or(own));
        [self.assets.folder.join(&inner), beside.join(&inner), beside.join(name)]
    }

    /// Only the parts that a geom needs. One that is only drawn does without a mesh that cannot be read.
    pub(super) fn mesh(
        &mut self,
        geom: Keys<'_>,
        collides: bool,
        weighs: bool,
        is_visible: bool,
    ) -> Outcome<MeshParts> {
        let mesh @ &Mesh { keys, .. } = self.meshes.find(geom, "mesh")?;
        if !(collides || weighs || is_visible) {
            return Ok(MeshParts::default());
        }
        let places = keys.text("file").map(|name| self.places(keys, name));
        let model = mesh.model.get_or_init(|| {
            super::vocabulary::check(keys)?;
            keys.own.children.first().map_or(Ok(()), |plugin| Err(plugin.unsupported()))?;
            let Some(places) = places else { return written_out(keys, placing(keys)?) };
            let path = self.assets.find(&places);
            self.assets.model(&path, placing(keys)?).map_err(|error| keys.fault("file", format!("names {error}")))
        });
        let model = match model.clone() {
            Err(error) if !(collides || weighs) => {
                self.assets.do_without(error);
                return Ok(MeshParts::default());
            }
            model => model?,
        };
        let hull = || {
            let hull = match keys.number("maxhullvert", -1.0)? {
                most @ 4.0..=255.0 => Shape::simplified_hull(model.triangles().flatten(), most as u32),
                _ => Shape::hull(model.triangles().flatten()),
            };
            hull.map_err(|error| keys.own.fault(format!("is no solid: its {error}")))
        };
        let hull = || mesh.hull.get_or_init(hull).clone();
        let weigh = || match keys.text("inertia").unwrap_or("legacy") {
            "convex" => Ok(Inertia::of_shape(&hull()?)),
            rule @ ("legacy" | "exact") => Some(inertia_of(&model, rule == "legacy"))
                .filter(|inertia| inertia.mass > 0.0)
                .ok_or_else(|| keys.own.fault("holds no volume to weigh, or is wound inside out")),
            _ => Err(keys.unsupported("inertia")),
        };
        let inertia = if weighs { mesh.inertia.get_or_init(weigh).clone()? } else { Inertia::default() };
        Ok(MeshParts { hull: collides.then(hull).transpose()?, inertia, model: Some(model.clone()) })
    }

    /// MuJoCo stretches the heights to run from 0 to 1. The first row is that furthest along y.
    pub(super) fn terrain(&mut self, geom: Keys<'_>) -> Outcome<Shape> {
        let keys = *self.terrains.find(geom, "hfield")?;
        let [x, y, height, _] = keys.numbers("size")?.ok_or_else(|| keys.fault("size", "is missing"))?;
        let (mut values, columns) = if let Some(name) = keys.text("file") {
            let path = self.assets.find(&self.places(keys, name));
            let path = self.assets.take(&path);
            heights_from(self.assets.files, &path).map_err(|error| keys.fault("file", format!("names {error}")))?
        } else {
            let (values, columns) = (keys.list("elevation")?, keys.amount("ncol", 0.0)?);
            match values.len() {
                // It is flat until a program fills it.
                0 => (vec![0.0; 4], 2),
                count if count as f64 == columns * keys.amount("nrow", 0.0)? => {
                    (values.into_iter().map(|value| value as f32).collect(), columns as usize)
                }
                _ => return Err(keys.fault("elevation", "must have `nrow` times `ncol` numbers")),
            }
        };
        let [low, high] = values.iter().fold([f32::MAX, f32::MIN], |[low, high], &own| [low.min(own), high.max(own)]);
        values.iter_mut().for_each(|value| *value = if high > low { (*value - low) / (high - low) } else { 0.0 });
        let shape = Shape::heightfield(values, columns, [2.0 * x, height, 2.0 * y].map(|side| side as f32));
        shape.map_err(|error| keys.own.fault(format!("is wrong: its {error}")))
    }
}
