//! From the keys of a shape to the shape and its look.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3};

use super::robot::Library;
use crate::model::validate;
use crate::scene::error::{KeyFault, SceneError, choose, key_fault};
use crate::scene::format::body_keys::BodyKeys;
use crate::scene::format::file::apply;
use crate::scene::format::files::Files;
use crate::scene::format::form::{FORMS, Form};
use crate::scene::format::height_file::heights_from;
use crate::scene::format::inner_keys::{LookKeys, LookValue};
use crate::scene::format::mesh_file::{is_gltf, look_from, triangles_from};
use crate::scene::format::table::Row;
use crate::scene::format::values::Scale;
use crate::scene::format::{table, text};
use crate::{Compound, Look, Part, Result, Shape, Up};

/// Compounds lie no deeper in each other than this.
const NESTING_LIMIT: u32 = 8;

/// Asked from time to time while a fill is made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interruption(pub Option<fn() -> bool>);

impl Interruption {
    pub fn goes_on(self) -> bool {
        !self.0.is_some_and(|is_interrupted| is_interrupted())
    }
}

/// Makes shapes, and each that has data, and each look, only once.
pub struct Maker {
    pub folder: PathBuf,
    pub source: Files,
    pub interruption: Interruption,
    pub most_bodies: usize,
    pub up: Up,
    made: HashMap<String, Shape>,
    looks: HashMap<String, Look>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    pub robots: Library,
}

/// The entry's form, if it names one. A default may be meant for other shapes; a body's own key cannot be.
pub fn form_of(own: &BodyKeys, keys: &BodyKeys) -> Result<Option<Form>, KeyFault> {
    let Some(name) = keys.shape.as_deref() else { return Ok(None) };
    let (form, _) = choose("shape", name, &FORMS)?;
    match own.given().map(|key| key.name).find(|key| form.ignores(key)) {
        Some(stray) => Err((stray, format!("does not apply to a {}", name.trim()))),
        None => Ok(Some(form)),
    }
}

fn scale_of(scale: Option<Scale>) -> Result<Vec3, KeyFault> {
    let scale = match scale.unwrap_or(Scale::Even(1.0)) {
        Scale::Even(factor) => Vec3::splat(factor),
        Scale::ByAxis(factors) => Vec3::from_array(factors.into()),
    };
    let is_usable = scale.to_array().iter().all(|factor| factor.is_normal());
    is_usable.then_some(scale).ok_or_else(|| ("scale", format!("must be finite and not zero, not {scale}")))
}

/// The model that a shape is made from.
fn own_model(keys: &BodyKeys) -> Option<LookKeys> {
    Some(LookKeys { file: keys.file.clone()?, node: keys.node.clone(), scale: keys.scale, ..LookKeys::default() })
}

impl Maker {
    pub fn new(folder: &Path, source: Files) -> Self {
        Self {
            folder: folder.to_owned(),
            source,
            interruption: Interruption::default(),
            most_bodies: crate::World::MAX_BODIES,
            up: Up::Y,
            made: HashMap::new(),
            looks: HashMap::new(),
            files: Vec::new(),
            robots: Library::default(),
        }
    }

    /// A file beside the scene. A scene from Windows may have its slashes the other way.
    pub fn original(&self, name: &str) -> PathBuf {
        let path =
            Some(self.folder.join(name)).filter(|path| self.source.stand_ins.contains_key(path) || path.exists());
        path.unwrap_or_else(|| self.folder.join(name.replace('\\', "/")))
    }

    /// That file or its stand-in, which is noted as read.
    pub fn file(&mut self, name: &str) -> PathBuf {
        let path = self.original(name);
        let path = self.source.stand_ins.get(&path).cloned().unwrap_or(path);
        self.files.extend((self.files.last() != Some(&path)).then(|| path.clone()));
        path
    }

