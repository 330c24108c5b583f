//! What a world is made of: ids, definitions, settings, states and errors. No GPU and no files.

mod body;
mod contact;
mod edit;
mod error;
mod event;
mod id;
mod joint;
mod query;
mod report;
mod settings;
pub(crate) mod shape;
pub(crate) mod shared;
pub(crate) mod softness;
mod state;
pub(crate) mod status;
pub(crate) mod tuning;
pub(crate) mod validate;

pub(crate) use body::{Amount, Material};
pub use body::{BodyDefinition, BodyKind};
pub use contact::{Contact, ContactPoint, ContactSummary};
pub use edit::Blast;
pub(crate) use edit::{Edit, Edited, EditedJoint, JointEdit, Push};
pub use error::{Error, Result};
pub use event::{ContactForce, Event};
pub(crate) use event::{Meeting, News, Sighting};
pub use id::{BodyId, JointId};
pub(crate) use joint::JointState;
pub use joint::{JointDefinition, JointKind};
pub(crate) use query::Filter;
pub use query::{Ray, RayHit, Region, Totals};
pub use report::{KernelTime, StepReport};
pub use settings::Settings;
pub(crate) use shape::Pose;
pub use shape::{Compound, Hull, Mesh, Part, Shape};
pub use state::{BodyState, BodyStatus};
pub(crate) use state::{RawContact, RawState, RawWorld, Rest};
