//! From a file's keys to a checked scene.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::Quat;

use super::fields::field;
use super::idle_keys::{Entry, IdleKeys};
use super::joints::add_joint;
use super::logged::Logged;
use super::robot::Robots;
use super::rows::Tables;
use super::settings;
use super::shapes::{Maker, form_of};
use super::shatter::shatter;
use super::timing::{add_cues, phases_of};
use crate::scene::error::{KeyFault, brief, choose, key_fault};
use crate::scene::format::body_keys::BodyKeys;
use crate::scene::format::file::{CameraKeys, File, VERSION};
use crate::scene::format::form::Form;
use crate::scene::format::locate::{Fault, Step};
use crate::scene::format::names::Names;
use crate::scene::format::times::times;
use crate::scene::generate::blend::{Blend, Class};
use crate::scene::generate::grid::{add_grid, count_grid};
use crate::scene::generate::obstacles::Occupied;
use crate::scene::generate::vessel::Vessel;
use crate::scene::runtime::script::Tally;
use crate::scene::{Scene, Viewpoint};
use crate::{BodyDefinition, BodyKind, Field, JointDefinition, Settings, Shape, Up};

/// The keys that make many bodies of one entry.
const COPIERS: [&str; 4] = ["grid", "table", "fill", "emit"];

/// What making one entry leaves for the next, and for the end.
struct Work<'a> {
    maker: &'a mut Maker,
    tables: Tables,
    idle_keys: IdleKeys,
    occupied: Occupied,
    /// By name: its index among the sinks.
    sinks: HashMap<String, usize>,
    /// They follow the file's own joints.
    welds: Vec<JointDefinition>,
}

/// The scene, and the keys that do nothing in it.
pub fn scene(file: File, maker: &mut Maker) -> Result<(Scene, Vec<Fault>), Fault> {
    let within = |table: &'static str| move |(key, cause): KeyFault| Fault::at([Step::Key(table)], key, cause);
    let in_entry = |list: &'static str, index: usize, (key, cause): KeyFault| {
        Fault::at([Step::Key(list), Step::Index(index)], key, cause)
    };
    if let Some(version) = file.version.filter(|version| !(1..=VERSION).contains(version)) {
        let cause = format!("this release reads version {VERSION}, and the file is version {version}");
        return Err(Fault { path: vec![Step::Key("version")], cause });
    }
    let mut settings = settings::with_keys(Settings::default(), &file.settings).map_err(within("settings"))?;
    let materials = file.bodies.iter().filter_map(|own| own.material.as_ref().or(file.defaults.material.as_ref()));
    let materials = materials.map(String::as_str).collect();
    for (index, keys) in file.pairs.iter().enumerate() {
        settings = settings::with_pair(settings, keys, &materials).map_err(|fault| in_entry("pairs", index, fault))?;
    }
    maker.up = settings.up();
    if file.fields.len() > Field::MAX_FIELDS {
        return Err(Fault {
            path: vec![Step::Key("fields")],
            cause: format!("must number at most {}", Field::MAX_FIELDS),
        });
    }
    let fields = file.fields.iter().enumerate();
    let fields =
        fields.map(|(index, keys)| field(keys, settings.up()).map_err(|fault| in_entry("fields", index, fault)));
    let fields = fields.collect::<Result<_, _>>()?;
    let viewpoint = file.camera.as_ref().map(viewpoint).transpose().map_err(within("camera"))?;

    let blame = |index: usize, (key, cause): KeyFault| {
        let outer = key.split('.').next().unwrap_or(key);
        if file.defaults.has(outer) && !file.bodies[index].has(outer) {
            return within("defaults")((key, cause));
        }
        let cause =
            file.bodies[index].name.as_ref().map_or(cause.clone(), |name| format!("{cause} (in {:?})", brief(name)));
        in_entry("bodies", index, (key, cause))
    };
    // Grids are counted before anything is made, so that a huge scene is refused at once.
    let mut total = 0.0;
    for (index, own) in file.bodies.iter().enumerate() {
        let grid = own.grid.as_ref().or(file.defaults.grid.as_ref());
        total += grid.map_or(Ok(1.0), count_grid).map_err(|fault| blame(index, fault))?;
        check_total("grid", total, maker.most_bodies).map_err(|fault| blame(index, fault))?;
    }
    let mut scene =
        Scene { settings, bodies: Vec::with_capacity(total as usize), viewpoint, fields, ..Scene::default() };
    let has_table = |own: &BodyKeys| own.table.is_some() || file.defaults.table.is_some();
    let tables = Tables::new(
        file.bodies
            .iter()
            .enumerate()
            .filter(|(_, own)| has_table(own))
            .map(|(index, own)| (index, own.or(&file.defaults))),
    );
    let add_robots = |first_joint: usize, maker: &mut Maker, scene: &mut Scene| {
        let mut robots = Robots::new(first_joint);
        for (index, keys) in file.robots.iter().enumerate() {
            robots.add(keys, file.bodies.len(), maker, scene).map_err(|fault| in_entry("robots", index, fault))?;
        }
        Ok(robots)
    };
    // Robots' bodies come last, so they are placed once beforehand for the fills to keep clear of.
    let mut robots_alone = Scene { settings: scene.settings.clone(), ..Scene::default() };
    if file.bodies.iter().chain([&file.defaults]).any(|keys| keys.fill.is_some()) {
        add_robots(0, maker, &mut robots_alone)?;
    }
    let mut work = Work {
        maker,
        tables,
        idle_keys: IdleKeys::default(),
        occupied: Occupied::new(robots_alone.bodies),
        sinks: HashMap::new(),
        welds: Vec::new(),
    };
    let mut names = Names::new();
    let mut logged = Logged::default();
    for (index, own) in file.bodies.iter().enumerate() {
        let made = add_entry(index, own, &file.defaults, &names, &mut work, &mut scene)
            .map_err(|fault| blame(index, fault))?;
        if let Some(name) = own.name.as_ref().or(file.defaults.name.as_ref()) {
            let is_filled = own.fill.is_some() || file.defaults.fill.is_some();
            let solid = made.clone().filter(|&body| !is_filled && !scene.bodies[body].is_sensor());
            logged.add(name, solid.map(|body| body as u64));
            names.entry(name).or_default().push(made);
        }
    }
    let mut robots = add_robots(file.joints.len() + work.welds.len(), work.maker, &mut scene)?;
    for (name, bodies) in &robots.names {
        logged.add(name, bodies.iter().map(|&body| body as u64));
        names.entry(name).or_default().push(bodies[0]..bodies[0] + 1);
    }
    settings::check_periods(&scene).map_err(within("settings"))?;
    let (mut joint_names, of_robots): (_, HashSet<_>) =
        (HashMap::new(), robots.joints.iter().filter_map(JointDefinition::name).collect());
    for (index, keys) in file.joints.iter().enumerate() {
        let name = keys.name.as_deref();
        if let Some(name) = name.filter(|name| joint_names.contains_key(name) || of_robots.contains(name)) {
            return Err(in_entry("joints", index, ("name", format!("{:?} is an earlier joint's too", brief(name)))));
        }
        add_joint(keys, &names, &joint_names, &mut scene).map_err(|fault| in_entry("joints", index, fault))?;
        joint_names.extend(name.map(|name| (name, index)));
        work.idle_keys.check_joint(index, keys, scene.joints[index].kind());
    }
    scene.joints.append(&mut work.welds);
    scene.joints.append(&mut robots.joints);
    (scene.script.names, scene.files) =
        (logged.in_order(&scene.script.arrivals), std::mem::take(&mut work.maker.files));
    let entry_names = file.bodies.iter().map(|own| own.name.clone().or(file.defaults.name.clone()));
    scene.script.entry_names = entry_names.chain(robots.labels).collect();
    scene.warnings.extend(work.tables.warnings);
    (scene.states, scene.robot_files) = (work.tables.states, std::mem::take(&mut work.maker.robots.files));
    let has_round = scene
        .bodies
        .iter()
        .chain(&scene.script.patterns)
        .chain(scene.script.arriving())
        .any(|body| body.shape().can_roll());
    Ok((scene, work.idle_keys.faults(has_round)))
}

