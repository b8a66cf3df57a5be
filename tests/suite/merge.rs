//! Two branches, or two clones, change the cards apart, and git merges them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Sandbox;

const RULES: &str = ".claude/rules/habits.md";

fn add(sandbox: &Sandbox, name: &str, more: &[&str]) {
    let when = format!("I touch {name}.");
    let words = ["add", "--name", name, "--when", &when, "--do", "Take care."];
    let flags = [
        "--gate",
        "deny run make",
        "--scope",
        "project",
        "--force",
        "--apply",
    ];
    sandbox.habits(&[&words[..], &flags, more].concat()).ok();
}

fn lapse(sandbox: &Sandbox, name: &str) {
    sandbox
        .habits(&["lapse", name, "--what", "It forgot", "--apply"])
        .ok();
}

fn retire(sandbox: &Sandbox, name: &str) {
    sandbox
        .habits(&["drop", name, "--why", "old", "--apply"])
        .ok();
}

/// Two clones of a project with the cards `A` and `B`. Neither sees the other's work.
fn clones() -> [Sandbox; 2] {
    let [ours, theirs] = [Sandbox::new(), Sandbox::new()];
    ours.write(".claude/habits/config.yaml", "budgets: {project: 50}\n");
    add(&ours, "A", &[]);
    add(&ours, "B", &[]);
    ours.commit_all("Start");
    for (own, other) in [(&theirs, &ours), (&ours, &theirs)] {
        own.git(&["remote", "add", "other", other.root.to_str().unwrap()]);
        own.git(&["pull", "-q", "--ff-only", "other", "main"]);
    }
    [ours, theirs]
}

/// Commits both sides, pulls theirs into ours, and gives the files that are in conflict.
fn pull(ours: &Sandbox, theirs: &Sandbox, how: &str) -> Vec<String> {
    ours.commit_all("Ours");
    theirs.commit_all("Theirs");
    let mut git = ours.command("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    git.args(["pull", "--no-edit", how, "other", "main"]);
    ours.finish(git, "");
    let unmerged = ours.git(&["diff", "--name-only", "--diff-filter=U"]);
    unmerged.lines().map(str::to_owned).collect()
}

fn fix(sandbox: &Sandbox) {
    sandbox.habits(&["lint", "--fix", "--apply"]).ok();
    sandbox.habits(&["lint"]).ok();
}

fn ids_and_names(sandbox: &Sandbox) -> Vec<String> {
    let board = sandbox.json(&["board"]);
    let cards = board["cards"].as_array().unwrap().iter();
    cards
        .map(|it| format!("{} {}", it["id"], it["name"]).replace('"', ""))
        .collect()
}

#[test]
fn a_new_id_avoids_those_of_other_branches_and_their_logs_merge() {
    let sandbox = Sandbox::new();
    add(&sandbox, "A", &[]);
    sandbox.commit_all("Start");
    sandbox.git(&["switch", "-qc", "other"]);
    add(&sandbox, "B", &["--gate-only"]);
    add(&sandbox, "C", &["--gate-only"]);
    retire(&sandbox, "C");
    sandbox
        .write("notes.md", "Ticket PRJ-900")
        .commit_all("Theirs");
    sandbox.git(&["switch", "-q", "main"]);
    add(&sandbox, "D", &[]);
    sandbox.commit_all("Ours");
    sandbox.git(&["merge", "-q", "other", "-m", "Merge"]);
    assert_eq!(
        ids_and_names(&sandbox),
        ["PRJ-01 A", "PRJ-04 D", "PRJ-02 B"]
    );
    assert_eq!(
        sandbox
            .read(".claude/habits/log.md")
            .matches(" add ")
            .count(),
        4
    );
}

#[test]
fn lapses_of_one_card_merge_with_no_conflict_and_all_count() {
    let [ours, theirs] = clones();
    for side in [&ours, &theirs, &theirs] {
        lapse(side, "A");
    }
    assert_eq!(pull(&ours, &theirs, "--no-rebase"), [""; 0]);
    assert_eq!(ours.json(&["show", "A"])["lapses"], 3);

    // An edit writes the count on the card, and it is not counted twice.
    ours.habits(&["edit", "A", "--do", "Look first.", "--apply"])
        .ok();
    assert!(ours.read(RULES).contains("lapses=3"));
    assert_eq!(ours.json(&["show", "A"])["lapses"], 3);
}

#[test]
fn cards_that_both_sides_added_are_merged_and_take_their_cases_along() {
    for (how, is_staged) in [
        ("--no-rebase", false),
        ("--rebase", false),
        ("--no-rebase", true),
    ] {
        let [ours, theirs] = clones();
        for (side, name) in [(&ours, "C"), (&theirs, "D")] {
            add(side, name, &[]);
            lapse(side, name);
        }
        retire(&theirs, "A");
        assert_eq!(pull(&ours, &theirs, how), [RULES]);
        if is_staged {
            ours.git(&["add", "-A"]);
        }
        ours.habits(&["lint"])
            .exits(1)
            .says("merge-conflict")
            .says("1 error");
        fix(&ours);
        assert_eq!(ids_and_names(&ours).len(), 3, "{}", ours.read(RULES));
        for name in ["C", "D"] {
            let card = ours.json(&["show", name]);
            let cases = card["case_records"].as_array().unwrap();
            assert_eq!(
                (cases.len(), &cases[0]["habit"], &card["lapses"]),
                (1, &card["id"], &json!(1))
            );
        }
    }
}

#[test]
fn an_edit_beside_a_new_card_is_merged_and_two_edits_of_one_are_left_to_the_user() {
    let [ours, theirs] = clones();
    ours.habits(&["edit", "B", "--gate", "deny run just", "--apply"])
        .ok();
    add(&theirs, "C", &[]);
    pull(&ours, &theirs, "--no-rebase");
    fix(&ours);
    assert_eq!(ids_and_names(&ours), ["PRJ-01 A", "PRJ-02 B", "PRJ-03 C"]);
    assert_eq!(ours.json(&["show", "B"])["gates"][1], "deny run just");

    let [ours, theirs] = clones();
    for (side, action) in [(&ours, "Go left."), (&theirs, "Go right.")] {
        side.habits(&["edit", "B", "--do", action, "--apply"]).ok();
    }
    pull(&ours, &theirs, "--no-rebase");
    let before = ours.read(RULES);
    ours.habits(&["lint", "--fix", "--apply"])
        .exits(1)
        .says("choose by hand");
    assert_eq!(ours.read(RULES), before);
}

#[test]
fn what_was_written_with_no_thought_of_merging_is_resolved_too() {
    let [ours, theirs] = clones();
    for (side, own) in [(&ours, "A"), (&theirs, "B")] {
        // With no other branch in sight, the count goes on the card and git is given no attributes.
        side.git(&["update-ref", "-d", "refs/remotes/other/main"]);
        add(side, "C", &["--gate-only"]);
        side.habits(&["lapse", "C", "--what", own, "--apply"]).ok();
        retire(side, own);
    }
    assert_eq!(pull(&ours, &theirs, "--no-rebase").len(), 4);
    fix(&ours);
    assert_eq!(ids_and_names(&ours), ["PRJ-03 C"]);
    assert_eq!(ours.json(&["show", "C"])["lapses"], 2);
    assert_eq!(ours.json(&["board"])["archived"], 2);
}

#[test]
fn a_card_that_both_sides_dropped_is_in_the_archive_once_and_whole() {
    let [ours, mut theirs] = clones();
    theirs.set_var("HABITS_NOW", "2026-12-26T12:00:00Z");
    lapse(&ours, "B");
    for (side, names) in [(&ours, ["A", "B"]), (&theirs, ["B", "A"])] {
        for name in names {
            retire(side, name);
        }
    }
    assert_eq!(pull(&ours, &theirs, "--no-rebase"), [""; 0]);
    assert_eq!(ours.json(&["board"])["archived"], 2);
    let card = ours.json(&["show", "B"]);
    assert_eq!(
        (&card["lapses"], &card["gates"][0]),
        (&json!(1), &json!("deny run make"))
    );
    assert!(card["retired"]["date"].is_string() && card["retired"]["reason"] == "old");
}

#[test]
fn markers_in_an_example_are_no_conflict() {
    let [sandbox, _] = clones();
    let example = "\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n```\n";
    sandbox
        .write(RULES, sandbox.read(RULES) + example)
        .habits(&["lint"])
        .ok();
}

#[derive(Debug, Clone)]
enum Step {
    Add { is_gate_only: bool },
    Lapse(prop::sample::Index),
    Drop(prop::sample::Index),
}

fn history() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        any::<bool>().prop_map(|is_gate_only| Step::Add { is_gate_only }),
        any::<prop::sample::Index>().prop_map(Step::Lapse),
        any::<prop::sample::Index>().prop_map(Step::Drop),
    ];
    prop::collection::vec(step, 1..7)
}

