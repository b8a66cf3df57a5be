//! Secrets that are known by their look: a vendor's prefix, a key's armour, or sheer randomness.

use std::ops::{Range, RangeInclusive};

use super::{in_word, run_end};

/// How tokens start, and the fewest characters that follow.
#[rustfmt::skip]
const TOKENS: &[(&str, usize)] = &[
    ("sk-", 20), ("sk_live_", 10), ("sk_test_", 10), ("rk_live_", 10), ("whsec_", 16),
    ("ghp_", 16), ("gho_", 16), ("ghu_", 16), ("ghs_", 16), ("ghr_", 16), ("github_pat_", 20),
    ("glpat-", 16), ("xoxb-", 10), ("xoxp-", 10), ("xoxa-", 10), ("xoxs-", 10), ("xapp-", 10),
    ("AKIA", 16), ("ASIA", 16), ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 20), ("npm_", 36),
    ("pypi-Ag", 30), ("hf_", 30), ("SG.", 40), ("dop_v1_", 30), ("shpat_", 30), ("sbp_", 30),
    ("sb_secret_", 20), ("gsk_", 30), ("xai-", 30), ("dckr_pat_", 20), ("eyJ", 30),
    ("hvs.", 20), ("dp.st.", 30), ("lin_api_", 30), ("sntrys_", 30), ("sntryu_", 30),
    ("AGE-SECRET-KEY-", 30),
];
/// No token is shorter, and few words are as long.
const SHORTEST_TOKEN: usize = 15;
/// A shorter run is as likely a name, and a longer one is data.
const RANDOM_LENGTHS: RangeInclusive<usize> = 20..=200;
/// That of an AWS secret key, which may hold slashes and has no padding.
const UNPADDED_KEY_LENGTH: usize = 40;

/// How ids, digests and the names of tests start, which can look as random as any secret.
const PUBLIC_PREFIXES: &str = "toolu_ srvtoolu_ msg_ req_ call_ resp_ chatcmpl- session_ cus_ \
    price_ prod_ sub_ pi_ evt_ acct_ pk_ user_ org_ prj_ dpl_ team_ sha1- sha256- sha384- sha512- \
    AAAA Test test";
/// What every id of GitHub's API has after its kind.
const GITHUB_ID: &str = "_kw";
/// How the name before such a value ends.
const PUBLIC_NAMES: &str =
    "id ids hash sha sha256 h1 digest checksum integrity etag nonce cursor base64";

pub(super) fn secret(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    if name == "-----BEGIN" {
        return private_key(text, word.end);
    }
    if is_token(name) {
        return Some(word.start..word.start + name.trim_end_matches('.').len());
    }
    random_run(text, word)
}

fn is_token(word: &str) -> bool {
    let first = word.as_bytes().first_chunk::<2>();
    let begun = |row: &&(&str, usize)| row.0.as_bytes().first_chunk() == first;
    let is_body = |rest: &str| {
        rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            || !rest.contains(['-', '_'])
    };
    word.len() >= SHORTEST_TOKEN
        && TOKENS.iter().filter(begun).any(|(prefix, least)| {
            (word.strip_prefix(prefix)).is_some_and(|rest| rest.len() >= *least && is_body(rest))
        })
}

fn private_key(text: &str, header: usize) -> Option<Range<usize>> {
    let title_end = run_end(text, header, |byte| {
        byte.is_ascii_uppercase() || byte == b' '
    });
    text[header..title_end].contains("PRIVATE KEY").then(|| {
        let start = run_end(text, title_end, |byte| byte == b'-');
        let length = text[start..].find("-----END");
        start..length.map_or(text.len(), |length| start + length)
    })
}