pub fn check_total(key: &'static str, total: f64, most: usize) -> Result<(), KeyFault> {
    if total <= most as f64 {
        Ok(())
    } else {
        Err((key, format!("makes {total} bodies in all, and the limit is {most}")))
    }
}

fn viewpoint(keys: &CameraKeys) -> Result<Viewpoint, KeyFault> {
    let viewpoint = Viewpoint::new(keys.eye, keys.target);
    viewpoint.validate().map_err(key_fault).map(|()| viewpoint)
}

/// Whether a scene turns its y to the scene's `up`.
pub fn lies_level(shape: &Shape) -> bool {
    matches!(shape, Shape::Plane | Shape::Heightfield(_))
}

fn definition(
    own: &BodyKeys,
    defaults: &BodyKeys,
    keys: &BodyKeys,
    shape: Shape,
    up: Up,
) -> Result<BodyDefinition, KeyFault> {
    let kinds = [("dynamic", BodyKind::Dynamic), ("static", BodyKind::Static), ("kinematic", BodyKind::Kinematic)];
    let is_sink = keys.sink == Some(true);
    let is_still = is_sink || matches!(shape, Shape::Heightfield(_));
    let kind =
        if is_still { own.kind.as_deref().unwrap_or("static") } else { keys.kind.as_deref().unwrap_or("dynamic") };
    let amount = if own.density.is_some() || own.mass.is_some() { own } else { defaults };
    if amount.density.is_some() && amount.mass.is_some() {
        return Err(("mass", "cannot be given together with `density`".into()));
    }
    let kind = choose("kind", kind, &kinds)?;
    // A default is meant for the bodies that can have it.
    let balance = if kind == BodyKind::Dynamic { keys } else { own };
    let BodyKeys { inertia, products_of_inertia, centre_of_mass, .. } = *balance;
    let meant = BodyKeys {
        density: amount.density,
        mass: amount.mass,
        inertia,
        products_of_inertia,
        centre_of_mass,
        ..keys.clone()
    };
    let mut body = meant.apply(BodyDefinition::new(kind, shape));
    if own.motion.is_some() || body.kind() == BodyKind::Kinematic {
        body = body.with_motion(phases_of(keys)?);
    }
    if lies_level(body.shape()) && up != Up::Y {
        body.rotation = (Quat::from_array(body.rotation) * Quat::from_array(up.rotation())).into();
    }
    let body = body
        .with_sensor(is_sink)
        .with_friction_rule(keys.friction_rule.map(|rule| rule.0).unwrap_or_default())
        .with_collision_groups(keys.groups.unwrap_or(1), keys.collides_with.unwrap_or(u32::MAX));
    body.validate()
        .map_err(key_fault)
        .map_err(|(key, cause)| (if key == "sensor" { "sink" } else { key }, cause))
        .map(|()| body)
}

