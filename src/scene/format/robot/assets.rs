//! Finds and reads the files that a robot's file names, each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Affine3A, DVec3};

use super::Outcome;
use super::description::MOST_TRIANGLES;
use super::inertia::Inertia;
use super::sources::Sources;
use super::xml::{self, Element};
use crate::scene::format::files::Files;
use crate::scene::format::mesh_file::look_from;
use crate::scene::{SceneError, Warning, WarningKind};
use crate::{Look, Primitive, Shape};

pub struct Assets<'a> {
    pub files: &'a Files,
    /// That of the robot's file.
    pub folder: PathBuf,
    pub sources: Sources,
    /// Whether a cube stands for every mesh, so that only the files' names are gathered.
    pub only_lists: bool,
    /// By path, and the bits of its placing.
    models: HashMap<(PathBuf, [u32; 12]), Outcome<Look>>,
    /// Of all those.
    triangles: usize,
    /// By the address of one of those.
    solids: HashMap<usize, Shape>,
    /// The first visual mesh that could not be read, and their number.
    unseen: Option<(SceneError, usize)>,
}

/// A name from Windows may have its slashes the other way.
pub fn path_of(name: &str) -> PathBuf {
    name.trim().replace('\\', "/").into()
}

impl<'a> Assets<'a> {
    pub fn new(files: &'a Files, path: &Path) -> Self {
        let folder = path.parent().unwrap_or(path).to_owned();
        let (sources, models, solids) = Default::default();
        Self { files, folder, sources, only_lists: false, models, triangles: 0, solids, unseen: None }
    }

    /// The first of them that is there, or else the first.
    pub fn find(&mut self, places: &[PathBuf]) -> PathBuf {
        let found =
            places.iter().inspect(|path| self.sources.note(self.files, path)).find(|path| self.files.is_there(path));
        found.or(places.first()).cloned().unwrap_or_default()
    }

    /// Notes that it is read, and gives the file that stands for it.
    pub fn take(&mut self, path: &Path) -> PathBuf {
        self.sources.note(self.files, path);
        // A mesh that is only drawn may be missing, and is then none of the scene's files.
        let own = self.files.stand_in(path).to_owned();
        self.sources.read.extend((self.only_lists || self.files.is_there(path)).then(|| own.clone()));
        own
    }

    pub fn xml(&mut self, path: &Path) -> Outcome<Element> {
        self.take(path);
        xml::read(self.files, path)
    }

    pub fn model(&mut self, path: &Path, place: Affine3A) -> Outcome<Look> {
        let key = (path.to_owned(), place.to_cols_array().map(f32::to_bits));
        if !self.models.contains_key(&key) {
            if self.triangles > MOST_TRIANGLES {
                return Err(SceneError::new(format!("is past the limit of {MOST_TRIANGLES} triangles")).in_file(path));
            }
            let (files, only_lists, own) = (self.files, self.only_lists, self.take(path));
            let mut fetch = |name: &str| {
                let beside = self.take(&path.with_file_name(name));
                files.read(&beside).map_err(|error| error.in_file(&beside))
            };
            let cube = || Look::new([Primitive::of_triangles(Shape::cube(1.0).triangles())]).ok();
            let stand_in = only_lists.then(cube).flatten();
            let model = stand_in.map_or_else(|| look_from(files, &own, None, place, &mut fetch), Ok);
            self.triangles += model.iter().flat_map(Look::primitives).map(|own| own.triangles.len()).sum::<usize>();
            self.models.insert(key.clone(), model);
        }
        self.models[&key].clone()
    }

    /// The convex pieces of what one of its models holds.
    pub fn solid(&mut self, model: &Look) -> crate::Result<Shape> {
        if !self.solids.contains_key(&model.address()) {
            let shape = match Shape::mesh(model.triangles())? {
                Shape::Mesh(mesh) if !self.only_lists => Shape::Compound(mesh.pieces()?),
                other => other,
            };
            self.solids.insert(model.address(), shape);
        }
        Ok(self.solids[&model.address()].clone())
    }

    /// For a mesh that is only drawn.
    pub fn do_without(&mut self, error: SceneError) {
        self.unseen.get_or_insert((error, 0)).1 += 1;
    }

    pub fn warnings(&mut self) -> Option<Warning> {
        let (mut error, count) = self.unseen.take()?;
        error.cause += &match count {
            1 => "; it is not drawn".into(),
            _ => format!("; it is not drawn, nor are {} more", count - 1),
        };
        Some(error.into_warning(WarningKind::LeftOut))
    }
}

/// A hull within 1% of an ellipsoid with these half axes, and the ellipsoid's own inertia at a density of 1 kg/m³.
pub fn ellipsoid(half: DVec3) -> crate::Result<(Shape, Inertia)> {
    let corners = Shape::sphere(1.0).triangles().into_iter().flatten();
    let hull = Shape::simplified_hull(corners.map(|corner| glam::Vec3::from(corner) * half.as_vec3()), 255)?;
    let (volume, [x, y, z]) = (4.0 / 3.0 * std::f64::consts::PI * half.element_product(), (half * half / 5.0).into());
    Ok((hull, Inertia::new(1.0, [y + z, x + z, x + y, 0.0, 0.0, 0.0]) * volume))
}
