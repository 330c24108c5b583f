//! One robot of a template, at a place and in a pose.

use std::collections::HashSet;

use glam::{DVec3, Vec3};

use super::kinematics::{Motion, Motions};
use super::template::{Mount, Piece, Role, Template, Tie};
use crate::model::Pose;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::Freedom;
use crate::scene::format::robot::inertia::Inertia;
use crate::scene::{Actuator, Axis, Frame, RobotLayout, Scene, SceneError};
use crate::{BodyDefinition, BodyKind, JointDefinition, JointId, JointKind};

/// A weld keeps the turn that it starts with, so that may be off by no more than this, rad.
const WELD_SLACK: f64 = 1e-3;

pub struct Placing {
    pub name: String,
    pub origin: Pose,
    pub world: u32,
    pub assembly: u32,
    /// The indices in the scene at which its own begin.
    pub first_body: usize,
    pub first_joint: usize,
    /// By joint of the description.
    pub coordinates: Vec<f64>,
    pub speeds: Vec<f64>,
    /// By actuator.
    pub controls: Vec<Option<f64>>,
}

pub struct Placed {
    /// Each with the first name that it has.
    pub bodies: Vec<(BodyDefinition, Option<String>)>,
    pub joints: Vec<JointDefinition>,
    pub names: Vec<(String, Vec<usize>)>,
    pub layout: RobotLayout,
}

struct Posed<'a> {
    placing: &'a Placing,
    template: &'a Template,
    motions: Motions,
    /// The bits of each tie's id, and of each of the description's joints' that has one.
    tie_ids: Vec<u64>,
    joint_ids: Vec<u64>,
}

impl Posed<'_> {
    fn full_name(&self, own: &str) -> Option<String> {
        let robot = &self.placing.name;
        (!own.trim().is_empty()).then(|| if robot.is_empty() { own.into() } else { format!("{robot}/{own}") })
    }

    fn body_id(&self, piece: usize) -> u64 {
        (self.placing.first_body + piece) as u64
    }

    fn motion(&self, piece: &Piece) -> Motion {
        match piece.mount {
            Mount::Link(link) => self.motions.links[link],
            Mount::Joint(joint) => self.motions.joints[joint],
        }
    }

    fn pose(&self, piece: usize) -> Pose {
        let piece = &self.template.pieces[piece];
        self.motion(piece).pose.of(&piece.axes)
    }

    fn centre_of_mass(&self, piece: usize) -> DVec3 {
        self.pose(piece).point(Vec3::from(self.template.pieces[piece].body.centre_of_mass()).as_dvec3())
    }

    fn body(&self, index: usize) -> Outcome<BodyDefinition> {
        let (piece, Pose { position, rotation }) = (&self.template.pieces[index], self.pose(index));
        let mut body = piece.body.clone().with_precise_position(position).with_rotation(rotation.as_quat());
        if body.kind() == BodyKind::Dynamic {
            let motion = self.motion(piece);
            body = body.with_linear_velocity(motion.velocity_at(self.centre_of_mass(index)).as_vec3());
            body = body.with_angular_velocity(motion.angular.as_vec3());
        }
        if let Some((member, excluded)) = piece.mask {
            body = body.with_exclusions(self.placing.assembly, member, excluded);
        }
        let robot = &self.template.robot;
        body.validate().map_err(|error| match piece.mount {
            Mount::Link(link) => robot.links[link].fault(format!("cannot be placed: its {error}")),
            Mount::Joint(joint) => robot.joints[joint].fault(format!("cannot be placed: its {error}")),
        })?;
        Ok(body.with_world(self.placing.world))
    }

    fn between(&self, tie: &Tie, kind: JointKind, anchors: [DVec3; 2]) -> JointDefinition {
        let bodies = tie.bodies.map(|piece| Scene::id(self.placing.first_body + piece));
        JointDefinition::new(kind, bodies, [[0.0; 3]; 2]).with_precise_anchors(anchors)
    }

    fn own_joint(&self, tie: &Tie, index: usize) -> JointDefinition {
        let (robot, pose) = (&self.template.robot, self.motions.joints[index].pose);
        let own = &robot.joints[index];
        let (kind, anchor) = match own.freedom {
            Freedom::Slider => (JointKind::Slider, self.centre_of_mass(tie.bodies[1])),
            Freedom::Hinge | Freedom::Tendon => (JointKind::Hinge, pose.point(own.anchor)),
            Freedom::Ball | Freedom::Free => return self.between(tie, JointKind::Ball, [pose.point(own.anchor); 2]),
        };
        let mut joint = (self.between(tie, kind, [anchor; 2]).with_axis((pose.rotation * own.axis).as_vec3()))
            .with_coordinate(self.placing.coordinates[index] as f32)
            .with_armature(own.armature as f32)
            .with_friction(own.friction as f32)
            .with_passive_spring(own.stiffness as f32, own.damping as f32, own.rest as f32);
        if let Some([lower, upper]) = own.limits {
            joint = joint.with_limits(lower as f32, upper as f32);
        }
        if let Some(coupling) = &self.template.couplings[index] {
            let leader = |&(leader, ratio): &(usize, f64)| (JointId::from_bits(self.joint_ids[leader]), ratio as f32);
            joint = joint.with_coupling(coupling.leaders.iter().map(leader), coupling.offset as f32);
        }
        let controls = self.placing.controls.iter().map(|control| control.unwrap_or(0.0) as f32);
        Actuator::drive(robot.actuators.iter().zip(controls).filter(|own| own.0.joint == index as u64), joint)
    }

    /// `taken` has the joints' names so far. An equality may have the name of a joint, and then goes without.
    fn joint<'a>(&'a self, tie: &Tie, taken: &mut HashSet<&'a str>) -> Outcome<JointDefinition> {
        let robot = &self.template.robot;
        let (joint, name, place) = match tie.role {
            Role::Joint(index) => {
                let own = &robot.joints[index];
                (self.own_joint(tie, index), if own.freedom == Freedom::Tendon { "" } else { &own.name }, &own.place)
            }
            Role::Weld(link) => {
                let weld = self.between(tie, JointKind::Fixed, [self.pose(tie.bodies[1]).position; 2]);
                (weld, link.map_or("", |link| &robot.links[link].weld), &robot.links[link.unwrap_or(0)].place)
            }
            Role::Closure(index) => {
                let own = &robot.closures[index];
                let [one, other] = own.ends.map(|(link, pose)| self.motions.links[link].pose.of(&pose));
                let gap = one.rotation.angle_between(other.rotation);
                if own.is_weld && gap > WELD_SLACK {
                    return Err(own
                        .place
                        .fault(format!("<weld> is {gap:.3} rad open at the start, and must be closed")));
                }
                let kind = if own.is_weld { JointKind::Fixed } else { JointKind::Ball };
                (self.between(tie, kind, [one.position, other.position]), &*own.name, &own.place)
            }
        };
        let joint =
            self.full_name(name).filter(|_| taken.insert(name)).into_iter().fold(joint, JointDefinition::with_name);
        let fault = |error: crate::Error| -> SceneError { place.fault(format!("the joint's {error}")) };
        joint.validate().map_err(fault).map(|()| joint)
    }

    fn frame(&self, name: &str, link: usize, pose: Pose, inertia: Option<Inertia>) -> Frame {
        let piece = self.template.links[link][0];
        let Pose { position, rotation } = self.pose(piece).inverse().of(&self.motions.links[link].pose).of(&pose);
        let own = inertia.unwrap_or_default();
        Frame {
            name: name.into(),
            is_site: inertia.is_none(),
            body: self.body_id(piece),
            position: position.into(),
            rotation: rotation.normalize().into(),
            mass: own.mass,
            centre_of_mass: own.centre.into(),
            inertia: own.entries(),
            is_split: own.mass > 0.0 && self.template.links[link].len() > 1,
        }
    }

    fn layout(&self) -> RobotLayout {
        let Template { robot, pieces, ties, roots, .. } = self.template;
        let links = robot.links.iter().enumerate().skip(1);
        let links = links.map(|(index, link)| self.frame(&link.name, index, Pose::default(), Some(link.inertia)));
        let sites = robot.sites.iter().map(|site| self.frame(&site.name, site.link, site.pose, None));
        let tree = ties.iter().zip(&self.tie_ids).filter(|(tie, _)| !matches!(tie.role, Role::Closure(_)));
        let axes = robot.joints.iter().zip(&self.joint_ids).filter(|(own, _)| own.is_axis());
        let actuator = |own: &Actuator| Actuator { joint: self.joint_ids[own.joint as usize], ..own.clone() };
        RobotLayout {
            name: self.placing.name.clone(),
            bodies: (0..pieces.len())
                .filter(|&piece| !pieces[piece].is_scenery)
                .map(|piece| self.body_id(piece))
                .collect(),
            frames: links.chain(sites).collect(),
            roots: roots.iter().map(|&piece| self.body_id(piece)).collect(),
            tree: tree.map(|(_, &id)| id).collect(),
            axes: axes.map(|(own, &joint)| Axis { name: own.name.clone(), joint, zero: own.zero as f32 }).collect(),
            actuators: robot.actuators.iter().map(actuator).collect(),
        }
    }
}

