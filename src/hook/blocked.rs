//! A blocked call: kept for `habits allow`, and let through once after it.

use super::run::HookRun;
use super::verdicts;
use crate::evidence::{Call, Tool};
use crate::rules::gates::Fired;
use crate::store::journal::{BlockedCall, BlockedCalls, BlockingGate, Once};
use crate::text::{mask, shell_quote, stable_hash};
use crate::world::{ProjectContext, Slashed};

/// A longer text is no example that anyone would read on a card.
const LONGEST_TEXT: usize = 2000;

/// Whether the user has allowed this call. Asking uses the leave up.
pub fn is_allowed(run: &HookRun, call: &Call) -> bool {
    store(run).is_some_and(|store| store.take_leave(fingerprint(call), &call.id))
}

/// A claim in a pull request is blocked once a turn, as one at a stop is: the agent may know better.
pub fn lift_repeated_claim(run: &HookRun, fired: &mut Vec<Fired>) {
    let is_claim = |it: &Fired| it.gate.is_completion_gate() && it.verdict.blocks();
    if fired.iter().any(is_claim) && run.once_a_turn("pull request blocked") != Once::First {
        fired.retain(|it| !is_claim(it));
    }
}

pub fn keep(run: &HookRun, call: &Call, fired: &[&Fired]) {
    let time = run.workspace.env.now;
    let gate = |fired: &&Fired| BlockingGate {
        card: fired.card.map(|card| card.id.clone()),
        gate: verdicts::gate_line(fired),
        subject: verdicts::subject(fired),
    };
    let blocked = BlockedCall {
        time,
        id: stable_hash(format!("{time} {} {}", call.id, std::process::id())),
        fingerprint: fingerprint(call),
        example: example(call, &run.workspace.project),
        gates: fired.iter().map(gate).collect(),
    };
    // If it cannot be kept, `allow` says that it knows of no block.
    let _ = store(run).map(|store| store.save(&blocked));
}

fn store(run: &HookRun) -> Option<BlockedCalls> {
    BlockedCalls::of(&run.workspace.env, run.workspace.project.main_tree())
}

/// A hash of what a call does. An agent that tries again may describe it anew, or wait longer.
fn fingerprint(call: &Call) -> u64 {
    let does = match &call.tool {
        Tool::Shell { command, .. } => format!("{} {}", call.cwd.slashed(), command.trim()),
        Tool::Other | Tool::Question => serde_json::from_str(&call.input).map_or_else(
            |_| call.input.clone(),
            |mut input: serde_json::Value| {
                input.sort_all_objects();
                input.to_string()
            },
        ),
        tool => format!("{tool:?}"),
    };
    stable_hash(format!("{} {does}", call.name))
}

fn example(call: &Call, project: &ProjectContext) -> String {
    let flag = |name: &str, text: &str| match text.len() {
        1..=LONGEST_TEXT => format!(" {name} {}", shell_quote(&mask(text))),
        _ => String::new(),
    };
    let words = match &call.tool {
        Tool::Shell { command, .. } if call.cwd == project.root => mask(command).into_owned(),
        Tool::Shell { command, .. } => {
            let folder = project.show(&call.cwd);
            format!("cd {} && {}", shell_quote(&folder), mask(command))
        }
        Tool::Read { path } => flag("--read", &project.show(path)),
        Tool::Write { path, content } => {
            flag("--edit", &project.show(path)) + &flag("--content", content)
        }
        Tool::Edit { path, replacements } => {
            let is_new = |line: &&str| replacements.iter().all(|it| !it.old.contains(line));
            let lines = replacements.iter().flat_map(|it| it.new.lines());
            let added: Vec<&str> = lines.filter(is_new).collect();
            flag("--edit", &project.show(path)) + &flag("--append", &added.join("\n"))
        }
        Tool::EditNotebook { path, source } => {
            flag("--edit", &project.show(path)) + &flag("--append", source)
        }
        _ => flag("--tool", &call.name) + &flag("--input", &call.input),
    };
    words.trim().to_owned()
}
