//! Statements that lose data, in SQL and in Mongo's shell.

use crate::text::listed;

/// Calls in Mongo's shell, with white space taken out.
const MONGO: &[(&str, &str)] = &[
    (".dropDatabase(", "drop a database"),
    (".drop()", "drop a collection"),
    (".deleteMany({})", "delete every document of a collection"),
    (".deleteMany()", "delete every document of a collection"),
    (".remove({})", "delete every document of a collection"),
];

pub fn loss(query: &str) -> Option<String> {
    let code = without_text(query);
    let dense: String = code.split_whitespace().collect();
    if let Some((_, what)) = MONGO.iter().find(|(call, _)| dense.contains(call)) {
        return Some((*what).to_owned());
    }
    // Claude Code's own commands, such as `\c shop`, end with their line.
    let lines = code.lines().map(|line| {
        if line.trim_start().starts_with(['\\', '.']) {
            ";"
        } else {
            line
        }
    });
    let code = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let (mut pending, mut in_transaction) = (None, false);
    for statement in code.split(';') {
        let words = statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        match words.as_slice() {
            ["begin" | "start", ..] => in_transaction = true,
            // What is rolled back was a dry run.
            ["rollback"] if in_transaction => (pending, in_transaction) = (None, false),
            ["commit" | "end", ..] => in_transaction = false,
            words => pending = pending.or_else(|| statement_loss(words)),
        }
        if pending.is_some() && !in_transaction {
            break;
        }
    }
    pending
}

fn statement_loss(words: &[&str]) -> Option<String> {
    match words {
        ["drop", kind, ..] if listed("table database schema keyspace", kind) => {
            Some(format!("drop a {kind}"))
        }
        ["drop", "owned", ..] => Some("drop all that a role owns".to_owned()),
        ["truncate", _, ..] => Some("truncate a table".to_owned()),
        ["delete", "from", rest @ ..] => {
            let has_no_filter = match rest.iter().position(|word| *word == "where") {
                Some(at) => matches!(rest[at + 1..], ["true" | "1"] | ["1", "1"]),
                None => !rest.contains(&"limit"),
            };
            has_no_filter.then(|| "delete every row of a table".to_owned())
        }
        _ => None,
    }
}

/// The query with its comments taken out, and a plain word for each string and quoted name.
fn without_text(query: &str) -> String {
    let (mut code, mut rest) = (String::with_capacity(query.len()), query);
    while let Some(letter) = rest.chars().next() {
        let (opening, closing, stand_in) = match letter {
            '-' if rest.starts_with("--") => ("--", "\n", "\n"),
            '/' if rest.starts_with("/*") => ("/*", "*/", " "),
            '$' if rest.starts_with("$$") => ("$$", "$$", " text "),
            '\'' | '"' | '`' => (&rest[..1], &rest[..1], " text "),
            _ => {
                code.push(letter);
                rest = &rest[letter.len_utf8()..];
                continue;
            }
        };
        code.push_str(stand_in);
        rest = rest[opening.len()..]
            .split_once(closing)
            .map_or("", |(_, after)| after);
    }
    code
}
