//! 3D rigid-body physics on the GPU.
//!
//! Make a [`World`] on a [`Gpu`], insert [`BodyDefinition`]s, [`step`](World::step), and read the states back or draw
//! them straight from the GPU through [`interop`]. [`World::reference`] runs the same method on the CPU.
//!
//! Units are SI, y is up, axes are right-handed, and quaternions are `[x, y, z, w]`.

#![warn(missing_docs)]

/// Compiles and runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod atomic_file;
pub mod check;
mod cpu;
#[cfg(feature = "scene")]
pub mod export;
mod gpu;
#[doc(hidden)]
pub mod internals;
pub mod interop;
mod jumble;
mod model;
mod random;
mod saved;
#[cfg(feature = "scene")]
pub mod scene;
mod trace;
#[cfg(feature = "viewer")]
pub mod viewer;
mod world;

pub use gpu::{AdapterInfo, Gpu, GpuOptions};
pub use model::{
    Blast, BodyDefinition, BodyId, BodyKind, BodyState, BodyStatus, Compound, Contact, ContactForce, ContactPoint,
    ContactSummary, Error, Event, Hull, JointDefinition, JointId, JointKind, KernelTime, Mesh, Part, Ray, RayHit,
    Region, Result, Settings, Shape, StepReport, Totals,
};
pub use world::{Pending, Snapshot, StepClock, World};
