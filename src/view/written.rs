//! A change, shown before or after it is written.

use serde::Serialize;

use super::{Page, Report, Tone};
use crate::change::{Applied, Change, FileFate};
use crate::rules::sharing::Unshared;
use crate::text;
use crate::world::ProjectContext;

/// What every command that writes reports. The JSON has the command's own keys beside these.
#[derive(Debug, Serialize)]
pub struct Written<R> {
    applied: bool,
    /// Whether `undo` can take it back.
    undoable: bool,
    files: Vec<String>,
    diff: String,
    /// The team's files among them that no clone will have.
    pub ignored_by_git: Vec<Unshared>,
    #[serde(flatten)]
    pub report: R,
    #[serde(skip)]
    diffs: Vec<ShownDiff>,
    /// The diffs are left out, as for a note, which is written at once.
    #[serde(skip)]
    pub quiet: bool,
}

#[derive(Debug)]
struct ShownDiff {
    file: String,
    fate: FileFate,
    hunks: String,
    is_bookkeeping: bool,
}

impl<R: Report> Written<R> {
    pub fn preview(change: &Change, report: R, project: &ProjectContext) -> Self {
        let diffs: Vec<_> = change
            .diffs()
            .map(|diff| ShownDiff {
                file: project.show(diff.path),
                fate: diff.fate,
                hunks: mask_context(&diff.hunks),
                is_bookkeeping: diff.path.ends_with("habits/log.md")
                    || !R::shows_diff(diff.path, diff.fate),
            })
            .collect();
        let program = change.copied_program().map(|it| project.show(it));
        let edited = diffs.iter().map(|diff| diff.file.clone());
        Self {
            applied: false,
            undoable: false,
            files: program.into_iter().chain(edited).collect(),
            diff: diffs.iter().map(ShownDiff::unified).collect(),
            ignored_by_git: Vec::new(),
            report,
            diffs,
            quiet: false,
        }
    }

    pub fn mark(&mut self, applied: Applied) {
        self.applied = true;
        self.undoable = applied == Applied::WithUndo && R::CAN_BE_UNDONE && !self.diffs.is_empty();
    }

    /// The diffs and the command's own words, without the line that says how it ended.
    pub fn body(&self, page: &mut Page) {
        for diff in self
            .diffs
            .iter()
            .filter(|diff| !self.quiet && !diff.is_bookkeeping)
        {
            page.gap();
            diff.draw(page);
        }
        page.gap();
        self.report.text(page);
        for unshared in &self.ignored_by_git {
            page.gap();
            let words = format!("{}. To share, {}", unshared.problem(), unshared.remedy());
            page.item(Tone::Warn.of("! "), words);
            page.commands(&unshared.lines);
        }
    }

    pub fn ending(&self, page: &mut Page) {
        if self.files.is_empty() {
            return;
        }
        if !self.applied {
            page.gap();
            let preview = Tone::Warn.of("Preview only.").plain(" To write it, add ");
            return page.paragraph(preview.and(Tone::Accent, "--apply").plain("."));
        }
        if !self.quiet {
            let files = text::count(self.files.len(), "file");
            let mut done = Tone::Good.of("✓").plain(format!(" Changed {files}."));
            if self.undoable {
                done = done
                    .plain(" To take it back: ")
                    .and(Tone::Accent, "habits undo");
            }
            page.gap();
            page.paragraph(done);
        }
        if R::CAN_BE_UNDONE && !self.undoable && !self.diffs.is_empty() {
            page.item(
                Tone::Warn.of("! "),
                "`habits undo` cannot take this back, because the state folder cannot be written. \
                 HABITS_STATE_DIR can name another.",
            );
        }
    }
}

impl<R: Report> Report for Written<R> {
    fn text(&self, page: &mut Page) {
        self.body(page);
        self.ending(page);
    }
}

impl ShownDiff {
    fn unified(&self) -> String {
        let side = |absent_when| {
            if self.fate == absent_when {
                "/dev/null"
            } else {
                &self.file
            }
        };
        format!(
            "--- {}\n+++ {}\n{}",
            side(FileFate::Created),
            side(FileFate::Removed),
            self.hunks
        )
    }

    fn draw(&self, page: &mut Page) {
        let fate = match self.fate {
            FileFate::Created => " (new)",
            FileFate::Changed => "",
            FileFate::Removed => " (removed)",
        };
        page.line(Tone::Strong.of(&self.file).and(Tone::Dim, fate));
        for line in self.hunks.lines() {
            match line.as_bytes().first() {
                Some(b'+') => page.line(Tone::Good.of(line)),
                Some(b'-') => page.line(Tone::Bad.of(line)),
                Some(b'@') if self.fate != FileFate::Changed => {}
                _ => page.line(Tone::Dim.of(line)),
            }
        }
    }
}

/// A settings file may hold a key next to the lines that change, or on one of them. New lines are
/// shown as they will be written, unless they take over a secret from an old one.
fn mask_context(hunks: &str) -> String {
    let lines = || hunks.split_inclusive('\n');
    let moves_secret = lines().any(|line| line.starts_with('-') && text::mask(line) != line);
    let shown = lines().map(|line| match line.split_at_checked(1) {
        Some((mark, rest)) if mark != "+" || moves_secret => [mark, &text::mask(rest)].concat(),
        _ => line.to_owned(),
    });
    shown.collect()
}
