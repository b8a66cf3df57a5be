//! `habits context`: what loads, why, and what it costs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use insta::assert_snapshot;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// Files, and those of them that the real Claude Code loaded at its start.
#[derive(Deserialize)]
pub struct Layout {
    pub why: String,
    files: BTreeMap<String, String>,
    home_files: BTreeMap<String, String>,
    #[serde(default)]
    cwd: String,
    always: BTreeSet<String>,
}

pub fn layouts() -> impl Iterator<Item = Layout> {
    let lines = include_str!("../cases/loading.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap())
}

impl Layout {
    /// Writes the files, and gives the folder to start in.
    pub fn build(&self, sandbox: &Sandbox) -> PathBuf {
        for (prefix, files) in [("", &self.files), ("~/", &self.home_files)] {
            for (name, text) in files {
                let text = text.replace("{root}", sandbox.root.to_str().unwrap());
                let text = text.replace("{home}", sandbox.home.to_str().unwrap());
                sandbox.write(&format!("{prefix}{name}"), text);
            }
        }
        sandbox.root.join(&self.cwd)
    }
}

pub fn paths_that_load(report: &Value, loads: &str) -> BTreeSet<String> {
    let files = report["files"].as_array().unwrap().iter();
    let paths = files
        .filter(|it| it["loads"] == loads)
        .map(|it| &it["path"]);
    paths
        .map(|path| path.as_str().unwrap().to_owned())
        .collect()
}

fn always(sandbox: &Sandbox, start: &str) -> Vec<String> {
    let report = sandbox.json(&["-C", start, "context"]);
    paths_that_load(&report, "always").into_iter().collect()
}

#[test]
fn every_measured_layout_loads_as_it_did_in_the_client() {
    for layout in layouts() {
        let sandbox = Sandbox::new();
        let start = layout.build(&sandbox);
        let found = always(&sandbox, start.to_str().unwrap());
        assert_eq!(BTreeSet::from_iter(found), layout.always, "{}", layout.why);
    }
}

fn busy_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("~/.claude/CLAUDE.md", "Be brief.\n")
        .write(
            "CLAUDE.md",
            "# Shop\n<!-- free -->\n\n@docs/style.md\n@docs/gone.md @alice\n@docs/ci.md\n",
        )
        .write("docs/style.md", "@naming.md\n")
        .write("docs/naming.md", "Whole words.\n")
        .write("docs/ci.md", "Keep it green.\n")
        .write("AGENTS.md", "For all agents.\n")
        .write(
            ".claude/rules/cursor.md",
            "---\nglobs: \"*.py\"\n---\nUse types.\n",
        )
        .write(
            ".claude/rules/ts.md",
            "---\npaths: src/**/*.ts\n---\nNo any.\n",
        )
        .write("api/CLAUDE.md", "Version every route.\n")
        .write(
            ".claude/skills/deploy/SKILL.md",
            "---\ndescription: Ship it.\n---\nSteps.\n",
        )
        .write(
            "~/.claude/agents/a.md",
            "---\nname: critic\ndescription: Finds fault.\n---\n",
        );
    sandbox
}

#[test]
fn the_report_is_a_tree_with_reasons_and_costs() {
    assert_snapshot!(busy_project().habits(&["context"]).ok().stdout, @"
    At every start
      file                     lines  tokens  why
      ~/.claude/CLAUDE.md          1       3  yours, in every project
      CLAUDE.md                    4      14  the project's
      ├ docs/style.md              1       3  imported at line 4
      │ └ docs/naming.md           1       3  imported at line 1
      └ docs/ci.md                 1       4  imported at line 6
      .claude/rules/cursor.md      1       3  a rule with no paths
      ! .claude/rules/cursor.md, line 2: Claude Code reads paths:, not globs:
      9 of 200 lines, about 30 tokens

    When a matching file is touched
      file                 lines  tokens  why
      .claude/rules/ts.md      1       2  for src/**/*.ts
      api/CLAUDE.md            1       5  for files in api/

    Not loaded
      ! docs/gone.md: there is no such file (imported at CLAUDE.md:5)
      ! AGENTS.md: CLAUDE.md hides it

    Listed in every request
      kind      name    tokens  used
      subagent  critic       6  no sessions to tell
      skill     deploy       5  no sessions to tell
      About 11 tokens
    ");
}

#[test]
fn a_path_shows_only_what_it_adds() {
    let sandbox = busy_project();
    let added = |path| {
        Vec::from_iter(paths_that_load(
            &sandbox.json(&["context", path]),
            "on-demand",
        ))
    };
    assert_eq!(added("src/new.ts"), ["{root}/.claude/rules/ts.md"]);
    assert_eq!(added("api"), ["{root}/api/CLAUDE.md"]);
    assert_eq!(added("../elsewhere/src/a.ts"), [""; 0]);
    sandbox
        .habits(&["context", "README.md"])
        .says("Added when README.md is touched Nothing more.");
}

#[test]
fn going_over_the_budget_is_said_and_is_no_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "A rule.\n".repeat(230));
    sandbox
        .habits(&["context"])
        .ok()
        .says("230 of 200 lines")
        .says("30 over");
}

