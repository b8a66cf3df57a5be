//! The plugin, installed from this repository as its marketplace.

use super::rig::{Client, assert_has, card, delegate, say};
use crate::support::BINARY;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "needs Claude Code"]
fn the_marketplace_and_its_plugin_validate() {
    for folder in [REPOSITORY, &format!("{REPOSITORY}/templates")] {
        Client::bare()
            .claude(&["plugin", "validate", "--strict", folder], "")
            .ok();
    }
}

#[test]
#[ignore = "needs Claude Code"]
fn the_plugin_offers_the_command_and_the_agents_and_no_hook() {
    let mut client = Client::bare();
    client.write(".claude/habits/gates.md", card("deny run npm"));
    client
        .claude(&["plugin", "marketplace", "add", REPOSITORY], "")
        .ok();
    client
        .claude(&["plugin", "install", "habits@habits"], "")
        .ok();
    client.habits(&["context"]).says("habits:habit-judge");
    let with_tools = std::mem::take(&mut client.args);

    let without_binary = client.turn("/habits", [say("Install it.")]).requests[0].text();
    assert_has(&without_binary, "habits: command not found");
    assert_has(&without_binary, "./install.sh --apply");

    client.put_on_path(std::path::Path::new(BINARY).parent().unwrap());
    let turn = client.turn("/habits", [say("All tests pass.")]);
    assert_has(&turn.requests[0].text(), "House rule");
    assert_eq!(turn.requests.len(), 1, "a gate was switched on unasked");

    client.args = with_tools;
    let turn = client.turn("Go.", [delegate("habits:habit-judge")]);
    assert_has(&turn.subagent_requests[0].text(), "You judge a session");
}
