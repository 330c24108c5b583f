//! 3D rigid-body physics on the GPU.
//!
//! Make a [`World`] on a [`Gpu`], insert [`BodyDefinition`]s, [`step`](World::step), and read the states back or draw
//! them straight from the GPU through [`interop`]. [`World::reference`] runs the same method on the CPU.
//!
//! Units are SI, y is up unless the [settings](Settings::with_up) say z, axes are right-handed, and quaternions are `[x, y, z, w]`.
//!
//! Every read gives a [`Pending`] answer, to wait for, to poll or to await. In a browser, waiting gives
//! [`Error::WouldBlock`], so await it there. The calls that keep the world until the GPU has caught up, such as
//! [`World::wait`], have a twin for that, whose name ends in `_async`. Anywhere but in a browser, awaiting waits in
//! place.

#![warn(missing_docs)]

/// Compiles and runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "scene")]
pub mod bench;
mod character;
pub mod check;
mod cpu;
#[cfg(feature = "scene")]
pub mod export;
mod gpu;
#[doc(hidden)]
pub mod internals;
pub mod interop;
mod model;
mod platform;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod program;
mod saved;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(feature = "viewer")]
pub mod viewer;
mod world;

pub use character::{Character, CharacterDefinition};
pub use gpu::{AdapterInfo, Gpu, GpuOptions, Pending};
pub use model::{
    Blast, BodyDefinition, BodyId, BodyKind, BodyState, BodyStatus, Cast, CastHit, Change, Compound, Contact,
    ContactForce, ContactLoad, ContactPoint, ContactSummary, Error, Event, Field, FieldKind, Fracture, FrictionRule,
    Heightfield, Hull, JointDefinition, JointId, JointKind, JointReading, KernelTime, Look, MaterialPair, Mesh, Part,
    Phase, Primitive, Ray, RayHit, Region, Result, Settings, Shape, Shards, StepReport, Totals, Up, WallMap,
};
pub use world::{Checkpoint, Snapshot, StepClock, World};
