//! A shell line as the steps that a person would name: `git commit`, `npm run lint`.

use serde::{Deserialize, Serialize};

use super::kept;
use crate::evidence::{CheckKind, checks_in};
use crate::shell::{Command, Invocation, Output, Script, Word};
use crate::text::{listed, shell_quote};
use crate::toolchain::{Family, Manager};
use crate::world::{ProjectContext, Unknown};

const MOST_STEPS: usize = 12;
const MOST_WORDS: usize = 24;
const LONGEST_WORD: usize = 80;

/// Programs that only look, or tidy up around the real work.
const ASIDES: &str = "ls cat head tail grep egrep rg ag find fd tree wc pwd echo printf sleep which \
    type file stat du df sed awk cut sort uniq tr diff cmp jq yq less more true false test [ date \
    ps pgrep lsof env printenv whoami id uname basename dirname realpath readlink xxd od nl tee \
    read set unset exit wait cd pushd popd export mkdir touch rm rmdir cp mv chmod ln kill pkill \
    open xargs strings mktemp trap local";
/// Subcommands that only look.
const LOOKS: &str = "status diff log show branch rev-parse rev-list ls-files ls-tree ls-remote blame \
    grep remote config cat-file merge-base check-ignore describe reflog shortlog for-each-ref \
    list ls view help version doc api search ps logs";
/// How the name of a cloud's subcommand, or of a server's tool, begins if it only looks.
const LOOKING_VERBS: &str = "get list describe search read";
/// Commands that set the shell up for what follows.
const SETUPS: &str = "source . nvm conda eval";
/// Wrappers that change nothing about what is run.
const TRANSPARENT: &str = "timeout gtimeout time nice nohup command exec env stdbuf";
/// Wrappers that only shorten the output. One may be why a command fails, but is no part of its name.
const PROXIES: &str = "rtk";
const RISKS: &str = "--force --force-with-lease --delete --hard --no-verify --amend --admin";
const INTERPRETERS: &str = "python python3 node bash sh zsh ruby perl php tsx ts-node";
/// Programs whose operands are never subcommands.
const FLAT: &str = "pytest jest vitest mocha rspec tsc eslint prettier mypy black flake8 pyright \
    gofmt curl wget ssh scp rsync psql sqlite3 mysql tar zip unzip";
/// Programs that, like package managers, have one word of subcommand, unless that word is one of `GROUPS`.
const SHALLOW: &str = "git make just ruff brew apt apt-get docker docker-compose gem biome mise";
const GROUPS: &str = "run exec dlx x mod compose tool pip pub stash worktree submodule prisma";
/// Programs whose tasks have names such as `db:migrate`, `ecto.reset` and `:app:assembleDebug`.
const TASK_RUNNERS: &str = "mix make just task mise rake rails artisan gradle gradlew mvn mvnw sbt nx \
    turbo invoke inv npm pnpm yarn bun deno composer";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommandStep {
    /// The program and its subcommands.
    pub name: String,
    /// The `NAME=value` settings that reach it.
    pub settings: Vec<String>,
    pub words: Vec<String>,
    /// From the folder in which the session began.
    pub folder: Option<String>,
    pub role: Role,
    /// It runs tests or checks types, and so leaves all as it was.
    pub only_checks: bool,
    /// The programs that its output is piped through, each with its flags.
    pub filters: Vec<String>,
    /// The program that it is started with, if that is left out of its words: `timeout`.
    pub starter: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Work,
    Aside,
    Setup,
}

impl CommandStep {
    pub fn text(&self) -> String {
        let words = self.words.iter().map(|word| shell_quote(word).into_owned());
        let all: Vec<_> = self.settings.iter().cloned().chain(words).collect();
        all.join(" ")
    }

    /// `git push --force`: to refuse that is not to refuse every push.
    pub fn name_with_risk(&self) -> String {
        match self.words.iter().find(|word| listed(RISKS, word)) {
            Some(flag) => format!("{} {flag}", self.name),
            None => self.name.clone(),
        }
    }

