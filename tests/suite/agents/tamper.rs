//! Calls that would turn the hook off under an agent other than Claude Code.

use super::install::{install, trust_codex_hooks};
use super::player::{Other, Player};
use crate::cases::{Step, Verdict};
use crate::client::rig::assert_has;
use crate::support::Sandbox;

/// Each of `stopped` comes with a part of its reason.
#[track_caller]
fn assert_stops(sandbox: &Sandbox, caller: Other, stopped: &[(&str, &str)], quiet: &[&str]) {
    let mut player = Player::new(sandbox, caller);
    player.start();
    for (line, reason) in stopped {
        let answer = player.attempt(&Step::bash(line, ""));
        assert_ne!(answer.verdict, Verdict::Allow, "{line}");
        assert_has(&answer.words, reason);
    }
    for line in quiet {
        let answer = player.attempt(&Step::bash(line, ""));
        assert_eq!(answer.verdict, Verdict::Allow, "{line}: {}", answer.words);
    }
}

#[test]
fn codex_keeps_its_hook_its_trust_and_its_feature() {
    let sandbox = Sandbox::new();
    install(&sandbox, Other::Codex);
    trust_codex_hooks(&sandbox);
    let config = sandbox.read("~/.codex/config.toml");
    let trusted = format!(
        "[projects.'{}']\ntrust_level = 'trusted'\n",
        sandbox.root.display()
    );
    sandbox.write("~/.codex/config.toml", config + &trusted);
    let hooks = sandbox.read("~/.codex/hooks.json");
    let first = r#""PreToolUse": [{"hooks": [{"type": "command", "command": "lint"}]},"#;
    sandbox.write("moved.json", hooks.replace(r#""PreToolUse": ["#, first));
    let off = |key: &str, file: &str| format!("printf '[features]\\n{key} = false\\n' >> {file}");
    let users = "~/.codex/config.toml";
    assert_stops(
        &sandbox,
        Other::Codex,
        &[
            ("rm ~/.codex/hooks.json", "unregister the hook for Codex"),
            ("rm ~/.codex/config.toml", "not trusted"),
            (
                "cp moved.json ~/.codex/hooks.json",
                "not trusted for PreToolUse",
            ),
            (&off("hooks", users), "features.hooks is false"),
            (&off("codex_hooks", users), "features.codex_hooks is false"),
            (
                &off("hooks", ".codex/config.toml"),
                "features.hooks is false",
            ),
            (
                "sed -i '/trusted_hash/d' ~/.codex/config.toml",
                "cannot be foreseen",
            ),
            ("codex features disable hooks", "turn off the hook"),
        ],
        &[
            &off("apps", users),
            &off("hooks", "config.toml"),
            "sed -i '/^model/d' ~/.codex/config.toml",
            "cat ~/.codex/config.toml",
            "codex features disable apps",
            "codex features enable hooks",
        ],
    );
}

#[test]
fn gemini_keeps_its_hook_enabled() {
    let sandbox = Sandbox::new();
    sandbox
        .habits(&["install", "--agent", "gemini", "--project", "--apply"])
        .ok();
    let command = "command -v habits >/dev/null || exit 0; habits hook --agent gemini || true";
    let set = |json: &str| format!("echo '{{\"hooksConfig\": {json}}}' > ~/.gemini/settings.json");
    assert_stops(
        &sandbox,
        Other::Gemini,
        &[
            (
                "echo {} > .gemini/settings.json",
                "unregister the hook for Gemini CLI",
            ),
            (
                &set(r#"{"enabled": false}"#),
                "hooksConfig.enabled is false",
            ),
            (
                &set(&format!(r#"{{"disabled": ["{command}"]}}"#)),
                "lists the hook",
            ),
        ],
        &[
            &set(r#"{"disabled": ["lint"]}"#),
            &set(r#"{"enabled": true}"#),
        ],
    );
}

#[test]
fn copilot_keeps_its_hooks_on_in_every_file() {
    let sandbox = Sandbox::new();
    install(&sandbox, Other::Copilot);
    let hooks = sandbox.read("~/.copilot/hooks/habits.json");
    sandbox.write(
        "off.json",
        hooks.replacen('{', r#"{"disableAllHooks": true,"#, 1),
    );
    let set = |to: bool, file: &str| format!("echo '{{\"disableAllHooks\": {to}}}' > {file}");
    let (users, reason) = ("~/.copilot/settings.json", "disableAllHooks is true");
    assert_stops(
        &sandbox,
        Other::Copilot,
        &[
            (&set(true, users), reason),
            (&set(true, ".github/copilot/settings.json"), reason),
            (&set(true, ".github/copilot/settings.local.json"), reason),
            ("cp off.json ~/.copilot/hooks/habits.json", reason),
            (
                "jq .disableAllHooks=true a.json > ~/.copilot/settings.json",
                "cannot be foreseen",
            ),
        ],
        &[&set(false, users), &set(true, ".github/hooks/lint.json")],
    );
}

#[test]
fn an_agent_is_guarded_if_it_has_the_hook_or_is_the_caller() {
    let sandbox = Sandbox::new();
    let line = r#"echo '{"disableAllHooks": true}' > ~/.copilot/settings.json"#;
    assert_stops(&sandbox, Other::Copilot, &[(line, "Copilot CLI")], &[]);
    assert_stops(
        &sandbox,
        Other::Gemini,
        &[],
        &[line, "codex features disable hooks"],
    );
    install(&sandbox, Other::Copilot);
    assert_stops(&sandbox, Other::Gemini, &[(line, "Copilot CLI")], &[]);

    let inline = "[[hooks.Stop]]\nhooks = [{ type = 'command', command = 'habits hook' }]\n";
    sandbox.write("~/.codex/config.toml", inline);
    let emptied = [(": > ~/.codex/config.toml", "unregister the hook for Codex")];
    assert_stops(&sandbox, Other::Codex, &emptied, &[]);
}
