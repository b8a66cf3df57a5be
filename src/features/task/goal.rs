//! `habits task goal`: the task as a condition for Claude Code's `/goal`.

use anyhow::Result;
use serde::Serialize;

use super::load;
use crate::evidence::Wanted;
use crate::gate::{Check, Operand};
use crate::rules::profile::stack_of;
use crate::store::Workspace;
use crate::store::task::spelled;
use crate::text::{clip, list, mask, one_line};

const LONGEST_GOAL: usize = 2000;

#[derive(Debug, Serialize)]
pub struct Goal {
    pub condition: String,
}

/// The judge of a goal reads only the conversation, so the condition names output to be shown.
pub fn goal(workspace: &Workspace) -> Result<Goal> {
    let task = load(workspace)?;
    let aim = if task.goal.is_empty() {
        &task.title
    } else {
        &task.goal
    };
    let aim = one_line(&mask(aim));
    let mut shown = Vec::new();
    if !task.verify.is_empty() {
        let stack = stack_of(workspace);
        let name = |text: &str| match Check::read(text).as_ref().map(Check::wanted) {
            Ok(Wanted::Kind(kind)) => match stack.checks.get(kind.name()).and_then(|it| it.first())
            {
                Some(command) => format!("`{command}`"),
                None => format!("the {}", kind.noun()),
            },
            _ => format!("`{text}`"),
        };
        let checks = list(task.verify.iter().map(|it| name(&it.text)), "and");
        shown.push(format!(
            "the output of {checks}, passing, from after the last edit"
        ));
    }
    if !task.wont.is_empty() {
        let barred = spelled(&task.wont);
        shown.push(format!(
            "`git status --short` with no change of this task's in {barred}"
        ));
    }
    shown.push("`habits task` saying that no phase is left".to_owned());
    let condition = format!(
        "This is finished: {}. The conversation must show {}. A claim without that output is no \
         proof.",
        clip(aim.trim_end_matches('.'), LONGEST_GOAL),
        shown.join("; and ")
    );
    Ok(Goal { condition })
}
