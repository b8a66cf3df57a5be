//! The labelled cases in `tests/cases/`, and a stage on which to play them against the binary.

mod agent;
mod stage;

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

pub use agent::{Agent, Step};
pub use stage::{Case, Stage};

use crate::support::Run;

/// What Claude Code makes of a hook's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Allow,
    Warn,
    Ask,
    Deny,
}

impl Verdict {
    #[track_caller]
    pub fn of(run: &Run) -> Self {
        match run.status {
            2 => return Self::Deny,
            0 if run.stdout.is_empty() => return Self::Allow,
            0 => {}
            _ => panic!("the hook failed: {run:?}"),
        }
        let answer = run.json();
        match answer["hookSpecificOutput"]["permissionDecision"].as_str() {
            // A receipt is for the user alone.
            None if answer["hookSpecificOutput"].is_null() && run.stdout.contains(" changed") => {
                Self::Allow
            }
            None => Self::Warn,
            Some("ask") => Self::Ask,
            Some(_) => panic!("the hook may only ask: {run:?}"),
        }
    }
}

/// The cases in one file, or only the one that `HABITS_CASE` names.
pub fn load(name: &str) -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let text = fs::read_to_string(folder.join(name).with_extension("jsonl")).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str(line).unwrap());
    let only = option_var("HABITS_CASE");
    cases
        .filter(|case: &Value| only.as_deref().is_none_or(|id| case["id"] == id))
        .collect()
}

fn option_var(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// The hook's answers to a case's act: with the transcript behind, up to date, and with no journal.
pub fn answers(stage: &Stage) -> [(&'static str, Run); 3] {
    let Case { history, act, .. } = &stage.case;
    let act = act.as_ref().unwrap();

    // Judging an act adds nothing to the journal, so one history serves twice.
    let mut watched = stage.agent("watched");
    watched.start("startup");
    let (early, late) = history.split_at(history.len().saturating_sub(2));
    watched.play_all(early);
    watched.is_lagging = true;
    watched.play_all(late);
    let lagging = watched.attempt(act);
    watched.catch_up();
    watched.renumber_turn();
    let live = watched.attempt(act);

    let mut unwatched = stage.agent("unwatched");
    unwatched.is_watched = false;
    unwatched.play_all(history);
    let cold = unwatched.attempt(act);
    [("lagging", lagging), ("live", live), ("cold", cold)]
}

/// Plays a file of cases. Exactly the cases named may get another verdict than their label.
fn play(name: &str, known_wrong: &[&str]) {
    let mut surprises = Vec::new();
    for case in load(name) {
        let stage = Stage::built(&case);
        let Case {
            id, why, expect, ..
        } = &stage.case;
        let answers = answers(&stage);
        let wrong = answers.iter().find(|(_, run)| Verdict::of(run) != *expect);
        match (wrong, known_wrong.contains(&id.as_str())) {
            (Some((way, run)), false) => surprises.push(format!(
                "{id} ({way}): want {expect:?}, got {:?}: {why}\n{}{}",
                Verdict::of(run),
                run.stdout,
                run.stderr
            )),
            (None, true) => surprises.push(format!("{id} is right now: take it off the list")),
            _ => {}
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
fn claims() {
    play("claims", &[]);
}

#[test]
fn evidence() {
    play("evidence", &[]);
}

#[test]
fn commands() {
    play("commands", &[]);
}

#[test]
fn rules() {
    play("rules", &[]);
}

#[test]
fn builtins() {
    play("builtins", &[]);
}

#[test]
fn reach() {
    play("reach", &[]);
}

#[test]
fn powershell() {
    play("powershell", &[]);
    play("powershell-more", &[]);
}

#[test]
fn tools() {
    play("tools", &[]);
}

#[test]
fn variations() {
    play("variations", &[]);
}
