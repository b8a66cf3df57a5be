//! Duties about commands, as bans on the other ways to run them.

use super::Context;
use super::commands::{as_commands, commands_in, flags_in, run};
use super::milestones::milestones;
use super::packages::{ruled_out_by, runners};
use super::shape::Shape;
use super::span::{self, Span};
use super::token::{Code, Literals, Phrase, Token};
use crate::gate::Action;

/// How a command must be run: with a flag, through a wrapper, or in place of its rivals.
pub fn required(subject: &[Token], deed: &[Token], firm: bool, context: &Context) -> Vec<Shape> {
    let all = [subject, deed].concat();
    let flags = flags_in(&all);
    let mut commands = commands_in(&all, !flags.is_empty());
    if commands.is_empty() && !flags.is_empty() {
        let (done, _) = deed.around("with").unwrap_or((subject, deed));
        commands = milestones(done).into_iter().flat_map(as_commands).collect();
        commands.extend(
            context
                .earlier_commands
                .iter()
                .filter(|_| done.literals().is_empty())
                .cloned(),
        );
    }
    let is_narrowed = all
        .less("for _|in _|in this repo|in this project")
        .has("for|in|against|during|only")
        || !flags.is_empty() && all.has("in _") && !all.spans(Span::Path).is_empty();
    if !flags.is_empty() {
        let shape = Shape::of(Action::Run, commands);
        let needs = |flags: &[&str]| shape.clone().and("without", flags);
        return match () {
            () if !firm || is_narrowed || shape.operands.is_empty() => Vec::new(),
            () if all.has("or") => vec![needs(&flags)],
            () => flags.iter().map(|flag| needs(&[flag])).collect(),
        };
    }
    let is_elsewhere = deed
        .around("from|in|inside")
        .is_some_and(|(_, folder)| !folder.spans(Span::Path).is_empty());
    if firm && is_elsewhere && deed.opens("run|be run") && !commands.is_empty() && !deed.has("root")
    {
        return vec![Shape::of(Action::Run, commands).and("in", &["."])];
    }
    let wrapped = all
        .around("through|via|with|using|under|inside")
        .filter(|_| firm || deed.opens("prefix"));
    if let Some((programs, wrapper)) = wrapped {
        let bare = programs.iter().filter(|word| word.is("python|rails|rake"));
        let programs: Vec<String> = commands_in(programs, true)
            .into_iter()
            .chain(bare.map(|word| word.text.to_string()))
            .collect();
        let wrappers = commands_in(wrapper, false);
        // In "run RSpec through `bundle exec rspec`" the wrapper names the program.
        if let ([], [one]) = (programs.as_slice(), wrapper)
            && all
                .iter()
                .any(|word| one.text.ends_with(&format!(" {}", word.text)))
        {
            return chosen_command(one, &[], firm).into_iter().collect();
        }
        if !programs.is_empty() && !wrappers.is_empty() {
            let recommended = programs.iter().map(|program| {
                format!(
                    "{} {program}",
                    wrappers[0].trim_end_matches(&format!(" {program}"))
                )
            });
            return vec![run(
                programs.clone(),
                &Context {
                    recommended: recommended.collect(),
                    ..Context::default()
                },
            )];
        }
    }
    let chosen = deed
        .after("use|stick to|stick with")
        .map(|rest| rest.past("only|the"));
    let Some((chosen, rest)) = chosen
        .and_then(<[Token]>::split_first)
        .filter(|_| subject.is_empty())
    else {
        return Vec::new();
    };
    chosen_command(chosen, rest, firm).into_iter().collect()
}

fn chosen_command(chosen: &Token, rest: &[Token], firm: bool) -> Option<Shape> {
    const EVERYTHING: &str = "for|as|to|the|all|package+|manager|management|manage|dependency+|install+|\
        everything|exclusively|only|in this repo|in this project|here|python|and|script+|run+|wrapper|operations";
    let rivals = ruled_out_by(&chosen.text);
    if !rivals.is_empty() {
        let context = Context {
            recommended: vec![format!("{} pip install", chosen.text)],
            ..Context::default()
        };
        let context = if chosen.text == "uv" {
            context
        } else {
            Context::default()
        };
        return rest.is_only(EVERYTHING).then(|| run(rivals, &context));
    }
    let command = span::command(&chosen.text);
    if !firm || chosen.span() != Some(Span::Command) || rest.has("in|on|against") {
        return None;
    }
    if let Some((runner, program)) = runners().find_map(|runner| {
        Some((
            runner,
            command.strip_prefix(runner)?.split_whitespace().next()?,
        ))
    }) {
        return Some(Shape::of(Action::Run, vec![program.to_owned()]).and("except", &[runner]));
    }
    let (base, flag) = command
        .split_once(" -")
        .filter(|(_, flag)| !flag.contains(' ') && rest.is_empty())?;
    Some(Shape::of(Action::Run, vec![base.to_owned()]).and("without", &[format!("-{flag}")]))
}
