//! One file of cards for many repositories: a later `import` brings its cards up to date.

use serde_json::{Value, json};

use crate::support::Sandbox;

const TEAM: &str = "~/team/cards.md";
const CARDS: &str = "### PRJ-07 · Use pnpm
**When** I am about to run a package manager.
**Instead** Use pnpm.
<!-- habit: id=PRJ-07
     gate: deny run npm -->

### PRJ-08 · Cents
**When** I store a price.
**Do** Store whole cents.
<!-- habit: id=PRJ-08 -->
";

fn import(sandbox: &Sandbox, file: &str, text: &str, flags: &[&str]) -> Value {
    let path = sandbox.write(file, text).path(file);
    sandbox
        .habits(
            &[
                &["import", path.to_str().unwrap(), "--apply", "--json"],
                flags,
            ]
            .concat(),
        )
        .ok()
        .json()
}

fn imported() -> Sandbox {
    let sandbox = Sandbox::new();
    import(&sandbox, TEAM, CARDS, &[]);
    sandbox
}

#[test]
fn a_changed_card_keeps_its_id_and_its_lapses() {
    let sandbox = imported();
    sandbox
        .habits(&["lapse", "PRJ-01", "--what", "ran yarn", "--apply"])
        .ok();
    let changed = CARDS
        .replace("run npm", "run npm, yarn")
        .replace("· Use pnpm", "· Only pnpm");
    let report = import(&sandbox, TEAM, &changed, &[]);
    let update = json!([{"id": "PRJ-01", "name": "Only pnpm", "parts": ["name", "gates"]}]);
    assert_eq!(
        (&report["updated"], &report["added"]),
        (&update, &json!([]))
    );
    let card = sandbox.json(&["show", "PRJ-01"]);
    assert_eq!(
        (&card["gates"], &card["lapses"]),
        (&json!(["deny run npm, yarn"]), &json!(1))
    );

    let before = sandbox.read(".claude/rules/habits.md");
    import(&sandbox, TEAM, &changed, &[]);
    assert_eq!(sandbox.read(".claude/rules/habits.md"), before);
    assert!(!sandbox.habits(&["export"]).ok().stdout.contains("team"));
}

#[test]
fn an_edit_made_here_is_kept_until_the_user_says_otherwise() {
    let sandbox = imported();
    sandbox
        .habits(&["edit", "Cents", "--do", "Store whole pence.", "--apply"])
        .ok();
    assert_eq!(import(&sandbox, TEAM, CARDS, &[])["edited_here"], json!([]));

    let changed = CARDS.replace("whole cents", "integers");
    assert_eq!(
        import(&sandbox, TEAM, &changed, &[])["edited_here"][0]["id"],
        "PRJ-02"
    );
    assert_eq!(
        sandbox.json(&["show", "PRJ-02"])["action"],
        "Store whole pence."
    );
    sandbox
        .habits(&["import", sandbox.path(TEAM).to_str().unwrap()])
        .says("--only Cents --force");

    import(&sandbox, TEAM, &changed, &["--only", "Cents", "--force"]);
    assert_eq!(
        sandbox.json(&["show", "PRJ-02"])["action"],
        "Store integers."
    );
    assert_eq!(
        sandbox.json(&["board"])["cards"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn a_card_dropped_here_stays_out_and_one_withdrawn_there_stays_in() {
    let sandbox = imported();
    sandbox
        .habits(&["drop", "Use pnpm", "--why", "we use bun", "--apply"])
        .ok();
    let report = import(&sandbox, TEAM, CARDS.split("\n\n").next().unwrap(), &[]);
    assert_eq!(report["skipped"][0]["reason"], "retired");
    assert_eq!(
        report["withdrawn"],
        json!([{"id": "PRJ-02", "name": "Cents"}])
    );
    assert_eq!(sandbox.json(&["board"])["cards"][0]["name"], "Cents");
}

#[test]
fn a_card_is_followed_to_another_place_or_number_and_not_taken_for_another_files() {
    let sandbox = imported();
    let stranger =
        "### PRJ-07 · Dates\n**When** I log a time.\n**Do** Write it in UTC.\n<!-- habit: -->\n";
    assert_eq!(
        import(&sandbox, "~/other/cards.md", stranger, &[])["added"][0]["id"],
        "PRJ-03"
    );

    let renumbered = CARDS
        .replace("PRJ-08", "PRJ-09")
        .replace("PRJ-07", "PRJ-08")
        .replace("cents.", "pence.");
    assert_eq!(
        import(&sandbox, TEAM, &renumbered, &[])["updated"][0]["id"],
        "PRJ-02"
    );
    let elsewhere = import(
        &sandbox,
        "~/cards.md",
        &renumbered.replace("pence.", "yen."),
        &[],
    );
    assert_eq!(
        (&elsewhere["updated"][0]["id"], &elsewhere["added"]),
        (&json!("PRJ-02"), &json!([]))
    );
}
