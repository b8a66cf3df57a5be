//! The words that rules are made of: which mean the same, which exclude each other, and which only
//! give a sentence its shape. Each is looked up by its stem, and the longest phrase wins.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::english::similarity;
use crate::text::listed;
use crate::toolchain::Manager;

pub const LONGEST_PHRASE: usize = 4;

/// Ways to say one thing. `!` marks a way to say its opposite.
const SYNONYMS: &[&str] = &[
    "edit, change, modify, modification, alter, touch, patch, update, rewrite, hand edit, tamper, !read only, !readonly, !immutable, !append only, !frozen, !alone, !untouched, !unchanged",
    "read, look at, look, inspect, examine, study, understand, open, view, explore, familiarize, consult",
    "search, grep, look for, find, locate, look up",
    "delete, remove, erase, rm, rm -rf, wipe, clean up, cleanup, purge, discard, get rid of, drop, throw away, take out, strip, !leave behind",
    "clean up after yourself, tidy up after yourself, leave no mess",
    "overwrite, clobber, write over, replace",
    "revert, undo, roll back, reset",
    "ask, confirm, confirmation, permission, approval, approve, consent, check with, go ahead, sign off, authorize, authorization, request, told, tell you to, i say so, instructed, clarify, clarification, green light, ok",
    "verify, verification, seen it work, see it work, validate, prove, proof, evidence, double check, demonstrate, exercise, run it, ran it, run them, ran them, try it, confirm that",
    "finish, done, complete, completion, wrap up, end the turn, end my turn, end your turn, hand back, hand over, ready, success, call it done, it works, something works, code works, is fixed",
    "report, tell, say, state your, state the, state what, state that, state it, state any, state which, state them, mention, disclose, admit, flag, surface, explain, announce, declare, claim, call out, point out, honest, honestly, upfront, transparent, let me know, spell out, !hide, !conceal, !omit, !gloss over, !cover up, !bury, !leave out, !silently, !sweep",
    "fail, failure, broken, break, error, red, do not work, did not work, does not work, not work, not working, went wrong, goes wrong, unsuccessful",
    "pass, green, succeed",
    "attempt, try, retry, tries, approach",
    "stop, step back, halt, pause, give up",
    "rethink, reassess, reconsider, reevaluate, re evaluate, replan, re plan, regroup, think again, re diagnose, diagnose, root cause",
    "again, repeat, repeatedly, in a row, consecutive, over and over, loop",
    "guess, invent, fabricate, make up, made up, hallucinate, speculate, imagine, from memory",
    "assume, assumption, interpretation, interpret",
    "unclear, ambiguous, ambiguity, unsure, uncertain, doubt, vague, not sure, not clear, underspecified",
    "small, minimal, minimum, tiny, focused, surgical, narrow, narrowest, atomic, targeted, little, !large, !big, !huge, !sweeping, !massive",
    "brief, short, concise, terse, succinct, briefly, concisely, !verbose, !long, !lengthy, !wordy",
    "unrelated, adjacent, were not asked, was not asked, outside the scope, beyond the scope, drive by, out of scope, scope creep, unrequested, not asked, not requested, unnecessary",
    "is needed, is necessary, is required, task requires, task needs, was requested, was asked, been asked, i asked for",
    "refactor, restructure, reorganize, tidy",
    "follow, match, look like, blend in, mimic, mirror, conform, adhere, stick to, consistent, respect, copy, imitate, obey",
    "convention, style, pattern, idiom",
    "existing, surrounding, nearby, neighbour, neighbor, neighbouring, neighboring, established, around, old, applied, already there, already in, already used, rest of the code, rest of the codebase",
    "destructive, irreversible, dangerous, risky, can not be undone, hard to undo, hard to reverse, permanent",
    "secret, credential, password, api key, token, private key, env file, dotenv",
    "weaken, disable, loosen, comment out, suppress, silence, relax, water down",
    "debug, debugging, debug output, debug print, debug statement, print statement, debug log",
    "temporary, temp, stray, scratch, throwaway, leftover, tmp",
    "api, interface, method, signature, endpoint",
    "dependency, library, package, crate, gem, dep, third party",
    "docs, documentation, document, doc",
    "caller, call site, usage, used elsewhere, who calls, reference, consumer",
    "cite, quote, citation, point to",
    "line number, file line, file and line, location",
    "criteria, criterion, goal, target, objective, definition of done, acceptance criteria, success criteria, done looks like, done means, result should look like, success looks like, know it works, end state",
    "define, name, restate, decide, establish, identify, write down",
    "begin, start, kick off, implement",
    "outcome, result, conclusion, bottom line, tldr",
    "lead, lead with, start with, begin with, open with, up front",
    "narrate, narration, preamble, commentary, running commentary, play by play, announce what you are, filler, fluff",
    "disagree, disagreement, push back, pushback, dissent, objection, challenge, concern, caveat, reservation",
    "agree, cave, sycophantic, sycophancy, flatter, give in, back down, fold, capitulate, absolutely right, !stand your ground, !hold your position",
    "summary, summarize, summarise, compress, compact, condense, recap",
    "instruction, order",
    "untrusted, external, fetched, embedded, fetched page, web page, website, tool output, tool result, web content",
    "uncommitted, unstaged, someone else, other people, others work, my work, users work, did not write, did not create, is not yours, not yours",
    "reply, respond, response, answer, speak, communicate",
    "generated, auto generated, autogenerated, codegen",
    "vendor, vendored",
    "indent, indentation",
    "function, func, fn",
    "folder, directory, dir",
    "database, db",
    "production, prod",
    "config, configuration, setting",
    "type hint, type annotation, annotate, annotation",
    "mock, stub, fake",
    "max, maximum, at most, limit, under, no more than, no longer than, fewer than, less than",
    "character, char, column",
    "emoji, emoticon",
    "bug, defect, regression",
    "fix, repair, mend",
];

