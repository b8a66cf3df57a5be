//! Cards that a model has worded from the packet. Nothing in them is trusted: each quote must be in
//! its transcript, and each gate must pass the proof.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::candidate::{Candidate, Evidence};
use super::packet::{self, Quote};
use super::survey::Survey;
use super::{decisions, wording};
use crate::card::{Card, Scope};
use crate::change::Plan;
use crate::features::adopt::{Drafts, GivenCard, Picks, quoted};
use crate::features::enforce;
use crate::features::proof::{Author, Draft, Proof, Prover};
use crate::gate::RegexBudget;
use crate::prose::compare::{Meaning, Relation};
use crate::rules::cards::Cards;
use crate::rules::existing::Rulebook;
use crate::rules::placement::{Placement, Planner};
use crate::sessions::select::Selection;
use crate::store::Workspace;
use crate::text;
use crate::world::Slashed;

pub const FORM: &str = r#"{"drafts": [{"name", "when", "do", "quotes": [{"id", "quote"}]}]}"#;
/// Fewer characters than this can be found anywhere.
const SHORTEST_QUOTE: usize = 6;

#[derive(Debug, Deserialize)]
struct Given {
    quotes: Vec<Citation>,
    #[serde(flatten)]
    card: GivenCard,
}

#[derive(Debug, Deserialize)]
struct Citation {
    id: String,
    quote: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Learned {
    pub rules: Vec<LearnedRule>,
    pub refused: Vec<Refusal>,
    pub armed: bool,
}

#[derive(Debug, Serialize)]
pub struct LearnedRule {
    /// Counted from 1: what `--take` and `--skip` name.
    pub number: usize,
    pub name: String,
    pub when: String,
    pub action: String,
    pub scope: Scope,
    /// The whole of each line that it quotes.
    pub evidence: Vec<Evidence>,
    #[serde(flatten)]
    pub proof: Proof,
    /// The id of its card. `None` if it was not taken, or has no room.
    pub card: Option<String>,
    pub no_room: bool,
    #[serde(skip)]
    words: Card,
    /// The candidates that it answers.
    #[serde(skip)]
    merged: Vec<Candidate>,
}

#[derive(Debug, Serialize)]
pub struct Refusal {
    /// Its place in the answer, counted from 1.
    pub draft: usize,
    pub name: String,
    pub reason: String,
}

struct Checker<'a> {
    survey: &'a Survey,
    quotes: Vec<Quote>,
    rulebook: Rulebook,
    prover: Prover<'a>,
    budget: RegexBudget,
}

impl Learned {
    pub fn of(
        workspace: &Workspace,
        survey: &Survey,
        drafts: &Drafts,
        history: &Selection,
    ) -> Result<Self> {
        let mut checker = Checker {
            survey,
            quotes: packet::quotes(survey),
            rulebook: Rulebook::of(workspace, Cards::load(workspace).iter()),
            prover: Prover::new(workspace),
            budget: RegexBudget::default(),
        };
        let mut learned = Self::default();
        for (at, draft) in drafts.drafts.iter().enumerate() {
            match checker.check(draft, &learned.rules) {
                Ok(rule) => {
                    checker.prover.count_on(&rule.proof, &rule.name);
                    learned.rules.push(rule);
                }
                Err(reason) => learned.refused.push(Refusal {
                    draft: at + 1,
                    name: quoted(draft["name"].as_str().unwrap_or_default()),
                    reason,
                }),
            }
        }
        let mut proofs: Vec<_> = learned
            .rules
            .iter_mut()
            .map(|rule| &mut rule.proof)
            .collect();
        checker.prover.add_history(&mut proofs, history)?;
        Ok(learned)
    }

    pub fn plan(mut self, workspace: &Workspace, picks: &Picks) -> Result<Plan<Self>> {
        picks.check(self.rules.len())?;
        let (mut planner, mut gates) = (Planner::new(workspace), Vec::new());
        for rule in self.rules.iter_mut().filter(|rule| picks.has(rule.number)) {
            let placement = Placement::at(rule.scope);
            rule.no_room = planner.room(&placement)? == 0;
            if rule.no_room {
                continue;
            }
            let card = wording::learned(rule.words.clone(), &rule.proof);
            let id = planner.add(card, &placement)?.id.to_string();
            for candidate in &rule.merged {
                decisions::record(workspace, &mut planner.change, candidate, Some(&id))?;
            }
            gates.extend_from_slice(&rule.proof.gates);
            rule.card = Some(id);
        }
        self.armed = enforce::is_armed(workspace, &gates);
        let taken = self.rules.iter().filter(|rule| rule.card.is_some()).count();
        Ok(planner.finish(format!("learn {}", text::count(taken, "rule")), self))
    }

