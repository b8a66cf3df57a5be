//! No secret is stored or shown, no escape code is passed on, and a failed write loses nothing.

use std::fs;

use serde_json::json;

use crate::cases::{Agent, Step};
use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";
/// Made up, and of no shape that gives it away.
const SECRET: &str = "opensesame42";

fn card(name: &str) -> String {
    format!(
        "### PRJ-01 · {name}\n**When** I deploy.\n**Do** Ask first.\n\
         <!-- habit: id=PRJ-01 added=2026-12-25 source=user status=enforced tier=gated\n     \
         gate: deny run mysql -->\n"
    )
}

#[track_caller]
fn assert_not_stored(sandbox: &Sandbox, folder: &str) {
    for entry in walkdir::WalkDir::new(sandbox.path(folder))
        .into_iter()
        .flatten()
    {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        assert!(
            !text.contains(SECRET),
            "{}:\n{text}",
            entry.path().display()
        );
    }
}

#[test]
fn a_secret_in_a_session_is_neither_stored_nor_shown() {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card("Leave the database"));
    let mut agent = Agent::new(&sandbox, "one");
    agent.start("startup");
    agent.play(&Step::user(&format!(
        "Deploy it. The password is {SECRET}."
    )));
    for line in [
        "mysql -uroot -pX shop",
        "MAPS_KEY=X npm test",
        "sshpass -p X ssh host 'mysqldump -pX shop'",
        "psql -c \"ALTER USER a WITH PASSWORD 'X'\"",
        "echo X | docker login --password-stdin",
        "curl -u \"me:X\" -H 'Cookie: id=X' -H \"Authorization: Token X\" example.com",
    ] {
        let failure = format!("Exit code 1\nerror: cannot reach postgres://me:{SECRET}@db/shop");
        let step = Step::bash(&line.replace('X', SECRET), &failure);
        assert!(!agent.attempt(&step).stderr.contains(SECRET));
        agent.play(&step);
    }
    for command in [
        &["audit"][..],
        &["check"],
        &["learn", "--weak"],
        &["recall", "deploy"],
        &["log"],
    ] {
        let shown = sandbox.json(command).to_string();
        assert!(!shown.contains(SECRET), "{command:?}: {shown}");
    }
    assert_not_stored(&sandbox, "~/.local");
}

#[test]
fn a_secret_in_a_reason_reaches_no_committed_file() {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card("Leave the database"));
    let why = format!("it needs API_KEY={SECRET}");
    sandbox
        .habits(&["lapse", "PRJ-01", "--what", &why, "--apply"])
        .ok();
    let dropped = sandbox
        .habits(&["drop", "PRJ-01", "--why", &why, "--apply"])
        .ok();
    assert!(!dropped.stdout.contains(SECRET), "{}", dropped.stdout);
    assert_not_stored(&sandbox, ".claude");
    assert_not_stored(&sandbox, "~/.local");
}

#[test]
fn a_change_to_the_settings_is_undone_with_no_copy_of_their_keys() {
    let settings = json!({"env": {"DEPLOY_TOKEN": SECRET}, "hooks": {}, "model": "opus"});
    for text in [
        settings.to_string(),
        format!("{settings:#}\n").replace('\n', "\r\n"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("~/.claude/settings.json", &text);
        for command in ["install", "uninstall", "undo", "undo"] {
            let shown = sandbox.habits(&[command, "--apply"]).ok().stdout;
            assert!(!shown.contains(SECRET), "{command}: {shown}");
            assert_not_stored(&sandbox, "~/.local");
        }
        assert_eq!(sandbox.read("~/.claude/settings.json"), text);
    }
}

#[test]
fn an_export_holds_nothing_that_acts_on_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        RULES,
        card("Leave \x1b]0;title\x07the \x1b[31mdata\u{9b}base"),
    );
    let export = sandbox
        .habits(&["export"])
        .ok()
        .says("Leave the database")
        .stdout;
    assert!(!export.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
#[cfg(unix)]
fn output_replaces_a_file_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox
        .write(RULES, card("Leave the database"))
        .write("kept/out.md", "old");
    std::os::unix::fs::symlink("kept/out.md", sandbox.path("link.md")).unwrap();
    let shell = |script: &str| {
        let mut shell = sandbox.command("sh");
        shell.args(["-c", script, crate::support::BINARY]);
        sandbox.finish(shell, "")
    };
    let full_disk = shell(r#"trap '' XFSZ; ulimit -f 0; "$0" export -o link.md"#);
    full_disk.exits(2).says("cannot write");
    assert_eq!(sandbox.read("kept/out.md"), "old");
    assert_eq!(fs::read_dir(sandbox.path("kept")).unwrap().count(), 1);

    sandbox.habits(&["export", "-o", "link.md"]).ok();
    assert!(sandbox.read("kept/out.md").contains("PRJ-01") && sandbox.path("link.md").is_symlink());
    shell(r#"echo first > log; "$0" export -o /dev/stdout >> log"#).ok();
    assert!(sandbox.read("log").starts_with("first\n# Habits"));
}

#[test]
fn adopt_keeps_the_prose_of_a_file_whose_lines_end_in_a_lone_cr() {
    let notes =
        "# Shop\r\rOur design notes.\r\r- Never run `npm`.\r- Do not edit `dist/`.\r- Be kind.";
    for ending in ["\r", "\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("CLAUDE.md", format!("{notes}{ending}"));
        sandbox.habits(&["adopt", "--apply"]).ok();
        let kept = sandbox.read("CLAUDE.md");
        assert!(
            kept.contains("Our design notes.\r") && kept.contains("Be kind."),
            "{kept:?}"
        );
        sandbox.habits(&["try", "npm i"]).says("PRJ-01");
    }
}
