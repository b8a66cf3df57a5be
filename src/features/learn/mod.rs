//! What past sessions have to teach.
//!
//! Each transcript is boiled down once to a [`digest::Digest`]. Candidates are worked out from the
//! digests afresh on every run, so nothing is ever counted twice. A model may merge and word them
//! instead, from a `packet`, and its `drafts` are checked. `cli`, the hook and `mcp` call this.

pub mod accept;
pub mod candidate;
mod correction;
mod corrections;
pub mod decisions;
pub mod digest;
pub mod drafts;
mod fixes;
pub mod packet;
pub mod ready;
pub mod recall;
pub mod routines;
pub mod survey;
pub mod wording;