impl Placing {
    pub fn place(&self, template: &Template) -> Outcome<Placed> {
        let Template { robot, pieces, ties, .. } = template;
        // A joint that follows others is inserted after them, and one that closes a loop last.
        let mut order: Vec<_> = (0..ties.len()).collect();
        order.sort_by_key(|&tie| match ties[tie].role {
            Role::Joint(joint) => u8::from(template.couplings[joint].is_some()),
            Role::Weld(_) => 0,
            Role::Closure(_) => 2,
        });
        let (mut tie_ids, mut joint_ids) = (vec![0; ties.len()], vec![0; robot.joints.len()]);
        for (id, &tie) in (self.first_joint as u64..).zip(&order) {
            tie_ids[tie] = id;
            if let Role::Joint(joint) = ties[tie].role {
                joint_ids[joint] = id;
            }
        }
        let motions = Motions::new(robot, self.origin, &self.coordinates, &self.speeds);
        let posed = Posed { placing: self, template, motions, tie_ids, joint_ids };
        let bodies = (0..pieces.len()).map(|piece| Ok((posed.body(piece)?, None)));
        let (mut bodies, mut taken) = (bodies.collect::<Outcome<Vec<_>>>()?, HashSet::new());
        let joints = order.iter().map(|&tie| posed.joint(&ties[tie], &mut taken)).collect::<Outcome<_>>()?;

        let links = robot.links.iter().zip(&template.links).skip(1).map(|(link, pieces)| (&link.name, &pieces[..]));
        let scenery = template.named.iter().map(|(name, piece)| (name, std::slice::from_ref(piece)));
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for (name, pieces) in links.chain(scenery).filter(|own| taken.insert(own.0)) {
            let Some(name) = posed.full_name(name) else { continue };
            pieces.iter().for_each(|&piece| _ = bodies[piece].1.get_or_insert_with(|| name.clone()));
            names.push((name, pieces.iter().map(|piece| self.first_body + piece).collect()));
        }
        Ok(Placed { bodies, joints, names, layout: posed.layout() })
    }
}
