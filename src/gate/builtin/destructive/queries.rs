//! Statements that lose data, in SQL, in Mongo's shell and through an ORM.

use crate::text::listed;

/// Calls in Mongo's shell, with white space taken out.
const MONGO: &[(&str, &str)] = &[
    (".dropDatabase(", "drop a database"),
    (".drop()", "drop a collection"),
    (".deleteMany({})", "delete every document of a collection"),
    (".deleteMany()", "delete every document of a collection"),
    (
        ".updateMany({},",
        "overwrite a field in every document of a collection",
    ),
    (".remove({})", "delete every document of a collection"),
];

/// Calls that reach every row through an ORM, with white space taken out.
const MODELS: &[(&str, &str)] = &[
    (
        ".objects.all().delete() .deleteMany() .deleteMany({}) ::truncate() ::query()->delete() ->truncate()",
        EVERY_ROW,
    ),
    (
        ".objects.all().update( .objects.update( ::query()->update(",
        OVERWRITE,
    ),
    (".drop_all(", "drop every table"),
    (".dropDatabase(", "drop a database"),
];
const EVERY_ROW: &str = "delete every row of a table";
const OVERWRITE: &str = "overwrite a column in every row of a table";

/// The loss in code that an interpreter or a framework's console is given.
pub fn loss_in_code(code: &str) -> Option<String> {
    let is_comment = |line: &&str| line.trim_start().starts_with(['#', '/', '*']);
    let lines: Vec<&str> = code.lines().filter(|it| !is_comment(it)).collect();
    let code = without_text(&lines.join("\n"));
    let dense: String = code.split_whitespace().collect();
    let by_call = MODELS
        .iter()
        .find(|(calls, _)| calls.split(' ').any(|it| dense.contains(it)));
    // In Rails, `User.delete_all` has no filter and `user.posts.delete_all` has one.
    let mut words = code.split(|it: char| !it.is_alphanumeric() && !"_.:".contains(it));
    let by_class = || {
        words.find_map(|word| {
            let (_, call) = word
                .split_once('.')
                .filter(|it| it.0.starts_with(char::is_uppercase))?;
            match call
                .trim_start_matches("all.")
                .trim_start_matches("unscoped.")
            {
                "delete_all" | "destroy_all" => Some(EVERY_ROW),
                "update_all" => Some(OVERWRITE),
                _ => None,
            }
        })
    };
    by_call
        .map(|row| row.1)
        .or_else(by_class)
        .map(str::to_owned)
}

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
    let (mut pending, mut in_transaction, mut is_new) = (None, false, false);
    for statement in code.split(';').map(without_brackets) {
        let words = statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        match words.as_slice() {
            ["begin" | "start", ..] => in_transaction = true,
            // What is rolled back was a dry run.
            ["rollback"] if in_transaction => (pending, in_transaction) = (None, false),
            ["commit" | "end", ..] => in_transaction = false,
            // What fills a new column or table overwrites nothing.
            ["create", "table" | "temp" | "temporary" | "trigger", ..]
            | ["alter", "table", _, "add", ..]
            | ["alter", "table", _, _, "add", ..] => is_new = true,
            ["update", ..] if is_new => {}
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
        ["with", rest @ ..] => {
            let verb = rest
                .iter()
                .position(|it| listed("delete update select insert", it))?;
            statement_loss(&rest[verb..])
        }
        ["drop", "owned", ..] => Some("drop all that a role owns".to_owned()),
        ["truncate", _, ..] => Some("truncate a table".to_owned()),
        ["delete", "from", rest @ ..] => has_no_filter(rest).then(|| EVERY_ROW.to_owned()),
        ["update", _, rest @ ..] if rest.contains(&"set") => {
            has_no_filter(rest).then(|| OVERWRITE.to_owned())
        }
        _ => None,
    }
}

fn has_no_filter(words: &[&str]) -> bool {
    match words.iter().position(|word| *word == "where") {
        Some(at) => matches!(words[at + 1..], ["true" | "1"] | ["1", "1"]),
        None => !words.iter().any(|word| listed("limit join top", word)),
    }
}

/// A statement with one word for each subquery, whose `WHERE` is not the statement's.
fn without_brackets(statement: &str) -> String {
    let (mut outer, mut depth) = (String::new(), 0_usize);
    for letter in statement.chars() {
        match (letter, depth) {
            ('(', 0) => outer.push_str(" text "),
            (_, 0) => outer.push(letter),
            _ => {}
        }
        depth = (depth + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
    }
    outer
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
