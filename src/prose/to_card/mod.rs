//! Shapes a loose sentence into a card's parts, as far as its own words allow.
//!
//! `add`, `import` and `learn` call this.

mod action;
mod moment;
mod words;

use crate::card::{Action, ActionKind, Card};
use crate::english::strip_opening;
use crate::text::{end_sentence, one_line};
use action::action_of;
use moment::{moment_alone, moment_first, moment_last};
use words::{SMALL_WORDS, capital, first_person, sentence, split_at_any, trim};

const NAME_WORDS: usize = 5;

const POLITENESS: &str =
    "please|always|then|you should|you must|i should|i must|make sure to|remember to";

/// The parts that the text gave.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shaped {
    pub name: Option<String>,
    pub when: Option<String>,
    pub action: Option<Action>,
    pub why: Option<String>,
}

/// A part that is missing is left empty.
impl From<Shaped> for Card {
    fn from(shaped: Shaped) -> Self {
        let [name, when] = [shaped.name, shaped.when].map(Option::unwrap_or_default);
        let mut card = Self::new(&name, &when, shaped.action.unwrap_or_default());
        card.why = shaped.why;
        card
    }
}

pub fn shape(text: &str) -> Shaped {
    let text = one_line(text);
    let (rule, why) =
        split_at_any(&text, &[" because ", " since ", " so that "]).unwrap_or((&text, ""));
    let rule = trim(less_politeness(rule));
    let (when, deed) = moment_first(rule).or_else(|| moment_last(rule)).unzip();
    let deed = trim(less_politeness(deed.unwrap_or(rule)));
    let (habit, action) = action_of(deed);
    let when =
        when.or_else(|| habit.map(|habit| format!("I am about to {}", first_person(&habit))));
    // One word, such as "ask", is no name without its moment.
    let is_bare = !deed.is_empty() && !deed.contains(' ') && rule.starts_with(deed);
    Shaped {
        name: Some(Shaped::name_for(if is_bare { rule } else { deed }))
            .filter(|name| !name.is_empty()),
        when: when.map(|when| end_sentence(&when)),
        action,
        why: (!why.is_empty()).then(|| sentence(why)),
    }
}

impl Shaped {
    /// A moment that is given alone, such as "before committing", as a card says it.
    pub fn when_for(words: &str) -> String {
        end_sentence(&moment_alone(words))
    }

    /// An action that is given alone, as a sentence.
    pub fn action_for(words: &str) -> Action {
        Action::new(ActionKind::Do, &sentence(words))
    }

    /// A short name made of an action's first words.
    pub fn name_for(action: &str) -> String {
        let clause = split_at_any(action, &[", ", "; ", ". ", " instead of ", " rather than "]);
        let words = trim(clause.map_or(action, |(first, _)| first)).split_whitespace();
        let mut words: Vec<_> = words.collect();
        if words.len() > NAME_WORDS {
            words.retain(|word| !matches!(*word, "the" | "a" | "an"));
            words.truncate(NAME_WORDS);
            while words.len() > 1 && words.last().is_some_and(|word| SMALL_WORDS.contains(word)) {
                words.pop();
            }
        }
        let name = capital(&words.join(" "));
        if name.matches('`').count() % 2 == 1 {
            name.replace('`', "")
        } else {
            name
        }
    }
}

fn less_politeness(mut text: &str) -> &str {
    while let Some(rest) = strip_opening(text, POLITENESS)
        && strip_opening(rest, "not").is_none()
    {
        text = rest;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_that_is_given_alone_becomes_a_sentence() {
        for (words, when) in [
            ("before committing", "I am about to commit."),
            ("when you edit SQL", "I edit SQL."),
            ("I am about to push.", "I am about to push."),
            ("writing a test", "I am writing a test."),
        ] {
            assert_eq!(Shaped::when_for(words), when);
        }
        assert_eq!(Shaped::action_for("run the tests").text, "Run the tests.");
    }

    #[test]
    fn loose_text_is_shaped_as_far_as_it_goes() {
        let shaped = |text| {
            let Shaped {
                name,
                when,
                action,
                why,
            } = shape(text);
            let action = action.map(|action| format!("{} {}", action.kind, action.text));
            [name, when, action, why]
                .map(Option::unwrap_or_default)
                .join(" | ")
        };
        for (text, parts) in [
            (
                "when I finish, run the tests",
                "Run the tests | I finish. | Do Run the tests. | ",
            ),
            (
                "review diffs before committing",
                "Review diffs | I am about to commit. | Do Review diffs. | ",
            ),
            (
                "Before you push, always rebase because CI is slow.",
                "Rebase | I am about to push. | Do Rebase. | CI is slow.",
            ),
            (
                "use pnpm, not npm",
                "Use pnpm | I am about to use npm. | Instead Use pnpm. | ",
            ),
            (
                "use pnpm, don't use npm",
                "Use pnpm | I am about to use npm. | Instead Use pnpm. | ",
            ),
            (
                "never edit dist/; rebuild it instead",
                "Never edit dist/ | I am about to edit dist/. | Instead Rebuild it. | ",
            ),
            (
                "don't touch the (old) migrations",
                "Don't touch the (old) migrations | I am about to touch the (old) migrations. | Do Don't touch the (old) migrations. | ",
            ),
            (
                "if you are unsure then stop and ask",
                "Stop and ask | I am unsure. | Do Stop and ask. | ",
            ),
            (
                "when writing SQL use parameters",
                "Use parameters | I am writing SQL. | Do Use parameters. | ",
            ),
            (
                "when you run a script say why",
                "Say why | I run a script. | Do Say why. | ",
            ),
            (
                "ask before deleting files",
                "Ask before deleting files | I am about to delete files. | Do Ask. | ",
            ),
            ("be careful", "Be careful |  | Do Be careful. | "),
            ("when a test fails", " | a test fails. |  | "),
        ] {
            assert_eq!(shaped(text), parts);
        }
    }
}
