//! Whether the words that a gate comes from are a short, plain order, and the gate holds all of it.
//!
//! In a long instruction file, a "never" that is anything else mostly describes the product, or
//! holds only for what its paragraph is about. So this lists what is trusted, and not what is wrong.

use super::doubt::Doubt;
use super::{gates, is_conventional, recommended};
use crate::english::{self, Kind, Phrase, Token};
use crate::gate::{Action, Builtin, Condition, FileAction, Gate, Operand, Operands, Verdict};
use crate::text::listed;

const OPENINGS: &str = "_|never|do not|no|not|always|avoid|use|run|prefer|only|before|after|once|ask|you|we|all|\
    every|commit+|pr+|pull request+|branch+|new|conventional|follow|please|ensure|make sure|keep|leave|read|\
    pass|prefix|sign|write|get|check|must|tests must pass|the tests must pass";
const CONDITIONS: &str = "if|when|where|while|that|which|whatever|whichever|depending|typically|usually|generally|\
    sometimes|nearest|relevant|after adding|after removing";
/// Conditions that a gate keeps, or that change nothing.
const HARMLESS: &str = "if possible|where possible|when possible|if missing|even if|if you change+|if you edit+|\
    when you change+|when you edit+|when committing|when you commit|when you are done|when done|when asked|\
    when i ask|when explicitly|when the user ask+|ensure that|make sure that|claim that|say that|me that";
/// Any other adverb narrows the deed, as "separately" and "blindly" do.
const FORCEFUL: &str = "directly|manually|explicitly|specifically|only|automatically|proactively|absolutely|\
    strictly|immediately|locally|successfully|cleanly|apply|reply|assembly";
/// Said anywhere in a rule, these permit something that its order seems to ban.
const PERMISSIONS: &str = "is allowed|are allowed|is fine|are fine|is ok|are ok|is okay|are okay|acceptable|\
    is permitted|are permitted|exception+|exempt|you may|you can|feel free";
/// All that an order about whole files, or a built-in action, may say. Another word is most likely
/// about a part of the file, or about some files of that name.
const OF_WHOLE_FILES: &str = "_|never|do|not|no|always|avoid|please|you|we|must|should|ever|only|ask|first|me|my|i|user|\
    before|after|unless|without|explicit|asked|asks|asking|requested|told|approval|permission|confirmation|\
    edit+|hand-edit+|modify+|change+|touch+|create+|add+|delete+|remove+|commit+|read+|write+|update+|open+|put|\
    make+|run+|use+|work+|check in|leave|alone|by|hand|yourself|a|an|the|any|all|every|this|these|those|it|them|they|\
    is|are|be|been|and|or|nor|of|to|in|into|on|under|inside|within|from|file+|directory+|folder+|anything|code|new|\
    existing|generated|auto-generated|vendored|read-only|off limits|forbidden|test+|lockfile+|lock|migration+|\
    ci|workflow+|documentation|readme+|changelog|secret+|credential+|real|api key+|git|repo|repository|\
    destructive|irreversible|command+|operation+|action+";
/// Where such an order ends, and its reason or its remedy begins.
const AFTERWORDS: &str = "because|since|instead|, use|, run|, edit|, regenerate|, it|, they";
/// A rule that bans a phrase in a message says where.
const MESSAGE_PARTS: &str = "message+|description+|title+|subject+|body|trailer+|footer+|name+|reply+|response+|say+|\
    emoji+|attribution|co-author+|co-authored-by|character+|char+";
/// Everyday programs. A rule that prefers something else to one is nearly always about one use of it.
const EVERYDAY: &str = "mv cp cd ls cat echo rm find grep sed awk head tail curl node git";
/// The order must stand within so many sentences of the start.
const MOST_SENTENCES: usize = 2;
/// In words: a label before a colon, and an order.
const LONGEST_LABEL: usize = 8;
const LONGEST_ORDER: usize = 22;

/// The words of a rule that give one of its gates.
struct Order<'a> {
    rule: &'a str,
    gate: &'a Gate,
    tokens: Vec<Token<'a>>,
    /// The number of its sentence, from 0. `None` if it takes the whole rule.
    sentence: Option<usize>,
}

