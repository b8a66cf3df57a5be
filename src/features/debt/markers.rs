//! Debt that announces itself on one line: a TODO, a skipped test, a silenced check.

use std::path::Path;

use super::item::{Detector, Items, Severity};
use crate::evidence::paths;
use crate::gate::{CodeLine, sidelines_tests};

const NOTES: [(&str, Severity); 4] = [
    ("TODO", Severity::Low),
    ("FIXME", Severity::Medium),
    ("HACK", Severity::Medium),
    ("XXX", Severity::Medium),
];

/// How a comment that silences a check begins. To silence types, or a whole file, is the worse.
#[rustfmt::skip]
const IN_COMMENTS: &[(&str, Severity)] = &[
    ("@ts-nocheck", Severity::High), ("mypy: ignore-errors", Severity::High),
    ("@ts-ignore", Severity::Medium), ("@ts-expect-error", Severity::Low), ("$FlowFixMe", Severity::Medium),
    ("type: ignore", Severity::Medium), ("pyright: ignore", Severity::Medium), ("ty: ignore", Severity::Medium),
    ("@phpstan-ignore", Severity::Medium), ("@psalm-suppress", Severity::Medium), ("typed: ignore", Severity::Medium),
    ("eslint-disable-", Severity::Low), ("eslint-disable", Severity::Medium), ("oxlint-disable", Severity::Low),
    ("biome-ignore", Severity::Low), ("deno-lint-ignore", Severity::Low), ("tslint:disable", Severity::Low),
    ("ruff: noqa", Severity::Medium), ("flake8: noqa", Severity::Medium), ("noqa", Severity::Low),
    ("pylint: disable", Severity::Low), ("nosec", Severity::Low), ("nolint", Severity::Low),
    ("lint:ignore", Severity::Low), ("NOLINT", Severity::Low), ("NOSONAR", Severity::Low),
    ("rubocop:disable", Severity::Low), ("rubocop:todo", Severity::Low), ("phpcs:ignore", Severity::Low),
    ("phpcs:disable", Severity::Low), ("swiftlint:disable", Severity::Low), ("ignore_for_file:", Severity::Medium),
    ("scalafix:off", Severity::Low), ("shellcheck disable", Severity::Low), ("credo:disable", Severity::Low),
];

/// How code that silences a check begins. Rust's `#[expect]` is left out: it fails once it is stale.
const IN_CODE: &[&str] = &[
    "#[allow(",
    "#![allow(",
    "@SuppressWarnings(",
    "@Suppress(",
    "@file:Suppress(",
    "@SuppressLint(",
    "@nowarn",
    "#pragma warning disable",
    "#pragma warning(disable",
    "[SuppressMessage(",
    "#pragma GCC diagnostic ignored",
    "#pragma clang diagnostic ignored",
];

/// A test that is skipped only on some platform or setup still runs.
const CONDITIONAL: [&str; 9] = [
    "cfg",
    "skipif",
    "skipIf",
    "skipUnless",
    "importorskip",
    "@DisabledOn",
    "@DisabledIf",
    "XCTSkipIf",
    "XCTSkipUnless",
];

pub fn find(path: &Path, lines: &[CodeLine], items: &mut Items) {
    // Outside a test file, `ignore: true` or `#if 0` means something else.
    let has_tests = paths::is_test(path) || path.extension().is_some_and(|it| it == "rs");
    for (index, line) in lines.iter().enumerate() {
        let shown = line.text.trim();
        if let Some((severity, note)) = note(&line.comment) {
            items.add((Detector::Todo, severity), index + 1, note, note);
        }
        if let Some(severity) = suppression(line) {
            items.add((Detector::Suppression, severity), index + 1, shown, shown);
        }
        let is_conditional = || CONDITIONAL.iter().any(|mark| line.code.contains(mark));
        if has_tests && sidelines_tests(path, &line.code) && !is_conditional() {
            // An attribute names its test only on a later line.
            let is_attribute = |code: &str| code.starts_with(['#', '@', '[']) || code.is_empty();
            let test = lines[index + 1..]
                .iter()
                .take(4)
                .find(|next| !is_attribute(&next.code));
            let test = test
                .filter(|_| is_attribute(&line.code))
                .map_or("", |test| test.text.trim());
            let whole = format!("{shown} {}", test.trim_end_matches(['{', ':', ' ']));
            items.add(
                (Detector::SkippedTest, Severity::Medium),
                index + 1,
                &whole,
                &whole,
            );
        }
    }
}

/// A marker counts where it opens a comment or has a colon, and not where prose mentions one.
fn note(comment: &str) -> Option<(Severity, &str)> {
    NOTES.iter().find_map(|(marker, severity)| {
        let (before, note) = comment.split_at(comment.find(marker)?);
        let after = &note[marker.len()..];
        let opens = !before.contains(|c: char| c.is_alphanumeric() || "`'\"".contains(c));
        let is_labelled = after.starts_with([':', '(']) && before.ends_with(' ');
        let is_word = !after.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        (is_word && (opens || is_labelled)).then_some((*severity, note))
    })
}

fn suppression(line: &CodeLine) -> Option<Severity> {
    if IN_CODE.iter().any(|start| line.code.starts_with(start)) {
        return (!line.code.contains("reason =")).then_some(Severity::Low);
    }
    let mut directives = line
        .comment
        .split('#')
        .map(|part| part.trim_start_matches(['/', '*', ' ']));
    directives.find_map(|directive| {
        let row = IN_COMMENTS
            .iter()
            .find(|(start, _)| directive.starts_with(start));
        row.filter(|_| !directive.starts_with("NOLINTEND"))
            .map(|(_, severity)| *severity)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gate::code_lines;

    fn found(file: &str, text: &str) -> Vec<String> {
        let (path, mut items) = (Path::new(file), Items::of(file));
        find(path, &code_lines(text, path), &mut items);
        items
            .found
            .iter()
            .map(|item| crate::text::name_of(item.detector))
            .collect()
    }

    #[test]
    fn markers_are_found_in_each_language() {
        for (file, text, detector) in [
            ("a.rs", "f(); // TODO handle this", "todo"),
            ("a.py", "# Slow. FIXME(x): cache", "todo"),
            ("a.c", "/*\n * HACK for old kernels\n */", "todo"),
            ("a.ts", "// @ts-ignore", "suppression"),
            ("a.ts", "/* eslint-disable */", "suppression"),
            ("a.py", "import a  # why # noqa: F401", "suppression"),
            ("a.go", "f() //nolint:errcheck", "suppression"),
            ("a.rs", "#[allow(dead_code)]", "suppression"),
            ("A.java", "@SuppressWarnings(\"unchecked\")", "suppression"),
            ("a.test.ts", "it.skip('a', () => {})", "skipped-test"),
            ("a.rs", "#[test]\n#[ignore]\nfn slow() {}", "skipped-test"),
        ] {
            assert_eq!(found(file, text), [detector], "{text}");
        }
    }

    #[test]
    fn a_mention_is_no_marker() {
        for (file, text) in [
            ("a.ts", "const s = '// TODO: x, @ts-ignore, it.skip(';"),
            (
                "a.ts",
                "// Renders the TODO list; never add @ts-ignore here",
            ),
            ("a.rs", "#[cfg_attr(miri, ignore)]\nfn slow() {}"),
            ("a.py", "TODO = 1  # XXXL and TODOS"),
            (
                "a.rs",
                "#[allow(a, reason = \"b\")]\n/// `TODO: x` is found",
            ),
        ] {
            assert_eq!(found(file, text), [""; 0], "{text}");
        }
    }
}
