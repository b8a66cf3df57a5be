//! What is true of this project: notes, its profile, and the briefs made from them.

pub mod brief;
pub mod note;
pub mod profile;
