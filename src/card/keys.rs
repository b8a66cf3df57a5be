//! What each key of a card's comment means.

use jiff::civil::Date;

use super::comment::{CommentEntry, CommentEntryKind};
use super::{Card, Example, GateLine, Id, Word, date};

/// What the older `gate=Stop/completion-gate` stands for.
pub const COMPLETION_GATE: &str = "deny unverified-claim";

/// Stores a value, or says what is wrong with it.
type Setter = fn(&mut Card, &str) -> Result<(), String>;

const KEYS: &[(&str, Setter)] = &[
    ("id", |card, value| store(&mut card.id, Id::new(value))),
    ("added", |card, value| store(&mut card.added, day(value)?)),
    ("source", |card, value| {
        store(&mut card.source, Some(value.to_owned()))
    }),
    ("status", |card, value| {
        store(&mut card.status, word(value)?)
    }),
    ("tier", |card, value| store(&mut card.tier, word(value)?)),
    ("lapses", |card, value| {
        store(&mut card.lapses, count(value)?)
    }),
    ("check", |card, value| {
        store(&mut card.check, Some(value.to_owned()))
    }),
    ("last_lapse", |card, value| {
        store(&mut card.last_lapse, day(value)?)
    }),
    ("last-lapse", |card, value| {
        store(&mut card.last_lapse, day(value)?)
    }),
    ("retired", |card, value| {
        store(&mut card.retired, day(value)?)
    }),
    ("evidence", |card, value| {
        store(&mut card.evidence, Some(word(value)?))
    }),
    ("stakes", |card, value| {
        store(&mut card.stakes, word(value)?)
    }),
    ("cases", |card, value| {
        store(&mut card.cases, items(value).map(str::to_owned).collect())
    }),
    ("was", |card, value| {
        store(&mut card.was, items(value).map(Id::new).collect())
    }),
    ("paths", |card, value| {
        store(&mut card.own_paths, split_globs(value))
    }),
];

fn setter(key: &str) -> Option<Setter> {
    let known = KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
    known.map(|(_, setter)| *setter)
}

pub fn is_known(key: &str) -> bool {
    setter(key).is_some()
}

pub fn is_completion_hook(hook: &str) -> bool {
    hook.trim_end_matches(".sh")
        .eq_ignore_ascii_case("Stop/completion-gate")
}

/// Puts an entry on the card. One that cannot be read is kept as it is, and the error says why.
pub fn take(card: &mut Card, entry: &CommentEntry<'_>) -> Result<(), String> {
    let CommentEntry { key, line, .. } = *entry;
    let value = entry.value.as_ref();
    let gate = |text: &str| GateLine {
        text: text.to_owned(),
        line,
    };
    let is_hook_key = key.eq_ignore_ascii_case("gate");
    if let CommentEntryKind::Example(expects) = entry.kind {
        card.examples.push(Example::read(expects, value, line));
    } else if entry.kind == CommentEntryKind::Gate || (is_hook_key && gate(value).interrupts()) {
        card.gates.push(gate(value));
    } else if is_hook_key && card.hook.is_none() && !is_nothing(value) {
        card.gates
            .extend(is_completion_hook(value).then(|| gate(COMPLETION_GATE)));
        card.hook = Some(value.to_owned());
    } else if let Some(set) = setter(key) {
        if let Some(why) = (!value.is_empty())
            .then(|| set(card, value).err())
            .flatten()
        {
            card.other.push((key.to_owned(), value.to_owned()));
            return Err(format!("`{key}={value}` {why}"));
        }
    } else {
        card.other.push((key.to_owned(), value.to_owned()));
    }
    match entry.kind {
        CommentEntryKind::OpenQuote => Err(format!("the quote after `{key}=` is never closed")),
        _ => Ok(()),
    }
}

#[expect(
    clippy::unnecessary_wraps,
    reason = "it is the last step of a `Setter`"
)]
fn store<T>(field: &mut T, value: T) -> Result<(), String> {
    *field = value;
    Ok(())
}

fn is_nothing(value: &str) -> bool {
    let words = ["", "-", "–", "—", "none", "never", "unknown"];
    words.iter().any(|word| word.eq_ignore_ascii_case(value))
}

fn day(value: &str) -> Result<Option<Date>, String> {
    let date = (!is_nothing(value)).then(|| date::parse(value));
    Ok(date.transpose()?)
}

fn count(value: &str) -> Result<Option<u32>, String> {
    let count = (!is_nothing(value)).then(|| value.parse());
    count
        .transpose()
        .map_err(|_| "must be a count, or `-`".to_owned())
}

fn word<T: Word>(value: &str) -> Result<T, String> {
    T::parse(value).ok_or_else(|| format!("must be {}", T::choices()))
}

fn items(value: &str) -> impl Iterator<Item = &str> {
    value
        .split([',', ';', ' '])
        .filter(|item| !is_nothing(item))
}

/// The globs of a list. Commas inside `{a,b}` do not separate.
pub fn split_globs(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let separates = |character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    };
    let globs = list.split(separates).map(str::trim);
    globs
        .filter(|glob| !glob.is_empty())
        .map(str::to_owned)
        .collect()
}
