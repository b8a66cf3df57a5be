//! The few settings that decide which instruction files load. The hook reads them on every call.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Layer;
use crate::change::read_text;
use crate::project::Env;
use crate::world::Slashed;

const AGENTS_PLUGIN: &str = "agents-md@builtin";
pub(super) const BOTH_KINDS: &str = "claude-md-and-agents-md";

#[derive(Debug, Clone)]
pub struct LoadingOptions {
    excludes: Vec<String>,
    /// An `AGENTS.md` loads even beside a `CLAUDE.md`.
    pub both_kinds: bool,
    pub auto_memory: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    claude_md_excludes: Vec<String>,
    auto_memory_enabled: Option<bool>,
    plugin_configs: HashMap<String, PluginConfig>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PluginConfig {
    options: PluginOptions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PluginOptions {
    instruction_files: Option<String>,
}

impl LoadingOptions {
    pub fn read(start: &Path, env: &Env) -> Self {
        let mut options = Self {
            excludes: Vec::new(),
            both_kinds: false,
            auto_memory: true,
        };
        for (layer, file) in super::main_files(start, env) {
            let keys = ["claudeMdExcludes", "autoMemoryEnabled", AGENTS_PLUGIN];
            let Some(written) = parse_if_it_names::<Written>(&file, &keys) else {
                continue;
            };
            options.excludes.extend(written.claude_md_excludes);
            options.auto_memory = written.auto_memory_enabled.unwrap_or(options.auto_memory);
            let plugin = written.plugin_configs.get(AGENTS_PLUGIN);
            let kinds = plugin.and_then(|it| it.options.instruction_files.as_deref());
            options.both_kinds |= layer == Layer::User && kinds == Some(BOTH_KINDS);
        }
        options
    }

    /// The pattern of `claudeMdExcludes` that keeps a file from loading.
    pub fn excludes(&self, file: &Path) -> Option<&str> {
        let path = file.slashed();
        let mut patterns = self.excludes.iter().map(String::as_str);
        patterns.find(|pattern| fast_glob::glob_match(pattern, &*path))
    }
}

/// Whether the user has let this project's instructions import files from outside it.
pub fn approves_outside_imports(checkout: &Path, env: &Env) -> bool {
    #[derive(Deserialize)]
    struct State {
        projects: HashMap<PathBuf, Project>,
    }

    #[derive(Deserialize)]
    struct Project {
        #[serde(default, rename = "hasClaudeMdExternalIncludesApproved")]
        approved: bool,
    }

    let keys = ["hasClaudeMdExternalIncludesApproved"];
    super::state_file(env)
        .and_then(|file| parse_if_it_names::<State>(&file, &keys))
        .is_some_and(|state| state.projects.get(checkout).is_some_and(|it| it.approved))
}

/// The name and folder of each plugin that is installed and switched on.
pub fn enabled_plugins(start: &Path, env: &Env) -> Vec<(String, PathBuf)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Switches {
        enabled_plugins: BTreeMap<String, bool>,
    }

    #[derive(Deserialize)]
    struct Registry {
        plugins: HashMap<String, Vec<Installed>>,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Installed {
        install_path: PathBuf,
    }

    let switches: BTreeMap<_, _> = (super::files(start, env).iter())
        .filter_map(|(_, file)| parse_if_it_names::<Switches>(file, &["enabledPlugins"]))
        .flat_map(|it| it.enabled_plugins)
        .collect();
    let file = (env.claude_dir.as_ref()).map(|it| it.join("plugins/installed_plugins.json"));
    let registry = file.and_then(|file| parse_if_it_names::<Registry>(&file, &["installPath"]));
    let find = |(id, is_on): (String, bool)| {
        let installed = registry
            .as_ref()?
            .plugins
            .get(&id)?
            .last()
            .filter(|_| is_on)?;
        Some((
            id.split('@').next()?.to_owned(),
            installed.install_path.clone(),
        ))
    };
    switches.into_iter().filter_map(find).collect()
}

/// A file that is not strict JSON, or has a value of the wrong type, is void to Claude Code too.
fn parse_if_it_names<T: DeserializeOwned>(file: &Path, keys: &[&str]) -> Option<T> {
    let text = read_text(file).ok()??;
    let is_named = keys.iter().any(|key| text.contains(key));
    is_named.then(|| serde_json::from_str(&text).ok())?
}
