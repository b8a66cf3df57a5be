//! Expands words: `~`, variables, substitutions, splitting and globs.

use std::path::Path;

use super::{Context, Flow, Walker};
use crate::shell::place::Stream;
use crate::shell::selection::wildcard;
use crate::shell::syntax::{Node, Operation, Part, Phrase, SourceText};
use crate::shell::word::Certainty;
use crate::shell::{Output, Selection, Word};
use crate::world::{PathKind, Slashed, is_whole, windows};

/// A glob with more matches stays a description, which is listed only if a gate needs it.
const MOST_MATCHES: usize = 32;
/// Patterns are tried against each prefix of a value, so longer values are left unknown.
const LONGEST_TRIMMED: usize = 512;

/// A word being put together.
#[derive(Default)]
struct Field {
    pieces: Vec<Word>,
    /// The same text with its quoted parts escaped.
    glob: String,
    is_glob: bool,
}

impl Field {
    fn push(&mut self, word: Word, quoted: bool) {
        if quoted || word.known().is_none() {
            for letter in word.text().chars().take(LONGEST_TRIMMED) {
                // Not with a backslash, which parts a path on Windows.
                match letter {
                    '*' | '?' | '[' => self.glob.extend(['[', letter, ']']),
                    _ => self.glob.push(letter),
                }
            }
        } else {
            let text = word.text();
            self.is_glob |= text.contains(['*', '?']) || (text.contains('[') && text.contains(']'));
            self.glob.push_str(text);
        }
        self.pieces.push(word);
    }

    fn word(&self) -> Word {
        Word::join(
            self.pieces.iter().filter(|piece| !piece.text().is_empty()),
            "",
        )
    }
}

