//! The keys of wind, water or a blast. Their comments are the descriptions in the JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::Numbers;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of a field's keys")]
pub struct FieldKeys {
    /// wind, water or blast.
    #[serde(rename = "type")]
    pub kind: String,
    /// Of the air or the water, m/s. Default zero.
    pub velocity: Option<Numbers<3>>,
    /// kg/m³. Default 1.2 for wind, and 1000 for water.
    pub density: Option<f32>,
    /// The coefficient on the area that faces the flow. Default 0.5.
    pub drag: Option<f32>,
    /// The height of the water's surface, m.
    pub level: Option<f64>,
    /// The centre of a blast or of a region, m.
    pub position: Option<Numbers<3>>,
    /// Half the sides of a box-shaped region, m.
    pub half_extents: Option<Numbers<3>>,
    /// How far a blast reaches, or that of an upright cylindrical region, m.
    pub radius: Option<f32>,
    /// Of an upright cylindrical region, m.
    pub half_height: Option<f32>,
    /// What a blast gives at its centre, N s for each m² that faces it.
    pub impulse: Option<f32>,
    /// When a blast goes off, s. Default: at once.
    pub at: Option<f64>,
    /// When wind or water starts, s.
    pub start_at: Option<f64>,
    /// When wind or water stops, s.
    pub stop_at: Option<f64>,
    /// The one numbered world that it acts in. Default: all.
    pub world: Option<u32>,
    /// The collision groups that it acts on, a bit for each. Default: all.
    pub groups: Option<u32>,
}
