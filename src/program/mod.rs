//! The `jostle` program. It is in the library so that the Python package can carry it too.

mod bench;
mod common;
mod failure;
mod inspect;
mod interrupts;
mod outputs;
mod paths;
mod render;
mod run;

mod view;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

/// 3D rigid-body physics on the GPU. With no command, opens the demo in a window.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    demo: view::Options,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play a scene in a window
    View(view::Arguments),
    /// Draw a scene into a file, with no display
    Render(render::Arguments),
    /// Simulate a scene without a window, and write its states
    Run(run::Arguments),
    /// Hold each stage on this adapter against the CPU reference
    Check(inspect::CheckArguments),
    /// Time scenes at a range of sizes, stage by stage
    Bench(bench::Arguments),
    /// List the built-in scenes
    Scenes,
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// List the adapters that --adapter can choose
    Adapters,
}

/// Runs a command line, whose first word is the program's name, and gives the exit status. On a usage error it exits.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, demo } = Arguments::parse_from(words);
    let outcome = match command.unwrap_or(Command::View(view::Arguments { scene: view::demo().into(), options: demo }))
    {
        Command::View(arguments) => view::view(&arguments),
        Command::Render(arguments) => render::render(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Check(arguments) => inspect::check(&arguments),
        Command::Bench(arguments) => bench::bench(&arguments),
        Command::Scenes => inspect::scenes(),
        Command::Schema => failure::say(crate::scene::schema()),
        Command::Adapters => inspect::adapters(),
    };
    outcome.map_or_else(failure::Failure::report, |()| 0)
}
