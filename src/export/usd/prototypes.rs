//! What an instancer's bodies are copies of: a shape or a look, with a colour and a name.

use std::collections::HashMap;
use std::io::{self, Write};

use super::materials::Materials;
use super::text::{identifier, list, quoted, tuple};
use crate::export::frame::Row;
use crate::{Look, Primitive, Shape};

/// A plane is shown as a square that reaches this far, m.
const PLANE_REACH: f32 = 100.0;

#[derive(Debug)]
enum Model {
    Shape(Shape),
    Look(Look),
}

#[derive(Debug)]
struct Prototype {
    model: Model,
    /// sRGB.
    colour: Option<[u8; 3]>,
    name: Option<String>,
}

/// The kind of shape, or none for a look; its data's address or its proportions; its colour; and its name's number.
type Key = (Option<u8>, usize, Option<[u8; 3]>, Option<usize>);

#[derive(Debug, Default)]
pub struct Prototypes {
    all: Vec<Prototype>,
    known: HashMap<Key, usize>,
    names: HashMap<String, usize>,
}

impl Prototypes {
    /// The index of a body's prototype, and the scale on it.
    pub fn of(&mut self, row: &Row<'_>, name: Option<&str>) -> (usize, [f32; 3]) {
        let (model, scale, variety) = match (row.body.look(), row.body.shape()) {
            (Some(look), _) => (Model::Look(look.clone()), [look.scale(); 3], look.address()),
            (_, &Shape::Sphere { radius }) => (Model::Shape(Shape::sphere(1.0)), [radius; 3], 0),
            (_, &Shape::Box { half_extents }) => (Model::Shape(Shape::cube(1.0)), half_extents, 0),
            (_, &Shape::Cylinder { radius, half_height }) => {
                (Model::Shape(Shape::cylinder(1.0, 1.0)), [radius, half_height, radius], 0)
            }
            (_, &Shape::Capsule { radius, half_height }) => {
                let ratio = half_height / radius;
                (Model::Shape(Shape::capsule(1.0, ratio)), [radius; 3], (1e3 * ratio).round() as usize)
            }
            (_, other) => (Model::Shape(other.clone()), [1.0; 3], other.address().unwrap_or(0)),
        };
        let (kind, colour) = (row.body.look().is_none().then(|| row.shape_number()), row.body.colour());
        let key = (kind, variety, colour, name.map(|name| self.number_of(name)));
        let add = || {
            self.all.push(Prototype { model, colour, name: name.map(str::to_owned) });
            self.all.len() - 1
        };
        (*self.known.entry(key).or_insert_with(add), scale)
    }

    fn number_of(&mut self, name: &str) -> usize {
        let next = self.names.len();
        self.names.get(name).copied().unwrap_or_else(|| *self.names.entry(name.to_owned()).or_insert(next))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those of their prims. The index at the end keeps them apart.
    pub fn identifiers(&self) -> impl Iterator<Item = String> {
        self.all.iter().enumerate().map(|(index, prototype)| match &prototype.name {
            Some(name) => format!("{}_{index}", identifier(name)),
            None => format!("Shape{index}"),
        })
    }

    pub fn write(&self, file: &mut impl Write, materials: &mut Materials) -> io::Result<()> {
        self.all
            .iter()
            .zip(self.identifiers())
            .try_for_each(|(one, identifier)| one.write(file, &identifier, materials))
    }
}

fn linear(code: u8) -> f32 {
    let level = f32::from(code) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

impl Prototype {
    fn write(&self, file: &mut impl Write, identifier: &str, materials: &mut Materials) -> io::Result<()> {
        let colour = self.colour.map(|colour| colour.map(linear));
        let name = self.name.as_deref();
        match &self.model {
            Model::Shape(shape) => {
                // Blender gives a `Sphere` no material.
                let is_ball = matches!(shape, Shape::Sphere { .. }) && colour.is_none();
                begin(file, if is_ball { "Sphere" } else { "Mesh" }, identifier, name, colour.is_some())?;
                colour.into_iter().try_for_each(|colour| paint(file, colour, &materials.path_of(colour, None)))?;
                if is_ball {
                    write!(file, "\n            double radius = 1")
                } else {
                    write_mesh(file, &surface_of(shape))
                }?
            }
            Model::Look(look) => {
                begin(file, "Xform", identifier, name, false)?;
                for (index, primitive) in look.primitives().iter().enumerate() {
                    let colour = colour.unwrap_or(primitive.base_colour);
                    begin(file, "Mesh", &format!("{identifier}_part{index}"), None, true)?;
                    paint(file, colour, &materials.path_of(colour, primitive.texture.as_ref()))?;
                    write_mesh(file, primitive)?;
                    write!(file, "\n        }}")?;
                }
            }
        }
        write!(file, "\n        }}")
    }
}

fn begin(
    file: &mut impl Write,
    kind: &str,
    identifier: &str,
    name: Option<&str>,
    has_material: bool,
) -> io::Result<()> {
    let name = name.map(|name| format!("displayName = {}", quoted(name)));
    let binding = has_material.then(|| r#"prepend apiSchemas = ["MaterialBindingAPI"]"#.to_owned());
    let metadata: Vec<_> = name.into_iter().chain(binding).collect();
    let metadata = if metadata.is_empty() { String::new() } else { format!(" ({})", metadata.join("; ")) };
    write!(file, "\n        def {kind} \"{identifier}\"{metadata}\n        {{")
}

/// `colour` is for viewers that show no materials.
fn paint(file: &mut impl Write, colour: [f32; 3], material: &str) -> io::Result<()> {
    write!(file, "\n            color3f[] primvars:displayColor = [{}]", tuple(colour))?;
    write!(file, "\n            rel material:binding = <{material}>")
}

fn surface_of(shape: &Shape) -> Primitive {
    if let Shape::Plane = shape {
        let square = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
        return Primitive::new(
            square.map(|[x, z]| [x * PLANE_REACH, 0.0, z * PLANE_REACH]).into(),
            vec![[0, 1, 2], [0, 2, 3]],
        );
    }
    let facets = shape.facets();
    let column = |part: usize| facets.as_flattened().iter().map(|corner| corner[part].into()).collect();
    let triangles = (0..facets.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Primitive { normals: if shape.can_roll() { column(1) } else { Vec::new() }, ..Primitive::new(column(0), triangles) }
}

fn write_mesh(file: &mut impl Write, primitive: &Primitive) -> io::Result<()> {
    const BY_VERTEX: &str = r#" (interpolation = "vertex")"#;
    write!(file, "\n            uniform token subdivisionScheme = \"none\"")?;
    write!(file, "\n            uniform bool doubleSided = 1\n            int[] faceVertexCounts = ")?;
    list(file, std::iter::repeat_n(3, primitive.triangles.len()))?;
    write!(file, "\n            int[] faceVertexIndices = ")?;
    list(file, primitive.triangles.as_flattened())?;
    write!(file, "\n            point3f[] points = ")?;
    list(file, primitive.positions.iter().copied().map(tuple))?;
    if !primitive.normals.is_empty() {
        write!(file, "\n            normal3f[] normals = ")?;
        list(file, primitive.normals.iter().copied().map(tuple))?;
        write!(file, "{BY_VERTEX}")?;
    }
    if !primitive.texture_coordinates.is_empty() {
        // USD counts from a texture's bottom.
        write!(file, "\n            texCoord2f[] primvars:st = ")?;
        list(file, primitive.texture_coordinates.iter().map(|&[across, down]| tuple([across, 1.0 - down])))?;
        write!(file, "{BY_VERTEX}")?;
    }
    Ok(())
}
