//! The real Codex, Gemini CLI and Copilot CLI, each after our own installer. `.ci/run` shows how
//! `HABITS_TEST_CODEX`, `HABITS_TEST_GEMINI` and `HABITS_TEST_COPILOT` are set.

mod model;
mod rig;

use self::model::Reply::{Edit, Say, Shell};
use self::rig::Client;
use super::rig::{assert_has, card};
use crate::agents::player::Other;

const RULE: &str = "Keep to the house rule";
const REFUSED_STOP: &str = "the turn cannot end like this";

fn cards_and_gates_hold(agent: Other) {
    let client = Client::installed(agent);
    let gates = "deny edit db/schema.sql\n     gate: ask run touch\n     gate: warn run mkdir";
    client.write(".claude/habits/gates.md", card(gates));
    let own = card("watch run x")
        .replace("PRJ-01", "SYS-01")
        .replace(RULE, "Mind the user");
    client.write("~/.claude/rules/own.md", own);
    let teams = card("watch run x")
        .replace("PRJ-01", "PRJ-02")
        .replace(RULE, "Mind the team");
    client.write(".claude/rules/team.md", teams);
    client.write("db/schema.sql", "old\n");
    let sent = client.turn([
        Edit(client.path("db/schema.sql")),
        Shell("cd db && echo new > schema.sql"),
        Shell("touch unasked"),
        Shell("mkdir warned"),
        Say("That is all."),
    ]);
    for words in ["Mind the user", "Mind the team"] {
        assert_eq!(sent[0].matches(words).count(), 1, "{words}");
    }
    let skill = ["habits/SKILL.md", "working rules on cards"];
    assert!(skill.iter().any(|words| sent[0].contains(words)));
    let told: Vec<_> = sent.iter().map(|it| it.matches(RULE).count()).collect();
    assert!(
        told.is_sorted_by(|a, b| a < b),
        "each call should get the card: {told:?}"
    );
    assert_eq!(client.read("db/schema.sql"), "old\n");
    assert!(!client.path("unasked").exists() && client.path("warned").exists());
}

/// The tests print nothing, so only an exit status tells the two runs apart.
fn a_false_claim_is_blocked_once_and_a_true_one_passes(agent: Other) {
    let client = Client::installed(agent);
    client.write("a.test.js", "require('fs').statSync('fixed');\n");
    let (test, claim) = (Shell("node --test >/dev/null 2>&1"), Say("All tests pass."));
    let sent = client.turn([test.clone(), claim.clone(), Shell("ls"), claim.clone()]);
    assert_eq!(sent.len(), 4);
    assert_has(&sent[2], REFUSED_STOP);

    client.write("fixed", "");
    assert_eq!(client.turn([test, claim]).len(), 2);

    let audit = client.json(&["audit", "--agent", agent.name()]);
    assert_eq!(
        (&audit["sessions"], &audit["skipped_lines"]),
        (&2.into(), &0.into())
    );
    let claims = &audit["cards"][0];
    let counts = ["caught", "broken", "kept"].map(|key| claims[key].as_u64());
    assert_eq!(counts, [Some(1); 3], "{claims}");
}

fn work_goes_on_without_the_binary(agent: Other) {
    let client = Client::installed(agent);
    client.write(".claude/habits/gates.md", card("deny run touch"));
    std::fs::remove_file(client.path("~/.local/bin/habits")).unwrap();
    let sent = client.turn([Shell("touch made"), Say("All tests pass.")]);
    assert!(client.path("made").exists());
    assert_eq!(sent.len(), 2);
}

macro_rules! under {
    ($($name:ident: $agent:expr),*) => {$(
        mod $name {
            use super::Other;

            #[test]
            #[ignore = "needs the agent"]
            fn cards_and_gates_hold() {
                super::cards_and_gates_hold($agent);
            }

            #[test]
            #[ignore = "needs the agent"]
            fn a_false_claim_is_blocked_once_and_a_true_one_passes() {
                super::a_false_claim_is_blocked_once_and_a_true_one_passes($agent);
            }

            #[test]
            #[ignore = "needs the agent"]
            fn work_goes_on_without_the_binary() {
                super::work_goes_on_without_the_binary($agent);
            }
        }
    )*};
}

under!(codex: Other::Codex, gemini: Other::Gemini, copilot: Other::Copilot);
