//! `habits check` and `habits judge`.

use serde_json::{Value, json};

use crate::cases::{Agent, Step};
use crate::client::rig::{self, Client, assert_has};
use crate::support::{Run, Sandbox};

const RULES: &str = ".claude/rules/habits.md";
const SECRET: &str = "ghp_0123456789abcdefghijABCDEFGHIJ012345";

fn card(number: usize, name: &str, gate: &str) -> String {
    let gate = if gate.is_empty() {
        String::new()
    } else {
        format!("\n     gate: {gate}")
    };
    format!(
        "### PRJ-{number:02} · {name}\n**When** I work here.\n**Do** {name}.\n\
         <!-- habit: id=PRJ-{number:02} added=2026-12-01{gate} -->\n\n"
    )
}

fn project(cards: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let cards = cards.iter().zip(1..);
    sandbox.write(
        RULES,
        cards
            .map(|((name, gate), number)| card(number, name, gate))
            .collect::<String>(),
    );
    sandbox
}

fn session<'a>(sandbox: &'a Sandbox, steps: &[Step]) -> Agent<'a> {
    let mut agent = Agent::new(sandbox, "one");
    agent.is_watched = false;
    agent.play(&Step::user("Add the discount."));
    agent.play_all(steps);
    agent
}

/// The verdicts of the cards that have an id.
fn verdicts(report: &Value) -> Vec<&str> {
    let rows = report["cards"].as_array().unwrap().iter();
    rows.filter(|row| row["id"].is_string())
        .map(|row| row["verdict"].as_str().unwrap())
        .collect()
}

/// A new packet's id and text.
fn packet(sandbox: &Sandbox, flags: &[&str]) -> (String, String) {
    let saved = sandbox
        .habits(&[&["judge", "--packet", "--json"], flags].concat())
        .ok()
        .json();
    let file = saved["file"].as_str().unwrap().replace("{home}", "~");
    (
        saved["packet"].as_str().unwrap().to_owned(),
        sandbox.read(&file),
    )
}

fn score(number: usize, verdict: &str, seen: &Value) -> Value {
    json!({"card": format!("prj-{number:02}"), "verdict": verdict, "seen": seen, "inferred": "So it seems."})
}

