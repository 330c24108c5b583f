//! What a world is made of: ids, definitions, settings, states and errors. No GPU and no files.

mod body;
mod contact;
mod edit;
mod error;
mod id;
mod report;
mod settings;
mod shape;
mod state;
pub(crate) mod tuning;
pub(crate) mod validate;

pub use body::{BodyDefinition, BodyKind};
pub use contact::{Contact, ContactPoint, ContactSummary};
pub(crate) use edit::Edit;
pub use error::{Error, Result};
pub use id::BodyId;
pub use report::{KernelTime, StepReport};
pub use settings::Settings;
pub use shape::Shape;
pub use state::{BodyState, BodyStatus};
