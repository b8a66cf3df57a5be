//! The branches that a `git push` would change on the remote.

use super::evaluate::Evaluation;
use super::occurrence::{Occurrence, Presence};
use super::operand::branch_matches;
use super::temporary::is_scratch_repository;
use super::wording::quoted;
use super::{Condition, Operands};
use crate::evidence::ParsedCall;
use crate::shell::{Command, Matched, Word};
use crate::world::PushRule;

#[derive(Debug)]
enum Target {
    Branch(String),
    /// Each local branch that this glob matches.
    Every(String),
    Unknown,
}

impl<'a> Evaluation<'a, '_> {
    pub fn pushes(&self, parsed: &'a ParsedCall<'a>) -> Vec<Occurrence<'a>> {
        let mut found = Vec::new();
        for command in parsed.script.commands.iter().filter(|it| self.is_push(it)) {
            let targets = self.targets(command, parsed).into_iter();
            found.extend(targets.map(|target| self.push_to(target, command)));
        }
        found
    }

    fn is_push(&self, command: &Command) -> bool {
        let pushes = || {
            let arguments = command.invocation.sorted();
            arguments.subcommand() == "push" && !arguments.has("--dry-run --help")
        };
        let folder = command.folder.as_ref();
        command.program() == "git"
            && pushes()
            && !folder.is_some_and(|it| is_scratch_repository(it, self.context))
    }

    fn targets(&self, command: &Command, parsed: &ParsedCall<'_>) -> Vec<Target> {
        let (arguments, world) = (command.invocation.sorted(), self.context.world);
        let every = || vec![Target::Every("*".to_owned())];
        if arguments.has("--all --branches --mirror") {
            return every();
        }
        let current = || parsed.script.branch_at(command, world);
        let rule = |branch: &str| world.push_rule(command.folder.as_ref()?, branch);
        let mut refspecs = arguments.words(2).map(Word::known).peekable();
        if refspecs.peek().is_none() {
            if arguments.has("--tags") {
                return Vec::new();
            }
            let Some(branch) = current() else {
                return vec![Target::Unknown];
            };
            return match rule(&branch) {
                Some(PushRule::Matching) => every(),
                Some(PushRule::Upstream(name) | PushRule::UpstreamIfBare(name)) => {
                    vec![Target::Branch(name)]
                }
                None => vec![Target::Branch(branch)],
            };
        }
        let mut targets = Vec::new();
        while let Some(refspec) = refspecs.next() {
            match refspec.map(|it| it.trim_start_matches('+')) {
                None => targets.push(Target::Unknown),
                Some("tag") => drop(refspecs.next()),
                Some(":") => targets.extend(every()),
                Some("HEAD" | "@") => {
                    targets.push(current().map_or(Target::Unknown, Target::Branch));
                }
                Some(refspec) => targets.extend(match refspec.split_once(':') {
                    Some((_, remote)) => target(remote),
                    None => match rule(refspec).filter(|_| !arguments.has("--delete")) {
                        Some(PushRule::Upstream(name)) => Some(Target::Branch(name)),
                        _ => target(refspec),
                    },
                }),
            }
        }
        targets
    }

    fn push_to(&self, target: Target, command: &'a Command) -> Occurrence<'a> {
        let named = match &self.gate.operands {
            Operands::Branches(globs) => globs.as_slice(),
            _ => &[],
        };
        let branch = match target {
            Target::Unknown => return Occurrence::presence(Presence::Doubtful),
            Target::Every(glob) if named.is_empty() => Some(glob),
            Target::Every(glob) => named.iter().find(|it| branch_matches(&glob, it)).cloned(),
            Target::Branch(name) => Some(name).filter(|name| {
                named.is_empty() || named.iter().any(|glob| branch_matches(glob, name))
            }),
        };
        let is_excepted = |name: &String| {
            self.gate.conditions.iter().any(|condition| {
                matches!(condition, Condition::Except(Operands::Branches(globs))
                    if globs.iter().any(|glob| branch_matches(glob, name)))
            })
        };
        match branch.filter(|name| !is_excepted(name)) {
            None => Occurrence::presence(Presence::Avoided),
            Some(name) => Occurrence {
                what: format!("This pushes to {}", quoted(&name)),
                subject: Some(name.into()),
                about: Some(command.invocation.text()),
                matched: Some(Matched::any(command)),
                ..Occurrence::default()
            },
        }
    }
}

/// What the remote side of a refspec names. `None` for what is no branch.
fn target(name: &str) -> Option<Target> {
    let branch = (name.strip_prefix("refs/heads/")).or_else(|| name.strip_prefix("heads/"));
    let number = name.trim_start_matches('v');
    let is_version =
        number.starts_with(|first: char| first.is_ascii_digit()) && number.contains('.');
    match branch.unwrap_or(name) {
        _ if branch.is_none() && (name.starts_with("refs/") || name.starts_with("tags/")) => None,
        // Only the repository knows whether `v1.2` is a tag.
        _ if is_version => Some(Target::Unknown),
        glob if glob.contains('*') => Some(Target::Every(glob.to_owned())),
        name => Some(Target::Branch(name.to_owned())),
    }
}
