//! What each rung of the ladder works out, and the commands that act on it.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::incident::{self, Incident};
use crate::card::Scope;
use crate::features::enforce;
use crate::features::proof::{Proof, Prover};
use crate::prose::draft;
use crate::prose::vague::{self, Vagueness};
use crate::rules::cards::LiveCard;
use crate::sessions::backtest::Summary;
use crate::store::Workspace;
use crate::text::{self, flags, shell_quote};

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Advice {
    /// `suggestion` is a sharper trigger, where one can be worked out.
    Sharpen {
        trigger: String,
        vague: Vec<Vagueness>,
        suggestion: Option<String>,
    },
    /// A path card that was not in the context when it was needed.
    NeverLoaded { paths: Vec<String> },
    /// A path card that lapsed on files that it is not about.
    OutsideItsPaths {
        paths: Vec<String>,
        files: Vec<String>,
    },
    /// Every lapse was under one folder.
    Narrow { folder: String, cases: usize },
    /// A session card has lapsed twice, and would go with its session.
    Promote,
    /// It loads, and its lapses share no place.
    WellPlaced { can_be_gated: bool },
    Gate {
        backtest: Vec<Summary>,
        proof: Box<Proof>,
    },
    /// No gate can be drafted.
    GateOrDrop,
    Hole {
        cause: MissCause,
        backtest: Vec<Summary>,
    },
}

/// Why a card that blocks did not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MissCause {
    Paused,
    BrokenGate,
    Unarmed,
    /// The card names a hook of the user's own.
    OwnHook,
    /// The gate ran, and did not match what the agent did.
    NoMatch,
}

pub struct Advisor<'a> {
    pub workspace: &'a Workspace,
    pub card: &'a LiveCard,
    pub incident: &'a Incident,
}

/// Advice, and the commands to run.
pub type Advised = (Advice, Vec<String>);

