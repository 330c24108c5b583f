/// What the last completed step did and cost. It is gathered without waiting for the GPU.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepReport {
    /// Pairs of a ball with a ball or a still surface that were near enough to be solved.
    pub ball_contacts: u32,
    /// All other contacts that were solved, each of up to four points.
    pub manifolds: u32,
    /// Bodies that slept through the step.
    pub asleep: u32,
    /// Bodies that are [set aside](crate::BodyStatus::SetAside).
    pub set_aside: u32,
    /// The substeps that it took in all. With an [overlap limit](crate::Settings::with_overlap_limit), the other
    /// figures are those of its last part.
    pub substeps: u32,
    /// Compute dispatches in the step; zero on the reference.
    pub dispatches: u32,
    /// The bytes that the iterations and gathers read and wrote, counted from the sizes of their records with no cache.
    pub solver_bytes: u64,
    /// How many times, since the world was made, a buffer overflowed and the work was run again.
    pub replays: u64,
    /// Each kernel's time, if [profiling](crate::World::set_profiling) is on and the device has timestamps.
    pub kernel_times: Vec<KernelTime>,
}

/// The time that one kernel took in a step. The names describe today's pipeline, and change with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KernelTime {
    /// The kernel's name.
    pub kernel: &'static str,
    /// The stage that it belongs to, such as `pairs` or `solver`.
    pub stage: &'static str,
    /// How many times it ran.
    pub dispatches: u32,
    /// For all its runs together, s.
    pub seconds: f64,
}

impl KernelTime {
    /// The seconds of all that have one name, for each name as it first comes.
    #[cfg(feature = "scene")]
    pub(crate) fn sums(times: &[Self], name_of: impl Fn(&Self) -> &'static str) -> Vec<(&'static str, f64)> {
        let mut sums = Vec::new();
        for time in times {
            match sums.iter_mut().find(|(name, _)| *name == name_of(time)) {
                Some((_, seconds)) => *seconds += time.seconds,
                None => sums.push((name_of(time), time.seconds)),
            }
        }
        sums
    }
}
