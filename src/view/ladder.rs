//! A lapse with its rung's advice, and a card's new gates with their backtest.

use super::cards::title;
use super::proof::{backtested, draw_alone};
use super::{Line, Page, Report, Tone};
use crate::features::enforce::Enforced;
use crate::features::lapse::{Advice, Lapsed, MissCause, Rung};
use crate::text;

pub(super) const UNARMED: &str = "The hook is not registered, so no gate runs yet.";

impl Report for Lapsed {
    fn text(&self, page: &mut Page) {
        page.paragraph(title(Some(&self.id), &self.name).and(
            Tone::Dim,
            format!("  lapse {}, {}", self.lapses, self.status),
        ));
        page.heading(match (&self.advice, self.rung) {
            (Advice::Hole { .. }, _) => "A hole in the gate",
            (_, Rung::Sharpen) => "Rung 1 of 3: sharpen the trigger",
            (_, Rung::Place) => "Rung 2 of 3: place the card",
            (_, Rung::Escalate) => "Rung 3 of 3: enforce it, or drop it",
        });
        page.indented(|page| {
            if self.critical && self.lapses < 3 && !matches!(self.advice, Advice::Hole { .. }) {
                page.paragraph("The card is critical, so it skips the first two rungs.");
            }
            self.advise(page);
            if self.exhausted {
                page.gap();
                page.paragraph(Tone::Warn.of("There is no fourth rung: `habits lint` fails until the card is enforced or dropped."));
            }
        });
        page.section("Next", &self.next, |page, it| {
            page.line(Tone::Accent.of(it));
        });
    }
}

impl Lapsed {
    fn advise(&self, page: &mut Page) {
        let about = |paths: &[String]| {
            if paths.is_empty() {
                "its folder".to_owned()
            } else {
                text::list(paths, "or")
            }
        };
        match &self.advice {
            Advice::Sharpen { trigger, vague, suggestion } => {
                let mut fields = vec![("When", Line::from(trigger)), ("Happened", Line::from(&self.what))];
                fields.extend(vague.iter().map(|fault| ("Vague", Tone::Warn.of(fault.to_string()))));
                fields.extend(suggestion.iter().map(|sharper| ("Try", Tone::Good.of(sharper))));
                page.fields(fields);
                if suggestion.is_none() {
                    page.gap();
                    page.paragraph("Reword the trigger to name what the agent was doing just before: a command, a file or a step.");
                }
            }
            Advice::NeverLoaded { paths } => page.paragraph(format!(
                "The card was not loaded. It loads when the agent reads a file in {}, and this session had \
                 read none. Writing a new file, or using the shell, does not load it. Move it up.",
                about(paths)
            )),
            Advice::OutsideItsPaths { paths, files } => page.paragraph(format!(
                "The card loads only for {}, and it lapsed on {}. Move it up.",
                about(paths),
                text::list(files.iter().take(3), "and")
            )),
            Advice::Narrow { folder, cases } => page.paragraph(format!(
                "All {cases} of its cases are under {folder}/. As a path card it would arrive just when \
                 the agent reads a file there, and not at the start among all the rest."
            )),
            Advice::Promote => page.paragraph("It has been needed twice, and will end with this session. Move it up."),
            Advice::WellPlaced { can_be_gated } => page.paragraph(format!(
                "Nothing shows that it failed to load, and its cases point to no narrower place, so a move would not help. {}",
                if *can_be_gated { "A gate can be drafted for it now." } else { "Make its action one concrete step." }
            )),
            Advice::Gate { proof, .. } => draw_alone(page, proof),
            Advice::GateOrDrop => page.paragraph(
                Line::from("No gate can be drafted from its words. Write one with ")
                    .and(Tone::Accent, format!("habits enforce {} --gate LINE", self.id))
                    .plain(", or drop the card: words that are not kept only cost context."),
            ),
            Advice::Hole { cause, backtest } => {
                page.paragraph(match cause {
                    MissCause::Paused => "The card is paused, so its gate does not run.",
                    MissCause::BrokenGate => "One of its gates does not parse, and lets everything through.",
                    MissCause::Unarmed => UNARMED,
                    MissCause::OwnHook => "A hook of your own enforces this card, and let this through.",
                    MissCause::NoMatch => "The card is gated, and this got past. Try what the agent did, then widen the gate or add another.",
                });
                page.gap();
for summary in backtest { backtested(page, summary); }
            }
        }
    }
}

impl Report for Enforced {
    fn text(&self, page: &mut Page) {
        let note = match (self.unchanged, self.drafted) {
            (true, _) => "  has this already",
            (false, true) => "  drafted from the card",
            (false, false) => "",
        };
        page.paragraph(title(Some(&self.id), &self.name).and(Tone::Dim, note));
        page.indented(|page| draw_alone(page, &self.proof));
        let cautions = [
            (
                !self.blocks,
                "No gate of this card blocks: only `deny` and `ask` make it enforced.",
            ),
            (self.paused, "The card is paused, so its gates rest."),
            (!self.armed, UNARMED),
        ];
        for (_, caution) in cautions.iter().filter(|(holds, _)| *holds) {
            page.gap();
            page.paragraph(Tone::Warn.of(caution));
        }
        page.section("Next", &self.next, |page, it| {
            page.line(Tone::Accent.of(it));
        });
    }
}