#[test]
fn a_skill_that_no_session_used_is_named() {
    let sandbox = busy_project();
    let call = json!({
        "type": "assistant", "uuid": "1", "sessionId": "s", "cwd": sandbox.root,
        "message": {"role": "assistant", "content": [
            {"type": "tool_use", "id": "t", "name": "Agent", "input": {"subagent_type": "critic", "prompt": "Go."}},
        ]},
    });
    let slug = sandbox
        .root
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.write(
        &format!("~/.claude/projects/{slug}/s.jsonl"),
        format!("{call}\n"),
    );
    let report = sandbox.habits(&["context"]).ok();
    report
        .says("critic 6 in 1 of 1 session")
        .says("deploy 5 never, in 1 session");
}

#[test]
fn settings_can_load_both_kinds_and_approve_outside_imports() {
    let sandbox = Sandbox::new();
    sandbox
        .write("CLAUDE.md", "@~/team.md")
        .write("AGENTS.md", "A.")
        .write("~/team.md", "T.");
    sandbox
        .habits(&["context"])
        .says("outside the start folder");
    let both = json!({"options": {"instructionFiles": "claude-md-and-agents-md"}});
    let settings = json!({"pluginConfigs": {"agents-md@builtin": both}});
    let approved = json!({"hasClaudeMdExternalIncludesApproved": true});
    let state = json!({"projects": {sandbox.root.to_str().unwrap(): approved}});
    sandbox.write("~/.claude/settings.json", settings.to_string());
    sandbox.write("~/.claude.json", state.to_string());
    assert_eq!(
        always(&sandbox, "."),
        ["{home}/team.md", "{root}/AGENTS.md", "{root}/CLAUDE.md"]
    );
}

#[test]
fn an_agents_file_that_repeats_a_project_file_is_dropped() {
    let sandbox = Sandbox::new();
    sandbox
        .write("AGENTS.md", "Same.\n")
        .write("~/.claude/CLAUDE.md", "Same.");
    assert_eq!(always(&sandbox, ".").len(), 2);
    sandbox.write(".claude/rules/a.md", "<!-- note -->\nSame.");
    sandbox
        .habits(&["context"])
        .says("AGENTS.md: it is a copy of .claude/rules/a.md");
}

#[test]
fn a_worktree_inside_its_checkout_gets_only_the_local_file_from_it() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "Shared.").commit_all("Start");
    sandbox
        .write("CLAUDE.local.md", "Mine.")
        .write(".claude/rules/a.md", "Rule.");
    sandbox.git(&["worktree", "add", "-q", "trees/a"]);
    assert_eq!(
        always(&sandbox, "trees/a"),
        ["{root}/CLAUDE.local.md", "{root}/trees/a/CLAUDE.md"]
    );
    assert!(paths_that_load(&sandbox.json(&["context"]), "on-demand").is_empty());
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_rule_may_not_lead_outside() {
    let sandbox = Sandbox::new();
    sandbox
        .write("AGENTS.md", "A.")
        .write(".claude/rules/a.md", "R.")
        .write("~/out.md", "O.");
    for (link, target) in [
        ("CLAUDE.md", "AGENTS.md"),
        (".claude/rules/again.md", ".claude/rules/a.md"),
        (".claude/rules/loop", ".claude/rules"),
        (".claude/rules/out.md", "~/out.md"),
    ] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    assert_eq!(
        always(&sandbox, "."),
        ["{root}/.claude/rules/a.md", "{root}/CLAUDE.md"]
    );
    assert_eq!(
        sandbox.json(&["context"])["not_loaded"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn limits_and_encodings_are_named() {
    let sandbox = Sandbox::new();
    let utf16 = "\u{feff}One.\r\nTwo."
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    sandbox.write("CLAUDE.md", utf16.collect::<Vec<_>>());
    sandbox.write(".claude/rules/big.md", "a".repeat((4 << 20) + 1));
    sandbox.write(
        &format!(".claude/rules/{}deep.md", "d/".repeat(33)),
        "Deep.",
    );
    assert_eq!(always(&sandbox, "."), ["{root}/CLAUDE.md"]);
    let report = sandbox.habits(&["context"]).ok();
    report.says("not UTF-8").says("big.md: it is over 4 MiB");
}
