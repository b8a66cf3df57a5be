//! The tagged text in which Claude Code reports on background work.

use crate::agent::calls::leading_number;
use crate::evidence::{Notice, Status};

/// What lies between `<name>` and the next `</name>`, or the end if that was cut off.
pub fn tagged<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    let inside = rest.split_once(&format!("</{name}>"));
    Some(inside.map_or(rest, |(inside, _)| inside))
}

/// The task notifications that came in place of a prompt. `None` for any other text.
pub fn notices(text: &str) -> Option<Vec<Notice>> {
    const OPENING: &str = "<task-notification>";
    let each = text.trim_start().strip_prefix(OPENING)?.split(OPENING);
    Some(each.filter_map(notice).collect())
}

fn notice(text: &str) -> Option<Notice> {
    let task = tagged(text, "task-id")?.trim();
    let summary = tagged(text, "summary").unwrap_or_default();
    let code = summary.rsplit_once("exit code ");
    let code = code.and_then(|(_, rest)| leading_number(rest));
    Some(Notice {
        task: task.to_owned(),
        call: tagged(text, "tool-use-id").map(|id| id.trim().to_owned()),
        status: task_status(task, tagged(text, "status")?, code),
        report: tagged(text, "result").unwrap_or_default().to_owned(),
    })
}

/// How background work stands, from Claude Code's word for it and its exit code.
pub fn task_status(task: &str, word: &str, code: Option<i32>) -> Status {
    match word.trim() {
        "completed" if code.is_none_or(|code| code == 0) => Status::Ok,
        "completed" | "failed" | "error" => Status::Failed { code },
        "killed" | "stopped" | "cancelled" => Status::Interrupted,
        _ => Status::Background { task: task.into() },
    }
}
