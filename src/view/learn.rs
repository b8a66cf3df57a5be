//! Candidates, one of them in full, and what became of one.

use anyhow::Result;

use super::cards::draw_card;
use super::ladder::UNARMED;
use super::proof;
use super::{Format, Line, Page, Report, Tone};
use crate::card::Scope;
use crate::features::learn::accept::{Accepted, Answered, Made};
use crate::features::learn::candidate::{Candidate, Evidence, Lesson, Level, Status};
use crate::features::learn::routines::{Next, Routine, RoutineStep};
use crate::features::learn::survey::Listing;
use crate::features::learn::wording;
use crate::text::{self, count, name_of};
use crate::world::Slashed;

const LISTED_EVIDENCE: usize = 2;
const LONGEST_TITLE: usize = 160;

impl Report for Listing {
    const MORE_FORMATS: &'static [Format] = &[Format::Yaml];

    fn text(&self, page: &mut Page) {
        for candidate in &self.candidates {
            page.gap();
            heading(page, candidate);
            page.indented(|page| {
                for evidence in candidate.evidence.iter().take(LISTED_EVIDENCE) {
                    evidence_line(page, evidence);
                }
            });
        }
        page.gap();
        page.paragraph(self.summary());
        for (file, error) in &self.unreadable {
            page.paragraph(Tone::Warn.of(format!("Could not read {}: {error}", file.slashed())));
        }
        if let Some(Candidate { id, .. }) = self.candidates.first() {
            page.commands(
                ["show", "accept", "reject"].map(|verb| format!("habits learn {verb} {id}")),
            );
        }
        if self.hidden > 0 {
            page.paragraph(
                Tone::Dim.of("In Claude Code, `/habits learn` has a model read the faint ones."),
            );
        }
    }

    fn document(&self, _format: Format) -> Result<String> {
        wording::instincts(&self.candidates)
    }
}

impl Listing {
    fn summary(&self) -> String {
        let sessions = count(self.sessions, "session");
        let mut summary = match (self.sessions, self.candidates.len()) {
            (0, _) => "There is no past session to learn from. Name a transcript, or add --all."
                .to_owned(),
            (_, 0) => format!("Nothing to suggest from {sessions}."),
            (_, found) => format!("{} from {sessions}.", count(found, "candidate")),
        };
        let notes = [
            (
                self.hidden,
                format!(" --weak adds {}.", count(self.hidden, "faint one")),
            ),
            (self.decided, format!(" {} answered already.", self.decided)),
            (
                self.skipped_lines,
                format!(" Skipped {}.", count(self.skipped_lines, "unreadable line")),
            ),
        ];
        summary.extend(
            notes
                .into_iter()
                .filter(|(number, _)| *number > 0)
                .map(|(_, note)| note),
        );
        summary
    }
}

fn heading(page: &mut Page, candidate: &Candidate) {
    let title = text::clip(&candidate.title, LONGEST_TITLE);
    page.item(
        Tone::Accent.of(&candidate.id).plain("  "),
        Tone::Strong.of(title),
    );
    let tone = match candidate.level {
        Level::Ready => Tone::Good,
        Level::Suggested => Tone::Plain,
        Level::Weak => Tone::Dim,
    };
    let seen = match candidate.occurrences {
        1 => "once".to_owned(),
        times => format!("{times} times in {}", count(candidate.sessions, "session")),
    };
    let mut facts = Line::from(format!("{} · ", name_of(candidate.kind)))
        .and(
            tone,
            format!("{:.2} {}", candidate.confidence, name_of(candidate.level)),
        )
        .plain(format!(" · {seen}"));
    if let Lesson::Routine(routine) = &candidate.lesson {
        facts = facts.plain(format!(" · {}", name_of(routine.maturity)));
    }
    if candidate.scope == Scope::System {
        facts = facts.plain(format!(
            " · {}, so system scope",
            count(candidate.projects.len(), "project")
        ));
    }
    if candidate.status != Status::Open {
        facts = facts.plain(format!(" · {}", name_of(candidate.status)));
    } else if let Some(rule) = &candidate.said_by {
        let said = format!("{} says this already", rule.label());
        facts = facts.plain(" · ").and(Tone::Warn, said);
    }
    page.indented(|page| page.paragraph(facts));
}

fn day(evidence: &Evidence) -> String {
    evidence.time.map_or_else(
        || "undated".to_owned(),
        |time| time.strftime("%F").to_string(),
    )
}