    pub fn shape(&mut self, form: Option<Form>, keys: &BodyKeys, depth: u32) -> Result<Shape, KeyFault> {
        let names = || FORMS.map(|form| form.0).join(", ");
        let form = form.ok_or_else(|| ("shape", format!("is missing: give one of {}", names())))?;
        let missing =
            |key: &'static str| (key, format!("is missing, and a {} needs it", format!("{form:?}").to_lowercase()));
        let (radius, half_height) =
            (keys.radius.ok_or_else(|| missing("radius")), keys.half_height.ok_or_else(|| missing("half_height")));
        match form {
            Form::Sphere => return Ok(Shape::sphere(radius?)),
            Form::Box => return keys.half_extents.map(Shape::cuboid).ok_or_else(|| missing("half_extents")),
            Form::Capsule => return Ok(Shape::capsule(radius?, half_height?)),
            Form::Cylinder => return Ok(Shape::cylinder(radius?, half_height?)),
            Form::Plane => return Ok(Shape::plane()),
            Form::Hull if keys.points.is_some() && keys.file.is_some() => {
                return Err(("file", "cannot be given together with `points`".into()));
            }
            Form::Hull if keys.points.is_none() && keys.file.is_none() => return Err(missing("points")),
            Form::Clump if keys.balls.is_some() && keys.file.is_some() => {
                return Err(("file", "cannot be given together with `balls`".into()));
            }
            Form::Clump if keys.balls.is_none() && keys.file.is_none() => return Err(missing("file")),
            Form::Hull if keys.node.is_some() && keys.file.is_none() => return Err(missing("file")),
            Form::Heightfield if keys.size.is_none() => return Err(missing("size")),
            Form::Mesh | Form::Heightfield if keys.file.is_none() => return Err(missing("file")),
            Form::Compound if keys.parts.is_none() => return Err(missing("parts")),
            _ => {}
        }
        let name = format!(
            "{:?}",
            (
                form,
                &keys.points,
                &keys.file,
                keys.scale,
                keys.simplify,
                &keys.parts,
                &keys.balls,
                keys.longest_edge,
                &keys.node,
                keys.size
            )
        );
        if !self.made.contains_key(&name) {
            let shape = match form {
                Form::Compound => self.compound(keys, depth),
                Form::Clump => self.clump(keys),
                Form::Heightfield => self.heightfield(keys),
                _ => self.hull_or_mesh(form, keys),
            }?;
            self.made.insert(name.clone(), shape);
        }
        Ok(self.made[&name].clone())
    }

    /// A glTF file's y is turned up.
    fn model(&mut self, keys: &LookKeys) -> Result<Look, KeyFault> {
        let name = format!("{keys:?}");
        if !self.looks.contains_key(&name) {
            let (path, files) = (self.file(&keys.file), self.source.clone());
            let rotation = keys.rotation.map_or([0.0, 0.0, 0.0, 1.0], Into::into);
            validate::rotation(rotation).map_err(key_fault)?;
            let turn = if is_gltf(&path) { self.up } else { Up::Y }.rotation();
            let rotation = Quat::from_array(rotation).normalize() * Quat::from_array(turn);
            let position = keys.position.map_or(Vec3::ZERO, |own| Vec3::from_array(own.into()));
            let place = Affine3A::from_scale_rotation_translation(scale_of(keys.scale)?, rotation, position);
            let folder = keys.file.rfind(['/', '\\']).map_or("", |end| &keys.file[..=end]);
            let mut fetch = |name: &str| {
                let beside = self.file(&format!("{folder}{name}"));
                files.read(&beside).map_err(|error| error.in_file(&beside))
            };
            let look = look_from(&files, &path, keys.node.as_deref(), place, &mut fetch);
            self.looks.insert(name.clone(), look.map_err(|error| ("file", error.to_string()))?);
        }
        Ok(self.looks[&name].clone())
    }

    /// The one that is given, or else that of the glTF file which the shape is from.
    pub fn look(&mut self, form: Option<Form>, keys: &BodyKeys) -> Result<Option<Look>, KeyFault> {
        let own = own_model(keys).filter(|_| matches!(form, Some(Form::Hull | Form::Mesh)));
        let asked = match keys.look.clone() {
            None => own.filter(|own| is_gltf(own.file.as_ref())),
            Some(LookValue::File(file)) => {
                own.filter(|own| own.file == file).or(Some(LookKeys { file, ..LookKeys::default() }))
            }
            Some(LookValue::Keys(keys)) => Some(keys),
        };
        asked.map(|keys| self.model(&keys)).transpose().map_err(|(key, cause)| ("look", format!("`{key}` {cause}")))
    }

    fn heightfield(&mut self, keys: &BodyKeys) -> Result<Shape, KeyFault> {
        let path = self.file(keys.file.as_deref().unwrap_or_default());
        let (values, columns) = heights_from(&self.source, &path).map_err(|error| ("file", error.to_string()))?;
        let shape = Shape::heightfield(values, columns, keys.size.map_or([0.0; 3], Into::into));
        shape.map_err(key_fault).map_err(|(key, cause)| match key {
            "size" => (key, cause),
            _ => ("file", format!("{}: its {key} {cause}", path.display())),
        })
    }

