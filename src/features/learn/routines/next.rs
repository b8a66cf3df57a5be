//! The routine that fits what the latest session has just done.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::{Context, Routine, RoutineStep};
use crate::features::learn::candidate::{Candidate, Lesson, Past, Status, rounded};
use crate::features::learn::digest::Action;

#[derive(Debug, Serialize)]
pub struct Next {
    pub suggestion: Option<Suggestion>,
}

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub id: String,
    pub title: String,
    pub accepted: bool,
    /// From 0 to 1.
    pub fit: f64,
    pub reasons: Vec<String>,
    /// The steps that are still to be taken.
    pub steps: Vec<RoutineStep>,
    /// The calls that a run usually takes, less one for running it all at once.
    pub calls_saved: usize,
}

pub fn next(candidates: &[Candidate], pasts: &[Past], now: Timestamp) -> Next {
    let latest = pasts
        .iter()
        .max_by_key(|past| past.digest.actions.last().map(|it| it.spot.time));
    let suggestion = latest.and_then(|past| {
        let actions = &past.digest.actions;
        let context = Context::at(past, actions.iter().rev(), Some(now), &TimeZone::system());
        let wanted = candidates
            .iter()
            .rev()
            .filter(|it| it.status != Status::Rejected);
        let suggestions = wanted.filter_map(|candidate| match &candidate.lesson {
            Lesson::Routine(routine) => Some(suggest(candidate, routine, &context, actions)),
            _ => None,
        });
        suggestions.max_by(|a, b| a.fit.total_cmp(&b.fit))
    });
    Next { suggestion }
}

fn suggest(
    candidate: &Candidate,
    routine: &Routine,
    now: &Context,
    actions: &[Action],
) -> Suggestion {
    fn shared<T: PartialEq + Copy>(usual: Option<T>, now: Option<T>) -> Option<T> {
        usual.filter(|_| usual == now)
    }
    let has_just_done = |count: &usize| {
        let latest = actions
            .len()
            .checked_sub(*count)
            .map(|from| &actions[from..]);
        latest.is_some_and(|latest| {
            latest
                .iter()
                .zip(&routine.steps)
                .all(|(done, step)| done.name == step.name)
        })
    };
    let done = (1..routine.steps.len())
        .rev()
        .find(has_just_done)
        .unwrap_or(0);
    let usual = &routine.context;
    let signs = [
        (
            0.4,
            done.checked_sub(1)
                .map(|last| format!("it has begun, with `{}`", routine.steps[last].name)),
        ),
        (
            0.2,
            shared(usual.after.as_ref(), now.after.as_ref())
                .map(|name| format!("it usually follows `{name}`")),
        ),
        (
            0.15,
            shared(usual.file_kind.as_ref(), now.file_kind.as_ref())
                .map(|kind| format!("it usually follows an edit of a {kind} file")),
        ),
        (
            0.1,
            shared(usual.project.as_ref(), now.project.as_ref())
                .map(|_| "it belongs to this project".to_owned()),
        ),
        (
            0.05,
            shared(usual.time_of_day, now.time_of_day)
                .map(|time| format!("it usually runs at this time of day ({time})")),
        ),
    ];
    let fit: f64 = signs
        .iter()
        .filter(|(_, reason)| reason.is_some())
        .map(|(weight, _)| weight)
        .sum();
    Suggestion {
        id: candidate.id.clone(),
        title: candidate.title.clone(),
        accepted: candidate.status == Status::Accepted,
        fit: rounded(fit + 0.1 * routine.strength),
        reasons: signs.into_iter().filter_map(|(_, reason)| reason).collect(),
        steps: routine.steps[done..].to_vec(),
        calls_saved: routine.calls.saturating_sub(done + 1),
    }
}
