//! Drafts for the rules of a whole Markdown text, each read with what stands around it.

use super::doubt::{self, Doubt};
use super::{gates, plainness, recommended};
use crate::english::{self, Phrase};
use crate::gate::{Action, Condition, ContentTest, Gate};
use crate::prose::compare::ProseRule;

/// A longer paragraph, in bytes, tells a story, in which a "never" is seldom a plain ban.
const LONGEST_PARAGRAPH: usize = 500;
/// In words. A longer lead is more than a label for its list.
const LONGEST_LEAD: usize = 5;
/// How the regex for a conventional commit goes on after its types.
const AFTER_TYPE: &str = r"(\([^)]+\))?!?: ";
/// Words of a heading or a lead that set an occasion, which a gate cannot see.
const OCCASIONS: &str = "release+|hotfix+|deploy+|publish+|upgrade+|bump+|backport+|debug+|troubleshoot+|\
    migrating|adding|creating|updating|how to|when|if|during|while|for|example+|benchmark+|review+|\
    sandbox|cloud|ci|windows|macos|linux|phase|step|mode";
/// Words there that name one part of a project, which may have its own checks and its own style.
const PARTS: &str = "per|frontend|front-end|backend|back-end|client|server|ui|web|website|docs|documentation|\
    mobile|desktop|ios|android|e2e|component+|handler+|controller+|schema+|api|sdk|change+";
const ANY_CHANGE: &str = "making changes|code change+|after changes|your changes|any change+|all changes|\
    every change|committing changes|submitting changes";
/// An occasion that the gate's own action is.
const OWN_OCCASIONS: &str = "when committing|when you commit|creating commit+|creating pr+|creating pull request+|\
    creating a pr|creating a pull request|for claude|for agents|for ai|for all|for this|for every|for commit+|for pr+|for llms";

/// A rule in words that stand alone, and its gates.
#[derive(Debug)]
pub struct Reading {
    pub rule: String,
    pub gates: Vec<Gate>,
    pub doubt: Option<Doubt>,
}

impl Reading {
    /// Of a text that is one rule.
    pub fn of(rule: &str) -> Self {
        Self::with(rule.to_owned(), gates(rule))
    }

    fn with(rule: String, mut gates: Vec<Gate>) -> Self {
        // "Never commit to `main`: use a feature branch" says one thing twice.
        let mut on_branches = 0;
        gates.retain(|gate| {
            let is_one =
                gate.action == Action::Commit && matches!(gate.conditions[..], [Condition::On(_)]);
            on_branches += usize::from(is_one);
            !is_one || on_branches == 1
        });
        let doubt = gates.iter().find_map(|gate| doubt::about(&rule, gate));
        let mut reading = Self { rule, gates, doubt };
        reading.allow_types(&reading.rule.clone());
        reading
    }

    /// Of the item at a place in a document. `reword` is given each wording before it is read.
    pub fn of_item(
        items: &[ProseRule],
        at: usize,
        reword: impl Fn(&str) -> String,
    ) -> Option<Self> {
        let item = &items[at];
        // A row of a table means little without its header.
        if item.is_row || item.text.len() > LONGEST_PARAGRAPH {
            return None;
        }
        let of_lead = gates(&item.lead);
        let repeats_lead = |gate: &Gate| {
            (of_lead.iter()).any(|own| own.action == gate.action && own.operands == gate.operands)
        };
        let mut reading = wordings(item).iter().find_map(|wording| {
            let rule = reword(wording);
            let mut gates = gates(&rule);
            gates.retain(|gate| !repeats_lead(gate));
            (!gates.is_empty()).then(|| Self::with(rule, gates))
        })?;
        reading.doubt = reading.doubt.or_else(|| reading.doubt_in(items, at));
        Some(reading)
    }

    /// For an item that nobody has picked out as a rule, and so must plainly be one.
    pub fn unprompted(mut self) -> Self {
        let doubt = || {
            self.gates
                .iter()
                .find_map(|gate| plainness::doubt(&self.rule, gate))
        };
        self.doubt = self.doubt.or_else(doubt);
        // Unless it says that its types are the only ones, the file may name more anywhere.
        if !english::tokens(&self.rule).has("one of|only|allowed") {
            for gate in self.gates.iter_mut().filter(|it| is_conventional(it)) {
                let line = format!(
                    "{} {} not matching /^[a-z]+{AFTER_TYPE}/",
                    gate.verdict, gate.action
                );
                *gate = Gate::parse(&line).unwrap_or_else(|_| gate.clone());
            }
        }
        self
    }

    /// Widens a gate for Conventional Commits by the types that a text names, such as `deps:`.
    fn allow_types(&mut self, text: &str) {
        let code = text.split('`').skip(1).step_by(2);
        let is_list = text.contains("`feat`") || text.starts_with('`');
        let types = code.filter_map(|code| match code.split_once([':', '(']) {
            Some((name, rest)) => (!rest.starts_with([')', '/'])
                && !rest.starts_with(char::is_alphabetic)
                || code.contains("):"))
            .then_some(name),
            None => is_list.then_some(code),
        });
        let types = types.filter(|it| {
            *it != "type" && !it.is_empty() && it.bytes().all(|it| it.is_ascii_lowercase())
        });
        for name in types {
            for gate in &mut self.gates {
                let line = gate.to_string();
                let is_known = line.split(['(', '|', ')']).any(|known| known == name);
                if is_conventional(gate) && !is_known {
                    let wider = line.replacen(r")(\(", &format!(r"|{name})(\("), 1);
                    *gate = Gate::parse(&wider).unwrap_or_else(|_| gate.clone());
                }
            }
        }
    }

