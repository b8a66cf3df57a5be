//! Tests of the last status: `a; if ($?) { b }` is how Windows PowerShell spells `a && b`.

use super::syntax::{Expression, Statement};
use crate::shell::syntax::{Joint, Node};

const EXIT_CODE: &str = "$LASTEXITCODE";
/// How many statements back a saved status is sought.
const NEAREST: usize = 8;

/// Adds a statement to a list. A test of the status becomes a chain with what stands before it.
pub(super) fn push_joined(nodes: &mut Vec<Node>, node: Node) {
    let Node::Branches(mut arms, otherwise) = node else {
        return nodes.push(node);
    };
    // The status is that of the last program, however many cmdlets follow it.
    let is_compound = |it: &Node| matches!(it, Node::Chain(_) | Node::Branches(..));
    let start = nodes.iter().rposition(is_compound).map_or(0, |at| at + 1);
    let on_success = match arms.as_slice() {
        [(test, _)] => Expression::of(test).and_then(|it| asks_for_success(it, &nodes[start..])),
        _ => None,
    };
    let has_earlier = !matches!(nodes.last(), None | Some(Node::Branches(..)));
    let Some((_, body)) = arms.pop_if(|_| on_success.is_some() && has_earlier) else {
        return nodes.push(Node::Branches(arms, otherwise));
    };
    let mut links = match nodes.pop_if(|it| is_compound(it)) {
        Some(Node::Chain(links)) => links,
        _ => vec![(Joint::And, Node::Sequence(nodes.split_off(start)))],
    };
    let (mut good, mut bad) = (Some(body), otherwise.map(|it| *it));
    if on_success == Some(false) {
        std::mem::swap(&mut good, &mut bad);
    }
    links.extend(good.map(|it| (Joint::And, it)));
    links.extend(bad.map(|it| (Joint::Or, it)));
    nodes.push(Node::Chain(links));
}

/// Whether a test holds when the status is good, or when it is bad.
fn asks_for_success(test: &Expression, earlier: &[Node]) -> Option<bool> {
    // The status itself, or a variable in which it was saved.
    let holds = |value: &Expression, status: &str| {
        let saves = |node: &Node| {
            matches!(node, Node::PowerShell(it) if matches!(&**it, Statement::Assign(name, from)
                if value.is_variable(name) && from.is_variable(status)))
        };
        value.is_variable(status) || earlier.iter().rev().take(NEAREST).any(saves)
    };
    match test {
        Expression::Not(test) => Some(!asks_for_success(test, earlier)?),
        Expression::Output(node, _) => asks_for_success(Expression::of(node)?, earlier),
        Expression::Applied(left, steps) => {
            let [(sign, right)] = steps.as_slice() else {
                return None;
            };
            let sides = [&**left, right.first()?];
            let is_zero = |side: &&Expression| matches!(side, Expression::Text(it) if it == "0");
            let fits = sides.iter().any(is_zero) && sides.iter().any(|it| holds(it, EXIT_CODE));
            (fits && matches!(sign.as_str(), "-eq" | "-ne" | "-gt")).then(|| sign == "-eq")
        }
        _ if holds(test, "$?") => Some(true),
        _ => holds(test, EXIT_CODE).then_some(false),
    }
}
