//! The `jostle` program.

fn main() -> std::process::ExitCode {
    for (name, value) in jostle::internals::mesa_variables() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var(name, value) };
    }
    jostle::program::main(std::env::args_os()).into()
}