    /// The same, less the branch of the day.
    pub fn lasting_text(&self) -> String {
        if self.name != "git pull" && self.name != "git fetch" {
            return self.text();
        }
        let flags = self.words.iter().filter(|word| word.starts_with('-'));
        let words: Vec<&str> = [&self.name]
            .into_iter()
            .chain(flags)
            .map(String::as_str)
            .collect();
        words.join(" ")
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.words == other.words && self.settings == other.settings && self.folder == other.folder
    }
}

pub fn steps(script: &Script, project: &ProjectContext) -> Vec<CommandStep> {
    let mut steps: Vec<CommandStep> = Vec::new();
    let commands = script.commands.iter();
    for command in commands.filter(|command| command.output != Output::Captured) {
        if command.pipeline.stage > 0 {
            if let Some(last) = steps.last_mut().filter(|it| it.filters.len() < MOST_STEPS) {
                last.filters.push(filter(command));
            }
        } else if steps.len() == MOST_STEPS {
            break;
        } else {
            let is_new = |step: &CommandStep| steps.last().is_none_or(|last| !last.is_same(step));
            steps.extend(step(command, project).filter(is_new));
        }
    }
    steps
}

fn step(command: &Command, project: &ProjectContext) -> Option<CommandStep> {
    let outer = command
        .layers()
        .find(|layer| !listed(TRANSPARENT, layer.program()))?;
    let is_named = |layer: &&Invocation| {
        !listed(TRANSPARENT, layer.program()) && !listed(PROXIES, layer.program())
    };
    let name = name_of(command.layers().find(is_named).unwrap_or(outer))?;
    let inner = name_of(&command.invocation).unwrap_or_default();
    let role = if listed(SETUPS, outer.program()) {
        Role::Setup
    } else if command.remote && outer.program() == "ssh"
        || command.is_plain_cmdlet()
        || only_looks(&inner, command)
        || only_looks(&name, command)
    {
        Role::Aside
    } else {
        Role::Work
    };
    // Masked as one text, since a secret is often known only by the flag before it.
    let masked = |words: Vec<String>| {
        let line = words.join(" ");
        match crate::text::mask(&line) {
            hidden if hidden == line => words.iter().map(|word| kept(word, LONGEST_WORD)).collect(),
            hidden => hidden
                .split(' ')
                .take(MOST_WORDS)
                .map(|word| kept(word, LONGEST_WORD))
                .collect(),
        }
    };
    // Or only by the command that it is piped to.
    let pipeline = crate::text::mask(&command.pipeline.text);
    let is_shown = |word: &&Word| {
        command.pipeline.stages == 1
            || pipeline.contains(word.text())
            || !command.pipeline.text.contains(word.text())
    };
    let settings = command.settings.iter().take(MOST_WORDS);
    let words = outer.words.iter().take(MOST_WORDS).filter(is_shown);
    let checks = checks_in(command, project, &Unknown);
    Some(CommandStep {
        name: kept(&name, LONGEST_WORD),
        settings: masked(
            settings
                .map(|it| format!("{}={}", it.name, it.value.text()))
                .collect(),
        ),
        words: masked(words.map(|word| word.text().to_owned()).collect()),
        folder: command.folder.as_deref().map(|folder| project.show(folder)),
        role,
        only_checks: checks
            .iter()
            .filter(|check| !check.implied)
            .any(|check| matches!(check.kind, CheckKind::Test | CheckKind::Typecheck)),
        filters: Vec::new(),
        starter: (command.layers().next().map(Invocation::program))
            .filter(|program| listed(TRANSPARENT, program))
            .map(str::to_owned),
    })
}

