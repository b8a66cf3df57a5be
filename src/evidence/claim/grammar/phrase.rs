//! Noun phrases and lists of them: where they begin and end, and how much they take in.

use super::{Breadth, Claim, Role, Sentence, Word};

/// Words before a check's name that do not narrow it.
const GENERAL: &str = "existing pre-existing full entire whole current project's automated";
const WHOLE: &str = "full entire whole every";
const EVERYWHERE: &str =
    "repo repository project solution workspace app application codebase suite";
/// The most words that describe a check, on either side of it.
const LONGEST_PHRASE: usize = 7;

impl Sentence<'_> {
    /// The claim about the check that is named here, as wide as the words around it make it.
    pub(super) fn claim(&self, head: usize) -> Option<Claim> {
        let word = self.words.get(head)?;
        let phrase = &self.words[self.phrase_start(head)..head];
        let narrows = |it: &Word| it.is_content() && !it.is(GENERAL);
        let is_placed = self.is(head + 1, "in for of covering that")
            && !self.is(self.skip(head + 2, |it| it.is("the this")), EVERYWHERE);
        let is_one = word.is("test spec") && !self.follows(head, "every each");
        let breadth = if phrase.iter().any(narrows) || is_placed || is_one {
            Breadth::Some
        } else if phrase.iter().any(|it| it.is(WHOLE)) {
            Breadth::Whole
        } else if phrase.iter().any(Word::is_all) || word.text.ends_with("suite") {
            Breadth::All
        } else {
            Breadth::Plain
        };
        Some(Claim {
            breadth,
            count: phrase.iter().find_map(Word::count),
            tool: (word.is_tool() && !word.text.is_empty())
                .then(|| word.text.trim_start_matches("go ").to_owned()),
            is_compile: word.text.contains("compil"),
            ..Claim::of(word.kind()?)
        })
    }

    /// Where the phrase of a noun begins, or for a verb that of its doer.
    pub(super) fn phrase_start(&self, head: usize) -> usize {
        let is_verb = matches!(self.role(head), Role::Verb(_) | Role::Pass);
        let noun = self.skip_back(head, |it| is_verb && it.role == Role::Link);
        let modifiers = self.skip_back(noun, |it| {
            it.is_content() || it.kind().is_some() || it.count().is_some() || it.is("green final")
        });
        self.skip_back(
            modifiers.max(noun.saturating_sub(LONGEST_PHRASE)),
            Word::stands_in,
        )
    }

    /// Whether a check's name is the noun of its phrase, as it is not in "test data".
    pub(super) fn is_head(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|word| match word.role {
            Role::Tool(_) | Role::Verb(_) | Role::Sibling => true,
            _ if word.is("tests specs") || word.text.ends_with("suite") => true,
            _ => {
                word.kind().is_some() && !matches!(self.role(at + 1), Role::Other | Role::Qualifier)
            }
        })
    }

    /// Whether something was done to the check: "added tests", "a fix for the build".
    pub(super) fn is_object(&self, head: usize) -> bool {
        let start = self.phrase_start(head);
        let is_verb =
            |it: &Word| it.is_past() || it.is("add adds fix fixes write set update create enable");
        self.has(start..head.min(start + 1), |it| {
            is_verb(it) && !it.is("targeted affected related")
        }) || matches!(self.role_before(start), Role::Other | Role::Negation)
            || self.follows(start, "for to in about")
    }

    /// Whether what follows a check only says more of it: "the tests *in `a.py`*", "the specs
    /// *that were red*", "Ruff *checked 80 files*".
    pub(super) fn is_described(&self, head: usize) -> bool {
        let next = self.skip(head + 1, |it| {
            it.role == Role::Link && !it.is("i we") || it.role == Role::Mild
        });
        (matches!(self.role(head), Role::Verb(_)) && !self.is(head, "compile"))
            || matches!(
                self.role(next),
                Role::Preposition | Role::Relative | Role::Ran | Role::Name
            )
            || self.is(next, "i we you which related")
            || self.has(head + 1..head + 2, |it| {
                it.role == Role::Other && it.text.ends_with("ing")
            })
    }

    /// The check, or the "everything", whose phrase runs on to this word with no other subject after
    /// it. The phrase is whole: "tests that" and "a test for" are not.
    pub(super) fn owner(&self, last: usize) -> Option<usize> {
        let ends_search = |at: &usize| {
            let is_new = self.role(*at) == Role::Relative || self.is(*at, "the a an");
            let is_stray = || {
                self.role_before(*at) == Role::Other && !self.words[at - 1].text.ends_with("ing")
            };
            self.is_boundary(*at)
                || self.words[*at].names_check()
                || self.is(*at, "everything")
                || (is_new && is_stray())
        };
        let at = (last.saturating_sub(LONGEST_PHRASE)..=last).rfind(ends_search)?;
        let is_cut = matches!(self.role(last), Role::Preposition | Role::Relative)
            && !self.is(last + 1, "it them both all every");
        let is_owner = match self.role(at + 1) {
            _ if self.is(at, "everything") => self.is_described(at),
            _ if at == last => self.words[at].names_check(),
            Role::Problem | Role::Mild if !self.is(at + 1, "completes completed") => false,
            _ => {
                self.is_head(at)
                    || (self.kind(at).is_some() && self.is(self.phrase_start(at), "all"))
            }
        };
        (is_owner && !is_cut).then_some(at)
    }

    /// Where an aside in brackets begins, if one ends just before this place.
    pub(super) fn before_aside(&self, end: usize) -> usize {
        let opening = (0..end).rfind(|it| self.is(*it, "(") && self.follows(end, ")"));
        opening.unwrap_or(end)
    }

    /// This check and those listed before it: "lint, types and tests".
    pub(super) fn list_ending(&self, last: usize) -> Vec<usize> {
        let earlier = |head: &usize| {
            let start = self.phrase_start(*head);
            let joint = self.skip_back(start, |it| it.role == Role::Joint);
            let end = self.skip_back(self.before_aside(joint), |it| it.is("checks check"));
            let item = end.checked_sub(1).filter(|_| joint < start)?;
            (self.is_head(item) && !self.is_object(item)).then_some(item)
        };
        let mut heads: Vec<usize> = std::iter::successors(Some(last), earlier).collect();
        heads.reverse();
        heads
    }

    /// The checks in a list that begins here, as far as each ends its phrase.
    pub(super) fn list_from(&self, start: usize) -> Vec<usize> {
        let item = |at: usize| {
            let first = self.skip(at, |it| {
                it.stands_in()
                    || it.is(GENERAL)
                    || it.is("strict new regression production release")
            });
            let end = self.skip(first, Word::names_check);
            let ends = self.is_boundary(end)
                || matches!(
                    self.role(end),
                    Role::Preposition | Role::Name | Role::Negation
                )
                || (self.role(end) == Role::Link && !self.is(end, "is are was were do does step"));
            (end > first && ends).then(|| end - 1)
        };
        let later = |head: &usize| {
            let is_aside = self.is(head + 1, "(");
            let joint = self.skip(head + 1, |it| is_aside && !it.is(")")) + usize::from(is_aside);
            let next = self.skip(joint, |it| it.role == Role::Joint);
            item(next).filter(|_| next > joint)
        };
        std::iter::successors(item(start), later).collect()
    }
}
