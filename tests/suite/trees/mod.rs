//! One project in worktrees, submodules and packages, and behind symlinks.

mod cards;
mod evidence;
mod paths;
mod sessions;

use std::path::PathBuf;

use serde_json::json;

use crate::cases::{Agent, Stage, Step, Verdict};
use crate::support::{Run, STATE, Sandbox};

const RULES: &str = ".claude/rules/habits.md";
const GATES: &str = ".claude/habits/gates.md";

fn card(id: &str, gate: &str) -> String {
    format!(
        "### {id} · House rule\n**When** I work here.\n**Do** Keep to it.\n\
         <!-- habit: id={id} added=2026-12-25 source=user status=enforced tier=gated\n     \
         gate: {gate} -->\n\n"
    )
}

/// A repository outside the temp folders, with `db/a.sql`, `src/a.js` and these gates committed.
fn project(gates: &[&str]) -> Sandbox {
    let files = json!({"db/a.sql": "old\n", "src/a.js": "old\n", ".gitignore": "trees/\nout/\n"});
    Stage::built(&json!({"gates": gates, "files": files})).sandbox
}

/// Adds a worktree, on a branch that is named after its folder.
fn add_tree(sandbox: &Sandbox, path: &str) -> PathBuf {
    sandbox.git(&["worktree", "add", "-q", path]);
    sandbox.path(path).canonicalize().unwrap()
}

/// Adds a submodule with `src/a.js` at `vendor/lib`, on the branch `trunk`.
fn add_submodule(sandbox: &Sandbox) -> PathBuf {
    sandbox.write("../lib/src/a.js", "old\n");
    for line in ["init -qb trunk", "add -A", "commit -qm Start"] {
        git(sandbox, &format!("-C ../lib {line}"));
    }
    git(
        sandbox,
        "-c protocol.file.allow=always submodule -q add ../lib vendor/lib",
    );
    sandbox.commit_all("Add the library");
    sandbox.path("vendor/lib")
}

fn git(sandbox: &Sandbox, line: &str) {
    sandbox.git(&line.split(' ').collect::<Vec<_>>());
}

fn begin_in(sandbox: &mut Sandbox, folder: impl Into<PathBuf>) {
    sandbox.set_var("CLAUDE_PROJECT_DIR", folder.into().to_str().unwrap());
}

/// A session that has had its first prompt, with the agent now in a folder.
fn agent_in(sandbox: &Sandbox, folder: impl Into<PathBuf>) -> Agent<'_> {
    let sessions = std::fs::read_dir(sandbox.path(STATE).join("sessions"));
    let name = format!("session-{}", sessions.map_or(0, Iterator::count));
    let mut agent = Agent::new(sandbox, &name);
    agent.cwd = folder.into();
    agent.start("startup");
    agent.play(&Step::user("Go on."));
    agent
}

fn write(file: impl Into<PathBuf>) -> Step {
    let input = json!({"file_path": file.into(), "content": "new\n"});
    Step::call("Write", input, "ok")
}

fn attempt(agent: &mut Agent, line: &str) -> Run {
    agent.attempt(&Step::bash(line, ""))
}

#[track_caller]
fn assert_lines(agent: &mut Agent, wanted: Verdict, lines: &[&str]) {
    for line in lines {
        let run = attempt(agent, line);
        assert_eq!(
            Verdict::of(&run),
            wanted,
            "{line}\n{}{}",
            run.stdout,
            run.stderr
        );
    }
}
