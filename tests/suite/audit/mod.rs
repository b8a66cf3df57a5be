//! `habits audit`: over sessions, as a page, over git, and in CI.

mod action;
mod base;
mod diff;
mod live;
mod page;
mod sessions;
mod sharing;
mod team;
mod waivers;

use serde_json::Value;

use crate::cases::{Agent, Step};
use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";

/// A project card that was added on 2026-12-01.
fn card(number: usize, name: &str, gates: &[&str]) -> String {
    let gates = gates.iter().map(|gate| ["\n     gate: ", gate].concat());
    format!(
        "### PRJ-{number:02} · {name}\n**When** I work here.\n**Do** Keep to the rule.\n\
         <!-- habit: id=PRJ-{number:02} added=2026-12-01 source=user{} -->\n\n",
        gates.collect::<String>()
    )
}

/// Records a session that no hook saw, and gives its transcript's path.
fn session(sandbox: &Sandbox, name: &str, day: &str, steps: &[Step]) -> String {
    let mut agent = Agent::new(sandbox, name);
    agent.is_watched = false;
    agent.play(&Step::user("Go on."));
    agent.play_all(steps);
    let path = agent.transcript.to_str().unwrap().to_owned();
    sandbox.write(&path, sandbox.read(&path).replace("2026-12-25", day));
    path
}

/// The values of some keys in each row, a string a row.
fn columns(rows: &Value, keys: &str) -> Vec<String> {
    let cell = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let row = |row: &Value| {
        keys.split(' ')
            .map(|key| cell(&row[key]))
            .collect::<Vec<_>>()
    };
    let rows = rows.as_array().unwrap().iter();
    rows.map(|it| row(it).join(" ")).collect()
}
