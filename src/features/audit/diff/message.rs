//! A commit's message as git will store it, from the file that a `commit-msg` hook is given.

use std::path::Path;

use anyhow::Result;

use crate::change::read_text;
use crate::failure::Failure;
use crate::project::{Env, git};

/// After the comment mark, the line from which git drops the rest, as with `commit -v`.
const SCISSORS: &str = " ------------------------ >8 ------------------------";
/// What git picks from, under `core.commentChar = auto`.
const AUTO_MARKS: &str = "#;@!$%^&|:";

pub fn stored(root: &Path, file: &Path) -> Result<String> {
    let missing = || Failure::invalid("there is no such message file").in_file(file);
    let text = read_text(file)?.ok_or_else(missing)?;
    let mark = comment_mark(root, &text);
    let cleanup = git::text(root, ["config", "--get", "commit.cleanup"]).unwrap_or_default();
    // This is how git tells its hooks that it has opened no editor, as with `-m`.
    let was_edited = Env::text("GIT_EDITOR").as_deref() != Some(":");
    let strips_comments = match cleanup.as_str() {
        "strip" => true,
        "whitespace" | "verbatim" | "scissors" => false,
        _ => was_edited,
    };
    let lines = text
        .lines()
        .take_while(|it| it.strip_prefix(&mark) != Some(SCISSORS));
    let kept = lines.filter(|line| !(strips_comments && line.starts_with(&mark)));
    let mut kept: Vec<_> = kept.map(str::trim_end).collect();
    kept.dedup_by(|next, last| next.is_empty() && last.is_empty());
    Ok(kept.join("\n").trim_matches('\n').to_owned())
}

fn comment_mark(root: &Path, text: &str) -> String {
    let question = ["config", "--get-regexp", r"^core\.comment(char|string)$"];
    let settings = git::text(root, question).unwrap_or_default();
    let last = settings.lines().last().and_then(|it| it.split_once(' '));
    let picked = || {
        let scissors = text.lines().find(|line| line.ends_with(SCISSORS));
        let line = scissors.or_else(|| text.trim_end().lines().last())?;
        line.get(..1).filter(|mark| AUTO_MARKS.contains(*mark))
    };
    match last {
        Some((_, "auto")) => picked().unwrap_or("#"),
        Some((_, mark)) => mark,
        None => "#",
    }
    .to_owned()
}
