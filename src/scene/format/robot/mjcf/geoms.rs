//! Geoms: their shapes, weights, surfaces and colours.

use glam::DVec3;

use super::Reading;
use super::bodies::Member;
use crate::scene::WarningKind;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::assets::ellipsoid;
use crate::scene::format::robot::description::{ALONG_Z, Geom, Surface};
use crate::scene::format::robot::inertia::Inertia;
use crate::scene::format::robot::keys::Keys;
use crate::{FrictionRule, Shape};

const TYPES: [&str; 9] = ["sphere", "capsule", "cylinder", "box", "ellipsoid", "plane", "mesh", "hfield", "sdf"];
/// MuJoCo draws the groups up to this one.
const LAST_VISIBLE_GROUP: f64 = 2.0;
const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

fn whole(keys: Keys<'_>, name: &str, default: f64) -> Outcome<i64> {
    let number = keys.number(name, default)?;
    if number.fract() == 0.0 { Ok(number as i64) } else { Err(keys.fault(name, "must be a whole number")) }
}

impl<'a> Reading<'a, '_> {
    /// `condim`. It warns once that the engine has no friction against spin apart from that of a contact's patch.
    pub(super) fn dimensions(&mut self, keys: Keys<'_>) -> Outcome<u8> {
        let dimensions = keys.word("condim", &[("1", 1), ("3", 3), ("4", 4), ("6", 6)], 3)?;
        if dimensions > 3 && self.robot.warnings.is_empty() {
            let cause = "asks for torsional friction, which is left out: a contact resists spin by its own breadth";
            self.robot.warnings.push(keys.fault("condim", cause).into_warning(WarningKind::LeftOut));
        }
        Ok(dimensions)
    }

    fn surface(&mut self, keys: Keys<'_>, bits: [u32; 2], shape: Option<&Shape>) -> Outcome<Surface> {
        let [friction, _, rolling] = keys.some("friction", [1.0, 0.005, 0.0001])?;
        if friction.min(rolling) < 0.0 {
            return Err(keys.fault("friction", "must not be negative"));
        }
        let dimensions = if bits == [0; 2] { 3 } else { self.dimensions(keys)? };
        // MuJoCo's coefficient is a length, and the engine's a share of the radius.
        let radius = shape.filter(|_| dimensions == 6).map_or(f64::INFINITY, Shape::rolling_radius);
        Ok(Surface {
            bits,
            friction: friction as f32,
            rolling_friction: (rolling / radius) as f32,
            rule: if dimensions == 1 { FrictionRule::LargerOrNone } else { FrictionRule::Larger },
            priority: whole(keys, "priority", 0.0)? as i32,
        })
    }

    fn rgba(&self, keys: Keys<'_>) -> Outcome<[f64; 4]> {
        let own = keys.some("rgba", GREY)?;
        let material = keys.text("material").and_then(|name| self.materials.get(name));
        material
            .filter(|own| own.text("rgba").is_some())
            .filter(|_| own == GREY)
            .map_or(Ok(own), |material| material.some("rgba", GREY))
    }

    /// It gives the inertia in its link's axes, which is zero unless the link `is_weighed` by its geoms.
    pub(super) fn geom(&mut self, member: Member<'a>, is_weighed: bool) -> Outcome<Inertia> {
        let keys = self.classes.keys(member.element, "geom", member.class)?;
        let kind = keys.word("type", &TYPES.map(|kind| (kind, kind)), "sphere")?;
        if let Some(plugin) = member.element.children.first() {
            return Err(plugin.unsupported());
        } else if kind != "mesh" && keys.text("mesh").is_some() {
            return Err(keys.fault("mesh", format!("would fit a {kind} to a mesh, which is not supported")));
        }
        let (mut pose, half_length) = self.options.span(keys)?;
        let mut size = DVec3::from(keys.some("size", [0.0; 3])?);
        if let Some(half) = half_length {
            size = match kind {
                "capsule" | "cylinder" => size.with_y(half),
                "box" | "ellipsoid" => DVec3::new(size.x, size.x, half),
                _ => return Err(keys.fault("fromto", format!("does not apply to a {kind}"))),
            };
        }
        let (group, [least, greatest]) = (keys.number("group", 0.0)?, self.options.weighed_groups);
        let (density, mass) = (keys.amount("density", 1000.0)?, keys.text("mass").map(|_| keys.amount("mass", 0.0)));
        let mass = mass.transpose()?;
        let weighs = is_weighed && (least..=greatest).contains(&group) && mass.unwrap_or(density) > 0.0;
        let bits = [whole(keys, "contype", 1.0)? as u32, whole(keys, "conaffinity", 1.0)? as u32];
        let bits = if self.options.has("contact") { bits } else { [0; 2] };
        let [red, green, blue, alpha] = self.rgba(keys)?;
        let is_visible = group <= LAST_VISIBLE_GROUP && alpha > 0.0;

        let wrong_size = |error: crate::Error| keys.fault("size", format!("is wrong for a {kind}: {error}"));
        let ([radius, half, _], mut model, mut solid) = (size.as_vec3().into(), None, None);
        let shape = match kind {
            "sphere" => Some(Shape::sphere(radius)),
            "capsule" => Some(Shape::capsule(radius, half)),
            "cylinder" => Some(Shape::cylinder(radius, half)),
            "box" => Some(Shape::cuboid(size.as_vec3())),
            "plane" => Some(Shape::plane()),
            "hfield" => Some(self.terrain(keys)?),
            "ellipsoid" => {
                let (hull, own) = Shape::cuboid(size.as_vec3()).validate().and(ellipsoid(size)).map_err(wrong_size)?;
                solid = Some(own);
                Some(hull)
            }
            "mesh" => {
                let collides = bits != [0; 2] || self.paired.contains(&*keys.name());
                let mesh = self.mesh(keys, collides, weighs, is_visible)?;
                (model, solid) = (mesh.model, Some(mesh.inertia));
                mesh.hull
            }
            _ => return Err(keys.unsupported("type")),
        };
        shape.iter().try_for_each(Shape::validate).map_err(wrong_size)?;
        if matches!(kind, "capsule" | "cylinder" | "plane" | "hfield") {
            pose = pose.of(&ALONG_Z);
        }
        let pose = member.frame.of(&pose);
        let solid = solid.or(shape.as_ref().map(Inertia::of_shape)).filter(|solid| weighs && solid.mass > 0.0);
        let surface = self.surface(keys, bits, shape.as_ref())?;
        self.geoms.add(&keys.name(), member.element, self.robot.geoms.len())?;
        let colour = Some([red, green, blue]);
        self.robot.add_geom(Geom {
            name: keys.name(),
            link: member.link,
            pose,
            shape,
            surface,
            is_visible,
            model,
            colour,
        });
        Ok(solid.map(|solid| solid.placed(&pose) * mass.map_or(density, |mass| mass / solid.mass)).unwrap_or_default())
    }
}
