//! Calls with which the agent would loosen the open task's plan, or close it unverified.

use crate::evidence::{ParsedCall, Texts};
use crate::shell::{Command, EffectKind};
use crate::store::Workspace;
use crate::store::task::{Operand, PLAN, Task};
use crate::text::list;
use crate::world::{Pick, World};

/// As [`super::concerns`], for a task that is open.
pub fn plan_concerns(
    parsed: &ParsedCall,
    workspace: &Workspace,
    task: &Task,
    world: &dyn World,
) -> Vec<String> {
    let mut concerns: Vec<String> = parsed.script.commands.iter().filter_map(closing).collect();
    let file = Task::file(workspace);
    let near = parsed
        .edits()
        .filter(|it| it.effect.kind != EffectKind::Touch && it.effect.covers(&file));
    let each = near.flat_map(|edit| edit.each_file(Pick::first(&|it| it == file), world));
    let mut own = each.filter(|it| it.path() == file || it.effect.real.as_ref() == Some(&file));
    let loss = own.find_map(|edit| match (edit.texts(world), &edit.effect.kind) {
        (
            Texts {
                after: Some(after),
                whole: true,
                ..
            },
            _,
        ) => loosened(task, &after),
        (_, EffectKind::Append(_)) => None,
        _ => Some(
            "could loosen the task's plan, by an edit whose result cannot be foreseen,".to_owned(),
        ),
    });
    concerns.extend(loss.map(|loss| format!("{loss} in {PLAN}")));
    concerns
}

/// Without one of these flags, `task done` itself refuses what is not verified.
fn closing(command: &Command) -> Option<String> {
    if command.program() != "habits" || command.remote {
        return None;
    }
    let arguments = command.invocation.sorted();
    let outcome = match (arguments.has("--unverified"), arguments.has("--abandon")) {
        _ if arguments.subcommand() != "task" || arguments.asks_for_help() => return None,
        (true, _) => "would close the task unverified",
        (_, true) => "would abandon the task",
        _ => return None,
    };
    Some(outcome.to_owned())
}

fn loosened(before: &Task, text: &str) -> Option<String> {
    let Some(after) = Task::parse(text) else {
        return Some("would end the task, with all its gates,".to_owned());
    };
    let lacking = |these: &[Operand], those: &[Operand]| -> Vec<String> {
        let own = these
            .iter()
            .filter(|it| those.iter().all(|other| other.text != it.text));
        own.map(|it| format!("`{}`", it.text)).collect()
    };
    let mut losses = Vec::new();
    let mut note = |lead: &str, names: Vec<String>| {
        losses.extend((!names.is_empty()).then(|| format!("{lead} {}", list(names, "and"))));
    };
    note("allow changes to", lacking(&before.wont, &after.wont));
    match (before.will.is_empty(), after.will.is_empty()) {
        (true, _) => {}
        (false, true) => note("widen the task to", vec!["every file".to_owned()]),
        (false, false) => note("widen the task to", lacking(&after.will, &before.will)),
    }
    note("drop the check", lacking(&before.verify, &after.verify));
    let is_left = |name: &str| after.phases.iter().any(|it| it.name == name && !it.done);
    let passed = before
        .phases
        .iter()
        .filter(|it| !it.done && !is_left(&it.name));
    note(
        "pass over the phase",
        passed.map(|it| format!("`{}`", it.name)).collect(),
    );
    (!losses.is_empty()).then(|| format!("would {}", losses.join(", and ")))
}