    fn hull_or_mesh(&mut self, form: Form, keys: &BodyKeys) -> Result<Shape, KeyFault> {
        let (scale, path) = (scale_of(keys.scale)?, keys.file.as_deref().map(|name| self.file(name)));
        let scaled = |point: [f32; 3]| (Vec3::from(point) * scale).to_array();
        let triangles: Vec<_> = match own_model(keys).zip(path.as_ref()) {
            Some((own, path)) if is_gltf(path) || own.node.is_some() => self.model(&own)?.triangles().collect(),
            Some((_, path)) => {
                let read = triangles_from(&self.source, path).map_err(|error| ("file", error.to_string()))?;
                read.into_iter().map(|corners| corners.map(scaled)).collect()
            }
            None => Vec::new(),
        };
        let points =
            triangles.iter().flatten().copied().chain(keys.points.iter().flatten().map(|&point| scaled(point.into())));
        let shape = match (keys.simplify, keys.longest_edge) {
            (_, Some(longest)) if form == Form::Mesh => Shape::split_mesh(triangles.iter().copied(), longest),
            _ if form == Form::Mesh => Shape::mesh(triangles.iter().copied()),
            (Some(vertices), _) => Shape::simplified_hull(points, vertices),
            (None, _) => Shape::hull(points),
        };
        shape.map_err(key_fault).map_err(|(key, cause)| {
            match path.filter(|_| !matches!(key, "simplify" | "longest_edge")) {
                Some(path) => ("file", format!("{}: its {key} {cause}", path.display())),
                None => (key, cause),
            }
        })
    }

    fn clump(&mut self, keys: &BodyKeys) -> Result<Shape, KeyFault> {
        let scale = match keys.scale.unwrap_or(Scale::Even(1.0)) {
            Scale::Even(factor) if factor > 0.0 && factor.is_finite() => f64::from(factor),
            _ => return Err(("scale", "must be one number above zero for a clump".into())),
        };
        let clump = |balls: &[[f64; 4]]| {
            let scaled = balls.iter().map(|ball| ball.map(|part| (part * scale) as f32));
            Shape::clump(scaled.map(|[x, y, z, radius]| ([x, y, z], radius)))
        };
        let Some(path) = keys.file.as_deref().map(|name| self.file(name)) else {
            let balls: Vec<_> = keys.balls.iter().flatten().map(|ball| ball.0).collect();
            return clump(&balls).map_err(|error| ("balls", error.to_string()));
        };
        let fault = |error: SceneError| ("file", error.in_file(&path).to_string());
        let (bytes, mut balls) = (self.source.read(&path).map_err(fault)?, Vec::new());
        let take = |row: &Row| {
            let ball = row.over(["x", "y", "z", "radius"], [f64::NAN; 4]);
            if ball.iter().any(|part| part.is_nan()) {
                return Err("must have an `x`, a `y`, a `z` and an `r`".into());
            }
            Shape::sphere((ball[3] * scale) as f32).validate().map_err(|error| error.to_string())?;
            balls.push(ball);
            if balls.len() > Compound::MAX_PARTS {
                Err(format!("is past the limit of {} balls", Compound::MAX_PARTS))
            } else {
                Ok(())
            }
        };
        table::read(&text::decode(&bytes).map_err(fault)?.0, take).map_err(fault)?;
        clump(&balls).map_err(|error| fault(SceneError::new(error.to_string())))
    }

    fn compound(&mut self, keys: &BodyKeys, depth: u32) -> Result<Shape, KeyFault> {
        if depth == NESTING_LIMIT {
            return Err(("parts", format!("may lie at most {NESTING_LIMIT} deep")));
        }
        let mut part = |keys: BodyKeys| {
            let shape = self.shape(form_of(&keys, &keys)?, &keys, depth + 1)?;
            let part = apply!(Part::new(shape), keys, position => with_position, rotation => with_rotation);
            Shape::compound([part.clone()]).map_err(key_fault).map(|_| part)
        };
        let listed = keys.parts.iter().flatten().take(Compound::MAX_PARTS + 1).enumerate();
        let parts = listed.map(|(index, keys)| {
            part(keys.clone().into()).map_err(|(key, cause)| ("parts", format!("in part {index}, `{key}` {cause}")))
        });
        Shape::compound(parts.collect::<Result<Vec<_>, _>>()?).map_err(key_fault)
    }
}
