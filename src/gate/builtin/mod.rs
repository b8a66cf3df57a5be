//! The built-in actions: moments that need more than a pattern.

mod checks;
mod code;
mod debris;
mod definitions;
mod destructive;
mod grounding;
mod leftovers;
mod skipped_hooks;
mod task;
mod test_syntax;
mod weakened_test;

pub use code::{CodeLine, lines as code_lines};
pub use test_syntax::sidelines_tests;

use std::path::PathBuf;

use super::evaluate::Evaluation;
use super::file_change::{self, FileChange};
use super::occurrence::{Occurrence, Presence};
use super::wording::quoted;
use super::{Builtin, Moment};
use crate::evidence::{FileEffect, ParsedCall, Session};
use crate::shell::{Effect, EffectKind, Matched, Reach};
use crate::text::mask;

/// A command that a built-in about shell lines has found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Hit {
    /// Its place in the script.
    pub command: usize,
    /// The files at stake, by which a gate's operands narrow it.
    pub paths: Vec<PathBuf>,
    /// A clause that follows the command: "would discard the changes in a.rs".
    pub what: String,
    /// If not, the gate does not fire, and an audit counts it as unknown.
    pub certain: bool,
    /// A fuller record of the session might clear it.
    pub rests_on_absence: bool,
}

pub fn occurrences<'a>(builtin: Builtin, evaluation: &Evaluation<'a, '_>) -> Vec<Occurrence<'a>> {
    let context = evaluation.context;
    match (builtin, evaluation.moment) {
        (Builtin::UnverifiedClaim, Moment::Stop(message)) => {
            checks::unverified_claims(evaluation, message)
        }
        (Builtin::UnreportedFailure, Moment::Stop(message)) => {
            checks::unreported_failure(evaluation, message)
        }
        (Builtin::Leftovers, Moment::Stop(message)) => {
            evaluation.in_session(|session| leftovers::find(evaluation, message, session))
        }
        (Builtin::Destructive, Moment::Call(parsed)) => {
            evaluation.of_hits(parsed, destructive::find(&parsed.script, context))
        }
        (Builtin::SkippedHooks, Moment::Call(parsed)) => {
            evaluation.of_hits(parsed, skipped_hooks::find(&parsed.script, context))
        }
        (Builtin::UnreadEdit, Moment::Call(parsed)) => grounding::unread_edits(evaluation, parsed),
        (Builtin::UngroundedEdit, Moment::Call(parsed)) => {
            grounding::ungrounded_edits(evaluation, parsed)
        }
        (Builtin::RepeatedFailure, Moment::Call(parsed)) => {
            checks::repeated_failures(evaluation, parsed)
        }
        (Builtin::WeakenedTest, Moment::Call(parsed)) => weakened_test::find(evaluation, parsed),
        (Builtin::UncheckedEdits, Moment::Call(parsed)) => {
            checks::unchecked_edits(evaluation, parsed)
        }
        (Builtin::DoneClaim, Moment::Stop(message)) => task::done_claims(message),
        (Builtin::Drift, Moment::Call(parsed)) => task::drift(evaluation, parsed),
        _ => Vec::new(),
    }
}

impl<'a> Evaluation<'a, '_> {
    fn of_hits(&self, parsed: &'a ParsedCall<'a>, hits: Vec<Hit>) -> Vec<Occurrence<'a>> {
        let is_named = |hit: &Hit| match &hit.paths[..] {
            [] => self.gate.operands.paths().is_empty(),
            paths => paths.iter().any(|path| self.names(path)),
        };
        let occurrence = |hit: Hit| {
            let command = parsed.script.commands.get(hit.command)?;
            let what = format!("{} {}", quoted(&command.invocation.text()), mask(&hit.what));
            Some(Occurrence {
                presence: if hit.certain {
                    Presence::Happens
                } else {
                    Presence::Doubtful
                },
                rests_on_absence: hit.rests_on_absence,
                ..Occurrence::of_command(Matched::any(command), what)
            })
        };
        hits.into_iter()
            .filter(is_named)
            .filter_map(occurrence)
            .collect()
    }

    /// What `find` makes of the session, or a doubt if there is none.
    fn in_session(
        &self,
        find: impl FnOnce(&Session) -> Vec<Occurrence<'a>>,
    ) -> Vec<Occurrence<'a>> {
        self.context
            .session()
            .map_or_else(|| vec![Occurrence::presence(Presence::Doubtful)], find)
    }

    /// The project's files that the call edits and the gate names.
    fn edited_files(&self, parsed: &'a ParsedCall<'a>) -> Vec<FileChange<'a>> {
        self.files_of(parsed, parsed.edits())
    }

    /// Those that are there afterwards. No folder is listed only to be told that it is deleted.
    fn written_files(&self, parsed: &'a ParsedCall<'a>) -> Vec<FileChange<'a>> {
        let is_sweep = |it: &Effect| it.kind == EffectKind::Delete && it.reach != Reach::File;
        let mut changes = self.files_of(parsed, parsed.edits().filter(|it| !is_sweep(&it.effect)));
        changes.retain(|change| {
            !change.is_gone() && !change.only(|step| *step == EffectKind::Restore)
        });
        changes
    }

    fn files_of(
        &self,
        parsed: &'a ParsedCall<'a>,
        effects: impl Iterator<Item = &'a FileEffect<'a>>,
    ) -> Vec<FileChange<'a>> {
        let globs = self.gate.operands.paths();
        let mut changes = file_change::gather(parsed, effects, globs, self.context);
        changes.retain(|change| {
            let is_ours =
                !globs.is_empty() || self.context.project.relative(&change.path).is_some();
            is_ours && !change.is_only_touched() && self.names_file(change) == Some(true)
        });
        changes
    }
}
