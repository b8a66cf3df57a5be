//! A diff's findings, for a terminal and as annotations.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{annotated, cautions, level, problem_annotation, title, wording};
use crate::features::audit::diff::{DiffAudit, Finding};
use crate::gate::Verdict;
use crate::text::{self, count};
use crate::view::ci::Annotation;
use crate::view::{Format, Line, Page, Report, Tone};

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
        cautions(page, self.problems.iter().map(wording::problem));
    }

    fn document(&self, format: Format) -> Result<String> {
        let findings = self.findings.iter().flat_map(|it| self.annotations(it));
        let problems = self.problems.iter().map(problem_annotation);
        annotated(format, &findings.chain(problems).collect::<Vec<_>>())
    }
}

impl DiffAudit {
    fn summary(&self) -> Line {
        if self.gates == 0 {
            return "No card has a gate on files, commits or branches.".into();
        }
        let verdict = match self.findings.len() {
            0 => Tone::Good.of("No findings"),
            found if self.fails(false) => Tone::Bad.of(count(found, "finding")),
            found => Tone::Warn.of(count(found, "finding")),
        };
        let extent = match &self.base {
            Some(base) => format!(
                "{} and {} since {base}",
                count(self.files, "file"),
                count(self.commits, "commit")
            ),
            None => count(self.files, "staged file"),
        };
        verdict.plain(format!(" in {extent}, by {}.", count(self.gates, "gate")))
    }

    /// One for each line at fault. A commit or a branch has no line, so its gate's is marked.
    fn annotations(&self, finding: &Finding) -> Vec<Annotation> {
        let card = finding.on_card.as_ref();
        let (file, lines) = match (&finding.file, card) {
            (Some(file), _) if finding.lines.is_empty() => (file.clone(), vec![1]),
            (Some(file), _) => (file.clone(), finding.lines.clone()),
            (None, Some(card)) => (self.project.show(&card.file), vec![card.line]),
            (None, None) => (".".to_owned(), vec![1]),
        };
        let commit = short_commit(finding).map(|id| format!("Commit {id}: "));
        let advice = card.map(|card| format!("\n{}: {}", card.name, card.action));
        let (commit, advice) = (commit.unwrap_or_default(), advice.unwrap_or_default());
        let at = |line| Annotation {
            rule: finding.card.as_deref().unwrap_or(&finding.gate).to_owned(),
            about: card.map_or(&finding.gate, |card| &card.name).clone(),
            level: level(finding.verdict),
            file: file.clone(),
            line,
            message: format!("{commit}{}{advice}", finding.reason),
        };
        lines.into_iter().map(at).collect()
    }
}

fn draw(page: &mut Page, finding: &Finding) {
    let tone = match finding.verdict {
        Verdict::Deny | Verdict::Ask => Tone::Bad,
        Verdict::Warn => Tone::Warn,
        Verdict::Watch => Tone::Dim,
    };
    let card = finding.on_card.as_ref();
    let name = card.map_or(&finding.gate, |card| &card.name);
    let label = tone.of(format!("{:6}", finding.verdict));
    page.item(label, title(finding.card.as_deref(), name));
    let hang = " ".repeat(6);
    if let Some(place) = place(finding) {
        page.line(Line::from(&hang).join(place));
    }
    page.item(&hang, &finding.reason);
    if let Some(card) = card {
        page.item(&hang, Tone::Dim.of(&card.action));
    }
}

fn place(finding: &Finding) -> Option<Line> {
    let Some((file, line)) = finding.file.as_ref().zip(finding.line) else {
        return short_commit(finding).map(|id| format!("commit {id}").into());
    };
    let others = finding.lines.get(1..).unwrap_or_default();
    let mut named: Vec<_> = (others.iter().take(MORE_LINES).map(usize::to_string)).collect();
    named
        .extend((others.len() > MORE_LINES).then(|| format!("{} more", others.len() - MORE_LINES)));
    let also = (!named.is_empty()).then(|| format!("  also {}", text::list(named, "and")));
    Some(Line::from(format!("{file}:{line}")).and(Tone::Dim, also.unwrap_or_default()))
}

fn short_commit(finding: &Finding) -> Option<&str> {
    finding.commit.as_deref()?.get(..SHORT_COMMIT)
}
