//! The scripts of a project that a command runs by name, with their text.

use std::path::{Path, PathBuf};

use super::scripts::{self, ScriptSource};
use crate::shell::{Command, Word};
use crate::text::shell_quote;
use crate::world::{ProjectContext, World, resolve};

/// Where a monorepo's packages are looked for.
const PACKAGES: [&str; 2] = ["*/package.json", "*/*/package.json"];

pub struct CalledScript {
    pub name: String,
    /// Where it runs.
    pub folder: PathBuf,
    pub text: String,
}

pub fn called_scripts(
    command: &Command,
    project: &ProjectContext,
    world: &dyn World,
) -> Vec<CalledScript> {
    let words: Vec<&str> = command.arguments().iter().map(Word::text).collect();
    let request = scripts::request(command.program(), &words);
    let (Some(mut request), Some(folder)) = (request, &command.folder) else {
        return Vec::new();
    };
    let (source, arguments) = (request.source, command.invocation.sorted());
    let is_recipe = matches!(source, ScriptSource::Make | ScriptSource::Just);
    let runs_no_usual_recipe =
        "--file --justfile --list -l --show --summary --dump --evaluate --version -q --question";
    if is_recipe && arguments.has(runs_no_usual_recipe) {
        return Vec::new();
    }
    request
        .names
        .extend((is_recipe && request.names.is_empty()).then_some(""));
    let by_yarn = arguments
        .words(1)
        .next()
        .filter(|_| arguments.subcommand() == "workspace");
    let folders = match arguments.value("--filter --workspace").or(by_yarn) {
        Some(wanted) => packages(wanted.text(), folder, project, world),
        None if arguments.has("--recursive --workspaces") => packages("*", folder, project, world),
        None => vec![folder.clone()],
    };
    let passed: Vec<_> = request
        .arguments
        .iter()
        .filter(|it| **it != "--")
        .map(|it| shell_quote(it))
        .collect();
    let mut called = Vec::new();
    for start in &folders {
        for name in &request.names {
            if let Some((folder, body)) = scripts::locate(source, name, start, project, world)
                && (folder == *start || !request.elsewhere)
            {
                let text = format!("{body} {}", passed.join(" "));
                called.push(CalledScript {
                    name: (*name).to_owned(),
                    folder,
                    text,
                });
            }
        }
    }
    called
}

/// The folders of the packages that a name, a glob or a path picks.
fn packages(
    wanted: &str,
    folder: &Path,
    project: &ProjectContext,
    world: &dyn World,
) -> Vec<PathBuf> {
    #[derive(serde::Deserialize)]
    struct Manifest {
        name: String,
    }
    let is_named = |manifest: &Path| {
        let Manifest { name } = serde_json::from_str(&world.contents(manifest)?).ok()?;
        let bare = name.rsplit('/').next()?;
        Some(
            [&*name, bare]
                .iter()
                .any(|it| fast_glob::glob_match(wanted, it)),
        )
    };
    let by_path = resolve(folder, wanted).join("package.json");
    let manifests = PACKAGES
        .iter()
        .filter_map(|glob| world.expand(&project.root.join(glob)));
    let manifests = manifests
        .flatten()
        .filter(|it| !it.iter().any(|part| part == "node_modules"));
    let picked = manifests.filter(|it| *it == by_path || is_named(it) == Some(true));
    picked
        .filter_map(|it| Some(it.parent()?.to_owned()))
        .collect()
}
