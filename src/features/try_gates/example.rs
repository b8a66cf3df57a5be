//! A card's example as a scenario. It is a command, or else the arguments of `habits try`.

use super::{Attempt, NewText, Past, Scenario};
use crate::failure::Failure;
use crate::shell;
use crate::text;
use crate::world::{ProjectContext, Unknown};

const FLAGS: &str = "--edit --content --append --read --tool --input --stop --branch --by --prompt \
    --edited --ran --failed";

impl Scenario {
    pub fn of_example(example: &str, project: &ProjectContext) -> Result<Self, Failure> {
        let mut past = Past::default();
        if example.is_empty() {
            return Err(Failure::invalid("it is empty"));
        }
        if !example.starts_with("--") {
            let attempt = Attempt::Run(example.to_owned());
            return Ok(Self { attempt, past });
        }
        let (mut attempts, mut new_text, mut input) = (Vec::new(), NewText::Unknown, None);
        let mut words = words(example, project)?.into_iter();
        while let Some(word) = words.next() {
            if word == "--" || !word.starts_with("--") {
                let first = (word != "--").then_some(word);
                let command: Vec<String> = first.into_iter().chain(words.by_ref()).collect();
                attempts.push(Attempt::run(&command));
                break;
            }
            let (flag, value) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(value.to_owned())),
                None => (word.as_str(), words.next()),
            };
            let value = || value.ok_or_else(|| Failure::invalid(format!("`{flag}` needs a value")));
            match flag {
                "--edit" => attempts.push(Attempt::Edit(value()?.into(), NewText::Unknown)),
                "--read" => attempts.push(Attempt::Read(value()?.into())),
                "--tool" => attempts.push(Attempt::Use(value()?, None)),
                "--stop" => attempts.push(Attempt::Stop(value()?)),
                "--content" => new_text = NewText::Whole(value()?),
                "--append" => new_text = NewText::Appended(value()?),
                "--input" => input = Some(value()?),
                "--branch" => past.branch = Some(value()?),
                "--by" => past.by = Some(value()?),
                "--prompt" => past.prompt = Some(value()?),
                "--edited" => past.edited.push(value()?.into()),
                "--ran" => past.ran.push(value()?),
                "--failed" => past.failed.push(value()?),
                _ => return Err(unknown(flag)),
            }
        }
        let attempt = match <[Attempt; 1]>::try_from(attempts) {
            Ok([Attempt::Edit(path, _)]) => Attempt::Edit(path, new_text),
            Ok([Attempt::Use(tool, _)]) => Attempt::Use(tool, input),
            Ok([other]) => other,
            Err(_) => {
                let message = "it needs just one of a command, --edit, --read, --tool and --stop";
                return Err(Failure::invalid(message));
            }
        };
        Ok(Self { attempt, past })
    }
}

/// The words as a shell would pass them on.
fn words(example: &str, project: &ProjectContext) -> Result<Vec<String>, Failure> {
    let script = shell::read(&format!("try {example}"), &project.root, project, &Unknown);
    let words = match &script.commands[..] {
        [only] if !script.partial && only.effects.is_empty() => {
            let words = only.arguments().iter();
            words.map(|word| word.known().map(str::to_owned)).collect()
        }
        _ => None,
    };
    words.ok_or_else(|| Failure::invalid("each value, and the command, must be in single quotes"))
}

fn unknown(flag: &str) -> Failure {
    let hint = text::hint(flag, FLAGS.split(' '), "`");
    Failure::invalid(format!("an example takes no `{flag}`{hint}"))
}
