//! Losses inside the project's own scripts: `npm run fresh`, `make reset`, `just nuke`.

use std::cell::Cell;
use std::path::Path;

use super::Hit;
use super::data::is_database;
use super::machines::is_disposable;
use crate::evidence::paths::extension;
use crate::evidence::{CalledScript, called_scripts};
use crate::gate::EvalContext;
use crate::gate::wording::quoted;
use crate::shell::{self, Command, Dialect};
use crate::text::{listed, shell_quote};
use crate::toolchain::Language;
use crate::toolchain::files::is_generated;
use crate::world::Slashed;

/// How many scripts are looked into for one call, however they call each other.
pub const MOST_SCRIPTS: usize = 24;
/// Words that mark a database or a container as one for tests.
const FOR_TESTS: &str = "test tests testing e2e ci";

pub fn losses(command: &Command, context: &EvalContext, left: &Cell<usize>) -> Vec<Hit> {
    let (project, world) = (context.project, context.world);
    let mut hits = Vec::new();
    let mut called = called_scripts(command, project, world);
    called.extend(edited_script(command, context));
    for CalledScript { name, folder, text } in called {
        let Some(fewer) = left.get().checked_sub(1) else {
            break;
        };
        left.set(fewer);
        let is_shell_script = |file: &Path| project.relative(file).is_some() && is_shell(file);
        let script = shell::read_with_scripts(
            &text,
            Dialect::Posix,
            &folder,
            project,
            world,
            &is_shell_script,
        );
        for found in super::find_within(&script, context, left) {
            let inner = &script.commands[found.command];
            let is_routine = match found.paths.as_slice() {
                [] => is_for_tests(&name, inner),
                paths => paths.iter().all(|path| is_output(path, context)),
            };
            if found.certain && !is_routine {
                hits.push(Hit {
                    command: command.index,
                    what: format!(
                        "runs {}, which {}",
                        quoted(&inner.invocation.text()),
                        found.what
                    ),
                    ..found
                });
            }
        }
    }
    hits
}

fn is_shell(file: &Path) -> bool {
    listed("sh bash zsh", extension(file))
}

/// A shell script of the project's that the session has changed. One that it wrote whole has been
/// read with the line.
fn edited_script(command: &Command, context: &EvalContext) -> Option<CalledScript> {
    let (folder, arguments) = (command.folder.as_ref()?, command.invocation.sorted());
    let file = match &command.invocation.file {
        _ if listed("bash sh zsh source .", command.program()) => {
            crate::world::resolve(folder, arguments.subcommand())
        }
        file => file.clone()?,
    };
    (is_shell(&file) && !arguments.has("-n")).then(|| context.session()?.edited(&file))??;
    let words: Vec<_> = command
        .invocation
        .words
        .iter()
        .map(|it| shell_quote(it.text()))
        .collect();
    Some(CalledScript {
        name: String::new(),
        folder: folder.clone(),
        text: words.join(" "),
    })
}

/// Tests set up and tear down their own databases and containers.
fn is_for_tests(name: &str, inner: &Command) -> bool {
    let says_so = |text: &str| {
        let mut words = text.split(|it: char| !it.is_ascii_alphanumeric());
        words.any(|word| listed(FOR_TESTS, &word.to_ascii_lowercase()))
    };
    let mut settings = inner.settings.iter();
    inner.layers().any(|layer| says_so(&layer.text()))
        || settings.any(|setting| says_so(setting.value.text()))
        || (says_so(name) && inner.program().starts_with("docker"))
}

/// Whether a script that deletes a file is likely to be the one that makes it.
fn is_output(path: &Path, context: &EvalContext) -> bool {
    let shown = context.project.show(path);
    let Some(inside) = context.project.relative(path) else {
        return is_disposable(&shown) || path.starts_with("/usr/local");
    };
    let is_work = Language::of(extension(path)).is_some() || is_database(path) || shown == ".git";
    let folder = inside.parent().unwrap_or(inside).slashed();
    let is_built = is_disposable(&folder) && !crate::evidence::paths::is_test(inside);
    !is_work || is_built || is_generated(inside, "")
}