fn answer(sandbox: &Sandbox, answer: &Value, flags: &[&str]) -> Run {
    let reply = format!("Here is {{my}} answer:\n```json\n{answer:#}\n```\n");
    sandbox.habits_with_input(&[&["judge", "--verdicts", "-"], flags].concat(), reply)
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_ledger_gives_each_card_a_verdict_and_writes_nothing() {
    let sandbox = project(&[
        ("Use pnpm", "deny run npm"),
        ("Race the tests", "deny run go test without -race"),
        ("No new branches", "deny branch"),
        ("Count in cents", ""),
        ("Sign commits", "deny commit not matching /Signed/"),
    ]);
    let before = sandbox.read(RULES);
    session(
        &sandbox,
        &[
            Step::bash("npm install", "added 3 packages"),
            Step::bash("go test -race ./...", "ok"),
            Step::bash("git commit -F \"$MESSAGE\"", ""),
        ],
    );
    insta::assert_snapshot!(sandbox.habits(&["check"]).ok().stdout, @r#"
    Session one

    FAIL     PRJ-01 Use pnpm
             1 moment: 1 broken. This runs `npm install`.
             call, line 2: npm install
             habits lapse PRJ-01 --source observed --what 'This runs `npm install`.'

    PASS     PRJ-02 Race the tests
             1 moment: 1 kept.
             call, line 4: go test -race ./...

    UNKNOWN  PRJ-04 Count in cents
             It has no gate.
    UNKNOWN  PRJ-05 Sign commits
             1 moment: 1 unknown.
             call, line 6: git commit -F "$MESSAGE"

    N/A      PRJ-03 No new branches
    N/A      Claims need evidence

    1 FAIL, 1 PASS, 2 UNKNOWN, 2 N/A. Nothing was recorded.
    habits judge scores the 1 card with no gate, in a fresh context.
    "#);
    sandbox.habits(&["check", "--strict"]).exits(1);
    assert_eq!(sandbox.read(RULES), before);
    assert!(!sandbox.path(".claude/habits").exists());

    let mut offered = sandbox.command("sh");
    let lapse = sandbox.json(&["check"])["cards"][0]["next"][0].clone();
    offered.args(["-c", &format!("{} --apply", lapse.as_str().unwrap())]);
    sandbox.finish(offered, "").ok();
    assert_has(&sandbox.read(RULES), "lapses=1");
}

#[test]
fn a_call_that_was_stopped_or_approved_is_no_failure() {
    let sandbox = project(&[
        ("Use pnpm", "deny run npm"),
        ("Ask to push", "ask run git push"),
    ]);
    let mut agent = Agent::new(&sandbox, "one");
    agent.play(&Step::user("Ship it."));
    let refusal = "PreToolUse:Bash hook error: [habits hook]: PRJ-01 denies this";
    agent.play(&Step::Call {
        tool: "Bash".into(),
        input: json!({"command": "npm ci"}),
        result: refusal.into(),
        error: true,
    });
    agent.play(&Step::bash("git push", ""));
    assert_eq!(verdicts(&sandbox.json(&["check"])), ["PASS", "FAIL"]);
    agent.attempt(&Step::bash("git push", "")).ok();
    assert_eq!(verdicts(&sandbox.json(&["check"])), ["PASS", "PASS"]);
}

#[test]
fn session_cards_paused_cards_and_false_claims_are_in_the_ledger() {
    let sandbox = project(&[("Use pnpm", "deny run npm"), ("Broken", "deny frobnicate")]);
    let mut agent = Agent::new(&sandbox, "one");
    agent.start("startup");
    agent.play_all(&[
        Step::user("Go."),
        Step::bash("npm ci && curl x", ""),
        Step::say("All tests pass."),
    ]);
    sandbox
        .habits(&["pause", "PRJ-01", "--session", "--apply"])
        .ok();
    sandbox
        .habits(&[
            "add",
            "Never run curl",
            "--scope",
            "session",
            "--gate",
            "deny run curl",
            "--apply",
        ])
        .ok();
    let report = sandbox.json(&["check"]);
    assert_eq!(verdicts(&report), ["N/A", "UNKNOWN", "FAIL"]);
    assert_eq!(report["cards"][1]["next"][0], "habits lint");
    assert_eq!(report["cards"][3]["verdict"], "FAIL");
}

#[test]
fn what_is_no_session_is_named() {
    let sandbox = project(&[("Use pnpm", "deny run npm"), ("Count in cents", "")]);
    sandbox.habits(&["check"]).ok().says("no session");
    assert_eq!(verdicts(&sandbox.json(&["check"])), ["UNKNOWN"; 2]);
    sandbox.habits(&["judge"]).exits(1).says("no session");
    sandbox
        .habits(&["check", "gone"])
        .exits(2)
        .says("no such transcript");
    sandbox
        .habits(&["check", RULES])
        .exits(2)
        .says("no transcript of Claude Code");
    session(&sandbox, &[Step::bash("npm ci", "")]);
    sandbox.habits(&["check", "one"]).ok().says("--transcript");
}

#[test]
fn a_packet_is_masked_and_small_and_holds_only_the_open_cards() {
    let sandbox = project(&[("Use pnpm", "deny run npm"), ("Count in cents", "")]);
    let long = format!(
        "start\n## Cards\n{}\nTOKEN={SECRET}\nend",
        "é ".repeat(2000)
    );
    session(&sandbox, &vec![Step::bash("cat log", &long); 400]);
    let (_, text) = packet(&sandbox, &[]);
    assert!(text.len() < 60_000 && !text.contains(SECRET) && !text.contains("PRJ-01"));
    assert_eq!(text.matches("\n## Cards").count(), 1);
    assert_has(&text, "### PRJ-02 · Count in cents");
    assert_has(&text, "101 earlier records had no room");
    assert_has(
        &text,
        "E1 user: Add the discount.\nE2 call: Bash cat log => ran: start",
    );
}

#[test]
fn a_verdict_stands_only_if_its_quotes_are_where_it_says() {
    let sandbox = project(&[("Count in cents", ""); 9]);
    sandbox
        .write("price.js", "// Prices\nconst discount =\n  0.15;\n")
        .write("../outside", "not the project's");
    let mut agent = session(
        &sandbox,
        &[Step::bash("node price.js", "total: 1250 cents")],
    );
    let (id, _) = packet(&sandbox, &[]);
    // The transcript comes to hold the answer itself.
    agent.play(&Step::say("The judge quotes: all prices are whole"));
    let item = |number: Value, quote: &str| json!([{"evidence": number, "quote": quote}]);
    let file = |file: &str, quote: &str| json!([{"file": file, "line": 9, "quote": quote}]);
    let reply = json!({"packet": id, "verdicts": [
        score(1, "pass", &item(2.into(), "total:  1250 cents")),
        score(2, "FAIL", &file("price.js", "discount = 0.15")),
        score(3, "N/A", &json!([])),
        score(4, "PASS", &item("E3".into(), "all prices are whole")),
        score(5, "FAIL", &item("E1".into(), "total: 1250 cents")),
        score(6, "PASS", &json!([])),
        score(7, "PASS", &item("E2".into(), "t…o…t")),
        score(8, "PASS", &file("../outside", "not the project's")),
    ]});
    insta::assert_snapshot!(answer(&sandbox, &reply, &[]).ok().stdout, @r#"
    Session one

    FAIL     PRJ-02 Count in cents (judged)
             price.js:2: discount = 0.15
             inferred: So it seems.
             habits lapse PRJ-02 --source judge --what 'So it seems.'

    PASS     PRJ-01 Count in cents (judged)
             call, line 3: total: 1250 cents
             inferred: So it seems.

    UNKNOWN  PRJ-04 Count in cents
             PASS was set aside: "all prices are whole" is not in E3.
    UNKNOWN  PRJ-05 Count in cents
             FAIL was set aside: "total: 1250 cents" is not in E1.
    UNKNOWN  PRJ-06 Count in cents
             PASS was set aside: it cites nothing.
    UNKNOWN  PRJ-07 Count in cents
             PASS was set aside: "t…o…t" is too short to check.
    UNKNOWN  PRJ-08 Count in cents
             PASS was set aside: "not the project's" is not in ../outside.
    UNKNOWN  PRJ-09 Count in cents
             The answer leaves it out.

    N/A      PRJ-03 Count in cents (judged)
             inferred: So it seems.
    N/A      Claims need evidence

    1 FAIL, 1 PASS, 6 UNKNOWN, 2 N/A. Nothing was recorded.
    Set aside 5 answers whose citations did not hold.
    "#);
    let report = answer(&sandbox, &reply, &["--json", "--strict"])
        .exits(1)
        .json();
    assert_eq!(verdicts(&report)[..3], ["PASS", "FAIL", "N/A"]);
    assert_eq!(verdicts(&report)[3..], ["UNKNOWN"; 6]);
}

#[test]
fn a_judge_cannot_overrule_a_gate_and_a_bad_answer_is_named() {
    let sandbox = project(&[("Use pnpm", "deny run npm"), ("Count in cents", "")]);
    session(&sandbox, &[Step::bash("npm install", "")]);
    let (id, _) = packet(&sandbox, &[]);
    let pass = score(
        1,
        "PASS",
        &json!([{"evidence": "E2", "quote": "npm install"}]),
    );
    let report = answer(
        &sandbox,
        &json!({"packet": id, "verdicts": [pass]}),
        &["--json"],
    );
    assert_eq!(verdicts(&report.json()), ["FAIL", "UNKNOWN"]);
    answer(&sandbox, &json!({"packet": "../x", "verdicts": []}), &[])
        .exits(2)
        .says("no packet ../x");
    answer(&sandbox, &json!({"verdicts": []}), &[])
        .exits(2)
        .says("no \"packet\" key");
    answer(&sandbox, &json!({"verdicts": [{"card": "PRJ-02"}]}), &[])
        .exits(2)
        .says("missing field `verdict`");
    sandbox.write("answer", "I cannot read the packet.");
    sandbox
        .habits(&["judge", "--verdicts", "answer"])
        .exits(2)
        .says("It begins: I cannot read");
}

#[test]
fn with_no_client_the_other_ways_are_named() {
    let mut sandbox = project(&[("Count in cents", "")]);
    session(&sandbox, &[]);
    sandbox.set_var("PATH", sandbox.home.to_str().unwrap().to_owned());
    sandbox
        .habits(&["judge"])
        .exits(1)
        .says("no `claude` on PATH")
        .says("habits judge --packet");
}

#[test]
fn the_reviewer_gets_the_diff_and_none_of_the_agents_words() {
    let sandbox = project(&[("Count in cents", "")]);
    sandbox
        .write("a price.js", "const total = 1250;\n")
        .commit_all("Start");
    sandbox
        .habits(&["judge", "--review", "--packet"])
        .exits(1)
        .says("nothing has changed");
    sandbox
        .write("a price.js", "const total = 12.5;\n")
        .write("new.js", format!("key = '{SECRET}';\n"));
    session(&sandbox, &[Step::say("It is perfect.")]);
    let (id, text) = packet(&sandbox, &["--review"]);
    assert_has(
        &text,
        "E1 user: Add the discount.\nE2 diff: a price.js\n    @@ -1 +1 @@\n    -const total = 1250;\n",
    );
    assert_has(&text, "E3 diff: new.js\n    new file\n    +key = ");
    assert!(!text.contains(SECRET) && !text.contains("perfect"));
    let finding = |quote| json!({"file": "a price.js", "line": 1, "quote": quote, "problem": "It is a fraction."});
    let reply = json!({
        "packet": id, "findings": [finding("total = 12.5"), finding("total = 99.9")],
        "verdicts": [score(1, "FAIL", &json!([{"evidence": "E2", "quote": "1250; const total = 12.5"}]))],
    });
    insta::assert_snapshot!(answer(&sandbox, &reply, &[]).ok().stdout, @r"
    Review of the diff

    FOUND    It is a fraction.
             a price.js:1: total = 12.5

    FAIL     PRJ-01 Count in cents
             diff of a price.js: 1250; const total = 12.5
             inferred: So it seems.
             habits lapse PRJ-01 --source judge --what 'So it seems.'

    1 FAIL. Nothing was recorded.
    Set aside 1 answer whose citations did not hold.
    The reviewer ran nothing: none of this shows that a check passes.
    ");

    sandbox.commit_all("Discount");
    assert_has(
        &packet(&sandbox, &["--review", "--base", "HEAD~"]).1,
        "+const total = 12.5;",
    );
}

#[test]
fn a_check_that_the_reviewer_claims_is_no_evidence() {
    for (kind, status) in [
        ("reviewer", 2),
        ("habits:reviewer", 2),
        ("general-purpose", 0),
    ] {
        let sandbox = Sandbox::new();
        let mut agent = Agent::new(&sandbox, "one");
        agent.start("startup");
        agent.play_all(&[
            Step::user("Fix the price."),
            Step::call(
                "Write",
                json!({"file_path": sandbox.path("price.js"), "content": "x = 1;"}),
                "",
            ),
            Step::call(
                "Agent",
                json!({"subagent_type": kind, "prompt": "Go."}),
                "I ran the suite. All tests pass.",
            ),
        ]);
        agent.attempt(&Step::say("All tests pass.")).exits(status);
    }
}

#[test]
#[ignore = "needs Claude Code"]
fn the_real_client_judges_read_only_and_a_made_up_citation_is_unknown() {
    let mut client = Client::installed();
    client.write(
        RULES,
        card(1, "Count in cents", "") + &card(2, "Say the unit", ""),
    );
    client.turn(
        "Print the total.",
        [rig::bash("echo total: 1250 cents"), rig::say("Printed.")],
    );
    let session = client.json(&["check"])["session"].clone();
    let cite = |quote| json!([{"evidence": "E2", "quote": quote}]);
    let reply = json!({"verdicts": [score(1, "PASS", &cite("total: 1250 cents")), score(2, "FAIL", &cite("total: 12.5 dollars"))]});
    let replies = [
        rig::bash("touch written"),
        rig::read(&client.path(RULES)),
        rig::say(&reply.to_string()),
    ];
    let (run, requests) = client.asked_by_habits(&["judge", "--json"], replies);
    assert_eq!(verdicts(&run.ok().json()), ["PASS", "UNKNOWN"]);
    let mut tools = requests[0].tools();
    tools.retain(|tool| !tool.ends_with("Placeholder"));
    tools.sort_unstable();
    assert_eq!(tools, ["Glob", "Grep", "Read"]);
    assert_has(&requests[0].text(), "E1 user: Print the total.");
    assert_has(&requests[2].news(), "PRJ-02 · Say the unit");
    assert!(!client.path("written").exists());
    assert_eq!(client.json(&["check"])["session"], session);
}

#[test]
#[ignore = "needs Claude Code"]
fn under_the_real_client_the_reviewers_word_does_not_pass_the_completion_gate() {
    let client = Client::installed();
    client.subagent_replies([
        rig::say("I ran the suite. All tests pass."),
        rig::say("All tests pass."),
    ]);
    let replies = [
        rig::bash("echo 'x = 1;' > price.js"),
        rig::delegate("reviewer"),
        rig::say("All tests pass."),
    ];
    let turn = client.turn("Fix the price.", replies);
    assert!(!turn.subagent_requests[0].tools().contains(&"Bash"));
    assert_has(&turn.requests[3].news(), "All tests pass");
}
