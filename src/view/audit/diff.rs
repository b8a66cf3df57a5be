//! A diff's findings, for a terminal and as annotations.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{level, problem_annotation, wording};
use crate::features::audit::diff::{DiffAudit, Finding, TRAILER, Waiver, Weakened};
use crate::gate::Verdict;
use crate::text::{self, count};
use crate::view::cards::title;
use crate::view::ci::{self, Annotation, Level};
use crate::view::{Format, Line, Page, Report, Tone};
use crate::world::Slashed;

const HANG: &str = "      ";
const NOTHING_STAGED: &str =
    "Nothing is staged, so nothing was judged. To judge commits, use `habits audit --diff BASE`.";
const SHORT_COMMIT: usize = 8;
/// How many more of a finding's lines are named.
const MORE_LINES: usize = 8;

impl Report for DiffAudit {
    const MORE_FORMATS: &'static [Format] = &[Format::Github, Format::Sarif];

    fn text(&self, page: &mut Page) {
        for finding in &self.findings {
            draw(page, finding);
            page.gap();
        }
        for weakened in &self.weakened {
            page.item(Tone::Warn.of("note  "), &weakened.message);
            page.line(format!("{HANG}{}:{}", weakened.file, weakened.line));
            draw_waiver(page, weakened.waiver.as_ref());
            page.gap();
        }
        page.paragraph(self.summary());
        let mut doubts = BTreeMap::<&str, usize>::new();
        for doubt in &self.unknown {
            let rule = doubt.card.as_deref().unwrap_or(&doubt.gate);
            *doubts.entry(rule).or_default() += 1;
        }
        if !doubts.is_empty() {
            let doubts =
                (doubts.iter()).map(|(rule, n)| format!("{rule} ({})", wording::times(*n)));
            let doubts = text::list(doubts, "and");
            page.paragraph(Tone::Dim.of(format!("Git cannot tell about {doubts}.")));
        }
        if self.uncommitted {
            page.paragraph(Tone::Dim.of("Uncommitted changes were not judged: see --staged."));
        }
        let mut failing = self.findings.iter().filter(|it| it.verdict.blocks());
        if let Some(card) = failing.find_map(waivable) {
            page.gap();
            page.paragraph(self.how_to_waive());
            page.commands([format!("{TRAILER}: {card} REASON")]);
        }
        let problems = self.problems.iter().map(wording::problem);
        page.cautions(problems.chain(self.unused_waivers.iter().map(unused)));
    }

    fn document(&self, format: Format) -> Result<String> {
        let mut all: Vec<_> = self.findings.iter().map(|it| self.annotation(it)).collect();
        all.extend(self.weakened.iter().map(weakened_annotation));
        all.extend(self.problems.iter().map(problem_annotation));
        let nothing = self.why_nothing().map(|why| ("nothing-judged", why));
        let unused = self
            .unused_waivers
            .iter()
            .map(|it| ("unused-waiver", unused(it)));
        all.extend(
            nothing
                .into_iter()
                .chain(unused)
                .map(|(rule, message)| Annotation {
                    rule: rule.to_owned(),
                    about: rule.replace('-', " "),
                    message,
                    ..Annotation::default()
                }),
        );
        ci::document(format, &self.root, &all)
    }
}

impl DiffAudit {
    fn why_nothing(&self) -> Option<String> {
        let why = match &self.base {
            _ if self.gates == 0 => "No card has a gate on files, commits or branches".to_owned(),
            _ if self.files + self.commits + self.findings.len() > 0 => return None,
            Some(base) => format!("There is no commit since {base}"),
            None if self.reads_messages || self.is_merge => return None,
            None => return Some(NOTHING_STAGED.to_owned()),
        };
        Some(format!("{why}, so nothing was judged."))
    }

    fn summary(&self) -> Line {
        if let Some(why) = self.why_nothing() {
            return Tone::Warn.of(why);
        }
        let waived = self
            .findings
            .iter()
            .filter(|it| it.waiver.is_some())
            .count();
        let verdict = match self.findings.len() {
            0 => Tone::Good.of("No findings"),
            found if self.fails(false) => Tone::Bad.of(count(found, "finding")),
            found => Tone::Warn.of(count(found, "finding")),
        };
        let waived = (waived > 0).then(|| format!(" ({waived} waived)"));
        let extent = match &self.base {
            Some(base) => format!(
                "{} and {} since {base}",
                count(self.files, "file"),
                count(self.commits, "commit")
            ),
            None => count(self.files, "staged file"),
        };
        let gates = count(self.gates, "gate");
        verdict.plain(format!(
            "{} in {extent}, by {gates}.",
            waived.unwrap_or_default()
        ))
    }

