//! The questions that are asked at a terminal, which `script` from util-linux provides.

use crate::support::{Run, Sandbox};

fn answering(sandbox: &Sandbox, command: &str, answers: &str) -> Run {
    let mut script = sandbox.command("script");
    script.args(["-qec", command, "/dev/null"]);
    sandbox.finish(script, answers)
}

#[test]
#[ignore = "needs script"]
fn add_asks_for_what_is_missing_and_writes_only_after_a_yes() {
    let (sandbox, rules) = (Sandbox::new(), ".claude/rules/habits.md");
    let add = |last: &str| {
        let answers = format!("before committing\nread the diff\n{last}\n");
        answering(&sandbox, "habits add --scope project", &answers)
    };
    let declined = add("").exits(1).says("Nothing was written.");
    assert!(!sandbox.path(rules).exists());
    assert!(
        !declined.stdout.contains("\x1b[?25l"),
        "the cursor was hidden"
    );
    add("y").ok();
    let card = "**When** I am about to commit.\n**Do** Read the diff.\n";
    assert!(sandbox.read(rules).contains(card));
}

#[test]
#[ignore = "needs script"]
fn adopt_asks_again_until_the_pick_can_be_read() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "- Never run `yarn`.\n- Never edit `dist/`.\n");
    answering(&sandbox, "habits adopt", "7\n2\nyes\n")
        .ok()
        .says("Give numbers from 1 to 2");
    let cards = sandbox.read(".claude/habits/gates.md");
    assert!(cards.contains("edit dist/**") && !cards.contains("yarn"));
}
