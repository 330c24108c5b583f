//! From a file's keys to a checked scene.

use std::ops::Range;
use std::path::Path;

use super::error::{KeyFault, brief, choose, key_fault};
use super::format::{BodyKeys, CameraKeys, File, SettingsKeys, VERSION, apply};
use super::grid::{add_grid, count_grid};
use super::idle_keys::{Entry, IdleKeys};
use super::joints::{Names, add_joint};
use super::locate::{Fault, Step};
use super::pour::Pour;
use super::rows::Tables;
use super::script::{Action, Tally};
use super::shapes::{Form, Maker, form_of};
use super::times::{time, times};
use super::{Scene, Viewpoint};
use crate::{BodyDefinition, BodyKind, Settings, Shape, World};

/// The keys that make many bodies of one entry.
const COPIERS: [&str; 4] = ["grid", "table", "fill", "emit"];

/// What making one entry leaves for the next, and for the end.
struct Work {
    maker: Maker,
    tables: Tables,
    idle_keys: IdleKeys,
}

/// The scene, and the keys that do nothing in it.
pub fn scene(file: File, folder: &Path) -> Result<(Scene, Vec<Fault>), Fault> {
    let within = |table: &'static str| {
        move |(key, cause): KeyFault| Fault { path: vec![Step::Key(table), Step::Key(key)], cause }
    };
    let in_entry = |list: &'static str, index: usize, (key, cause): KeyFault| Fault {
        path: vec![Step::Key(list), Step::Index(index), Step::Key(key)],
        cause,
    };
    if let Some(version) = file.version.filter(|version| !(1..=VERSION).contains(version)) {
        let cause = format!("this release reads version {VERSION}, and the file is version {version}");
        return Err(Fault { path: vec![Step::Key("version")], cause });
    }
    let settings = settings(&file.settings).map_err(within("settings"))?;
    let viewpoint = file.camera.as_ref().map(viewpoint).transpose().map_err(within("camera"))?;

    let blame = |index: usize, (key, cause): KeyFault| {
        if file.defaults.has(key) && !file.bodies[index].has(key) {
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
        check_total("grid", total).map_err(|fault| blame(index, fault))?;
    }
    let mut scene = Scene { settings, bodies: Vec::with_capacity(total as usize), viewpoint, ..Scene::default() };
    let mut work = Work { maker: Maker::new(folder), tables: Tables::default(), idle_keys: IdleKeys::default() };
    let mut names = Names::new();
    for (index, own) in file.bodies.iter().enumerate() {
        let made = add_entry(index, own, &file.defaults, &mut work, &mut scene).map_err(|fault| blame(index, fault))?;
        own.name
            .iter()
            .chain(&file.defaults.name)
            .take(1)
            .for_each(|name| names.entry(name).or_default().push(made.clone()));
    }
    for (index, keys) in file.joints.iter().enumerate() {
        add_joint(keys, &names, &mut scene).map_err(|fault| in_entry("joints", index, fault))?;
        work.idle_keys.check_joint(index, keys, scene.joints[index].kind());
    }
    let is_sink = |index: usize| scene.bodies[index].is_sensor();
    let singles = |ranges: Vec<Range<usize>>| {
        ranges.into_iter().filter(|range| range.len() == 1 && !is_sink(range.start)).map(|range| range.start as u64)
    };
    let mut named: Vec<(String, Vec<_>)> =
        names.into_iter().map(|(name, ranges)| (name.to_owned(), singles(ranges).collect())).collect();
    named.retain(|(_, bodies)| !bodies.is_empty());
    named.sort_unstable_by_key(|(_, bodies)| bodies[0]);
    (scene.script.names, scene.files) = (named, work.maker.files);
    (scene.warnings, scene.states) = (work.tables.warnings, work.tables.states);
    let has_round =
        scene.bodies.iter().chain(&scene.script.patterns).any(|body| body.shape().rolling_radius().is_finite());
    Ok((scene, work.idle_keys.faults(has_round)))
}

fn check_total(key: &'static str, total: f64) -> Result<(), KeyFault> {
    if total <= World::MAX_BODIES as f64 {
        Ok(())
    } else {
        Err((key, format!("makes {total} bodies in all, and the limit is {}", World::MAX_BODIES)))
    }
}

fn settings(keys: &SettingsKeys) -> Result<Settings, KeyFault> {
    let settings = apply!(Settings::default(), keys,
        gravity => with_gravity, time_step => with_time_step, substeps => with_substeps, sleep => with_sleep,
        restitution_threshold => with_restitution_threshold, contact_capacity => with_contact_capacity,
        overlap_limit => with_overlap_limit);
    settings.validate().map_err(key_fault).map(|()| settings)
}

fn viewpoint(keys: &CameraKeys) -> Result<Viewpoint, KeyFault> {
    let viewpoint = Viewpoint::new(keys.eye, keys.target);
    viewpoint.validate().map_err(key_fault).map(|()| viewpoint)
}

