//! Codex's tools, as its hook and its logs of every age name them.

use crate::agent::calls::{Caller, exited, number_after, outcome, patch};
use crate::agent::json::{Field, Index};
use crate::evidence::{Call, Outcome, Refusal, Status, Tool};
use crate::shell::Dialect;
use crate::text::{listed, shell_quote};
use crate::world::resolve;

/// How the result of a call that never ran begins.
const REFUSALS: &[(&str, Refusal)] = &[
    ("exec command rejected by user", Refusal::ByUser),
    ("patch rejected by user", Refusal::ByUser),
    ("patch rejected", Refusal::ByClient),
    ("apply_patch verification failed", Refusal::ByClient),
    ("exec_command failed", Refusal::ByClient),
    ("failed to parse function arguments", Refusal::ByClient),
    ("execution error", Refusal::ByClient),
];
pub const HOOKS_REFUSAL: &str = "blocked by PreToolUse hook";

pub fn call(caller: Caller, name: &str, input: Field) -> Call {
    let cwd = resolve(
        caller.cwd,
        input.get("workdir").string().unwrap_or_default(),
    );
    let caller = Caller {
        cwd: &cwd,
        ..caller
    };
    let text = |key| input.get(key).string();
    let tool = match name {
        "Bash" | "exec_command" | "shell" | "shell_command" | "local_shell" | "container.exec" => {
            let named = text("shell").and_then(|shell| Dialect::of_program(&shell));
            let dialect = named.unwrap_or_else(|| Dialect::usual_in(&cwd));
            shell(input.get("cmd"), dialect).or_else(|| shell(input.get("command"), dialect))
        }
        "apply_patch" => (input
            .string()
            .or_else(|| text("command"))
            .or_else(|| text("input")))
        .and_then(|text| patch(&text, &cwd)),
        "view_image" => text("path").map(|path| Tool::Read {
            path: resolve(&cwd, path),
        }),
        _ if name.ends_with("spawn_agent") => Some(Tool::Agent {
            kind: text("agent_type"),
            prompt: text("message").unwrap_or_default(),
        }),
        _ => None,
    };
    caller.call(name, tool, input)
}

/// A call of the shell, from a line in its dialect or from the words that were run.
pub fn shell(command: Field, dialect: Dialect) -> Option<Tool> {
    if !command.is_list() {
        return Some(Tool::shell_in(command.string()?, dialect));
    }
    let words: Vec<String> = command.items().filter_map(Field::string).collect();
    Some(match words.as_slice() {
        [shell, .., flag, line]
            if listed("-lc -c -Command", flag)
                && let Some(dialect) = Dialect::of_program(shell) =>
        {
            Tool::shell_in(line, dialect)
        }
        _ => {
            let words: Vec<_> = words.iter().map(|it| shell_quote(it)).collect();
            Tool::shell_in(words.join(" "), Dialect::Posix)
        }
    })
}

/// A prompt without what an editor put before it.
pub fn typed_words(prompt: &str) -> &str {
    let request = prompt.split_once("## My request for Codex:");
    request.map_or(prompt, |(_, words)| words).trim()
}

/// How a call stands, by the text that the model got. A command that goes on is in the background,
/// under the number with which the model polls it.
pub fn result(text: &str) -> Outcome {
    let first = text.lines().next().unwrap_or_default();
    if first.contains(HOOKS_REFUSAL) && !first.starts_with(['{', '[']) {
        return outcome(Status::Refused(Refusal::ByHook), text);
    }
    if let Some((_, refusal)) = REFUSALS.iter().find(|(start, _)| text.starts_with(start)) {
        return outcome(Status::Refused(*refusal), text);
    }
    if text.starts_with("aborted") {
        return outcome(Status::Interrupted, text);
    }
    if let Some(found) = json_result(text) {
        return found;
    }
    let (head, output) = text.split_once("\nOutput:\n").unwrap_or(("", text));
    let code = number_after(head, "Process exited with code ")
        .or_else(|| number_after(head, "Exit code: "));
    let session = number_after(head, "Process running with session ID ");
    outcome(status(code, session), output)
}

/// The result of a command as an object, which is what the oldest versions and scripts are given.
pub fn json_result(text: &str) -> Option<Outcome> {
    let mut index = Index::default();
    let fields = index.object(text.trim().as_bytes()).ok()?;
    let code = (fields.get("exit_code").number())
        .or_else(|| fields.get("metadata").get("exit_code").number());
    let status = status(code, fields.get("session_id").number());
    Some(outcome(status, fields.get("output").text()?))
}

fn status(code: Option<i32>, session: Option<i32>) -> Status {
    match (code, session) {
        (None, Some(session)) => Status::Background {
            task: session.to_string(),
        },
        _ => exited(code),
    }
}
