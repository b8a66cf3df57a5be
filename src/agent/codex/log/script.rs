//! The calls in the JavaScript with which newer models use tools, as far as its text shows them.

use crate::agent::calls::{Caller, exited, leading_number, outcome, patch};
use crate::agent::codex::tools;
use crate::agent::json::Field;
use crate::evidence::{Call, Outcome, Tool};
use crate::shell::Dialect;
use crate::world::resolve;

/// Stands for a command that the script works out as it runs.
const UNKNOWN_COMMAND: &str = "$COMMAND";

pub enum Step {
    Call(Call),
    /// A look at a running command, by its number.
    Poll(String),
}

pub fn steps(script: &str, caller: Caller) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut rest = script;
    let mut patches = Vec::new();
    // Strings are passed over whole, since a command or a patch may itself speak of `tools.`.
    while let Some(at) = rest.find(['"', '\'', '`', '.']) {
        let (before, from) = rest.split_at(at);
        if let Some((text, after)) = string(from) {
            patches.extend(patch(&text, caller.cwd));
            rest = after;
            continue;
        }
        rest = &from[1..];
        let Some((name, input)) = rest.split_once('(').filter(|_| before.ends_with("tools")) else {
            continue;
        };
        let id = format!("{} {}", caller.id, steps.len());
        let text = |key| Some(string(value(input, key)?)?.0);
        match name {
            "exec_command" | "shell_command" => {
                let command = text("cmd").or_else(|| text("command"));
                let cwd = resolve(caller.cwd, text("workdir").unwrap_or_default());
                let caller = Caller {
                    id: &id,
                    cwd: &cwd,
                    ..caller
                };
                let command = command.unwrap_or_else(|| UNKNOWN_COMMAND.to_owned());
                steps.push(Step::Call(
                    caller.bare(Tool::shell_in(command, Dialect::usual_in(&cwd))),
                ));
            }
            "write_stdin" => {
                let task = value(input, "session_id").and_then(leading_number);
                steps.extend(task.map(|task| Step::Poll(task.to_string())));
            }
            _ => {}
        }
    }
    // A patch that is applied gets a row of its own, so one here counts only if it is refused.
    if steps.is_empty() && patches.len() == 1 {
        steps.extend(patches.pop().map(|tool| Step::Call(caller.bare(tool))));
    }
    steps
}

/// What follows a key of the object that a text starts with.
fn value<'a>(object: &'a str, key: &str) -> Option<&'a str> {
    let mut rest = object.trim_start().strip_prefix('{')?;
    loop {
        let (name, after) = rest.split_once(':')?;
        let (name, after) = (name.rsplit(',').next()?, after.trim_start());
        if name.contains(['}', ')']) {
            return None;
        }
        if name.trim().trim_matches(['"', '\'']) == key {
            return Some(after);
        }
        rest = string(after).map_or(after, |(_, rest)| rest);
    }
}

/// The string that a text starts with, and what follows it.
fn string(text: &str) -> Option<(String, &str)> {
    let mut characters = text.chars();
    let quote = characters
        .next()
        .filter(|it| matches!(it, '"' | '\'' | '`'))?;
    let mut string = String::new();
    loop {
        string.push(match characters.next()? {
            end if end == quote => return Some((string, characters.as_str())),
            '\n' if quote != '`' => return None,
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'u' => {
                    let hex: String = characters.by_ref().take(4).collect();
                    let code = u32::from_str_radix(&hex, 16).ok();
                    code.and_then(char::from_u32).unwrap_or('\u{fffd}')
                }
                other => other,
            },
            other => other,
        });
    }
}

/// The results of so many calls, from what their script printed.
pub fn outcomes(output: Field, count: usize) -> Vec<Outcome> {
    let blocks = output.items().skip(1);
    let printed: Vec<_> = blocks.filter_map(|it| it.get("text").text()).collect();
    let each: Vec<_> = (printed.iter().filter_map(|it| tools::json_result(it))).collect();
    if each.len() == count {
        return each;
    }
    // Output that was put in JSON still has to be read by the line.
    let text = printed.join("\n");
    let text = if text.starts_with(['{', '[']) {
        text.replace("\\n", "\n").replace("\\t", "\t")
    } else {
        text
    };
    vec![outcome(exited(None), text); count]
}
