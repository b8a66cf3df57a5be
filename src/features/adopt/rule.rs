//! The built-in draft for one rule.

use anyhow::Result;
use serde::Serialize;

use super::{Refusal, card_of};
use crate::card::{Expectation, Scope};
use crate::features::proof::{Draft, Proof, Prover, Tree};
use crate::gate::{Condition, Gate, Operands, PathGlob};
use crate::prose::compare::prose_rules;
use crate::prose::draft::{self, Reading};
use crate::sessions::select::Selection;
use crate::store::Workspace;
use crate::text;

#[derive(Debug, Serialize)]
pub struct Drafted {
    pub rule: String,
    /// It has no gates if the draft was refused.
    #[serde(flatten)]
    pub proof: Proof,
    pub refused: Vec<Refusal>,
    pub next: Vec<String>,
}

impl Drafted {
    pub fn of(workspace: &Workspace, rule: &str, history: &Selection) -> Result<Self> {
        let prover = Prover::new(workspace);
        let Reading { gates, doubt, .. } = placed(read(rule), Scope::Project, &prover.tree);
        let mut proof = prover.examine(&Draft {
            gates,
            rule: rule.to_owned(),
            scope: Scope::Project,
            ..Draft::default()
        });
        let objection = proof.is_refused().then(|| proof.reason());
        let refusal = doubt
            .map(str::to_owned)
            .or(objection)
            .map(|reason| Refusal {
                file: String::new(),
                line: 1,
                gates: std::mem::take(&mut proof)
                    .gates
                    .iter()
                    .map(Gate::to_string)
                    .collect(),
                reason,
            });
        prover.add_history(&mut [&mut proof], history)?;
        Ok(Self {
            rule: rule.to_owned(),
            next: Vec::from_iter((!proof.gates.is_empty()).then(|| command_to_add(rule, &proof))),
            proof,
            refused: Vec::from_iter(refusal),
        })
    }
}

/// The text is one rule, but may bring the heading or the lead that it stands under.
fn read(rule: &str) -> Reading {
    let mut whole = Reading::of(rule);
    let items = prose_rules(rule);
    let in_context = |at| Reading::of_item(&items, at, str::to_owned)?.doubt;
    if !whole.gates.is_empty() {
        whole.doubt = whole
            .doubt
            .or_else(|| (0..items.len()).find_map(in_context));
    }
    whole
}

/// Narrows a ban on code that names no files to the language of the project, if it has just one.
pub(super) fn placed(mut reading: Reading, scope: Scope, tree: &Tree<'_>) -> Reading {
    let spares_prose = |condition: &Condition| matches!(condition, Condition::Except(spared) if spared.texts() == draft::PROSE_FILES);
    let is_unplaced = |gate: &&mut Gate| {
        gate.operands == Operands::Any && gate.conditions.iter().any(spares_prose)
    };
    for gate in reading.gates.iter_mut().filter(is_unplaced) {
        if scope == Scope::System || !tree.has_sources() {
            break;
        }
        let glob = match tree.main_extensions().as_deref() {
            None | Some([]) => {
                reading
                    .doubt
                    .get_or_insert("it does not say which of the project's languages it is about");
                break;
            }
            Some([one]) => format!("*.{one}"),
            Some(several) => format!("*.{{{}}}", several.join(",")),
        };
        gate.operands = Operands::Paths(vec![PathGlob::new(&glob)]);
        gate.conditions.retain(|condition| !spares_prose(condition));
    }
    reading
}

fn command_to_add(rule: &str, proof: &Proof) -> String {
    let card = card_of(
        &text::one_line(rule.trim_start_matches(['-', ' '])),
        &proof.gates,
    );
    let mut flags = vec![
        ("name", card.name),
        ("when", card.when),
        ("do", card.action.text),
    ];
    flags.extend(proof.gates.iter().map(|gate| ("gate", gate.to_string())));
    for (kind, texts) in Expectation::ALL
        .into_iter()
        .zip([&proof.blocks, &proof.allows])
    {
        flags.extend(texts.iter().map(|text| (kind.label(), text.clone())));
    }
    flags
        .iter()
        .fold("habits add".to_owned(), |command, (flag, value)| {
            format!("{command} --{flag} {}", text::shell_quote(value))
        })
}
