//! What a rule says to do, and the habit that it forbids.

use super::grammar::infinitive;
use super::words::{after_word, sentence, split_at_any, trim};
use crate::card::{Action, ActionKind};

const PROHIBITIONS: [&str; 7] = ["never", "don't", "don’t", "dont", "do not", "stop", "avoid"];

/// The bad habit that a deed names, and what to do.
pub fn action_of(deed: &str) -> (Option<String>, Option<Action>) {
    let instead = |text: &str| Some(Action::new(ActionKind::Instead, &sentence(text)));
    if let Some(habit) = forbidden(deed) {
        let (habit, other) = split_at_any(
            habit,
            &["; ", ". ", ", use ", ", instead ", " - ", " — "],
        )
        .map_or((habit, ""), |(first, _)| {
            (
                first,
                habit[first.len()..].trim_start_matches([';', '.', ',', '-', '—', ' ']),
            )
        });
        let (first, rest) = habit.split_at(habit.find(' ').unwrap_or(habit.len()));
        let habit = infinitive(first).map_or_else(|| habit.to_owned(), |verb| verb + rest);
        let other = trim(after_word(other, "instead").unwrap_or(other));
        let other = other.strip_suffix(" instead").unwrap_or(other);
        let action = if other.is_empty() {
            Some(Action::new(ActionKind::Do, &sentence(deed)))
        } else {
            instead(other)
        };
        let moment = split_at_any(&habit, &[" without ", " before ", " unless ", " until "]);
        return (
            Some(moment.map_or(habit.as_str(), |(first, _)| first).to_owned()),
            action,
        );
    }
    if let Some((good, bad)) = split_at_any(
        deed,
        &[
            ", not ",
            " instead of ",
            " rather than ",
            ", never ",
            " not ",
        ],
    ) && let Some(verb) = good.split(' ').next().filter(|verb| {
        ["use", "run", "call"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(verb))
    }) {
        let bad = after_word(bad, "using")
            .or(after_word(bad, verb))
            .unwrap_or(bad);
        return (
            Some(format!("{} {bad}", verb.to_lowercase())),
            instead(good),
        );
    }
    (
        None,
        (!deed.is_empty()).then(|| Action::new(ActionKind::Do, &sentence(deed))),
    )
}

pub fn forbidden(deed: &str) -> Option<&str> {
    PROHIBITIONS.iter().find_map(|word| {
        let rest = after_word(deed, word)?;
        // "Stop and ask" and "avoid globals" name no deed that could be about to happen.
        let needs_gerund = matches!(*word, "stop" | "avoid");
        (!needs_gerund || infinitive(rest.split(' ').next()?).is_some()).then_some(rest)
    })
}
