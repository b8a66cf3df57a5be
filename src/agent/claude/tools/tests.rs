use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::evidence::{Original, Outcome, Status};
use crate::world::Slashed;

fn made(name: &str, input: &Value) -> Call {
    call("id".into(), name, &input.to_string(), Path::new("/p"), None)
}

/// The outcome from a structured result alone, or from a text alone.
fn ended(call: &Call, reply: &Value) -> Outcome {
    let (json, mut index) = (json!({ "reply": reply }).to_string(), Index::default());
    let field = index.object(json.as_bytes()).unwrap().get("reply");
    let mut given = Reply::default();
    *(if reply.is_string() {
        &mut given.shown
    } else {
        &mut given.response
    }) = field;
    given.outcome(call)
}

fn background(task: &str) -> Status {
    Status::Background { task: task.into() }
}

#[test]
fn every_tool_that_runs_or_writes_is_known() {
    let tool = |name, input: Value| made(name, &input).tool;
    for (name, expected) in [("Bash", false), ("PowerShell", false), ("Monitor", true)] {
        let shell = tool(name, json!({"command": "ls"}));
        assert!(matches!(shell, Tool::Shell { background, .. } if background == expected));
    }
    let edits = json!([{"old_string": "a"}, {"old_string": "b", "replace_all": true}]);
    let edit = tool("MultiEdit", json!({"file_path": "x/../a", "edits": edits}));
    assert!(matches!(edit, Tool::Edit { path, replacements }
        if path == Path::new("/p/a") && !replacements[0].all && replacements[1].all));
    let cell = json!({"notebook_path": "a.ipynb", "new_source": "x", "edit_mode": "delete"});
    let cell = tool("NotebookEdit", cell);
    assert!(matches!(cell, Tool::EditNotebook { source, .. } if source.is_empty()));
    assert_eq!(made("Task", &json!({})).name, "Agent");
}

#[test]
fn input_of_another_shape_is_some_other_tool() {
    for input in [json!({"command": 7}), json!(null), json!("ls")] {
        assert!(matches!(made("Bash", &input).tool, Tool::Other));
    }
}

#[test]
fn a_success_that_is_no_pass_is_told_apart() {
    let bash = made("Bash", &json!({"command": "make"}));
    let status = |reply| ended(&bash, &reply).status;
    assert_eq!(status(json!({"stdout": "x"})), Status::Ok);
    assert_eq!(status(json!({"interrupted": true})), Status::Interrupted);
    assert_eq!(
        status(json!({"returnCodeInterpretation": "No matches"})),
        Status::Excused
    );
    assert_eq!(status(json!({"backgroundTaskId": "b1"})), background("b1"));
    assert_eq!(
        status(json!("Command running in background with ID: b2. Output")),
        background("b2")
    );
    let agent = made("Agent", &json!({}));
    let launched = json!({"status": "async_launched", "agentId": "a1"});
    assert_eq!(ended(&agent, &launched).status, background("a1"));
}

#[test]
fn a_look_at_a_task_has_the_tasks_status() {
    let look = made("TaskOutput", &json!({"task_id": "b1"}));
    assert_eq!(
        ended(&look, &json!("<status>running</status>")).status,
        background("b1")
    );
    for reply in [
        json!("<status>failed</status><exit_code>2</exit_code><output>boom</output>"),
        json!({"task": {"status": "completed", "exitCode": 2, "output": "boom"}}),
        json!({"status": "failed", "exitCode": 2, "stdout": "boom"}),
    ] {
        let Outcome { status, output, .. } = ended(&look, &reply);
        assert_eq!(
            (status, &*output),
            (Status::Failed { code: Some(2) }, "boom")
        );
    }
}

#[test]
fn the_end_of_a_long_output_is_read_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tool-results/out.txt");
    let bash = made("Bash", &json!({"command": "make"}));
    let preview = format!(
        "<persisted-output>\nFull output saved to: {}\n",
        file.slashed()
    );
    let replies = [
        json!({"stdout": "x", "persistedOutputPath": file}),
        json!(preview),
    ];
    assert!(replies.iter().all(|reply| ended(&bash, reply).cut));

    std::fs::create_dir(file.parent().unwrap()).unwrap();
    std::fs::write(&file, "a line\n".repeat(20_000) + "1 failed").unwrap();
    for Outcome { cut, output, .. } in replies.map(|reply| ended(&bash, &reply)) {
        assert!(!cut && output.ends_with("1 failed") && output.len() < 40_000);
    }
}

#[test]
fn a_write_tells_what_the_file_was() {
    let write = made("Write", &json!({"file_path": "a"}));
    let original = |reply| ended(&write, &reply).original;
    assert_eq!(original(json!({"type": "create"})), Original::Absent);
    assert_eq!(
        original(json!("File created successfully at: a")),
        Original::Absent
    );
    assert_eq!(
        original(json!({"originalFile": "x"})),
        Original::Text("x".into())
    );
    assert_eq!(
        original(json!("The file has been updated")),
        Original::Unknown
    );
}
