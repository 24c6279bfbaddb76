//! Networks and their weights.

use std::path::PathBuf;

use crownhead::FileError;
use crownhead::network::{self, ExportError};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{self, invalid};
use crate::games::Position;

#[pyclass(frozen, from_py_object, module = "crownhead._native")]
#[derive(Clone)]
pub struct Network(pub network::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Network> {
        network::Network::read(bytes).map(Network).map_err(invalid)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Network> {
        network::Network::load(&path).map(Network).map_err(|error| match error {
            FileError::Io(error) => errors::of_file(&path, &error),
            error => invalid(format!("cannot read {}: {error}", path.display())),
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn export(&self, path: PathBuf, force: bool) -> PyResult<()> {
        let exported = if force { self.0.force_export(path) } else { self.0.export(path) };
        exported.map_err(|error| match error {
            ExportError::Write(path, error) => errors::of_output(&path, &error),
            error => invalid(error),
        })
    }

    fn describe(&self) -> String {
        format!("{:?}", self.0)
    }

    fn output(&self, position: &Position) -> PyResult<f32> {
        self.0.rules().must_be(position.0.rules(), "the network").map_err(invalid)?;
        Ok(self.0.output(&position.0))
    }

    fn rules(&self) -> &'static str {
        self.0.rules().name()
    }

    fn with_rules(&self, rules: &str) -> PyResult<Network> {
        Ok(Network(self.0.with_rules(rules.parse().map_err(invalid)?)))
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, self.0.weights())
    }

    fn with_weights(&self, weights: PyReadonlyArray1<f32>) -> PyResult<Network> {
        self.0.with_weights(weights.as_array().to_vec()).map(Network).map_err(invalid)
    }

    fn mirror(&self) -> Option<Vec<(usize, f32)>> {
        self.0.mirror()
    }
}
