//! `install.ps1` and `uninstall.ps1`, and the lines that are registered for PowerShell.

use serde_json::json;

use super::{files_in, script};
use crate::support::{BINARY, Run, STATE, Sandbox};

fn pwsh(sandbox: &Sandbox, args: &[&str], input: &str) -> Run {
    let program = std::env::var_os("HABITS_TEST_PWSH").unwrap_or_else(|| "pwsh".into());
    let mut pwsh = sandbox.command(program);
    pwsh.args(["-NoProfile", "-NonInteractive"]).args(args);
    // What PowerShell keeps for itself stays out of the home.
    for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        pwsh.env(name, sandbox.base().join("pwsh"));
    }
    pwsh.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    pwsh.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    pwsh.env("HABITS_BINARY", BINARY);
    sandbox.finish(pwsh, input)
}

#[test]
#[ignore = "needs pwsh"]
fn each_script_says_and_does_what_its_posix_twin_does() {
    let [posix, twin] = [(); 2].map(|()| {
        let mut sandbox = Sandbox::new();
        sandbox.home = sandbox.base().join("Jo O'Neil [work]");
        sandbox
    });
    let names = |sandbox: &Sandbox| {
        let files = files_in(&sandbox.home).into_keys();
        let names = files.map(|it| it.strip_prefix(&sandbox.home).unwrap().to_owned());
        names
            .filter(|it| !it.starts_with(&STATE[2..]))
            .collect::<Vec<_>>()
    };
    for (name, flags) in [
        ("install", &["--aply"][..]),
        ("install", &[]),
        ("install", &["--mcp"]),
        ("install", &["--apply"]),
        ("install", &["--project", "--apply"]),
        ("uninstall", &["--project"]),
        ("uninstall", &[]),
    ] {
        let expected = script(&posix, &format!("{name}.sh"), flags);
        let file = format!("{}/{name}.ps1", env!("CARGO_MANIFEST_DIR"));
        let run = pwsh(&twin, &[&["-File", &file], flags].concat(), "");
        assert_eq!(run.stdout, expected.stdout, "{name} {flags:?}: {run:?}");
        assert_eq!(run.stderr.replace(".ps1", ".sh"), expected.stderr);
        assert_eq!((run.status, names(&twin)), (expected.status, names(&posix)));
    }
}

#[test]
#[ignore = "needs pwsh"]
fn the_line_for_windows_blocks_in_powershell_and_never_fails() {
    let sandbox = Sandbox::new();
    let card = crate::client::rig::card("deny run npm");
    sandbox.write(".claude/rules/habits.md", card);
    let program = sandbox.base().join("Jo O'Neil/habits");
    std::fs::create_dir(program.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(BINARY, &program).unwrap();
    let event = json!({
        "hook_event_name": "BeforeTool", "session_id": "one", "cwd": sandbox.root,
        "tool_name": "run_shell_command", "tool_input": {"command": "npm i"},
    });
    let run = |start: &str| {
        let line = format!("{start} hook --agent gemini; exit 0");
        pwsh(&sandbox, &["-Command", &line], &event.to_string()).ok()
    };
    let quoted = format!("& '{}'", program.to_str().unwrap().replace('\'', "''"));
    for start in [&quoted, "habits"] {
        assert_eq!(run(start).json()["decision"], "deny");
    }
    assert_eq!(run("/gone/habits").stdout, "");
}
