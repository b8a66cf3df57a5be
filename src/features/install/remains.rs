//! What stays behind after `uninstall`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Target, program};
use crate::card::{Id, Scope};
use crate::rules::cards::Cards;
use crate::store::Workspace;
use crate::text::FileName;

#[derive(Debug, Default, Serialize)]
pub struct Remains {
    /// Claude Code goes on loading these, with no gate behind them.
    pub still_loaded: Vec<LoadedCards>,
    /// Records that nothing loads.
    pub kept_folders: Vec<KeptFolder>,
}

#[derive(Debug, Serialize)]
pub struct LoadedCards {
    pub file: String,
    pub cards: Vec<Id>,
    /// `habits` made the file, so it holds nothing else.
    pub is_own_file: bool,
}

#[derive(Debug, Serialize)]
pub struct KeptFolder {
    pub folder: String,
    pub holds: &'static str,
}

impl Remains {
    /// For the user, those of the present project too.
    pub fn of(workspace: &Workspace, target: Target) -> Self {
        let is_concerned =
            |path: &Path| target == Target::User || path.starts_with(workspace.root());
        let mut remains = Self::default();
        for card in &Cards::load(workspace) {
            if card.gate_only || card.scope == Scope::Session || !is_concerned(&card.file) {
                continue;
            }
            let file = workspace.show(&card.file);
            match remains.still_loaded.last_mut() {
                Some(last) if last.file == file => last.cards.push(card.id.clone()),
                _ => remains.still_loaded.push(LoadedCards {
                    file,
                    cards: vec![card.id.clone()],
                    is_own_file: card.file.name().starts_with("habits"),
                }),
            }
        }
        let mut folders: Vec<(Option<PathBuf>, _)> = vec![
            (
                Some(workspace.workbook()),
                "this project's gate-only cards, cases, notes and config",
            ),
            (
                workspace.user_workbook(),
                "your own gate-only cards, cases, notes and config",
            ),
            (
                workspace.env.state_dir.clone(),
                "session journals, caches and undo data",
            ),
            (program::copy_folder(&workspace.env), "a copy of the binary"),
        ];
        folders.dedup_by(|one, other| one.0 == other.0);
        for (folder, holds) in folders {
            let folder = folder.filter(|it| it.is_dir() && is_concerned(it));
            remains.kept_folders.extend(folder.map(|it| KeptFolder {
                folder: workspace.show(&it),
                holds,
            }));
        }
        remains
    }
}
