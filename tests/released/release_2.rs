//! A program written against release 0.1.1, which names every item that it adds to the public API on a native target. It
//! is never edited: if it stops building or running, a promise has been broken. It uses nothing but `jostle` and the
//! standard library.

#![allow(deprecated, reason = "a later release may deprecate what it cannot remove")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use jostle::export::{self, AtomicFile, CompleteFiles, ContactRecorder, Log, Recorder};
use jostle::interop::{self, ControlBuffers, wgpu};
use jostle::scene::{BuiltIn, Reader, Replacement, Run, Scene, Summary, Warning, WarningKind};
use jostle::viewer::{Colouring, Painter, Source};
use jostle::{
    BodyDefinition, BodyId, BodyKind, BodyState, Cast, CastHit, Character, CharacterDefinition, ContactLoad, Error,
    Event, Gpu, JointDefinition, JointKind, JointReading, MaterialPair, Pending, Phase, Result, Settings, Shape, Up,
    WallMap, World, bench, check,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Vector = [f32; 3];

const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const X: Vector = [1.0, 0.0, 0.0];
const Y: Vector = [0.0, 1.0, 0.0];
const FLOOR: [[Vector; 3]; 1] = [[[-9.0, 0.0, -9.0], [0.0, 0.0, 18.0], [9.0, 0.0, -9.0]]];

/// Says, at compile time, that each of some types has some traits.
macro_rules! have {
    ([$($bound:tt)*] $($kind:ty),*) => {{
        fn check<T: $($bound)*>() {}
        $(check::<$kind>();)*
    }};
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = std::pin::pin!(future);
    loop {
        if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

fn traits() {
    have!([Debug + Send + Sync] ContactRecorder);
    have!([Debug + Default + Send + Sync] CompleteFiles);
    have!([Clone + Debug + Send + Sync] Character, ControlBuffers<'static>);
    have!([Clone + Debug + Default + Send + Sync] Reader);
    have!([Clone + Debug + Display + Send + Sync] Summary);
    have!([Clone + Debug + Display + Eq + Send + Sync] Warning);
    have!([Clone + Debug + PartialEq + Send + Sync] Cast, CharacterDefinition, MaterialPair);
    have!([Clone + Debug + PartialEq + FromStr + Send + Sync] Replacement);
    have!([Clone + Debug + Default + PartialEq + Send + Sync] WallMap);
    have!([Copy + Debug + PartialEq + Send + Sync] CastHit, ContactLoad);
    have!([Copy + Debug + Default + PartialEq + Send + Sync] JointReading, Phase);
    have!([Copy + Debug + Eq + Hash + Send + Sync] WarningKind);
    have!([Copy + Debug + Default + Eq + Hash + Send + Sync] Up);
}

fn bodies() -> Result<()> {
    let clump = Shape::clump([([0.0; 3], 0.6f32), (X, 0.6)])?;
    assert!(matches!(&clump, Shape::Compound(compound) if compound.is_clump()));
    let body = BodyDefinition::dynamic(clump)
        .with_density(500.0)
        .with_inertia([1.0; 3])
        .with_centre_of_mass(X)
        .with_lock_rotation([true, false, true])
        .with_material("glass")
        .with_hit_events(2.0)
        .with_tag(7);
    body.validate()?;
    assert_eq!((body.lock_rotation(), body.material(), body.tag()), ([true, false, true], Some("glass"), 7u64));
    assert_eq!((body.hit_speed(), body.density()), (Some(2.0f32), 500.0f64));
    assert!(!body.has_contact_events() && !body.has_contact_force());

    let phase = Phase::new(1.0, 2.0).with_linear_velocity(X).with_angular_velocity(Y).with_pivot([1.0f64; 3]);
    let phase = phase.with_vibration(Y, 3.0);
    assert_eq!((phase.times(), phase.pivot(), phase.vibration()), ([1.0f64, 2.0], Some([1.0f64; 3]), (Y, 3.0f32)));
    assert_eq!([phase.linear_velocity(), phase.angular_velocity()], [X, Y]);
    assert_eq!(BodyDefinition::kinematic(Shape::cube(1.0)).with_motion([phase]).motion(), [phase]);
    phase.validate()
}

fn settings() -> Result<()> {
    let pair = MaterialPair::new("glass", "steel").with_friction(0.1).with_restitution(0.2).with_rolling_friction(0.3);
    assert_eq!([pair.friction(), pair.restitution(), pair.rolling_friction()], [0.1f32, 0.2, 0.3].map(Some));
    assert_eq!((pair.materials(), pair.clone().with_adhesion(0.4).adhesion()), (["glass", "steel"], 0.4f32));
    assert_eq!(pair.clone().with_bridge(0.07, 0.5, 1e-9).bridge(), Some([0.07f32, 0.5, 1e-9]));
    pair.validate()?;

    let sides = [Some([-1.0f64, 1.0]), None, None];
    let settings = Settings::default().with_overlap_limit(None).with_overlap_limit(0.02f32);
    let settings = settings.with_up(Up::Z).with_periodic(sides).with_pair(pair.clone());
    assert_eq!((settings.overlap_limit(), settings.up(), settings.periodic()), (Some(0.02f32), Up::Z, sides));
    assert_eq!((settings.pairs(), Up::Y.direction(), Up::Y.rotation()), (&[pair][..], Y, UPRIGHT));
    let limits: [usize; 2] = [Phase::MAX_PHASES, MaterialPair::MAX_PAIRS];
    assert!(limits.into_iter().zip([10_000, 256]).all(|(now, then)| now >= then));
    settings.validate()
}

fn joints(world: &mut World, floor: BodyId) -> Result<()> {
    let anchor = [0.0, 5.0, 0.0];
    let bodies = [floor, world.insert(BodyDefinition::dynamic(Shape::sphere(0.1)).with_position(anchor))?];
    let wheel =
        JointDefinition::wheel(bodies, anchor, X, Y).with_suspension(1.0, 2.0, [-3.0, 4.0]).with_steering(0.5, 6.0);
    assert_eq!((wheel.kind(), wheel.axis(), wheel.up()), (JointKind::Wheel, X, Some(Y)));
    assert_eq!((wheel.suspension(), wheel.steering()), (Some((1.0f32, 2.0f32, [-3.0f32, 4.0])), Some([0.5f32, 6.0])));
    let ball = JointDefinition::ball(bodies, anchor).with_twist_limits(-1.0, 1.0).with_break_torque(2.0);
    assert_eq!((ball.twist_limits(), ball.break_torque()), (Some([-1.0f32, 1.0]), Some(2.0f32)));
    assert_eq!((ball.break_force(), [ball.limits(), ball.motor()]), (None::<f32>, [None::<[f32; 2]>; 2]));
    let servo = JointDefinition::hinge(bodies, anchor, X).with_spring(1e3, 10.0).with_target(0.1).with_name("servo");
    assert_eq!((servo.spring(), servo.target(), servo.name()), ([1e3f32, 10.0], Some(0.1f32), Some("servo")));
    assert_eq!(servo.anchors(), [[0.0f64, 5.0, 0.0]; 2]);

    let id = world.insert_joint(servo)?;
    assert_eq!(world.joint_named("servo"), Some(id));
    world.set_joint_target(id, 0.2)?;
    world.set_joint_targets(&[id], &[0.3f32])?;
    (0..20).try_for_each(|_| world.step())?;
    let pending: Pending<Vec<JointReading>> = world.request_joints(&[id])?;
    assert_eq!(finish(world.wait_for_async(pending))?, world.read_joints(&[id])?);
    let JointReading { coordinate, speed, twist, steering, suspension, effort, force, torque, .. } =
        world.read_joint(id)?;
    let _: ([f32; 5], [Vector; 2]) = ([speed, twist, steering, suspension, effort], [force, torque]);
    assert!((coordinate - 0.3f32).abs() < 0.01);
    world.remove(bodies[1])
}

fn columns(world: &mut World) -> Result<()> {
    let ids = [world.insert(BodyDefinition::dynamic(Shape::cube(0.5)).with_world(1))?];
    assert!(world.serial_number(ids[0]) > Some(0u64));
    world.set_precise_poses(&ids, &[[1.0f64; 3]], &[UPRIGHT])?;
    world.set_poses(&ids, &[Y], &[UPRIGHT])?;
    world.set_linear_velocities(&ids, &[X])?;
    world.set_angular_velocities(&ids, &[Y])?;
    assert_eq!(world.read_column(&ids, |state: &BodyState| state.linear_velocity)?, [X]);
    let pending = world.request_states_of(ids)?;
    let states = world.wait_for(pending)?;
    assert_eq!((states.ids(), states.positions(), states.rotations()), (ids.to_vec(), vec![Y], vec![UPRIGHT]));
    assert_eq!([states.linear_velocities(), states.angular_velocities()], [vec![X], vec![Y]]);
    world.apply_forces(&ids, &[X])?;
    world.apply_forces_at(&ids, &[X], &[Y])?;
    world.apply_torques(&ids, &[X])?;
    world.apply_impulses(&ids, &[X])?;
    world.apply_impulses_at(&ids, &[X], &[Y])?;
    world.apply_angular_impulses(&ids, &[X])?;
    world.reset_worlds(&[false, true])?;
    world.set_kind(ids[0], BodyKind::Kinematic)?;
    world.set_precise_target(ids[0], [0.2f64; 3], UPRIGHT)?;
    world.set_precise_targets(&ids, &[[0.1f64; 3]], &[UPRIGHT])?;
    world.step()?;
    assert!((world.read_state(ids[0])?.position[0] - 0.1).abs() < 1e-4);
    world.set_kind(ids[0], BodyKind::Static)?;
    world.remove(ids[0])
}

fn loads(world: &mut World, floor: BodyId) -> Result<()> {
    let ball = BodyDefinition::dynamic(Shape::sphere(0.5)).with_position(Y);
    let ball = world.insert(ball.with_hit_events(1.0).with_contact_force(true))?;
    world.start_wall_map(floor)?;
    finish(world.prepare_async(|_: usize, _: usize| ()))?;
    (0..40).try_for_each(|_| finish(world.step_async()))?;
    finish(world.wait_async())?;
    assert_eq!((world.report().substeps, world.excess_overlap()), (4u32, None::<f32>));
    let is_the_landing = |event: Event| match event {
        Event::Hit { step, bodies, point, normal, speed, impulse, .. } => {
            let _: (u64, [Vector; 2]) = (step, [point, normal]);
            bodies.contains(&ball) && speed > 2.0f32 && impulse > 0.0f32
        }
        Event::JointBroke { torque, .. } => f32::is_nan(torque),
        _ => false,
    };
    assert!(world.take_events()?.into_iter().any(is_the_landing));
    let _: Vector = world.contact_force(ball)?.torque;

    assert_eq!(finish(world.read_contact_loads_async())?, world.read_contact_loads()?);
    let ContactLoad { bodies, point, normal, overlap, force, .. } = world.read_contact_loads()?[0];
    assert!(bodies.contains(&ball) && point[1].abs() < 0.01f64 && overlap < 0.01f32 && force[1] * normal[1] > 0.0f32);

    let pending: Pending<WallMap> = world.request_wall_map(floor)?;
    assert_eq!(world.wait_for(pending)?, world.read_wall_map(floor)?);
    let WallMap { duration, pressure, shear, wear, .. } = world.read_wall_map(floor)?;
    let _: [Vec<f32>; 2] = [shear, wear];
    assert!(duration > 0.5f64 && pressure.iter().sum::<f32>() > 0.0 && world.wall_maps().eq([floor]));
    world.stop_wall_map(floor)?;

    let cast = Cast::new(Shape::sphere(0.5), X, [0.0, -1.0, 0.0]).with_precise_position([0.0f64, 5.0, 0.0]);
    let cast = cast.with_rotation(UPRIGHT).with_length(9.0).with_world(0).with_groups(1);
    let casts = [cast.ignoring(floor).ignoring_lighter_than(1.0)];
    let pending: Pending<Vec<Option<CastHit>>> = world.request_casts(&casts)?;
    assert_eq!(world.wait_for(pending)?, world.cast_shapes(&casts)?);
    let CastHit { body, distance, point, normal, overlap, .. } = world.cast_shapes(&casts)?[0].expect("it is there");
    assert!(body == ball && (distance - 3.5f32).abs() < 0.02 && point[1] * normal[1] > 0.9f32 && overlap == 0.0f32);
    assert_eq!(finish(world.to_bytes_async())?, world.to_bytes()?);
    world.remove(ball)
}

fn characters(world: &mut World, floor: BodyId) -> Result<()> {
    let definition = CharacterDefinition::new(0.3, 1.8).with_position(X).with_world(0).with_collision_groups(1, 1);
    let definition = definition.with_step_height(0.3).with_steepest_slope(0.7).with_heaviest_pushed(50.0);
    let mut all = [Character::new(world, definition)?];
    all[0].place(world, [0.0f64, 0.02, 0.0])?;
    for _ in 0..5 {
        all[0].walk(world, X)?;
        world.step()?;
        Character::walk_all(&mut all, world, &[X])?;
        world.step()?;
    }
    let (ground, normal): (BodyId, Vector) = all[0].ground().expect("it stands on the floor");
    assert!(ground == floor && normal[1] > 0.99 && all[0].position()[0] > 0.1f64 && world.contains(all[0].body()));
    all[0].jump(1.0)
}

fn a_world(mut world: World) -> Result<()> {
    let floor = world.insert(BodyDefinition::fixed(Shape::split_mesh(FLOOR, 10.0f32)?))?;
    joints(&mut world, floor)?;
    columns(&mut world)?;
    loads(&mut world, floor)?;
    characters(&mut world, floor)
}

fn on_a_device(gpu: &Gpu) -> Outcome {
    let _: (Option<String>, Error) = (gpu.info().pci_address, Error::WouldBlock);
    let _: wgpu::InstanceFlags = interop::instance_flags(wgpu::InstanceFlags::default());
    let mut world = World::new(gpu, Settings::default())?;
    world.insert(BodyDefinition::dynamic(Shape::sphere(0.5)))?;
    interop::keep_controls(&mut world, true)?;
    world.step()?;
    let ControlBuffers { velocities, joints, forces, targets, epoch, .. } =
        interop::controls(&world).expect("they are kept");
    let _: ([&wgpu::Buffer; 2], u64) = ([joints, targets], epoch);
    assert!(velocities.size() % 32 == 0 && forces.size() % 32 == 0);

    let own = "fn own(velocity: JostleVelocity, joint: JostleJoint) -> JostleTarget {
        let push = JostleForce(velocity.linear + joint.force, velocity.angular + joint.torque);
        let goal = joint.coordinate + joint.suspension + joint.effort + push.force.x + push.torque.x;
        let all = JostleTarget(goal, joint.speed, joint.turn, joint.presence * (JOSTLE_GOAL + JOSTLE_SPEED + JOSTLE_STEERING));
        return JostleTarget(all.goal, all.speed, all.steering, all.used);
    }";
    let source = wgpu::ShaderSource::Wgsl([interop::CONTROLS_WGSL, own].concat().into());
    drop(interop::device(gpu).create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }));

    // These compile every kernel, which takes minutes on a software adapter, so they are only named.
    drop(async {
        check::compare_async(gpu, 20usize, 1u64, |_: usize, _: usize| ()).await.map(|all| all[0].share + 0f64)
    });
    drop(async { bench::report(gpu, Duration::ZERO, |_: &str, _: f64| ()).await.map(String::into_bytes) });
    Ok(())
}

/// It has the keys that this release adds to the format.
const SCENE: &str = r#"
version = 1
settings = { up = "z", overlap_limit = 0.05, periodic = { x = [-20, 20] } }
pairs = [
    { materials = ["grain", "steel"], friction = 0.3, restitution = 0.1, rolling_friction = 0.01, adhesion = 0.1 },
    { materials = ["grain", "grain"], bridge = { surface_tension = 0.07, contact_angle = 0.3, volume = 1e-6 } },
]

[[bodies]]
name = "deck"
kind = "static"
shape = "mesh"
file = "deck.obj"
longest_edge = 4
material = "steel"
wall_map = true

[[bodies]]
name = "paddle"
kind = "kinematic"
shape = "box"
half_extents = [0.2, 0.2, 0.2]
position = [-5, 0, 1]
motion = [{ start_at = 0, stop_at = 1, linear_velocity = [1, 0, 0], angular_velocity = [0, 0, 1], pivot = [-5, 0, 0], amplitude = [0, 0, 0.01], frequency = 2 }]

[[bodies]]
name = "rotor"
shape = "clump"
balls = [[0, 0, 0, 0.2], [0.2, 0, 0, 0.2]]
position = [-8, 0, 3]
inertia = [1, 1, 1]
centre_of_mass = [0.1, 0, 0]
tag = 7

[[bodies]]
shape = "sphere"
radius = 0.2
position = [0, 0, 0.2]
material = "grain"
lock_rotation = [true, true, false]

[[bodies]]
shape = "sphere"
position = [8, 0, 3]
emit = { mass_rate = 100, mass = 50, half_extents = [1, 1, 1], sieve = [[0.2, 0.5], [0.3, 0.5]] }

[[bodies]]
shape = "sphere"
radius = 0.2
position = [0, 1, 3]
insert_at = 0.1

[[joints]]
name = "wheel"
type = "wheel"
bodies = ["deck", "rotor"]
anchor = [-8, 0, 3]
axis = [1, 0, 0]
up = [0, 0, 1]
suspension = { stiffness = 1e4, damping = 100, travel = [-0.1, 0.1] }
steering = { angle = 0.1, max_torque = 100 }
break_torque = 1e6
"#;
const DECK: &str = "v -3 -3 0\nv 3 -3 0\nv 0 3 0\nf 1 2 3";

fn scenes(folder: &Path) -> Outcome {
    let (path, deck) = (folder.join("scene.toml"), folder.join("deck.obj"));
    std::fs::write(&path, SCENE)?;
    std::fs::write(&deck, DECK)?;
    let replacements = [Replacement::new("settings.substeps", 5), "settings.sleep=false".parse()?];
    let scene: Scene = Scene::load_with(&path, &replacements)?;
    assert!(scene.settings.substeps() == 5 && scene.original_files().eq([&*deck]) && !scene.can_share_steps());
    assert_eq!(scene.warnings(), Vec::<Warning>::new());
    let reader = Reader::default().with_replacements(replacements.clone());
    let in_memory = reader.clone().with_file("away/scene.toml", SCENE).with_file("deck.obj", DECK);
    let reader = reader.with_stand_in("away/scene.toml", &path).with_stand_in("away/deck.obj", &deck);
    assert_eq!(in_memory.load("away/scene.toml")?.bodies, scene.bodies);
    assert_eq!(reader.load("away/scene.toml")?.bodies, scene.bodies);

    let idle = r#"{"bodies": [{"kind": "static", "shape": "plane", "angular_velocity": [1, 0, 0]}]}"#;
    let Warning { kind, file, line, key, cause, .. } = reader.read_json(idle, folder)?.warnings().remove(0);
    let _: (Option<PathBuf>, Option<usize>, Option<String>, String) = (file, line, key, cause);
    use WarningKind::{DoubtfulTable, IdleKey, LongTimeStep, SetAside, StarvedEmitter, TooSoft};
    assert!(kind == IdleKey && ![DoubtfulTable, LongTimeStep, SetAside, StarvedEmitter, TooSoft].contains(&kind));

    let mut run: Run = scene.start(None)?;
    run.advance(5u64)?;
    finish(run.advance_async(5u64))?;
    assert_eq!(run.advance_while(9u64, |done: u64| done < 2)?, 2u64);
    let states = run.world.read_states()?;
    let _: Vec<Warning> = run.warnings(&states);
    assert_eq!(run.entry(Scene::id(1)), Some(1usize));
    let bytes: Vec<u8> = finish(run.to_bytes_async())?;
    assert_eq!(Run::from_bytes(None, &bytes)?.to_bytes()?, bytes);
    let summary = Summary::new(&mut run, &states)?.with_timing(Duration::from_millis(12), 12u64);
    assert!(str::contains(&summary.to_json(), "state_hash"));
    files(&mut run, folder)?;

    for name in ["ragdolls", "car", "robot-arm", "arms", "ball-bounce"] {
        BuiltIn::named(name)?;
    }
    let cradle = BuiltIn::named("cradle")?.build_with(None::<usize>, &replacements)?;
    let mut run = Scene::as_worlds(&[&cradle, &cradle])?.start(None)?;
    let states = run.world.read_states()?;
    let summaries: Vec<Summary> = Summary::of_each_world(&mut run, &states)?;
    assert_eq!(summaries.len(), 2);

    let source = Source::Read(path, Box::new(reader)).with_replacements(replacements.to_vec());
    assert!(matches!(source, Source::Replaced { .. }));
    Ok(())
}

fn files(run: &mut Run, folder: &Path) -> Outcome {
    let states = run.world.read_states()?;
    let mut text: Vec<u8> = Vec::new();
    export::write_csv(&mut text, run, &states)?;
    assert!(text.starts_with(b"step,time,body,x,y,z,"));

    let mut recorder = Recorder::create(folder.join("states.pvd"))?;
    recorder.read_wall_maps(&mut run.world)?;
    recorder.write_world(&run.world, &states)?;
    let mut contacts = ContactRecorder::create(folder.join("contacts.csv"))?;
    contacts.write(run)?;
    let _: [Vec<PathBuf>; 2] = [recorder.other_files(), contacts.other_files()];
    let mut all: CompleteFiles = recorder.complete()?;
    all.add(contacts.complete()?);
    all.add(Log::create(folder.join("log.csv"), run)?.complete()?);
    all.add(AtomicFile::create(folder.join("own"))?.complete()?);
    all.commit()?;
    export::remove_unfinished_beside(folder.join("own"));

    let mut contacts = ContactRecorder::create(folder.join("bare.csv"))?;
    contacts.write_world(&mut run.world)?;
    contacts.finish()?;
    assert!(["states.pvd", "contacts.csv", "log.csv", "own", "bare.csv"].iter().all(|name| folder.join(name).exists()));
    Ok(())
}

fn pictures(gpu: &Gpu) -> Outcome {
    let all: &'static [Colouring] = Colouring::ALL;
    assert!([Colouring::Pressure, Colouring::Shear, Colouring::Wear].iter().all(|colouring| all.contains(colouring)));
    assert_eq!(Painter::new(gpu, [32, 16])?.top_of_scale(), None::<(f32, &'static str)>);
    Ok(())
}

fn main() -> Outcome {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release_2");
    std::fs::create_dir_all(&folder)?;
    let gpu = Gpu::new()?;
    traits();
    bodies()?;
    settings()?;
    a_world(World::reference(Settings::default())?)?;
    a_world(World::new(&gpu, Settings::default())?)?;
    on_a_device(&gpu)?;
    scenes(&folder)?;
    pictures(&gpu)?;
    println!("The API of release 0.1.1 works.");
    Ok(std::fs::remove_dir_all(folder)?)
}
