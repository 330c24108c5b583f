use std::sync::OnceLock;

use glam::{DQuat, DVec3, Quat, Vec3};
use jostle::{BodyDefinition, BodyId, BodyState, Gpu, GpuOptions, Settings, Shape, World};

pub const G: f64 = 9.81;

pub fn open(options: GpuOptions) -> Gpu {
    Gpu::with_options(&options.with_portable_limits(true)).expect("the tests need an adapter: run scripts/test")
}

/// At WebGPU's default limits.
pub fn gpu() -> &'static Gpu {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    GPU.get_or_init(|| open(GpuOptions::default()))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backend {
    Gpu,
    Cpu,
}

/// Makes a test for each back end out of each function.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod gpu { $(#[test] fn $test() { super::$test(crate::support::Backend::Gpu) })* }
        mod cpu { $(#[test] fn $test() { super::$test(crate::support::Backend::Cpu) })* }
    };
}
pub(crate) use on_both;

#[track_caller]
pub fn near(value: f64, wanted: f64, margin: f64) {
    assert!((value - wanted).abs() <= margin, "{value} is not within {margin} of {wanted}");
}

#[track_caller]
pub fn near_vector(value: DVec3, wanted: impl Into<DVec3>, margin: f64) {
    let wanted = wanted.into();
    assert!(value.distance(wanted) <= margin, "{value} is not within {margin} of {wanted}");
}

#[track_caller]
pub fn at_most(value: f64, bound: f64) {
    assert!(value <= bound, "{value} is above {bound}");
}

/// The name of the value that was refused.
#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: jostle::Result<T>) -> &'static str {
    let Err(jostle::Error::InvalidValue { name, .. }) = result else { panic!("{result:?}") };
    name
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
}

pub fn wide(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

impl From<&BodyState> for State {
    fn from(state: &BodyState) -> Self {
        Self {
            position: state.precise_position.into(),
            rotation: Quat::from_array(state.rotation).as_dquat(),
            velocity: wide(state.linear_velocity),
            spin: wide(state.angular_velocity),
        }
    }
}

pub struct Trial {
    pub world: World,
    pub ids: Vec<BodyId>,
}

impl Backend {
    pub fn start(self, settings: Settings, bodies: impl IntoIterator<Item = BodyDefinition>) -> Trial {
        let mut world = World::new(self.gpu(), settings).unwrap();
        Trial { ids: world.insert_batch(bodies).unwrap(), world }
    }
}

impl Trial {
    /// Every body's state after so many more steps.
    pub fn run(&mut self, steps: usize) -> Vec<State> {
        (0..steps).for_each(|_| self.world.step().unwrap());
        self.world.read_states().wait().unwrap().iter().map(|(_, state)| state.into()).collect()
    }

    /// One body's state after each of so many more steps.
    pub fn track(&mut self, body: usize, steps: usize) -> Vec<State> {
        (0..steps).map(|_| self.run(1)[body]).collect()
    }

    pub fn top_speed(&mut self, steps: usize) -> f64 {
        greatest((0..steps).flat_map(|_| self.run(1)).map(|state| state.velocity.length()))
    }

    pub fn overlap(&mut self) -> f64 {
        self.world.read_contact_summary().wait().unwrap().deepest_overlap.into()
    }

    /// Kinetic, and potential from y = 0.
    pub fn energy(&mut self) -> f64 {
        let totals = self.world.read_totals().wait().unwrap();
        totals.kinetic_energy + totals.potential_energy
    }

    pub fn kinetic_energy(&mut self) -> f64 {
        let states = self.world.read_states().wait().unwrap();
        states.iter().map(|(id, state)| self.world.definition(id).unwrap().kinetic_energy(state)).sum()
    }
}

pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().inspect(|value| assert!(value.is_finite())).fold(f64::NEG_INFINITY, f64::max)
}

/// Sleep is off, so that it can hide no jitter.
pub fn earth() -> Settings {
    Settings::default().with_sleep(false)
}

pub fn space() -> Settings {
    earth().with_gravity([0.0; 3])
}

pub fn ball(radius: f32, position: impl Into<[f64; 3]>) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::sphere(radius)).with_precise_position(position)
}

pub fn cube(half: f32, position: impl Into<[f64; 3]>) -> BodyDefinition {
    brick([half; 3], position)
}

