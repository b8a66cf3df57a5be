//! A model's cards, checked against the transcripts and proven.

use serde_json::{Value, json};

use super::history::session;
use super::{corrected, titles, twice_corrected};
use crate::cases::Step;
use crate::client::rig::{Client, assert_has, bash};
use crate::support::Sandbox;

/// The id and the words of the packet's line that has these words.
fn cite(sandbox: &Sandbox, words: &str) -> Value {
    let packet = sandbox.json(&["learn", "--packet"]);
    let mut quotes = packet["quotes"].as_array().unwrap().iter();
    let quote = quotes.find(|it| it["text"].as_str().unwrap().contains(words));
    let id = quote.unwrap()["id"].as_str().unwrap();
    assert_has(packet["text"].as_str().unwrap(), id);
    json!({"id": id, "quote": words})
}

fn pnpm(quotes: &[Value]) -> Value {
    json!({
        "name": "Use pnpm", "when": "I am about to install a package.", "instead": "Use pnpm.", "quotes": quotes,
        "gates": ["deny run npm"], "blocks": ["npm install zod"], "allows": ["pnpm add zod"],
    })
}

fn answer(sandbox: &Sandbox, drafts: &[Value], flags: &[&str]) -> Value {
    let args = [&["learn", "--drafts", "-", "--json"], flags].concat();
    let reply = format!(
        "Here they are:\n```json\n{}\n```",
        json!({ "drafts": drafts })
    );
    sandbox.habits_with_input(&args, reply).ok().json()
}

#[test]
fn paraphrases_become_one_proven_card_that_answers_their_candidates() {
    let sandbox = twice_corrected();
    session(
        &sandbox,
        "third",
        1,
        &corrected("that lockfile is wrong for us"),
    );
    let quotes = ["we use pnpm here", "lockfile is wrong"].map(|words| cite(&sandbox, words));
    let terse = json!({"name": "Lockfiles", "when": "I finish.", "do": "Look at the lockfile.", "quotes": [quotes[1]]});
    let drafts = [pnpm(&quotes), terse];
    let preview = answer(&sandbox, &drafts, &[]);
    assert_eq!(preview["rules"][0]["evidence"].as_array().unwrap().len(), 2);
    assert_eq!(preview["rules"][1]["card"], "PRJ-02");
    assert!(!sandbox.path(".claude").exists());

    answer(&sandbox, &drafts, &["--take", "1", "--apply"]);
    let cards = sandbox.read(".claude/rules/habits.md");
    assert_has(&cards, "gate: deny run npm");
    assert_has(&cards, "allows: pnpm add zod");
    assert!(!cards.contains("Lockfiles"));
    assert_eq!(titles(&sandbox, &["--weak"]), [""; 0]);
    let again = answer(&sandbox, &[pnpm(&quotes[1..])], &[]);
    assert_has(
        again["refused"][0]["reason"].as_str().unwrap(),
        "PRJ-01 says this already",
    );
}

#[test]
fn a_draft_is_refused_for_a_quote_or_an_example_that_is_untrue() {
    let sandbox = twice_corrected();
    session(&sandbox, "third", 1, &[Step::say("never use yarn either")]);
    let real = cite(&sandbox, "we use pnpm here");
    let with = |key: &str, value: Value| {
        let mut draft = pnpm(std::slice::from_ref(&real));
        draft[key] = value;
        draft
    };
    let quoting = |words: &str| with("quotes", json!([real, {"id": real["id"], "quote": words}]));
    let cases = [
        (quoting("never use yarn either"), "is not in q"),
        (quoting("no, use pnpm"), "is not in q"),
        (quoting("use"), "too short"),
        (
            with("quotes", json!([{"id": "../x", "quote": "we use pnpm"}])),
            "no line of the packet",
        ),
        (with("quotes", json!([])), "quotes nothing"),
        (with("when", json!(" ")), "it needs"),
        (with("gates", json!(["deny sing"])), "is no gate"),
        (with("allows", json!(["npm ci"])), "npm ci"),
        (json!(7), "cannot be read"),
    ];
    let (drafts, reasons): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let report = answer(&sandbox, &drafts, &["--apply"]);
    for (at, reason) in reasons.iter().enumerate() {
        assert_has(report["refused"][at]["reason"].as_str().unwrap(), reason);
    }
    assert!(!sandbox.path(".claude").exists());
    let garbled = sandbox.habits_with_input(&["learn", "--drafts", "-"], "no JSON");
    garbled.exits(2).says("habits learn --packet");
}

#[test]
fn a_gate_that_blocks_what_the_project_recommends_is_left_off_an_accepted_card() {
    let sandbox = twice_corrected();
    sandbox.write("CLAUDE.md", "- Always run `npm test` before committing.\n");
    let id = super::first_id(&sandbox);
    let accepted = sandbox.habits(&["learn", "accept", &id, "--apply"]);
    accepted.ok().says("The drafted gate is refused");
    assert!(!sandbox.read(".claude/rules/habits.md").contains("gate:"));
}

#[test]
#[ignore = "needs the client"]
fn the_skill_turns_a_correction_into_a_card_that_blocks() {
    let client = Client::installed();
    client.turn("we use pnpm here, not npm", []);
    let drafts = json!({"drafts": [pnpm(&[cite(&client, "we use pnpm here")])]});
    let program = client.path("~/.local/bin/habits");
    let learn = |rest: &str| bash(&format!("{} learn {rest}", program.display()));
    let give = format!("--drafts - <<'JSON'\n{drafts}\nJSON");
    let turn = client.turn("/habits learn", [learn("--packet"), learn(&give)]);
    assert_has(&turn.requests[0].text(), "learn --packet");
    assert_has(&turn.requests[1].news(), "we use pnpm here");
    assert_has(&turn.requests[2].news(), "1 card to add");
    // From the agent, `--apply` waits for an approval that nobody is there to give.
    let apply = ["learn", "--drafts", "-", "--apply"];
    client.habits_with_input(&apply, drafts.to_string()).ok();
    let turn = client.turn("Install them.", [bash("touch ran; npm run nothing")]);
    assert_has(&turn.requests[1].news(), "PRJ-01");
    assert!(!client.path("ran").exists());
}
