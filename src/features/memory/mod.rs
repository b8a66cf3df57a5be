//! What is true of this project: notes, its profile, and the briefs made from them.
//!
//! `habits note`, `profile`, `brief` and the MCP server call this.

pub mod brief;
pub mod note;
pub mod profile;