fn definition(own: &BodyKeys, defaults: &BodyKeys, keys: &BodyKeys, shape: Shape) -> Result<BodyDefinition, KeyFault> {
    let kinds = [("dynamic", BodyKind::Dynamic), ("static", BodyKind::Static), ("kinematic", BodyKind::Kinematic)];
    let is_sink = keys.sink == Some(true);
    let kind =
        if is_sink { own.kind.as_deref().unwrap_or("static") } else { keys.kind.as_deref().unwrap_or("dynamic") };
    let amount = if own.density.is_some() || own.mass.is_some() { own } else { defaults };
    if amount.density.is_some() && amount.mass.is_some() {
        return Err(("mass", "cannot be given together with `density`".into()));
    }
    let body = apply!(BodyDefinition::new(choose("kind", kind, &kinds)?, shape), amount, density => with_density, mass => with_mass);
    let body = apply!(body, keys,
        rotation => with_rotation, linear_velocity => with_linear_velocity, angular_velocity => with_angular_velocity,
        friction => with_friction, restitution => with_restitution, rolling_friction => with_rolling_friction,
        linear_damping => with_linear_damping, angular_damping => with_angular_damping,
        gravity_scale => with_gravity_scale, surface_velocity => with_surface_velocity, world => with_world);
    let body = body
        .with_sensor(is_sink)
        .with_precise_position(keys.position.map_or([0.0; 3], |position| position.0))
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
    Work { maker, tables, idle_keys }: &mut Work,
    scene: &mut Scene,
) -> Result<Range<usize>, KeyFault> {
    let (keys, first) = (own.or(defaults), scene.bodies.len());
    if let [one, other, ..] = COPIERS.into_iter().filter(|key| keys.has(key)).collect::<Vec<_>>()[..] {
        return Err((other, format!("cannot be given together with `{one}`")));
    }
    let form = form_of(own, &keys)?;
    // A table's rows may give the sizes.
    let is_sized_later = keys.table.is_some() && form.is_none_or(Form::is_sized_by_numbers);
    let body = definition(
        own,
        defaults,
        &keys,
        if is_sized_later { Shape::sphere(1.0) } else { maker.shape(form, &keys, 0)? },
    )?;

    let is_position_used = keys.table.is_none() || tables.add(&body, form, &keys, maker, &mut scene.bodies)?;
    idle_keys.check_body(index, &Entry { own, keys: &keys, body: &body, form, is_position_used });
    if let Some(grid) = &keys.grid {
        add_grid(&body, grid, &mut scene.bodies)?;
    } else if let Some(region) = &keys.fill {
        let pour = Pour::from_keys("fill", region, &body)?;
        check_total(
            "fill",
            first as f64
                + pour.lattice(&body).0.element_product().min(pour.count.map_or(f64::MAX, |count| count as f64)),
        )?;
        pour.fill(&body, &mut scene.bodies).map_err(|error| ("fill", error.to_string()))?;
    } else if let Some(region) = &keys.emit {
        if own.remove_at.is_some() {
            return Err((
                "remove_at",
                "does not apply to an emitter; `stop_at` stops it, and a sink removes bodies".into(),
            ));
        }
        let mut emitter = Pour::from_keys("emit", region, &body)?;
        emitter.times = times(keys.start_at, keys.stop_at)?;
        scene.script.emitters.push(emitter);
        scene.script.patterns.push(body);
        return Ok(first..first);
    } else if keys.table.is_none() {
        scene.bodies.push(body);
    }
    check_total("shape", scene.bodies.len() as f64)?;
    add_cues(own, &keys, first, scene)?;
    if keys.sink == Some(true) {
        let (name, bodies) =
            (keys.name.unwrap_or_else(|| format!("bodies[{index}]")), first as u64..scene.bodies.len() as u64);
        match scene.script.sinks.iter_mut().find(|sink| sink.name == name) {
            Some(sink) => sink.bodies.extend(bodies),
            None => scene.script.sinks.push(Tally::new(name, bodies.collect())),
        }
    }
    Ok(first..scene.bodies.len())
}

/// For the bodies from `first` on.
fn add_cues(own: &BodyKeys, keys: &BodyKeys, first: usize, scene: &mut Scene) -> Result<(), KeyFault> {
    let removal = keys.remove_at.map(|at| time("remove_at", at, 0.0)).transpose()?;
    let ([start, stop], is_timed) =
        (times(keys.start_at, keys.stop_at)?, keys.start_at.is_some() || keys.stop_at.is_some());
    for (id, body) in (first as u64..).zip(&scene.bodies[first..]) {
        let mut timed = |off: Action, on: Action| scene.script.cues.extend([(0.0, off), (start, on), (stop, off)]);
        let (moves, conveys) = (body.kind() == BodyKind::Kinematic, body.surface_velocity() != [0.0; 3]);
        if is_timed && moves {
            timed(Action::Move(id, [0.0; 3], [0.0; 3]), Action::Move(id, body.linear_velocity, body.angular_velocity));
        }
        if is_timed && conveys {
            timed(Action::Convey(id, [0.0; 3]), Action::Convey(id, body.surface_velocity()));
        }
        if let Some(key) = ["start_at", "stop_at"].into_iter().find(|key| own.has(key) && !moves && !conveys) {
            return Err((key, "applies only to a kinematic body, a conveyor or an emitter".into()));
        }
        scene.script.cues.extend(removal.map(|at| (at, Action::Remove(id))));
    }
    Ok(())
}