/// Gives the indices of the bodies that it adds.
fn add_entry(
    index: usize,
    own: &BodyKeys,
    defaults: &BodyKeys,
    names: &Names<'_>,
    Work { maker, tables, idle_keys, occupied, sinks, welds }: &mut Work<'_>,
    scene: &mut Scene,
) -> Result<Range<usize>, KeyFault> {
    let (mut keys, first, up) = (own.or(defaults), scene.bodies.len(), scene.settings.up());
    if let [one, other, ..] = COPIERS.into_iter().filter(|key| keys.has(key)).collect::<Vec<_>>()[..] {
        return Err((other, format!("cannot be given together with `{one}`")));
    }
    let form = form_of(own, &keys)?;
    // A sieve gives a ball its size.
    let sieve = keys.fill.as_ref().or(keys.emit.as_ref()).and_then(|region| region.sieve.as_ref());
    if form == Some(Form::Sphere) && keys.radius.is_none() && keys.mass.is_none() && sieve.is_some() {
        keys.radius = Some(1.0);
    }
    // A table's rows may give the sizes.
    let is_sized_later = keys.table.is_some() && form.is_none_or(Form::is_sized_by_numbers);
    let mut body = definition(
        own,
        defaults,
        &keys,
        if is_sized_later { Shape::sphere(1.0) } else { maker.shape(form, &keys, 0)? },
        up,
    )?;
    body.entry.0 = Some(index as u32);
    body.look = maker.look(form, &keys)?;
    // A default is meant for the bodies that can have it.
    keys.fracture = keys.fracture.filter(|_| own.fracture.is_some() || body.kind() == BodyKind::Dynamic);
    if let Some(later) = ["emit", "insert_at"].into_iter().find(|key| keys.has(key) && keys.fracture.is_some()) {
        return Err(("fracture", format!("cannot be given together with `{later}`")));
    }

    let is_position_used = keys.table.is_none() || tables.add(&body, form, &keys, maker, &mut scene.bodies)?;
    idle_keys.check_body(index, &Entry { own, keys: &keys, body: &body, form, is_position_used });
    if let Some(grid) = &keys.grid {
        add_grid(&body, grid, &mut scene.bodies)?;
    } else if let Some(region) = &keys.fill {
        let blend = Blend::from_keys("fill", region, &body, &scene.settings)?;
        check_total("fill", first as f64 + blend.most_in_a_fill(), maker.most_bodies)?;
        let vessel = region.inside.as_ref().map(|name| Vessel::named(name, names, scene, &body)).transpose()?;
        blend
            .fill(vessel, &mut scene.bodies, occupied, &|| maker.interruption.goes_on())
            .map_err(|error| ("fill", error.to_string()))?;
    } else if let Some(region) = &keys.emit {
        if own.remove_at.is_some() {
            return Err((
                "remove_at",
                "does not apply to an emitter; `stop_at` stops it, and a sink removes bodies".into(),
            ));
        }
        if own.insert_at.is_some() {
            return Err(("insert_at", "does not apply to an emitter; `start_at` starts it".into()));
        }
        let (blend, times) =
            (Blend::from_keys("emit", region, &body, &scene.settings)?, times(keys.start_at, keys.stop_at)?);
        for Class { mut pour, body, .. } in blend.classes {
            pour.times = times;
            scene.script.emitters.push(pour);
            scene.script.patterns.push(body);
        }
        return Ok(first..first);
    } else if keys.table.is_none() {
        scene.bodies.push(body);
    }
    check_total("shape", scene.bodies.len() as f64, maker.most_bodies)?;
    welds.extend(shatter(&keys, first, maker.most_bodies, scene)?);
    add_cues(own, &keys, first, scene)?;
    if keys.sink == Some(true) {
        let (name, bodies) =
            (keys.name.unwrap_or_else(|| format!("bodies[{index}]")), first as u64..scene.bodies.len() as u64);
        let tallies = &mut scene.script.sinks;
        let sink = *sinks.entry(name.clone()).or_insert(tallies.len());
        tallies.extend((sink == tallies.len()).then(|| Tally::new(name, Vec::new())));
        tallies[sink].bodies.extend(bodies);
    }
    Ok(first..scene.bodies.len())
}
