//! What each command does, with no printing.
//!
//! A feature returns plain data, or a `Plan` that holds a `Change`: `cards::add` gives the edit
//! that adds a card, and does not apply it. `cli`, `mcp` and `hook` call the features, and `view`
//! draws what they return. `tests/suite/layers.rs` lists which feature may import which.
//! A request that is just a command's flags derives `clap::Args`, so its comments are their help.

pub mod adopt;
pub mod audit;
pub mod blocks;
pub mod board;
pub mod cards;
pub mod debt;
pub mod enforce;
pub mod install;
pub mod intake;
pub mod lapse;
pub mod learn;
pub mod lint;
pub mod memory;
pub mod narrow;
pub mod proof;
pub mod setup;
pub mod task;
pub mod transfer;
pub mod try_gates;
