//! What past sessions have to teach.
//!
//! Each transcript is boiled down once to a [`digest::Digest`]. Candidates are worked out from the
//! digests afresh on every run, so nothing is ever counted twice.

pub mod accept;
pub mod candidate;
mod correction;
mod corrections;
pub mod decisions;
pub mod digest;
mod fixes;
pub mod ready;
pub mod recall;
pub mod routines;
pub mod survey;
pub mod wording;
