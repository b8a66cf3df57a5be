//! The words of a card that is made from a rule and its gates.

use regex::Regex;

use crate::english::similarity;
use crate::gate::{Action, Builtin, Condition, ContentTest, FileAction, Gate, Operand};
use crate::text;
use crate::text::listed;

const LONGEST_NAME: usize = 48;
/// Labels that only say a rule louder.
const LOUD_LABELS: &str = "mandatory important critical required always note warning caution \
    attention remember reminder rule strict hard absolute very";
const SHOUTED: &str = "NEVER ALWAYS MUST NOT DO DON'T NO ONLY";

/// A card's `When`: "I am about to run `npm` or `yarn`."
pub fn moment(gates: &[Gate]) -> String {
    let mut deeds: Vec<String> = gates.iter().map(deed).collect();
    deeds.dedup();
    format!("I am about to {}.", deeds.join(", or "))
}

fn deed(gate: &Gate) -> String {
    let operands = gate.operands.texts();
    let on = |verb: &str, any: &str| match operands.as_slice() {
        [] => format!("{verb} {any}"),
        named => format!(
            "{verb} {}",
            text::list(named.iter().map(|name| format!("`{name}`")), "or")
        ),
    };
    match gate.action {
        Action::Run => on("run", "a command"),
        Action::File(_) => on(gate.action.name(), "a file"),
        Action::Use => on("use", "a tool"),
        Action::Commit => "commit".to_owned(),
        Action::Push => on("push to", "a branch"),
        Action::Branch => "create a branch".to_owned(),
        Action::Pr => "open a pull request".to_owned(),
        Action::Builtin(Builtin::SkippedHooks) => "commit or push".to_owned(),
        action if action.is_at_stop() => "end my turn".to_owned(),
        action if action.is_a_command() => "run a command".to_owned(),
        _ => "edit a file".to_owned(),
    }
}

/// A card's action: the whole rule as a sentence, less a label such as "IMPORTANT:".
pub fn action(rule: &str) -> String {
    let is_loud = |label: &str| {
        let words = similarity::words(label);
        !words.is_empty() && words.iter().all(|word| listed(LOUD_LABELS, word))
    };
    let mut rule = rule.trim();
    while let Some((_, rest)) = rule.split_once(": ").filter(|(label, _)| is_loud(label)) {
        rule = rest.trim_start();
    }
    text::end_sentence(rule)
}

/// A card's name: the rule's first sentence if that is short, else what its gate is about.
pub fn name(rule: &str, gate: &Gate) -> String {
    let first = [", etc", ". ", "; ", " - ", " — ", " → ", " ("]
        .iter()
        .fold(rule, |first, end| first.split(end).next().unwrap_or(first));
    let is_whole = first.matches('`').count().is_multiple_of(2);
    let first = quietly(first.trim_end_matches(['.', '!', ':'])).replace('`', "");
    if is_whole && first.contains(' ') && first.chars().count() <= LONGEST_NAME {
        return first;
    }
    let name = duty_name(gate).unwrap_or_else(|| ban_name(rule, gate));
    text::clip(&name, LONGEST_NAME).into_owned()
}

/// "Do NOT push" as "Do not push".
fn quietly(words: &str) -> String {
    let words = words.split(' ').enumerate().map(|(at, word)| {
        if !listed(SHOUTED, word.trim_end_matches(':')) {
            return word.to_owned();
        }
        let (capital, rest) = word.split_at(usize::from(at == 0));
        capital.to_owned() + &rest.to_lowercase()
    });
    words.collect::<Vec<_>>().join(" ")
}

/// "Run make lint before committing".
fn duty_name(gate: &Gate) -> Option<String> {
    let duty = gate.conditions.iter().find_map(|condition| {
        let (verb, first) = match condition {
            Condition::UntilPassed(checks) => ("Run", checks.first()?.text()),
            Condition::UntilRan(commands) => ("Run", commands.first()?.text()),
            Condition::UntilRead(paths) => ("Read", paths.first()?.text()),
            Condition::UntilEdited(paths) => ("Update", paths.first()?.text()),
            Condition::UntilUsed(tools) => ("Use", tools.first()?.text()),
            _ => return None,
        };
        let object = match first {
            "test" => "the tests",
            "build" => "the build",
            "lint" => "the linter",
            "typecheck" => "the type check",
            other => other,
        };
        Some(format!("{verb} {object}"))
    })?;
    let deadline = match gate.action {
        Action::Commit => "before committing".to_owned(),
        Action::Pr => "before a pull request".to_owned(),
        Action::Stop => "before finishing".to_owned(),
        Action::Run => format!("before {}", gate.operands.texts().first()?),
        _ => "first".to_owned(),
    };
    let whole = format!("{duty} {deadline}");
    Some(if whole.chars().count() <= LONGEST_NAME {
        whole
    } else {
        duty
    })
}

fn ban_name(rule: &str, gate: &Gate) -> String {
    let operands = gate.operands.texts();
    let subject = operands.first().copied().unwrap_or("files");
    let content = gate
        .conditions
        .iter()
        .find_map(|condition| match condition {
            Condition::Content(test, pattern) => Some((*test, pattern)),
            _ => None,
        });
    if let Some((ContentTest::Adding, pattern)) = content
        && let Ok(regex) = Regex::new(pattern.body())
        && let Some(code) = rule
            .split('`')
            .skip(1)
            .step_by(2)
            .find(|code| regex.is_match(code))
    {
        return format!("No {code}");
    }
    let is_about_text = gate.conditions.iter().any(|it| it.pattern().is_some());
    match gate.action {
        Action::Run if operands.is_empty() => "Flags and settings".to_owned(),
        Action::Run if !gate.conditions.is_empty() => format!("How to run {subject}"),
        Action::Run | Action::Use => format!("No {subject}"),
        Action::File(_) if content.is_some() => format!("What goes in {subject}"),
        Action::File(FileAction::Create) => format!("No new {subject}"),
        Action::File(_) => format!("Leave {subject} alone"),
        Action::Commit if is_about_text => "Commit messages".to_owned(),
        Action::Commit if !operands.is_empty() => format!("Keep {subject} out of git"),
        Action::Commit => "Commits".to_owned(),
        Action::Push => format!("No push to {subject}"),
        Action::Branch => "Branch names".to_owned(),
        Action::Pr => "Pull requests".to_owned(),
        Action::Stop => "Replies".to_owned(),
        Action::Builtin(builtin) => format!("No {}", builtin.name().replace('-', " ")),
    }
}
