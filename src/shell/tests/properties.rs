use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::patterns::runs;
use super::{Shop, rows, script};
use crate::shell::walk::{DEEPEST, MOST_ROUNDS, MOST_STEPS};
use crate::text::shell_quote;
use crate::world::Pick;

/// In each, `LINE` is a command line and `QUOTED` is that line as one word.
const WRAPPINGS: &[&str] = &[
    "cd web && {⏎LINE⏎}",
    "(⏎LINE⏎) 2>&1 | tail",
    "if true; then⏎LINE⏎fi",
    "for n in 1 2; do⏎LINE⏎done",
    "bash -c QUOTED",
    "sudo -u me env A=1 timeout 5 sh -ec QUOTED",
    "eval QUOTED",
    "printf %s QUOTED | bash",
    "ssh host QUOTED",
    "xargs sh -c QUOTED",
];
const QUOTINGS: &[&str] = &[
    "echo QUOTED",
    "git commit -m QUOTED",
    "grep -rn -e QUOTED .",
    "note=QUOTED; echo \"$note\" > note.txt",
    "cat > note.md <<'NOTE'⏎LINE⏎NOTE",
    "gh pr create -t a --body \"$(cat <<'NOTE'⏎LINE⏎NOTE⏎)\"",
];

fn filled(template: &str, line: &str) -> String {
    let line = line.replace('⏎', "\n");
    template
        .replace("LINE", &line)
        .replace("QUOTED", &shell_quote(&line))
}

fn firing_lines() -> Vec<&'static str> {
    // A line with a syntax error takes its wrapping down with it.
    rows(include_str!("tables/runs-npm.txt"))
        .filter(|line| !script(line).partial)
        .collect()
}

fn any_line() -> impl Strategy<Value = Vec<char>> {
    let tables = [
        include_str!("tables/runs-npm.txt"),
        include_str!("tables/edits-protected.txt"),
    ];
    select(tables.into_iter().flat_map(rows).collect::<Vec<_>>())
        .prop_map(|line| line.chars().collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::with_cases(600)
    })]

    #[test]
    fn the_reader_never_panics(
        first in any_line(),
        second in any_line(),
        cuts in (0..80_usize, 0..80_usize),
        noise in "[ -~é\u{0}\n💥]{0,4}",
    ) {
        let line: String = first.into_iter().take(cuts.0).chain(noise.chars()).chain(second.into_iter().skip(cuts.1)).collect();
        let script = script(&line);
        script.effects().for_each(|effect| drop(effect.each_file(Pick::ALL, &Shop)));
        prop_assert!(script.commands.iter().enumerate().all(|(at, it)| it.index == at));
    }

    #[test]
    fn quoting_a_command_never_makes_it_fire(line in select(firing_lines()), template in select(QUOTINGS)) {
        let text = filled(template, line);
        prop_assert!(!runs("npm", &script(&text)), "{text}");
    }

    #[test]
    fn wrapping_a_command_never_makes_it_quiet(
        line in select(firing_lines()),
        templates in prop::collection::vec(select(WRAPPINGS), 1..4),
    ) {
        // A script that the line writes on another machine cannot be read back.
        prop_assume!(!line.contains("go.sh"));
        let text = templates.iter().fold(line.to_owned(), |inner, template| filled(template, &inner));
        prop_assert!(runs("npm", &script(&text)), "{text}");
    }
}

#[test]
fn what_lies_past_a_limit_is_marked_unread() {
    for line in [
        format!("{}npm", "sudo ".repeat(DEEPEST)),
        format!("{}npm", "eval ".repeat(DEEPEST)),
        format!("{}npm{}", "$(".repeat(5000), ")".repeat(5000)),
        format!("{}npm{}", "( ".repeat(5000), " )".repeat(5000)),
        format!("{}npm", "a;".repeat(MOST_STEPS)),
        format!("for a in {}npm; do $a; done", "a ".repeat(MOST_ROUNDS)),
        format!("a=xx;{}npm", "a=$a$a;".repeat(64)),
    ] {
        let script = script(&line);
        assert!(script.partial && !runs("npm", &script), "{}", &line[..40]);
    }
}

#[test]
fn long_and_looping_lines_are_read_to_the_end() {
    for line in [
        format!("{}npm", "a && ".repeat(900)),
        format!("{}npm", "a | ".repeat(900)),
        format!("cat > f <<'E'\n{}E\nnpm", "some text\n".repeat(100_000)),
        format!("python3 -c '{}'; npm", "open((".repeat(2000)),
        "f() { f; f; }; f; npm".to_owned(),
    ] {
        assert!(runs("npm", &script(&line)), "{}", &line[..20]);
    }
}
