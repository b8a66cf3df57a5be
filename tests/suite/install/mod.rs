//! `install`, `uninstall`, `doctor` and the two scripts.

#[cfg(unix)]
mod doctor;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod powershell;
#[cfg(unix)]
mod scripts;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{BINARY, Run, Sandbox};

/// A `PATH` with no `habits` on it.
pub const SYSTEM_PATH: &str = "/usr/bin:/bin";
const SETTINGS: &str = "~/.claude/settings.json";
const SKILL: &str = "~/.claude/skills/habits/SKILL.md";

/// Runs one of the repository's scripts, with the binary already built.
pub fn script(sandbox: &Sandbox, name: &str, args: &[&str]) -> Run {
    let mut command = sandbox.command(Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
    command.args(args).env("HABITS_BINARY", BINARY);
    sandbox.finish(command, "")
}

/// Every file under a folder, with its bytes.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    files
        .map(|it| (it.path().to_owned(), fs::read(it.path()).unwrap()))
        .collect()
}

fn parsed(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

#[test]
fn without_apply_it_shows_the_settings_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let run = sandbox.habits(&["install", "--with-gate"]).ok();
    run.says("+ \"PostToolUseFailure\": [")
        .says("secrets masked")
        .says("Preview only");
    assert!(files_in(&sandbox.home).is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "the hook has another form there")]
fn installing_twice_changes_nothing_and_uninstalling_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.habits(&["install", "--mcp", "--apply"]).ok();
    let hooks = &parsed(&sandbox, SETTINGS)["hooks"];
    assert_eq!(hooks.as_object().unwrap().len(), 7);
    assert_eq!(
        hooks["Stop"][0]["hooks"][0]["command"],
        format!("{BINARY} hook")
    );
    let server = &parsed(&sandbox, "~/.claude.json")["mcpServers"]["habits"];
    assert_eq!(
        (&server["command"], &server["args"][0]),
        (&BINARY.into(), &"mcp".into())
    );

    let installed = files_in(&sandbox.home);
    sandbox
        .habits(&["install", "--mcp", "--apply"])
        .ok()
        .says("Nothing to change");
    assert_eq!(files_in(&sandbox.home), installed);

    sandbox.habits(&["uninstall", "--apply"]).ok();
    assert!(!sandbox.path("~/.claude").exists() && !sandbox.path("~/.claude.json").exists());
    sandbox
        .habits(&["uninstall", "--apply"])
        .ok()
        .says("Nothing is installed");
}

