//! A short text that a regex matches, to show what a gate is about.

use regex_syntax::hir::{Class, Hir, HirKind};

/// The characters that stand for a class, the first that it holds.
const PREFERRED: &str = "xabcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890 é";

/// Anchors and word boundaries are passed over, so the text may fail to match.
pub fn shortest(hir: &Hir) -> String {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => member(
            &class
                .iter()
                .map(|it| (it.start(), it.end()))
                .collect::<Vec<_>>(),
        ),
        HirKind::Class(Class::Bytes(class)) => {
            let ranges = class.iter().map(|it| (it.start().into(), it.end().into()));
            member(&ranges.collect::<Vec<_>>())
        }
        HirKind::Repetition(repeated) => shortest(&repeated.sub).repeat(repeated.min as usize),
        HirKind::Capture(group) => shortest(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(shortest).collect(),
        HirKind::Alternation(choices) => choices.first().map(shortest).unwrap_or_default(),
    }
}

fn member(ranges: &[(char, char)]) -> String {
    let holds = |letter: &char| {
        ranges
            .iter()
            .any(|(from, to)| (from..=to).contains(&letter))
    };
    let first = || ranges.first().map(|(from, _)| *from);
    String::from_iter(PREFERRED.chars().find(holds).or_else(first))
}