impl Walker<'_> {
    /// The arguments that some words become.
    pub(super) fn fields(&mut self, phrases: &[Phrase], context: &Context) -> Vec<Word> {
        let mut words = Vec::new();
        for phrase in phrases {
            for field in self.split(phrase, context) {
                if !field.pieces.is_empty() {
                    words.extend(self.globbed(&field).unwrap_or_else(|| vec![field.word()]));
                }
            }
        }
        words
    }

    /// One word, neither split nor globbed, as on the right of `=`.
    pub(super) fn whole(&mut self, phrase: &Phrase, context: &Context) -> Word {
        let mut field = Field::default();
        for (at, part) in phrase.iter().enumerate() {
            field
                .pieces
                .push(Word::join(&self.values(part, at == 0, context), " "));
        }
        field.word()
    }

    fn split(&mut self, phrase: &Phrase, context: &Context) -> Vec<Field> {
        let (mut done, mut field) = (Vec::new(), Field::default());
        for (at, part) in phrase.iter().enumerate() {
            let quoted = matches!(part, Part::Quoted(_) | Part::Expanded { quoted: true, .. });
            let splits = matches!(part, Part::Expanded { quoted: false, .. });
            for (number, value) in self.values(part, at == 0, context).into_iter().enumerate() {
                if number > 0 {
                    done.push(std::mem::take(&mut field));
                }
                let Some(text) = value.known().filter(|_| splits) else {
                    field.push(value, quoted);
                    continue;
                };
                for (number, piece) in text.split(char::is_whitespace).enumerate() {
                    if number > 0 {
                        done.push(std::mem::take(&mut field));
                    }
                    if !piece.is_empty() {
                        field.push(Word::new(piece), false);
                    }
                }
            }
        }
        done.push(field);
        done
    }

    fn values(&mut self, part: &Part, is_first: bool, context: &Context) -> Vec<Word> {
        let (values, written) = match part {
            Part::Bare(text) if is_first => (Some(vec![self.with_home(text)]), text),
            Part::Bare(text) | Part::Quoted(text) => (Some(vec![Word::new(text.as_str())]), text),
            Part::Expanded {
                source, written, ..
            } => (self.expanded(source, written, context), written),
        };
        let size = |words: &Vec<Word>| words.iter().map(|word| word.text().len() + 1).sum();
        let values = values.unwrap_or_else(|| vec![Word::unknown(written.as_str())]);
        if self.afford(size(&values)) {
            values
        } else {
            vec![Word::unknown("$UNREAD")]
        }
    }

    /// Expands `~` at the start of a word, or after the `=` of `of=~/file`.
    fn with_home(&self, text: &str) -> Word {
        let (before, after) = match text.split_once("=~/") {
            Some((name, _)) if !name.starts_with('-') => text.split_at(name.len() + 1),
            _ => ("", text),
        };
        match after.strip_prefix('~').filter(|_| !self.state.remote) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                match self.variable("HOME").as_deref() {
                    Some([home]) => Word::join([&Word::new(before), home, &Word::new(rest)], ""),
                    _ => Word::unknown(text),
                }
            }
            Some(user) if user.starts_with(char::is_alphabetic) => Word::unknown(text),
            _ => Word::new(text),
        }
    }

    fn expanded(
        &mut self,
        source: &SourceText,
        written: &str,
        context: &Context,
    ) -> Option<Vec<Word>> {
        match source {
            SourceText::Variable(name, operation) => self.operated(name, operation, context),
            SourceText::Output(body) => {
                let printed = self.captured(body, context);
                let words = self.place().words_of(&printed);
                let is_selected = |word: &Word| matches!(word.certainty(), Certainty::Selected(_));
                if !words.is_empty() && words.iter().all(is_selected) {
                    return Some(words);
                }
                let text = Word::join(&words, "");
                (*text.certainty() != Certainty::Unknown || !text.text().contains("$INPUT"))
                    .then(|| vec![text.part(text.text().trim_end_matches('\n'))])
            }
            SourceText::Process(body) => {
                self.captured(body, context);
                Some(vec![Word::new("/dev/fd/63")])
            }
            SourceText::Number(inside) => {
                self.whole(inside, context);
                Some(vec![Word::with(written, Certainty::Vague)])
            }
            SourceText::File(file) => Some(vec![self.file(file, context)]),
            SourceText::Opaque(inside) => {
                self.whole(inside, context);
                None
            }
        }
    }

    /// What a substitution prints.
    pub(super) fn captured(&mut self, body: &Node, context: &Context) -> Stream {
        let context = Context {
            stdin: None,
            output: Output::Captured,
            pipeline: None,
            ..context.clone()
        };
        let Flow { printed, .. } = self.apart(|walker| walker.walk(body, &context));
        printed
    }

    pub(super) fn variable(&self, name: &str) -> Option<Vec<Word>> {
        if let Some(words) = self.state.variable(name) {
            return Some(words.to_vec());
        }
        let arguments = self.state.arguments.as_deref();
        let temp = || self.project.temp.as_deref().unwrap_or(Path::new("/tmp"));
        let is_windows = || windows::holds(&self.project.root);
        let path = match name {
            "@" | "*" => return Some(arguments?.get(1..)?.to_vec()),
            "$" | "RANDOM" | "UID" | "USER" => {
                return Some(vec![Word::with(format!("${name}"), Certainty::Vague)]);
            }
            _ if self.state.remote => return None,
            "HOME" => self.project.home.as_deref()?,
            "TMPDIR" => temp(),
            "USERPROFILE" if is_windows() => self.project.home.as_deref()?,
            "TEMP" | "TMP" if is_windows() => temp(),
            "PWD" => self.state.folder.as_deref()?,
            "OLDPWD" => self.state.previous_folder.as_deref()?,
            _ if name == self.project.agent.root_variable => {
                self.project.start.as_ref().unwrap_or(&self.project.root)
            }
            _ => {
                let given = arguments?.get(name.parse::<usize>().ok()?);
                return Some(vec![given.cloned().unwrap_or_else(|| Word::new(""))]);
            }
        };
        Some(vec![Word::new(path.slashed())])
    }

    fn operated(
        &mut self,
        name: &str,
        operation: &Operation,
        context: &Context,
    ) -> Option<Vec<Word>> {
        let words = self.variable(name);
        let first = words.as_ref().and_then(|words| words.first());
        let short = first
            .and_then(Word::known)
            .filter(|text| text.len() <= LONGEST_TRIMMED);
        let text = match operation {
            Operation::All => return words,
            Operation::Value => return Some(vec![first?.clone()]),
            Operation::Default(default) => {
                let default = self.whole(default, context);
                let value = first?.clone();
                return Some(vec![if value.text().is_empty() {
                    default
                } else {
                    value
                }]);
            }
            Operation::Trim {
                pattern,
                from_end,
                longest,
            } => {
                let pattern = Some(pattern).filter(|it| !it.contains(['$', '"', '\'']))?;
                trimmed(short?, pattern, *from_end, *longest).to_owned()
            }
            Operation::Replace { old, new, all } => {
                let new = self.whole(new, context);
                let old = Some(old).filter(|it| {
                    !it.is_empty() && !it.contains(['$', '*', '?', '[', '#', '%', '\\', '"'])
                })?;
                let new = new.known().filter(|text| text.len() <= LONGEST_TRIMMED)?;
                short?.replacen(old, new, if *all { usize::MAX } else { 1 })
            }
        };
        Some(vec![Word::new(text)])
    }

    /// A glob's matches, or `None` for a word that stays as it is.
    fn globbed(&self, field: &Field) -> Option<Vec<Word>> {
        let word = Some(field)
            .filter(|it| it.is_glob && !it.glob.starts_with('-'))?
            .word();
        let text = word.known()?;
        let place = self.place();
        let glob = place.path(&Word::new(field.glob.as_str()))?;
        let mut matches = match self.world.expand(&glob) {
            Some(matches) if matches.len() <= MOST_MATCHES => matches,
            // `app/[id]` is far more often a folder's name than a class.
            None if !text.contains(['*', '?']) => return None,
            _ => {
                let selection = Selection::of_glob(&glob).into();
                return Some(vec![Word::with(text, Certainty::Selected(selection))]);
            }
        };
        let slash = if text.ends_with('/') { "/" } else { "" };
        matches.retain(|path| slash.is_empty() || self.world.entry(path) == Some(PathKind::Folder));
        let base = place.folder.as_deref().filter(|it| !is_whole(text, it));
        let spelled = |path: &Path| {
            let shown = base
                .and_then(|base| path.strip_prefix(base).ok())
                .unwrap_or(path);
            let dot = if text.starts_with("./") && shown.is_relative() {
                "./"
            } else {
                ""
            };
            Word::new(format!("{dot}{}{slash}", shown.slashed()))
        };
        (!matches.is_empty()).then(|| matches.iter().map(|path| spelled(path)).collect())
    }
}

fn trimmed<'a>(text: &'a str, pattern: &str, from_end: bool, longest: bool) -> &'a str {
    let cuts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let mut cuts =
        cuts.filter(|&at| wildcard(pattern, if from_end { &text[at..] } else { &text[..at] }));
    match if from_end == longest {
        cuts.next()
    } else {
        cuts.next_back()
    } {
        Some(at) if from_end => &text[..at],
        Some(at) => &text[at..],
        None => text,
    }
}
