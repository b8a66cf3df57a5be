//! What is worth listing, and what only looks so.

use serde_json::json;

use super::history::{ran, session};
use super::{RELEASE, listed, mended, misjudged, prompt_cases, titles};
use crate::cases::Step;
use crate::support::Sandbox;

/// The titles that some steps give, when each list of them is a session.
fn titles_of(sessions: &[Vec<Step>], flags: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::new();
    for (at, steps) in sessions.iter().enumerate() {
        session(&sandbox, &format!("s{at}"), 1, steps);
    }
    titles(&sandbox, flags)
}

fn said(prompt: &str) -> Vec<Step> {
    vec![Step::say("Done."), Step::user(prompt)]
}

#[test]
fn dictated_rules_and_lasting_wants_are_told_from_their_look_alikes() {
    let prompts = prompt_cases(include_str!("../../cases/prompts-more.jsonl"));
    assert_eq!(misjudged(&prompts), [""; 0]);
}

#[test]
fn a_rule_that_is_dictated_for_an_instruction_file_is_found_in_its_own_words() {
    for (prompt, rule) in [
        (
            "add to CLAUDE.md that prices are whole cents",
            Some("Prices are whole cents"),
        ),
        (
            "Could you note in `AGENTS.md`: dates are UTC?",
            Some("Dates are UTC"),
        ),
        (
            "update @CLAUDE.md to say we should not mock the clock",
            Some("Don't mock the clock"),
        ),
        (
            "add \"Ferries sail first\" to CLAUDE.md",
            Some("Ferries sail first"),
        ),
        (
            "add a rule that enums are singular to the agents.md",
            Some("Enums are singular"),
        ),
        (
            "Ids must be opaque. Put that in CLAUDE.md",
            Some("Ids must be opaque"),
        ),
        (
            "update AGENTS.md to require that ids are never reused",
            Some("Ids are never reused"),
        ),
        ("put the ports in AGENTS.md so we never hunt for them", None),
        ("Can you add this to CLAUDE.md?", None),
        ("update CLAUDE.md to reflect the new layout", None),
        ("write a CLAUDE.md that tells of the layout", None),
        ("add the install steps to CLAUDE.md", None),
    ] {
        assert_eq!(
            titles_of(&[said(prompt)], &[]),
            Vec::from_iter(rule),
            "{prompt}"
        );
    }
}

#[test]
fn what_a_program_wrote_or_the_user_pasted_teaches_nothing() {
    let filler = "The ledger is read once a night, and its totals are posted. ".repeat(12);
    let prompts = [
        "You are a release auditor. Never use npm.".to_owned(),
        format!("build this\n\n## Rules\nNever use npm.\n{filler}"),
        format!("<brief>\nNever use npm.\n{filler}\n</brief>"),
        "this is the feedback from the other team:\nNever use npm.".to_owned(),
    ];
    assert_eq!(
        titles_of(&prompts.map(|it| said(&it)), &["--weak"]),
        [""; 0]
    );
    let template = said(&format!("Never use npm. {filler}{filler}"));
    assert_eq!(titles_of(&[template.clone(), template], &[]), [""; 0]);
}

#[test]
fn a_ban_on_one_thing_is_listed_only_once_it_recurs() {
    let ban = said("don't touch the migrations");
    assert_eq!(titles_of(std::slice::from_ref(&ban), &[]), [""; 0]);
    assert_eq!(titles_of(&[ban.clone(), ban], &[]).len(), 1);
    let once = ["don't commit these scripts", "for 2, don't add tests"].map(said);
    assert_eq!(titles_of(&once, &["--weak"]), [""; 0]);
}

#[test]
fn an_order_given_once_is_listed_only_if_its_words_say_that_it_lasts() {
    let counts =
        |sessions: &[Vec<Step>]| [&[][..], &["--weak"]].map(|it| titles_of(sessions, it).len());
    for passing in [
        "don't add docstrings",
        "only commit the fixture",
        "don't run pytest",
    ] {
        assert_eq!(counts(&[said(passing)]), [0, 1], "{passing}");
        assert_eq!(counts(&[said(passing), said(passing)]), [1, 1], "{passing}");
    }
    for lasting in [
        "from now on, don't add docstrings",
        "never commit fixtures",
        "I told you not to rename files",
        "no, use pnpm",
        "uv, not pip",
    ] {
        assert_eq!(counts(&[said(lasting)]), [1, 1], "{lasting}");
    }
}

