//! A card or a line of prose, as one kind of thing that can be compared and ranked.

use std::path::Path;

use super::{Subject, drop_command};
use crate::agent::claude::loading::{InstructionFile, Origin, Trigger};
use crate::card::Scope;
use crate::prose::compare::{Meaning, ProseRule, Quantity, can_both_hold};
use crate::rules::cards::LiveCard;
use crate::rules::existing::own_prose;
use crate::text::{self, shell_quote};
use crate::world::Slashed;

/// A card, or an instruction in prose.
pub struct ReviewedRule<'a> {
    form: Form<'a>,
    pub file: &'a Path,
    pub line: usize,
    /// It tells the agent how to behave, and is no fact or label.
    pub is_order: bool,
    pub scope: Scope,
    pub trigger: Option<&'a Trigger>,
}

enum Form<'a> {
    Card(&'a LiveCard),
    Prose(ProseRule),
}

/// The greater wins a conflict.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub is_enforced: bool,
    pub narrowness: Scope,
    is_prose: bool,
}

impl<'a> ReviewedRule<'a> {
    pub fn of_card(card: &'a LiveCard) -> Self {
        Self {
            is_order: true,
            form: Form::Card(card),
            file: &card.file,
            line: card.line,
            scope: card.scope,
            trigger: card.trigger.as_ref(),
        }
    }

    /// Every line of its prose, whether or not that gives an order.
    pub fn all_in(file: &'a InstructionFile) -> impl Iterator<Item = Self> {
        let scope = match file.origin {
            _ if file.trigger.is_some() => Scope::Path,
            Origin::User => Scope::System,
            _ => Scope::Project,
        };
        own_prose(&file.text).map(move |prose| Self {
            file: &file.path,
            line: prose.line,
            is_order: prose.is_standing_order(&file.text),
            form: Form::Prose(prose),
            scope,
            trigger: file.trigger.as_ref(),
        })
    }

    pub fn card(&self) -> Option<&'a LiveCard> {
        match self.form {
            Form::Card(card) => Some(card),
            Form::Prose(_) => None,
        }
    }

    pub fn meaning(&self) -> Meaning {
        match &self.form {
            Form::Card(card) => Meaning::from(&card.card),
            Form::Prose(prose) => Meaning::of(&prose.standalone()),
        }
    }

    pub fn quantity(&self) -> Option<Quantity> {
        match &self.form {
            Form::Card(card) => Quantity::of(&card.action.text, &card.when),
            Form::Prose(prose) if prose.is_row => None,
            Form::Prose(prose) => {
                Quantity::of(&prose.text, &format!("{} {}", prose.heading, prose.lead))
            }
        }
    }

    /// Whether two lines of prose that look opposite are not.
    pub fn agrees_with(&self, other: &Self) -> bool {
        matches!((&self.form, &other.form), (Form::Prose(own), Form::Prose(other))
            if can_both_hold(&own.standalone(), &other.standalone()))
    }

    /// Whether it may lean on its heading for its subject, as "Use descriptive names" does.
    pub fn is_terse(&self) -> bool {
        matches!(&self.form, Form::Prose(prose) if prose.text.split(' ').count() < 4 && !prose.text.contains('`'))
    }

    pub fn is_gated(&self) -> bool {
        self.card().is_some_and(|card| !card.gates.is_empty())
    }

    /// Whether the two are surely in the context together.
    pub fn meets(&self, other: &Self) -> bool {
        self.trigger
            .zip(other.trigger)
            .is_none_or(|(ours, theirs)| {
                let share_a_glob = ours
                    .globs()
                    .iter()
                    .any(|glob| theirs.globs().contains(glob));
                ours.base() == theirs.base() && (share_a_glob || ours.globs() == theirs.globs())
            })
    }

    pub fn rank(&self) -> Rank {
        Rank {
            is_enforced: self.card().is_some_and(|card| card.is_enforced()),
            narrowness: self.scope,
            is_prose: self.card().is_none(),
        }
    }

    pub fn name(&self, if_prose: &str) -> String {
        self.card()
            .map_or(if_prose, |card| card.id.as_str())
            .to_owned()
    }

    pub fn quoted(&self, subject: &Subject) -> String {
        let words = match &self.form {
            Form::Card(card) => card.action.text.clone(),
            Form::Prose(prose) => prose.standalone(),
        };
        format!(
            "{} says \"{}\"",
            subject.place(self.file, self.line),
            text::clip(&text::mask(&words), 120)
        )
    }

    pub fn removal(&self, subject: &Subject, why: &str) -> String {
        if let Some(card) = self.card() {
            return drop_command(card, why);
        }
        let file = self
            .file
            .strip_prefix(&subject.workspace.env.cwd)
            .unwrap_or(self.file);
        format!("$EDITOR +{} {}", self.line, shell_quote(&file.slashed()))
    }
}
