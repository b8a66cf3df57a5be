//! Bookkeeping that reaches the model, and comments that hide more than they should.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{Subject, cards};
use crate::agent::claude::loading::{InstructionFile, Origin, ProblemKind, Role, Skip};
use crate::card::{self, Status};
use crate::change::read_text;
use crate::features::lint::{Finding, Fix, rules};
use crate::rules::cards::LiveCard;
use crate::text::Encoding;

rules! {
    LEAKED_BOOKKEEPING = Warning("leaked-bookkeeping"),
        summary: "A card's comment, a retired card or a workbook file reaches the model",
        explanation: "Claude Code strips a comment only where it starts in the first column, and \
            only up to its first `-->`: in a regex, write `--[>]`. Retired cards, cases and the log \
            belong in the workbook, which must not be imported.";

    UNCLOSED_COMMENT = Error("unclosed-comment"),
        summary: "A comment is not closed, and hides the text after it",
        explanation: "Claude Code strips everything up to the next `-->`, with any rules in between. \
            Close the comment.";
}

const WORKBOOK_RECORDS: [&str; 5] = ["archive.md", "log.md", "gates.md", "cases", "decisions"];

/// What the card reader has found wrong, by file and line, with the card.
type CardProblems<'a> = HashMap<(&'a Path, usize, card::ProblemKind), Option<&'a LiveCard>>;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let swallowed = swallowed_whole(subject);
    let known: CardProblems = cards::with_their_cards(subject)
        .map(|(it, card)| ((it.file.as_path(), it.problem.line, it.problem.kind), card))
        .collect();
    let sources = subject.cards.sources().iter().map(|source| &source.file);
    let none_retired: HashSet<_> = sources.filter(|_| !subject.cards.has_retired()).collect();
    subject
        .loading
        .editable()
        .chain(&swallowed)
        .flat_map(|file| {
            let whole = workbook_record(subject, file);
            if whole.is_some() {
                Vec::from_iter(whole)
            } else if none_retired.contains(&file.path) {
                comments(&known, file)
            } else {
                [comments(&known, file), retired(file)].concat()
            }
        })
        .collect()
}

/// Files that load nothing, perhaps because an open comment has hidden all of them.
fn swallowed_whole(subject: &Subject) -> Vec<InstructionFile> {
    let as_file = |path: &Path| {
        Some(InstructionFile {
            path: path.to_owned(),
            text: read_text(path).ok()??,
            encoding: Encoding::Utf8,
            origin: Origin::Project,
            role: Role::Rule,
            trigger: None,
            imported_from: None,
        })
    };
    let empty = subject
        .loading
        .skipped
        .iter()
        .filter(|skipped| skipped.reason == Skip::Empty);
    empty.filter_map(|skipped| as_file(&skipped.path)).collect()
}

fn workbook_record(subject: &Subject, file: &InstructionFile) -> Option<Finding> {
    let is_record = |folder: &Path| {
        WORKBOOK_RECORDS
            .iter()
            .any(|name| file.path.starts_with(folder.join(name)))
    };
    let import = file.imported_from.as_ref()?;
    subject
        .cards
        .workbooks()
        .iter()
        .any(|workbook| is_record(workbook.folder()))
        .then(|| {
            let message = format!(
                "this imports {}, which is bookkeeping",
                subject.workspace.show(&file.path)
            );
            LEAKED_BOOKKEEPING
                .at(&import.file, import.line, message)
                .help("remove the import")
        })
}

fn comments(known: &CardProblems, file: &InstructionFile) -> Vec<Finding> {
    let card_problem = |line, kind| known.get(&(file.path.as_path(), line, kind)).copied();
    let of_problem = |line, kind| match kind {
        ProblemKind::CommentShown(text)
            if text
                .trim_start_matches(['<', '!', '-', ' '])
                .starts_with("habit:") =>
        {
            let card = card_problem(line, card::ProblemKind::VisibleComment).flatten();
            let finding = LEAKED_BOOKKEEPING.at(
                &file.path,
                line,
                "the model sees this comment, since it does not start in the first column",
            );
            Some(
                finding
                    .pointing_at("<!--")
                    .fix(card.map(|card| Fix::Comment(card.clone().into()))),
            )
        }
        ProblemKind::CommentEndsEarly => {
            let message = "a `-->` inside this comment ends it, and the model sees the rest";
            Some(
                LEAKED_BOOKKEEPING
                    .at(&file.path, line, message)
                    .help("in a regex, write `--[>]`"),
            )
        }
        ProblemKind::CommentSwallows { last_line }
            if card_problem(line, card::ProblemKind::UnclosedComment).is_none() =>
        {
            let finding = UNCLOSED_COMMENT.at(&file.path, line, "this comment is not closed");
            Some(finding.pointing_at("<!--").help(format!(
                "the model sees nothing from here to line {last_line}"
            )))
        }
        _ => None,
    };
    file.comment_problems()
        .into_iter()
        .filter_map(|problem| of_problem(problem.line, problem.kind))
        .collect()
}

fn retired(file: &InstructionFile) -> Vec<Finding> {
    let mut cards = card::parse(&file.text).cards;
    cards.retain(|parsed| parsed.card.status == Status::Retired);
    let finding = |parsed: &card::Parsed| {
        let message = format!(
            "{} is retired, but the model still reads it here",
            parsed.card.id
        );
        LEAKED_BOOKKEEPING
            .at(&file.path, parsed.line, message)
            .help("move it to archive.md in the workbook")
    };
    cards.iter().map(finding).collect()
}