impl Advisor<'_> {
    pub fn sharpen(&self) -> Advised {
        let vague = vague::vagueness(&self.card.when);
        let suggestion = self
            .sharper_trigger()
            .filter(|sharper| !vague.is_empty() && *sharper != self.card.when);
        let next = vec![self.card.id.command("edit", &flags("when", &suggestion))];
        (
            Advice::Sharpen {
                trigger: self.card.when.clone(),
                vague,
                suggestion,
            },
            next,
        )
    }

    /// The moment of the card's own words, or else that of the lapse.
    fn sharper_trigger(&self) -> Option<String> {
        let gates = enforce::blocking_draft(self.card);
        if !gates.is_empty() {
            return Some(draft::moment(&gates));
        }
        let named = |things: &[String]| {
            text::list(
                things.iter().take(3).map(|thing| format!("`{thing}`")),
                "or",
            )
        };
        let (commands, files) = (&self.incident.commands, &self.incident.files);
        let deed = match shared_folder(files) {
            _ if !commands.is_empty() => format!("run {}", named(commands)),
            Some(folder) => format!("edit a file under `{folder}/`"),
            None if !files.is_empty() => format!("edit {}", named(files)),
            None => return None,
        };
        Some(format!("I am about to {deed}."))
    }

    pub fn place(&self) -> Advised {
        let card = self.card;
        let up = vec![self.card.id.command("move", "--scope project")];
        let cases = self.files_by_case();
        let files = cases.concat();
        let is_outside = |file: &&String| !card.covers(&self.workspace.root().join(file));
        let outside: Vec<String> = files.iter().filter(is_outside).cloned().collect();
        let folder = shared_folder(&files)
            .filter(|_| cases.len() > 1 && cases.iter().all(|files| !files.is_empty()));
        let paths = card.paths().to_vec();
        match (card.scope, folder) {
            (Scope::Session, _) => (Advice::Promote, up),
            (Scope::Path, _) if !outside.is_empty() => (
                Advice::OutsideItsPaths {
                    paths,
                    files: outside,
                },
                up,
            ),
            (Scope::Path, _) if self.incident.loaded == Some(false) => {
                (Advice::NeverLoaded { paths }, up)
            }
            (Scope::Project | Scope::System, Some(folder)) => {
                let flags = format!("--scope path {}", flags("paths", [format!("{folder}/**")]));
                (
                    Advice::Narrow {
                        folder,
                        cases: cases.len(),
                    },
                    vec![self.card.id.command("move", &flags)],
                )
            }
            _ => {
                let proof =
                    Prover::new(self.workspace).examine(&enforce::draft_for(card, Vec::new()));
                let can_be_gated = !proof.gates.is_empty() && !proof.is_refused();
                (
                    Advice::WellPlaced { can_be_gated },
                    vec![
                        self.card
                            .id
                            .command(if can_be_gated { "enforce" } else { "edit" }, ""),
                    ],
                )
            }
        }
    }

    /// The files of each of the card's lapses, this one last.
    fn files_by_case(&self) -> Vec<Vec<String>> {
        let (filed, _) = self.card.workbook.cases();
        let cases = filed.iter().map(|filed| &filed.case).filter(|case| {
            let is_its = self.card.cases.contains(&case.id)
                || case
                    .habit
                    .as_ref()
                    .is_some_and(|id| self.card.answers_to(id));
            is_its && case.verdict != crate::card::CaseVerdict::Pass
        });
        let earlier = cases.map(|case| {
            incident::files_of_case(self.workspace, &case.what_happened, &case.evidence)
        });
        earlier.chain([self.incident.files.clone()]).collect()
    }

    pub fn escalate(&self, lapses: u32) -> Result<Advised> {
        let draft = enforce::draft_for(self.card, Vec::new());
        let proof = Prover::new(self.workspace).prove(&draft, &draft.history())?;
        let why = format!("Not kept: {}", text::count(lapses as usize, "lapse"));
        let drop = self
            .card
            .id
            .command("drop", &format!("--why {}", shell_quote(&why)));
        if proof.gates.is_empty() || proof.is_refused() {
            return Ok((Advice::GateOrDrop, vec![drop]));
        }
        let next = vec![
            self.card
                .id
                .command("enforce", &flags("gate", &proof.gates)),
            drop,
        ];
        let (backtest, proof) = (proof.backtest.clone(), Box::new(proof));
        Ok((Advice::Gate { backtest, proof }, next))
    }

    pub fn hole(&self) -> Result<Advised> {
        let card = self.card;
        let gates = enforce::own_gates(card);
        let (cause, next) = if card.is_paused() {
            (MissCause::Paused, vec![self.card.id.command("resume", "")])
        } else if gates.len() < card.gates.len() {
            (MissCause::BrokenGate, vec!["habits lint".to_owned()])
        } else if gates.is_empty() {
            (MissCause::OwnHook, vec![self.card.id.command("show", "")])
        } else if !enforce::is_armed(self.workspace, &gates) {
            (
                MissCause::Unarmed,
                vec!["habits install".to_owned(), "habits doctor".to_owned()],
            )
        } else {
            let commands = self
                .incident
                .commands
                .iter()
                .map(|command| format!("habits try {}", shell_quote(command)));
            let edits = self
                .incident
                .files
                .iter()
                .map(|file| format!("habits try --edit {}", shell_quote(file)));
            (
                MissCause::NoMatch,
                commands
                    .chain(edits)
                    .take(2)
                    .chain([self.card.id.command("edit", "")])
                    .collect(),
            )
        };
        let backtest = enforce::trial(self.workspace, card, &gates)?;
        Ok((Advice::Hole { cause, backtest }, next))
    }
}

/// The deepest folder that holds all of the files, unless that is the root.
fn shared_folder(files: &[String]) -> Option<String> {
    let (first, _) = files.first()?.rsplit_once('/')?;
    let holds_all = |folder: &&Path| files.iter().all(|file| Path::new(file).starts_with(folder));
    let shared = Path::new(first).ancestors().find(holds_all)?.to_str()?;
    (!shared.is_empty()).then(|| shared.to_owned())
}
