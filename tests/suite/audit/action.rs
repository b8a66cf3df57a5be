//! The GitHub Action's script and the pre-commit hooks, run as their hosts run them.

use serde_json::{Value, json};

use super::diff::branched;
use super::session;
use crate::cases::Step;
use crate::support::{Run, Sandbox};

const ACTION: &str = include_str!("../../../action.yml");
pub const HOOKS: &str = include_str!("../../../.pre-commit-hooks.yaml");
const MANUAL: &str = include_str!("../../../docs/ci.md");

fn steps() -> Vec<Value> {
    let action: Value = yaml_serde::from_str(ACTION).unwrap();
    action["runs"]["steps"].as_array().unwrap().clone()
}

pub fn run_action(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Run {
    let step = steps().into_iter().find(|it| it["id"] == "audit").unwrap();
    let mut bash = sandbox.command("bash");
    bash.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]);
    bash.envs(variables.iter().copied());
    sandbox.finish(bash, "")
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_action_audits_a_diff_and_a_transcript() {
    let sandbox = branched(&["deny edit a", "deny run npm"], &[]);
    sandbox.write("a", "1").commit_all("Change");
    sandbox.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    run_action(&sandbox, &[("BASE", "none")]).ok();
    let marks_the_file = |run: Run| run.exits(1).says("::error file=a,line=1");
    marks_the_file(run_action(&sandbox, &[("BASE", "main")]));
    let new_branch = [
        ("BEFORE_PUSH", &*"0".repeat(40)),
        ("DEFAULT_BRANCH", "main"),
    ];
    marks_the_file(run_action(&sandbox, &new_branch));

    let path = session(&sandbox, "a run", "2026-12-10", &[Step::bash("npm i", "")]);
    let transcript = ("TRANSCRIPT_PATH", path.as_str());
    run_action(&sandbox, &[transcript])
        .ok()
        .says("title=PRJ-02");
    run_action(&sandbox, &[transcript, ("STRICT", "true")]).exits(1);
    run_action(&sandbox, &[("STRICT", "yes")]).exits(2);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_action_says_when_it_judges_nothing() {
    let sandbox = branched(&["deny edit a"], &[]);
    run_action(&sandbox, &[]).ok().says("no diff was judged");
    let run = run_action(&sandbox, &[("BASE", "main")]).ok();
    run.says("::warning title=nothing-judged::There is no commit since main");
    let sandbox = branched(&["deny run npm"], &[]);
    sandbox.write("a", "1").commit_all("Change");
    let run = run_action(&sandbox, &[("BASE", "main")]).ok();
    run.says("::warning title=nothing-judged::No card has a gate");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_job_summary_has_every_finding_as_text() {
    let sandbox = branched(&["deny edit adding /<b>/"], &[]);
    for number in 0..12 {
        sandbox.write(&format!("{number}.txt"), "<b>\n<b>\n");
    }
    sandbox.commit_all("Many");
    let summary = sandbox.path("~/summary");
    let variables = [
        ("BASE", "main"),
        ("GITHUB_STEP_SUMMARY", summary.to_str().unwrap()),
    ];
    let run = run_action(&sandbox, &variables).exits(1);
    assert_eq!(run.stdout.matches("::error file=").count(), 12);
    let summary = sandbox.read("~/summary");
    assert_eq!(summary.matches(".txt:1").count(), 12);
    assert!(
        summary
            .lines()
            .all(|it| it.starts_with("    ") || !it.contains("<b>"))
    );
}

#[test]
fn a_working_directory_anchors_gates_and_annotations_start_from_the_repository() {
    let inner = super::card(1, "Rule", &["deny edit db/**"]);
    for marker in ["app/.claude/habits/root", "app/package.json"] {
        let sandbox = branched(
            &[],
            &[(marker, "{}"), ("app/.claude/rules/habits.md", &inner)],
        );
        sandbox
            .write("db/a", "1")
            .write("app/db/a", "1")
            .commit_all("Both");
        for (format, place) in [
            ("github", "::error file=app/db/a,"),
            ("sarif", r#""uri": "app/db/a""#),
        ] {
            let run = sandbox.habits(&["-C", "app", "audit", "--diff", "main", "--format", format]);
            run.exits(1).says(place);
        }
    }
}

#[test]
fn no_input_is_written_into_a_script() {
    for step in steps() {
        assert!(!step["run"].to_string().contains("${{"), "{step}");
    }
}

#[test]
fn the_pre_commit_hooks_judge_what_is_staged() {
    let sandbox = branched(&["deny edit a", "deny commit matching /wip/"], &[]);
    sandbox.write("a", "1").write(".git/MESSAGE", "wip");
    sandbox.git(&["add", "a"]);
    let hooks: Vec<Value> = yaml_serde::from_str(HOOKS).unwrap();
    let run = |hook: &Value| {
        let mut args: Vec<_> = hook["entry"].as_str().unwrap().split(' ').skip(1).collect();
        args.extend((hook["pass_filenames"] != false).then_some(".git/MESSAGE"));
        let run = sandbox.habits(&args);
        (run.status, run.stdout.matches("deny ").count())
    };
    assert_eq!(
        hooks.iter().map(run).skip(1).collect::<Vec<_>>(),
        [(1, 1), (1, 2)]
    );
    assert_eq!(run(&hooks[0]).0, 0);
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_accepts_the_action_and_the_manual_s_workflow() {
    let sandbox = Sandbox::new();
    let workflow = MANUAL.split("```yaml\n").nth(1).unwrap();
    let workflow = workflow.split("```").next().unwrap();
    let workflow = workflow.replace("OWNER/habits@v0.2.0", "./") + "          transcript-path: x\n";
    sandbox.write("action.yml", ACTION);
    sandbox.write(".github/workflows/uses.yml", &workflow);
    // It checks scripts and expressions in workflows only, so the steps are put in one.
    let action: Value = yaml_serde::from_str(ACTION).unwrap();
    let names = action["inputs"].as_object().unwrap().keys();
    let inputs: Value = names
        .map(|name| (name, json!({"type": "string"})))
        .collect();
    let inlined = json!({
        "on": {"workflow_call": {"inputs": inputs}},
        "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": steps()}},
    });
    sandbox.write(".github/workflows/steps.yml", inlined.to_string());
    let actionlint = || sandbox.finish(sandbox.command("actionlint"), "");
    actionlint().ok();
    sandbox.write(
        ".github/workflows/uses.yml",
        workflow + "          unheard-of: x\n",
    );
    actionlint().exits(1).says("unheard-of");
}
