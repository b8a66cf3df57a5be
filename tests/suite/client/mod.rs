//! The real Claude Code against a scripted model: no account, and no network but loopback.
//!
//!     HABITS_TEST_CLIENT=/path/to/claude cargo test --test suite client -- --ignored
//!
//! The scripted tool calls really run, inside the sandbox, so script harmless ones.

mod adopt;
mod cards;
mod gates;
mod loading;
mod model;
#[cfg(unix)]
mod others;
mod plugin;
mod powershell;
pub mod rig;
mod terminal;
mod trees;
