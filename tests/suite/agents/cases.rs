//! The labelled cases, through each agent's payloads.

use super::player::{Other, Player};
use crate::cases::{Stage, Step, Verdict, answers, load};

const FILES: [&str; 7] = [
    "claims",
    "commands",
    "rules",
    "builtins",
    "variations",
    "evidence",
    "reach",
];

/// `None` if the agent has nothing like one of the case's steps.
fn verdict(stage: &Stage, agent: Other) -> Option<Verdict> {
    let (case, mut player) = (&stage.case, Player::new(&stage.sandbox, agent));
    let path = |name: &String| stage.sandbox.path(name).to_str().unwrap().to_owned();
    let is_written = |name: &String| {
        case.history.iter().any(|step| {
            matches!(step, Step::Call { tool, input, .. } if tool == "Write" && input["file_path"] == path(name))
        })
    };
    let files = case
        .files
        .iter()
        .chain(case.dirty.iter().filter(|(name, _)| !is_written(name)));
    player.contents = files
        .map(|(name, text)| (path(name), text.clone()))
        .collect();
    let act = case.act.as_ref().unwrap();
    if !case
        .history
        .iter()
        .chain([act])
        .all(|step| player.can_play(step))
    {
        return None;
    }
    player.start();
    for step in &case.history {
        player.play(step);
        player.note_edit(step);
    }
    let answer = player.attempt(act);
    Some(match (answer.verdict, act) {
        // What cannot be said in another way is said by a refusal, or after the call.
        (Verdict::Deny, _) if answer.words.contains("needs the user's approval") => Verdict::Ask,
        (Verdict::Deny, _) if answer.words.starts_with("habits: a reminder") => Verdict::Warn,
        (Verdict::Allow, Step::Call { .. }) if agent == Other::Gemini => {
            let later = player.play(act).unwrap();
            if later.words.contains("was not stopped") {
                Verdict::Warn
            } else {
                Verdict::Allow
            }
        }
        (verdict, _) => verdict,
    })
}

/// Each case that the agent can play gets its label, or else the verdict that Claude Code gets.
fn play(agent: Other) {
    let (mut wrong, mut played, mut all) = (Vec::new(), 0, 0);
    for case in FILES.into_iter().flat_map(load) {
        let stage = Stage::built(&case);
        let (got, case) = (verdict(&stage, agent), &stage.case);
        (played, all) = (played + usize::from(got.is_some()), all + 1);
        let under_claude = || Verdict::of(&answers(&stage)[1].1);
        if got.is_some_and(|it| it != case.expect && it != under_claude()) {
            wrong.push(format!(
                "{}: want {:?}, got {got:?}: {}",
                case.id, case.expect, case.why
            ));
        }
    }
    assert!(
        wrong.is_empty(),
        "of {played} played:\n{}",
        wrong.join("\n")
    );
    assert!(
        played * 100 >= all * 90,
        "only {played} of {all} were played"
    );
}

#[test]
fn codex() {
    play(Other::Codex);
}

#[test]
fn gemini() {
    play(Other::Gemini);
}

#[test]
fn copilot() {
    play(Other::Copilot);
}
