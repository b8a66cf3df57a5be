//! The tests that run the binary. They link as one program, which keeps builds short.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the report")]

mod adopt;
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
mod gates;
mod guard;
mod hook;
mod install;
mod ladder;
mod layers;
mod learn;
mod lint;
mod mcp;
mod memory;
mod outage;
mod profile;
mod recall;
mod review;
mod setup;
mod sturdy;
mod support;
mod task;
mod terminal;
mod transfer;
