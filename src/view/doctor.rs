//! The checkup: a line for each check, and under a failed one its remedy.

use super::{Page, Report, Tone};
use crate::features::install::doctor::{Checkup, Status};
use crate::text;

impl Report for Checkup {
    fn text(&self, page: &mut Page) {
        let names = self.checks.iter().map(|check| check.name.len());
        let width = names.max().unwrap_or(0) + 2;
        for check in &self.checks {
            let mark = match check.status {
                Status::Ok => Tone::Good.of("✓ "),
                Status::Note => Tone::Dim.of("· "),
                Status::Warning => Tone::Warn.of("! "),
                Status::Failed => Tone::Bad.of("✗ "),
            };
            let label = mark.and(Tone::Strong, format!("{:width$}", check.name));
            let margin = " ".repeat(label.width());
            page.item(label, &check.message);
            for line in &check.details {
                page.quoted(&format!("{margin}│ "), line);
            }
            for command in &check.next {
                page.line(Tone::Accent.of(format!("{margin}  {command}")));
            }
        }
        page.gap();
        let failed = self.checks.iter().filter(|it| it.status == Status::Failed);
        page.line(match failed.count() {
            0 if self.is_proven() => Tone::Good.of("The hook works."),
            0 => Tone::Warn.of("Nothing is wrong that can be seen, but the hook was not tried."),
            failed => Tone::Bad.of(format!("{} to fix.", text::count(failed, "problem"))),
        });
    }
}
