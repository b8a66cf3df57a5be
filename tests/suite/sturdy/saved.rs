//! Files as people really save them.

use super::project;

#[test]
fn the_board_names_a_config_that_it_cannot_use() {
    let sandbox = project();
    sandbox.write(
        ".claude/habits/config.yaml",
        "```yaml\nbudgets: {project: 7}\n```\n",
    );
    sandbox
        .habits(&["board"])
        .ok()
        .says("config.yaml:1: it is not valid YAML");
}

#[test]
fn a_case_pasted_with_no_break_spaces_keeps_its_date_out_of_its_title() {
    let sandbox = project();
    let case = "#\u{a0}2026-07-14\u{a0}Slipped\n\n<!-- case: habit=PRJ-01 -->\n";
    sandbox.write(".claude/habits/cases/2026-07-14-slipped.md", case);
    assert_eq!(sandbox.json(&["cases"])["cases"][0]["title"], "Slipped");
}

#[test]
fn the_board_names_a_settings_file_that_the_client_ignores() {
    let sandbox = project();
    sandbox.write(".claude/settings.json", "{\"hooks\": {},}");
    let board = sandbox.habits(&["board"]).ok();
    board.says("settings.json:1: Claude Code ignores");
}

#[test]
fn lint_reads_lone_carriage_returns_and_accents_saved_apart() {
    let sandbox = project();
    sandbox.write("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    sandbox.write(
        "CLAUDE.md",
        "# Shop\r\rNo\u{308}rd: `npm run tset`\r\r@gone.md\r",
    );
    let lint = sandbox.habits(&["lint"]).says("CLAUDE.md:3").says("`tset`");
    lint.says("CLAUDE.md:5").says("`@gone.md`");
}
