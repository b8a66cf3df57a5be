//! The gates of a card that is being added or edited: drafting them, and their proof.

use std::path::Path;

use anyhow::Result;

use super::{Addition, add};
use crate::agent::claude::loading::Trigger;
use crate::card::{Card, Expectation, Scope};
use crate::failure::Failure;
use crate::features::enforce::own_gates;
use crate::features::proof::{Author, Draft, Examiner, Proof, Prover};
use crate::gate::Gate;
use crate::prose::draft;
use crate::rules::cards::LiveCard;
use crate::store::Workspace;
use crate::text::listed;

impl Addition {
    /// Drafts gates from the user's own words, and from them the moment, if the words name none.
    pub fn draft_gates(&mut self, workspace: &Workspace, words: &str) {
        let rule = with_folders_marked(words, workspace.root());
        let names_folder = rule != words;
        let of_words = || draft::gates(&rule);
        let of_card = || draft::for_card((&self.card).into());
        let drafts: [&dyn Fn() -> Vec<Gate>; 2] = if self.card.when.is_empty() || names_folder {
            [&of_words, &Vec::new]
        } else {
            [&of_card, &of_words]
        };
        let gates = drafts
            .iter()
            .map(|draft| draft())
            .find(|gates| !gates.is_empty());
        self.drafted = gates.unwrap_or_default();
        let is_moment_drafted = self.card.when.is_empty() && !self.drafted.is_empty();
        if is_moment_drafted {
            self.card.when = draft::moment(&self.drafted);
        }
        let names_files = self
            .drafted
            .iter()
            .any(|gate| !gate.operands.paths().is_empty());
        let is_unplaced = self.request.paths.is_empty() && self.request.replace.is_none();
        let is_project = workspace.env.home.as_deref() != Some(workspace.root());
        if (names_folder || is_moment_drafted && names_files) && is_unplaced && is_project {
            self.request.scope.get_or_insert(Scope::Project);
        }
    }

    /// The proof of the gates that were typed, or else of the draft. It reads past sessions, so it
    /// is made before the lock is taken.
    pub fn prove(&self, workspace: &Workspace) -> Result<Proof> {
        let mut trial = self.clone();
        let author = if self.card.gates.is_empty() {
            Author::Machine
        } else {
            Author::User
        };
        if author == Author::Machine {
            trial
                .card
                .set_gates(self.drafted.iter().map(Gate::to_string));
        }
        let gates = own_gates(&trial.card);
        let planned = add(workspace, trial)?.report.card;
        if gates.is_empty() {
            return Err(Failure::refused("no gate can be drafted from these words")
                .detail("Name a command, a file or some code in them, or write the gate yourself.")
                .next("the same command with --gate LINE")
                .into());
        }
        let draft = Draft {
            scope: planned.scope,
            trigger: (!planned.paths.is_empty())
                .then(|| Trigger::new(workspace.root(), planned.paths.clone())),
            ..Draft::for_card(&self.card, gates, author)
        };
        Prover::new(workspace).prove(&draft, &draft.history())
    }

    /// Puts proven gates on the card, with their examples.
    pub fn take(&mut self, proof: Proof) {
        if self.card.gates.is_empty() {
            self.card.set_gates(proof.gates.iter().map(Gate::to_string));
        }
        proof.put_examples_on(&mut self.card);
        self.proof = Some(proof);
    }
}

/// "No `x` in src" with `src/` in backticks, if the project has such a folder.
fn with_folders_marked(words: &str, root: &Path) -> String {
    let mut marked: Vec<String> = Vec::new();
    for word in words.split(' ') {
        let name = word.trim_end_matches(['.', ',', ';', '!']);
        let is_place = marked
            .last()
            .is_some_and(|last| listed("in under inside", last));
        let is_name = name.starts_with(char::is_alphanumeric) && !name.contains('/');
        // "In tests" means a kind of file, wherever it lies.
        let is_folder =
            is_place && is_name && !listed("test tests", name) && root.join(name).is_dir();
        marked.push(if is_folder {
            format!("`{name}/`{}", &word[name.len()..])
        } else {
            word.to_owned()
        });
    }
    marked.join(" ")
}

/// Takes off the `blocks` examples that only a gate which has gone fired on.
pub(super) fn drop_spent_examples(workspace: &Workspace, old: &LiveCard, card: &mut Card) {
    let (examiner, before, after) = (Examiner::new(workspace), own_gates(old), own_gates(card));
    let holds =
        |example: &_, gates: &[Gate]| examiner.check(example, gates, old.trigger.as_ref()).is_ok();
    card.examples.retain(|example| match example.expects {
        _ if !old.examples.contains(example) => true,
        Expectation::Allows => !after.is_empty(),
        Expectation::Blocks => holds(example, &after) || !holds(example, &before),
    });
}
