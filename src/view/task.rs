//! What `habits task` shows.

use super::{Column, Line, Page, Report, Tone};
use crate::features::task::{Basis, Checked, Closed, Current, Goal, Logged, Moved, Status, Tasks};
use crate::store::task::{Operand, PLAN, Task};
use crate::text::{list, mask};

impl Report for Status {
    fn text(&self, page: &mut Page) {
        if let Some(task) = &self.task {
            draw_plan(page, task);
            draw_phase(page, task, self.phase.as_ref());
        } else {
            page.paragraph("No task is open. To start one:");
            page.commands([
                "habits task start 'TITLE' --will 'src/**' --wont 'db/**' --verify test",
            ]);
        }
        if !self.foreign.is_empty() {
            let instead = match self.task {
                Some(_) => format!(" What would go there goes in {PLAN}."),
                None => String::new(),
            };
            let files = list(&self.foreign, "and");
            page.gap();
            page.paragraph(Tone::Dim.of(format!(
                "`habits task` did not write {files}, and will not change what it did not write.{instead}"
            )));
        }
    }
}

fn draw_plan(page: &mut Page, task: &Task) {
    let facts = [
        task.kind.clone(),
        task.started.as_ref().map(|day| format!("since {day}")),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    page.paragraph(
        Tone::Strong
            .of(mask(&task.title))
            .and(Tone::Dim, format!("  {}", facts.join(", "))),
    );
    let joined = |operands: &[Operand]| {
        let texts: Vec<_> = operands.iter().map(|it| it.text.as_str()).collect();
        texts.join(", ")
    };
    let goal = if task.goal == task.title {
        ""
    } else {
        &task.goal
    };
    let mut fields = vec![
        ("Goal", mask(goal).into_owned()),
        ("Will", joined(&task.will)),
        ("Won't", joined(&task.wont)),
        ("Verify", joined(&task.verify)),
    ];
    fields.extend(
        task.errors
            .last()
            .map(|last| ("Blocker", mask(last).into_owned())),
    );
    fields.retain(|(_, text)| !text.is_empty());
    let fields = fields
        .into_iter()
        .map(|(label, text)| (label, Line::from(text)));
    page.indented(|page| page.fields(fields.chain([("Phases", track(task))])));
    for problem in &task.problems {
        page.gap();
        let place = format!("{PLAN}:{}: ", problem.line);
        page.paragraph(
            Tone::Warn
                .of("warning: ")
                .and(Tone::Strong, place)
                .plain(&problem.message),
        );
    }
}

/// Every phase, with the present one marked.
fn track(task: &Task) -> Line {
    let mut line = Line::default();
    for phase in &task.phases {
        let is_skipped = phase
            .note
            .as_ref()
            .is_some_and(|it| it.contains("skipped:"));
        let (tone, mark) = match phase.done {
            true if is_skipped => (Tone::Warn, "↷"),
            true => (Tone::Good, "✓"),
            false if task.phase() == Some(phase) => (Tone::Strong, "▸"),
            false => (Tone::Dim, ""),
        };
        line = line.and(tone, format!("{mark}{}", phase.name)).plain("  ");
    }
    line
}

fn draw_phase(page: &mut Page, task: &Task, current: Option<&Current>) {
    let Some(current) = current else {
        page.heading("No phase is left. To close the task:");
        page.commands([
            "habits task done --worked '...' --failed '...' --differently '...' \\",
            "    --rule '...' --next '...'",
        ]);
        return;
    };
    page.heading(&format!("Phase: {}", task.position()));
    page.indented(|page| {
        for paragraph in &current.playbook {
            page.paragraph(paragraph);
        }
        page.gap();
        current.checklist.iter().for_each(|it| draw_item(page, it));
    });
    page.gap();
    page.line("To move on:");
    page.commands([&current.next]);
}

fn draw_item(page: &mut Page, item: &Checked) {
    let (mark, lead) = match item.basis {
        Basis::Seen => (Tone::Good.of("✓ "), "seen: "),
        Basis::Stated => (Tone::Good.of("✓ "), "stated: "),
        Basis::Skipped => (Tone::Warn.of("↷ "), "skipped: "),
        Basis::Lacking | Basis::NeedsWords => (Line::from("○ "), "not yet: "),
    };
    page.item(
        mark,
        Tone::Accent.of(&item.key).plain(": ").plain(&item.text),
    );
    if let Some(detail) = &item.detail {
        page.item("  ", Tone::Dim.of(format!("{lead}{detail}")));
    }
}

impl Report for Moved {
    fn text(&self, page: &mut Page) {
        page.heading(&format!("Left the {} phase", self.finished));
        page.indented(|page| self.evidence.iter().for_each(|it| draw_item(page, it)));
        if let Some(task) = &self.status.task {
            draw_phase(page, task, self.status.phase.as_ref());
        }
    }
}

impl Report for Logged {
    fn text(&self, page: &mut Page) {
        for entry in &self.entries {
            let words = format!("Logged the {} in {}.", entry.kind, entry.file);
            page.item(Tone::Good.of("✓ "), words);
        }
    }
}

impl Report for Tasks {
    fn text(&self, page: &mut Page) {
        let rows = self.tasks.iter().map(|task| {
            let state = match (task.state.as_str(), &task.phase) {
                ("open", Some(phase)) => Tone::Strong.of(format!("open: {phase}")),
                ("open", None) => Tone::Strong.of("open"),
                ("done", _) => Tone::Good.of("done"),
                (other, _) => Tone::Warn.of(other),
            };
            let or_dash = |text: &Option<String>| Line::from(text.as_deref().unwrap_or("-"));
            vec![
                or_dash(&task.started),
                or_dash(&task.kind),
                state,
                mask(&task.title).into(),
            ]
        });
        if self.tasks.is_empty() {
            page.paragraph("No task is open, and none is filed.");
        } else {
            let columns = [
                ("started", Column::Left),
                ("type", Column::Left),
                ("state", Column::Left),
                ("task", Column::Flexible),
            ];
            page.table(&columns, rows);
        }
        for file in &self.unreadable {
            page.paragraph(
                Tone::Warn
                    .of("warning: ")
                    .plain(format!("{file} cannot be read as a task")),
            );
        }
    }
}

impl Report for Goal {
    fn text(&self, page: &mut Page) {
        page.line(&self.condition);
    }
}

impl Report for Closed {
    fn text(&self, page: &mut Page) {
        let (mark, verb) = match self.outcome {
            "done" => (Tone::Good.of("✓ "), "Done".to_owned()),
            other => (Tone::Warn.of("! "), format!("Closed, {other}")),
        };
        page.item(
            mark,
            Line::from(format!("{verb}: ")).and(Tone::Strong, mask(&self.title)),
        );
        page.item("  ", Tone::Dim.of(format!("Filed as {}", self.file)));
        page.section("Next", (1..).zip(&self.moves), |page, (number, words)| {
            page.item(format!("{number}. "), words);
        });
        if let Some(command) = &self.offer {
            page.gap();
            page.line("To see the rule as a card:");
            page.commands([command]);
        }
        page.gap();
        page.paragraph(
            Line::from("Type ")
                .and(Tone::Accent, "/clear")
                .plain(" in Claude Code, so that the next task starts with a clean context."),
        );
    }
}