#[test]
fn a_count_of_times_is_a_reproach_only_where_it_opens_a_clause() {
    let reproach = said("ugh, for the third time, the ids are strings");
    assert_eq!(titles_of(&[reproach], &[]).len(), 1);
    let report = said("the export hung for the third time. Find out why");
    assert_eq!(titles_of(&[report], &["--weak"]), [""; 0]);
}

#[test]
fn a_servers_look_is_no_step_however_it_is_spelt() {
    for (tool, listed) in [
        ("get_diff", 0),
        ("getDiff", 0),
        ("GetDiff", 0),
        ("PostReview", 1),
    ] {
        let call = Step::call(&format!("mcp__desk__{tool}"), json!({}), "ok");
        let steps = [
            ran(&["git commit", "git push"]),
            vec![call],
            ran(&["gh pr create"]),
        ]
        .concat();
        assert_eq!(titles_of(&vec![steps; 6], &[]).len(), listed, "{tool}");
    }
}

#[test]
fn a_fix_may_only_quote_an_argument_or_change_one() {
    let unmatched = |path: &str| {
        let error = format!("(eval):1: no matches found: {path}");
        mended(
            &format!("git diff {path}"),
            &error,
            &format!("git diff '{path}'"),
        )
    };
    assert_eq!(
        titles_of(&["app/[id]/page.tsx", "app/[tag]/a.ts"].map(unmatched), &[]),
        ["When a shell argument has `[` in it, put it in quotes"]
    );
    let reply = |id: &str| {
        let call = |path: &str| format!("gh api repos/a/b/pulls/{path}/{id}/replies -f body=ok");
        mended(
            &call("comments"),
            "gh: Not Found (HTTP 404)",
            &call("7/comments"),
        )
    };
    assert_eq!(
        titles_of(&["31", "44"].map(reply), &[]),
        [
            "Use `gh api repos/a/b/pulls/N/comments/N/replies`, not `gh api repos/a/b/pulls/comments/N/replies`"
        ]
    );
    let slips = [
        mended("gh pr merge 31", "pull request not found", "gh pr merge 32"),
        mended("pytest tests/a.py", "1 failed", "pytest tests/b.py"),
        mended("git push", "rejected", "git pull --rebase && git push"),
    ];
    assert_eq!(titles_of(&slips, &["--weak"]), [""; 0]);
}

#[test]
fn a_task_with_a_dot_or_a_colon_is_a_step() {
    let steps = [
        "mix ecto.migrate",
        "bundle exec rails db:seed",
        "./gradlew :app:assembleDebug",
        "php artisan cache:clear",
        "npm run e2e:ipv6",
    ];
    assert_eq!(titles_of(&vec![ran(&steps); 5], &[]), [steps.join(" → ")]);
}

#[test]
fn no_routine_is_the_inside_of_a_skill_one_days_work_or_the_usual_checks() {
    let skill = Step::call("Skill", json!({"skill": "release"}), "Launching skill");
    let inside = [vec![skill, Step::user("yes")], ran(&RELEASE)].concat();
    assert_eq!(titles_of(&vec![inside; 6], &["--weak"]), [""; 0]);

    let one_day = [ran(&RELEASE), vec![Step::user("again")]].concat();
    let one_day = vec![one_day; 12].concat();
    assert_eq!(titles_of(&[one_day], &[]), [""; 0]);

    let sandbox = Sandbox::new();
    for day in 0..9 {
        session(
            &sandbox,
            &format!("s{day}"),
            1,
            &ran(&["make lint", "make test", "git commit"]),
        );
    }
    assert_eq!(
        [&[][..], &["--weak"]].map(|flags| listed(&sandbox, flags).len()),
        [0, 1]
    );
}
