//! The notes beside a run's CSV file, as far as a table needs them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::Files;
use crate::scene::error::SceneError;

/// A step with no bodies has no rows, so only this tells that a file's last rows are not of its last step.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct LastSteps {
    pub last_step: u64,
    pub last_step_with_rows: u64,
}

/// Where the W3C's model for tables looks for them.
pub fn path_beside(table: &Path) -> PathBuf {
    let mut path = table.as_os_str().to_owned();
    path.push("-metadata.json");
    path.into()
}

/// Refuses the states of a run that ended with no bodies. `step` is that of the table's last row.
pub fn check_last_step(files: &Files, table: &Path, step: f64) -> Result<(), SceneError> {
    #[derive(Deserialize)]
    struct Notes {
        notes: [LastSteps; 1],
    }
    let bytes = files.read(&path_beside(table)).unwrap_or_default();
    let Ok(Notes { notes: [steps] }) = serde_json::from_slice(&bytes) else { return Ok(()) };
    if steps.last_step_with_rows as f64 == step && steps.last_step > steps.last_step_with_rows {
        return Err(SceneError::new(format!(
            "is from a run that had no bodies left at its last step, {}; to start from step {step}, remove {}",
            steps.last_step,
            path_beside(table).display()
        )));
    }
    Ok(())
}
