//! A value that is on its way.

use super::jobs::{Answer, Reply};
use crate::model::Result;

type Decode<T> = Box<dyn FnOnce(&Answer) -> Result<T> + Send + Sync>;

pub(crate) enum Later<T> {
    Ready(T),
    Waiting(Reply, Decode<T>),
    Taken,
}

impl<T: 'static> Later<T> {
    pub(super) fn new(reply: Reply, decode: impl FnOnce(&Answer) -> Result<T> + Send + Sync + 'static) -> Self {
        Self::Waiting(reply, Box::new(decode))
    }

    pub fn map<U: 'static>(self, change: impl FnOnce(T) -> U + Send + Sync + 'static) -> Later<U> {
        match self {
            Self::Ready(value) => Later::Ready(change(value)),
            Self::Waiting(reply, decode) => Later::new(reply, |answer| decode(answer).map(change)),
            Self::Taken => Later::Taken,
        }
    }

    /// The value, if it has come and has not been taken.
    pub fn take(&mut self) -> Result<Option<T>> {
        match std::mem::replace(self, Self::Taken) {
            Self::Ready(value) => Ok(Some(value)),
            Self::Waiting(reply, decode) => {
                if let Some(answer) = reply.get() {
                    return decode(answer.as_ref().map_err(Clone::clone)?).map(Some);
                }
                *self = Self::Waiting(reply, decode);
                Ok(None)
            }
            Self::Taken => Err(crate::model::validate::invalid("pending", "has already given its answer")),
        }
    }
}
