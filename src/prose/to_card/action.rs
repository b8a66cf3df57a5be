//! What a rule says to do, and the habit that it forbids.

use super::words::{sentence, split_at_any, trim};
use crate::card::{Action, ActionKind};
use crate::english::{self, Phrase, infinitive, strip_opening};

const BANS: &str = "never|do not|you should not|you must not|i should not|i must not";
const CONTRASTS: &str =
    "not|, not|, never|, do not|and not|, and not|and do not|, and do not|instead of|rather than";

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
        let other = trim(strip_opening(other, "instead").unwrap_or(other));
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
    if let Some((good, habit)) = replacement(deed) {
        return (Some(habit), instead(good));
    }
    (
        None,
        (!deed.is_empty()).then(|| Action::new(ActionKind::Do, &sentence(deed))),
    )
}

/// "Use pnpm, not npm" as "Use pnpm" and "use npm".
fn replacement(deed: &str) -> Option<(&str, String)> {
    let tokens = english::tokens(deed);
    let verb = tokens.first().filter(|verb| verb.is("use|run|call"))?;
    let found = tokens
        .locate(CONTRASTS)
        .filter(|it| it.end < tokens.len())?;
    // In "use it if it is not there", nothing is turned down.
    if tokens[found.start].is("not") && tokens[found.start - 1].is_in(english::AUXILIARIES) {
        return None;
    }
    let good = deed[..tokens[found.start].range.start].trim_end();
    let bad = deed[tokens[found.end - 1].range.end..].trim_start();
    let bad = strip_opening(bad, "use|using|run|call").unwrap_or(bad);
    Some((good, format!("{} {bad}", verb.text)))
}

pub fn forbidden(deed: &str) -> Option<&str> {
    // "Stop and ask" and "avoid globals" name no deed that could be about to happen.
    let is_gerund = |rest: &&str| rest.split(' ').next().and_then(infinitive).is_some();
    strip_opening(deed, BANS).or_else(|| strip_opening(deed, "stop|avoid").filter(is_gerund))
}
