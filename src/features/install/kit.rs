//! The skill and its agents: the same files that the plugin offers.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::change::{Change, read_text};
use crate::store::Workspace;
use crate::text::{Newline, shell_quote};

pub(super) const SKILL: &str = "skills/habits/SKILL.md";
const FILES: [(&str, &str); 3] = [
    (
        SKILL,
        include_str!("../../../templates/skills/habits/SKILL.md"),
    ),
    (
        "agents/habit-judge.md",
        include_str!("../../../templates/agents/habit-judge.md"),
    ),
    (
        "agents/reviewer.md",
        include_str!("../../../templates/agents/reviewer.md"),
    ),
];

/// Tells our files from the user's. It stands in the frontmatter, which the model never sees.
const MARK: &str = "# Written by `habits install`.";
const MARK_ADVICE: &str = "Delete this line to keep your own edits.";

#[derive(Debug, Serialize)]
pub struct KitFile {
    pub file: String,
    pub state: KitState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum KitState {
    New,
    Updated,
    Current,
    Removed,
    /// Someone else's file has the name, and is left alone.
    Foreign,
}

pub(super) fn put(
    change: &mut Change,
    workspace: &Workspace,
    folder: &Path,
    program: Option<&str>,
) -> Result<Vec<KitFile>> {
    let each = |(name, template)| {
        put_one(
            change,
            workspace,
            &folder.join(name),
            &render(template, program),
        )
    };
    FILES.into_iter().map(each).collect()
}

/// The skill alone, for an agent that knows only a skill's name, description and text.
pub(super) fn put_plain_skill(
    change: &mut Change,
    workspace: &Workspace,
    folder: &Path,
    program: Option<&str>,
) -> Result<KitFile> {
    let (name, template) = FILES[0];
    put_one(
        change,
        workspace,
        &folder.join(name),
        &plain_skill(&render(template, program)),
    )
}

fn put_one(change: &mut Change, workspace: &Workspace, path: &Path, text: &str) -> Result<KitFile> {
    let state = match change.read(path)? {
        None => KitState::New,
        Some(old) if !old.contains(MARK) => KitState::Foreign,
        Some(old) if Newline::of(&old).apply(text) == old => KitState::Current,
        Some(_) => KitState::Updated,
    };
    if matches!(state, KitState::New | KitState::Updated) {
        change.write(path, text)?;
    }
    let file = workspace.show(path);
    Ok(KitFile { file, state })
}

/// Without what only Claude Code understands: permissions, a command run at once, and arguments.
fn plain_skill(skill: &str) -> String {
    let (head, body) = skill.split_once("\n---\n").unwrap_or((skill, ""));
    let kept = ["---", MARK, "name:", "description:"];
    let head = head
        .lines()
        .filter(|it| kept.iter().any(|start| it.starts_with(start)));
    let body = body.lines().map(|line| match line.strip_prefix("!`") {
        Some(command) => format!("First run `{command}."),
        None => line.replace("$ARGUMENTS", "what the user has just asked for."),
    });
    let end = "Where a subagent that is named here is missing, use a new one that only reads.\n";
    let lines = head.chain(["---"]).map(str::to_owned).chain(body);
    lines.chain([end.to_owned()]).collect::<Vec<_>>().join("\n")
}

pub(super) fn take(
    change: &mut Change,
    workspace: &Workspace,
    folder: &Path,
) -> Result<Vec<KitFile>> {
    let mut taken = Vec::new();
    for path in FILES.map(|(name, _)| folder.join(name)) {
        if is_ours(&path) {
            change.remove(&path)?;
            let (file, state) = (workspace.show(&path), KitState::Removed);
            taken.push(KitFile { file, state });
        }
    }
    Ok(taken)
}

pub(super) fn is_ours(file: &Path) -> bool {
    read_text(file).is_ok_and(|text| text.is_some_and(|text| text.contains(MARK)))
}

pub(super) fn sweep(folder: &Path) {
    for path in FILES.map(|(name, _)| folder.join(name)) {
        let above = path.ancestors().skip(1);
        for above in above.take_while(|above| above.starts_with(folder)) {
            // It fails on a folder that still holds something, which is the point.
            let _ = fs::remove_dir(above);
        }
    }
}

/// Claude Code's `PATH` may lack the binary's folder, so a user's own skill also knows it by its
/// whole path.
fn render(template: &str, program: Option<&str>) -> String {
    // These would end the skill's inline command or a permission rule.
    let program = program.filter(|path| !path.contains(['`', '(', ')', ',', '*', '$', '\n']));
    let program = program.map(shell_quote);
    let mut lines = Vec::new();
    for line in template.lines() {
        let grant = line.strip_prefix("  - Bash(habits ");
        match (&program, grant, line.strip_prefix("!`habits ")) {
            (Some(program), Some(rest), _) => {
                let rule = serde_json::Value::from(format!("Bash({program} {rest}"));
                lines.extend([line.to_owned(), format!("  - {rule}")]);
            }
            (Some(program), _, Some(rest)) => lines.extend([
                format!("Where `habits` is not on PATH, run it as `{program}`.\n"),
                format!("!`{program} {rest}"),
            ]),
            _ => lines.push(line.to_owned()),
        }
    }
    lines.insert(1, format!("{MARK} {MARK_ADVICE}"));
    lines.join("\n") + "\n"
}
