//! From a file's keys to checked settings and bodies.

use glam::DVec3;

use super::error::suggestion;
use super::format::{BodyKeys, CameraKeys, File, GridKeys, SettingsKeys, VERSION, brief};
use super::locate::{Fault, Step};
use super::{Scene, Viewpoint};
use crate::random::Random;
use crate::{BodyDefinition, BodyKind, Error, Settings, Shape, World};

/// A key of one table, and what is wrong with it.
type KeyFault = (&'static str, String);

fn key_fault(error: Error) -> KeyFault {
    match error {
        Error::InvalidValue { name, problem, .. } => (name, problem),
        other => ("", other.to_string()),
    }
}

/// Calls a builder method for each key that was given.
macro_rules! apply {
    ($target:expr, $keys:expr, $($key:ident => $method:ident),*) => {{
        let mut target = $target;
        $(if let Some(value) = $keys.$key { target = target.$method(value); })*
        target
    }};
}

pub fn scene(file: File) -> Result<Scene, Fault> {
    let within = |table: &'static str| {
        move |(key, cause): KeyFault| Fault { path: vec![Step::Key(table), Step::Key(key)], cause }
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
        Fault { path: vec![Step::Key("bodies"), Step::Index(index), Step::Key(key)], cause }
    };
    // Everything is counted before anything is made, so that a huge scene is refused at once.
    let mut total = 0.0;
    for (index, own) in file.bodies.iter().enumerate() {
        total += own
            .grid
            .as_ref()
            .or(file.defaults.grid.as_ref())
            .map_or(Ok(1.0), copies)
            .map_err(|fault| blame(index, fault))?;
        if total > World::MAX_BODIES as f64 {
            return Err(blame(
                index,
                ("grid", format!("makes {total} bodies in all, and the limit is {}", World::MAX_BODIES)),
            ));
        }
    }
    let mut bodies = Vec::with_capacity(total as usize);
    for (index, own) in file.bodies.iter().enumerate() {
        add_entry(own, &file.defaults, &mut bodies).map_err(|fault| blame(index, fault))?;
    }
    Ok(Scene { settings, bodies, viewpoint })
}

fn settings(keys: &SettingsKeys) -> Result<Settings, KeyFault> {
    let settings = apply!(Settings::default(), keys,
        gravity => with_gravity, time_step => with_time_step, substeps => with_substeps, sleep => with_sleep,
        restitution_threshold => with_restitution_threshold, contact_capacity => with_contact_capacity);
    settings.validate().map_err(key_fault).map(|()| settings)
}

fn viewpoint(keys: &CameraKeys) -> Result<Viewpoint, KeyFault> {
    let viewpoint = Viewpoint::new(keys.eye, keys.target);
    viewpoint.validate().map_err(key_fault).map(|()| viewpoint)
}

/// Looks a word up in any case.
fn choose<T: Copy>(key: &'static str, word: &str, choices: &[(&str, T)]) -> Result<T, KeyFault> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word.trim()));
    let unknown = || {
        (key, format!("unknown {key} {:?}; {}", brief(word), suggestion(word, choices.iter().map(|choice| choice.0))))
    };
    found.map(|choice| choice.1).ok_or_else(unknown)
}

fn shape(own: &BodyKeys, keys: &BodyKeys) -> Result<Shape, KeyFault> {
    type Make = fn(&BodyKeys) -> Option<Shape>;
    let shapes: [(&str, (&'static str, Make)); 3] = [
        ("sphere", ("radius", |keys| keys.radius.map(Shape::sphere))),
        ("box", ("half_extents", |keys| keys.half_extents.map(Shape::cuboid))),
        ("plane", ("", |_| Some(Shape::plane()))),
    ];
    let name = keys.shape.as_deref().ok_or(("shape", "is missing: give sphere, box or plane".to_owned()))?;
    let (size_key, make) = choose("shape", name, &shapes)?;
    // A default may be meant for other shapes; a body's own key cannot be.
    if let Some(stray) = shapes.iter().map(|shape| shape.1.0).find(|&key| key != size_key && own.has(key)) {
        return Err((stray, format!("does not apply to a {name}")));
    }
    make(keys).ok_or((size_key, format!("is missing, and a {name} needs it")))
}

fn add_entry(own: &BodyKeys, defaults: &BodyKeys, bodies: &mut Vec<BodyDefinition>) -> Result<(), KeyFault> {
    let keys = own.or(defaults);
    let kinds = [("dynamic", BodyKind::Dynamic), ("static", BodyKind::Static), ("kinematic", BodyKind::Kinematic)];
    let kind = choose("kind", keys.kind.as_deref().unwrap_or("dynamic"), &kinds)?;
    let amount = if own.density.is_some() || own.mass.is_some() { own } else { defaults };
    if amount.density.is_some() && amount.mass.is_some() {
        return Err(("mass", "cannot be given together with `density`".into()));
    }
    let body =
        apply!(BodyDefinition::new(kind, shape(own, &keys)?), amount, density => with_density, mass => with_mass);
    let body = apply!(body, keys,
        rotation => with_rotation, linear_velocity => with_linear_velocity, angular_velocity => with_angular_velocity,
        friction => with_friction, restitution => with_restitution, linear_damping => with_linear_damping,
        angular_damping => with_angular_damping, gravity_scale => with_gravity_scale,
        surface_velocity => with_surface_velocity, world => with_world);
    let body = body
        .with_precise_position(keys.position.map_or([0.0; 3], |position| position.0))
        .with_collision_groups(keys.groups.unwrap_or(1), keys.collides_with.unwrap_or(u32::MAX));
    body.validate().map_err(key_fault)?;
    match &keys.grid {
        Some(grid) => add_grid(&body, grid, bodies),
        None => {
            bodies.push(body);
            Ok(())
        }
    }
}

fn copies(grid: &GridKeys) -> Result<f64, KeyFault> {
    if grid.count.0.iter().all(|count| *count >= 1.0 && count.fract() == 0.0) {
        Ok(grid.count.0.iter().product())
    } else {
        Err(("grid", format!("`count` must be whole numbers from 1 up, not {:?}", grid.count.0)))
    }
}

/// x fastest, then z, then y.
fn add_grid(first: &BodyDefinition, grid: &GridKeys, bodies: &mut Vec<BodyDefinition>) -> Result<(), KeyFault> {
    let jitter = grid.jitter.unwrap_or(0.0);
    if !(0.0..f64::INFINITY).contains(&jitter) {
        return Err(("grid", format!("`jitter` must be a distance that is not negative, not {jitter}")));
    }
    let mut random = Random(grid.seed.unwrap_or(0));
    let [along_x, along_y, along_z] = grid.count.0.map(|count| count as u32);
    for index in 0..along_x * along_y * along_z {
        let cell = DVec3::from([index % along_x, index / along_x / along_z, index / along_x % along_z].map(f64::from));
        let position = DVec3::from(first.position()) + cell * DVec3::from(grid.spacing.0) + random.offset(jitter);
        let copy = first.clone().with_precise_position(position);
        copy.validate().map_err(|error| ("grid", format!("`spacing` puts a copy where its {error}")))?;
        bodies.push(copy);
    }
    Ok(())
}
