//! Keeps the gates on: finds calls with which the agent would weaken the rules that bind it.
//!
//! `before_call` asks the user about what this finds.

mod commands;
mod git;
mod loading;
mod plan;
mod weakening;

use std::path::{Path, PathBuf};

pub use self::git::notices;
pub use self::plan::plan_concerns;
use self::weakening::{WatchedContent, loss};
use crate::agent::AgentKind;
use crate::agent::claude::settings::{self, Layer};
use crate::agent::registration::Wiring;
use crate::evidence::{FileEffect, ParsedCall};
use crate::rules::cards::Cards;
use crate::shell::{EffectKind, Reach};
use crate::store::Workspace;
use crate::store::config;
use crate::text::FileName;
use crate::world::{PathKind, Pick, World};

/// Why the user should be asked before a call, as clauses such as "would loosen the completion
/// gate in config.yaml". Nearly every call gives none.
pub fn concerns(
    parsed: &ParsedCall,
    caller: AgentKind,
    workspace: &Workspace,
    cards: &Cards,
    world: &dyn World,
) -> Vec<String> {
    // The hook is in use with the agent that calls it, wherever that has it from.
    let is_wired =
        |it: Wiring| it.agent == caller || it.is_registered(workspace.root(), &workspace.env);
    let commands = parsed.script.commands.iter();
    let mut concerns: Vec<String> = commands
        .filter_map(|it| commands::concern(it, workspace, world, &is_wired))
        .collect();
    concerns.dedup();
    concerns.extend(git::concerns(parsed, workspace, cards, world));
    concerns.extend(commands::silences_shell(parsed));
    let edits: Vec<&FileEffect> = parsed.edits().filter(|edit| may_matter(edit)).collect();
    if edits.is_empty() {
        return concerns;
    }
    for watched in &watched_files(&edits, workspace, cards) {
        let (file, keeps) = watched;
        let real = world.real_path(file).unwrap_or_else(|| file.clone());
        let is_it = |path: &Path| path == file || path == real;
        // A search for a file that is not there would list the whole tree.
        let is_in_vain = |reach: &Reach| {
            matches!(reach, Reach::Selected { selection, .. } if !selection.is_from_git())
                && world.entry(file) == Some(PathKind::Absent)
        };
        let near = edits.iter().filter(|it| {
            (it.effect.covers(file) || it.effect.covers(&real)) && !is_in_vain(&it.effect.reach)
        });
        let each = near.flat_map(|edit| edit.each_file(Pick::first(&is_it), world));
        let mut own =
            each.filter(|it| is_it(it.path()) || it.effect.real.as_deref().is_some_and(is_it));
        let loss = own.find_map(|edit| loss(watched, &edit, parsed, workspace, world));
        let loss = loss.filter(|_| match keeps {
            WatchedContent::OtherAgent(agent) => Wiring::of(*agent).is_some_and(is_wired),
            _ => true,
        });
        concerns.extend(loss.map(|loss| format!("{loss} in {}", workspace.show(file))));
    }
    concerns
}

/// Most edits are to source files, and need nothing read.
fn may_matter(edit: &FileEffect) -> bool {
    let effect = &edit.effect;
    let is_watched_kind =
        |path: &Path| path.has_extension("md json toml") || path.ends_with(config::FILE_NAME);
    let is_named =
        is_watched_kind(&effect.path) || effect.real.as_deref().is_some_and(is_watched_kind);
    effect.kind != EffectKind::Touch && (is_named || effect.reach != Reach::File)
}

fn gated_files(cards: &Cards) -> Vec<&Path> {
    let gated = cards.iter().filter(|card| !card.gates.is_empty());
    let mut files: Vec<_> = gated.map(|card| card.file.as_path()).collect();
    files.dedup();
    files
}

fn watched_files(
    edits: &[&FileEffect],
    workspace: &Workspace,
    cards: &Cards,
) -> Vec<(PathBuf, WatchedContent)> {
    // The same file in another working tree may be the one that holds.
    let roots = workspace.ruling_roots();
    let mut files = Vec::new();
    for file in gated_files(cards) {
        let twins = roots.iter().map(|it| workspace.project.same_in(it, file));
        files.extend(
            twins
                .chain([file.into()])
                .map(|it| (it.into_owned(), WatchedContent::Cards)),
        );
    }
    files.extend(loading::watched_files(edits, workspace, cards));
    let workbooks = workspace
        .user_workbook()
        .into_iter()
        .chain(roots.iter().map(|root| workspace.workbook_in(root)));
    files.extend(workbooks.map(|folder| (folder.join(config::FILE_NAME), WatchedContent::Config)));

    let mut registries = settings::files(workspace.root(), &workspace.env);
    if workspace.start() != workspace.root() {
        registries.extend(settings::files(workspace.start(), &workspace.env));
    }
    registries.extend(settings::state_file(&workspace.env).map(|file| (Layer::User, file)));
    let new_policies = (edits.iter().map(|edit| edit.path()))
        .filter(|file| settings::is_policy_part(file) && !file.exists());
    registries.extend(new_policies.map(|file| (Layer::Managed, file.to_owned())));
    let registries = registries.into_iter();
    files.extend(registries.map(|(layer, file)| (file, WatchedContent::Registration(layer))));
    for wiring in Wiring::all() {
        let own = wiring.deciding_files(workspace.root(), &workspace.env);
        let keeps = |file| (file, WatchedContent::OtherAgent(wiring.agent));
        files.extend(own.into_iter().map(keeps));
    }
    files.sort();
    files.dedup();
    files
}
