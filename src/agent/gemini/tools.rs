//! Gemini CLI's tools: what a call asks for, and how it ended. Hook events and logs share these.

use crate::agent::calls::{Caller, exited, leading_number, number_after, outcome};
use crate::agent::json::Field;
use crate::agent::payload::given;
use crate::evidence::{Call, Original, Outcome, Refusal, Replacement, Status, Tool};
use crate::shell::Dialect;
use crate::world::resolve;

/// How the id of a call that the user made begins.
pub const USERS_CALL: &str = "user:";
/// Tools that gates know only by name, with that name.
const NAMES: [(&str, &str); 4] = [
    ("glob", "Glob"),
    ("google_web_search", "WebSearch"),
    ("web_fetch", "WebFetch"),
    ("write_todos", "TodoWrite"),
];

pub fn call(caller: Caller, name: &str, input: Field) -> Call {
    let text = |key| input.get(key).string();
    let any = |keys: &[&str]| keys.iter().find_map(|key| given(input, key));
    let file = any(&["file_path", "absolute_path"]).map(|it| resolve(caller.cwd, it));
    let folder = any(&["dir_path", "directory", "path"]).map(|it| resolve(caller.cwd, it));
    let tool = match name {
        "run_shell_command" => text("command").map(|command| Tool::Shell {
            command,
            dialect: Dialect::usual_in(caller.cwd),
            background: input.get("is_background").is_true(),
        }),
        "read_file" => file.map(|path| Tool::Read { path }),
        "write_file" => file.map(|path| Tool::Write {
            path,
            content: text("content").unwrap_or_default(),
        }),
        "replace" => file.map(|path| Tool::Edit {
            path,
            replacements: vec![Replacement {
                old: text("old_string").unwrap_or_default(),
                new: text("new_string").unwrap_or_default(),
                all: input.get("allow_multiple").is_true()
                    || input.get("expected_replacements").number() > Some(1),
            }],
        }),
        "grep_search" | "search_file_content" => text("pattern").map(|pattern| Tool::Search {
            pattern,
            path: folder.clone(),
            shows_lines: !input.get("names_only").is_true(),
            filters: (any(&["include_pattern", "include"]).map(|glob| format!("--glob={glob}")))
                .into_iter()
                .chain((!input.get("case_sensitive").is_true()).then(|| "-i".to_owned()))
                .collect(),
        }),
        "invoke_agent" | "delegate_to_agent" => Some(Tool::Agent {
            kind: text("agent_name"),
            prompt: any(&["prompt", "objective"]).unwrap_or_default(),
        }),
        "activate_skill" => text("name").map(|name| Tool::Skill { name }),
        _ => None,
    };
    let folder = folder.filter(|_| matches!(tool, Some(Tool::Shell { .. })));
    let cwd = folder.as_deref().unwrap_or(caller.cwd);
    let known = NAMES.iter().find(|(own, _)| *own == name);
    Caller { cwd, ..caller }.call(known.map_or(name, |(_, name)| name), tool, input)
}

/// A prompt without what a hook put before it, or the files that it names after it.
pub fn typed_words(prompt: &str) -> &str {
    let mut words = prompt.trim();
    while let Some((_, rest)) =
        (words.strip_prefix("<hook_context>")).and_then(|it| it.split_once("</hook_context>"))
    {
        words = rest.trim_start();
    }
    let endings = ["<hook_context>", "--- Content from referenced files ---"];
    let end = endings.iter().filter_map(|it| words.find(it)).min();
    words[..end.unwrap_or(words.len())].trim_end()
}

pub struct Reply<'a> {
    /// What the model was given.
    pub text: &'a str,
    pub is_error: bool,
    /// What the user was shown, which for an edit holds the file's path and its earlier text.
    pub display: Field<'a>,
}

impl Reply<'_> {
    /// Also puts right the path of an edit, if Gemini took it to mean another file.
    pub fn outcome(&self, call: &mut Call) -> Outcome {
        let text = unwrapped(self.text);
        let refused = |refusal| outcome(Status::Refused(refusal), text);
        if self.is_error && text.starts_with("Tool execution blocked") {
            return refused(Refusal::ByHook);
        }
        if self.is_error && text.starts_with("[Operation Cancelled]") {
            return refused(Refusal::ByUser);
        }
        match &mut call.tool {
            Tool::Shell { .. } => match of_command(text) {
                Some(outcome) => outcome,
                None if self.is_error => refused(Refusal::ByClient),
                None => outcome(exited(None), text),
            },
            Tool::Other if self.is_error => outcome(Status::Failed { code: None }, text),
            _ if self.is_error => refused(Refusal::ByClient),
            Tool::Write { path, .. } | Tool::Edit { path, .. } => {
                if let Some(edited) = given(self.display, "filePath") {
                    *path = resolve(&call.cwd, edited);
                }
                let is_new = self.display.get("isNewFile").is_true()
                    || text.starts_with("Successfully created")
                    || text.starts_with("Created new file");
                let original = match self.display.get("originalContent").string() {
                    _ if is_new => Original::Absent,
                    Some(text) => Original::Text(text.into()),
                    None => Original::Unknown,
                };
                Outcome {
                    original,
                    ..outcome(Status::Ok, "")
                }
            }
            _ => outcome(Status::Ok, text),
        }
    }
}

fn unwrapped(text: &str) -> &str {
    let inside = text.strip_prefix("<untrusted_context>");
    let inside = inside.and_then(|it| it.rsplit_once("</untrusted_context>"));
    inside.map_or(text, |(inside, _)| inside).trim()
}

/// The output comes between labelled lines. Of a success, only older versions state the status.
fn of_command(text: &str) -> Option<Outcome> {
    let first = text.lines().next()?;
    if first.starts_with("Command ") && first.contains("background") {
        let task = number_after(first, "PID: ")?.to_string();
        return Some(outcome(Status::Background { task }, ""));
    }
    if first.starts_with("Command was ") && first.contains("cancelled") {
        return Some(outcome(Status::Interrupted, text));
    }
    let mut output =
        (text.strip_prefix("Output: ")).or_else(|| Some(text.split_once("\nOutput: ")?.1))?;
    let mut labelled = |label: &str| {
        let (rest, last) = output.rsplit_once('\n')?;
        let value = last.strip_prefix(label)?;
        output = rest;
        Some(value).filter(|it| *it != "(none)")
    };
    let labels = [
        "Process Group PGID: ",
        "Background PIDs: ",
        "Signal: ",
        "Exit Code: ",
    ];
    let [_, _, signal, code] = labels.map(&mut labelled);
    let status = match signal {
        Some(_) => Status::Interrupted,
        None => exited(code.map_or(Some(0), leading_number)),
    };
    let output = output.trim_end_matches("\nError: (none)");
    Some(outcome(
        status,
        if output == "(empty)" { "" } else { output },
    ))
}
