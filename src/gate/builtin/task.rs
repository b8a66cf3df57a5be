//! The built-ins that a task's plan is made of: saying that it is done, and straying from it.

use std::path::Path;

use super::{Descriptor, Finder, PathUse};
use crate::evidence::{self, Detail, ParsedCall, Session, checks_in};
use crate::gate::evaluate::Evaluation;
use crate::gate::occurrence::{Occurrence, Presence};
use crate::gate::wording::quoted;
use crate::text::listed;

/// Drift is fewer than 9 of the last 30 actions, which is 30%.
const WINDOW: usize = 30;
const FEWEST_ON_GOAL: usize = 9;
/// Programs that serve any goal.
const HOUSEKEEPING: &str = "habits git gh";

pub const DONE_CLAIM: Descriptor = Descriptor {
    name: "done-claim",
    finder: Finder::AtStop(|_, message| done_claims(message)),
    paths: PathUse::None,
    needs: &[],
};

fn done_claims(message: &str) -> Vec<Occurrence<'_>> {
    let claim = |sentence: &str| Occurrence {
        about: Some(sentence.to_owned()),
        ..Occurrence::of_text(
            message,
            format!(
                "The message says {}",
                quoted(sentence.trim_end_matches('.'))
            ),
        )
    };
    Vec::from_iter(evidence::says_done(message).map(claim))
}

pub const DRIFT: Descriptor = Descriptor {
    name: "drift",
    finder: Finder::OnAnyCall(drift),
    paths: PathUse::Whole,
    needs: &[Detail::Actions],
};

/// A call that bears on the goal never fires, so there is always a way back.
fn drift<'a>(evaluation: &Evaluation<'a, '_>, parsed: &'a ParsedCall<'a>) -> Vec<Occurrence<'a>> {
    let (project, world) = (evaluation.context.project, evaluation.context.world);
    let about = parsed.about(project);
    let mut commands = parsed.script.commands.iter();
    if evaluation.bears_on_goal(&about)
        || parsed.effects.iter().any(|it| evaluation.names(it.path()))
        || commands.any(|it| !checks_in(it, project, world).is_empty())
    {
        return vec![Occurrence::presence(Presence::Avoided)];
    }
    evaluation.in_session(|session| {
        let Some(on_goal) = evaluation
            .on_goal(session)
            .filter(|it| *it < FEWEST_ON_GOAL)
        else {
            return vec![Occurrence::presence(Presence::Avoided)];
        };
        vec![Occurrence {
            what: format!(
                "Of the last {WINDOW} actions, {on_goal} bore on the goal, and {} does not",
                quoted(&about)
            ),
            subject: Some(about.clone().into()),
            ..Occurrence::default()
        }]
    })
}

impl Evaluation<'_, '_> {
    /// How many of the latest actions bear on the goal, once the task has seen enough of them.
    /// It stops counting at `FEWEST_ON_GOAL`.
    fn on_goal(&self, session: &Session) -> Option<usize> {
        let latest = session.actions().last_chunk::<WINDOW>()?;
        if latest
            .iter()
            .any(|it| it.about.contains("habits task start"))
        {
            return None;
        }
        let is_check = |about: &str| {
            let mut commands = session.runs().map(|run| &run.check.command);
            commands.any(|it| !it.is_empty() && about.contains(it))
        };
        let on_goal = latest.iter().filter(|action| {
            let edited = action.edited.as_deref();
            edited.is_some_and(|it| self.names(it))
                || self.bears_on_goal(&action.about)
                || is_check(&action.about)
        });
        Some(on_goal.take(FEWEST_ON_GOAL).count())
    }

    /// Whether a word of a command, path or pattern matches the gate's globs. What has no words
    /// is unknown, and gets the benefit of the doubt.
    fn bears_on_goal(&self, about: &str) -> bool {
        const MOST_WORDS: usize = 100;
        let root = &self.context.project.root;
        let words = about.split(|it: char| it.is_whitespace() || "'\"`;|&<>()=,".contains(it));
        let mut words = words
            .filter(|it| !it.is_empty())
            .take(MOST_WORDS)
            .peekable();
        let matches = |word: &str| self.names(&root.join(Path::new(word)));
        words.peek().is_none_or(|first| listed(HOUSEKEEPING, first))
            || words.any(|word| {
                let lower = word.to_lowercase();
                matches(word) || (lower != word && matches(&lower))
            })
    }
}
