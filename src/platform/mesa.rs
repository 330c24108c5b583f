//! What Mesa's drivers are best told through the environment. A library may not set that, as other threads may read it.

/// The variables, for whoever owns the process to set where the user has not.
pub fn mesa_variables() -> impl Iterator<Item = (&'static str, String)> {
    // Without a desktop session, the layer for ordering adapters prints errors about Wayland. Jostle orders them itself.
    let quiet = std::env::var_os("XDG_RUNTIME_DIR").is_none().then(|| ("NODEVICE_SELECT", "1".to_owned()));
    // Lavapipe wakes a thread for each core in every dispatch, and on a small machine Linux often leaves them all on one.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = (2..=4).contains(&cores).then(|| ("LP_NUM_THREADS", (2 * cores).to_string()));
    quiet.into_iter().chain(threads).filter(|(name, _)| std::env::var_os(name).is_none())
}
