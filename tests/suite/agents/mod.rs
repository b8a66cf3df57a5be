//! Codex, Gemini CLI, Copilot CLI and Cursor, by their payloads and their logs. The real programs
//! are in `client/`.
#![cfg(unix)]

mod cases;
mod hook;
pub mod install;
mod logs;
pub mod player;
mod tamper;
