//! Plays Claude Code's part to a hook: one turn in which nothing is run, ending in a given message.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::settings::Hook;
use crate::agent::command::{in_shell, posix_shell};
use crate::world::Slashed;

/// The exit status with which a hook blocks.
pub const BLOCKED: i32 = 2;

/// The command that Claude Code would start, set to keep to the scratch `project`.
pub fn command(hook: &Hook, start: &Path, project: &Path) -> Command {
    let mut command = if let Some(args) = &hook.args {
        let start = start.slashed();
        let mut command = Command::new(hook.command.replace("${CLAUDE_PROJECT_DIR}", &start));
        command.args(args);
        command
    } else {
        in_shell(posix_shell(), &hook.command)
    };
    // A command that is found through this variable needs the real one.
    let names_project = hook.command.contains("CLAUDE_PROJECT_DIR");
    command
        .current_dir(start)
        .env(
            "CLAUDE_PROJECT_DIR",
            if names_project { start } else { project },
        )
        .env("CLAUDE_CONFIG_DIR", project.join("config"))
        .env_remove("CLAUDE_CODE_SESSION_ID");
    command
}

/// The transcript of the turn, and the input that the hook gets at its end.
pub fn turn(session: &str, project: &Path, transcript: &Path, message: &str) -> (String, String) {
    let prompt = json!({
        "type": "user", "uuid": "1", "sessionId": session, "cwd": project.slashed(),
        "message": {"role": "user", "content": "Make the tests pass."},
    });
    let stop = json!({
        "hook_event_name": "Stop", "session_id": session, "prompt_id": "1",
        "cwd": project.slashed(), "transcript_path": transcript.slashed(),
        "stop_hook_active": false, "last_assistant_message": message,
    });
    (format!("{prompt}\n"), stop.to_string())
}
