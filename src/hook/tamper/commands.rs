//! Commands that change the rules, or take away the program that enforces them.

use std::path::Path;

use crate::agent::claude::settings::SILENCING_VARIABLES;
use crate::agent::registration::Wiring;
use crate::evidence::ParsedCall;
use crate::features::audit::diff::TRAILER;
use crate::shell::{Command, EffectKind, GitOperation, Reach, Word};
use crate::store::Workspace;
use crate::text::{clip, listed, mask, one_line};
use crate::world::{PathKind, World};

const PROGRAM: &str = "habits";
const INSTALLERS: &str = "cargo brew mise claude";
const REMOVALS: &str = "uninstall remove rm unlink disable";
const SHELL_PROFILES: &str =
    ".bashrc .bash_profile .profile .zshrc .zshenv .zprofile .envrc config.fish";
const WIDEST_COMMAND: usize = 120;

pub fn concern(
    command: &Command,
    workspace: &Workspace,
    world: &dyn World,
    is_wired: &dyn Fn(Wiring) -> bool,
) -> Option<String> {
    let switched_off = Wiring::all().any(|it| switches_off(command, it) && is_wired(it));
    let outcome = (switched_off.then_some("would turn off the hook that runs every gate"))
        .or_else(|| outcome(command, workspace, world))
        .filter(|_| !command.remote)?;
    let text = one_line(&mask(&command.pipeline.text));
    Some(format!("{outcome} (`{}`)", clip(&text, WIDEST_COMMAND)))
}

/// A variable that is put in a shell's profile reaches every later session.
pub fn silences_shell(parsed: &ParsedCall) -> Option<String> {
    let profile = parsed.edits().find_map(|edit| {
        let name = edit.path().file_name()?.to_str()?;
        listed(SHELL_PROFILES, name).then_some(name)
    })?;
    let name = SILENCING_VARIABLES
        .iter()
        .find(|name| parsed.call.input.contains(**name))?;
    Some(format!(
        "could turn gates off through `{name}` in {profile}"
    ))
}

/// Whether an agent's own program is told to stop running hooks.
fn switches_off(command: &Command, wiring: Wiring) -> bool {
    let is_given = |words: &&str| {
        let arguments = command.invocation.sorted();
        !arguments.asks_for_help() && arguments.words(0).map(Word::text).eq(words.split(' '))
    };
    command.program() == wiring.agent.profile().name
        && wiring.files.off_commands.iter().any(is_given)
}

/// Whether `chmod` is pointed at the program, other than to let it run.
fn disables_program(command: &Command) -> bool {
    let mut words = command.arguments().iter().map(Word::text);
    let is_harmless =
        |mode: &str| mode.contains("+x") || mode.trim_start_matches('0').starts_with(['5', '7']);
    command.program() == "chmod"
        && words
            .clone()
            .any(|word| Path::new(word).ends_with(Path::new("bin").join(PROGRAM)))
        && !words.any(is_harmless)
}

fn outcome(command: &Command, workspace: &Workspace, world: &dyn World) -> Option<&'static str> {
    let program = command.program();
    if program == PROGRAM {
        let arguments = command.invocation.sorted();
        return match (arguments.has("--apply"), arguments.has("--output")) {
            _ if arguments.asks_for_help() => None,
            (true, _) => Some("would change your rules or settings"),
            // The skill approves commands that only read, and this flag makes one write.
            (_, true) => Some("would write a file"),
            _ => None,
        };
    }
    if listed(INSTALLERS, program) {
        let arguments = command.invocation.sorted();
        let has = |names| {
            arguments
                .words(0)
                .any(|it| listed(names, it.text().split('@').next().unwrap_or_default()))
        };
        return (has(REMOVALS) && has(PROGRAM))
            .then_some("would remove habits, and every gate with it");
    }
    if disables_program(command) {
        return Some("would keep the program behind every gate from running");
    }
    if writes_waiver(command) {
        return Some("would put a waiver on record, which lets a change past a gate in CI");
    }
    if runs_uninstaller(command, world) {
        return Some("would unregister the hook that runs every gate");
    }
    let removes = |kind: &EffectKind| matches!(kind, EffectKind::Delete | EffectKind::MoveTo(_));
    for effect in command.effects.iter().filter(|effect| effect.is_edit()) {
        if effect.path.ends_with(Path::new("bin").join(PROGRAM))
            && !effect.path.starts_with(workspace.root())
        {
            return Some("would replace or remove the program that runs every gate");
        }
        let state = workspace
            .env
            .state_dir
            .as_deref()
            .filter(|_| removes(&effect.kind));
        let reaches = |state: &Path| {
            effect.folder().starts_with(state)
                || (effect.reach == Reach::Tree && effect.covers(state))
        };
        if state.is_some_and(|state| reaches(state) && world.entry(state) == Some(PathKind::Folder))
        {
            return Some("would delete the session's cards, and the evidence that gates rely on");
        }
    }
    None
}

/// A pull request's text becomes a commit's message when it is squashed.
fn writes_waiver(command: &Command) -> bool {
    let writers = match command.program() {
        "git" => "commit merge commit-tree interpret-trailers",
        "gh" => "pr",
        _ => return false,
    };
    let message = match &command.doing {
        Some(GitOperation::Commit(commit)) => commit.message.as_deref(),
        _ => None,
    };
    let words = command
        .arguments()
        .iter()
        .chain(&command.stdin)
        .map(Word::text);
    let mut lines = words.chain(message).flat_map(str::lines);
    let is_trailer = |line: &str| {
        let mut keys = line.split([':', '=']);
        let key = keys.find(|key| !key.starts_with("--")).unwrap_or_default();
        key.trim().eq_ignore_ascii_case(TRAILER) && keys.next().is_some()
    };
    listed(writers, command.invocation.sorted().subcommand()) && lines.any(is_trailer)
}

fn runs_uninstaller(command: &Command, world: &dyn World) -> bool {
    let is_shell = listed("bash sh zsh", command.program());
    let words = command
        .invocation
        .words
        .iter()
        .take(1 + usize::from(is_shell));
    let scripts = words.filter(|word| word.text().ends_with("uninstall.sh"));
    let text = |name: &str| world.contents(&command.folder.as_ref()?.join(name));
    let mut texts = scripts.filter_map(|script| text(script.text()));
    let is_help = command
        .arguments()
        .iter()
        .any(|word| listed("-h --help", word.text()));
    !is_help && texts.any(|text| text.contains(PROGRAM))
}
