//! The findings of `lint` and `review`, drawn as a compiler would.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::Result;

use super::ci::{self, Annotation};
use super::{Format, Line, Page, Report, Tone};
use crate::features::lint::{Finding, Findings, Fixed, Rule, Severity};
use crate::text::{self, count, one_line};

impl Report for Findings {
    const MORE_FORMATS: &'static [Format] = &[Format::Github, Format::Sarif];

    fn text(&self, page: &mut Page) {
        for finding in &self.findings {
            draw(finding, page);
            page.gap();
        }
        page.paragraph(summary(self));
        let fixable = self
            .findings
            .iter()
            .filter(|finding| finding.fix.is_some())
            .count();
        if fixable > 0 {
            page.paragraph(
                Tone::Accent
                    .of("habits lint --fix")
                    .plain(format!(" fixes {fixable} of them.")),
            );
        }
    }

    fn document(&self, format: Format) -> Result<String> {
        let annotations: Vec<_> = self
            .findings
            .iter()
            .map(|finding| annotation(finding, &self.rules))
            .collect();
        ci::document(format, &self.root, &annotations)
    }
}

fn draw(finding: &Finding, page: &mut Page) {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let (title, file) = (
        level
            .primary_title(one_line(&finding.message))
            .id(finding.rule),
        one_line(&finding.file),
    );
    let group = match finding
        .source
        .as_deref()
        .filter(|source| !source.is_empty())
    {
        Some(source) => title.element(
            Snippet::source(source)
                .path(file)
                .line_start(finding.line)
                .annotation(AnnotationKind::Primary.span(finding.span())),
        ),
        None => title.element(Origin::path(file).line(finding.line)),
    };
    let help = finding
        .help
        .iter()
        .map(|help| Level::HELP.message(one_line(help)));
    let next = finding
        .next
        .iter()
        .map(|command| Level::HELP.with_name("run").message(one_line(command)));
    page.rendered(
        &Renderer::styled()
            .term_width(page.room())
            .render(&[group.elements(help.chain(next))]),
    );
}

fn summary(report: &Findings) -> Line {
    let found = [(Severity::Error, "error"), (Severity::Warning, "warning")]
        .map(|(severity, noun)| (report.count(severity), noun));
    let found: Vec<_> = found
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(*number, noun))
        .collect();
    let verdict = match found.as_slice() {
        [] => Tone::Good.of("✓").plain(" Nothing found"),
        _ => Tone::Strong.of(text::list(found, "and")),
    };
    let aside = text::tallies([
        (report.known, "more in the baseline"),
        (report.ignored, "more ignored"),
    ]);
    let aside: String = aside.iter().flat_map(|it| [" ", it, "."]).collect();
    let looked_at = format!(
        " in {} and {}.",
        count(report.cards, "card"),
        count(report.files, "instruction file")
    );
    verdict.plain(looked_at).and(Tone::Dim, aside)
}

fn annotation(finding: &Finding, rules: &[&Rule]) -> Annotation {
    let rule = rules.iter().find(|rule| rule.name == finding.rule);
    let lines = std::iter::once(&finding.message)
        .chain(&finding.help)
        .chain(&finding.next);
    Annotation {
        rule: finding.rule.to_owned(),
        about: rule.map_or("", |rule| rule.summary).to_owned(),
        level: match finding.severity {
            Severity::Error => ci::Level::Error,
            Severity::Warning => ci::Level::Warning,
        },
        file: finding.file.clone(),
        line: finding.line,
        message: lines.map(String::as_str).collect::<Vec<_>>().join("\n"),
        ..Annotation::default()
    }
}

impl Report for Fixed {
    fn text(&self, page: &mut Page) {
        if self.fixed.is_empty() {
            page.paragraph("None of these has an automatic fix.");
        }
        for finding in &self.fixed {
            let place = format!(" ({}:{})", finding.file, finding.line);
            page.item(
                Tone::Good.of("fixes "),
                Line::from(&finding.message).and(Tone::Dim, place),
            );
        }
        if !self.left.findings.is_empty() {
            page.gap();
            self.left.text(page);
        }
    }
}

impl Report for Rule {
    fn text(&self, page: &mut Page) {
        page.line(
            Tone::Strong
                .of(self.name)
                .and(Tone::Dim, format!(" ({})", text::name_of(self.severity))),
        );
        page.paragraph(format!("{}.", self.summary));
        page.gap();
        page.paragraph(self.explanation);
        page.gap();
        page.paragraph("To ignore it in one place, put this on the line above; everywhere, list it under lint.ignore in config.yaml.");
        page.commands([format!("<!-- habits: ignore {} -->", self.name)]);
    }
}
