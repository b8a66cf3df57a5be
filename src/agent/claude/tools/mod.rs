//! Claude Code's tools: what a call asks for, and how it ended. Hook events and transcripts share
//! these shapes.
//!
//! `protocol` and `transcript` call this.

mod notice;
mod outcome;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub(super) use notice::{notices, tagged};
pub(super) use outcome::{Reply, rejection_words, shows_evidence};

use crate::agent::calls::search_filters;
use crate::agent::json::{Field, Index};
use crate::evidence::{Call, Replacement, Tool};
use crate::failure::Failure;
use crate::shell::Dialect;
use crate::world::resolve;

/// The tools that a hook's matcher most often names.
pub const COMMON: [&str; 9] = [
    "Bash",
    "Read",
    "Edit",
    "Write",
    "Grep",
    "Glob",
    "Agent",
    "WebFetch",
    "NotebookEdit",
];

/// The tools that run a command or write a file's text.
pub const RUN_OR_WRITE: [&str; 4] = ["Bash", "Edit", "Write", "MultiEdit"];

/// The call that a user describes with a tool's name, such as `Skill(tdd)`, and its JSON input.
pub fn described(tool: &str, input: Option<&str>, cwd: &Path) -> Result<Call, Failure> {
    let (name, input) = named_input(tool, input)?;
    Ok(call(String::new(), name, &input.to_string(), cwd, None))
}

fn named_input<'a>(
    tool: &'a str,
    input: Option<&str>,
) -> Result<(&'a str, serde_json::Value), Failure> {
    let mut fields: serde_json::Map<_, _> = serde_json::from_str(input.unwrap_or("{}"))
        .map_err(|error| Failure::invalid(format!("--input is not a JSON object: {error}")))?;
    let Some((name, which)) = tool.strip_suffix(')').and_then(|it| it.split_once('(')) else {
        return Ok((tool, fields.into()));
    };
    let key = match name {
        "Skill" => "skill",
        "Agent" | "Task" => "subagent_type",
        _ => {
            return Err(Failure::invalid(format!(
                "`{name}` takes no name in brackets: give its input with --input"
            )));
        }
    };
    fields.insert(key.to_owned(), which.into());
    Ok((name, fields.into()))
}

/// A call of the named tool with this JSON input. One that lacks a field it needs is
/// [`Tool::Other`].
pub fn call(id: String, name: &str, input: &str, cwd: &Path, subagent: Option<String>) -> Call {
    let mut index = Index::default();
    let input = index.object(input.as_bytes()).unwrap_or_default();
    call_with(id, name, input, cwd, subagent)
}

pub(super) fn call_with(
    id: String,
    name: &str,
    input: Field,
    cwd: &Path,
    subagent: Option<String>,
) -> Call {
    // The tool that starts a subagent was `Task` up to 2.1.62.
    let name = if name == "Task" { "Agent" } else { name };
    Call {
        id,
        name: name.to_owned(),
        tool: tool(name, input, cwd).unwrap_or(Tool::Other),
        input: input.json().into_owned(),
        cwd: cwd.to_owned(),
        subagent,
    }
}

fn tool(name: &str, input: Field, cwd: &Path) -> Option<Tool> {
    let text = |key| input.get(key).string();
    let path = |key| -> Option<PathBuf> { Some(resolve(cwd, &*input.get(key).text()?)) };
    Some(match name {
        "Bash" | "PowerShell" | "Monitor" => Tool::Shell {
            command: text("command")?,
            dialect: Dialect::of_program(name).unwrap_or_default(),
            background: name == "Monitor" || input.get("run_in_background").is_true(),
        },
        "Read" | "NotebookRead" => Tool::Read {
            path: path("file_path").or_else(|| path("notebook_path"))?,
        },
        "Grep" => Tool::Search {
            pattern: text("pattern")?,
            path: path("path"),
            shows_lines: input.get("output_mode").is("content"),
            filters: search_filters(input),
        },
        "Write" => Tool::Write {
            path: path("file_path")?,
            content: text("content").unwrap_or_default(),
        },
        "Edit" | "MultiEdit" => Tool::Edit {
            path: path("file_path")?,
            replacements: match input.get("edits") {
                edits if edits.is_list() => edits.items().map(replacement).collect(),
                _ => vec![replacement(input)],
            },
        },
        "NotebookEdit" => Tool::EditNotebook {
            path: path("notebook_path")?,
            source: text("new_source")
                .filter(|_| !input.get("edit_mode").is("delete"))
                .unwrap_or_default(),
        },
        "ExitWorktree"
            if input.get("discard_changes").is_true() && !input.get("action").is("keep") =>
        {
            Tool::DiscardWorktree
        }
        "Agent" => Tool::Agent {
            kind: text("subagent_type"),
            prompt: text("prompt").unwrap_or_default(),
        },
        "Skill" | "SlashCommand" => {
            let line = text("skill").or_else(|| text("command"))?;
            let name = line.split_whitespace().next()?.trim_start_matches('/');
            Tool::Skill { name: name.into() }
        }
        "AskUserQuestion" => Tool::Question,
        "TaskOutput" | "BashOutput" | "AgentOutputTool" => Tool::TaskOutput {
            task: ["task_id", "bash_id", "agentId"]
                .into_iter()
                .find_map(text)?,
        },
        _ => return None,
    })
}

fn replacement(edit: Field) -> Replacement {
    Replacement {
        old: edit.get("old_string").string().unwrap_or_default(),
        new: edit.get("new_string").string().unwrap_or_default(),
        all: edit.get("replace_all").is_true(),
    }
}
