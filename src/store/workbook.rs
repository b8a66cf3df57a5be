//! A workbook: the cases, archive, log and decisions of one set of cards. Claude Code loads none of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::Date;

use crate::card::{self, Case, Id, Parsed};
use crate::change::{Change, files_in, read_text};
use crate::text::{self, FileName, Newline};

const ARCHIVE_HEADER: &str =
    "# Habit archive\n\nRetired cards, kept whole. The agent does not load this file.\n";
const LOG_HEADER: &str =
    "# Habit log\n\nA line for each change. The agent does not load this file.\n\n";

/// Git's own `union` driver keeps the lines of both sides, and needs no setting up.
const MERGE_ATTRIBUTES: &str = "/log.md merge=union\n/archive.md merge=union\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Workbook {
    folder: PathBuf,
}

/// A case and its file.
#[derive(Debug, Clone)]
pub struct FiledCase {
    pub case: Case,
    pub file: PathBuf,
}

/// Why a card was enforced, or which of two conflicting cards won.
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub title: String,
    /// The cards and cases that it bears on.
    pub related: Vec<String>,
    /// Each heading, with its Markdown.
    pub sections: Vec<(&'static str, String)>,
}

impl Workbook {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn gates_file(&self) -> PathBuf {
        self.folder.join("gates.md")
    }

    pub fn archive_file(&self) -> PathBuf {
        self.folder.join("archive.md")
    }

    pub fn log_file(&self) -> PathBuf {
        self.folder.join("log.md")
    }

    /// The retired cards, oldest first.
    pub fn archived(&self) -> Result<Vec<Parsed>> {
        let text = read_text(&self.archive_file())?.unwrap_or_default();
        let mut cards = card::parse(&text).cards;
        // Of a card that two branches retired, a merge leaves two copies, or one and a comment.
        cards.dedup_by(|later, first| later.card.id == first.card.id && later.card.name.is_empty());
        let mut seen = HashSet::new();
        cards.reverse();
        cards.retain(|it| seen.insert((it.card.id.clone(), it.card.name.clone())));
        cards.reverse();
        Ok(cards)
    }

    /// Plans that a card's text goes to the archive.
    pub fn archive(&self, change: &mut Change, card: &str, why: &str) -> Result<()> {
        let (card, why) = (
            Newline::Lf.apply(card.trim_end()),
            card::prose(&text::mask(why)),
        );
        change.append(
            &self.archive_file(),
            ARCHIVE_HEADER,
            &format!("\n{card}\nRetired: {why}\n"),
        )
    }

    /// As [`Workbook::archive`], for a card with no date of retirement, in a form that a union merge
    /// keeps whole. That writes once the lines that both sides share, so all that may differ from
    /// another branch's copy goes last, with a `tag` that no other branch has.
    pub fn archive_for_merging(
        &self,
        change: &mut Change,
        card: &str,
        why: &str,
        today: Date,
        tag: &str,
    ) -> Result<()> {
        let (open, close) = card.split_at(card.rfind("-->").unwrap_or(card.len()));
        let dated = format!(
            "{}\n     retired={today} entry={tag} {close}",
            open.trim_end()
        );
        self.archive(change, &dated, why)?;
        let end = format!("<!-- end of entry {tag} -->\n");
        change.append(&self.archive_file(), ARCHIVE_HEADER, &end)
    }

    /// Plans what lets git merge the log and the archive of two branches by itself.
    pub fn make_mergeable(&self, change: &mut Change) -> Result<()> {
        let file = self.folder.join(".gitattributes");
        if change
            .read(&file)?
            .is_some_and(|text| text.contains("log.md"))
        {
            return Ok(());
        }
        change.append(&file, "", MERGE_ATTRIBUTES)
    }

    /// Plans a line of the log, such as `lapse PRJ-03: what happened`. Ids go before the colon.
    pub fn log(&self, change: &mut Change, today: Date, entry: &str) -> Result<()> {
        let line = format!("- {today} {}\n", text::one_line(&text::mask(entry)));
        change.append(&self.log_file(), LOG_HEADER, &line)
    }

