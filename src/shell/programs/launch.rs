//! A command that another one starts, as a wrapper, `find -exec` or an interpreter does.

use crate::shell::walk::MOST_ROUNDS;
use crate::shell::{Dialect, Setting, Word};

#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a separate trait of the launcher"
)]
pub struct Launch {
    pub inner: Inner,
    /// What any code is written in.
    pub dialect: Dialect,
    /// Where the launcher's own words end.
    pub start: usize,
    pub settings: Vec<Setting>,
    pub unset: Vec<String>,
    pub remote: bool,
    /// A `cd` or an assignment in it lasts, as with `eval`.
    pub same_shell: bool,
    pub passes_stdin: bool,
    pub conditional: bool,
}

pub enum Inner {
    Words(Vec<Word>),
    Code {
        text: Word,
        arguments: Vec<Word>,
        options: Vec<Word>,
    },
}

impl Launch {
    pub(super) fn of(inner: Inner) -> Self {
        Self {
            inner,
            dialect: Dialect::Posix,
            start: usize::MAX,
            settings: Vec::new(),
            unset: Vec::new(),
            remote: false,
            same_shell: false,
            passes_stdin: true,
            conditional: false,
        }
    }

    pub fn code(text: Word) -> Self {
        Self::of(Inner::Code {
            text,
            arguments: Vec::new(),
            options: Vec::new(),
        })
    }

    /// A command from some words, of which the first may be `NAME=value` settings.
    pub fn words(words: &[Word]) -> Option<Self> {
        let settings: Vec<Setting> = words.iter().map_while(setting).collect();
        let words = words
            .get(settings.len()..)
            .filter(|rest| !rest.is_empty())?;
        Some(Self {
            settings,
            ..Self::of(Inner::Words(words.to_vec()))
        })
    }

    /// A command with an item put wherever a placeholder such as `{}` stands.
    pub fn filled(words: &[Word], placeholder: &str, item: &Word) -> Option<Self> {
        let fill = |word: &Word| match (word.text(), item.known()) {
            (text, _) if text == placeholder => item.clone(),
            (text, _) if placeholder.is_empty() || !text.contains(placeholder) => word.clone(),
            (text, Some(item)) => word.part(&text.replacen(placeholder, item, MOST_ROUNDS)),
            (text, None) => Word::unknown(text.replace(placeholder, "${ITEM}")),
        };
        let mut launch = Self::words(&words.iter().map(fill).collect::<Vec<_>>())?;
        // A shell line among the words reads the item back from this variable.
        launch.settings.push(Setting {
            name: "ITEM".to_owned(),
            value: item.clone(),
        });
        Some(Self {
            passes_stdin: false,
            ..launch
        })
    }
}

/// `NAME=value`, taken apart.
pub fn setting(word: &Word) -> Option<Setting> {
    let (name, value) = word.text().split_once('=')?;
    let is_name = name.starts_with(|it: char| !it.is_ascii_digit())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
    is_name.then(|| Setting {
        name: name.to_owned(),
        value: word.part(value),
    })
}
