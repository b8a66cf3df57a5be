//! Which files `Get-ChildItem` lists, and which of them `Where-Object` keeps.

use std::path::PathBuf;

use super::syntax::Expression;
use crate::shell::Selection;
use crate::shell::selection::{Among, Test};
use crate::shell::syntax::Node;
use crate::text::listed;
use crate::world::Slashed;

/// Properties of age and size, whose tests are taken to pass, as `find`'s are.
const OPEN_PROPERTIES: &str =
    ".lastwritetime .lastwritetimeutc .creationtime .lastaccesstime .length";

/// What lies in a folder, down to a depth, and passes some tests. Nothing under `skipped` does.
pub fn children(folder: PathBuf, deepest: usize, mut tests: Vec<Test>, skipped: Test) -> Selection {
    tests.push(Test::Pick);
    Selection {
        spelled: folder.slashed().into_owned(),
        folder,
        among: Among::All,
        test: Test::Any(vec![
            Test::All(vec![skipped, Test::Prune]),
            Test::All(tests),
        ]),
        depths: (1, deepest),
    }
}

pub fn any_name<'a>(globs: impl IntoIterator<Item = &'a str>) -> Test {
    // To Windows, `*.*` is any name, with or without a dot.
    let test = |glob: &str| Test::NameInAnyCase(if glob == "*.*" { "*" } else { glob }.to_owned());
    Test::Any(globs.into_iter().map(test).collect())
}

/// The files that a loop's body acts on, where its branches look at the `item`. `None` if unknown.
pub fn reached_by(body: &Node, item: &str) -> Option<Test> {
    let Node::Sequence(nodes) = body else {
        return None;
    };
    let asks = |(test, _): &(Node, Node)| Expression::of(test).is_some_and(|it| looks_at(it, item));
    let is_choosy = |node: &Node| matches!(node, Node::Branches(arms, _) if arms.iter().any(asks));
    match nodes.as_slice() {
        _ if !nodes.iter().any(is_choosy) => Some(Test::Is(true)),
        [Node::Branches(arms, None)] if arms.len() == 1 => {
            test_of(Expression::of(&arms[0].0)?, item)
        }
        _ => None,
    }
}

fn looks_at(test: &Expression, item: &str) -> bool {
    match test {
        Expression::Not(inner) => looks_at(inner, item),
        Expression::Output(node, _) => Expression::of(node).is_some_and(|it| looks_at(it, item)),
        Expression::Applied(first, steps) => {
            let mut operands = steps.iter().flat_map(|(_, operands)| operands);
            looks_at(first, item) || operands.any(|it| looks_at(it, item))
        }
        _ => test.is_variable(item),
    }
}

/// The test that a block such as `{ $_.Name -like '*.log' }` makes, if all of it is understood.
pub fn test_of(expression: &Expression, item: &str) -> Option<Test> {
    let (left, steps) = match expression {
        Expression::Block(node, _) | Expression::Output(node, _) => {
            return test_of(Expression::of(node)?, item);
        }
        Expression::Not(inner) => return Some(test_of(inner, item)?.negated()),
        Expression::Applied(left, steps) => (&**left, steps.as_slice()),
        _ => return None,
    };
    let all = |sign: &str| {
        let later = steps
            .iter()
            .map(|(it, right)| right.first().filter(|_| it == sign));
        let operands = [Some(left)].into_iter().chain(later);
        let operands: Vec<&Expression> = operands.collect::<Option<_>>()?;
        operands
            .iter()
            .map(|it| test_of(it, item))
            .collect::<Option<Vec<Test>>>()
    };
    match (property(expression, item), property(left, item), steps) {
        (Some(".psiscontainer"), ..) => Some(Test::Folder),
        (_, Some(name), [(operator, right)]) if listed(COMPARISONS, operator) => {
            compared(name, operator, right.first()?)
        }
        _ => all("-and")
            .map(Test::All)
            .or_else(|| all("-or").map(Test::Any)),
    }
}

const COMPARISONS: &str = "-eq -ne -like -notlike -match -notmatch -in -notin -gt -ge -lt -le";

/// The `.name` of `$_.Name`.
fn property<'a>(expression: &'a Expression, item: &str) -> Option<&'a str> {
    match expression {
        Expression::Applied(owner, steps) if owner.is_variable(item) && steps.len() == 1 => {
            Some(&steps[0].0)
        }
        _ => None,
    }
}

pub fn compared(property: &str, operator: &str, value: &Expression) -> Option<Test> {
    if listed(OPEN_PROPERTIES, property) {
        return listed("-gt -ge -lt -le", operator).then_some(Test::Is(true));
    }
    let (operator, is_negated) = match operator.strip_prefix("-not") {
        Some(rest) => (rest, true),
        None if operator == "-ne" => ("eq", true),
        None => (operator.trim_start_matches('-'), false),
    };
    let mut globs = texts(value)?;
    match operator {
        "match" => {
            let alternatives = globs.first()?.split('|');
            globs = alternatives.map(glob_of_regex).collect::<Option<_>>()?;
        }
        "eq" | "like" | "in" => {}
        _ => return None,
    }
    let test = |glob: String| match property {
        ".name" => Some(Test::NameInAnyCase(glob)),
        ".extension" => Some(Test::NameInAnyCase(format!("*{glob}"))),
        ".fullname" => Some(Test::Path(glob.replace('\\', "/"))),
        _ => None,
    };
    let test = Test::Any(globs.into_iter().map(test).collect::<Option<_>>()?);
    Some(if is_negated { test.negated() } else { test })
}

fn texts(value: &Expression) -> Option<Vec<String>> {
    match value {
        Expression::Text(text) => Some(vec![text.clone()]),
        Expression::List(items) => Some(
            items
                .iter()
                .map(texts)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        Expression::Output(node, _) => texts(Expression::of(node)?),
        _ => None,
    }
}

/// A regex that is plain text but for its anchors, as a glob.
fn glob_of_regex(regex: &str) -> Option<String> {
    let text = regex.trim_start_matches('^').trim_end_matches('$');
    let text = text.replace(r"\\", "/").replace(r"\.", ".");
    let open = |is_anchored| if is_anchored { "" } else { "*" };
    let (start, end) = (open(regex.starts_with('^')), open(regex.ends_with('$')));
    let is_plain = text
        .chars()
        .all(|it| it.is_alphanumeric() || "._-/".contains(it));
    is_plain.then(|| format!("{start}{text}{end}"))
}
