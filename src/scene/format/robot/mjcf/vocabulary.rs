//! The attributes that each element may have. Any other is refused, so that none is dropped in silence.

use crate::scene::error::suggestion;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::keys::Keys;

const ORIENTATION: &str = "pos quat axisangle euler xyaxes zaxis";
const COORDINATE: &str = "limited range armature damping stiffness frictionloss actuatorfrclimited actuatorfrcrange \
    margin solreflimit solimplimit solreffriction solimpfriction";
const ACTUATOR: &str = "joint jointinparent tendon gear ctrllimited ctrlrange forcelimited forcerange inheritrange \
    lengthrange cranklength interp nsample";

/// The tags; the attributes that are read or passed over; and those that are not supported, and may only be zero or off.
const WORDS: [(&str, [&str; 2], &str); 19] = [
    (
        "compiler",
        [
            "angle eulerseq autolimits inertiafromgeom inertiagrouprange settotalmass boundmass boundinertia \
            balanceinertia assetdir meshdir strippath coordinate",
            "alignfree conflict discardvisual fitaabb fusestatic savecanonical savecompiled saveinertial texturedir \
            usethread convexhull exactmeshinertia",
        ],
        "passthrough",
    ),
    (
        "option",
        [
            "timestep gravity wind fricmix",
            "apirate ccd_iterations ccd_tolerance collision cone impratio integrator iterations jacobian ls_iterations \
            ls_tolerance magnetic mpr_iterations mpr_tolerance noslip_iterations noslip_tolerance o_friction o_margin \
            o_solimp o_solref sdf_initpoints sdf_iterations sleep_tolerance solmix solver tolerance",
        ],
        "density viscosity actuatorgroupdisable",
    ),
    ("body frame", [ORIENTATION, "childclass gravcomp mocap fuse simple sleep"], ""),
    ("inertial", [ORIENTATION, "mass diaginertia fullinertia"], ""),
    ("joint", [COORDINATE, "type pos axis ref springref actuatorgravcomp"], "springdamper springyield"),
    ("site", [ORIENTATION, "type size fromto mesh material rgba"], ""),
    (
        "flag",
        [
            "constraint equality frictionloss limit contact spring damper passive gravity clampctrl filterparent actuation",
            "autoreset diagexact energy eulerdamp fwdinv invdiscrete ipc island midphase multiccd nativeccd override \
            primalnoslip refsafe sensor sensornoise sleep speculative warmstart",
        ],
        "",
    ),
    ("freejoint", ["align", ""], ""),
    (
        "geom",
        [
            ORIENTATION,
            "type size fromto mesh hfield mass density contype conaffinity condim friction priority material rgba \
            castshadow fitscale fluidcoef fluidshape gap margin solimp solmix solref",
        ],
        "shellinertia adhesion surfacevel",
    ),
    (
        "mesh",
        [
            "file vertex face scale refpos refquat inertia maxhullvert",
            "content_type facetexcoord material normal smoothnormal texcoord",
        ],
        "builtin params",
    ),
    ("hfield", ["file nrow ncol elevation size", "content_type"], ""),
    ("pair", ["geom1 geom2 condim friction", "gap margin solimp solref solreffriction"], "adhesion"),
    ("exclude", ["body1 body2", ""], ""),
    ("fixed tendon", [COORDINATE, "springlength material rgba width"], "springyield tensionref"),
    ("connect weld equality", ["active solimp solref", "body1 body2 site1 site2 anchor relpose torquescale"], ""),
    ("motor", [ACTUATOR, ""], "armature damping delay"),
    ("position", [ACTUATOR, "kp kv dampratio"], "armature damping delay timeconst"),
    ("velocity", [ACTUATOR, "kv"], "armature damping delay"),
    (
        "general",
        [ACTUATOR, "dyntype gaintype biastype gainprm biasprm dynprm actdim actearly actlimited actrange"],
        "armature damping delay",
    ),
];

fn is_off(value: &str) -> bool {
    value.split_whitespace().all(|word| ["false", "none"].contains(&word) || word.parse() == Ok(0.0))
}

pub fn check(keys: Keys<'_>) -> Outcome {
    for layer in keys.layers() {
        let Some((_, known, unsupported)) = WORDS.iter().find(|row| row.0.split(' ').any(|tag| tag == layer.tag))
        else {
            continue;
        };
        let known = || known.iter().chain(&["name class group user"]).flat_map(|words| words.split_whitespace());
        for name in layer.attributes.iter().map(|own| &*own.name).filter(|name| !known().any(|own| own == *name)) {
            if !unsupported.split(' ').any(|own| own == name) {
                let advice = Some(suggestion(name, known())).filter(|advice| advice.ends_with('?'));
                let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
                return Err(keys.fault(name, format!("is not supported{advice}")));
            } else if !keys.text(name).is_some_and(is_off) || name == "actuatorgroupdisable" {
                return Err(keys.unsupported(name));
            }
        }
    }
    Ok(())
}
