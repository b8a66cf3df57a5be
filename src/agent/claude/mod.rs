//! Claude Code's own formats and behaviour. No other module knows them.

pub mod headless;
mod json;
pub mod loading;
pub mod protocol;
pub mod rehearsal;
pub mod settings;
pub mod tools;
pub mod transcript;
