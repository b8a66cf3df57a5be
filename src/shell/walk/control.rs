//! Branches and loops.

use super::{Context, Flow, MOST_ROUNDS, Walker};
use crate::shell::Word;
use crate::shell::place::unknown_stream;
use crate::shell::selection::wildcard;
use crate::shell::syntax::{Node, Part, Phrase};

impl Walker<'_> {
    pub(super) fn branches(
        &mut self,
        arms: &[(Node, Node)],
        otherwise: Option<&Node>,
        context: &Context,
    ) -> Flow {
        let (start, inside) = (self.after, context.conditional());
        // What has succeeded if no arm so far was taken, and the ways out of the whole.
        let (mut untaken, mut exits) = (start, Vec::new());
        let mut otherwise = otherwise;
        let mut is_settled = false;
        for (number, (condition, body)) in arms.iter().enumerate() {
            match self.outcome_of(condition, context) {
                Some(false) => continue,
                Some(true) => (is_settled, otherwise) = (true, None),
                None => {}
            }
            let context = if number == 0 { context } else { &inside };
            self.after = untaken;
            if let Some(negated) = negation(condition) {
                let before = self.after;
                self.walk(negated, context);
                untaken = std::mem::replace(&mut self.after, before);
            } else {
                self.walk(condition, context);
            }
            let (state, taken) = (self.state.clone(), self.after);
            self.walk(body, &inside);
            let state = std::mem::replace(&mut self.state, state);
            if !body.bails_out() {
                exits.push((state, taken));
            }
            if is_settled {
                break;
            }
        }
        self.after = untaken;
        if let Some(body) = otherwise {
            self.walk(body, &inside);
        }
        if !is_settled && !otherwise.is_some_and(Node::bails_out) {
            exits.push((self.state.clone(), untaken));
        }
        self.after = if let [(_, only)] = exits.as_slice() {
            *only
        } else {
            start
        };
        if let Some(state) = exits
            .into_iter()
            .map(|(state, _)| state)
            .reduce(|one, other| one.merged(&other))
        {
            self.state = state;
        }
        Flow {
            printed: unknown_stream(),
            guarded: true,
        }
    }

    /// How a comparison of known words comes out in a script, which may do one of several jobs as
    /// its arguments say. In a line itself every branch is taken.
    pub(super) fn outcome_of(&mut self, test: &Node, context: &Context) -> Option<bool> {
        self.state.arguments.as_ref()?;
        match test {
            Node::Not(test) => Some(!self.outcome_of(test, context)?),
            Node::Sequence(nodes) => match nodes.as_slice() {
                [test] | [Node::Expansion(_), test] => self.outcome_of(test, context),
                _ => None,
            },
            Node::Match(word, globs)
                if !globs.iter().any(|it| it.contains(['$', '`', '(', '\\'])) =>
            {
                let word = self.known(word, context)?;
                Some(
                    globs
                        .iter()
                        .any(|it| wildcard(&it.replace(['"', '\''], ""), &word)),
                )
            }
            Node::Simple(simple) if matches!(simple.words.len(), 4 | 5) => {
                let words: Option<Vec<String>> = simple
                    .words
                    .iter()
                    .map(|it| self.known(it, context))
                    .collect();
                match words?.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                    ["[", left, sign @ ("=" | "==" | "!="), right, "]"]
                    | ["test", left, sign @ ("=" | "==" | "!="), right] => {
                        Some((left == right) != (sign == "!="))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A word's text, if it can be had without running anything.
    fn known(&mut self, phrase: &Phrase, context: &Context) -> Option<String> {
        let is_plain = |part: &Part| match part {
            Part::Expanded { written, .. } => !written.contains(['(', '`']),
            Part::Bare(_) | Part::Quoted(_) => true,
        };
        let word = phrase
            .iter()
            .all(is_plain)
            .then(|| self.whole(phrase, context))?;
        word.known().map(str::to_owned)
    }

    pub(super) fn repeat(
        &mut self,
        name: &str,
        mut items: Vec<Word>,
        body: &Node,
        context: &Context,
    ) -> Flow {
        let (mut whole, start) = (Flow::default(), self.after);
        self.script.over_limit |= items.len() > MOST_ROUNDS;
        items.truncate(MOST_ROUNDS);
        if items.is_empty() {
            items.push(Word::unknown(format!("${name}")));
        }
        for item in items {
            if !self.state.exits_on_error {
                self.after = start;
            }
            self.state.assign(name, vec![item]);
            whole.printed.extend(self.walk(body, context).printed);
        }
        whole
    }

    pub(super) fn repeat_while(
        &mut self,
        condition: &Node,
        body: &Node,
        context: &Context,
    ) -> Flow {
        let items = match (name_read(condition), &context.stdin) {
            (Some(name), Some(stdin)) => Some((name, self.place().items_of(stdin, true))),
            _ => None,
        };
        self.unheeded(|walker| {
            walker.walk(condition, context);
            match items {
                Some((name, items)) => walker.repeat(
                    name,
                    items,
                    body,
                    &Context {
                        stdin: None,
                        ..context.clone()
                    },
                ),
                None => walker.walk(body, &context.conditional()),
            }
        })
    }
}

/// The `check` of `if ! check`.
fn negation(condition: &Node) -> Option<&Node> {
    match condition {
        Node::Not(negated) => Some(negated),
        Node::Sequence(nodes) if nodes.len() == 1 => negation(&nodes[0]),
        _ => None,
    }
}

/// The `name` of `while read -r name`, if it takes the whole of each line.
fn name_read(condition: &Node) -> Option<&str> {
    fn bare(phrase: &Phrase) -> Option<&str> {
        match phrase.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }
    match condition {
        Node::Sequence(nodes) => name_read(nodes.first()?),
        Node::Chain(links) => name_read(&links.first()?.1),
        Node::Simple(simple) => {
            let words = simple.words.iter().filter_map(bare);
            match words
                .filter(|word| !word.starts_with('-'))
                .collect::<Vec<_>>()[..]
            {
                ["read", name] => Some(name),
                _ => None,
            }
        }
        _ => None,
    }
}