pub fn brick(half: [f32; 3], position: impl Into<[f64; 3]>) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::cuboid(half)).with_precise_position(position)
}

pub fn block(half: [f32; 3], position: impl Into<[f64; 3]>) -> BodyDefinition {
    BodyDefinition::fixed(Shape::cuboid(half)).with_precise_position(position)
}

pub fn floor() -> BodyDefinition {
    BodyDefinition::fixed(Shape::plane())
}

/// A floor, and four walls with their inner faces at x and z = ±`inner`.
pub fn bin(inner: f32) -> Vec<BodyDefinition> {
    let at = f64::from(inner) + 0.5;
    let pair =
        |at: f64| [block([0.5, 30.0, inner + 1.0], [at, 30.0, 0.0]), block([inner + 1.0, 30.0, 0.5], [0.0, 30.0, at])];
    std::iter::once(floor()).chain(pair(at)).chain(pair(-at)).collect()
}

/// A floor, and cubes on each other, a little out of line.
pub fn column(count: u32, half: f64) -> Vec<BodyDefinition> {
    let level = |index: u32| {
        cube(half as f32, half * DVec3::new(0.02 * (-1f64).powi(index as i32), f64::from(2 * index + 1), 0.0))
    };
    std::iter::once(floor()).chain((0..count).map(level)).collect()
}

/// The points of a block that stands on y = 0.
pub fn lattice(side: u32, layers: u32, pitch: f64) -> impl Iterator<Item = DVec3> {
    let corner = DVec3::new(f64::from(side - 1), -1.0, f64::from(side - 1)) / 2.0;
    (0..side * side * layers).map(move |index| {
        (DVec3::from([index % side, index / side / side, index / side % side].map(f64::from)) - corner) * pitch
    })
}

pub fn turn(axis: [f32; 3], degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::from(axis).normalize(), degrees.to_radians())
}

pub fn offset(random: &mut fastrand::Rng, half: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| half * (2.0 * random.f64() - 1.0)))
}

pub fn any_rotation(random: &mut fastrand::Rng) -> Quat {
    Quat::from_scaled_axis(offset(random, 3.0).as_vec3())
}

/// Balls and cubes about to fall into a bin.
pub fn heap(side: u32, layers: u32, seed: u64) -> Vec<BodyDefinition> {
    let mut random = fastrand::Rng::with_seed(seed);
    let body = |point: DVec3| {
        let make = if random.bool() { ball } else { cube };
        make(0.5, point + offset(&mut random, 0.02)).with_rotation(any_rotation(&mut random))
    };
    bin(0.9 * side as f32 + 0.3).into_iter().chain(lattice(side, layers, 1.8).map(body)).collect()
}

/// A solid shape of any kind, about a metre across.
pub fn any_shape(random: &mut fastrand::Rng) -> Shape {
    let size = (DVec3::splat(0.5) + offset(random, 0.3)).as_vec3();
    match random.u32(0..6) {
        0 => Shape::sphere(size.x),
        1 => Shape::cuboid(size),
        2 => Shape::capsule(0.6 * size.x, size.y),
        3 => Shape::cylinder(size.x, size.y),
        4 => Shape::hull((0..20).map(|_| offset(random, 1.0).as_vec3() * size + 0.1).collect::<Vec<_>>()).unwrap(),
        _ => {
            let parts = [Shape::cuboid(0.6 * size), Shape::capsule(0.2, size.z)].map(jostle::Part::new);
            Shape::compound(
                parts.map(|part| part.with_position(offset(random, 0.4).as_vec3()).with_rotation(any_rotation(random))),
            )
            .unwrap()
        }
    }
}

/// Two triangles for each cell of a grid of points.
pub fn sheet(cells: [i32; 2], point: impl Fn(f32, f32) -> Vec3) -> Vec<[Vec3; 3]> {
    let corners = |cell: i32| {
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, z)| point((cell % cells[0] + x) as f32, (cell / cells[0] + z) as f32))
    };
    (0..cells[0] * cells[1]).map(corners).flat_map(|[a, b, c, d]| [[a, b, c], [d, c, a]]).collect()
}

pub fn mesh(triangles: Vec<[Vec3; 3]>) -> BodyDefinition {
    BodyDefinition::fixed(Shape::mesh(triangles).unwrap())
}

impl Backend {
    pub fn gpu(self) -> Option<&'static Gpu> {
        (self == Self::Gpu).then(gpu)
    }
}
