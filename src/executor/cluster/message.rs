//! What ranks send each other: a header, then a body that only the batch knows the type of.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::storage;

/// Names a batch alike on every rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Batch {
    /// How many came before it in its lane.
    pub number: u64,
    pub lane: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Header {
    /// From rank 0.
    Job { lane: usize, index: usize },
    /// From rank 0, with the batch's combined results.
    Combined { lane: usize },
    /// To rank 0, with the job's result.
    Done { batch: Batch, index: usize, took: Duration },
    /// To rank 0: the sender has read a combined result of so many bytes, and dropped that batch's other jobs.
    Passed { batch: Batch, bytes: usize, cpu: Duration },
    /// The sender lives. `signal` is one that has asked it to stop, or 0.
    Heartbeat { signal: usize },
    /// The sender's last message.
    Shutdown,
}

/// Clones share their bytes.
#[derive(Clone)]
pub(crate) struct Message(pub Arc<Vec<u8>>);

impl Message {
    pub(super) fn new(header: Header, body: &impl Serialize) -> Message {
        Message(Arc::new(storage::to_wire(&(header, body))))
    }

    pub(super) fn header(&self) -> Header {
        storage::from_wire(&self.0)
    }

    pub(super) fn body<T: DeserializeOwned>(&self) -> T {
        storage::from_wire::<(Header, T)>(&self.0).1
    }

    pub(super) fn size(&self) -> usize {
        self.0.len()
    }
}
