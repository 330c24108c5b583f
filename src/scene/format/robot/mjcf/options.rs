//! `<compiler>` and `<option>`. Of several, the later ones win.

use std::collections::HashSet;

use glam::DVec3;

use super::{vocabulary, within};
use crate::model::Pose;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Description, Link, WORLD};
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;

#[derive(Default)]
pub struct Options<'a> {
    /// Radians for each of the file's units.
    pub angle: f64,
    pub euler_sequence: &'a str,
    has_auto_limits: bool,
    /// `None` to take it from geoms only where a body has no `<inertial>`.
    pub is_inertia_from_geoms: Option<bool>,
    /// The least and the greatest group of geoms that weigh.
    pub weighed_groups: [f64; 2],
    /// kg, if it is above zero.
    pub total_mass: f64,
    pub least_mass: f64,
    pub least_moment: f64,
    pub balances_inertia: bool,
    pub mesh_folder: &'a str,
    pub strips_paths: bool,
    disabled: HashSet<&'a str>,
}

impl<'a> Options<'a> {
    pub fn read(root: &'a Element) -> Outcome<Self> {
        let mut options = Self {
            angle: 1f64.to_radians(),
            euler_sequence: "xyz",
            has_auto_limits: true,
            weighed_groups: [0.0, 5.0],
            ..Self::default()
        };
        root.all("compiler").try_for_each(|compiler| options.compile(compiler.keys()))?;
        for flags in within(root, "option") {
            vocabulary::check(flags.keys())?;
            for name in flags.attributes.iter().map(|flag| &*flag.name) {
                match flags.keys().word(name, &[("enable", true), ("disable", false)], true)? {
                    true if name == "override" => return Err(flags.keys().unsupported(name)),
                    true => options.disabled.remove(name),
                    false => options.disabled.insert(name),
                };
            }
        }
        Ok(options)
    }

    fn compile(&mut self, keys: Keys<'a>) -> Outcome {
        vocabulary::check(keys)?;
        if keys.text("coordinate").is_some_and(|own| own != "local") {
            return Err(keys.unsupported("coordinate"));
        }
        self.angle = keys.word("angle", &[("degree", 1f64.to_radians()), ("radian", 1.0)], self.angle)?;
        self.euler_sequence = keys.text("eulerseq").unwrap_or(self.euler_sequence);
        if self.euler_sequence.len() != 3 || !self.euler_sequence.chars().all(|axis| "xyzXYZ".contains(axis)) {
            return Err(keys.fault("eulerseq", "must be three of x, y, z, X, Y and Z"));
        }
        self.has_auto_limits = keys.flag("autolimits", self.has_auto_limits)?;
        if keys.text("inertiafromgeom").is_some() {
            self.is_inertia_from_geoms = keys.switch("inertiafromgeom")?;
        }
        self.weighed_groups = keys.numbers("inertiagrouprange")?.unwrap_or(self.weighed_groups);
        self.total_mass = keys.number("settotalmass", self.total_mass)?;
        self.least_mass = keys.amount("boundmass", self.least_mass)?;
        self.least_moment = keys.amount("boundinertia", self.least_moment)?;
        self.balances_inertia = keys.flag("balanceinertia", self.balances_inertia)?;
        self.mesh_folder = keys.text("meshdir").or(keys.text("assetdir")).unwrap_or(self.mesh_folder);
        self.strips_paths = keys.flag("strippath", self.strips_paths)?;
        Ok(())
    }

    /// A description with nothing in it yet.
    pub fn world(&self, root: &Element) -> Outcome<Description> {
        let (mut time_step, mut gravity) = (0.002, DVec3::new(0.0, 0.0, -9.81));
        for keys in root.all("option").map(Element::keys) {
            vocabulary::check(keys)?;
            if keys.text("fricmix").is_some_and(|rule| rule != "max") {
                return Err(keys.unsupported("fricmix"));
            }
            (time_step, gravity) = (keys.number("timestep", time_step)?, keys.vector("gravity", gravity)?);
            let settings = crate::Settings::default().with_time_step(time_step).with_gravity(gravity.as_vec3());
            settings.validate().map_err(|error| keys.own.fault(format!("is wrong: {error}")))?;
        }
        Ok(Description {
            time_step: Some(time_step),
            gravity: Some(if self.has("gravity") { gravity } else { DVec3::ZERO }),
            links: vec![Link::new(root, WORLD, Pose::default())],
            meets_parents: !self.has("filterparent"),
            ..Description::default()
        })
    }

    /// Whether a flag that is on by default is still on.
    pub fn has(&self, flag: &str) -> bool {
        let wider = match flag {
            "contact" | "limit" | "equality" | "frictionloss" => "constraint",
            "spring" | "damper" => "passive",
            _ => flag,
        };
        !self.disabled.contains(flag) && !self.disabled.contains(wider)
    }

    /// A range, if it is in force by an attribute such as `limited`.
    pub fn range(&self, keys: Keys<'_>, switch: &str, name: &str) -> Outcome<Option<[f64; 2]>> {
        let range @ [lower, upper] = keys.bounds(name)?;
        match keys.switch(switch)? {
            None if !self.has_auto_limits && range != [0.0; 2] => {
                Err(keys.fault(name, format!("needs `{switch}`, as `autolimits` is off")))
            }
            Some(false) => Ok(None),
            _ if lower < upper => Ok(Some(range)),
            None if lower == upper => Ok(None),
            _ => Err(keys.fault(name, "must be a lower number and then a higher")),
        }
    }
}
