//! Drafted gates, and the rules that became cards.

use super::ladder::{UNARMED, backtested};
use super::{Line, Page, Report, Tone};
use crate::features::adopt::{Adopted, Candidate, Drafted, NewCard};
use crate::sessions::backtest::Summary;
use crate::text;

impl Report for Drafted {
    fn text(&self, page: &mut Page) {
        if self.gates.is_empty() {
            page.paragraph(
                "No gate can be drafted from this rule. One needs an order (never, always, ask \
                 first) about a command, a file or some code, with no condition that takes judgment.",
            );
            return;
        }
        self.backtest
            .iter()
            .for_each(|summary| backtested(page, summary));
        page.heading("To put it on a card");
        page.commands(&self.next);
    }
}

/// The rules to pick from.
pub fn candidates(page: &mut Page, candidates: &[Candidate]) {
    for candidate in candidates {
        rule(page, candidate, None);
    }
    page.gap();
    say_if_untried(page, candidates);
    page.gap();
}

/// Said once, and not under each gate.
fn say_if_untried<'a>(page: &mut Page, candidates: impl IntoIterator<Item = &'a Candidate>) {
    let mut backtests = candidates.into_iter().flat_map(|it| &it.backtest);
    if backtests.next().is_some_and(is_untried) {
        page.paragraph(Tone::Dim.of("There is no past session to try a gate on."));
    }
}

fn is_untried(summary: &Summary) -> bool {
    summary.sessions == 0 && summary.unreadable == 0
}

fn rule(page: &mut Page, candidate: &Candidate, fate: Option<Line>) {
    page.gap();
    page.item(
        Tone::Accent.of(format!("{:>2}  ", candidate.number)),
        Tone::Strong.of(text::clip(&candidate.rule, 220)),
    );
    page.indented(|page| {
        page.indented(|page| {
            let source = Tone::Dim.of(format!("{}:{}", candidate.file, candidate.line));
            page.paragraph(source.join(fate.unwrap_or_default()));
            for summary in &candidate.backtest {
                if is_untried(summary) {
                    page.line(Tone::Dim.of("gate: ").plain(summary.gate.to_string()));
                } else {
                    backtested(page, summary);
                }
            }
        });
    });
}

fn fate(candidate: &Candidate, card: Option<&NewCard>) -> Line {
    let Some(card) = card else {
        return Tone::Dim.of(", not taken");
    };
    let how = match candidate.line_stays {
        _ if card.past_cap => format!(", gate-only: the {} scope is full", card.scope),
        Some(reason) => format!(", gate-only: the line stays, since {reason}"),
        None if card.gate_only => ", gate-only: the line stays".to_owned(),
        None => String::new(),
    };
    Tone::Dim.of(" → ").and(Tone::Accent, &card.id).plain(how)
}

impl Report for Adopted {
    fn text(&self, page: &mut Page) {
        if self.files_read == 0 {
            page.paragraph(
                "There is no CLAUDE.md, AGENTS.md or rules file here. To begin with starter cards:",
            );
            return page.commands(["habits setup"]);
        }
        for adopted in self.rules.iter().filter(|_| !self.was_listed) {
            rule(
                page,
                &adopted.candidate,
                Some(fate(&adopted.candidate, adopted.card.as_ref())),
            );
        }
        let taken = self.rules.iter().filter(|rule| rule.card.is_some()).count();
        let gated = match self.already_gated {
            0 => String::new(),
            count => format!(" ({count} gated already)"),
        };
        let left = format!(
            "{} left as prose{gated}.",
            text::count(self.left_as_prose, "rule")
        );
        page.gap();
        if self.rules.is_empty() {
            return page.paragraph(format!("Nothing new that a machine can check: {left}"));
        }
        page.paragraph(
            Tone::Strong
                .of(format!("{} to adopt", text::count(taken, "rule")))
                .plain(format!(", {left}")),
        );
        if !self.was_listed {
            say_if_untried(page, self.rules.iter().map(|rule| &rule.candidate));
        }
        if taken == self.rules.len() && taken > 1 && !self.was_listed {
            page.paragraph(Tone::Dim.of("A draft can say more than its rule, so read each. To choose, add --take 1,2 or --skip 2."));
        }
        if !self.armed {
            page.paragraph(
                Tone::Warn
                    .of(UNARMED)
                    .plain(" Run ")
                    .and(Tone::Accent, "habits install")
                    .plain("."),
            );
        }
    }
}
