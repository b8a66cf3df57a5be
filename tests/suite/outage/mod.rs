//! A gate that someone wrote either fires, or is reported: by the hook, the board, `lint` and
//! `doctor` alike.

mod files;
mod settings;
mod slips;
mod tamper;

use crate::cases::{Agent, Step};
use crate::support::{Run, Sandbox};

const RULES: &str = ".claude/rules/habits.md";
const CARD: &str = "### PRJ-01 · Use pnpm
**When** I am about to run a package manager.
**Instead** Use pnpm.
**Why** Two lockfiles disagree.
<!-- habit: id=PRJ-01 added=2026-12-25 status=enforced tier=gated
     check=\"no npm\"
     gate: deny run npm -->
";

fn with_gate(gate: &str) -> String {
    CARD.replace("deny run npm", gate)
}

fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.habits(&["install", "--apply"]).ok();
    sandbox
}

fn attempt(sandbox: &Sandbox, session: &str, command: &str) -> Run {
    Agent::new(sandbox, session).attempt(&Step::bash(command, ""))
}

/// The hook says these words once in a session, and the three reports say them too.
#[track_caller]
fn assert_reported(sandbox: &Sandbox, words: &str) {
    attempt(sandbox, words, "npm i").ok().says(words);
    assert_eq!(attempt(sandbox, words, "npm i").ok().stdout, "");
    sandbox.habits(&["board"]).says(words);
    sandbox.habits(&["doctor"]).says(words);
    sandbox.habits(&["lint", "--strict"]).exits(1);
}

#[track_caller]
fn assert_quiet(sandbox: &Sandbox) {
    let mut agent = Agent::new(sandbox, "quiet");
    assert_eq!(agent.start("startup").stdout, "");
    assert_eq!(agent.attempt(&Step::bash("ls", "")).ok().stdout, "");
    assert_eq!(sandbox.json(&["board"])["problems"], serde_json::json!([]));
}
