//! `habits context` against what Claude Code says that it loaded.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::rig::{Client, assert_has, read, say};
use crate::context::{layouts, paths_that_load};

/// The files that Claude Code loads in a turn that reads one file, or none.
fn loaded_by(client: &mut Client, touched: Option<&str>) -> BTreeSet<String> {
    let log = client.base().join("loaded.jsonl");
    std::fs::write(&log, "").unwrap();
    let spy =
        json!([{"hooks": [{"type": "command", "command": format!("cat >> '{}'", log.display())}]}]);
    let settings = json!({"hooks": {"InstructionsLoaded": spy}}).to_string();
    client.args.extend(["--settings".into(), settings]);
    client.turn("Go.", touched.map(|file| read(&client.path(file))));
    client.args.truncate(client.args.len() - 2);
    let events = std::fs::read_to_string(log).unwrap();
    let path = |event: serde_json::Result<Value>| {
        let path = event.unwrap()["file_path"].as_str().unwrap().to_owned();
        let path = path.replace(client.root.to_str().unwrap(), "{root}");
        path.replace(client.home.to_str().unwrap(), "{home}")
    };
    serde_json::Deserializer::from_str(&events)
        .into_iter()
        .map(path)
        .collect()
}

#[test]
#[ignore = "needs Claude Code"]
fn context_names_the_files_that_the_client_loaded() {
    for layout in layouts() {
        let mut client = Client::bare();
        client.start = layout.build(&client);
        let report = client.json(&["-C", client.start.to_str().unwrap(), "context"]);
        assert_eq!(
            paths_that_load(&report, "always"),
            loaded_by(&mut client, None),
            "{}",
            layout.why
        );
    }
}

#[test]
#[ignore = "needs Claude Code"]
fn context_names_what_a_read_adds() {
    let mut client = Client::bare();
    let rule = |glob: &str| format!("---\npaths: \"{glob}\"\n---\nRule.\n");
    client.write("CLAUDE.md", "Root.").write("api/v1/x.ts", "");
    client
        .write(".claude/rules/ts.md", rule("v1/**"))
        .write(".claude/rules/py.md", rule("*.py"));
    client.write("~/.claude/rules/api.md", rule("api/*/*.TS"));
    client
        .write("api/CLAUDE.md", "@notes.md")
        .write("api/notes.md", "Notes.");
    client
        .write("api/.claude/rules/in.md", rule("/v1"))
        .write("api/.claude/rules/out.md", rule("/api"));
    client
        .write("api/v1/AGENTS.md", "Hidden.")
        .write("api/v1/CLAUDE.local.md", "Mine.");
    client.write("web/CLAUDE.md", "Elsewhere.");

    let report = client.json(&["context", "api/v1/x.ts"]);
    let named = &paths_that_load(&report, "always") | &paths_that_load(&report, "on-demand");
    assert_eq!(named.len(), 7);
    assert_eq!(named, loaded_by(&mut client, Some("api/v1/x.ts")));
}

#[test]
#[ignore = "needs Claude Code"]
fn a_path_card_is_absent_until_a_matching_file_is_read() {
    let client = Client::installed();
    client
        .write("README.md", "Read me.")
        .write("db/a.sql", "select 1;");
    let (when, action) = ("I change a query.", "Explain it first.");
    let add = ["add", "--name", "Explain", "--paths", "**/*.sql", "--apply"];
    client
        .habits(&[&add[..], &["--when", when, "--do", action]].concat())
        .ok();

    let turn = client.turn(
        "Go.",
        ["README.md", "db/a.sql"].map(|it| read(&client.path(it))),
    );
    let is_seen: Vec<_> = turn
        .requests
        .iter()
        .map(|it| it.text().contains(action))
        .collect();
    assert_eq!(is_seen, [false, false, true]);
}

#[test]
#[ignore = "needs Claude Code"]
fn context_knows_the_memory_and_which_skills_were_used() {
    let client = Client::bare();
    for name in ["deploy", "release"] {
        let skill = format!("---\ndescription: How to {name}.\n---\nSteps.\n");
        client.write(&format!(".claude/skills/{name}/SKILL.md"), skill);
    }
    let slug = client
        .root
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    client.write(
        &format!("~/.claude/projects/{slug}/memory/MEMORY.md"),
        "Remembered.",
    );

    let seen = client.turn("/deploy", [say("Done.")]).requests[0].text();
    assert_has(&seen, "Remembered.");
    assert_has(&seen, "- release: How to release.");
    let report = client.habits(&["context"]).ok().says("auto memory");
    report
        .says("deploy 6 in 1 of 1 session")
        .says("release 7 never, in 1 session");
}
