//! The coding agents: their files, hook events and transcripts.
//!
//! The types here are common to all agents, and each agent's folder translates to and from them:
//! `claude` turns a `PreToolUse` payload into a [`HookEvent::BeforeCall`]. No other module spells
//! an agent's paths, events or tool names. `hook`, `sessions`, `rules` and the features call this.

pub mod claude;
mod hook;
mod record;

pub use hook::{Decision, HookEvent, HookRequest, HookResponse, Origin, Start, Stop, Wire};
pub use record::{Author, Place, Setting, TranscriptEntry, TranscriptRecord};
