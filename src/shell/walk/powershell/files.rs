//! The cmdlets that read, write, move and delete files.

use std::path::Path;

use super::call::{Call, drive_of};
use super::stream_of;
use crate::shell::place::Stream;
use crate::shell::powershell::cmdlets::Action;
use crate::shell::walk::Walker;
use crate::shell::{Command, EffectKind, Reach, Selection, Word};
use crate::world::Slashed;

impl Walker<'_> {
    /// Sets what a path such as `Env:NAME` stands for.
    pub(super) fn set_on_drive(&mut self, call: &Call, values: &[Word]) {
        for path in call.values("Path") {
            if let Some((drive, name)) = drive_of(&path) {
                let name = name.trim_start_matches(['\\', '/']);
                self.set_variable(&format!("${drive}:{name}"), values.to_vec());
            }
        }
        if let Some(name) = call.value("Name") {
            self.set_variable(&format!("$env:{}", name.text()), values.to_vec());
        }
    }

    pub(super) fn remove(&mut self, call: &Call) -> Stream {
        self.set_on_drive(call, &[]);
        let targets = self.targets(call);
        if targets.is_empty() {
            self.affect(call, &EffectKind::Delete, &[]);
            return Vec::new();
        }
        let words = call.twin("rm", &[("Recurse", "-r"), ("Force", "-f")]);
        self.run_twin([words, vec![Word::new("--")], targets].concat(), call)
    }

    pub(super) fn transfer(&mut self, action: Action, call: &Call) -> Option<Stream> {
        let sources = self.targets(call);
        let mut words = match action {
            Action::Duplicate => call.twin("cp", &[("Recurse", "-r")]),
            Action::Move if call.has("Force") => call.twin("mv", &[]),
            // Neither replaces a file that is there.
            _ => call.twin("mv -n", &[]),
        };
        let given = call.value("Destination").or(call.value("NewName"));
        let target = match given.map(|it| self.path_of(&it)) {
            None => Word::new("."),
            Some(block) if block.text().starts_with('{') => Word::unknown("$VALUE"),
            Some(name) if action == Action::Rename && !name.text().contains('/') => {
                let folder = sources
                    .first()
                    .and_then(|it| Path::new(it.as_path()?).parent());
                let beside = |folder: &Path| name.part(&folder.join(name.text()).slashed());
                folder.map_or(Word::unknown("$VALUE"), beside)
            }
            Some(path) => path,
        };
        words.extend([Word::new("--")].into_iter().chain(sources).chain([target]));
        self.run_twin(words, call);
        (!call.has("PassThru")).then(Vec::new)
    }

    pub(super) fn create(&mut self, call: &Call) -> Option<Stream> {
        let mut paths = self.paths(call, "Path");
        if let Some(name) = call.value("Name") {
            paths.extend((!call.has("Path")).then(|| Word::new(".")));
            for path in &mut paths {
                *path = self.path_of(&Word::join([&*path, &name], "/"));
            }
        }
        let kind = call.value("Type").map(|it| it.text().to_lowercase());
        let text = call.value("Value").map(|it| it.known().map(str::to_owned));
        match (kind.as_deref().and_then(|it| it.chars().next()), text) {
            (Some('d'), _) => {
                self.run_twin([call.twin("mkdir -p", &[]), paths.clone()].concat(), call);
            }
            (None | Some('f'), Some(text)) => self.affect(call, &EffectKind::Write(text), &paths),
            // In a branch, the line has most likely seen that the file is not there.
            (None | Some('f'), None) if call.has("Force") && !call.context.conditional => {
                let text = call.input().is_none().then(String::new);
                self.affect(call, &EffectKind::Write(text), &paths);
            }
            (None | Some('f'), None) => self.affect(call, &EffectKind::Touch, &paths),
            _ => self.affect(call, &EffectKind::Write(None), &paths),
        }
        (!paths.is_empty()).then(|| stream_of(paths))
    }

    pub(super) fn read(&mut self, call: &Call) -> Option<Stream> {
        let mut words = match (call.value("First"), call.value("Last")) {
            (Some(lines), _) => [call.twin("head -n", &[]), vec![lines]].concat(),
            (_, Some(lines)) => [call.twin("tail -n", &[]), vec![lines]].concat(),
            _ => call.twin("cat", &[]),
        };
        let files = self.targets(call);
        let is_text = call.name == "Get-Content" && !files.is_empty();
        words.extend(files);
        Some(self.run_twin(words, call)).filter(|_| is_text)
    }

    pub(super) fn write(&mut self, call: &Call) -> Option<Stream> {
        let values = call.values("Value");
        let given = call.has("Value") || call.name == "Clear-Content";
        let stream = if given {
            Some(stream_of(values))
        } else {
            call.input().cloned()
        };
        let text = stream.as_ref().map(|it| self.place().text_of(it));
        let text = text.as_ref().and_then(Word::known).map(|text| {
            // A lone line break is all that is left of a file that is emptied.
            let is_cut = call.has("NoNewline") || text == "\n";
            text.strip_suffix('\n')
                .filter(|_| is_cut)
                .unwrap_or(text)
                .to_owned()
        });
        let kind = if call.name == "Add-Content" || call.has("Append") {
            EffectKind::Append(text)
        } else {
            EffectKind::Write(text)
        };
        let files = if given {
            self.targets(call)
        } else {
            self.paths(call, "Path")
        };
        self.affect(call, &kind, &files);
        let passes_on = call.name == "Tee-Object" || call.has("PassThru");
        if passes_on { stream } else { Some(Vec::new()) }
    }

    pub(super) fn search(&mut self, call: &Call) -> Option<Stream> {
        let flags = [("NotMatch", "-v"), ("Quiet", "-q"), ("SimpleMatch", "-F")];
        let mut words = call.twin("grep", &flags);
        words.extend((!call.has("SimpleMatch")).then(|| Word::new("-E")));
        words.extend((!call.has("CaseSensitive")).then(|| Word::new("-i")));
        for pattern in call.values("Pattern") {
            words.extend([Word::new("-e"), pattern]);
        }
        if call.has("Path") || call.listings().is_some() {
            words.extend(self.targets(call));
        }
        self.run_twin(words, call);
        // Of the files in a listing it shows only those that match, as a search of a folder does.
        let Command {
            effects, search, ..
        } = self.script.commands.last_mut()?;
        let search = search.as_mut().filter(|it| !it.is_silent)?;
        effects.retain(|effect| match &effect.reach {
            Reach::Selected { selection, .. } => {
                search.folders.push(Selection::clone(selection));
                false
            }
            _ => true,
        });
        None
    }
}