/// By its name, each card's lapses and whether it is retired.
type Expected = BTreeMap<String, (usize, bool)>;

fn play(sandbox: &Sandbox, side: &str, steps: &[Step], expected: &mut Expected) {
    let mut live = vec!["A".to_owned(), "B".to_owned()];
    for (number, step) in steps.iter().enumerate() {
        match step {
            Step::Add { is_gate_only } => {
                let name = format!("{side}{number}");
                add(
                    sandbox,
                    &name,
                    &["--gate-only"][..usize::from(*is_gate_only)],
                );
                expected.insert(name.clone(), (0, false));
                live.push(name);
            }
            _ if live.is_empty() => {}
            Step::Lapse(which) => {
                lapse(sandbox, which.get::<String>(&live));
                expected.get_mut(which.get::<String>(&live)).unwrap().0 += 1;
            }
            Step::Drop(which) => {
                let name = live.remove(which.index(live.len()));
                retire(sandbox, &name);
                expected.get_mut(&name).unwrap().1 = true;
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn two_random_histories_merge_and_lose_no_card_case_or_count(
        own in history(),
        other in history(),
        is_a_day_later: bool,
    ) {
        let [ours, mut theirs] = clones();
        if is_a_day_later {
            theirs.set_var("HABITS_NOW", "2026-12-26T12:00:00Z");
        }
        let mut expected: Expected = ["A", "B"].map(|name| (name.to_owned(), (0, false))).into();
        play(&ours, "Ours", &own, &mut expected);
        play(&theirs, "Theirs", &other, &mut expected);
        for file in pull(&ours, &theirs, "--no-rebase") {
            prop_assert!(file == RULES || file.ends_with("gates.md"), "conflict in {}", file);
        }
        fix(&ours);
        for (name, (lapses, is_retired)) in expected {
            let card = ours.habits(&["show", &name, "--json"]).ok().json();
            let cases = card["case_records"].as_array().unwrap().len();
            prop_assert_eq!(
                (card["lapses"].as_u64().unwrap_or(0), cases, card["retired"] != Value::Null),
                (lapses as u64, lapses, is_retired),
                "{}", name
            );
            prop_assert_eq!(&card["gates"], &json!(["deny run make"]));
            prop_assert_eq!(&card["when"], &json!(format!("I touch {name}.")));
        }
    }
}