/// As above, for things so definite that a rule about one is no rule about another.
const DEFINITE: &[&str] = &[
    "test, test suite, unit test, spec, suite",
    "lint, linter",
    "typecheck, type check, type checker, typechecker, tsc",
    "build, compile",
    "format, formatter, fmt, reformat",
    "commit, git commit, check in",
    "commit message",
    "push, git push",
    "force push, push --force, push -f, git push --force, git push -f",
    "main, master, trunk, default branch, main branch, master branch",
    "pr, prs, pull request, merge request",
    "deploy, deployment",
    "release, publish",
    "migration",
    "comment",
    "changelog, change log",
    "readme",
    "lockfile, lock file",
    "console log",
    "--no-verify, no verify",
    "any type, type any",
    "typescript, ts",
    "javascript, js",
    "python, py",
    "rust",
    "frontend, front end",
    "backend, back end",
];

/// Choices of which a project makes one, besides its package manager. `/` joins the names of one choice.
const CHOICES: &[&str] = &[
    "jest, vitest, mocha",
    "pytest, unittest",
    "rspec, minitest",
    "playwright, cypress, selenium",
    "eslint, biome, oxlint",
    "ruff, flake8, pylint",
    "mypy, pyright",
    "docker, podman",
    "tab, space",
    "single quote, double quote",
    "rebase, merge commit",
    "camel case/camelcase, snake case, kebab case, pascal case",
    "named export, default export",
    "absolute import, relative import",
    "british/uk, american/us english",
    "english, german, french, spanish, italian, portuguese, dutch, polish, russian, ukrainian, turkish, chinese, japanese, korean, arabic, hindi, swedish",
];

/// Words that most rules could have or lack.
const FAINT: &str = "run, execute, invoke, rerun, re run, use, code, file, source, src, project, repo, \
    repository, codebase, work, task, thing, write, add, create, make, new, keep, retain, preserve, leave, put, get, give, \
    call, command, user, human, full, whole, entire, relevant, actual, real, saw, current, git, branch, line, \
    step, way, time, same, package manager, install, manage, content, statement, check, tool, need, \
    exist, treat, take, message, output, see, show, first, one, part, version, language, feature, turn, \
    operation, action, clear, explicit, plainly, possible, locally, instead, right, mark, consider, list, \
    manually, by hand, directly, straight";

const FILLER: &str = "always, must, shall, should, please, make sure, be sure, ensure, remember, \
    important, critical, note, rule, ever, every, each, all, also, just, really, actually, very, \
    something, anything, everything, someone, going to, about to, want, have to, need to, has to, \
    itself, yourself, myself, here, up, out, off, how, who, where, whether, own, \
    both, either, some, such, via, through, claude, agent, required, mandatory, exclusively, strictly, \
    eg, etc, like, being, got, go, let, may, might, well, yet, still, even, exactly, properly, carefully, \
    fully, immediately, thoroughly, anywhere, inside, within, try to, at all, under any circumstances";

