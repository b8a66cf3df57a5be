//! The rules that a user already has, on cards and in prose.

use std::path::PathBuf;

use serde::Serialize;

use crate::agent::claude::loading::{Loading, Origin};
use crate::card::{Card, Scope};
use crate::prose::compare::{Meaning, ProseRule, Relation, prose_rules};
use crate::rules::cards::LiveCard;
use crate::rules::profile::Block;
use crate::store::Workspace;
use crate::text;
use crate::world::Slashed;

/// A card, or an item of prose.
#[derive(Debug, Clone, Serialize)]
pub struct Rule {
    /// `None` for prose.
    pub id: Option<String>,
    /// A card's name, or the prose with its secrets masked.
    pub text: String,
    /// As it is shown to the user.
    pub file: PathBuf,
    pub line: usize,
}

#[derive(Default)]
pub struct Rulebook {
    /// Each with the globs that it is confined to.
    rules: Vec<(Rule, Meaning, Vec<String>)>,
}

impl Rule {
    /// A card's id, or else `file:line`.
    pub fn label(&self) -> String {
        let place = || format!("{}:{}", self.file.slashed(), self.line);
        self.id.clone().unwrap_or_else(place)
    }

    pub fn of_card(workspace: &Workspace, card: &LiveCard) -> Self {
        Self {
            id: Some(card.id.to_string()),
            text: card.name.clone(),
            file: workspace.show(&card.file).into(),
            line: card.line,
        }
    }
}

impl From<&Card> for Meaning {
    fn from(card: &Card) -> Self {
        Self::of_card(&card.name, &card.when, &card.action.text)
    }
}

impl Rulebook {
    /// These cards, less those that end with a session, and the prose that the user has written.
    pub fn of<'a>(workspace: &Workspace, cards: impl IntoIterator<Item = &'a LiveCard>) -> Self {
        let mut rulebook = Self::default();
        let holds_widely = |card: &&LiveCard| {
            card.scope != Scope::Session && (card.scope != Scope::Path || !card.paths().is_empty())
        };
        for card in cards.into_iter().filter(holds_widely) {
            rulebook.add(
                Rule::of_card(workspace, card),
                Meaning::from(&card.card),
                card.paths(),
            );
        }
        let loading = Loading::at(workspace.root(), &workspace.env);
        for file in loading
            .files
            .iter()
            .filter(|file| file.origin != Origin::Memory)
        {
            for prose in own_prose(&file.text).filter(ProseRule::asks_something) {
                let words = prose.standalone();
                let rule = Rule {
                    id: None,
                    text: text::mask(&words).into_owned(),
                    file: workspace.show(&file.path).into(),
                    line: prose.line,
                };
                rulebook.add(rule, Meaning::of(&words), file.paths());
            }
        }
        rulebook
    }

    pub fn add(&mut self, rule: Rule, meaning: Meaning, paths: &[String]) {
        self.rules.push((rule, meaning, paths.to_vec()));
    }

    /// The rule that best covers a new one, or else contradicts it. `paths` are the new one's globs.
    pub fn answer(&self, new: &Meaning, paths: &[String]) -> Option<(Relation, &Rule)> {
        let applies = |own: &[String]| {
            own.is_empty() || (!paths.is_empty() && paths.iter().all(|glob| own.contains(glob)))
        };
        let related = self
            .rules
            .iter()
            .filter(|(.., own)| applies(own))
            .filter_map(|(rule, meaning, own)| {
                let likeness = meaning.covers(new);
                // A narrower rule may make an exception to a wider one.
                let is_exception =
                    likeness.relation == Relation::Opposite && own.len() != paths.len();
                (likeness.relation != Relation::Unrelated && !is_exception)
                    .then_some((likeness, rule))
            });
        let (likeness, rule) = related.min_by(|(a, _), (b, _)| {
            let is_opposite = |relation| relation == Relation::Opposite;
            is_opposite(a.relation)
                .cmp(&is_opposite(b.relation))
                .then(b.score.total_cmp(&a.score))
        })?;
        Some((likeness.relation, rule))
    }
}

/// The prose of an instruction file, less the block of facts that `profile` keeps in it.
pub fn own_prose(markdown: &str) -> impl Iterator<Item = ProseRule> + use<> {
    let facts = match Block::find(markdown) {
        Block::Present { span, .. } => span,
        _ => 0..0,
    };
    let rules = prose_rules(markdown).into_iter();
    rules.filter(move |it| !facts.contains(&it.span.start))
}
