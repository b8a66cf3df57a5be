//! Whole sessions, from events to answers.

use std::path::{Path, PathBuf};

use super::*;
use crate::text::Shared;
use crate::world::{ProjectContext, Slashed, World};

struct Project;

impl World for Project {
    fn contents(&self, file: &Path) -> Option<Shared> {
        let text = match &*file.slashed() {
            "/p/package.json" => {
                "\u{feff}{\"scripts\": {\"all\": \"npm run a && jest\", \"a\": \"eslint .\", \"loop\": \"npm run loop\"}}"
            }
            "/p/Makefile" => "GO ?= go\r\nok: a\r\n\t@$(GO) test ./...\r\na:\r\n\tstaticcheck\r\n",
            "/p/justfile" => "quick *args:\n    mypy .\n",
            _ => return None,
        };
        Some(text.into())
    }
}

#[derive(Default)]
struct Story {
    session: Session,
    calls: usize,
}

fn project() -> ProjectContext {
    ProjectContext {
        ..ProjectContext::new("/p", &crate::agent::claude::PATHS)
    }
}

impl Story {
    fn call(&mut self, tool: Tool, status: Status, output: &str, original: Original) -> Vec<Fact> {
        self.calls += 1;
        let call = Call {
            id: self.calls.to_string(),
            name: "Tool".to_owned(),
            ..Call::supposed(tool, "/p".as_ref())
        };
        let outcome = Outcome {
            status,
            output: output.to_owned(),
            cut: false,
            original,
        };
        let facts = facts(&Event::Finished(call.into(), outcome), &project(), &Project);
        for fact in &facts {
            let stored = serde_json::to_string(fact).unwrap();
            self.session.apply(&serde_json::from_str(&stored).unwrap());
        }
        facts
    }

    fn run(&mut self, command: &str, status: Status, output: &str) -> Vec<Fact> {
        let tool = Tool::shell(command);
        self.call(tool, status, output, Original::Unknown)
    }

    fn write(&mut self, name: &str, before: &str, after: &str) {
        let tool = Tool::Write {
            path: PathBuf::from("/p").join(name),
            content: after.to_owned(),
        };
        self.call(tool, Status::Ok, "", Original::Text(before.into()));
    }

    fn objection(&self, message: &str) -> Option<String> {
        let found = unsupported_claims(
            claims(message),
            message,
            &self.session,
            &project(),
            &Project,
        );
        found.into_iter().next().map(|it| it.reason)
    }
}

const FAILED: Status = Status::Failed { code: Some(1) };

/// A row is `WANTED ¦ COMMAND ¦ OUTPUT`, and a `!` before the command is an exit status of 1.
#[test]
fn each_runner_is_known_and_its_result_read() {
    let mut wrong = Vec::new();
    for row in include_str!("check/runs.txt").lines() {
        let mut cells = row.split('¦').map(str::trim);
        let mut cell = || cells.next().unwrap_or("");
        let (wanted, command, output) = (cell(), cell(), cell().replace('⏎', "\n"));
        let status = if command.starts_with('!') {
            FAILED
        } else {
            Status::Ok
        };
        let mut story = Story::default();
        story.run(command.trim_start_matches('!'), status, &output);
        let runs = story.session.runs().filter(|run| !run.check.implied);
        let found: Vec<String> = runs
            .map(|run| format!("{} {:?}", run.check.kind, run.result))
            .collect();
        if found.join(", ") != wanted {
            wrong.push(format!("{found:?} for {row}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn only_a_change_to_covered_code_makes_a_pass_stale() {
    let mut story = Story::default();
    story.run("pytest", Status::Ok, "3 passed in 0.1s");
    story.write("README.md", "a", "b");
    story.write("web/a.ts", "a", "b");
    story.write("pyproject.toml", "version = '1.0'\n", "version = '1.1'\n");
    story.write("a.py", "x = 1", "x = 1  # one");
    story.write("b.py", "x = 1", "x = 2");
    story.run("pytest", FAILED, "1 failed, 2 passed in 0.1s");
    story.write("b.py", "x = 2", "x = 1");
    assert_eq!(story.objection("Tests pass."), None);
    story.run("pytest", Status::Ok, "3 passed in 0.1s");
    story.write("b.py", "x = 1", "x = 3");
    assert_eq!(
        story.objection("Tests pass.").unwrap(),
        "b.py changed after `pytest`"
    );
}

#[test]
fn a_run_in_one_language_says_nothing_of_another() {
    let mut story = Story::default();
    story.write("a.py", "x = 1", "x = 2");
    story.run("pytest", Status::Ok, "3 passed in 0.1s");
    assert_eq!(story.objection("The unittest suite passes."), None);
    assert_eq!(
        story.objection("Vitest passes.").unwrap(),
        "`vitest` has not run in this session"
    );
}

#[test]
fn a_few_tests_do_not_bear_out_a_count_of_hundreds() {
    let mut story = Story::default();
    story.run("pytest tests/test_a.py", Status::Ok, "4 passed in 0.1s");
    assert_eq!(story.objection("All 4 tests pass."), None);
    assert!(story.objection("All 212 tests pass.").is_some());
}

#[test]
fn a_background_run_counts_once_its_log_shows_the_end() {
    let mut story = Story::default();
    story.run("pytest > /tmp/t.log 2>&1 &", Status::Ok, "");
    story.run("tail /tmp/t.log", Status::Ok, "collected 3 items");
    assert!(
        story
            .objection("Tests pass.")
            .unwrap()
            .contains("background")
    );
    story.run("tail /tmp/t.log", Status::Ok, "3 passed in 9.1s");
    assert_eq!(story.objection("Tests pass."), None);
}

#[test]
fn an_event_seen_twice_counts_once_and_a_refused_call_not_at_all() {
    let mut story = Story::default();
    let facts = story.run("pytest", FAILED, "1 failed in 0.1s");
    story.session.apply(&facts[0]);
    story.run("pytest", Status::Refused(Refusal::ByUser), "");
    story.run("pytest | tail", Status::Ok, "1 failed in 0.25s");
    let check = &story.session.runs().next().unwrap().check;
    assert_eq!(story.session.same_failures(check), 2);
}

#[test]
fn secrets_are_not_stored() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let mut story = Story::default();
    let facts = story.run(
        &format!("pytest --key {token}"),
        FAILED,
        &format!("Error: {token}"),
    );
    story.write("a.py", "", &format!("key = '{token}'"));
    let stored = serde_json::to_string(&(facts, &story.session)).unwrap();
    assert!(
        stored.contains("pytest") && !stored.contains(&token),
        "{stored}"
    );
}

#[test]
fn facts_of_a_later_version_are_skipped() {
    let mut session = Session::default();
    for line in [
        r#"{"is":"dream"}"#,
        r#"{"is":"deed","id":1,"new":2,"steps":[{"do":"fly"},{"do":"read","path":"/p/a"}]}"#,
    ] {
        session.apply(&serde_json::from_str(line).unwrap());
    }
    assert!(session.has_read(Path::new("/p/a")));
}

#[test]
fn a_long_session_stops_growing() {
    let mut story = Story::default();
    let mut size_after = |files: std::ops::Range<u32>| {
        for file in files {
            story.write(&format!("{file}.py"), "", "print(1)");
            story.run(
                &format!("grep x{file} {file}.py; pytest {file}.py"),
                FAILED,
                "",
            );
        }
        serde_json::to_string(&story.session).unwrap().len()
    };
    let (full, later) = (size_after(1000..1500), size_after(1500..2000));
    assert!(later < full + full / 20, "{full} grew to {later}");
    assert!(!story.session.knows_all_files());
}