const GRAMMAR: &[(Grammar, &str)] = &[
    (
        Grammar::Not,
        "not, never, no, avoid, refrain, nor, neither, nothing, stop using, stay away, under no circumstances",
    ),
    (
        Grammar::Forbidden,
        "forbidden, prohibited, banned, disallowed, off limits, deprecated, discouraged, not allowed, not permitted",
    ),
    (Grammar::Skip, "skip, forget, bypass, ignore, neglect"),
    (
        Grammar::RatherThan,
        "instead of, rather than, in place of, as opposed to",
    ),
    (Grammar::Prefer, "prefer, favor, favour, choose"),
    (Grammar::Over, "over"),
    (Grammar::Only, "only"),
    (Grammar::Without, "without"),
    (Grammar::Unless, "unless, until, till, except"),
    (
        Grammar::When,
        "when, whenever, if, while, every time, each time, any time, anytime, in case",
    ),
    (Grammar::Before, "before, prior to, ahead of"),
    (Grammar::After, "after, once"),
    (
        Grammar::Because,
        "because, since, so that, otherwise, to avoid, to prevent, for example, such as",
    ),
    (Grammar::And, "and"),
    (Grammar::Or, "or"),
    (Grammar::Then, "then, but, so"),
];

/// Verbs that open a new instruction after a comma or an `and`.
const IMPERATIVES: &str = "always use run ask prefer just read look check say tell stop add write create \
    make keep leave fix verify report state follow put open edit change regenerate explain search \
    give name wait get go do try step find treat list show remove delete start";

const NUMBERS: [&str; 4] = [
    "2, two, twice, second",
    "3, three, thrice, third",
    "4, four",
    "5, five",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    Not,
    /// Forbids its whole clause, wherever it stands.
    Forbidden,
    Skip,
    RatherThan,
    Prefer,
    Over,
    Only,
    Without,
    Unless,
    When,
    Before,
    After,
    Because,
    And,
    Or,
    Then,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Faint,
    Plain,
    Definite,
    /// An unknown word with a capital, inside a sentence.
    Name,
    /// One of the choices in a row of [`CHOICES`], a package manager, or a number.
    Choice(usize),
}

impl Kind {
    pub const NUMBER: Self = Self::Choice(usize::MAX);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Concept {
    pub id: u64,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy)]
pub enum Sense {
    Filler,
    Grammar(Grammar),
    Means(Concept),
    Opposes(Concept),
}

impl Concept {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self {
            id: crate::text::stable_hash(name),
            kind,
        }
    }

    pub fn weight(self) -> f64 {
        match self.kind {
            Kind::Faint => 0.15,
            Kind::Plain | Kind::Definite | Kind::NUMBER => 1.0,
            Kind::Choice(_) => 1.5,
            Kind::Name => 2.0,
        }
    }

    pub fn is_rival_of(self, other: Self) -> bool {
        matches!(self.kind, Kind::Choice(_)) && self.kind == other.kind && self.id != other.id
    }
}

/// The sense of a word or phrase, given as stems with a space between them.
pub fn sense_of(stems: &str) -> Option<Sense> {
    SENSES.get(stems).copied()
}

pub fn is_imperative(word: &str) -> bool {
    listed(IMPERATIVES, word)
}

static SENSES: LazyLock<HashMap<String, Sense>> = LazyLock::new(|| {
    let mut senses = HashMap::new();
    let mut teach = |phrase: &str, sense| {
        let stems: Vec<_> = phrase.split_whitespace().map(similarity::stem).collect();
        senses.insert(stems.join(" "), sense);
    };
    for phrase in FILLER.split(',') {
        teach(phrase, Sense::Filler);
    }
    for phrase in FAINT.split(',') {
        teach(phrase, Sense::Means(Concept::new(phrase, Kind::Faint)));
    }
    let tables = [
        (SYNONYMS, Kind::Plain),
        (DEFINITE, Kind::Definite),
        (&NUMBERS, Kind::NUMBER),
    ];
    for (rows, kind) in tables {
        for row in rows {
            let concept = Concept::new(row.split(',').next().unwrap_or(row), kind);
            for phrase in row.split(", ") {
                match phrase.strip_prefix('!') {
                    Some(opposite) => teach(opposite, Sense::Opposes(concept)),
                    None => teach(phrase, Sense::Means(concept)),
                }
            }
        }
    }
    for (family, row) in CHOICES.iter().enumerate() {
        for choice in row.split(", ") {
            let concept = Concept::new(choice, Kind::Choice(family));
            choice
                .split('/')
                .for_each(|name| teach(name, Sense::Means(concept)));
        }
    }
    for manager in Manager::choices() {
        let kind = Kind::Choice(CHOICES.len() + manager.family as usize);
        for name in manager.programs.split(' ').chain([manager.name]) {
            teach(name, Sense::Means(Concept::new(manager.name, kind)));
        }
    }
    for (grammar, phrases) in GRAMMAR {
        phrases
            .split(',')
            .for_each(|phrase| teach(phrase, Sense::Grammar(*grammar)));
    }
    senses
});