    fn how_to_waive(&self) -> &'static str {
        if self.reads_messages {
            "For an honest exception, add this line to a commit's message:"
        } else {
            "For an honest exception, skip this check, and add this line to the message for CI:"
        }
    }

    /// A commit or a branch has no line, so its gate's is marked.
    fn annotation(&self, finding: &Finding) -> Annotation {
        let card = finding.on_card.as_ref();
        let (file, line) = match (&finding.file, card) {
            (Some(file), _) => (file.clone(), finding.line.unwrap_or(1)),
            (None, Some(card)) => (card.file.slashed().into_owned(), card.line),
            (None, None) => (".".to_owned(), 1),
        };
        let commit = short(finding.commit.as_deref()).map(|id| format!("Commit {id}: "));
        let mut lines = vec![commit.unwrap_or_default() + &finding.reason];
        lines.extend(other_lines(finding).map(|it| format!("Also at line {it}.")));
        lines.extend(card.map(|card| format!("{}: {}", card.name, card.action)));
        let how = |card| format!("{} {TRAILER}: {card} REASON", self.how_to_waive());
        lines.extend(waivable(finding).map(how));
        let more_lines = finding
            .lines
            .iter()
            .skip(1)
            .filter(|_| finding.file.is_some());
        Annotation {
            rule: finding.card.as_deref().unwrap_or(&finding.gate).to_owned(),
            about: card.map_or(&finding.gate, |card| &card.name).clone(),
            level: level(finding.verdict),
            file,
            line,
            more_lines: more_lines.copied().collect(),
            message: lines.join("\n"),
            waived: finding.waiver.as_ref().map(waived),
        }
    }
}

fn weakened_annotation(weakened: &Weakened) -> Annotation {
    Annotation {
        rule: "weakened-rule".to_owned(),
        about: "A gate or a setting that the change weakens, pauses or removes".to_owned(),
        level: Level::Note,
        file: weakened.file.clone(),
        line: weakened.line,
        message: weakened.message.clone(),
        waived: weakened.waiver.as_ref().map(waived),
        ..Annotation::default()
    }
}

/// The card, if a waiver for it is still to be had.
fn waivable(finding: &Finding) -> Option<&str> {
    finding.card.as_deref().filter(|_| finding.waiver.is_none())
}

fn waived(waiver: &Waiver) -> String {
    let commit = short(waiver.commit.as_deref()).map(|id| format!(" in {id}"));
    format!("Waived{}: {}", commit.unwrap_or_default(), waiver.reason)
}

fn unused(waiver: &Waiver) -> String {
    let commit = short(waiver.commit.as_deref()).map(|id| format!(" in {id}"));
    let why = match waiver.reason.as_str() {
        "" => "it gives no reason",
        _ => "no card with that id has a finding",
    };
    let (card, commit) = (&waiver.card, commit.unwrap_or_default());
    format!("`{TRAILER}: {card}`{commit} waives nothing: {why}.")
}

fn draw_waiver(page: &mut Page, waiver: Option<&Waiver>) {
    if let Some(waiver) = waiver {
        page.item(HANG, Tone::Good.of(waived(waiver)));
    }
}

fn draw(page: &mut Page, finding: &Finding) {
    let tone = match finding.verdict {
        _ if finding.waiver.is_some() => Tone::Dim,
        Verdict::Deny | Verdict::Ask => Tone::Bad,
        Verdict::Warn => Tone::Warn,
        Verdict::Watch => Tone::Dim,
    };
    let card = finding.on_card.as_ref();
    let name = card.map_or(&finding.gate, |card| &card.name);
    let label = tone.of(format!("{:6}", finding.verdict));
    page.item(label, title(finding.card.as_deref(), name));
    if let Some(place) = place(finding) {
        page.line(Line::from(HANG).join(place));
    }
    page.item(HANG, &finding.reason);
    if let Some(card) = card {
        page.item(HANG, Tone::Dim.of(&card.action));
    }
    draw_waiver(page, finding.waiver.as_ref());
}

fn place(finding: &Finding) -> Option<Line> {
    let Some((file, line)) = finding.file.as_ref().zip(finding.line) else {
        return short(finding.commit.as_deref()).map(|id| format!("commit {id}").into());
    };
    let also = other_lines(finding).map(|lines| format!("  also {lines}"));
    Some(Line::from(format!("{file}:{line}")).and(Tone::Dim, also.unwrap_or_default()))
}

fn other_lines(finding: &Finding) -> Option<String> {
    let others = finding
        .lines
        .get(1..)
        .filter(|it| !it.is_empty() && finding.file.is_some())?;
    let named = others.iter().take(MORE_LINES).map(usize::to_string);
    let more = (others.len() > MORE_LINES).then(|| format!("{} more", others.len() - MORE_LINES));
    Some(text::list(named.chain(more), "and"))
}

fn short(commit: Option<&str>) -> Option<&str> {
    commit?.get(..SHORT_COMMIT)
}