pub fn doubt(rule: &str, gate: &Gate) -> Option<Doubt> {
    let sentences = english::sentences(rule).enumerate();
    let mut parts = sentences
        .flat_map(|(at, sentence)| parts(sentence).into_iter().map(move |part| (at, part)));
    let found = parts.find(|(_, part)| gates(part).contains(gate));
    let order = Order {
        rule,
        gate,
        tokens: english::tokens(found.map_or(rule, |(_, part)| part)),
        sentence: found.map(|(at, _)| at),
    };
    let words = order.tokens.iter().filter(|token| token.kind == Kind::Word);
    let outside_brackets: String = rule.split(['(', ')']).step_by(2).collect();
    let is_aside = gate.action == Action::Run
        && gate.conditions.is_empty()
        && gates(&outside_brackets)
            .iter()
            .all(|it| it.action != Action::Run);
    let is_choice = |word: &Token<'_>| {
        word.kind == Kind::Word && word.text.matches('/').count() > 1 && !word.text.ends_with('/')
    };
    let doubts = [
        (is_aside, "its only ban stands in brackets"),
        (
            matches!(gate.action, Action::File(_)) && order.tokens.iter().any(is_choice),
            "what it names may be no path",
        ),
        (
            order.sentence >= Some(MOST_SENTENCES),
            "it stands deep in a paragraph, and may hold only for its subject",
        ),
        (
            words.count() > LONGEST_ORDER,
            "it says more than the drafter can be sure of",
        ),
        (
            !order.is_an_order(),
            "it may describe something, and be no order",
        ),
        (
            order.is_conditional(),
            "it has a condition that the gate would lose",
        ),
        (
            order.names_more(),
            "it names something that the gate leaves out",
        ),
        (
            order.is_about_one_use(),
            "it may be about one use of what it names, and not all",
        ),
        (
            gate.operands
                .paths()
                .iter()
                .any(|glob| is_bare_ending(glob.text()))
                && order.tokens.has("files|any _ file"),
            "what it names may be an ending, and no file",
        ),
        (
            rule.ends_with(':') && gate.conditions.is_empty(),
            "it leads into something that the gate leaves out",
        ),
        (
            english::tokens(rule).has(PERMISSIONS),
            "it permits something that the gate may not spare",
        ),
    ];
    doubts
        .into_iter()
        .find_map(|(holds, doubt)| holds.then_some(doubt))
}

