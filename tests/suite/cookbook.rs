//! Every recipe in the cookbook does what it says, and so does the card in the reference.

use crate::support::Sandbox;

const COOKBOOK: &str = include_str!("../../docs/cookbook.md");
const REFERENCE: &str = include_str!("../../docs/gates.md");

/// The text of the first fenced block in a language.
fn block<'a>(text: &'a str, language: &str) -> &'a str {
    let (_, rest) = text.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

fn shell(sandbox: &Sandbox, line: &str) -> crate::support::Run {
    let mut shell = sandbox.command("sh");
    shell.args(["-c", line]);
    sandbox.finish(shell, "")
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn every_recipe_gives_the_verdicts_that_it_shows() {
    let sandbox = Sandbox::new();
    shell(&sandbox, block(COOKBOOK, "sh")).ok();
    sandbox.commit_all("Start");
    let recipes: Vec<&str> = COOKBOOK.split("\n### ").skip(1).collect();
    assert!(recipes.len() >= 20);
    let mut wrong = Vec::new();
    for recipe in recipes {
        let gates: Vec<&str> = block(recipe, "text").lines().collect();
        let card = format!(
            "### PRJ-01 · A rule\n**When** I work.\n**Do** Keep it.\n<!-- habit: id=PRJ-01\n gate: {} -->\n",
            gates.join("\n gate: ")
        );
        sandbox.write(".claude/rules/habits.md", card);
        for trial in block(recipe, "sh").lines() {
            let (command, verdict) = trial.rsplit_once(" # ").unwrap();
            let answer = shell(&sandbox, &format!("{command} --json")).json();
            if answer["verdict"] != verdict || answer["broken"] != serde_json::json!([]) {
                wrong.push(format!("{trial}\n{answer}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn the_card_in_the_reference_works() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/rules/habits.md", block(REFERENCE, "markdown"));
    sandbox.habits(&["try", "yarn"]).exits(1).says("PRJ-04");
    sandbox
        .habits(&["try", "--edit", "package-lock.json"])
        .exits(1);
}
