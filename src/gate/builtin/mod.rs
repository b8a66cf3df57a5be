//! The built-in actions: moments that need more than a pattern, such as `destructive`.
//!
//! Each has a [`Descriptor`] beside its code, and a line in `builtins!`. The evaluator calls them.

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

pub use checks::may_write_pr;
pub use code::{CodeLine, lines as code_lines};
pub use test_syntax::sidelines_tests;

use std::path::{Path, PathBuf};

use super::Moment;
use super::evaluate::Evaluation;
use super::file_change::{self, FileChange};
use super::occurrence::{Occurrence, Presence};
use super::wording::quoted;
use crate::evidence::{Detail, FileEffect, ParsedCall, Session};
use crate::shell::{Effect, EffectKind, Matched, Reach};
use crate::text::mask;

macro_rules! builtins {
    ($($variant:ident => $descriptor:path,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Builtin { $($variant,)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(super) fn descriptor(self) -> &'static Descriptor {
                match self { $(Self::$variant => &$descriptor,)* }
            }
        }
    };
}

builtins! {
    UnverifiedClaim => checks::UNVERIFIED_CLAIM,
    UnreportedFailure => checks::UNREPORTED_FAILURE,
    Destructive => destructive::DESTRUCTIVE,
    SkippedHooks => skipped_hooks::SKIPPED_HOOKS,
    UnreadEdit => grounding::UNREAD_EDIT,
    UngroundedEdit => grounding::UNGROUNDED_EDIT,
    RepeatedFailure => checks::REPEATED_FAILURE,
    WeakenedTest => weakened_test::WEAKENED_TEST,
    UncheckedEdits => checks::UNCHECKED_EDITS,
    Leftovers => leftovers::LEFTOVERS,
    DoneClaim => task::DONE_CLAIM,
    Drift => task::DRIFT,
}

impl Builtin {
    pub fn name(self) -> &'static str {
        self.descriptor().name
    }
}

/// All that the evaluator knows of one built-in.
pub struct Descriptor {
    /// As a gate spells it.
    pub name: &'static str,
    pub finder: Finder,
    pub paths: PathUse,
    /// The costly parts of a session that it reads. A replay keeps no others.
    pub needs: &'static [Detail],
}

/// When a built-in applies, and the function that then finds its occurrences.
#[derive(Clone, Copy)]
pub enum Finder {
    AtStop(for<'a> fn(&Evaluation<'a, '_>, &'a str) -> Vec<Occurrence<'a>>),
    OnCommand(CallFinder),
    OnEdit(CallFinder),
    OnAnyCall(CallFinder),
}

type CallFinder = for<'a> fn(&Evaluation<'a, '_>, &'a ParsedCall<'a>) -> Vec<Occurrence<'a>>;

/// What the paths of a gate, or of its card, do to a built-in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathUse {
    /// It takes no paths.
    None,
    /// They decide whether it applies at all.
    Whole,
    /// They pick among its files, one by one.
    EachFile,
}

pub fn occurrences<'a>(builtin: Builtin, evaluation: &Evaluation<'a, '_>) -> Vec<Occurrence<'a>> {
    match (builtin.descriptor().finder, evaluation.moment) {
        (Finder::AtStop(find), Moment::Stop(message)) => find(evaluation, message),
        // A pull request reports on the work as a final message does.
        (_, Moment::Call(parsed)) if builtin == Builtin::UnverifiedClaim => {
            checks::claims_in_pull_requests(evaluation, parsed)
        }
        (
            Finder::OnCommand(find) | Finder::OnEdit(find) | Finder::OnAnyCall(find),
            Moment::Call(parsed),
        ) => find(evaluation, parsed),
        _ => Vec::new(),
    }
}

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

impl<'a> Evaluation<'a, '_> {
    fn of_hits(&self, parsed: &'a ParsedCall<'a>, hits: Vec<Hit>) -> Vec<Occurrence<'a>> {
        let is_named = |hit: &Hit| match &hit.paths[..] {
            [] => self.gate.operands.paths().is_empty(),
            paths => paths.iter().any(|path| self.names(path)),
        };
        let occurrence = |hit: Hit| {
            let command = parsed.script.commands.get(hit.command)?;
            let name = if parsed.stands_in {
                parsed.call.name.clone()
            } else {
                command.invocation.text()
            };
            let what = format!("{} {}", quoted(&name), mask(&hit.what));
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

    /// The project's files that the call edits, the gate names and the built-in wants.
    fn edited_files(
        &self,
        parsed: &'a ParsedCall<'a>,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Vec<FileChange<'a>> {
        self.files_of(parsed, parsed.edits(), wanted)
    }

    /// Those that are there afterwards. No folder is listed only to be told that it is deleted.
    fn written_files(&self, parsed: &'a ParsedCall<'a>) -> Vec<FileChange<'a>> {
        let is_sweep = |it: &Effect| it.kind == EffectKind::Delete && it.reach != Reach::File;
        let mut changes = self.files_of(
            parsed,
            parsed.edits().filter(|it| !is_sweep(&it.effect)),
            &|_| true,
        );
        changes.retain(|change| {
            !change.is_gone() && !change.only(|step| *step == EffectKind::Restore)
        });
        changes
    }

    fn files_of(
        &self,
        parsed: &'a ParsedCall<'a>,
        effects: impl Iterator<Item = &'a FileEffect<'a>>,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Vec<FileChange<'a>> {
        let globs = self.gate.operands.paths();
        let interest = file_change::Interest {
            globs,
            wanted: &|file| self.names(file) && wanted(file),
            tests: &[],
        };
        let mut changes = file_change::gather(parsed, effects, &interest, self.context);
        changes.retain(|change| {
            let is_ours =
                !globs.is_empty() || self.context.project.relative(&change.path).is_some();
            is_ours
                && wanted(&change.path)
                && !change.is_only_touched()
                && self.names_file(change) == Some(true)
        });
        changes
    }
}
