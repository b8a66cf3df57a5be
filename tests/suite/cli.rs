//! What holds for every command.

use crate::support::{BINARY, Sandbox};

#[test]
fn every_command_is_in_a_group_and_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.habits(&["--help"]).ok().stdout;
    let listed = help.split("Options:").next().unwrap().lines();
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .collect();
    assert_eq!(commands.len(), 38, "{help}");
    for command in commands {
        sandbox
            .habits(&[command, "--help"])
            .ok()
            .says("Example")
            .says(&format!("habits {command}"));
    }
}

#[test]
fn an_error_is_one_object_for_a_script_that_asks_for_json() {
    let run = Sandbox::new()
        .habits(&["show", "PRJ-99", "--json"])
        .exits(2);
    assert_eq!(run.json()["error"]["message"], "there is no card PRJ-99");
}

#[test]
fn a_format_that_a_command_lacks_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&["note", "add", "A", "--format", "html"])
        .exits(2)
        .says("use text or json");
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .command(BINARY)
        .args(["completions", "bash"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn there_are_completions_and_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&["completions", "zsh"])
        .ok()
        .says("#compdef habits");
    sandbox
        .habits(&["completions", "--man"])
        .ok()
        .says(".TH habits 1");
}

#[test]
fn another_users_settings_folder_is_not_taken_for_a_project() {
    let sandbox = Sandbox::new();
    sandbox
        .write("../other/.claude/projects/a", "")
        .write("../other/.claude/rules/a.md", "")
        .write("../other/work/a", "");
    sandbox
        .habits(&["-C", "../other/work", "note", "add", "A"])
        .ok();
    assert!(
        sandbox
            .path("../other/work/.claude/habits/notes/a.md")
            .exists()
    );
}
