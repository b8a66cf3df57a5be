//! Keeps the gates on: finds calls with which the agent would weaken the rules that bind it.

mod commands;
mod plan;
mod weakening;

use std::path::{Path, PathBuf};

pub use self::plan::plan_concerns;
use self::weakening::{WatchedContent, loss};
use crate::agent::claude::settings;
use crate::evidence::{FileEffect, ParsedCall};
use crate::rules::cards::Cards;
use crate::shell::{EffectKind, Reach};
use crate::store::Workspace;
use crate::store::config;
use crate::world::World;

/// Why the user should be asked before a call, as clauses such as "would loosen the completion
/// gate in config.yaml". Nearly every call gives none.
pub fn concerns(
    parsed: &ParsedCall,
    workspace: &Workspace,
    cards: &Cards,
    world: &dyn World,
) -> Vec<String> {
    let commands = parsed.script.commands.iter();
    let mut concerns: Vec<String> = commands
        .filter_map(|it| commands::concern(it, workspace, world))
        .collect();
    concerns.dedup();
    let edits: Vec<&FileEffect> = parsed.edits().filter(|edit| may_matter(edit)).collect();
    if edits.is_empty() {
        return concerns;
    }
    for (file, keeps) in watched_files(workspace, cards) {
        let real = world.real_path(&file).unwrap_or_else(|| file.clone());
        let is_it = |path: &PathBuf| *path == file || *path == real;
        let near = edits
            .iter()
            .filter(|it| it.effect.covers(&file) || it.effect.covers(&real));
        let each = near.flat_map(|edit| edit.each_file(world));
        let mut own = each.filter(|it| is_it(&it.effect.path) || it.effect.real.iter().any(is_it));
        let loss = own.find_map(|edit| loss(keeps, &edit, parsed, world));
        concerns.extend(loss.map(|loss| format!("{loss} in {}", workspace.show(&file))));
    }
    concerns
}

/// Most edits are to source files, and need nothing read.
fn may_matter(edit: &FileEffect) -> bool {
    let effect = &edit.effect;
    let may_hold_rules = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".md") || name.ends_with(config::FILE_NAME) || name.contains("settings")
    };
    let is_named =
        may_hold_rules(&effect.path) || effect.real.as_deref().is_some_and(may_hold_rules);
    effect.kind != EffectKind::Touch && (is_named || effect.reach != Reach::File)
}

fn watched_files(workspace: &Workspace, cards: &Cards) -> Vec<(PathBuf, WatchedContent)> {
    let gated = cards.iter().filter(|card| !card.gates.is_empty());
    let mut files: Vec<_> = gated
        .map(|card| (card.file.clone(), WatchedContent::Cards))
        .collect();
    files.dedup();
    let workbooks = workspace
        .user_workbook()
        .into_iter()
        .chain([workspace.workbook()]);
    files.extend(workbooks.map(|folder| (folder.join(config::FILE_NAME), WatchedContent::Config)));
    let registries = settings::files(workspace.root(), &workspace.env);
    files.extend(
        registries
            .into_iter()
            .map(|(_, file)| (file, WatchedContent::Registration)),
    );
    files
}
