//! Lets each character's stride be written as one run of casts, while all their casts go to the world in batches.

use std::cell::Cell;
use std::future::{Future, poll_fn};
use std::task::{Context, Poll, Waker};

use crate::{Cast, CastHit, Result, World};

/// One character's cast that waits for the next batch, and then its answer.
#[derive(Default)]
pub struct Caster {
    asked: Cell<Option<Cast>>,
    answer: Cell<Option<Option<CastHit>>>,
}

impl Caster {
    pub async fn cast(&self, cast: Cast) -> Option<CastHit> {
        self.asked.set(Some(cast));
        poll_fn(|_| self.answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// Runs tasks to their ends, each of which waits for nothing but its caster.
pub fn run<T>(world: &mut World, casters: &[Caster], tasks: Vec<impl Future<Output = T>>) -> Result<Vec<T>> {
    let mut tasks: Vec<_> = tasks.into_iter().map(|task| (Box::pin(task), None)).collect();
    loop {
        for (task, end) in tasks.iter_mut().filter(|task| task.1.is_none()) {
            if let Poll::Ready(value) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                *end = Some(value);
            }
        }
        let (asking, casts): (Vec<_>, Vec<_>) =
            casters.iter().filter_map(|caster| Some((caster, caster.asked.take()?))).unzip();
        if casts.is_empty() {
            return Ok(tasks.into_iter().filter_map(|task| task.1).collect());
        }
        asking
            .into_iter()
            .zip(world.cast_shapes(&casts).wait()?)
            .for_each(|(caster, hit)| caster.answer.set(Some(hit)));
    }
}