impl Order<'_> {
    fn is_an_order(&self) -> bool {
        let tokens = &self.tokens[..];
        let opens = |tokens: &[Token<'_>]| {
            let first = tokens.iter().position(|it| !it.is_mark());
            first.is_some_and(|at| tokens[at..].past("and|but|also|so|then").opens(OPENINGS))
        };
        let label = tokens
            .around(":")
            .filter(|(label, _)| label.len() <= LONGEST_LABEL);
        let is_third_person = |verb: &Token<'_>| {
            !verb.is_literal() && verb.text.ends_with('s') && !verb.text.ends_with("ss")
        };
        let describes = tokens
            .windows(2)
            .any(|two| two[0].is("never") && is_third_person(&two[1]))
            || tokens.has("can|cannot|does not|will not|would");
        !describes
            && (self.sentence.is_none()
                || opens(tokens)
                || label.is_some_and(|(_, rest)| opens(rest)))
    }

    fn is_conditional(&self) -> bool {
        let has_exception = self
            .gate
            .conditions
            .iter()
            .any(|it| matches!(it, Condition::Except(_)));
        let keeps_an_out = self.gate.verdict != Verdict::Deny
            || matches!(self.gate.action, Action::Builtin(_))
            || (self.gate.conditions.iter()).any(|it| {
                it.needs_session() || matches!(it, Condition::Without(_) | Condition::Except(_))
            });
        let is_adverb =
            |word: &Token<'_>| word.kind == Kind::Word && word.text.to_lowercase().ends_with("ly");
        let tokens = self.tokens.less(HARMLESS).less(FORCEFUL);
        let sets_occasion = english::tokens(self.rule).less(HARMLESS).opens("when|if");
        tokens.has(CONDITIONS)
            || sets_occasion && self.sentence > Some(0)
            || tokens.iter().any(is_adverb)
            || tokens.has("without|unless|until") && !keeps_an_out
            || self.tokens.has("except|outside|other than") && !has_exception
    }

    /// Whether some code in it is neither in the gate nor a remedy, and so may be its scope.
    fn names_more(&self) -> bool {
        let letters = |text: &str| {
            text.replace(|it: char| !it.is_alphanumeric(), "")
                .to_lowercase()
        };
        let (line, remedies) = (
            letters(&self.gate.to_string()),
            recommended::code_in(self.rule),
        );
        let siblings: String = gates(self.rule)
            .iter()
            .map(|gate| letters(&gate.to_string()))
            .collect();
        let patterns = || self.gate.conditions.iter().filter_map(Condition::pattern);
        let is_accounted_for = |code: &str| {
            let is_named =
                |word: &str| line.contains(&letters(word)) || siblings.contains(&letters(word));
            code.split(' ').all(is_named)
                || patterns().any(|pattern| pattern.is_match(code))
                || remedies.iter().any(|remedy| remedy.starts_with(code))
        };
        let mut code = self.tokens.iter().filter(|token| token.kind == Kind::Code);
        let is_of_its_own_kind = is_conventional(self.gate)
            || self.gate.action == Action::Builtin(Builtin::SkippedHooks);
        !is_of_its_own_kind && !code.all(|token| is_accounted_for(&token.text))
    }

    fn is_about_one_use(&self) -> bool {
        let (gate, tokens) = (self.gate, &self.tokens);
        let is_whole = gate.operands == Operands::Any && gate.conditions.is_empty();
        let has = |test: fn(&Condition) -> bool| gate.conditions.iter().any(test);
        match gate.action {
            // "Never add a package without running `x`" does not say which comes first.
            Action::Run
                if has(|it| matches!(it, Condition::UntilRan(_) | Condition::UntilUsed(_))) =>
            {
                gate.operands.texts() != ["git push"]
            }
            Action::Run => {
                let is_ban = gate
                    .conditions
                    .iter()
                    .all(|it| matches!(it, Condition::Except(_)));
                let is_a_choice = tokens
                    .iter()
                    .filter(|token| token.kind == Kind::Code)
                    .count()
                    > 1
                    || tokens.has("to");
                // What is to go through a wrapper is still run.
                let is_wrapped = gate.conditions.is_empty()
                    && english::tokens(self.rule).has("go through _|only through _");
                is_wrapped
                    || is_ban
                        && is_a_choice
                        && gate.operands.texts().iter().any(|it| listed(EVERYDAY, it))
            }
            Action::Commit if is_whole => !tokens.has("unless|without|ask+|automatically|yourself"),
            Action::Commit if gate.conditions.is_empty() => !self.is_about_whole_files(),
            Action::Commit | Action::Pr
                if is_conventional(gate) && tokens.has("a conventional") =>
            {
                true
            }
            Action::Commit | Action::Pr => {
                has(|it| it.pattern().is_some()) && tokens.has("branch+")
                    || has(|it| matches!(it, Condition::Matching(_))) && !tokens.has(MESSAGE_PARTS)
            }
            Action::Branch => !tokens.has("name+|naming|prefix+|start+|format"),
            // `get_*` is a rule for new names, and the gate would fire on every call of an old one.
            // What is passed or sent may be a tool's input, and no code.
            Action::File(_) if has(|it| matches!(it, Condition::Content(..))) => {
                (tokens.iter()).any(|token| token.kind == Kind::Code && token.text.ends_with("_*"))
                    || tokens.has("pass|send")
            }
            // To "add or commit" a file is to put it in git, and not to make it.
            Action::File(FileAction::Create) if tokens.has("commit+") => true,
            Action::File(_) => !self.is_about_whole_files(),
            Action::Builtin(Builtin::Destructive) => {
                tokens.has("git") || !self.is_about_whole_files()
            }
            Action::Builtin(Builtin::SkippedHooks) => false,
            Action::Builtin(Builtin::UnverifiedClaim) if !tokens.has("test+|check+|build+") => true,
            Action::Builtin(_) => tokens.has("_"),
            // A word or two will turn up in honest sentences.
            Action::Stop if has(|it| matches!(it, Condition::Matching(_))) => {
                (tokens.iter()).any(|it| it.is_literal() && it.text.split(' ').count() < 3)
            }
            _ => false,
        }
    }

    fn is_about_whole_files(&self) -> bool {
        let tokens = self.tokens.less(FORCEFUL);
        let order = tokens.before(AFTERWORDS).unwrap_or(&tokens);
        // A label says what the rule is about, unless it is the order: "Ask first:".
        let order = order
            .after(":")
            .filter(|it| it.opens(OPENINGS))
            .unwrap_or(order);
        let words: Vec<Token<'_>> = order
            .iter()
            .filter(|it| it.kind == Kind::Word && !it.text.contains(['/', '.']))
            .cloned()
            .collect();
        words.is_only(OF_WHOLE_FILES)
    }
}

fn is_bare_ending(glob: &str) -> bool {
    let name = glob.strip_prefix('.').filter(|name| *name != "env");
    name.is_some_and(|name| name.chars().all(char::is_alphanumeric))
}

/// The stretches between semicolons and dashes.
fn parts(sentence: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for token in english::tokens(sentence)
        .iter()
        .filter(|it| it.is_mark() && it.is(";|-"))
    {
        parts.push(&sentence[start..token.range.start]);
        start = token.range.end;
    }
    parts.push(&sentence[start..]);
    parts
}
