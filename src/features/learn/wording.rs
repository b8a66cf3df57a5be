//! A candidate in the words of a card, or of an instinct.

use std::fmt::Write;

use anyhow::Result;

use super::candidate::{Candidate, Lesson};
use super::digest::Remedy;
use crate::card::{Action, ActionKind, Card, Scope};
use crate::features::proof::Proof;
use crate::gate::Gate;
use crate::prose::draft;
use crate::prose::to_card::{self, Shaped};
use crate::text;

/// So many of a correction's wordings are tried for a gate.
const MOST_TRIED: usize = 8;
const LONGEST_ERROR: usize = 100;

/// The card, with no gate on it yet, and the gates that its words stand for.
pub fn card(candidate: &Candidate) -> (Card, Vec<Gate>) {
    match &candidate.lesson {
        Lesson::Wordings(wordings) => {
            let mut drafts = wordings
                .iter()
                .take(MOST_TRIED)
                .map(|rule| (rule, draft::gates(rule)));
            let checkable = drafts.find(|(_, gates)| !gates.is_empty());
            let (rule, gates) =
                checkable.unwrap_or((wordings.first().unwrap_or(&candidate.title), Vec::new()));
            (from_rule(rule, &gates), gates)
        }
        Lesson::Fix {
            remedy: Remedy::Variant { from, to },
            error,
        } => {
            let ahead = from.strip_suffix(&format!(" {to}"));
            let (name, deed) = match ahead.or_else(|| from.strip_prefix(&format!("{to} "))) {
                Some(extra) => (
                    format!("Use {to} without {extra}"),
                    format!("Run `{to}` without `{extra}`."),
                ),
                None => (format!("Use {to}"), format!("Run `{to}`.")),
            };
            let action = Action::new(ActionKind::Instead, &deed);
            let mut card = Card::new(&name, &format!("I am about to run `{from}`."), action);
            card.why = (!error.is_empty())
                .then(|| format!("It has failed with: {}", text::clip(error, LONGEST_ERROR)));
            // No gate can tell whether the shell has been set up, or is in the right folder. And
            // `N` stands for any number.
            let gates = if to.contains("&&") || from.contains("/N/") {
                Vec::new()
            } else {
                draft::gates(&candidate.title)
            };
            (card, gates)
        }
        Lesson::Fix { .. } => (from_rule(&candidate.title, &[]), Vec::new()),
        Lesson::Routine(routine) => {
            let steps: Vec<_> = routine
                .steps
                .iter()
                .map(|step| format!("`{}`", step.text))
                .collect();
            let action = Action::new(
                ActionKind::Do,
                &format!("Take these steps in order: {}.", steps.join(", then ")),
            );
            let when = match (&routine.context.file_kind, &routine.context.after) {
                (Some(kind), _) => format!("I have finished editing {kind} files."),
                (None, Some(command)) => format!("I have run `{command}`."),
                (None, None) => format!(
                    "the task calls for {}.",
                    steps.last().map_or("them", String::as_str)
                ),
            };
            (Card::new(&candidate.title, &when, action), Vec::new())
        }
    }
}

/// The card with its proven gates and their examples.
pub fn learned(mut card: Card, proof: &Proof) -> Card {
    if !proof.is_refused() {
        card.set_gates(proof.gates.iter().map(ToString::to_string));
        proof.put_examples_on(&mut card);
    }
    card.source = Some("learned".to_owned());
    card
}

fn from_rule(rule: &str, gates: &[Gate]) -> Card {
    let mut shaped = to_card::shape(rule);
    shaped.when.get_or_insert_with(|| match gates {
        [] => "I work on any task.".to_owned(),
        _ => draft::moment(gates),
    });
    (shaped.action).get_or_insert_with(|| Action::new(ActionKind::Do, rule));
    shaped.name.get_or_insert_with(|| Shaped::name_for(rule));
    shaped.into()
}

/// `when I am about to run npm`.
pub fn trigger(card: &Card) -> String {
    format!("when {}", card.when.trim_end_matches('.'))
}

/// The candidates as the instincts of continuous-improvement, which `import` reads.
pub fn instincts(candidates: &[Candidate]) -> Result<String> {
    let mut yaml = String::new();
    for candidate in candidates {
        let (card, _) = card(candidate);
        let name = text::slug(&card.name);
        let scope = if candidate.scope == Scope::System {
            "global"
        } else {
            "project"
        };
        // A JSON string is a YAML one too.
        let id = serde_json::to_string(if name.is_empty() {
            &candidate.id
        } else {
            &name
        })?;
        let trigger = serde_json::to_string(&trigger(&card))?;
        let domain = match candidate.lesson {
            Lesson::Wordings(_) => "preference",
            Lesson::Fix { .. } => "tooling",
            Lesson::Routine(_) => "workflow",
        };
        let (confidence, action) = (candidate.confidence, &card.action.text);
        writeln!(
            yaml,
            "---\nid: {id}\ntrigger: {trigger}\nconfidence: {confidence:.2}\ndomain: {domain}\nscope: {scope}\n\
             source: habits\n---\n\n{action}\n"
        )?;
    }
    Ok(yaml)
}
