//! The files on which it depends whether a file with gates loads at all.

use std::path::{Path, PathBuf};

use super::weakening::WatchedContent;
use crate::agent::claude::loading::{InstructionFile, Loading, Role};
use crate::agent::claude::settings::LoadingOptions;
use crate::evidence::FileEffect;
use crate::rules::cards::Cards;
use crate::store::Workspace;

/// Those that import one, and those whose mere presence would hide one.
pub fn watched_files(
    edits: &[&FileEffect],
    workspace: &Workspace,
    cards: &Cards,
) -> Vec<(PathBuf, WatchedContent)> {
    let (root, agent) = (workspace.root(), workspace.project.agent);
    let hiders = || agent.instructions.iter().chain([&agent.local_instructions]);
    let is_instructions = |edit: &&FileEffect| {
        hiders().any(|name| edit.path().ends_with(name))
            || cards
                .sources()
                .iter()
                .any(|it| edit.effect.covers(&it.file))
    };
    if !edits.iter().any(is_instructions) {
        return Vec::new();
    }
    let mut loading = Loading::at(root, &workspace.env);
    for edit in edits {
        loading.reach(edit.path());
    }
    let loaded = |path: &Path| loading.files.iter().find(|file| file.path == path);
    let mut watched = Vec::new();
    for gated in super::gated_files(cards).into_iter().filter_map(loaded) {
        let mut file: &InstructionFile = gated;
        while let Some(importer) = file.imported_from.as_ref().and_then(|it| loaded(&it.file)) {
            watched.push((
                importer.path.clone(),
                WatchedContent::Import(file.path.clone()),
            ));
            file = importer;
        }
        if file.role == Role::AgentsMd && !LoadingOptions::read(root, &workspace.env).both_kinds {
            for folder in [Some(root), file.path.parent()].into_iter().flatten() {
                let hider =
                    |name: &&str| (folder.join(name), WatchedContent::Hider(file.path.clone()));
                watched.extend(hiders().map(hider));
            }
        }
    }
    watched.sort();
    watched.dedup();
    watched
}
