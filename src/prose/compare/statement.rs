//! What a sentence asks for, what it forbids, and at which moment.

use super::tokens::Token;
use super::vocabulary::{Concept, Grammar, Kind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Wanted,
    Forbidden,
    /// Both wanted and forbidden, as `edit` is in "edit the schema, never edit the output".
    Mixed,
    Moment,
}

#[derive(Debug, Clone, Copy)]
pub struct Term {
    pub concept: Concept,
    pub role: Role,
    /// It is one of several joined by commas, `and` or `or`.
    pub is_listed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Before,
    After,
}

#[derive(Debug, Clone, Default)]
pub struct Statement {
    pub terms: Vec<Term>,
    pub timing: Option<Timing>,
}

impl Statement {
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            part.terms.iter().for_each(|term| whole.add(*term));
            whole.timing = whole.timing.or(part.timing);
        }
        whole
    }

    /// The tokens as a moment, whatever their grammar.
    pub fn moment(tokens: &[Token]) -> Self {
        let mut moment = Self::default();
        for token in tokens {
            if let Token::Means(concept) | Token::Opposes(concept) = *token {
                moment.add(Term {
                    concept,
                    role: Role::Moment,
                    is_listed: false,
                });
            }
        }
        moment
    }

    fn add(&mut self, term: Term) {
        let Some(known) = self
            .terms
            .iter_mut()
            .find(|known| known.concept.id == term.concept.id)
        else {
            return self.terms.push(term);
        };
        known.role = match (known.role, term.role) {
            (Role::Moment, role) | (role, Role::Moment) => role,
            (first, second) if first == second => first,
            _ => Role::Mixed,
        };
    }

    /// Whether it is one wanted word, as a heading or a label before a colon is.
    pub fn is_label(&self) -> bool {
        let mut firm = self
            .terms
            .iter()
            .filter(|term| term.concept.kind != Kind::Faint);
        let is_bare = |term: &Term| {
            term.role == Role::Wanted && !matches!(term.concept.kind, Kind::Choice(_))
        };
        firm.next().is_none_or(is_bare) && firm.next().is_none()
    }

    /// How much it asks or forbids, its moment aside.
    pub fn substance(&self) -> f64 {
        let demands = self
            .terms
            .iter()
            .filter(|term| term.role != Role::Moment && term.concept.kind != Kind::Faint);
        demands.map(|term| term.concept.weight()).sum()
    }
}

/// The instructions in one sentence, each with the sentence's moment.
pub fn instructions(sentence: &[Token]) -> Vec<Statement> {
    let mut reader = Reader::default();
    for (at, token) in sentence.iter().enumerate() {
        if *token == Token::Grammar(Grammar::Because) && reader.has_instruction() {
            break;
        }
        reader.take(*token, &sentence[..at], &sentence[at + 1..]);
    }
    reader.end_clause();
    let Reader {
        clauses, moment, ..
    } = reader;
    if clauses.is_empty() {
        return vec![moment];
    }
    clauses
        .iter()
        .map(|clause| Statement::joined([clause, &moment]))
        .collect()
}

#[derive(Default)]
struct Reader {
    clauses: Vec<Statement>,
    moment: Statement,
    clause: Clause,
    in_moment: bool,
}

#[derive(Default)]
struct Clause {
    terms: Vec<Term>,
    /// Where the terms begin that the present negation covers.
    scope: usize,
    is_negated: bool,
    /// The word that changes what a later `when` or `over` means.
    opener: Option<Grammar>,
}

impl Clause {
    /// Turns round what has been said and what will be: "secrets must never be committed".
    fn invert(&mut self) {
        self.is_negated = !self.is_negated;
        let role = self.role();
        self.terms[self.scope..]
            .iter_mut()
            .for_each(|term| term.role = role);
    }

    fn negate_the_rest(&mut self) {
        self.scope = self.terms.len();
        self.is_negated = !self.is_negated;
    }

    fn role(&self) -> Role {
        if self.is_negated {
            Role::Forbidden
        } else {
            Role::Wanted
        }
    }
}

impl Reader {
    fn has_instruction(&self) -> bool {
        !self.clauses.is_empty() || !self.clause.terms.is_empty()
    }

