//! Times the GPU, so that scenes start at a size that it can play.

use web_time::{Duration, Instant};

use super::ViewerError;
use super::limits::most_bodies;
use super::pacing::least_wait;
use crate::scene::BuiltIn;
use crate::{Gpu, Result};

/// The part of a frame that a step of cubes may take. The rest is for drawing, and for costlier shapes.
const BUDGET: Duration = Duration::from_millis(12);
/// The numbers of cubes that are timed in turn, until a step is over the budget.
const TRIALS: [usize; 4] = [1024, 8192, 32_768, 100_000];
const STEPS: u32 = 4;
/// An adapter that plays fewer cubes gets each scene's least size, as there the scene's own kind of work sets its pace.
const FEW: usize = 10_000;

/// The number of bodies that an adapter can play. Until it is measured, it is that of the slowest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gauge(Option<usize>);

impl Gauge {
    /// Only the first call takes time.
    pub async fn measure(&mut self, gpu: &Gpu) -> Result<(), ViewerError> {
        if self.0.is_some() {
            return Ok(());
        }
        let (wait, mut gauge) = (least_wait(gpu).await?, Self::default());
        for cubes in TRIALS.map(|cubes| cubes.min(most_bodies(gpu))) {
            let step = time_a_step(gpu, cubes, wait).await?;
            gauge = Self::from_timing(cubes, step);
            if step > BUDGET {
                break;
            }
        }
        self.0 = Some(gauge.bodies().min(most_bodies(gpu)));
        Ok(())
    }

    fn from_timing(cubes: usize, step: Duration) -> Self {
        let bodies = (cubes as f64 * BUDGET.div_duration_f64(step.max(BUDGET / 100))) as usize;
        // Two digits are all that a timing is good for.
        let unit = 10usize.pow(bodies.max(10).ilog10() - 1);
        Self(Some(bodies / unit * unit))
    }

    /// Zero for a slow adapter.
    pub fn bodies(self) -> usize {
        self.0.filter(|&bodies| bodies >= FEW).unwrap_or(0)
    }

    /// `None` if it cannot be scaled.
    pub fn size_of(self, scene: BuiltIn) -> Option<usize> {
        Some(self.bodies().min(scene.bodies_to_watch(false)?).max(scene.bodies_to_watch(true)?))
    }
}

/// Pyramids are in contact from their first step. The first round also grows the buffers.
async fn time_a_step(gpu: &Gpu, cubes: usize, wait: Duration) -> Result<Duration, ViewerError> {
    let mut scene = BuiltIn::named("pyramid").and_then(|pyramid| pyramid.build(Some(cubes)))?;
    scene.settings = scene.settings.with_sleep(false);
    let (mut run, mut least) = (scene.start(Some(gpu))?, Duration::MAX);
    run.world.prepare_async(|_, _| ()).await?;
    for steps in [1, STEPS, STEPS] {
        let start = Instant::now();
        run.advance_async(steps.into()).await?;
        run.world.wait_async().await?;
        least = least.min(start.elapsed().saturating_sub(wait) / steps);
    }
    Ok(least)
}

#[test]
fn size_follows_the_timing_between_the_scenes_own() {
    let scene = BuiltIn::named("drum").unwrap();
    let size = |cubes, milliseconds| Gauge::from_timing(cubes, Duration::from_millis(milliseconds)).size_of(scene);
    assert_eq!([size(1024, 40), size(8192, 22), size(32_768, 15)], [600, 600, 26_000].map(Some));
    assert_eq!([size(100_000, 11), size(100_000, 0)], [Some(100_000); 2]);
    assert_eq!(
        (Gauge::default().size_of(scene), Gauge::default().size_of(BuiltIn::named("cradle").unwrap())),
        (Some(600), None)
    );
}

#[test]
fn adapter_is_timed_once() -> Result<(), ViewerError> {
    let (gpu, mut gauge) = (Gpu::new()?, Gauge::default());
    pollster::block_on(gauge.measure(&gpu))?;
    let first = gauge;
    pollster::block_on(gauge.measure(&gpu))?;
    assert!(first == gauge && gauge.0.is_some_and(|bodies| bodies > 0), "{first:?} and {gauge:?}");
    Ok(())
}
