//! Jostle's errors as Python's exceptions.

use jostle::Error;
use jostle::scene::SceneError as SceneFault;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};

pyo3::import_exception!(jostle.errors, AdapterError);
pyo3::import_exception!(jostle.errors, DeviceLostError);
pyo3::import_exception!(jostle.errors, SceneError);
pyo3::import_exception!(jostle.errors, UnknownIdError);

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure(PyErr);

impl Failure {
    pub fn value(message: impl Into<String>) -> Self {
        Self(PyValueError::new_err(message.into()))
    }

    pub fn runtime(message: impl Into<String>) -> Self {
        Self(PyRuntimeError::new_err(message.into()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::InvalidInput {
            Self::value(error.to_string())
        } else {
            Self(error.into())
        }
    }
}

impl From<SceneFault> for Failure {
    fn from(fault: SceneFault) -> Self {
        Self(SceneError::new_err(fault.to_string()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        Self(match error {
            Error::InvalidValue { name: "adapter", .. } => AdapterError::new_err(message),
            Error::InvalidValue { .. } | Error::SavedWorld(_) => PyValueError::new_err(message),
            Error::UnknownBody(id) => UnknownIdError::new_err(format!("id {}: {message}", id.to_bits() as i64)),
            Error::UnknownJoint(id) => UnknownIdError::new_err(format!("id {}: {message}", id.to_bits() as i64)),
            Error::Io { kind, .. } => std::io::Error::new(kind, message).into(),
            Error::NoAdapter(_) => AdapterError::new_err(format!("{message}. `backend=\"cpu\"` needs none")),
            Error::DeviceLost => DeviceLostError::new_err(message),
            Error::Capacity { .. } | Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        })
    }
}
