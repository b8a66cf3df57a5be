//! What `install` and `uninstall` do, in a few lines under their diff.

use std::path::Path;

use super::{Line, Page, Report, Tone};
use crate::card::Id;
use crate::change::FileFate;
use crate::features::install::{
    Installed, KitFile, KitState, Registration, Remains, Target, Uninstalled,
};
use crate::text::{list, shell_quote};

impl Report for Installed {
    fn text(&self, page: &mut Page) {
        let registered = |label, it: &Registration| {
            let state = if it.changed { "added" } else { "up to date" };
            (label, noted(&it.file, state))
        };
        let binary = self.binary.iter().map(|it| ("Binary", kit_row(it).1));
        let mut rows: Vec<_> = binary.collect();
        rows.extend(self.skill_and_agents.iter().map(kit_row));
        rows.extend(self.hook.iter().map(|it| registered("Hook", it)));
        rows.extend(self.mcp.iter().map(|it| registered("MCP", it)));
        page.fields(rows);
        if (self.skill_and_agents.iter()).any(|it| it.state == KitState::Foreign) {
            page.gap();
            page.paragraph(Tone::Warn.of(
                "A file that habits did not write is never replaced. To get ours, move it away \
                 and install again.",
            ));
        }
        page.gap();
        match &self.hook {
            Some(hook) if hook.changed => self.what_the_hook_does(page),
            None if !self.was_armed => {
                page.paragraph(
                    "Your settings are untouched, so no gate runs. To register the hook:",
                );
                page.commands([self.target.install_command(self.agent)]);
            }
            Some(_) if self.is_unchanged() => page.paragraph("Nothing to change."),
            _ => page.paragraph("No habit is written or changed."),
        }
        if (self.binary.as_ref()).is_some_and(|it| it.state == KitState::New) {
            page.gap();
            page.paragraph(
                "The binary is copied, since its package may be moved or cleared away. After an \
                 upgrade, install again to renew the copy.",
            );
        }
        if let Some(caveat) = self.caveat {
            page.gap();
            page.paragraph(Tone::Warn.of(caveat));
        }
        if !self.other_agents.is_empty() {
            page.gap();
            let others =
                crate::text::list(self.other_agents.iter().map(|it| it.profile().title), "and");
            page.paragraph(format!("The same cards can bind {others}:"));
            page.commands(
                self.other_agents
                    .iter()
                    .map(|it| self.target.install_command(*it)),
            );
        }
    }

    fn shows_diff(file: &Path, fate: FileFate) -> bool {
        is_worth_a_diff(file, fate)
    }
}

impl Installed {
    fn is_unchanged(&self) -> bool {
        let is_written = |it: &KitFile| matches!(it.state, KitState::New | KitState::Updated);
        let mut files = self.binary.iter().chain(&self.skill_and_agents);
        !files.any(is_written) && !self.mcp.iter().any(|it| it.changed)
    }

    fn what_the_hook_does(&self, page: &mut Page) {
        let folder = self.state_folder.as_deref().unwrap_or("its state folder");
        page.paragraph(format!(
            "The hook runs your cards' gates, and blocks a claim that checks pass when nothing \
             shows it. For that it records each session's commands, paths, search patterns, \
             latest prompt, check results and some added lines, with secrets masked, in {folder}, \
             for 30 days. Nothing leaves this machine."
        ));
        if self.target == Target::Project {
            page.gap();
            page.paragraph(
                "Commit these files. The hook stays quiet for a teammate who has no habits on PATH.",
            );
        }
    }
}

impl Report for Uninstalled {
    fn text(&self, page: &mut Page) {
        let mut rows: Vec<_> = self.skill_and_agents.iter().map(kit_row).collect();
        let unregistered = self.unregistered.iter();
        rows.extend(unregistered.map(|file| ("Settings", noted(file, "habits taken out"))));
        if rows.is_empty() {
            page.paragraph(match self.target {
                Target::User => "Nothing is installed for you. For a team's copy, add --project.",
                Target::Project => "Nothing is installed in this project.",
            });
        } else {
            page.fields(rows);
        }
        for place in &self.left {
            page.paragraph(Tone::Warn.of(format!("The hook at {place} is your own, and stays.")));
        }
        draw_remains(page, &self.remains);
    }

    fn shows_diff(file: &Path, fate: FileFate) -> bool {
        is_worth_a_diff(file, fate)
    }
}

fn draw_remains(page: &mut Page, remains: &Remains) {
    // Inside quotes, a shell leaves `~` as it is.
    let quoted = |path: &str| match path.strip_prefix("~/") {
        Some(rest) => format!("~/{}", shell_quote(rest)),
        None => shell_quote(path).to_string(),
    };
    for it in &remains.still_loaded {
        page.gap();
        let (cards, file) = (list(it.cards.iter().map(Id::as_str), "and"), &it.file);
        let words = format!("{cards} in {file} will go on loading, with no gate.");
        if it.is_own_file {
            page.paragraph(words + " To remove the file:");
            page.commands([format!("rm {}", quoted(file))]);
        } else {
            page.paragraph(words + " To remove a card, delete its section there.");
        }
    }
    for it in &remains.kept_folders {
        page.gap();
        page.paragraph(format!(
            "{} stays, with {}. To remove it:",
            it.folder, it.holds
        ));
        page.commands([format!("rm -r {}", quoted(&it.folder))]);
    }
}

/// The settings are what the user must agree to. A whole skill coming or going gets one line.
fn is_worth_a_diff(file: &Path, fate: FileFate) -> bool {
    let is_receipt = file.parent().is_some_and(|it| it.ends_with("receipts"));
    let is_kit = file.extension().is_some_and(|it| it == "md");
    !is_receipt && (!is_kit || fate == FileFate::Changed)
}

fn kit_row(it: &KitFile) -> (&'static str, Line) {
    let is_skill = it.file.ends_with("SKILL.md");
    let state = match it.state {
        KitState::New => "new",
        KitState::Updated => "updated",
        KitState::Current => "up to date",
        KitState::Removed => "removed",
        KitState::Foreign => "not ours, left alone",
    };
    (
        if is_skill { "Skill" } else { "Agent" },
        noted(&it.file, state),
    )
}

fn noted(file: &str, note: &str) -> Line {
    Line::from(file).and(Tone::Dim, format!(" ({note})"))
}
