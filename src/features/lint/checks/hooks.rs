//! Anyone's hooks in Claude Code's settings that will never run.

use std::path::Path;

use super::Subject;
use crate::agent::claude::settings::{Hook, Layer, ROOT_PLACEHOLDER, Settings, with_root};
use crate::agent::claude::tools;
use crate::features::lint::{Finding, rules};
use crate::project::program::{can_run, on_path, program_at};
use crate::shell;
use crate::text::FileName;
use crate::world::{Unknown, resolve};

rules! {
    MALFORMED_HOOK = Error("malformed-hook"),
        summary: "A settings file, or a hook in it, has a shape that Claude Code ignores",
        explanation: "A comment, a trailing comma or a value of the wrong type voids the whole file. \
            A hook must sit in a group, `{\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \
            \"command\": \"...\"}]}`, and a matcher names whole tools, in their own letter case.";

    UNRUNNABLE_HOOK = Error("unrunnable-hook"),
        summary: "A hook's script is missing, or is not executable",
        explanation: "Claude Code goes ahead when a hook cannot start, and the model is not told. A \
            program that is looked up on PATH is checked only in your own settings, since a team's \
            machines differ.";
}

const INTERPRETERS: [&str; 9] = [
    "sh", "bash", "zsh", "python", "python3", "node", "bun", "ruby", "perl",
];
const SCRIPT_ENDINGS: &str = "sh py js mjs cjs ts rb pl";
const SHELL_BUILTINS: &str =
    ". : cd command echo eval exec exit export printf read set source test true [";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let settings = Settings::read(subject.workspace.root(), &subject.workspace.env);
    let problems = settings
        .problems
        .iter()
        .map(|problem| MALFORMED_HOOK.at(&problem.file, problem.line, problem.kind.to_string()));
    let hooks = settings
        .hooks
        .iter()
        .filter(|hook| hook.layer != Layer::Managed);
    problems
        .chain(hooks.filter_map(|hook| dead_matcher(hook).or_else(|| unrunnable(subject, hook))))
        .collect()
}

fn dead_matcher(hook: &Hook) -> Option<Finding> {
    let matcher = hook.matcher.as_deref().filter(|_| hook.is_about_tools())?;
    let meant = |name: &str| {
        if let Some(tool) = tools::COMMON
            .iter()
            .find(|tool| tool.eq_ignore_ascii_case(name))
        {
            return (*tool != name).then(|| (*tool).to_owned());
        }
        let server = name.strip_prefix("mcp__")?;
        let is_bare =
            !server.contains("__") && server.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_bare.then(|| format!("{name}__.*"))
    };
    let mended: Option<Vec<String>> = matcher
        .split(['|', ','])
        .map(|name| meant(name.trim()))
        .collect();
    let finding = MALFORMED_HOOK.at(
        &hook.file,
        hook.line,
        format!("this hook never fires: `{matcher}` matches no tool"),
    );
    Some(finding.help(format!("write `{}`", mended?.join("|"))))
}

fn unrunnable(subject: &Subject, hook: &Hook) -> Option<Finding> {
    let root = subject.workspace.root();
    let words = first_words(subject, hook)?;
    let program = words.first()?;
    let script = words.get(1).filter(|script| {
        INTERPRETERS.contains(&program.as_str()) && Path::new(script).has_extension(SCRIPT_ENDINGS)
    });
    let cannot = |cause: String| {
        Some(UNRUNNABLE_HOOK.at(
            &hook.file,
            hook.line,
            format!("this {} hook cannot run: {cause}", hook.event),
        ))
    };
    let is_shared = hook.layer == Layer::Project;
    if script.is_none() && !program.contains(std::path::is_separator) {
        let is_found = is_shared
            // Git Bash brings programs of its own, and PowerShell its cmdlets.
            || (cfg!(windows) && hook.args.is_none())
            || SHELL_BUILTINS.split(' ').any(|builtin| builtin == program)
            || on_path(program).is_some();
        return if is_found {
            None
        } else {
            cannot(format!("`{program}` is not on PATH"))
        };
    }
    let path = resolve(root, script.unwrap_or(program));
    // A user's hook may be about a file that only some projects have, and a team's about an installed one.
    let is_elsewhere = match hook.layer {
        Layer::User => path.starts_with(root),
        _ => {
            subject.is_ignored(&path)
                || path
                    .components()
                    .any(|part| part.as_os_str() == "node_modules")
        }
    };
    let shown = subject.workspace.show(&path);
    // Windows finds `check.exe` by the name `check`.
    let path = program_at(&path).unwrap_or(path);
    match path.metadata() {
        Err(_) if !is_elsewhere => cannot(format!("{shown} does not exist")),
        Ok(_) if script.is_none() && !can_run(&path) => Some(
            cannot(format!("{shown} is not executable"))?
                .next(format!("chmod +x {}", crate::text::shell_quote(&shown))),
        ),
        _ => None,
    }
}

/// The known words that the hook starts with, unless it is a line of several commands, which may
/// test for its program first.
fn first_words(subject: &Subject, hook: &Hook) -> Option<Vec<String>> {
    let project = &subject.workspace.project;
    let root = project.root.to_str()?;
    if let Some(args) = &hook.args {
        let words = std::iter::once(&hook.command).chain(args);
        return Some(
            words
                .map(|word| word.replace(ROOT_PLACEHOLDER, root))
                .collect(),
        );
    }
    if hook.command.contains([';', '&', '|', '(', '\n']) {
        return None;
    }
    // A stand-in with no space in it, since the variable is often left unquoted.
    let line = with_root(&hook.command, ".");
    let script = shell::read(&line, &project.root, project, &Unknown);
    let words = script.commands.first()?.layers().next()?.words.iter();
    Some(
        words
            .map_while(|word| word.known().map(str::to_owned))
            .collect(),
    )
}
