//! Between NumPy's arrays and Rust's lists.

use jostle::{BodyId, JointId};
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{Failure, Outcome};

pub type Ids<'py> = PyReadonlyArray1<'py, i64>;

/// Stands for no body, and for no entry.
pub const NONE: i64 = -1;

pub fn body_ids(ids: &Ids<'_>) -> Vec<BodyId> {
    ids.as_array().iter().map(|&bits| BodyId::from_bits(bits as u64)).collect()
}

pub fn joint_ids(ids: &Ids<'_>) -> Vec<JointId> {
    ids.as_array().iter().map(|&bits| JointId::from_bits(bits as u64)).collect()
}

pub fn bits(id: BodyId) -> i64 {
    id.to_bits() as i64
}

/// A copy of a two-dimensional array, which can be read without the interpreter's lock.
pub struct Rows {
    values: Vec<f64>,
    width: usize,
}

impl<'a, 'py> FromPyObject<'a, 'py> for Rows {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArray2<'py, f64> = object.extract()?;
        Ok(Self { values: array.to_vec()?, width: array.as_array().ncols().max(1) })
    }
}

impl Rows {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// `N` numbers of a row, from the column `first` on.
    pub fn precise<const N: usize>(&self, row: usize, first: usize) -> [f64; N] {
        std::array::from_fn(|column| self.values[row * self.width + first + column])
    }

    pub fn at<const N: usize>(&self, row: usize, first: usize) -> [f32; N] {
        self.precise(row, first).map(|value| value as f32)
    }

    pub fn number(&self, row: usize, column: usize) -> f32 {
        self.at::<1>(row, column)[0]
    }
}

type MakeArray = dyn for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>> + Send;

/// A list that becomes an array with no copy.
pub struct Column(Box<MakeArray>);

impl Column {
    pub fn shaped<T: Element + 'static>(values: Vec<T>, shape: Vec<usize>) -> Self {
        Self(Box::new(|py| Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any())))
    }
}

macro_rules! columns {
    ($($number:ty),*) => {$(
        impl From<Vec<$number>> for Column {
            fn from(values: Vec<$number>) -> Self {
                let shape = vec![values.len()];
                Self::shaped(values, shape)
            }
        }

        impl<const N: usize> From<Vec<[$number; N]>> for Column {
            fn from(rows: Vec<[$number; N]>) -> Self {
                let shape = vec![rows.len(), N];
                Self::shaped(rows.into_flattened(), shape)
            }
        }
    )*};
}
columns!(f32, f64, i64, u64, bool);

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.0(py)
    }
}

/// Becomes a dict of arrays.
pub struct Table(pub Vec<(&'static str, Column)>);

impl<'py> IntoPyObject<'py> for Table {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        pyo3::types::IntoPyDict::into_py_dict(self.0, py)
    }
}

/// A table with a row for each item, and a column for each expression.
macro_rules! table {
    ($item:ident in $items:expr => $($name:ident: $value:expr),* $(,)?) => {{
        let items = $items;
        $crate::arrays::Table(vec![$((stringify!($name), items.iter().map(|$item| $value).collect::<Vec<_>>().into())),*])
    }};
}
pub(crate) use table;

pub fn unknown<T>(what: &str, word: &str) -> Outcome<T> {
    Err(Failure::value(format!("unknown {what} {word:?}")))
}
