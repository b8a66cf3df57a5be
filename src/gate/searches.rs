//! Finds the searches that show the lines of a file which a `read` gate names.

use std::path::{Path, PathBuf};

use super::evaluate::Evaluation;
use super::file_change::FileChange;
use super::occurrence::{Occurrence, Presence};
use super::wording::quoted;
use crate::evidence::{ParsedCall, Tool};
use crate::shell::{self, Command, Matched, Script, Search, Selection};
use crate::text::shell_quote;
use crate::world::Slashed;

/// With more named files than this in a search's way, the rest are unknown.
const MOST_OPENED: usize = 2000;

impl<'a> Evaluation<'a, '_> {
    pub fn searches(&self, parsed: &'a ParsedCall<'a>) -> Vec<Occurrence<'a>> {
        let Tool::Search {
            pattern,
            path,
            shows_lines,
            filters,
        } = &parsed.call.tool
        else {
            let of_command = |command: &'a Command| {
                let matched = Some(Matched::any(command));
                Some(Occurrence {
                    matched,
                    ..self.in_folders(&parsed.script, command)?
                })
            };
            return parsed
                .script
                .commands
                .iter()
                .filter_map(of_command)
                .collect();
        };
        // A search that is aimed at a file shows its lines, as a read does.
        if let Some(path) = path
            .as_ref()
            .filter(|it| self.is_narrowed() && self.protects(it))
        {
            return vec![self.of_search("This searches", path)];
        }
        if !shows_lines || self.gate.operands.paths().is_empty() {
            return Vec::new();
        }
        let place = path.as_ref().unwrap_or(&parsed.call.cwd).slashed();
        let words = filters
            .iter()
            .map(String::as_str)
            .chain(["-e", pattern, &place]);
        let words: Vec<_> = words.map(shell_quote).collect();
        let line = format!("rg --hidden {}", words.join(" "));
        let script = shell::read(
            &line,
            &parsed.call.cwd,
            self.context.project,
            self.context.world,
        );
        script
            .commands
            .iter()
            .filter_map(|it| self.in_folders(&script, it))
            .collect()
    }

    fn protects(&self, file: &Path) -> bool {
        self.names(file) && self.is_within(file)
    }

    /// Whether a search is for what the gate protects, and not a wider one that takes it in.
    fn is_aimed(&self, search: &Search) -> bool {
        let mut paths = search.paths.iter();
        paths.all(|path| self.protects(path) || self.protects(&path.join("_")))
    }

    /// Whether a wider search opens a file and shows nothing of it, as `xargs grep` may.
    pub fn is_passed_over(&self, parsed: &ParsedCall<'_>, change: &FileChange<'_>) -> bool {
        let shows_nothing = || {
            let command = change.command.filter(|_| change.is_done_once())?;
            command.search.as_ref().filter(|it| !self.is_aimed(it))?;
            let name = self.context.project.show(&change.path);
            let printed = parsed.script.printed_by(command)?;
            Some(!printed.matches(&change.path, &name, self.context.world)?)
        };
        self.protects(&change.path) && shows_nothing() == Some(true)
    }

    fn in_folders(&self, script: &Script, command: &Command) -> Option<Occurrence<'a>> {
        let (globs, project) = (self.gate.operands.paths(), self.context.project);
        let folders = command.search.as_ref()?.folders.iter();
        let mut folders = folders.filter(|it| {
            globs
                .iter()
                .any(|glob| glob.may_reach_into(&it.folder, project))
        });
        let found = folders.find_map(|it| self.in_folder_of(script, command, it))?;
        script.shows_lines_of(command).then_some(found)
    }

    fn in_folder_of(
        &self,
        script: &Script,
        command: &Command,
        searched: &Selection,
    ) -> Option<Occurrence<'a>> {
        let doubt = || Some(Occurrence::presence(Presence::Doubtful));
        let files = self.named_files(searched);
        // As with a file, it does not matter what is sought in a folder that is protected whole.
        if self.is_aimed(command.search.as_ref()?) && files.as_ref().is_none_or(|it| !it.is_empty())
        {
            return Some(self.of_search("This searches", &searched.folder));
        }
        let Some(files) = files else { return doubt() };
        files.first()?;
        let Some(printed) = script.printed_by(command) else {
            return doubt();
        };
        let is_shown = |file: &&PathBuf| {
            let name = format!("./{}", self.context.project.show(file));
            printed.has_line_of(file, &name, self.context.world) == Some(true)
        };
        match files.iter().take(MOST_OPENED).find(is_shown) {
            Some(file) => Some(self.of_search("This search shows lines of", file)),
            None => doubt().filter(|_| files.len() > MOST_OPENED),
        }
    }

    /// The files that both the gate and the search take in. No more is listed than could hold one.
    fn named_files(&self, searched: &Selection) -> Option<Vec<PathBuf>> {
        let (project, world) = (self.context.project, self.context.world);
        let starts = self
            .gate
            .operands
            .paths()
            .iter()
            .flat_map(|glob| glob.starts(&searched.folder, project));
        let mut starts: Vec<PathBuf> = starts
            .filter_map(|(start, _)| match &searched.folder {
                folder if folder.starts_with(&start) => Some(folder.clone()),
                folder => start.starts_with(folder).then_some(start),
            })
            .collect();
        starts.sort();
        starts.dedup_by(|inner, outer| inner.starts_with(outer));
        let mut files = Vec::new();
        for start in starts {
            files.extend(world.own_files_under(&start)?);
        }
        files.retain(|file| self.protects(file) && searched.holds(file, false));
        Some(files)
    }

    fn of_search(&self, what: &str, path: &Path) -> Occurrence<'a> {
        let shown = self.context.project.show(path);
        Occurrence {
            what: format!("{what} {}", quoted(&shown)),
            subject: Some(shown.into()),
            ..Occurrence::default()
        }
    }
}
