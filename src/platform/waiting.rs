//! A browser's thread may not wait for the GPU. So what has to wait is written once, as a future, which waits in place
//! on any other machine and yields in a browser.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::model::{Error, Result};

pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The plain form of such a future. It must leave the world sound if it is dropped where it yields.
pub fn in_place<T, E: From<Error>>(future: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => Err(Error::WouldBlock.into()),
    }
}

/// For a call that always has to wait, before it does anything.
pub fn refuse_in_browser() -> Result<()> {
    if IN_BROWSER { Err(Error::WouldBlock) } else { Ok(()) }
}