    fn take(&mut self, token: Token, before: &[Token], after: &[Token]) {
        let is_listed = is_in_list(before, after);
        match token {
            Token::Means(concept) => self.add(concept, is_listed),
            Token::Opposes(concept) => {
                // In "never hide or fake results" the opposite of one verb is not that of both.
                if !self.in_moment && !is_listed {
                    self.clause.invert();
                }
                self.add(concept, is_listed);
            }
            Token::Comma if self.in_moment && !self.has_instruction() && !continues_list(after) => {
                self.in_moment = false;
            }
            Token::Comma | Token::Grammar(Grammar::And) if opens_instruction(after) => {
                self.end_clause();
            }
            Token::Break if self.clause.terms.is_empty() => self.in_moment = false,
            Token::Break | Token::Grammar(Grammar::Then) => self.end_clause(),
            // "When done run the tests", with no comma.
            Token::Imperative if self.in_moment && !self.has_instruction() => {
                self.in_moment = self.moment.terms.is_empty() || after.contains(&Token::Comma);
            }
            Token::Grammar(grammar) if !self.in_moment => self.shape(grammar, before, after),
            _ => {}
        }
    }

    fn shape(&mut self, grammar: Grammar, before: &[Token], after: &[Token]) {
        let clause = &mut self.clause;
        let is_withheld = clause.is_negated && clause.opener != Some(Grammar::Skip);
        let is_restricted = clause.opener == Some(Grammar::Only);
        match grammar {
            Grammar::Not if before.last() == Some(&Token::Auxiliary) => clause.invert(),
            // "No mocks, no stubs" says no twice, and does not mean yes.
            Grammar::Not if clause.is_negated => {}
            Grammar::Not | Grammar::RatherThan => clause.negate_the_rest(),
            Grammar::Over if clause.opener == Some(Grammar::Prefer) => clause.negate_the_rest(),
            Grammar::Forbidden if !clause.is_negated => clause.invert(),
            Grammar::Skip if !is_in_list(before, after) => {
                clause.invert();
                clause.opener = Some(grammar);
            }
            Grammar::Prefer | Grammar::Only => clause.opener = Some(grammar),
            Grammar::Without | Grammar::Unless | Grammar::Before if is_withheld => {
                self.require_first();
            }
            Grammar::When | Grammar::After if is_restricted => self.require_first(),
            Grammar::Without => {
                self.require_first();
                self.clause.is_negated = true;
            }
            Grammar::When | Grammar::Unless | Grammar::Before | Grammar::After => {
                self.in_moment = true;
                self.moment.timing = match grammar {
                    Grammar::Before => Some(Timing::Before),
                    Grammar::After => Some(Timing::After),
                    _ => self.moment.timing,
                };
            }
            _ => {}
        }
    }

    /// "Never X without Y" and "X only after Y" both mean "Y before X".
    fn require_first(&mut self) {
        for term in std::mem::take(&mut self.clause).terms {
            self.moment.add(Term {
                role: Role::Moment,
                ..term
            });
        }
        self.moment.timing = Some(Timing::Before);
    }

    fn add(&mut self, concept: Concept, is_listed: bool) {
        if self.in_moment {
            self.moment.add(Term {
                concept,
                role: Role::Moment,
                is_listed,
            });
        } else {
            let role = self.clause.role();
            self.clause.terms.push(Term {
                concept,
                role,
                is_listed,
            });
        }
    }

    fn end_clause(&mut self) {
        self.in_moment = false;
        let terms = std::mem::take(&mut self.clause).terms;
        if !terms.is_empty() {
            self.clauses.push(Statement {
                terms,
                timing: None,
            });
        }
    }
}

fn is_in_list(before: &[Token], after: &[Token]) -> bool {
    let joins = |token: &Token| matches!(token, Token::Grammar(Grammar::And | Grammar::Or));
    let previous = before.iter().rfind(|token| **token != Token::Imperative);
    let is_beside_comma = previous == Some(&Token::Comma) || after.first() == Some(&Token::Comma);
    previous.is_some_and(joins)
        || after.first().is_some_and(joins)
        || (is_beside_comma && after.iter().take(6).any(joins))
}

/// Whether a comma is the one in "edit, move or delete".
fn continues_list(after: &[Token]) -> bool {
    after
        .iter()
        .take(5)
        .any(|token| *token == Token::Grammar(Grammar::Or))
}

fn opens_instruction(after: &[Token]) -> bool {
    match after {
        [Token::Grammar(Grammar::Not), ..]
        | [Token::Imperative, Token::Grammar(Grammar::Not), ..] => true,
        [Token::Imperative, ..] => !continues_list(after),
        _ => false,
    }
}
