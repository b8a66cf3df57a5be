//! What can be found out about a lapse: the files and commands in it, and whether the card had
//! reached the agent.

use std::path::{Path, PathBuf};

use jiff::SignedDuration;

use crate::agent::TranscriptEntry;
use crate::agent::transcript::{self, Reader};
use crate::change::last_written;
use crate::evidence::{Event, Status, Tool};
use crate::prose::draft;
use crate::rules::cards::LiveCard;
use crate::store::Workspace;
use crate::text;
use crate::world::Slashed;

/// An older session is not taken to be the one in which the lapse happened.
const RECENT: SignedDuration = SignedDuration::from_hours(24);
const MOST_FILES: usize = 12;
const FILES_LABEL: &str = "Files: ";

#[derive(Debug, Default)]
pub struct Incident {
    /// From the project's root.
    pub files: Vec<String>,
    pub commands: Vec<String>,
    pub transcript: Option<PathBuf>,
    /// Whether a path card had loaded in that session. `None` with no session to look at.
    pub loaded: Option<bool>,
}

impl Incident {
    pub fn of(
        workspace: &Workspace,
        card: &LiveCard,
        what: &str,
        files: &[PathBuf],
        transcript: Option<PathBuf>,
    ) -> Self {
        let named = draft::named_in(what);
        let typed = files.iter().map(|file| workspace.resolve(file));
        let mut paths: Vec<PathBuf> = typed
            .chain(named.paths.iter().map(|path| workspace.root().join(path)))
            .collect();
        let transcript = transcript.or_else(|| recent_transcript(workspace));
        let session = transcript
            .as_deref()
            .and_then(|file| Seen::in_transcript(file, card));
        if let Some(session) = session.as_ref().filter(|_| paths.is_empty()) {
            paths.clone_from(&session.last_edits);
        }
        let mut files: Vec<String> = paths
            .iter()
            .filter_map(|path| inside(workspace, path))
            .collect();
        files.sort();
        files.dedup();
        files.truncate(MOST_FILES);
        let loaded = session
            .filter(|_| card.trigger.is_some())
            .map(|session| session.loaded_card);
        Self {
            files,
            commands: named.commands,
            transcript,
            loaded,
        }
    }

    /// A case's Evidence, which [`files_of_case`] reads back.
    pub fn evidence(&self) -> String {
        let session = self.transcript.as_deref().and_then(Path::file_stem);
        let files = self.files.iter().map(|file| format!("`{file}`"));
        let lines = [
            session.map(|id| format!("- Session: {}", id.display())),
            (!self.files.is_empty())
                .then(|| format!("- {FILES_LABEL}{}", files.collect::<Vec<_>>().join(", "))),
            (self.loaded == Some(false))
                .then(|| "- The card had not loaded in that session.".to_owned()),
        ];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}

/// The project's files that a case names, whether `lapse` or a person wrote it.
pub fn files_of_case(workspace: &Workspace, what_happened: &str, evidence: &str) -> Vec<String> {
    let paths = match evidence
        .lines()
        .find_map(|line| line.split_once(FILES_LABEL))
    {
        Some((_, listed)) => listed
            .split('`')
            .skip(1)
            .step_by(2)
            .map(str::to_owned)
            .collect(),
        None => draft::named_in(&format!("{what_happened}\n{evidence}")).paths,
    };
    paths
        .iter()
        .filter_map(|path| inside(workspace, &workspace.root().join(path)))
        .collect()
}

fn inside(workspace: &Workspace, path: &Path) -> Option<String> {
    let path = crate::world::normalize(path);
    let relative = text::one_line(&workspace.project.relative(&path)?.slashed());
    // With its slash a folder is not taken for a file in the folder above.
    (!relative.is_empty()).then(|| {
        if path.is_dir() {
            relative + "/"
        } else {
            relative
        }
    })
}

fn recent_transcript(workspace: &Workspace) -> Option<PathBuf> {
    let all = transcript::of_project(&workspace.env, workspace.root()).into_iter();
    let (written, latest) = all
        .filter_map(|file| Some((last_written(&file)?, file)))
        .max()?;
    (workspace.env.now.duration_since(written) < RECENT).then_some(latest)
}

#[derive(Default)]
struct Seen {
    loaded_card: bool,
    /// The files edited in the last turn that edited any.
    last_edits: Vec<PathBuf>,
}

impl Seen {
    fn in_transcript(file: &Path, card: &LiveCard) -> Option<Self> {
        let (mut seen, mut is_new_turn) = (Self::default(), false);
        for record in Reader::open(file).ok()? {
            match record.entry {
                TranscriptEntry::Loaded(file) => seen.loaded_card |= file == card.file,
                // A path card leaves the context with the rest, until a matching file is read again.
                TranscriptEntry::Compacted => seen.loaded_card = false,
                TranscriptEntry::Event(Event::Prompt(_)) => is_new_turn = true,
                TranscriptEntry::Event(Event::Mentioned(path)) => {
                    seen.loaded_card |= card.covers(&path);
                }
                TranscriptEntry::Event(Event::Finished(call, outcome))
                    if outcome.status == Status::Ok =>
                {
                    match &call.tool {
                        Tool::Read { path } => seen.loaded_card |= card.covers(path),
                        Tool::Write { .. } | Tool::Edit { .. } | Tool::Patch(_) => {
                            if std::mem::take(&mut is_new_turn) {
                                seen.last_edits.clear();
                            }
                            let paths = call.tool.edited_paths().into_iter();
                            seen.last_edits.extend(paths.map(Path::to_owned));
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Some(seen)
    }
}
