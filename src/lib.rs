//! The `habits` program. It has no public Rust API: `main` calls [`run`].
//!
//! The modules are listed from the top layer down, and imports point down only.

use std::process::ExitCode;

// Entry points
mod cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod hook;
mod mcp;

// Views
mod view;

// Features
mod features;

// What features share
mod sessions;

mod rules;

// The outside
mod store;

mod agent;

mod project;

mod change;

// The pure core
mod prose;

mod card;

mod gate;

mod evidence;

mod shell;

mod toolchain;

mod english;

mod failure;
mod text;
mod world;

/// Runs the command that the process was started with.
#[must_use]
pub fn run() -> ExitCode {
    if !cfg!(windows) {
        return dispatch();
    }
    // The limits on nesting are set for the main stack of Unix, which is eight times that of Windows.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    match thread.spawn(dispatch).map(std::thread::JoinHandle::join) {
        Ok(Ok(status)) => status,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(_) => dispatch(),
    }
}

fn dispatch() -> ExitCode {
    // The hook goes round clap, which costs time and exits 2 on bad usage: to Claude Code, a block.
    let mut words = std::env::args_os().skip(1);
    let is_hook = words.next().is_some_and(|word| word == "hook");
    if is_hook && !words.any(|word| word == "--help" || word == "-h") {
        hook::run()
    } else {
        cli::run()
    }
}
