//! One thing that can be recalled.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::terms::{Term, terms};
use crate::features::learn::digest::Remedy;
use crate::text::{mask, one_line, stable_hash};
use crate::world::Slashed;

/// What a word counts for in a title, in a command or a tag, and in the rest.
const TITLE_WEIGHT: u8 = 3;
const LABEL_WEIGHT: u8 = 2;
const TEXT_WEIGHT: u8 = 1;

/// A failed command is a `Fix` if something then made it work, and else an `Error`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Fix,
    Error,
    Correction,
    Case,
    Card,
    #[default]
    Note,
}

impl Kind {
    /// In the order of their numbers in the index.
    pub const ALL: [Self; 6] = [
        Self::Fix,
        Self::Error,
        Self::Correction,
        Self::Case,
        Self::Card,
        Self::Note,
    ];
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    pub kind: Kind,
    /// For a failure, its error.
    pub title: String,
    pub text: String,
    /// A card's or a case's id, or a note's name.
    pub id: Option<String>,
    pub tags: Vec<String>,
    /// The command that failed.
    pub command: Option<String>,
    /// The command that then worked.
    pub worked: Option<String>,
    pub remedy: Option<Remedy>,
    /// A correction that may have been meant for its moment only.
    pub is_faint: bool,
    /// The same in a copy of its session.
    pub key: u64,
    pub time: Option<Timestamp>,
    /// For what has a day and no time.
    pub day: Option<Date>,
    pub file: PathBuf,
    pub line: Option<usize>,
}

impl Memory {
    pub fn masked(mut self) -> Self {
        let commands = self.command.iter_mut().chain(&mut self.worked);
        for line in commands.chain(&mut self.tags).chain([&mut self.title]) {
            *line = one_line(&mask(line));
        }
        self.text = mask(&self.text).into_owned();
        self
    }

    pub fn date(&self, zone: &TimeZone) -> Option<Date> {
        let of_time = || Some(self.time?.to_zoned_datetime(zone.clone()).date());
        self.day.or_else(of_time)
    }

    /// The same for each time that one thing happened, whatever its line numbers and timings.
    pub fn topic(&self) -> u64 {
        if self.id.is_some() {
            return stable_hash(format!(
                "{:?} {} {:?}",
                self.id,
                self.file.slashed(),
                self.line
            ));
        }
        // One error with one fix is one thing, whatever else the command printed.
        let text = match self.remedy {
            Some(Remedy::Edits(_)) | None => &self.text,
            Some(_) => "",
        };
        let mut words = format!("{} {text}", self.title).to_lowercase();
        words.retain(|letter| !letter.is_ascii_digit());
        stable_hash(format!("{:?} {words} {:?}", self.kind, self.remedy))
    }

    /// How often each term stands in it, weighted by where.
    pub fn frequencies(&self) -> BTreeMap<Term, u8> {
        let labels = (self.command.iter().chain(&self.id).chain(&self.tags))
            .map(|label| (label, LABEL_WEIGHT));
        let remedy = match &self.remedy {
            Some(Remedy::Edits(files)) => files.as_slice(),
            Some(Remedy::Preparation { first, .. }) => std::slice::from_ref(first),
            Some(Remedy::Variant { .. } | Remedy::Quoting(_)) | None => &[],
        };
        let texts =
            (self.worked.iter().chain(remedy).chain([&self.text])).map(|text| (text, TEXT_WEIGHT));
        let mut frequencies = BTreeMap::<Term, u8>::new();
        for (text, weight) in labels.chain(texts).chain([(&self.title, TITLE_WEIGHT)]) {
            for term in terms(text) {
                let frequency = frequencies.entry(term).or_default();
                *frequency = frequency.saturating_add(weight);
            }
        }
        frequencies
    }
}
