//! Sessions as evidence: the one that is running, and past ones replayed against gates.
//!
//! `live` joins the journal and the transcript for the hook and `check`. `select` finds past
//! sessions, and `backtest` replays them for `audit` and for every gate that is proposed.

pub mod backtest;
pub mod live;
pub mod select;
pub mod trees;
pub mod unseen;