/// A random word that stands alone. As a part of a path or a file's name it is left.
fn random_run(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let joins = |byte: u8| matches!(byte, b'/' | b'+');
    let is_joined = bytes.get(word.end).copied().is_some_and(joins);
    let is_inner = bytes[..word.start].last().copied().is_some_and(joins);
    if is_inner || (word.len() < *RANDOM_LENGTHS.start() && !is_joined) {
        return None;
    }
    let end = run_end(text, word.end, |byte| in_word(byte) || joins(byte));
    let run = text[word.start..end].trim_end_matches('.');
    let padding = run_end(text, end, |byte| byte == b'=') - end;
    let is_padded = padding > 0 && (run.len() + padding).is_multiple_of(4);
    let is_path = run.contains('/') && run.len() != UNPADDED_KEY_LENGTH && !is_padded;
    let is_file = run
        .rsplit_once('.')
        .is_some_and(|(_, ending)| ending.len() <= 5);
    let is_secret = RANDOM_LENGTHS.contains(&run.len())
        && !is_path
        && !is_file
        && is_random(run)
        && !is_public(&text[..word.start], run);
    is_secret.then(|| word.start..word.start + run.len() + if is_padded { padding } else { 0 })
}

fn is_public(before: &str, run: &str) -> bool {
    let name = before.trim_end_matches([' ', '=', ':', ',', '"', '\'', '`', '\\']);
    let is_named = |ending: &str| {
        let Some((stem, last)) = name.split_at_checked(name.len().saturating_sub(ending.len()))
        else {
            return false;
        };
        let starts_word =
            !stem.ends_with(char::is_alphabetic) || last.starts_with(char::is_uppercase);
        last.eq_ignore_ascii_case(ending) && starts_word
    };
    run.contains(GITHUB_ID)
        || PUBLIC_PREFIXES.split(' ').any(|it| run.starts_with(it))
        || PUBLIC_NAMES.split(' ').any(is_named)
}

/// Whether capitals, small letters and digits are mixed as chance mixes them. A hash has one case
/// only, and a name in camel case is mostly words.
fn is_random(run: &str) -> bool {
    let share =
        |is_of_class: fn(&u8) -> bool| run.bytes().filter(is_of_class).count() * 100 / run.len();
    share(u8::is_ascii_uppercase) >= 15
        && run.contains(|c: char| c.is_ascii_alphabetic() && !c.is_ascii_hexdigit())
        && share(u8::is_ascii_lowercase) >= 15
        && run.contains(|c: char| c.is_ascii_digit())
        && letters_in_words(run) * 100 / run.len() < 50
}

/// How many letters stand in what could be words: three or more of one case with a vowel among
/// them, and a capital before small ones.
fn letters_in_words(run: &str) -> usize {
    let class = |byte: &u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase());
    let has_vowel = |piece: &[u8]| {
        piece
            .iter()
            .any(|byte| b"aeiou".contains(&byte.to_ascii_lowercase()))
    };
    let small_words = run.as_bytes().chunk_by(|a, b| class(a) == class(b));
    let small_words =
        small_words.filter(|it| it.len() >= 3 && it[0].is_ascii_lowercase() && has_vowel(it));
    // Capitals count only where they are set apart, as in `MAX_RETRIES_v2`.
    let loud_words = run.split(['_', '-', '.', '/']).map(str::as_bytes);
    let loud_words = loud_words
        .filter(|it| it.iter().all(u8::is_ascii_uppercase) || it.iter().all(u8::is_ascii_digit));
    small_words
        .chain(loud_words)
        .map(|word| word.len() + 1)
        .sum()
}

/// Whether a value that stands where a secret may is no word, number, path or phrase.
pub(super) fn is_opaque(value: &str) -> bool {
    let is_mixed = |piece: &str| {
        piece.len() >= 6
            && piece.contains(|c: char| c.is_ascii_digit())
            && piece.contains(|c: char| c.is_ascii_alphabetic())
    };
    let is_path = value.starts_with(['/', '.', '~']) || value.contains("://");
    !is_path && !value.contains(' ') && value.split(['-', '_', '.', '/', ':']).any(is_mixed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_token_is_that_of_the_table() {
        let lengths = TOKENS.iter().map(|(prefix, least)| prefix.len() + least);
        assert_eq!(lengths.min(), Some(SHORTEST_TOKEN));
    }
}
