//! The tree of bodies, and their masses.

use glam::DVec3;

use super::{Reading, vocabulary};
use crate::model::Pose;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Link, Site, WORLD};
use crate::scene::format::robot::inertia::Inertia;
use crate::scene::format::robot::xml::Element;

/// An element, with what the `<frame>`s and bodies around it pass on.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub element: &'a Element,
    pub link: usize,
    /// In that link's axes.
    pub frame: Pose,
    pub class: usize,
}

impl<'a> Reading<'a, '_> {
    /// The children of some elements in their order, with those of each `<frame>` in its place.
    fn members(&self, owners: &[&'a Element], link: usize, class: usize) -> Outcome<Vec<Member<'a>>> {
        let inside = |owner: &'a Element, frame: Pose, class: usize| {
            owner.children.iter().rev().map(move |element| Member { element, link, frame, class })
        };
        let mut left: Vec<_> = owners.iter().rev().flat_map(|owner| inside(owner, Pose::default(), class)).collect();
        let mut members = Vec::new();
        while let Some(member @ Member { element, frame, class, .. }) = left.pop() {
            if element.tag == "frame" {
                vocabulary::check(element.keys())?;
                let class = self.classes.named(element, "childclass", self.classes.named(element, "class", class)?)?;
                left.extend(inside(element, frame.of(&self.options.pose(element.keys())?), class));
            } else {
                members.push(member);
            }
        }
        Ok(members)
    }

    fn inertial(&self, Member { element, frame, .. }: Member<'_>) -> Outcome<Inertia> {
        let keys = element.keys();
        vocabulary::check(keys)?;
        let [x, y, z] = keys.vector("diaginertia", DVec3::ZERO)?.into();
        let entries = keys.numbers("fullinertia")?.unwrap_or([x, y, z, 0.0, 0.0, 0.0]);
        let mass = keys.needed("mass").and(keys.amount("mass", 0.0))?;
        Ok(Inertia::new(mass, entries).placed(&frame.of(&self.options.pose(keys)?)))
    }

    /// Reads a link's own members, and gives the bodies among them.
    fn fill(&mut self, link: usize, members: Vec<Member<'a>>) -> Outcome<Vec<Member<'a>>> {
        let has_inertial = members.iter().any(|member| member.element.tag == "inertial");
        let is_weighed = link != WORLD && self.options.is_inertia_from_geoms.unwrap_or(!has_inertial);
        let (mut given, mut weighed, mut bodies) = (Inertia::default(), Inertia::default(), Vec::new());
        for member @ Member { element, frame, class, .. } in members {
            match &*element.tag {
                "body" => bodies.push(member),
                "geom" => weighed = weighed + self.geom(member, is_weighed)?,
                "inertial" | "joint" | "freejoint" if link == WORLD => return Err(element.fault("must be in a <body>")),
                "inertial" => given = self.inertial(member)?,
                "joint" | "freejoint" => self.joint(member)?,
                "site" => {
                    let keys = self.classes.keys(element, "site", class)?;
                    self.sites.add(&keys.name(), element, self.robot.sites.len())?;
                    self.robot.sites.push(Site {
                        name: keys.name(),
                        link,
                        pose: frame.of(&self.options.span(keys)?.0),
                    });
                }
                "camera" | "light" => {}
                _ => return Err(element.unsupported()),
            }
            self.robot.check_size(element)?;
        }
        let (options, inertia) = (&self.options, if weighed.mass > 0.0 { weighed } else { given });
        let inertia = inertia.with_moments(|moments| {
            let moments =
                if options.least_moment > 0.0 { moments.max(DVec3::splat(options.least_moment)) } else { moments };
            let is_real = 2.0 * moments.max_element() <= moments.element_sum();
            if options.balances_inertia && !is_real { DVec3::splat(moments.element_sum() / 3.0) } else { moments }
        });
        if link != WORLD {
            self.robot.links[link].inertia = Inertia { mass: inertia.mass.max(options.least_mass), ..inertia };
        }
        Ok(bodies)
    }

    pub(super) fn bodies(&mut self, root: &'a Element) -> Outcome {
        self.links.add("world", root, WORLD)?;
        let members = self.members(&root.all("worldbody").collect::<Vec<_>>(), WORLD, 0)?;
        let mut left: Vec<_> = self.fill(WORLD, members)?.into_iter().rev().collect();
        while let Some(Member { element, link: parent, frame, class }) = left.pop() {
            let (keys, link) = (element.keys(), self.robot.links.len());
            vocabulary::check(keys)?;
            let (gravity_scale, is_puppet) = (1.0 - keys.number("gravcomp", 0.0)?, keys.flag("mocap", false)?);
            self.links.add(&keys.name(), element, link)?;
            let plain = Link::new(element, parent, frame.of(&self.options.pose(keys)?));
            self.robot.links.push(Link { gravity_scale, is_puppet, ..plain });
            self.robot.check_size(element)?;
            let members = self.members(&[element], link, self.classes.named(element, "childclass", class)?)?;
            left.extend(self.fill(link, members)?.into_iter().rev());
        }
        let total: f64 = self.robot.links.iter().map(|link| link.inertia.mass).sum();
        if self.options.total_mass > 0.0 && total > 0.0 {
            let factor = self.options.total_mass / total;
            self.robot.links.iter_mut().for_each(|link| link.inertia = link.inertia * factor);
        }
        Ok(())
    }
}
