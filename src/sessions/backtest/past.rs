//! The world as a transcript tells it. Today's disk is never asked.

use std::ffi::OsString;
use std::path::Path;

use foldhash::HashMap;

use crate::evidence::{Call, Original, Outcome, ParsedCall, Status, Tool};
use crate::shell::{EffectKind, PatchChange};
use crate::text::Shared;
use crate::world::{PathKind, ProjectContext, World};

/// Once the texts that are held pass this many bytes, only the files' existence is kept.
const MOST_TEXT: usize = 4 << 20;

#[derive(Debug)]
enum Known {
    Absent,
    Exists,
    Text(Shared),
}

#[derive(Debug, Default)]
pub struct Past {
    /// By the text of their paths, which are normal.
    files: HashMap<OsString, Known>,
    text_bytes: usize,
    /// The project, and the branch that was checked out at its root.
    pub checkout: Option<(ProjectContext, String)>,
}

impl Past {
    /// Takes in what a call's result says of its file as it was before the call.
    pub fn learn_before(&mut self, call: &Call, outcome: &Outcome) {
        if let Tool::Patch(files) = &call.tool {
            for file in files {
                let is_new = matches!(file.change, PatchChange::Add(_));
                self.set(
                    &file.path,
                    if is_new { Known::Absent } else { Known::Exists },
                );
            }
        }
        let (Tool::Write { path, .. } | Tool::Edit { path, .. } | Tool::EditNotebook { path, .. }) =
            &call.tool
        else {
            return;
        };
        match &outcome.original {
            Original::Text(text) => self.set(path, Known::Text(text.clone())),
            Original::Absent => self.set(path, Known::Absent),
            // What was known may be stale by now, and an edit carries the text that it replaces.
            Original::Unknown if matches!(call.tool, Tool::Edit { .. }) => {
                self.set(path, Known::Exists);
            }
            Original::Unknown => {}
        }
    }

    pub fn learn_after(&mut self, parsed: &ParsedCall<'_>, outcome: &Outcome) {
        for file in &parsed.effects {
            let is_sure = outcome.status == Status::Ok
                && file
                    .command
                    .is_none_or(|at| !parsed.script.commands[at].conditional);
            let known = match file.effect.kind {
                EffectKind::Read
                    if is_sure
                        && matches!(parsed.call.tool, Tool::Read { .. })
                        && self.contents(file.path()).is_none() =>
                {
                    Some(Known::Exists)
                }
                EffectKind::Read => continue,
                _ if !is_sure => None,
                EffectKind::Delete | EffectKind::MoveTo(_) => Some(Known::Absent),
                _ => {
                    let texts = file.texts(self);
                    texts
                        .after
                        .filter(|_| texts.whole)
                        .map(Known::Text)
                        .or_else(|| file.existed(self).map(|_| Known::Exists))
                }
            };
            if !matches!(known, Some(Known::Exists | Known::Text(_))) {
                self.files
                    .retain(|path, _| !Path::new(path).starts_with(file.path()));
            }
            if let Some(known) = known {
                self.set(file.path(), known);
            }
        }
    }

    /// Between turns the user may have changed anything.
    pub fn forget_details(&mut self) {
        self.files
            .retain(|_, known| !matches!(known, Known::Absent));
        self.files
            .values_mut()
            .for_each(|known| *known = Known::Exists);
        self.text_bytes = 0;
    }

    fn set(&mut self, path: &Path, known: Known) {
        if let Known::Text(text) = &known {
            if self.text_bytes > MOST_TEXT {
                self.forget_details();
            }
            self.text_bytes += text.len();
        }
        self.files.insert(path.into(), known);
    }
}

impl World for Past {
    fn entry(&self, path: &Path) -> Option<PathKind> {
        self.files.get(path.as_os_str()).map(|known| match known {
            Known::Absent => PathKind::Absent,
            Known::Exists | Known::Text(_) => PathKind::File,
        })
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        match self.files.get(file.as_os_str())? {
            Known::Text(text) => Some(text.clone()),
            Known::Absent | Known::Exists => None,
        }
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        let (project, branch) = self.checkout.as_ref()?;
        (project.tree_of(folder)? == project.root).then(|| branch.clone())
    }
}
