//! Secrets that only their program gives away: `-p` is a password to `mysql` and a port to `ssh`.

use std::ops::Range;

use super::{is_reference, run_end};
use crate::text::listed;

/// How far past its program a secret is looked for, in bytes.
const LONGEST_COMMAND: usize = 1024;
/// Words of a command that reads a secret from its input.
const READS_A_SECRET: &str = "--password-stdin --with-token chpasswd secret secrets login";

#[derive(Clone, Copy)]
enum Place {
    /// Joined to this flag. Alone, the flag asks for it.
    Joined(&'static str),
    /// Joined to one of these flags, or after it.
    Flag(&'static str),
    /// The last word.
    Last,
    /// The last word, if it is piped to a command that reads a secret.
    Piped,
}

/// Where a program takes a secret, once one of some words has come, if any are given.
#[rustfmt::skip]
fn place_for(program: &str) -> Option<(&'static str, Place)> {
    Some(match program {
        "mysql" | "mysqldump" | "mysqladmin" | "mysqlimport" | "mariadb" | "mariadb-dump"
        | "7z" | "7za" | "rar" | "unrar" => ("", Place::Joined("-p")),
        "sshpass" | "mongo" | "mongosh" | "mongodump" | "mongorestore" | "cqlsh"
        | "cypher-shell" | "twine" => ("", Place::Flag("-p")),
        "docker" | "podman" | "buildah" | "skopeo" | "helm" | "oras" | "az" | "oc" | "cf" => {
            ("login", Place::Flag("-p"))
        }
        "redis-cli" | "valkey-cli" => ("", Place::Flag("-a")),
        "sqlcmd" | "bcp" | "zip" | "unzip" | "ipmitool" | "mosquitto_pub" | "mosquitto_sub" => {
            ("", Place::Flag("-P"))
        }
        "ldapsearch" | "ldapadd" | "ldapmodify" => ("", Place::Flag("-w")),
        "security" => ("add-generic-password add-internet-password", Place::Flag("-w")),
        "openssl" => ("enc pkcs12 rsa genrsa", Place::Flag("-k -pass -passin -passout")),
        "ssh-keygen" => ("", Place::Flag("-N")),
        "gh" => ("secret", Place::Flag("-b --body")),
        "curl" => ("", Place::Flag("--cookie --oauth2-bearer")),
        "htpasswd" => ("-b -bc -cb -nb -Bb -bB -nbB -Bbn", Place::Last),
        "rabbitmqctl" => ("add_user change_password", Place::Last),
        "echo" | "printf" => ("", Place::Piped),
        _ => return None,
    })
}

/// The secret in the command whose program is this word.
pub(super) fn secret(text: &str, program: &Range<usize>) -> Option<Range<usize>> {
    let (needed, place) = place_for(&text[program.clone()])?;
    let text = &text[..text.floor_char_boundary(program.end + LONGEST_COMMAND)];
    let mut words = Words {
        text,
        at: program.end,
    };
    if !needed.is_empty() {
        words.find(|word| listed(needed, &text[word.clone()]))?;
    }
    let value = match place {
        Place::Joined(flag) => {
            let word = words.find(|word| text[word.clone()].starts_with(flag))?;
            word.start + flag.len()..word.end
        }
        Place::Flag(flags) => value_of(flags, &mut words)?,
        Place::Last => words.last()?,
        Place::Piped => {
            let last = words.by_ref().last()?;
            words.at += text[words.at..].strip_prefix('|').map(|_| 1)?;
            let next: Vec<&str> = words.map(|word| &text[word]).collect();
            let reads_one = next.starts_with(&["sudo", "-S"])
                || (next.first() != Some(&"grep")
                    && next.iter().any(|it| listed(READS_A_SECRET, it)));
            reads_one.then_some(last)?
        }
    };
    let quotes = ['"', '\'', '\\'];
    let inner = text[value.clone()].trim_start_matches(quotes);
    let start = value.end - inner.len();
    (!is_reference(inner)).then(|| start..start + inner.trim_end_matches(quotes).len())
}

fn value_of(flags: &str, words: &mut Words<'_>) -> Option<Range<usize>> {
    while let Some(word) = words.next() {
        let typed = &words.text[word.clone()];
        if listed(flags, typed) {
            return words.next();
        }
        if flags
            .split(' ')
            .any(|flag| flag.len() == 2 && typed.starts_with(flag))
        {
            return Some(word.start + 2..word.end);
        }
    }
    None
}

/// The words up to the end of a simple command, each with its quotes.
struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Words<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let bytes = self.text.as_bytes();
        let is_blank = |byte| matches!(byte, b' ' | b'\t');
        let mut start = run_end(self.text, self.at, is_blank);
        while bytes[start..].starts_with(b"\\\n") {
            start = run_end(self.text, start + 2, is_blank);
        }
        self.at = start;
        while let Some(&byte) = bytes.get(self.at) {
            if byte.is_ascii_whitespace() || b";|&<>()`".contains(&byte) {
                break;
            }
            self.at += 1;
            if matches!(byte, b'"' | b'\'') {
                // A quote that does not close on its line is the end of a string around the command.
                let close = run_end(self.text, self.at, |it| it != byte && it != b'\n');
                if bytes.get(close) == Some(&byte) {
                    self.at = close + 1;
                }
            }
        }
        (self.at > start).then_some(start..self.at)
    }
}
