//! A model drafts, the proof refuses one draft, and the other then blocks.

use serde_json::json;

use super::rig::{Client, assert_has, bash, say};

const RULES: &str = "# Ferry\n\n- The bell is for the captain alone.\n- Leave the logbook be.\n- Start each day with `touch logbook`.\n";

fn drafts(gates: &[(usize, &str)]) -> String {
    let draft =
        |(line, gate): &(usize, &str)| json!({"file": "CLAUDE.md", "line": line, "gates": [gate]});
    json!({"drafts": gates.iter().map(draft).collect::<Vec<_>>()}).to_string()
}

fn one_good_and_one_bad() -> String {
    drafts(&[(3, "deny run touch bell"), (4, "deny run touch logbook")])
}

fn assert_bell_is_gated(client: &Client) {
    let turn = client.turn("Go.", [bash("touch bell"), bash("touch logbook")]);
    assert_has(
        &turn.requests[1].news(),
        "The bell is for the captain alone.",
    );
    assert!(!client.path("bell").exists() && client.path("logbook").exists());
}

#[test]
#[ignore = "needs the client"]
fn the_skill_has_the_model_draft_from_the_packet() {
    let client = Client::installed();
    client.write("CLAUDE.md", RULES);
    let program = client.path("~/.local/bin/habits");
    let adopt = |rest: &str| bash(&format!("{} adopt {rest}", program.display()));
    let answer = one_good_and_one_bad();
    let given = adopt(&format!("--drafts - <<'JSON'\n{answer}\nJSON"));
    let turn = client.turn("/habits adopt", [adopt("--packet"), given]);
    assert_has(&turn.requests[0].text(), "adopt --packet");
    assert_has(&turn.requests[1].news(), "3| - The bell");
    assert_has(&turn.requests[2].news(), "CLAUDE.md:5 recommends");
    // The agent's own `--apply` needs the user's approval, which nobody can give under `-p`.
    let pick = ["adopt", "--drafts", "-", "--take", "1", "--apply"];
    client.habits_with_input(&pick, answer).ok();
    assert_bell_is_gated(&client);
}

#[test]
#[ignore = "needs the client"]
fn adopt_asks_a_model_that_has_no_tools_and_tells_it_what_was_refused() {
    let mut client = Client::installed();
    client.write("CLAUDE.md", RULES);
    client.expect_no_tools();
    let replies = [say(&one_good_and_one_bad()), say(&drafts(&[]))];
    let (run, requests) = client.asked_by_habits(&["adopt", "--model", "--apply"], replies);
    run.ok().says("1 rule to adopt").says("1 draft refused");
    assert!(
        requests[0].body["tools"]
            .as_array()
            .is_none_or(Vec::is_empty)
    );
    assert_has(&requests[0].text(), "3| - The bell");
    assert_has(&requests[1].text(), "CLAUDE.md:5 recommends");
    assert_bell_is_gated(&client);
}