#[test]
fn settings_come_back_byte_for_byte_however_they_were_saved() {
    let theirs = "{\r\n\t\"z\": 1.50,\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": \
                  [{\"type\": \"command\", \"command\": \"say done\"}]}]},\r\n\t\"a\": \"\\u00e9\"\r\n}";
    let utf16 = "\u{feff}{\"hooks\": { }}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    let texts = ["", "{}", "\u{feff}{\"hooks\":{\"Stop\":[]}}\n", theirs];
    for before in texts.map(Vec::from).into_iter().chain([utf16.collect()]) {
        let sandbox = Sandbox::new();
        sandbox
            .write(SETTINGS, &before)
            .habits(&["install", "--apply"])
            .ok();
        sandbox
            .habits(&["doctor"])
            .says("registered for all 7 events");
        sandbox.habits(&["uninstall", "--apply"]).ok();
        assert_eq!(fs::read(sandbox.path(SETTINGS)).unwrap(), before);
    }
}

#[test]
fn what_was_added_after_the_install_outlives_the_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.habits(&["install", "--apply"]).ok();
    let mut settings = parsed(&sandbox, SETTINGS);
    let theirs = serde_json::json!({"type": "command", "command": "say done"});
    let group = settings["hooks"]["Stop"][0]["hooks"]
        .as_array_mut()
        .unwrap();
    group.push(theirs.clone());
    sandbox
        .write(SETTINGS, settings.to_string())
        .write("~/.claude/rules/habits.md", "Cards.");

    sandbox.habits(&["uninstall", "--apply"]).ok();
    let expected = serde_json::json!({"hooks": {"Stop": [{"hooks": [theirs]}]}});
    assert_eq!(parsed(&sandbox, SETTINGS), expected);
    assert_eq!(sandbox.read("~/.claude/rules/habits.md"), "Cards.");
}

#[test]
#[cfg(unix)]
fn a_linked_settings_file_stays_a_link() {
    let sandbox = Sandbox::new();
    sandbox
        .write("~/dotfiles/claude.json", "{\"model\": \"opus\"}\n")
        .write("~/.claude/x", "");
    std::os::unix::fs::symlink("../dotfiles/claude.json", sandbox.path(SETTINGS)).unwrap();
    sandbox.habits(&["install", "--apply"]).ok();
    assert!(
        sandbox
            .read("~/dotfiles/claude.json")
            .contains("habits hook")
    );
    sandbox.habits(&["uninstall", "--apply"]).ok();
    assert!(sandbox.path(SETTINGS).is_symlink());
    assert_eq!(sandbox.read(SETTINGS), "{\"model\": \"opus\"}\n");
}

#[test]
fn settings_that_do_not_parse_are_left_alone_with_the_line_named() {
    for (text, cause) in [
        ("{\n  // mine\n}", "comments"),
        ("{\n  \"a\": 1,\n}", "trailing comma"),
        ("{\n  \"hooks\": []}", "must be an object"),
        ("{\"hooks\":\n  {\"Stop\": {}}}", "\"Stop\" is not a list"),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox
            .write(SETTINGS, text)
            .habits(&["install", "--apply"]);
        run.exits(2).says("~/.claude/settings.json:2").says(cause);
        assert_eq!(sandbox.read(SETTINGS), text);
        assert!(!sandbox.path(SKILL).exists());
    }
}

#[test]
fn a_file_of_the_users_with_one_of_our_names_is_never_touched() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/agents/reviewer.md", "Mine.");
    sandbox
        .habits(&["install", "--apply"])
        .ok()
        .says("reviewer.md (not ours, left alone)");
    let current = sandbox.read(SKILL);
    sandbox.write(SKILL, format!("{current}Old."));
    sandbox
        .habits(&["install", "--apply"])
        .ok()
        .says("SKILL.md (updated)");
    assert_eq!(sandbox.read(SKILL), current);
    sandbox.habits(&["uninstall", "--apply"]).ok();
    assert_eq!(sandbox.read("~/.claude/agents/reviewer.md"), "Mine.");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_team_install_holds_no_path_and_is_quiet_without_the_binary() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&["install", "--project", "--mcp", "--apply"])
        .ok();
    assert!(!sandbox.path("~/.claude").exists());
    let shared = files_in(&sandbox.path(".claude"))
        .into_values()
        .flatten()
        .collect();
    let shared = String::from_utf8(shared).unwrap() + &sandbox.read(".mcp.json");
    assert!(!shared.contains(BINARY) && !shared.contains(sandbox.base().to_str().unwrap()));

    let settings = parsed(&sandbox, ".claude/settings.json");
    let line = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let mut shell = sandbox.command("/bin/sh");
    shell.args(["-c", line]).env("PATH", SYSTEM_PATH);
    let run = sandbox.finish(shell, "{}").ok();
    assert_eq!(run.stdout + &run.stderr, "");

    sandbox.habits(&["uninstall", "--project", "--apply"]).ok();
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_config_folder_can_be_elsewhere_but_not_nowhere() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var(
        "CLAUDE_CONFIG_DIR",
        sandbox.path("~/work").to_str().unwrap(),
    );
    sandbox.habits(&["install", "--mcp", "--apply"]).ok();
    for file in ["settings.json", ".claude.json", "agents/habit-judge.md"] {
        assert!(sandbox.path("~/work").join(file).is_file(), "{file}");
    }
    sandbox.set_var("CLAUDE_CONFIG_DIR", "");
    sandbox.set_var("HOME", "");
    sandbox.habits(&["install"]).exits(2).says("no home folder");
}

#[test]
fn the_skill_names_every_command_and_puts_no_argument_in_a_shell() {
    let skill = include_str!("../../../templates/skills/habits/SKILL.md");
    let help = Sandbox::new().habits(&["--help"]).ok().stdout;
    let listed = help
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = listed
        .filter(|it| it.starts_with(char::is_lowercase))
        .collect();
    assert!(!skill.contains("*)"), "a wildcard grant covers --output");
    assert!(commands.len() > 30, "{help}");
    for command in commands
        .iter()
        .filter(|it| !matches!(**it, "help" | "habits"))
    {
        assert!(skill.contains(&format!("`{command}`")), "{command}");
    }
    assert!(
        skill
            .lines()
            .all(|line| !(line.contains("!`") && line.contains('$')))
    );
}

#[test]
fn the_plugin_has_the_programs_version() {
    let manifest = include_str!("../../../templates/.claude-plugin/plugin.json");
    let manifest: Value = serde_json::from_str(manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn uninstall_lists_what_stays_and_its_commands_remove_it() {
    let sandbox = Sandbox::new();
    sandbox.habits(&["install", "--apply"]).ok();
    for (scope, rule) in [
        ("system", "when I finish, say so"),
        ("project", "when I commit, sign it"),
    ] {
        sandbox
            .habits(&["add", "--scope", scope, rule, "--apply"])
            .ok();
    }
    let run = sandbox.habits(&["uninstall", "--apply"]).ok();
    let run = run
        .says("SYS-01 in ~/.claude/rules/habits.md will go on loading")
        .says("PRJ-01 in");
    let removals: Vec<_> = run
        .stdout
        .lines()
        .filter(|it| it.starts_with("  rm "))
        .collect();
    assert_eq!(removals.len(), 5, "{removals:?}");
    sandbox
        .finish(sandbox.command("sh"), removals.join("\n"))
        .ok();
    let left = sandbox.json(&["uninstall"]);
    assert!(
        left["still_loaded"][0].is_null() && left["kept_folders"][0].is_null(),
        "{left}"
    );
}
