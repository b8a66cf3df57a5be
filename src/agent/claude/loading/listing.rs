//! The skills and subagents that Claude Code names to the model in every request.

use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::WalkDir;
use yaml_serde::Value;

use super::{Origin, Place, frontmatter};
use crate::agent::claude::settings;
use crate::change::read_text;
use crate::project::{self, Env};
use crate::world::Slashed;

const LONGEST_DESCRIPTION: usize = 1536;
const DEEPEST_FOLDER: usize = 8;

#[derive(Debug, Clone)]
pub struct Listed {
    pub kind: ListedKind,
    /// A plugin's is `plugin:name`.
    pub name: String,
    pub path: PathBuf,
    /// The user's or the project's. A plugin's counts as the user's.
    pub origin: Origin,
    /// Its line in the listing. A skill that only the user may call has none.
    pub entry: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ListedKind {
    Skill,
    Subagent,
}

/// What a session that starts in this folder is offered, beside Claude Code's own.
pub fn listed(start: &Path, env: &Env) -> Vec<Listed> {
    let root = project::root_of(start, env);
    let in_project = start.ancestors().take_while(|it| it.starts_with(&root));
    let user = env
        .claude_dir
        .iter()
        .map(|it| (it.clone(), Origin::User, None));
    let project = in_project.map(|it| (it.join(".claude"), Origin::Project, None));
    let plugins = settings::enabled_plugins(start, env).into_iter();
    let plugins = plugins.map(|(name, folder)| (folder, Origin::User, Some(name)));

    let mut all: Vec<Listed> = Vec::new();
    for (folder, origin, plugin) in user.chain(project).chain(plugins) {
        for (kind, name, path) in candidates(&folder) {
            let Some(new) = read(kind, name, path, origin, plugin.as_deref()) else {
                continue;
            };
            // Of two with one name, the user's skill wins, and the project's subagent.
            match (all.iter_mut()).find(|old| old.kind == new.kind && old.name == new.name) {
                Some(old) if kind == ListedKind::Subagent && old.path != new.path => *old = new,
                Some(_) => {}
                None => all.push(new),
            }
        }
    }
    all
}

/// The skills in a `.claude` folder whose frontmatter is not read, each with the cause.
pub fn skill_faults(folder: &Path) -> Vec<(Place, String)> {
    let skills = candidates(folder)
        .into_iter()
        .filter(|(.., file)| file.ends_with("SKILL.md"));
    let fault = |(_, _, file): (ListedKind, String, PathBuf)| {
        let (line, cause) = frontmatter::skill_fault(&read_text(&file).ok()??)?;
        Some((Place { file, line }, cause))
    };
    skills.filter_map(fault).collect()
}

/// Each file that may be listed, with the name that its place gives it.
fn candidates(folder: &Path) -> Vec<(ListedKind, String, PathBuf)> {
    let mut found = Vec::new();
    for (part, kind, depth) in [
        ("skills", ListedKind::Skill, 2),
        ("commands", ListedKind::Skill, DEEPEST_FOLDER),
        ("agents", ListedKind::Subagent, DEEPEST_FOLDER),
    ] {
        let base = folder.join(part);
        let walk = WalkDir::new(&base).follow_links(true).max_depth(depth);
        for entry in walk.sort_by_file_name().into_iter().flatten() {
            let inside = entry.path().strip_prefix(&base).unwrap_or(entry.path());
            let name = inside.slashed().replace(std::path::is_separator, ":");
            let ending = if part == "skills" { ":SKILL.md" } else { ".md" };
            if let Some(name) = name.strip_suffix(ending) {
                found.push((kind, name.to_owned(), entry.path().to_owned()));
            }
        }
    }
    found
}

fn read(
    kind: ListedKind,
    name: String,
    path: PathBuf,
    origin: Origin,
    plugin: Option<&str>,
) -> Option<Listed> {
    let text = read_text(&path).ok()??;
    let fields = frontmatter::fields(&text);
    let field = |key: &str| fields.get(key).and_then(Value::as_str).map(str::trim);
    let (name, description) = match kind {
        ListedKind::Subagent => (field("name")?.to_owned(), field("description")?.to_owned()),
        ListedKind::Skill => {
            let first_line = || frontmatter::split(&text).body.lines().next();
            let parts = [
                field("description").or_else(first_line),
                field("when_to_use"),
            ];
            let whole = parts.into_iter().flatten().collect::<Vec<_>>().join(" - ");
            (name, whole.chars().take(LONGEST_DESCRIPTION).collect())
        }
    };
    let name = plugin.map(|it| format!("{it}:")).unwrap_or_default() + &name;
    let is_true = |value: &Value| value.as_bool() == Some(true) || value.as_str() == Some("true");
    let is_hidden = fields.get("disable-model-invocation").is_some_and(is_true);
    Some(Listed {
        kind,
        entry: (!is_hidden).then(|| format!("- {name}: {description}")),
        name,
        path,
        origin,
    })
}
