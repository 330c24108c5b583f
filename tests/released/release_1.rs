//! A program written against release 0.1.0, which names every item of its public API. It is never edited: if it stops
//! building or running, a promise has been broken. It uses nothing but `jostle` and the standard library.

#![allow(deprecated, reason = "a later release may deprecate what it cannot remove")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use jostle::check::{self, Finding};
use jostle::export::{AtomicFile, Log, Recorder};
use jostle::interop::{self, PoseBuffer, wgpu};
use jostle::scene::{self, BuiltIn, Run, Scene, SceneError, Sink, Viewpoint};
use jostle::viewer::{self, Animation, Colouring, Painter, Picture, Source, ViewerError, WindowOptions};
use jostle::{
    AdapterInfo, Blast, BodyDefinition, BodyId, BodyKind, BodyState, BodyStatus, Compound, Contact, ContactForce,
    ContactPoint, ContactSummary, Error, Event, Gpu, GpuOptions, Hull, JointDefinition, JointId, JointKind, KernelTime,
    Mesh, Part, Pending, Ray, RayHit, Region, Result, Settings, Shape, Snapshot, StepClock, StepReport, Totals, World,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Vector = [f32; 3];

const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const CORNERS: [Vector; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// Says, at compile time, that each of some types has some traits.
macro_rules! have {
    ([$($bound:tt)*] $($kind:ty),*) => {{
        fn check<T: $($bound)*>() {}
        $(check::<$kind>();)*
    }};
}

fn traits() {
    have!([Debug + Send] Recorder, Log, AtomicFile, Animation<Vec<u8>>);
    have!([Debug + Send + Sync] World, Run, Painter, Pending<Snapshot>);
    have!([Clone + Debug + Send + Sync] Gpu, Finding, Source, PoseBuffer<'static>);
    have!([Clone + Debug + Default + Send + Sync] GpuOptions, Scene, WindowOptions);
    have!([Clone + Debug + PartialEq + Send + Sync] BodyDefinition, JointDefinition, Shape, Hull, Mesh, Compound, Part);
    have!([Clone + Debug + PartialEq + Send + Sync] Region, Contact, KernelTime, Sink);
    have!([Clone + Debug + Default + PartialEq + Send + Sync] Settings, Snapshot, StepReport);
    have!([Clone + Debug + Eq + Send + Sync] AdapterInfo, Picture);
    have!([Copy + Debug + Send + Sync] BuiltIn);
    have!([Copy + Debug + PartialEq + Send + Sync] Blast, BodyState, ContactPoint, Event, Ray, RayHit, Viewpoint);
    have!([Copy + Debug + Default + PartialEq + Send + Sync] ContactForce, ContactSummary, Totals, StepClock);
    have!([Copy + Debug + Default + Eq + Send + Sync] Colouring);
    have!([Copy + Debug + Eq + Hash + Send + Sync] BodyKind, BodyStatus, JointKind);
    have!([Copy + Debug + Display + Ord + Hash + Send + Sync] BodyId, JointId);
    have!([std::error::Error + Clone + PartialEq + Send + Sync] Error, SceneError);
    have!([std::error::Error + Clone + From<Error> + From<SceneError> + Send + Sync] ViewerError);
    have!([Eq] SceneError);
    have!([Display] AdapterInfo);
    have!([Write] AtomicFile);
}

fn devices() -> Result<Gpu> {
    let adapters: Vec<AdapterInfo> = Gpu::adapters();
    let options = GpuOptions::default().with_adapter("0").with_portable_limits(true).with_buffer_limit(1u64 << 27);
    let mut request = std::pin::pin!(Gpu::request(&options));
    let requested: Gpu = loop {
        if let Poll::Ready(gpu) = request.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            break gpu?;
        }
    };
    let AdapterInfo { name, driver, api, is_software, .. } = Gpu::new()?.info();
    let _: (String, String, String, bool) = (name, driver, api, is_software);
    assert_eq!(requested.info(), adapters[0]);
    Gpu::with_options(&options)
}

fn shapes() -> Result<Vec<Shape>> {
    let part = Part::new(Shape::cube(0.25)).with_position([0.5, 0.0, 0.0]).with_rotation(UPRIGHT);
    assert_eq!((part.shape(), part.position(), part.rotation()), (&Shape::cube(0.25), [0.5f32, 0.0, 0.0], UPRIGHT));
    let all = vec![
        Shape::sphere(0.5),
        Shape::cuboid([0.5, 0.25, 0.5]),
        Shape::capsule(0.25, 0.5),
        Shape::cylinder(0.5, 0.25),
        Shape::hull(CORNERS)?,
        Shape::simplified_hull(CORNERS, 4u32)?,
        Shape::compound([part, Part::new(Shape::sphere(0.25))])?,
        Shape::mesh([[CORNERS[0], CORNERS[1], CORNERS[3]]])?,
        Shape::plane(),
    ];
    for shape in &all {
        let _: (f64, Vector, f32, f32) =
            (shape.volume(), shape.centre_of_mass(), shape.outer_radius(), shape.least_half_size());
        let _: Vec<[Vector; 3]> = shape.triangles();
        match shape {
            Shape::Sphere { radius, .. } => assert_eq!(*radius, 0.5f32),
            Shape::Box { half_extents, .. } => assert_eq!(*half_extents, [0.5f32, 0.25, 0.5]),
            Shape::Capsule { radius, half_height, .. } | Shape::Cylinder { radius, half_height, .. } => {
                assert_eq!(radius + half_height, 0.75f32)
            }
            Shape::Hull(hull) => {
                let (vertices, triangles): (&[Vector], Vec<[u32; 3]>) = (hull.vertices(), hull.triangles().collect());
                assert_eq!((vertices.len(), triangles.len(), hull.triangles().len()), (4, 4, 4));
            }
            Shape::Mesh(mesh) => {
                assert_eq!(mesh.triangles().collect::<Vec<[Vector; 3]>>().len(), mesh.triangles().len())
            }
            Shape::Compound(compound) => assert_eq!(<[Part]>::len(compound.parts()), 2),
            Shape::Plane { .. } => {}
            _ => panic!("{shape:?} is of no released kind"),
        }
    }
    let limits: [usize; 6] = [
        Hull::MAX_VERTICES,
        Hull::MAX_POINTS,
        Mesh::MAX_TRIANGLES,
        Compound::MAX_PARTS,
        World::MAX_BODIES,
        World::MAX_JOINTS,
    ];
    assert!(limits.into_iter().zip([64, 4_000_000, 2_000_000, 256, 1 << 24, 1 << 24]).all(|(now, then)| now >= then));
    Ok(all)
}

fn definitions() -> Result<()> {
    let body = BodyDefinition::new(BodyKind::Dynamic, Shape::sphere(1.0))
        .with_shape(Shape::cube(0.5))
        .with_position([0.0, 1.0, 0.0])
        .with_precise_position([0.0, 2.0, 0.0])
        .with_rotation(UPRIGHT)
        .with_linear_velocity([1.0, 0.0, 0.0])
        .with_angular_velocity([0.0, 1.0, 0.0])
        .with_surface_velocity([0.0, 0.0, 1.0])
        .with_density(500.0)
        .with_mass(6.0)
        .with_friction(0.1)
        .with_restitution(0.2)
        .with_rolling_friction(0.3)
        .with_linear_damping(0.4)
        .with_angular_damping(0.5)
        .with_gravity_scale(0.6)
        .with_world(7)
        .with_collision_groups(8, 9)
        .with_sensor(false)
        .with_contact_events(true)
        .with_contact_force(true);
    body.validate()?;
    let numbers =
        [body.friction(), body.restitution(), body.rolling_friction(), body.linear_damping(), body.angular_damping()];
    assert_eq!((numbers, body.gravity_scale()), ([0.1f32, 0.2, 0.3, 0.4, 0.5], 0.6f32));
    assert_eq!([body.linear_velocity(), body.angular_velocity(), body.surface_velocity()], CORNERS[1..]);
    assert_eq!([body.world(), body.groups(), body.collides_with()], [7u32, 8, 9]);
    assert_eq!((body.kind(), body.shape(), body.is_sensor()), (BodyKind::Dynamic, &Shape::cube(0.5), false));
    assert_eq!((body.position(), body.rotation(), body.mass()), ([0.0f64, 2.0, 0.0], UPRIGHT, 6.0f64));
    let inertia: [[f64; 3]; 3] = body.inertia();
    assert!((inertia[0][0] - 1.0).abs() < 1e-9);

    let settings = Settings::default()
        .with_gravity([0.0, -1.0, 0.0])
        .with_time_step(0.01)
        .with_substeps(5)
        .with_sleep(false)
        .with_restitution_threshold(0.5)
        .with_contact_capacity(100);
    assert_eq!((settings.gravity(), settings.time_step(), settings.substeps()), ([0.0f32, -1.0, 0.0], 0.01f64, 5u32));
    assert_eq!(
        (settings.sleep(), settings.restitution_threshold(), settings.contact_capacity()),
        (false, 0.5f32, Some(100u32))
    );
    assert!(settings.suggested_time_step(0.01f32) < 1.0f64 / 60.0);
    let mut clock = StepClock::default().with_most_steps(2u32);
    assert!(clock.advance(Duration::from_millis(15), &settings) == 1u32 && (clock.fraction() - 0.5f32).abs() < 1e-3);
    settings.validate()
}

fn joints(world: &mut World, bodies: [BodyId; 2]) -> Result<()> {
    let (anchor, axis) = ([0.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
    let all = [
        (
            JointKind::Ball,
            JointDefinition::ball(bodies, anchor).with_axis(axis).with_precise_anchors([[0.0, 1.0, 0.0]; 2]),
        ),
        (JointKind::Hinge, JointDefinition::hinge(bodies, anchor, axis).with_limits(-1.0, 1.0).with_motor(1.0, 10.0)),
        (JointKind::Slider, JointDefinition::slider(bodies, anchor, axis).with_spring(10.0, 1.0)),
        (JointKind::Fixed, JointDefinition::fixed(bodies, anchor)),
        (JointKind::Distance, JointDefinition::distance(bodies, [anchor, axis])),
    ];
    for (kind, joint) in all {
        joint.validate()?;
        let id: JointId = world.insert_joint(joint)?;
        world.modify_joint(id, |joint: JointDefinition| joint.with_break_force(1e9))?;
        let joint: &JointDefinition = world.joint_definition(JointId::from_bits(id.to_bits()))?;
        assert_eq!((joint.kind(), joint.bodies()), (kind, bodies));
        assert!(world.joints().eq([(id, joint)]) && world.joints_of(bodies[0]).eq([id]));
        assert!(!world.is_broken(id)?);
        world.remove_joint(id)?;
    }
    Ok(())
}

fn changes(world: &mut World, body: BodyId) -> Result<()> {
    let revision: u64 = world.revision();
    let lift = world.insert(BodyDefinition::kinematic(Shape::cube(0.5)).with_position([0.0, 9.0, 9.0]))?;
    world.set_target(lift, [0.0, 9.1, 9.0], UPRIGHT)?;
    world.set_pose(body, [0.0, 5.0, 0.0], UPRIGHT)?;
    world.set_precise_pose(body, [0.0f64, 6.0, 0.0], UPRIGHT)?;
    world.set_linear_velocity(body, [0.0; 3])?;
    world.set_angular_velocity(body, [0.0; 3])?;
    world.apply_impulse(body, [1.0; 3])?;
    world.apply_impulse_at(body, [1.0; 3], [0.0, 6.0, 0.0])?;
    world.apply_angular_impulse(body, [1.0; 3])?;
    world.apply_force(body, [1.0; 3])?;
    world.apply_force_at(body, [1.0; 3], [0.0, 6.0, 0.0])?;
    world.apply_torque(body, [1.0; 3])?;
    world.apply_blast(Blast::new([0.0, 6.0, 0.0], 1.0, 1.0).with_world(0).with_groups(1))?;
    world.modify(body, |body: BodyDefinition| body.with_friction(0.4))?;
    world.wake(body)?;
    world.set_settings(world.settings().clone().with_substeps(5))?;
    world.step()?;
    assert!((world.read_state(lift)?.position[1] - 9.1).abs() < 1e-4);
    world.reset(body)?;
    world.reset_world(0u32)?;
    world.remove(lift)?;
    let more: Vec<BodyId> = world.insert_batch([BodyDefinition::dynamic(Shape::sphere(0.5))])?;
    world.remove_batch(more)?;
    assert!(!world.contains(lift) && world.revision() != revision);
    assert_eq!(world.definition(lift), Err(Error::UnknownBody(lift)));
    Ok(())
}

/// The ball lies on the floor.
fn questions(world: &mut World, ball: BodyId) -> Result<()> {
    let mut pending: Pending<Snapshot> = world.request_states()?;
    world.wait()?;
    let states: Snapshot = world.poll(&mut pending)?.expect("it was waited for");
    assert_eq!(
        (states.step(), states.time(), states.len(), states.is_empty()),
        (world.steps(), world.time(), world.len(), false)
    );
    assert_eq!((states.hash(), states.iter().len()), (world.read_states()?.hash(), world.bodies().count()));
    let pending = world.request_states_of([ball])?;
    let state: BodyState = *world.wait_for(pending)?.get(ball)?;
    let BodyState { position, precise_position, rotation, linear_velocity, angular_velocity, status, .. } = state;
    let _: ([f64; 3], [Vector; 2]) = (precise_position, [linear_velocity, angular_velocity]);
    assert!((position[1] - 0.5f32).abs() < 0.01 && matches!(status, BodyStatus::Awake | BodyStatus::Asleep));
    assert!(status != BodyStatus::SetAside && state.interpolate(&state, 0.0f32).1.len() == rotation.len());
    assert!(world.definition(ball)?.kinetic_energy(&state) < 1.0f64);

    let rays = [Ray::new([0.0; 3], [0.0, -1.0, 0.0])
        .with_precise_origin([0.0, 5.0, 0.0])
        .with_length(9.0)
        .with_world(0)
        .with_groups(1)];
    let pending: Pending<Vec<Option<RayHit>>> = world.request_rays(&rays)?;
    assert_eq!(world.wait_for(pending)?, world.cast_rays(&rays)?);
    let RayHit { body, distance, point, normal, .. } = world.cast_rays(&rays)?[0].expect("the ball is there");
    assert!(body == ball && (distance + point[1] - 5.0f32).abs() < 1e-3 && normal[1] > 0.99f32);

    let region =
        Region::new(Shape::sphere(0.1), [0.0; 3]).with_precise_position([0.0, 0.5, 0.0]).with_rotation(UPRIGHT);
    let regions = [region.with_world(0).with_groups(1)];
    let pending: Pending<Vec<Vec<BodyId>>> = world.request_overlaps(&regions)?;
    assert!(world.wait_for(pending)? == [[ball]] && world.find_overlaps(&regions)? == [[ball]]);

    let pending: Pending<Totals> = world.request_totals()?;
    assert_eq!(world.wait_for(pending)?, world.read_totals()?);
    let Totals { awake, mass, kinetic_energy, potential_energy, momentum, angular_momentum, .. } =
        world.read_totals()?;
    let _: (u32, [f64; 3], [[f64; 3]; 2]) =
        (awake, [mass, kinetic_energy, potential_energy], [momentum, angular_momentum]);

    let pending: Pending<ContactSummary> = world.request_contact_summary()?;
    assert_eq!(world.wait_for(pending)?, world.read_contact_summary()?);
    let ContactSummary { touching, deepest_overlap, .. } = world.read_contact_summary()?;
    assert!(touching >= 1u64 && deepest_overlap < 0.1f32);

    let pending: Pending<Vec<Contact>> = world.request_contacts()?;
    assert_eq!(world.wait_for(pending)?, world.read_contacts()?);
    let contact = world.read_contacts()?.into_iter().find(|contact| contact.bodies[0] == ball).expect("it lies there");
    let ContactPoint { arm, separation, .. } = contact.points[0];
    assert!(contact.normal[1] > 0.99f32 && arm[1] < -0.49f32 && separation < 0.01f32);

    let ContactForce { normal, friction, .. } = world.contact_force(ball)?;
    assert!(
        (f64::from(normal[1]) / (9.81 * world.definition(ball)?.mass()) - 1.0).abs() < 0.05
            && friction[1].abs() < 1.0f32
    );
    Ok(())
}

/// Gives the step.
fn step_of(event: Event) -> u64 {
    match event {
        Event::ContactBegan { step, bodies, point, normal, impulse, .. } => {
            let _: ([BodyId; 2], Vector, Vector, f32) = (bodies, point, normal, impulse);
            step
        }
        Event::ContactEnded { step, bodies, point, normal, .. } => {
            let _: ([BodyId; 2], Vector, Vector) = (bodies, point, normal);
            step
        }
        Event::SensorEntered { step, sensor, body, .. } | Event::SensorLeft { step, sensor, body, .. } => {
            let _: [BodyId; 2] = [sensor, body];
            step
        }
        Event::JointBroke { step, joint, force, .. } => {
            let _: (JointId, f32) = (joint, force);
            step
        }
        _ => 0,
    }
}

fn describe(error: Error) -> String {
    match error {
        Error::InvalidValue { name, problem, .. } => [name, &problem].concat(),
        Error::UnknownBody(body) => body.to_string(),
        Error::UnknownJoint(joint) => joint.to_string(),
        Error::SavedWorld(cause) | Error::NoAdapter(cause) | Error::Device(cause) => cause,
        Error::Io { kind, message, .. } => io::Error::new(kind, message).to_string(),
        Error::Capacity { buffer, needed_bytes, limit_bytes, .. } => {
            format!("{buffer} {}", u64::max(needed_bytes, limit_bytes))
        }
        Error::Crowded { slot, .. } => u32::to_string(&slot),
        Error::OutOfMemory { buffer, needed_bytes, .. } => [buffer, &u64::to_string(&needed_bytes)].concat(),
        Error::NotSubmitted | Error::DeviceLost => "the device".to_owned(),
        _ => String::new(),
    }
}

fn a_world(mut world: World, folder: &Path) -> Outcome {
    assert!(world.is_empty());
    let floor: BodyId = world.insert(BodyDefinition::fixed(Shape::plane()))?;
    let placed = |(shape, index): (Shape, u8)| {
        let body = if index < 7 { BodyDefinition::dynamic(shape) } else { BodyDefinition::fixed(shape) };
        body.with_position([3.0 * f32::from(index), if index < 8 { 0.6 } else { -5.0 }, 0.0])
            .with_contact_events(index == 0)
    };
    let ball = world.insert_batch(shapes()?.into_iter().zip(0..).map(placed))?[0];
    assert_eq!((BodyId::from_bits(ball.to_bits()), ball.slot()), (ball, 1u32));
    joints(&mut world, [floor, ball])?;
    changes(&mut world, ball)?;
    world.prepare()?;
    world.set_profiling(true)?;
    (0..60).try_for_each(|_| world.step())?;
    questions(&mut world, ball)?;
    assert!(world.take_events()?.into_iter().map(step_of).any(|step| step > 0));

    let StepReport {
        ball_contacts, manifolds, asleep, set_aside, dispatches, solver_bytes, replays, kernel_times, ..
    } = world.report().clone();
    let _: ([u32; 5], [u64; 3]) =
        ([ball_contacts, manifolds, asleep, set_aside, dispatches], [solver_bytes, replays, world.gpu_bytes()]);
    for KernelTime { kernel, stage, dispatches, seconds, .. } in kernel_times {
        let _: (&'static str, &'static str, u32, f64) = (kernel, stage, dispatches, seconds);
    }

    world.set_note("mine");
    world.save(folder.join("world"))?;
    let (gpu, bytes): (Option<Gpu>, Vec<u8>) = (world.gpu().cloned(), world.to_bytes()?);
    for mut again in [World::resume(gpu.as_ref(), folder.join("world"))?, World::from_bytes(gpu.as_ref(), &bytes)?] {
        assert_eq!((again.read_states()?, again.note()), (world.read_states()?, &b"mine"[..]));
    }
    let error = world.insert(BodyDefinition::dynamic(Shape::sphere(-1.0))).expect_err("the radius is negative");
    assert!(describe(error).starts_with("radius"));
    Ok(())
}

fn on_own_device(opened: &Gpu) -> Outcome {
    let (device, queue): (&wgpu::Device, &wgpu::Queue) = (interop::device(opened), interop::queue(opened));
    let _: (&wgpu::Instance, &wgpu::Adapter) = interop::origin(opened).expect("Jostle opened it");
    let mut world = World::new(&interop::adopt(device, queue)?, Settings::default())?;
    interop::keep_previous_poses(&mut world, true)?;
    world.insert(BodyDefinition::dynamic(Shape::sphere(0.5)))?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let steps: [u32; 2] =
        [interop::record_changes(&mut world, &mut encoder)?, interop::record_step(&mut world, &mut encoder)?];
    queue.submit([encoder.finish()]);
    world.wait()?;
    let PoseBuffer { buffer, previous, epoch, .. } = interop::poses(&world).expect("it is on a GPU");
    let _: (Option<&wgpu::Buffer>, u64) = (previous, epoch);
    assert!(steps == [0, 1] && buffer.size() % 32 == 0 && previous.is_some());

    let own = "fn own(one: Pose, other: Pose) -> vec3<f32> {
        let pose = pose_between(one, Pose(other.position, other.status, other.rotation), 0.5);
        return select(pose_direction(pose, vec3(1.0)), pose_point(pose, vec3(1.0)), pose_is_live(pose));
    }";
    let source = wgpu::ShaderSource::Wgsl([interop::POSE_WGSL, own].concat().into());
    drop(device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }));

    for finding in check::compare(opened, 20usize, 1u64)? {
        let Finding { shapes, stage, quantity, compared, difference, tolerance, .. } = finding;
        let _: ([&'static str; 3], usize, [f64; 2]) = ([shapes, stage, quantity], compared, [difference, tolerance]);
        assert!(finding.passes(), "{finding:?}");
    }
    Ok(())
}

const SCENE: &str = r#"
bodies = [
    { name = "ramp", kind = "static", shape = "mesh", file = "ramp.obj", position = [9, 0, 0] },
    { name = "drain", sink = true, shape = "plane" },
    { shape = "sphere", radius = 0.2, position = [0, 1, 0], emit = { rate = 60, half_extents = [2, 0.3, 2] } },
]
"#;

fn scenes(folder: &Path) -> Outcome {
    std::fs::write(folder.join("ramp.obj"), "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3")?;
    std::fs::write(folder.join("scene.toml"), SCENE)?;
    let triangles: Vec<[Vector; 3]> = scene::read_triangles(folder.join("ramp.obj"))?;
    assert!(triangles.len() == 1 && str::contains(&scene::schema(), "half_extents"));
    let SceneError { file, line, key, cause, .. } = Scene::from_toml("bodis = []").expect_err("it is misspelt");
    assert!(
        Option::<PathBuf>::is_none(&file)
            && line == Some(1usize)
            && key != Some(String::new())
            && str::contains(&cause, "bodies")
    );
    assert!(Scene::from_json("{}")?.bodies.is_empty());

    let mut scene: Scene = Scene::load(folder.join("scene.toml"))?;
    let Scene { settings, bodies, viewpoint, joints, files, .. } = scene.clone();
    let _: (Settings, Vec<BodyDefinition>, Option<Viewpoint>, Vec<JointDefinition>) =
        (settings, bodies, viewpoint, joints);
    assert_eq!((files, scene.advised_time_step()), (vec![folder.join("ramp.obj")], None::<f64>));
    scene.viewpoint = Some(Viewpoint::new([0.0, 2.0, 9.0], [0.0; 3]));
    let Viewpoint { eye, target, .. } = scene.viewpoint_or_overview();
    assert_eq!([eye, target], [[0.0f32, 2.0, 9.0], [0.0; 3]]);
    scene.viewpoint_or_overview().validate()?;

    let mut run: Run = scene.start(None)?;
    let (mut recorder, mut log) =
        (Recorder::create(folder.join("states.csv"))?, Log::create(folder.join("log.csv"), &mut run)?);
    for _ in 0..50 {
        run.step()?;
        log.measure(&mut run)?;
    }
    let states = run.world.read_states()?;
    recorder.write(&run, &states).and_then(|()| recorder.finish())?;
    log.write(&mut run).and_then(|()| log.finish())?;
    assert!(std::fs::read_to_string(folder.join("states.csv"))?.starts_with("step,time,body,x,y,z,"));
    assert!(std::fs::read_to_string(folder.join("log.csv"))?.contains("load_y_N[ramp]"));
    run.save(folder.join("run"))?;

    let mut run = Run::resume(None, folder.join("run"))?;
    let _: Vec<Event> = run.take_events()?;
    assert_eq!((run.number(Scene::id(1usize)), run.emitted()), (1u64, 50u64));
    assert!(run.names().eq([("ramp", vec![Scene::id(0)])]));
    let sink: Sink = run.sinks().next().expect("there is one");
    let _: Option<f64> = sink.steady_flow();
    assert!(sink.name() == "drain" && sink.count() > 0u64 && sink.mass() > 0.0f64);
    Ok(())
}

fn pictures(gpu: &Gpu, folder: &Path) -> Outcome {
    let all: &'static [BuiltIn] = BuiltIn::all();
    for name in "wrecking-ball dominoes galton avalanche drum cradle rockfall chain-mail welded-wall hourglass box-tumble box-pile ball-pile pyramid".split(' ') {
        assert!(all.iter().any(|scene| scene.name() == name && !scene.description().is_empty()), "{name}");
    }
    let pile = BuiltIn::named("ball-pile")?;
    assert!(pile.default_bodies() > Some(0usize));
    let scene = pile.build(Some(16usize))?;
    let mut run = scene.start(Some(gpu))?;
    let mut painter = Painter::new(gpu, [32, 16])?.with_contacts(true);
    for colouring in [Colouring::Body, Colouring::Speed, Colouring::Sleep, Colouring::Load] {
        painter = painter.with_colouring(colouring);
    }
    painter.watch(&mut run.world)?;
    run.step()?;
    let picture: Picture = painter.paint(&mut run.world, scene.viewpoint_or_overview())?;
    assert_eq!((picture.size(), picture.pixels().len()), ([32u32, 16], 3 * 32 * 16));
    let mut file = AtomicFile::create(folder.join("picture.png"))?;
    picture.write_png(&mut file).and_then(|()| file.flush()).and_then(|()| file.commit())?;
    let mut animation: Animation<Vec<u8>> = Animation::new(Vec::new(), picture.size())?;
    animation.add(&picture, 0.1f64)?;
    assert!(animation.finish()?.starts_with(b"GIF") && folder.join("picture.png").exists());

    // A window needs a display, so this one is only named.
    let _: fn(&Gpu, Source, WindowOptions) -> Result<(), ViewerError> = viewer::show;
    let options = WindowOptions::default().with_frames(1u64).with_reference(true).with_paused(true);
    let _ = (options, Source::BuiltIn(pile, Some(16usize)), Source::File(folder.join("scene.toml")));
    let _ = [
        ViewerError::NoDisplay(String::new()),
        ViewerError::Window(String::new()),
        ViewerError::World(Error::DeviceLost),
    ];
    assert!(matches!(BuiltIn::named("none").map_err(ViewerError::from), Err(ViewerError::Scene(_))));
    Ok(())
}

fn main() -> Outcome {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release_1");
    std::fs::create_dir_all(&folder)?;
    let gpu = devices()?;
    traits();
    definitions()?;
    a_world(World::reference(Settings::default())?, &folder)?;
    a_world(World::on(Some(&gpu), Settings::default())?, &folder)?;
    on_own_device(&gpu)?;
    scenes(&folder)?;
    pictures(&gpu, &folder)?;
    println!("The API of release 0.1.0 works.");
    Ok(std::fs::remove_dir_all(folder)?)
}
