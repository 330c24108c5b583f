//! The `jostle` program.

fn main() -> std::process::ExitCode {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Mesa's layer for ordering adapters would print errors about Wayland, and Jostle orders them itself.
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    jostle::program::main(std::env::args_os()).into()
}
