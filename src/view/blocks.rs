//! Recent blocks, and the ways past one.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Column, Line, Page, Report, Tone};
use crate::change::FileFate;
use crate::features::blocks::{Allowed, Block, CompletionPause, Log};
use crate::gate::Verdict;
use crate::rules::gates::COMPLETION_GATE;
use crate::text::one_line;

impl Report for Log {
    fn text(&self, page: &mut Page) {
        if self.blocks.is_empty() && self.left_out == 0 {
            return page.paragraph(
                "No gate has blocked, asked or reminded in this project in the last 30 days.",
            );
        }
        let columns = [
            ("time", Column::Left),
            ("card", Column::Left),
            ("verdict", Column::Left),
            ("what matched", Column::Flexible),
        ];
        page.table(&columns, self.blocks.iter().map(row));
        if self.left_out > 0 {
            page.gap();
            let more = format!("{} earlier: --limit N lists more.", self.left_out);
            page.paragraph(Tone::Dim.of(more));
        }
        if self.can_allow {
            page.gap();
            let lead = Tone::Dim.of("To let the latest blocked call through once: ");
            page.advice(lead, "habits allow");
        }
    }
}

fn row(block: &Block) -> Vec<Line> {
    let tone = match block.verdict {
        Verdict::Deny => Tone::Bad,
        _ => Tone::Warn,
    };
    vec![
        Tone::Dim.of(local(block.time)),
        Tone::Accent.of(block.card.as_deref().unwrap_or(COMPLETION_GATE)),
        tone.of(block.verdict.name()),
        Line::from(&block.subject),
    ]
}

pub(super) fn local(time: Timestamp) -> String {
    let time = TimeZone::system().to_datetime(time);
    format!("{} {:02}:{:02}", time.date(), time.hour(), time.minute())
}

impl Report for Allowed {
    fn text(&self, page: &mut Page) {
        page.paragraph(
            "This lets one call through, once, if the agent makes it again within an hour.",
        );
        page.gap();
        let call = Tone::Strong.of(one_line(&self.call));
        let mut fields = vec![
            ("Call", call.clip(3 * page.room())),
            ("Blocked", Line::from(local(self.blocked_at))),
        ];
        fields.extend(self.blocked_by.iter().map(|it| {
            let card = Tone::Accent.of(it.card.as_deref().unwrap_or(COMPLETION_GATE));
            ("By", card.plain(format!("  {}", it.gate)))
        }));
        page.indented(|page| page.fields(fields));
        for narrowing in &self.narrow {
            let how = match narrowing.narrower {
                Some(_) => "This exception would do it:",
                None => "Add an `except` or another condition:",
            };
            page.gap();
            page.paragraph(format!(
                "{} keeps the call as an `allows` example, so `habits lint` fails for as long as its gate fires on it. {how}",
                narrowing.card
            ));
            page.commands([&narrowing.next]);
        }
    }

    fn shows_diff(_: &Path, _: FileFate) -> bool {
        false
    }
}

impl Report for CompletionPause {
    fn text(&self, page: &mut Page) {
        page.paragraph(if self.paused_for_session {
            "The completion gate is paused for this session, on cards too."
        } else {
            "The completion gate is not paused."
        });
    }

    fn shows_diff(_: &Path, _: FileFate) -> bool {
        false
    }
}
