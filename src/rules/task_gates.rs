//! The gates that an open task's plan stands for.

use super::gates::{GateCard, Gates};
use crate::english::{is_negation, similarity};
use crate::gate::{PathGlob, quote_operand};
use crate::store::Workspace;
use crate::store::config::Strictness;
use crate::store::task::{FINDINGS, Operand, PLAN, PROGRESS, Task};
use crate::text::listed;

/// What stands in a card's place, where a block names one.
const ID: &str = "TASK";
const MOST_GOAL_WORDS: usize = 16;
/// Stems that are in any goal, and tell none from another.
const COMMONPLACE: &str = "add fix make new use get set not all now out bug code file task chang \
    updat implement support refactor src";

impl GateCard {
    pub fn is_task(&self) -> bool {
        self.id == ID
    }
}

impl Gates {
    /// These gates, and those of the open task.
    pub fn with_task(mut self, task: Option<&Task>, workspace: &Workspace) -> Self {
        let Some(task) = task else { return self };
        let mut add = |line: String, operands: &[Operand], name: &str, action: &str| {
            let card = GateCard {
                id: ID.to_owned(),
                name: format!("{}: {name}", task.title),
                when: "I am working on this task.".to_owned(),
                action: action.to_owned(),
                why: None,
                file: Task::file(workspace),
                line: operands.first().map_or(1, |it| it.line),
            };
            self.add_line(&line, card);
        };
        let own = [PLAN, FINDINGS, PROGRESS];
        let own_globs = own.map(|name| format!("/{name}")).join(", ");

        // A gate each, so that a bad glob takes no other with it.
        for barred in task.wont.chunks(1) {
            let glob = PathGlob::new(&barred[0].text);
            let is_barred =
                |name: &&str| glob.matches(&workspace.root().join(name), &workspace.project);
            let mut line = format!("deny edit {}", joined(barred));
            if own.iter().any(is_barred) {
                line.extend([" except ", &own_globs]);
            }
            let action = "Leave it as it is. If the task cannot be done without it, ask the user.";
            add(line, barred, "what it won't change", action);
        }
        if !task.will.is_empty() {
            // What is refused needs no warning as well.
            let spared = joined(&[&task.will[..], &task.wont].concat());
            let line = format!("warn edit ** except {spared}, {own_globs}");
            let action =
                "Keep to the files that the plan names, or tell the user why this one is needed.";
            add(line, &task.will, "what it will change", action);
        }
        if !task.verify.is_empty() {
            let line = format!("deny done-claim until passed {}", joined(&task.verify));
            let action = "Run the plan's checks, or say that the task is not done yet.";
            add(line, &task.verify, "when it is done", action);
        }
        let verdict = match workspace.config.drift {
            Strictness::Off => return self,
            Strictness::Warn => "warn",
            Strictness::Deny => "deny",
        };
        let mut marks = goal_globs(task);
        marks.extend((!task.will.is_empty()).then(|| joined(&task.will)));
        if !marks.is_empty() {
            let line = format!("{verdict} drift {}, {own_globs}", marks.join(", "));
            let action =
                "Read task_plan.md and go back to its goal, or tell the user why this is needed.";
            add(line, &[], "drift from the goal", action);
        }
        self
    }
}

fn joined(operands: &[Operand]) -> String {
    let quoted: Vec<_> = operands.iter().map(|it| quote_operand(&it.text)).collect();
    quoted.join(", ")
}

/// The goal's words, as globs that find them in a path or a name: `*invoic*`.
fn goal_globs(task: &Task) -> Vec<String> {
    let mut globs = Vec::new();
    for stem in similarity::terms(&format!("{} {}", task.title, task.goal)) {
        // The stem of "query" is "queri".
        let glob = format!(
            "*{}*",
            stem.strip_suffix('i')
                .filter(|it| it.len() > 3)
                .unwrap_or(&stem)
        );
        let is_telling =
            stem.len() > 2 && stem.is_ascii() && !listed(COMMONPLACE, &stem) && !is_negation(&stem);
        if is_telling && globs.len() < MOST_GOAL_WORDS && !globs.contains(&glob) {
            globs.push(glob);
        }
    }
    globs
}
