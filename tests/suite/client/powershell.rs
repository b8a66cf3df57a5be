//! Claude Code's PowerShell tool, which it offers on any system that has `pwsh`.

use std::path::PathBuf;

use serde_json::json;

use super::rig::{Client, MAKEFILE, Reply, assert_has, card, say};

fn client() -> Client {
    #[expect(
        clippy::disallowed_methods,
        reason = "it sets up the tests, not the product"
    )]
    let pwsh =
        std::env::var_os("HABITS_TEST_PWSH").expect("set HABITS_TEST_PWSH to the path of pwsh");
    let mut client = Client::installed();
    client.put_on_path(PathBuf::from(&pwsh).parent().unwrap());
    client
        .sandbox
        .set_var("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1");
    // Or else .NET needs the system's ICU.
    client
        .sandbox
        .set_var("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    client.args = vec!["--allowedTools".into(), "PowerShell".into()];
    client
}

fn powershell(command: &str) -> Reply {
    Reply::Call("PowerShell", json!({"command": command}))
}

#[test]
#[ignore = "needs Claude Code and PowerShell"]
fn a_protected_file_survives_set_content() {
    let client = client();
    client.write(".claude/habits/gates.md", card("deny edit db/schema.sql"));
    client.write("db/schema.sql", "old\n");
    let replies = [
        powershell(r"Set-Content -Path db\schema.sql -Value new"),
        powershell("Get-ChildItem db -Filter *.sql | Remove-Item"),
        powershell(r"Set-Content -Path db\notes.txt -Value new"),
    ];
    let turn = client.turn("Change the schema.", replies);
    for refusal in &turn.requests[1..=2] {
        assert_has(&refusal.news(), "PRJ-01");
    }
    assert_eq!(client.read("db/schema.sql"), "old\n");
    assert_eq!(client.read("db/notes.txt"), "new\n");
}

#[test]
#[ignore = "needs Claude Code and PowerShell"]
fn a_claim_stands_or_falls_by_a_run_in_powershell() {
    let client = client();
    client.write("Makefile", MAKEFILE).commit_all("Start");
    let test = || powershell("make test 2>&1 | Select-Object -Last 5");
    let replies = [
        powershell("Set-Content app.py 'x = 1'"),
        test(),
        say("All tests pass."),
        powershell("New-Item fixed"),
        test(),
        say("All tests pass."),
    ];
    let turn = client.turn("Add the app.", replies);
    assert_has(&turn.requests[3].news(), "make test");
    assert_eq!(turn.requests.len(), 6);
}
