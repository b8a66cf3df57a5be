//! What a command does to a card.

use std::path::Path;

use super::{draw_card, place};
use crate::card::{Scope, Status};
use crate::change::FileFate;
use crate::features::cards::{CardOperation, Note, Outcome};
use crate::rules::cards::{Summary, TrueTier};
use crate::text::{clip, flags};
use crate::view::{Line, Page, Report, Tone, proof};

const LONGEST_QUOTE: usize = 120;

impl Report for Outcome {
    /// The journal's list of paused ids says nothing that the words do not.
    fn shows_diff(file: &Path, _fate: FileFate) -> bool {
        !file.ends_with("paused.txt")
    }

    fn text(&self, page: &mut Page) {
        // A running session does not load a new card: it learns of it from this output.
        match (self.operation, &self.proof) {
            (CardOperation::Add, Some(proven)) => {
                draw_card(
                    page,
                    &Summary {
                        gates: Vec::new(),
                        blocks: Vec::new(),
                        allows: Vec::new(),
                        ..self.card.clone()
                    },
                );
                page.gap();
                page.indented(|page| proof::draw_alone(page, proven));
            }
            (CardOperation::Add | CardOperation::Edit, proven) => {
                draw_card(page, &self.card);
                page.gap();
                proof::objections(page, proven.as_ref().map_or(&[], |it| &it.objections));
            }
            _ => {}
        }
        page.gap();
        page.paragraph(self.sentences().join(" "));
        for note in &self.notes {
            if let Note::Gateable { gates } = note {
                page.gap();
                page.paragraph(
                    "A gate could enforce it. Add --enforce, or once the card is written:",
                );
                page.commands([self.id.command("enforce", &flags("gate", gates))]);
            }
        }
        page.cautions(self.warnings());
    }
}

impl Outcome {
    fn headline(&self) -> String {
        let (id, card) = (&self.id, &self.card);
        let reason = self.notes.iter().find_map(|note| match note {
            Note::ScopeChosen { reason } => Some(format!(", because {reason}")),
            _ => None,
        });
        match self.operation {
            CardOperation::Add | CardOperation::Move => format!(
                "{id} goes to {}{}.",
                place(card),
                reason.unwrap_or_default()
            ),
            CardOperation::Edit => format!("{id} stays in {}.", card.file),
            CardOperation::Pause if card.gates.is_empty() => format!("{id} is paused."),
            CardOperation::Pause => format!("{id} is paused, and its gates with it."),
            CardOperation::Resume if card.status == Status::Paused => {
                format!("{id} is still paused in {}.", card.file)
            }
            CardOperation::Resume => format!("{id} applies again."),
            CardOperation::Drop => {
                format!("{id} goes to the archive, whole. Its id is not used again.")
            }
            CardOperation::Nothing if card.status == Status::Probation => {
                format!(
                    "Nothing to change: {id} is on probation, at {}.",
                    place(card)
                )
            }
            CardOperation::Nothing => format!(
                "Nothing to change: {id} is {}, at {}.",
                card.status,
                place(card)
            ),
        }
    }

    fn sentences(&self) -> Vec<String> {
        let card = &self.card;
        let of_notes = self.notes.iter().filter_map(|note| match note {
            Note::Budget { used, cap } => Some(format!("That makes {used} of {cap}.")),
            Note::Replaces { id, name } => Some(format!("{id} ({name}) goes to the archive.")),
            Note::NewId { former } => Some(format!("It was {former}, and that id still finds it.")),
            Note::LapsesReset => {
                Some("Its check is new, so its lapses are counted afresh.".to_owned())
            }
            Note::ForSession => {
                Some("This holds for this session only, and no rules file changes.".to_owned())
            }
            _ => None,
        });
        let mut sentences: Vec<_> = std::iter::once(self.headline()).chain(of_notes).collect();
        let effect = match self.operation {
            CardOperation::Add | CardOperation::Move if card.gate_only => {
                "The agent reads it only when its gate fires."
            }
            CardOperation::Add if card.scope == Scope::Session => {
                "It lasts for this session, and comes back after compaction."
            }
            CardOperation::Add if card.tier == TrueTier::Gated => "Its gate works at once.",
            _ => return sentences,
        };
        sentences.push(effect.to_owned());
        sentences
    }

    fn warnings(&self) -> Vec<Line> {
        let of_notes = self.notes.iter().filter_map(|note| match note {
            Note::Repeats { other, text } => Some(format!(
                "{other} may already say this: \"{}\"",
                clip(text, LONGEST_QUOTE)
            )),
            Note::Conflicts { other, text } => Some(format!(
                "{other} may say the opposite: \"{}\"",
                clip(text, LONGEST_QUOTE)
            )),
            Note::NotLoaded { pattern } => Some(format!(
                "This file does not load: `claudeMdExcludes` has {pattern}."
            )),
            _ => None,
        });
        let mut warnings: Vec<Line> = of_notes.map(Line::from).collect();
        let is_placed = matches!(
            self.operation,
            CardOperation::Add | CardOperation::Edit | CardOperation::Move
        );
        if is_placed && self.card.tier == TrueTier::Unarmed && !self.card.gates.is_empty() {
            warnings.push(
                Line::from("Its gate does not run until the hook is registered: ")
                    .and(Tone::Accent, "habits install"),
            );
        }
        warnings
    }
}