pub(super) fn evidence_line(page: &mut Page, evidence: &Evidence) {
    let place = proof::sighting(&day(evidence), &evidence.file, evidence.line);
    page.clipped(Tone::Dim.of(place + &evidence.text));
}

fn steps(page: &mut Page, steps: &[RoutineStep]) {
    page.indented(|page| {
        for (at, step) in steps.iter().enumerate() {
            page.item(Tone::Dim.of(format!("{}. ", at + 1)), &step.text);
        }
    });
}

fn routine(page: &mut Page, routine: &Routine) {
    page.heading("Steps");
    steps(page, &routine.steps);
    let strength = format!(
        "{:.2}, with {}",
        routine.strength,
        count(routine.failed_runs, "failed run")
    );
    let context = &routine.context;
    let fields = [
        ("Strength", Some(strength.as_str())),
        ("Project", context.project.as_deref()),
        ("Files", context.file_kind.as_deref()),
        ("After", context.after.as_deref()),
        ("Time", context.time_of_day),
    ];
    page.gap();
    page.indented(|page| {
        page.fields(
            fields
                .into_iter()
                .filter_map(|(label, text)| Some((label, text?.into()))),
        );
    });
}

impl Report for Candidate {
    fn text(&self, page: &mut Page) {
        heading(page, self);
        match &self.lesson {
            Lesson::Routine(found) => routine(page, found),
            Lesson::Fix { error, .. } if !error.is_empty() => {
                page.heading("Error");
                page.indented(|page| page.paragraph(error));
            }
            _ => {}
        }
        page.section("Evidence", &self.evidence, |page, evidence| {
            page.line(Tone::Dim.of(format!(
                "{}  {}:{}",
                day(evidence),
                evidence.file.slashed(),
                evidence.line
            )));
            page.indented(|page| page.paragraph(&evidence.text));
        });
        if self.status == Status::Open {
            page.heading("Next");
            page.commands(
                ["accept", "reject"].map(|verb| format!("habits learn {verb} {}", self.id)),
            );
        }
    }
}

impl Report for Next {
    fn text(&self, page: &mut Page) {
        let Some(next) = &self.suggestion else {
            return page
                .paragraph("There is no routine to suggest: none has run five times of late.");
        };
        page.item(
            Tone::Accent.of(&next.id).plain("  "),
            Tone::Strong.of(&next.title),
        );
        steps(page, &next.steps);
        page.gap();
        if !next.reasons.is_empty() {
            page.paragraph(format!(
                "It fits because {}.",
                text::list(&next.reasons, "and")
            ));
        }
        if next.calls_saved > 0 {
            page.paragraph(format!(
                "Run at one go, it would save {}.",
                count(next.calls_saved, "call")
            ));
        }
        if !next.accepted {
            page.commands([format!("habits learn accept {}", next.id)]);
        }
    }
}

impl Report for Accepted {
    fn text(&self, page: &mut Page) {
        match self {
            Self::Answered(answered) => answered.text(page),
            Self::Lapsed(lapsed) => lapsed.text(page),
        }
    }

    fn shows_diff(file: &std::path::Path, fate: crate::change::FileFate) -> bool {
        Answered::shows_diff(file, fate)
    }
}

impl Report for Answered {
    fn text(&self, page: &mut Page) {
        match &self.made {
            Made::Card {
                id,
                card,
                proof,
                armed,
            } => {
                draw_card(page, card);
                page.gap();
                if proof.is_refused() {
                    page.paragraph(Tone::Warn.of("The drafted gate is refused:"));
                }
                proof::draw(page, proof);
                if proof.gates.is_empty() || proof.is_refused() {
                    page.paragraph(
                        "The card has no gate, so it is only a request. To give it one:",
                    );
                    page.commands([format!("habits enforce {id} --gate LINE")]);
                } else if !armed {
                    page.gap();
                    page.paragraph(Tone::Warn.of(UNARMED));
                    page.commands(["habits install"]);
                }
            }
            Made::Skill { name, .. } => page.paragraph(
                Line::from("In a new session, ")
                    .and(Tone::Accent, format!("/{name}"))
                    .plain(" runs these steps."),
            ),
            Made::Note { file, .. } => page.paragraph(format!("It is kept as a note, in {file}.")),
            Made::Nothing => page.paragraph(Tone::Accent.of(&self.candidate).plain(format!(
                " is rejected, and will not be listed again: {}",
                self.title
            ))),
        }
    }

    fn shows_diff(file: &std::path::Path, _fate: crate::change::FileFate) -> bool {
        !file.ends_with("habits/learned.md")
    }
}
