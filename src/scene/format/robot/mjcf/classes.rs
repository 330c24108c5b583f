//! Default classes: the elements that stand behind each element of a class.

use super::vocabulary;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::Named;
use crate::scene::format::robot::keys::Keys;
use crate::scene::format::robot::xml::Element;

/// The kinds that have defaults, but for the actuators, which all share theirs.
const KINDS: [&str; 12] =
    ["joint", "geom", "site", "mesh", "material", "pair", "equality", "tendon", "camera", "light", "texture", "flex"];
const ACTUATORS: &str =
    "general motor position velocity intvelocity orientation pid damper cylinder muscle adhesion dcmotor";
const MOST_CLASSES: usize = 4096;
/// The most defaults behind one element.
const MOST_LAYERS: usize = 64;

/// By kind, and then for actuators.
type Class<'a> = [Vec<&'a Element>; KINDS.len() + 1];

fn index_of(kind: &str) -> usize {
    KINDS.iter().position(|own| *own == kind).unwrap_or(KINDS.len())
}

pub struct Classes<'a> {
    /// The first is the main one.
    all: Vec<Class<'a>>,
    indices: Named<usize>,
}

impl<'a> Classes<'a> {
    pub fn read(root: &'a Element) -> Outcome<Self> {
        let mut classes = Self { all: vec![Class::default()], indices: Named::new("class") };
        classes.indices.add("main", root, 0)?;
        let mut left: Vec<_> = root.all("default").rev().map(|element| (element, None::<usize>)).collect();
        while let Some((element, parent)) = left.pop() {
            let (name, index) = (element.text("class"), parent.map_or(0, |_| classes.all.len()));
            if let Some(parent) = parent {
                classes.indices.add(element.keys().needed("class")?, element, index)?;
                classes.all.push(classes.all[parent].clone());
            } else if let Some(name) = name.filter(|name| classes.indices.get(name).is_none()) {
                classes.indices.add(name, element, index)?;
            }
            for own in element.children.iter().filter(|own| own.tag != "default") {
                if !KINDS.into_iter().chain(ACTUATORS.split(' ')).any(|kind| kind == own.tag) {
                    return Err(own.unsupported());
                }
                classes.all[index][index_of(&own.tag)].push(own);
            }
            if index > MOST_CLASSES || classes.all[index].iter().any(|layers| layers.len() > MOST_LAYERS) {
                return Err(element.fault(format!("is past the limit of {MOST_CLASSES} classes, {MOST_LAYERS} deep")));
            }
            left.extend(element.all("default").rev().map(|inner| (inner, Some(index))));
        }
        Ok(classes)
    }

    /// The class that an attribute names, or else the one that is inherited.
    pub fn named(&self, element: &Element, attribute: &str, inherited: usize) -> Outcome<usize> {
        element.text(attribute).map_or(Ok(inherited), |_| self.indices.find(element.keys(), attribute).copied())
    }

    /// With the defaults of its class, unchecked.
    pub fn layered(&'a self, own: &'a Element, kind: &str, inherited: usize) -> Outcome<Keys<'a>> {
        Ok(Keys { defaults: &self.all[self.named(own, "class", inherited)?][index_of(kind)], own })
    }

    /// The same, unless it has an attribute that is not supported.
    pub fn keys(&'a self, own: &'a Element, kind: &str, inherited: usize) -> Outcome<Keys<'a>> {
        let keys = self.layered(own, kind, inherited)?;
        vocabulary::check(keys).map(|()| keys)
    }
}
