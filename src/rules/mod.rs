//! The cards and gates in force in a project, their budgets, and where a new card goes.
//!
//! `cards` reads every card file, and `gates` turns those cards into gates that are ready to run.
//! The hook, `sessions` and most features call this.

pub mod cards;
pub mod existing;
pub mod gates;
pub mod outage;
pub mod placement;
pub mod profile;
pub mod sharing;
pub mod starter;
pub mod task_gates;
pub mod weakening;
