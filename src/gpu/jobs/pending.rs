//! The handle that every read gives.

use std::pin::Pin;

use super::{Answer, Queue, Reply};
use crate::model::{Error, Result, validate};

type Decode<T> = Box<dyn FnOnce(&Answer) -> Result<T> + Send + Sync>;

enum State<T> {
    Ready(Result<T>),
    Waiting(Queue, Reply, Decode<T>),
    Taken,
}

/// The answer to a read, on its way from the GPU. It is about the world as it was when the read was asked for, after
/// every step and change until then. If the read was refused, the answer is that error.
///
/// [`wait`](Self::wait) for it, [`poll`](Self::poll) it once a frame, or `.await` it. Awaiting yields in a browser, and
/// waits in place anywhere else. The world can go on stepping meanwhile.
///
/// ```
/// # use jostle::*;
/// # let mut world = World::reference(Settings::default())?;
/// let totals = world.read_totals().wait()?;
///
/// let mut pending = world.read_states();
/// while pending.poll()?.is_none() {
///     world.step()?;
/// }
/// # Ok::<(), Error>(())
/// ```
#[must_use = "a read gives its answer only when it is waited for, polled or awaited"]
pub struct Pending<T>(State<T>);

impl<T> std::fmt::Debug for Pending<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Pending").finish_non_exhaustive()
    }
}

impl<T: 'static> Pending<T> {
    pub(crate) fn ready(outcome: Result<T>) -> Self {
        Self(State::Ready(outcome))
    }

    /// The handle that `ask` gives, or one whose answer is its error.
    pub(crate) fn asking(ask: impl FnOnce() -> Result<Self>) -> Self {
        ask().unwrap_or_else(|error| Self::ready(Err(error)))
    }

    pub(in crate::gpu) fn waiting(
        queue: Queue,
        reply: Reply,
        decode: impl FnOnce(&Answer) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        Self(State::Waiting(queue, reply, Box::new(decode)))
    }

    pub(crate) fn and_then<U: 'static>(self, next: impl FnOnce(T) -> Result<U> + Send + Sync + 'static) -> Pending<U> {
        match self.0 {
            State::Ready(outcome) => Pending::ready(outcome.and_then(next)),
            State::Waiting(queue, reply, decode) => {
                Pending::waiting(queue, reply, |answer| decode(answer).and_then(next))
            }
            State::Taken => Pending(State::Taken),
        }
    }

    /// What it waits for, unless that has come.
    fn unanswered(&self) -> Option<(&Queue, &Reply)> {
        let State::Waiting(queue, reply, _) = &self.0 else { return None };
        reply.get().is_none().then_some((queue, reply))
    }

    fn take(&mut self) -> Result<T> {
        match std::mem::replace(&mut self.0, State::Taken) {
            State::Ready(outcome) => outcome,
            State::Waiting(_, reply, decode) => {
                decode(reply.get().ok_or(Error::DeviceLost)?.as_ref().map_err(Clone::clone)?)
            }
            State::Taken => Err(validate::invalid("pending", "has already given its answer")),
        }
    }

    /// The answer, if it has arrived. It never waits, and gives the answer once.
    pub fn poll(&mut self) -> Result<Option<T>> {
        if let Some((queue, _)) = self.unanswered() {
            queue.lock().progress()?;
        }
        if self.unanswered().is_some() { Ok(None) } else { self.take().map(Some) }
    }

    /// Waits for the answer. In a browser that is [`Error::WouldBlock`] unless it has arrived.
    pub fn wait(mut self) -> Result<T> {
        if let Some((queue, reply)) = self.unanswered() {
            queue.lock().wait_until(|_| reply.get().is_some())?;
        }
        self.take()
    }
}

impl<T: Send + 'static> IntoFuture for Pending<T> {
    type Output = Result<T>;
    type IntoFuture = Pin<Box<dyn Future<Output = Result<T>> + Send>>;

    fn into_future(mut self) -> Self::IntoFuture {
        let unanswered = self.unanswered().map(|(queue, reply)| (queue.clone(), reply.clone()));
        Box::pin(async move {
            if let Some((queue, reply)) = unanswered {
                queue.await_until(|_| reply.get().is_some()).await?;
            }
            self.take()
        })
    }
}
