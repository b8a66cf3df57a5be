//! Reads a line for `cmd /c`. Its own commands become the cmdlets that do the same.

use super::syntax::{Argument, Expression, Statement, duplicate, redirected, to_file};
use crate::shell::parse::Parsed;
use crate::shell::syntax::{Direction, Joint, Node, Redirect};
use crate::text::listed;

/// A command's names, its cmdlet with any parameter that it implies, and whether all its operands are one list.
#[rustfmt::skip]
const COMMANDS: &[(&str, &str, bool)] = &[
    ("del erase", "Remove-Item", true),
    ("rd rmdir", "Remove-Item", true),
    ("copy", "Copy-Item", false),
    ("move", "Move-Item Force", false),
    ("ren rename", "Rename-Item", false),
    ("type", "Get-Content", true),
    ("md mkdir", "mkdir", true),
    ("cd chdir", "Set-Location", false),
    ("pushd", "Push-Location", false),
    ("dir", "Get-ChildItem", true),
];

enum Token {
    Word(String),
    Sign(&'static str),
}

const SIGNS: [&str; 12] = [
    "2>&1", "1>&2", "&&", "||", "2>>", "2>", "1>", ">>", ">", "<", "&", "|",
];

fn tokens(mut rest: &str) -> Vec<Token> {
    let (mut tokens, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    while let Some(letter) = rest.chars().next() {
        let starts = |sign: &&str| {
            rest.starts_with(sign) && !is_quoted && (word.is_none() || !letter.is_ascii_digit())
        };
        let sign = SIGNS.into_iter().find(starts);
        let mut letters = rest[sign.map_or(letter.len_utf8(), str::len)..].chars();
        is_quoted &= letter != '\n';
        match letter {
            _ if sign.is_some() || (letter.is_whitespace() && !is_quoted) => {
                tokens.extend(word.take().map(Token::Word));
                tokens.extend(sign.or((letter == '\n').then_some("\n")).map(Token::Sign));
            }
            '"' => (is_quoted, word) = (!is_quoted, word.or(Some(String::new()))),
            '^' if !is_quoted => word.get_or_insert_default().extend(letters.next()),
            _ => word.get_or_insert_default().push(letter),
        }
        rest = letters.as_str();
    }
    tokens.extend(word.map(Token::Word));
    tokens
}

/// A word, in which `%NAME%` is a variable of the environment.
fn expanded(word: &str) -> Expression {
    let part = |(at, text): (usize, &str)| match at % 2 {
        0 => Expression::text(text),
        _ => Expression::Variable(format!("$env:{text}")),
    };
    match word.matches('%').count() {
        0 => Expression::text(word),
        _ => Expression::Joined(word.split('%').enumerate().map(part).collect()),
    }
}

/// The words after PowerShell's `--%`.
pub(super) fn words(line: &str) -> Vec<Expression> {
    let word = |token| match token {
        Token::Word(word) => expanded(&word),
        Token::Sign(sign) => Expression::text(sign),
    };
    tokens(line).into_iter().map(word).collect()
}

pub fn parse(line: &str) -> Parsed {
    let (mut nodes, mut links, mut stages) = (Vec::new(), Vec::new(), Vec::new());
    let (mut words, mut redirects, mut joint) = (Vec::new(), Vec::new(), Joint::And);
    let mut tokens = tokens(line)
        .into_iter()
        .chain([Token::Sign("\n")])
        .peekable();
    while let Some(token) = tokens.next() {
        let sign = match token {
            Token::Word(word) => {
                words.push(word);
                continue;
            }
            Token::Sign(sign) => sign,
        };
        if sign.contains(['>', '<']) {
            let is_file = |it: &Token| matches!(it, Token::Word(_)) && !sign.contains('&');
            redirects.push(redirect(sign, tokens.next_if(is_file)));
            continue;
        }
        stages.push(redirected(command(&words), std::mem::take(&mut redirects)));
        words.clear();
        if sign != "|" {
            let alone = (stages.len() == 1).then(|| stages.pop()).flatten();
            let node = alone.unwrap_or_else(|| Node::Pipeline(std::mem::take(&mut stages)));
            links.push((joint, node));
            joint = if sign == "||" { Joint::Or } else { Joint::And };
        }
        if matches!(sign, "&" | "\n") {
            nodes.push(Node::Chain(std::mem::take(&mut links)));
        }
    }
    Parsed {
        node: Node::Sequence(nodes),
        whole: true,
        over_limit: false,
    }
}

fn redirect(sign: &str, file: Option<Token>) -> Redirect {
    let descriptor = sign[..1].parse().ok();
    let Some(Token::Word(file)) = file else {
        return duplicate(descriptor, &sign[sign.len() - 1..]);
    };
    let direction = match sign {
        "<" => Direction::Read,
        ">>" | "2>>" => Direction::Append,
        _ => Direction::Write,
    };
    to_file(descriptor, direction, expanded(&file))
}

fn command(mut words: &[String]) -> Node {
    let name = |word: &String| word.trim_start_matches(['@', '(']).to_lowercase();
    // As in any shell, a branch is taken.
    while let Some((first, rest)) = words.split_first() {
        let second = rest.first().map(name).unwrap_or_default();
        let own = match (name(first).as_str(), second.as_str()) {
            ("call" | "start" | "/b" | "/wait" | "/min" | "", _) => 1,
            ("if", "not") => 4,
            ("if", "exist" | "defined" | "errorlevel") => 3,
            _ => break,
        };
        words = words.get(own..).unwrap_or_default();
    }
    let Some((first, rest)) = words.split_first() else {
        return Node::EMPTY;
    };
    let call = |name: Expression, arguments| Statement::Call(name, arguments).into();
    let (first_name, line) = (name(first), rest.join(" "));
    match (first_name.as_str(), line.split_once('=')) {
        ("set", Some((name, value))) => {
            return Statement::Assign(format!("$env:{name}"), expanded(value)).into();
        }
        ("echo" | "echo.", _) => return Statement::Print(expanded(&line)).into(),
        ("rem" | "::" | "if" | "for" | "set", _) => return Node::EMPTY,
        _ => {}
    }
    let Some((_, cmdlet, is_list)) = COMMANDS.iter().find(|row| listed(row.0, &first_name)) else {
        let arguments = rest.iter().map(|word| Argument::Value(expanded(word)));
        return call(
            expanded(first.trim_start_matches(['@', '('])),
            arguments.collect(),
        );
    };
    let is_switch =
        |word: &&String| word.starts_with('/') && word.split('/').all(|it| it.len() < 3);
    let (switches, operands): (Vec<_>, Vec<_>) = rest.iter().partition(is_switch);
    let mut values: Vec<Expression> = operands.into_iter().map(|it| expanded(it)).collect();
    if *is_list {
        values = vec![Expression::List(values)];
    }
    let cmdlet_call = |line: &str, values: Vec<Expression>| {
        let mut names = line.split(' ');
        let cmdlet = Expression::text(names.next().unwrap_or_default());
        let switches = names.map(|name| Argument::Parameter(name.to_owned(), None));
        let arguments = switches.chain(values.into_iter().map(Argument::Value));
        call(cmdlet, arguments.collect())
    };
    let recurses = switches.iter().any(|it| it.to_lowercase().contains("/s"));
    match first_name.as_str() {
        // It seeks the names in every folder below.
        "del" | "erase" if recurses => Node::Pipeline(vec![
            cmdlet_call("Get-ChildItem Recurse File", values),
            cmdlet_call(cmdlet, Vec::new()),
        ]),
        _ if recurses => cmdlet_call(&format!("{cmdlet} Recurse"), values),
        _ => cmdlet_call(cmdlet, values),
    }
}