    fn doubt_in(&self, items: &[ProseRule], at: usize) -> Option<Doubt> {
        let item = &items[at];
        let sets_occasion =
            |context: &str| english::tokens(context).less(OWN_OCCASIONS).has(OCCASIONS);
        let has = |test: fn(&Condition) -> bool| {
            self.gates
                .iter()
                .flat_map(|gate| &gate.conditions)
                .any(test)
        };
        let bans_code = has(|it| matches!(it, Condition::Content(ContentTest::Adding, _)));
        let label = item.text.split_once(": ").map_or("", |(label, _)| label);
        let label = if label.contains(['`', '.']) {
            ""
        } else {
            label
        };
        let is_about_tests = [item.heading.as_str(), item.lead.as_str(), label]
            .iter()
            .any(|it| english::tokens(it).has("test+|spec+"));
        let watches_tests = self
            .gates
            .iter()
            .all(|gate| gate.operands.to_string().contains("test"));
        let next = items
            .get(at + 1)
            .filter(|next| next.heading == item.heading);
        let makes_exception = |next: &ProseRule| {
            english::tokens(&next.text)
                .past("the|only|one")
                .opens("exception+|except|unless|however")
        };
        let is_twice = |two: &[Gate]| {
            two[0].action == Action::Run
                && two[0].operands == two[1].operands
                && two[0].conditions.len() != two[1].conditions.len()
        };
        let offers_it = |gate: &Gate| {
            gate.conditions.iter().any(|condition| {
                matches!(condition, Condition::Content(ContentTest::Adding, pattern)
                    if recommended::code_in(&self.rule).iter().any(|code| pattern.is_match(code)))
            })
        };
        // "Read the nearest guide before editing:" is no start for each item under it.
        let is_spliced = item.lead.split(' ').count() > LONGEST_LEAD
            && self.rule.starts_with(&item.lead)
            && gates(&item.text) != self.gates;
        let doubts = [
            (
                is_spliced,
                "it is read together with a lead that is a rule of its own",
            ),
            (
                [item.lead.as_str(), item.heading.as_str(), label]
                    .into_iter()
                    .any(sets_occasion),
                "it may hold only on the occasion that is named above it",
            ),
            (
                (bans_code || has(|it| matches!(it, Condition::UntilPassed(_))))
                    && !self
                        .gates
                        .iter()
                        .all(|gate| gate.operands.to_string().contains('/'))
                    && [item.lead.as_str(), item.heading.as_str(), label]
                        .iter()
                        .any(|it| english::tokens(it).less(ANY_CHANGE).has(PARTS)),
                "it may hold only for the part of the project that is named above it",
            ),
            (
                bans_code && is_about_tests && !watches_tests,
                "it may hold only in tests",
            ),
            (next.is_some_and(makes_exception), "an exception follows it"),
            (
                has(|it| matches!(it, Condition::NotMatching(_))) && is_one_of_several(items, at),
                "it is one of several forms",
            ),
            (
                self.gates.windows(2).any(is_twice),
                "it is read in two ways",
            ),
            (
                self.gates.iter().any(offers_it),
                "the gate would fire on the code that it recommends",
            ),
        ];
        doubts
            .into_iter()
            .find_map(|(holds, doubt)| holds.then_some(doubt))
    }
}

/// Whether a gate demands Conventional Commits.
pub fn is_conventional(gate: &Gate) -> bool {
    matches!(&gate.conditions[..], [Condition::NotMatching(form)] if form.body().ends_with(AFTER_TYPE))
}

/// Whether a gate bans TypeScript's `any`, which no helper can wrap.
pub fn bans_any_type(gate: &Gate) -> bool {
    let mut patterns = gate.conditions.iter().filter_map(Condition::pattern);
    patterns.any(|it| it.is_match("let a: any") && !it.is_match("let a: many"))
}

/// The item alone, or with the lead or the short heading that it leans on.
fn wordings(item: &ProseRule) -> Vec<String> {
    let alone = item.standalone();
    if alone == item.text && item.lead.ends_with(':') {
        vec![format!("{} {alone}", item.lead)]
    } else if alone == item.text && (1..=3).contains(&item.heading.split_whitespace().count()) {
        vec![alone.clone(), format!("{}: {alone}", item.heading)]
    } else {
        vec![alone]
    }
}

/// In a list of branch prefixes any one will do, and gates that each demand theirs pass nothing.
fn is_one_of_several(items: &[ProseRule], at: usize) -> bool {
    let is_form = |item: &&ProseRule| item.lead == items[at].lead && item.text.starts_with('`');
    let near = items.iter().take(at + 2).skip(at.saturating_sub(1));
    is_form(&&items[at]) && near.filter(is_form).count() > 1
}