    /// The ids in the archive and the log, as the change leaves them. None may be used again.
    pub fn spent_ids(&self, change: &mut Change) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        for parsed in card::parse(&change.read(&self.archive_file())?.unwrap_or_default()).cards {
            ids.push(parsed.card.id);
        }
        for line in text::lines(&change.read(&self.log_file())?.unwrap_or_default()) {
            let subject = line.text.split(':').next().unwrap_or_default();
            ids.extend(subject.split([' ', ',']).filter_map(Id::parse));
        }
        Ok(ids)
    }

    /// The cases, oldest first, and an error for each file that cannot be read.
    pub fn cases(&self) -> (Vec<FiledCase>, Vec<anyhow::Error>) {
        let (mut cases, mut errors) = (Vec::new(), Vec::new());
        for file in self.files_in("cases") {
            let name = file.stem().into_owned();
            match read_text(&file) {
                Ok(text) => cases.extend(text.map(|text| FiledCase {
                    case: Case::parse(&name, &text),
                    file,
                })),
                Err(error) => errors.push(error),
            }
        }
        (cases, errors)
    }

    /// The files of the decisions, oldest first.
    pub fn decision_files(&self) -> Vec<PathBuf> {
        self.files_in("decisions")
    }

    /// Plans a new case, with its secrets masked. Its id and date are set here, and `tag` sets
    /// the id apart from those that other branches may choose.
    pub fn add_case(
        &self,
        change: &mut Change,
        today: Date,
        mut case: Case,
        tag: Option<&str>,
    ) -> Result<FiledCase> {
        let parts = [
            &mut case.title,
            &mut case.what_happened,
            &mut case.evidence,
            &mut case.worked_pair,
            &mut case.outcome,
        ];
        for part in parts {
            *part = text::mask(part).into_owned();
        }
        let name = [tag.unwrap_or_default(), &case.title].join(" ");
        let (id, file) = self.free_name(change, "cases", today, &name)?;
        (case.id, case.date) = (id, Some(today));
        change.write(&file, &case.render())?;
        Ok(FiledCase { case, file })
    }

    /// Plans a decision record, and returns its file.
    pub fn add_decision(
        &self,
        change: &mut Change,
        today: Date,
        decision: &Decision,
    ) -> Result<PathBuf> {
        let title = text::one_line(&decision.title);
        let (_, file) = self.free_name(change, "decisions", today, &title)?;
        // JSON's strings and lists are YAML's too.
        let (quoted, related) = (
            serde_json::to_string(&title)?,
            serde_json::to_string(&decision.related)?,
        );
        let mut record = format!(
            "---\ntype: decision\ntitle: {quoted}\ncreated: {today}\nrelated: {related}\n---\n\n# {title}\n"
        );
        for (heading, body) in &decision.sections {
            record.extend(["\n## ", heading, "\n\n", &text::plain(body.trim()), "\n"]);
        }
        change.write(&file, &record)?;
        Ok(file)
    }

    /// The Markdown files in one of its folders, by name.
    pub fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        let is_record = |file: &PathBuf| {
            let name = file.name().to_lowercase();
            file.has_extension("md") && !name.starts_with('.') && name != "readme.md"
        };
        let mut files: Vec<_> = files_in(&self.folder.join(folder))
            .filter(is_record)
            .collect();
        files.sort_by(|a, b| a.file_stem().cmp(&b.file_stem()));
        files
    }

    /// `DATE-SLUG`, with a number if that is taken, and its file.
    pub fn free_name(
        &self,
        change: &Change,
        folder: &str,
        today: Date,
        title: &str,
    ) -> Result<(String, PathBuf)> {
        let slug = text::slug(title);
        let stem = format!(
            "{today}-{}",
            if slug.is_empty() { "untitled" } else { &slug }
        );
        let names = std::iter::once(stem.clone())
            .chain((2..u32::MAX).map(|number| format!("{stem}-{number}")));
        names
            .map(|name| {
                let file = self.folder.join(format!("{folder}/{name}.md"));
                (name, file)
            })
            .find(|(_, file)| !file.exists() && change.files().all(|planned| planned != file))
            .ok_or_else(|| anyhow::anyhow!("every name that starts with {stem} is taken"))
    }
}
