//! Where the gate of a path card, or of a package's card, is in force.

use std::path::Path;

use super::Moment;
use super::evaluate::Evaluation;
use super::history::among_files;
use super::occurrence::Occurrence;
use crate::shell::Command;

impl<'a> Evaluation<'a, '_> {
    /// Whether a file is one of those that the card is about. A package's card also speaks of
    /// what is done from that package to files outside the project.
    pub fn is_within(&self, file: &Path) -> bool {
        self.within.is_none_or(|within| {
            within(file)
                || (self.context.project.relative(file).is_none() && self.works_in_package(None))
        })
    }

    /// Whether the card bears on an occurrence. One about files is narrowed file by file instead.
    pub fn card_applies(&self, occurrence: &Occurrence<'a>) -> Option<bool> {
        let is_by_file =
            self.gate.action.is_narrowed_by_file() || matches!(self.moment, Moment::Commit { .. });
        let command = occurrence.command();
        let Some(within) = self
            .within
            .filter(|_| !is_by_file && !self.works_in_package(command))
        else {
            return Some(true);
        };
        if let Some(command) = command.filter(|it| self.runs_beside_package(it)) {
            return Some(command.effects.iter().any(|effect| within(&effect.path)));
        }
        let mut now = self.parsed().into_iter().flat_map(|parsed| &parsed.effects);
        if now.any(|effect| within(effect.path())) {
            return Some(true);
        }
        let session = self.context.session()?;
        let edited = session.edits().iter().map(|file| &file.path);
        let is_touched = session
            .reads()
            .iter()
            .chain(edited)
            .any(|path| within(path));
        among_files(session, is_touched)
    }

    /// The package, from the root, if the card is about all of one.
    fn whole_package(&self) -> Option<&Path> {
        let (project, within) = (self.context.project, self.within?);
        (project.package.as_deref()).filter(|package| within(&project.root.join(package)))
    }

    /// Whether the session began in the card's package, or the command or call is made there.
    fn works_in_package(&self, command: Option<&Command>) -> bool {
        let here = match command {
            Some(command) => command.folder.as_ref(),
            None => self.parsed().map(|parsed| &parsed.call.cwd),
        };
        let mut folders = self.context.project.start.iter().chain(here);
        self.whole_package().is_some()
            && self
                .within
                .is_some_and(|within| folders.any(|it| within(it)))
    }

    /// Whether a command runs in another part of the project, and not above the package.
    fn runs_beside_package(&self, command: &Command) -> bool {
        let folder = command.folder.as_deref();
        let folder = folder.and_then(|it| self.context.project.relative(it));
        (self.whole_package().zip(folder))
            .is_some_and(|(package, folder)| !package.starts_with(folder))
    }
}
