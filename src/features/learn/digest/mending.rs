//! Follows each failed command until something makes it work.

use serde::{Deserialize, Serialize};

use super::command::{CommandStep, Role};
use super::{FailedCommand, Remedy, errors, variant};

/// A failure that is not fixed within so many calls is given up.
const PATIENCE: usize = 30;
/// Another form of a command counts as its fix only among the next few that do any work.
const VARIANT_REACH: usize = 3;
/// A longer command is too particular to help a second time.
const LONGEST_PREPARATION: usize = 70;
const MOST_OPEN: usize = 8;
const MOST_EDITED_FILES: usize = 5;

#[derive(Default, Serialize, Deserialize)]
pub struct OpenFailures(Vec<OpenFailure>);

/// A failure that waits for its fix, and what has been done since.
#[derive(Serialize, Deserialize)]
struct OpenFailure {
    /// Its place among the digest's failures.
    index: usize,
    call: usize,
    steps: Vec<CommandStep>,
    edited: Vec<String>,
    ran: Vec<CommandStep>,
}

impl OpenFailures {
    pub fn give_up_old(&mut self, calls: usize) {
        self.0.retain(|failure| calls - failure.call <= PATIENCE);
    }

    pub fn note_failure(&mut self, index: usize, call: usize, steps: Vec<CommandStep>) {
        // What was tried since the last time did not fix it.
        self.0
            .retain(|failure| !is_same_work(&failure.steps, &steps));
        if self.0.len() == MOST_OPEN {
            self.0.remove(0);
        }
        self.0.push(OpenFailure {
            index,
            call,
            steps,
            edited: Vec::new(),
            ran: Vec::new(),
        });
    }

    pub fn note_edit(&mut self, file: &str) {
        for OpenFailure { edited, .. } in &mut self.0 {
            if edited.len() < MOST_EDITED_FILES && !edited.iter().any(|known| known == file) {
                edited.push(file.to_owned());
            }
        }
    }

    /// The places of the failures that these steps have fixed, each with its remedy.
    pub fn note_success(
        &mut self,
        line: &str,
        steps: &[CommandStep],
        failures: &[FailedCommand],
    ) -> Vec<(usize, Remedy)> {
        let mut mended = Vec::new();
        self.0.retain_mut(|failure| {
            let Some(failed) = failures.get(failure.index) else {
                return false;
            };
            let remedy = match failed.error.first() {
                Some(error) if errors::is_unquoted(error) => {
                    variant::quoting(&failed.command, line)
                }
                _ => failure.remedy(steps, failed),
            };
            let is_settled = remedy.is_some() || is_same_work(&failure.steps, steps);
            mended.extend(remedy.map(|remedy| (failure.index, remedy)));
            let work = steps.iter().filter(|step| step.role != Role::Aside);
            failure.ran.extend(work.cloned());
            !is_settled
        });
        mended
    }
}

impl OpenFailure {
    fn remedy(&self, steps: &[CommandStep], failed: &FailedCommand) -> Option<Remedy> {
        let misuse = failed.error.first().filter(|_| failed.is_misuse);
        let is_near =
            self.ran.len() < VARIANT_REACH && (failed.is_misuse || self.edited.is_empty());
        let variant =
            is_near.then(|| variant::between(&self.steps, steps, misuse.map(String::as_str)));
        let argument = || variant::other_argument(&self.steps, steps, failed.error.first()?);
        if let Some(variant) = variant.and_then(|variant| variant.or_else(argument)) {
            return Some(variant);
        }
        if !is_same_work(&self.steps, steps) {
            return None;
        }
        if !self.edited.is_empty() {
            return Some(Remedy::Edits(self.edited.clone()));
        }
        let culprit = self.steps.iter().rfind(|step| step.role == Role::Work)?;
        let is_new = |step: &&CommandStep| {
            step.role != Role::Aside && !self.steps.iter().any(|old| old.is_same(step))
        };
        let ahead = steps
            .iter()
            .take_while(|step| !step.is_same(culprit))
            .filter(is_new);
        let between = self.ran.iter().chain(ahead);
        let may_help = |step: &&CommandStep| !step.only_checks && step.name != "git add";
        let between: Vec<String> = between
            .filter(may_help)
            .map(CommandStep::lasting_text)
            .collect();
        let first = between.join(" && ");
        // To stash is to try the command without one's changes, which fixes nothing.
        let is_trial = first.contains("git stash") && !culprit.name.starts_with("git");
        if is_trial || first.len() > LONGEST_PREPARATION {
            return None;
        }
        // With more than two, nothing tells which of them helped.
        (1..=2)
            .contains(&between.len())
            .then(|| Remedy::Preparation {
                name: culprit.name.clone(),
                first,
            })
    }
}

/// Whether a later line does again all the work of an earlier one.
fn is_same_work(earlier: &[CommandStep], later: &[CommandStep]) -> bool {
    let mut work = earlier
        .iter()
        .filter(|step| step.role == Role::Work)
        .peekable();
    work.peek().is_some() && work.all(|old| later.iter().any(|new| new.is_same(old)))
}
