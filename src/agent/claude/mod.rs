//! Claude Code's own formats and behaviour. No other module knows them.

pub mod headless;
mod json;
pub mod loading;
pub mod protocol;
pub mod rehearsal;
pub mod settings;
pub mod tools;
pub mod transcript;

use crate::world::AgentPaths;

pub const PATHS: AgentPaths = AgentPaths {
    folder: ".claude",
    folder_variable: "CLAUDE_CONFIG_DIR",
    root_variable: "CLAUDE_PROJECT_DIR",
    worktrees: ".claude/worktrees",
    instructions: &[INSTRUCTIONS, ".claude/CLAUDE.md"],
    local_instructions: "CLAUDE.local.md",
};

/// The name of the main instruction file.
pub const INSTRUCTIONS: &str = "CLAUDE.md";