/// `cat -A`, without operands or values.
fn filter(command: &Command) -> String {
    let is_flag = |word: &&str| {
        word.starts_with('-')
            && word
                .bytes()
                .all(|it| it == b'-' || it.is_ascii_alphabetic())
    };
    let flags = command.arguments().iter().map(Word::text).filter(is_flag);
    let words: Vec<&str> = [command.invocation.program()]
        .into_iter()
        .chain(flags)
        .collect();
    kept(&words.join(" "), LONGEST_WORD)
}

/// Whether a name such as `list-buckets`, `get_issue` or `GetDiff` is that of a look.
pub fn is_looking(name: &str) -> bool {
    let mut breaks = name.match_indices(|it: char| matches!(it, '-' | '_' | 'A'..='Z'));
    let end = breaks.find(|(at, _)| *at > 0);
    end.is_some_and(|(at, _)| listed(LOOKING_VERBS, &name[..at].to_lowercase()))
}

fn only_looks(name: &str, command: &Command) -> bool {
    let mut words = name.split(' ');
    let program = words.next().unwrap_or_default();
    let has = |flags| {
        command
            .arguments()
            .iter()
            .any(|word| listed(flags, word.text()))
    };
    let is_snippet = listed(INTERPRETERS, program) && name == program;
    let is_look = |word: &str| listed(LOOKS, word) || is_looking(word);
    listed(ASIDES, program) || is_snippet || has("--help --version") || words.any(is_look)
}

fn name_of(invocation: &Invocation) -> Option<String> {
    let (typed, program) = (invocation.words.first()?.text(), invocation.program());
    let is_local = typed.contains('/') && !typed.starts_with(['/', '~', '$']);
    let mut name = vec![if is_local { typed } else { program }];
    let arguments = invocation.sorted();
    let mut operands = arguments.words(0).map(Word::text).peekable();
    if listed(INTERPRETERS, program) {
        match invocation.arguments() {
            [flag, module, ..] if flag.text() == "-m" => name.extend(["-m", module.text()]),
            [file, rest @ ..] if is_script(file.text()) => {
                name.push(file.text());
                name.extend(
                    rest.first()
                        .map(Word::text)
                        .filter(|word| is_subcommand(word) || word.contains(':') && is_task(word)),
                );
            }
            _ => {}
        }
    } else if !listed(FLAT, program) && !listed(ASIDES, program) {
        // Gradle and Maven take several tasks.
        let is_manager = Manager::run_as(program).is_some_and(|it| it.family != Family::Jvm);
        let mut depth = if is_manager || listed(SHALLOW, program) {
            1
        } else {
            2
        };
        let mut runs_tasks = listed(TASK_RUNNERS, program);
        while let Some(word) = operands.next_if(|word| {
            depth > 0 && name.len() < 5 && (is_subcommand(word) || runs_tasks && is_task(word))
        }) {
            name.push(word);
            if listed(INTERPRETERS, word) {
                name.extend(operands.next_if(|file| is_script(file)));
                break;
            }
            // In `bundle exec rails db:migrate`, the runner has its task still to come.
            let is_runner = listed(TASK_RUNNERS, word) && name.len() > 2;
            runs_tasks |= is_runner;
            depth -= usize::from(!listed(GROUPS, word) && !is_runner);
        }
    }
    Some(name.join(" ")).filter(|name| !name.is_empty())
}

fn is_script(word: &str) -> bool {
    let is_file = word.contains('.') || listed("artisan bin/console", word);
    is_file && !word.starts_with('-') && !word.contains(char::is_whitespace)
}

fn is_task(word: &str) -> bool {
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte);
    word.starts_with(|first: char| first.is_ascii_lowercase() || first == ':')
        && word.bytes().all(fits)
}

fn is_subcommand(word: &str) -> bool {
    let fits = |byte: u8| byte.is_ascii_lowercase() || b"-_:2".contains(&byte);
    word.starts_with(|first: char| first.is_ascii_lowercase()) && word.bytes().all(fits)
}
