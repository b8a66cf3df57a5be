//! The tests that run the binary. They link as one program, which keeps builds short.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the report")]
#![allow(
    clippy::disallowed_methods,
    reason = "they keep the product to its own ways"
)]

mod adopt;
mod agents;
mod audit;
mod blocks;
mod cards;
mod cases;
mod check;
mod claims;
mod cli;
mod client;
mod commands;
mod compat;
mod context;
mod cookbook;
mod debt;
mod docs;
mod evidence;
mod gates;
mod guard;
mod hook;
mod install;
mod ladder;
mod layers;
mod leaks;
mod learn;
mod lint;
mod mcp;
mod memory;
mod merge;
mod outage;
mod profile;
mod proof;
mod push;
mod recall;
mod receipt;
mod reimport;
mod review;
mod setup;
mod sturdy;
mod support;
mod systems;
mod task;
mod terminal;
mod transfer;
mod trees;
