//! Copilot CLI's tools. Its hook gives most of them Claude Code's names, and its log their own.

use crate::agent::calls::{Caller, exited, mcp_name, number_after, outcome, patch, search_filters};
use crate::agent::json::Field;
use crate::agent::payload::given;
use crate::evidence::{Call, Original, Outcome, Refusal, Replacement, Status, Tool};
use crate::shell::Dialect;
use crate::world::resolve;

pub fn call(caller: Caller, name: &str, input: Field) -> Call {
    let text = |key| input.get(key).string();
    let path = given(input, "path").map(|it| resolve(caller.cwd, it));
    let tool = match name {
        "Bash" | "bash" | "powershell" => text("command").map(|command| Tool::Shell {
            command,
            // Its hook calls every shell `Bash`.
            dialect: match name {
                "Bash" => Dialect::usual_in(caller.cwd),
                _ => Dialect::of_program(name).unwrap_or_default(),
            },
            background: input.get("mode").is("async"),
        }),
        "read_bash" | "read_powershell" => text("shellId").map(|task| Tool::TaskOutput { task }),
        "Read" | "view" => path.map(|path| Tool::Read { path }),
        "Write" | "create" => path.map(|path| Tool::Write {
            path,
            content: text("file_text").unwrap_or_default(),
        }),
        "Edit" | "edit" | "apply_patch" => match path {
            Some(path) => Some(Tool::Edit {
                path,
                replacements: vec![Replacement {
                    old: text("old_str").unwrap_or_default(),
                    new: text("new_str").unwrap_or_default(),
                    all: false,
                }],
            }),
            None => {
                (input.string().or_else(|| text("input"))).and_then(|it| patch(&it, caller.cwd))
            }
        },
        "Grep" | "grep" | "rg" => text("pattern").map(|pattern| {
            let paths = input.get("paths");
            let first = paths.string().or_else(|| paths.items().next()?.string());
            Tool::Search {
                pattern,
                path: first.map(|it| resolve(caller.cwd, it)).or(path),
                shows_lines: input.get("output_mode").is("content"),
                filters: search_filters(input),
            }
        }),
        "Agent" | "Task" | "task" => Some(Tool::Agent {
            kind: text("agent_type"),
            prompt: text("prompt").unwrap_or_default(),
        }),
        "skill" => text("skill").map(|name| Tool::Skill { name }),
        _ => None,
    };
    // An MCP tool is `SERVER-TOOL`. Hyphens are common in a server's name, and rare in a tool's.
    let parts = name.rsplit_once('-');
    let name = parts.map_or_else(|| name.to_owned(), |(server, tool)| mcp_name(server, tool));
    caller.call(&name, tool, input)
}

/// Whether Copilot wrote a prompt, to tell of background work.
pub fn is_notice(prompt: &str) -> bool {
    prompt.trim_start().starts_with("<system_notification>")
}

pub fn ended(call: &Call, text: &str, is_error: bool) -> Outcome {
    let refused = |refusal| outcome(Status::Refused(refusal), text);
    match &call.tool {
        _ if is_error && text.starts_with("Denied by preToolUse hook") => refused(Refusal::ByHook),
        _ if is_error && text.starts_with("The user rejected") => refused(Refusal::ByUser),
        Tool::Other if is_error => outcome(Status::Failed { code: None }, text),
        _ if is_error => refused(Refusal::ByClient),
        Tool::Shell { .. } | Tool::TaskOutput { .. } => of_command(text),
        Tool::Write { .. } => Outcome {
            // The tool refuses to replace a file.
            original: Original::Absent,
            ..outcome(Status::Ok, "")
        },
        _ => outcome(Status::Ok, text),
    }
}

/// The last line says how it stands: `<shellId: 0 completed with exit code 3>`.
fn of_command(text: &str) -> Outcome {
    let text = text.trim_end();
    let (output, last) = text.rsplit_once('\n').unwrap_or(("", text));
    if !last.starts_with('<') {
        return outcome(exited(None), text);
    }
    let shell = last.split_once("shellId: ");
    let shell = shell.and_then(|(_, rest)| rest.split([' ', '>']).next());
    let status = match (number_after(last, "exit code "), shell) {
        (None, Some(task)) => Status::Background { task: task.into() },
        (code, _) => exited(code),
    };
    Outcome {
        cut: text.starts_with("Output too large"),
        ..outcome(status, output)
    }
}