    /// The ids of the candidates that the picked rules answer.
    pub fn answered(&self, picks: &Picks) -> Vec<String> {
        let picked = self.rules.iter().filter(|rule| picks.has(rule.number));
        picked
            .flat_map(|rule| &rule.merged)
            .map(|it| it.id.clone())
            .collect()
    }
}

impl Checker<'_> {
    /// The error is why the draft is refused.
    fn check(&self, draft: &Value, earlier: &[LearnedRule]) -> Result<LearnedRule, String> {
        let given = Given::deserialize(draft)
            .map_err(|error| format!("it cannot be read: {}", quoted(&error.to_string())))?;
        let mut cited = given
            .quotes
            .iter()
            .map(|it| self.source_of(it))
            .collect::<Result<Vec<_>, _>>()?;
        cited.sort_by_key(|quote| (std::cmp::Reverse(quote.evidence.time), &quote.id));
        cited.dedup_by_key(|quote| quote.id.clone());
        if cited.is_empty() {
            return Err("it quotes nothing".to_owned());
        }
        let (wording, gates) = (given.card.wording()?, given.card.gates(&self.budget)?);
        let (Some(name), Some(_), Some(action)) = (&wording.name, &wording.when, &wording.action)
        else {
            return Err("it needs `name`, `when`, and `do` or `instead`".to_owned());
        };
        let mut words = Card::new(name, "", action.clone());
        wording
            .put_on(&mut words)
            .map_err(|error| error.to_string())?;
        self.require_new(&words, gates.is_empty(), earlier)?;
        let projects: BTreeSet<_> = cited.iter().map(|quote| &quote.evidence.project).collect();
        let scope = if projects.len() > 1 {
            Scope::System
        } else {
            Scope::Project
        };
        let proof = self.prover.examine(&Draft {
            scope,
            ..Draft::for_card(&words, gates, Author::Machine)
        });
        if proof.is_refused() {
            return Err(proof.reason());
        }
        let ids: BTreeSet<_> = cited
            .iter()
            .filter_map(|quote| quote.candidate.as_ref())
            .collect();
        Ok(LearnedRule {
            number: earlier.len() + 1,
            name: words.name.clone(),
            when: words.when.clone(),
            action: words.action.text.clone(),
            scope,
            evidence: cited.iter().map(|quote| quote.evidence.clone()).collect(),
            proof,
            card: None,
            no_room: false,
            words,
            merged: ids
                .iter()
                .filter_map(|id| self.survey.find(id).ok())
                .collect(),
        })
    }

    /// A quote is sought only in the line that it cites. The transcript goes on to hold the answer
    /// itself, made-up quotes and all.
    fn source_of(&self, citation: &Citation) -> Result<&Quote, String> {
        let (id, shown) = (quoted(&citation.id), quoted(&citation.quote));
        let words = text::one_line(&citation.quote).replace('’', "'");
        let mut named = self.quotes.iter().filter(|quote| quote.id == id).peekable();
        if named.peek().is_none() {
            return Err(format!("no line of the packet has the id `{id}`"));
        }
        let quote = named.find(|quote| quote.evidence.text.contains(&words));
        let quote = quote.ok_or_else(|| format!("\"{shown}\" is not in {id}"))?;
        if words.chars().count() < SHORTEST_QUOTE && words != quote.evidence.text {
            return Err(format!("\"{shown}\" is too short to check"));
        }
        Ok(quote)
    }

    /// Prose that says the same is no reason to refuse a gate for it.
    fn require_new(
        &self,
        card: &Card,
        is_ungated: bool,
        earlier: &[LearnedRule],
    ) -> Result<(), String> {
        let meaning = Meaning::from(card);
        let is_same = |rule: &&LearnedRule| {
            Meaning::from(&rule.words).compare(&meaning).relation == Relation::Same
        };
        if let Some(rule) = earlier.iter().find(is_same) {
            return Err(format!("the draft \"{}\" says this already", rule.name));
        }
        match self.rulebook.answer(&meaning, &[]) {
            Some((Relation::Same, rule)) if is_ungated || rule.id.is_some() => {
                let place = || format!("{}:{}", rule.file.slashed(), rule.line);
                Err(format!(
                    "the rule {} says this already",
                    rule.id.clone().unwrap_or_else(place)
                ))
            }
            _ => Ok(()),
        }
    }
}
