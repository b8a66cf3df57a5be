//! `install`, `uninstall` and `doctor` with `--agent`.

use std::fmt::Write;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::player::Other;
use crate::support::Sandbox;

const SKILL: &str = "~/.agents/skills/habits/SKILL.md";

fn own_file(agent: Other) -> &'static str {
    [
        "~/.codex/hooks.json",
        "~/.gemini/settings.json",
        "~/.copilot/hooks/habits.json",
    ][agent as usize]
}

pub fn install(sandbox: &Sandbox, agent: Other) {
    sandbox
        .habits(&["install", "--agent", agent.name(), "--apply"])
        .ok();
}

/// Writes what Codex stores when its user trusts each hook of theirs.
pub fn trust_codex_hooks(sandbox: &Sandbox) {
    let file = own_file(Other::Codex);
    let hooks: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    let mut config = String::new();
    for (event, groups) in hooks["hooks"].as_object().unwrap() {
        let parts = event.chars().map(|it| {
            if it.is_uppercase() {
                format!("_{it}")
            } else {
                it.into()
            }
        });
        let label = parts.collect::<String>()[1..].to_lowercase();
        let mut hook = groups[0]["hooks"][0].clone();
        hook["async"] = false.into();
        let mut definition = json!({"event_name": label, "hooks": [hook]});
        definition.sort_all_objects();
        let key = format!("{}:{label}:0:0", sandbox.path(file).display());
        write!(config, "[hooks.state.\"{key}\"]\ntrusted_hash = \"sha256:").unwrap();
        for byte in Sha256::digest(definition.to_string()) {
            write!(config, "{byte:02x}").unwrap();
        }
        config.push_str("\"\n");
    }
    sandbox.write("~/.codex/config.toml", config);
}

#[test]
fn each_agent_is_wired_proven_and_taken_out_again() {
    for agent in Other::ALL {
        let sandbox = Sandbox::new();
        sandbox
            .habits(&["doctor", "--agent", agent.name()])
            .exits(1)
            .says("not registered");
        install(&sandbox, agent);
        let skill = sandbox.read(SKILL);
        assert!(
            skill.contains("name: habits")
                && !skill.contains("$ARGUMENTS")
                && !skill.contains("allowed-tools")
        );
        sandbox
            .habits(&["install", "--agent", agent.name()])
            .ok()
            .says("Nothing to change");
        if agent == Other::Codex {
            trust_codex_hooks(&sandbox);
        }
        sandbox
            .habits(&["doctor"])
            .ok()
            .says("a command that a card forbids was blocked");
        assert_eq!(sandbox.json(&["board"])["armed"], true);
        sandbox.habits(&["uninstall", "--apply"]).ok();
        assert!(!sandbox.path(own_file(agent)).exists() && !sandbox.path("~/.agents").exists());
        assert!(!sandbox.path("~/.claude").exists());
    }
}

#[test]
fn a_teams_files_hold_no_path_and_leave_nothing_behind() {
    let sandbox = Sandbox::new();
    for agent in Other::ALL {
        sandbox
            .habits(&["install", "--agent", agent.name(), "--project", "--apply"])
            .ok();
    }
    for file in [
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".github/hooks/habits.json",
    ] {
        assert!(sandbox.read(file).contains("exit 0; habits hook --agent"));
    }
    sandbox
        .habits(&["uninstall", "--project", "--agent", "codex", "--apply"])
        .ok();
    assert!(sandbox.path(".agents/skills/habits/SKILL.md").exists());
    sandbox.habits(&["uninstall", "--project", "--apply"]).ok();
    assert_eq!(std::fs::read_dir(&sandbox.root).unwrap().count(), 1);
}

#[test]
fn geminis_settings_keep_their_comments_and_every_other_byte() {
    let file = own_file(Other::Gemini);
    for before in [
        "{\n  // mine\n  \"model\": {\"name\": \"a // b\"} /* why */\n}\n",
        "// only this\n{\r\n\t\"hooks\": {\r\n\t\t// none yet\r\n\t}\r\n}",
        "\u{feff}{\"hooks\": {\"BeforeTool\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"lint\"}]}]}}",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, before);
        install(&sandbox, Other::Gemini);
        sandbox
            .habits(&["doctor"])
            .ok()
            .says("registered for all 5 events");
        sandbox.habits(&["uninstall", "--apply"]).ok();
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_alone() {
    let (sandbox, broken) = (Sandbox::new(), "{\n\"hooks\": {,}\n}");
    sandbox.write(own_file(Other::Codex), broken);
    let run = sandbox.habits(&["install", "--agent", "codex", "--apply"]);
    assert_ne!(run.says("hooks.json:2").status, 0);
    assert_eq!(sandbox.read(own_file(Other::Codex)), broken);
    assert!(!sandbox.path(SKILL).exists());
}

#[test]
fn doctor_knows_a_hook_that_codex_would_skip_and_grants_no_trust() {
    let sandbox = Sandbox::new();
    install(&sandbox, Other::Codex);
    sandbox
        .habits(&["doctor"])
        .exits(1)
        .says("not trusted")
        .says("/hooks");
    assert!(!sandbox.path("~/.codex/config.toml").exists());
    trust_codex_hooks(&sandbox);
    sandbox.habits(&["doctor"]).ok();
    let file = own_file(Other::Codex);
    sandbox.write(file, sandbox.read(file).replacen("30 }", "31 }", 1));
    sandbox
        .habits(&["doctor"])
        .exits(1)
        .says("not trusted for SessionStart");
}

#[test]
fn doctor_knows_a_setting_that_turns_the_hook_off() {
    for (agent, file, text) in [
        (
            Other::Gemini,
            ".gemini/settings.json",
            r#"{"hooksConfig": {"enabled": false}}"#,
        ),
        (
            Other::Copilot,
            "~/.copilot/settings.json",
            r#"{"disableAllHooks": true}"#,
        ),
    ] {
        let sandbox = Sandbox::new();
        install(&sandbox, agent);
        sandbox
            .write(file, text)
            .habits(&["doctor"])
            .exits(1)
            .says(file);
    }
}

#[test]
fn a_plain_install_mentions_the_agents_that_it_finds() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.gemini/settings.json", "{}");
    let run = sandbox.habits(&["install", "--apply"]).ok();
    assert!(
        !run.says("habits install --agent gemini --apply")
            .stdout
            .contains("codex")
    );
    assert_eq!(sandbox.read("~/.gemini/settings.json"), "{}");
}
