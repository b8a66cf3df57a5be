//! A deed in words as the action of a gate: "edit anything under `dist/`", "opening a PR".
//!
//! A deed is verbs, an object and prepositional phrases. Every phrase must be understood or be
//! harmless. One that narrows the deed in a way that no gate can follow gives no draft.

use super::files::Files;
use super::shape::Shape;
use super::span::{self, Span};
use super::token::{Code, Literals, Phrase, Token};
use super::{Context, commands, content};
use crate::evidence::Tool;
use crate::gate::{Action, FileAction};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Run,
    Use,
    Edit,
    Create,
    Delete,
    Read,
    /// To put text in a file, or a flag on a command.
    Add,
    Import,
    Commit,
    Pipe,
    /// One whose object is free, and whose means is banned: "silence errors with `@ts-ignore`".
    ByMeans,
}

const VERBS: [(&str, Verb); 11] = [
    (
        "run+|invoke+|execute+|launch+|start+|rerun+|re-run+|shell+ out to|kick+ off|fire+ up|spin+ up",
        Verb::Run,
    ),
    (
        "use+|call+|reach+ for|resort+ to|fall+ back to|fall+ back on|do|type",
        Verb::Use,
    ),
    (
        "edit+|modify+|change+|touch+|alter+|update+|hand-edit+|overwrite+|rewrite+|write+ to|patch+|\
         make+ changes|make+ any changes|make+ edits|changes to|edits to|tamper+ with|reformat+|work+ on|work+ in",
        Verb::Edit,
    ),
    ("create+|generate+|make+", Verb::Create),
    ("delete+|remove+|rename+|move+|strip+", Verb::Delete),
    (
        "read+|open+|view+|cat|access+|look+ at|look+ in|look+ inside|inspect+|print+|display+",
        Verb::Read,
    ),
    (
        "add+|put+|write+|written|introduce+|include+|contain+|leave+|left|have|has|declare+|define+|throw+|\
         raise+|pass+|set+|insert+|place+|append+|specify+|reference+|hardcode+|hard-code+|catch+|ship+",
        Verb::Add,
    ),
    ("import+|import+ from|depend+ on|require+", Verb::Import),
    ("commit+|check+ in|checked in|stage+", Verb::Commit),
    ("pipe+|redirect+|truncate+|filter+", Verb::Pipe),
    (
        "compare+|install+|silence+|suppress+|group+|log+|debug+|wait+|format+|search+|cast+|disable+|\
         bypass+|skip+|mark+|focus+|fetch+|manage+|deploy+|build+|test+|publish+|annotate+|prefix+|kill+|check+",
        Verb::ByMeans,
    ),
];

/// Words that add force to a deed, and no meaning.
pub const FORCE: &str = "directly|manually|by hand|yourself|ever|at all|anywhere|here|again|proactively|\
    automatically|on your own|locally|for any reason|under any circumstances|in any circumstances|\
    at any time|in any way|please|in this repo|in this repository|in this project|in this codebase|\
    on any command|bare|plain|raw|period|explicitly|either|included|unprompted|straight|allowed|\
    where possible|wherever possible|at all costs|anymore|any more|on its own|by itself|first|\
    from this repo|from this repository|on this repo|on this repository|on this project|for this repo|for this project|on the command line|\
    for edits|by an agent|by agents|by the agent|by claude|by you";

/// Said of files that exist already.
pub const SETTLED: &str = "old|applied|merged|shipped|released";

/// Purposes that are all that a tool or a call is for, so that a ban "for" one is a whole ban.
pub const WHOLE_PURPOSES: &str = "anything|everything|new code|package+|dependency+|management|install+|\
    installation|script+|search+|test+|build+|format+|lint+|type-check+|type check+|log+|debug+|\
    output|error+|handling|path+|http|request+|date+|assertion+|run+|manage+|file+|code|and|or|the";

const PREPOSITIONS: &str = "in|inside|inside of|within|under|into|to|on|onto|with|using|via|through|from|\
    for|at|against|across|throughout|outside|outside of|except|except for|except in|other than|\
    apart from|besides|but|during|where|as|by|that|which|around|between|near";
pub const PLACES: &str = "in|inside|within|under|into|to|from|across|throughout";
pub const EXCEPTIONS: &str = "outside|except|other|apart|besides|but";
pub const MEANS: &str = "with|using|via|through";

#[derive(Debug, Clone, Default)]
pub struct VerbPhrase {
    pub verbs: Vec<Verb>,
    pub object: Vec<Token>,
    /// Each with the first word of its preposition.
    pub phrases: Vec<(Token, Vec<Token>)>,
    /// What follows a closing "to", which is not among the phrases.
    pub purpose: Vec<Token>,
}

impl VerbPhrase {
    pub fn of(tokens: &[Token]) -> Self {
        let tokens = tokens.less(FORCE);
        let mut deed = Self::default();
        let mut rest = tokens.as_slice();
        while let Some((length, verb)) = verb_at(rest) {
            deed.verbs.push(verb);
            rest = &rest[length..];
            let next = rest.past(",|or|and|nor");
            if next.len() == rest.len() || verb_at(next).is_none() {
                break;
            }
            rest = next;
        }
        while let Some((first, others)) = rest.split_first() {
            let points_back = rest.opens("that file|that folder|that directory|that command");
            if let Some(after) = rest.after(PREPOSITIONS).filter(|_| !points_back) {
                let in_exception = deed
                    .phrases
                    .last()
                    .is_some_and(|(last, _)| last.is(EXCEPTIONS));
                if !(in_exception && first.is(PLACES)) {
                    deed.phrases.push((first.clone(), Vec::new()));
                }
                rest = after;
                continue;
            }
            deed.phrases
                .last_mut()
                .map_or(&mut deed.object, |(_, phrase)| phrase)
                .push(first.clone());
            rest = others;
        }
        // A purpose, as in "to wait for it", takes in all that follows.
        let is_purpose = |(word, phrase): &(Token, Vec<Token>)| {
            word.is("to")
                && phrase.literals().is_empty()
                && Files::of(phrase).is_none()
                && !phrase.has("main|master|production|prod|staging")
        };
        if let Some(at) = deed.phrases.iter().position(is_purpose) {
            deed.purpose = deed
                .phrases
                .drain(at..)
                .flat_map(|(_, words)| words)
                .collect();
        }
        deed
    }

    pub fn does(&self, verbs: &[Verb]) -> bool {
        self.verbs.iter().any(|verb| verbs.contains(verb))
    }

    /// All that follows the prepositions.
    pub fn after(&self, prepositions: &str) -> Vec<Token> {
        let phrases = self
            .phrases
            .iter()
            .filter(|(word, _)| word.is(prepositions));
        phrases.flat_map(|(_, phrase)| phrase.clone()).collect()
    }

    /// Whether it has no phrases but those with these prepositions.
    pub fn has_only(&self, prepositions: &[&str]) -> bool {
        self.phrases
            .iter()
            .all(|(word, _)| prepositions.iter().any(|list| word.is(list)))
    }

    /// The globs that it makes an exception of. `None` if it makes one that no glob can.
    pub fn exceptions(&self) -> Option<Vec<String>> {
        let excepted = self.after(EXCEPTIONS);
        let globs = Files::of(&excepted)?.globs();
        (excepted.is_empty() || !globs.is_empty()).then_some(globs)
    }
}

pub fn verb_at(tokens: &[Token]) -> Option<(usize, Verb)> {
    if tokens.opens("print statement+|test file+") {
        return None;
    }
    let found = VERBS
        .iter()
        .filter_map(|(words, verb)| Some((tokens.opening(words)?, *verb)));
    found.max_by_key(|(length, _)| *length)
}

/// The actions that a deed stands for. Empty if it cannot be told from a tool call.
pub fn shapes(tokens: &[Token], context: &Context) -> Vec<Shape> {
    let tokens = tokens.past("you|i|we|are|am|about to|going to|have|every|each|any|ever|can|may");
    let milestones = super::milestones::milestones(tokens);
    // "Don't rebase it" is about one thing, and bans no rebase of another.
    let is_of_one_thing =
        !context.is_moment && tokens.last().is_some_and(|last| last.is("it|them"));
    if !milestones.is_empty() && !is_of_one_thing {
        return milestones;
    }
    // "Append, don't rewrite" is about how a file is edited.
    if tokens.is_only("rewrite|overwrite") {
        return Vec::new();
    }
    let deed = VerbPhrase::of(tokens);
    let single = || {
        tools(&deed)
            .or_else(|| commands::shape(&deed, context))
            .map(|shape| vec![shape])
    };
    single()
        .or_else(|| on_files(&deed, context))
        .or_else(|| content::protected(&deed, context).map(|shape| vec![shape]))
        .or_else(|| content::shape(&deed, context).map(|shape| vec![shape]))
        .unwrap_or_default()
}

fn tools(deed: &VerbPhrase) -> Option<Shape> {
    let is_called = deed.verbs.is_empty() || deed.does(&[Verb::Use, Verb::Run]);
    let tools = tools_in(&deed.object);
    let is_plain = deed.has_only(&["for"]) && deed.after("for").literals().is_empty();
    (is_called && is_plain && !tools.is_empty()).then(|| Shape::of(Action::Use, tools))
}

/// The tools, skills and subagents that a phrase names, as a gate spells them.
pub fn tools_in(phrase: &[Token]) -> Vec<String> {
    let whole_server = |tool: &str| {
        tool.starts_with("mcp__") && tool.matches("__").count() == 1 && !tool.ends_with('*')
    };
    let spelled = |tool: &str| {
        if whole_server(tool) {
            format!("{tool}__*")
        } else {
            tool.to_owned()
        }
    };
    let mut tools: Vec<String> = phrase.spans(Span::Tool).into_iter().map(spelled).collect();
    for (at, name) in phrase
        .iter()
        .enumerate()
        .filter(|(_, token)| token.span() != Some(Span::Tool))
    {
        let is_name = name.is_literal() || name.text.contains('-');
        let (next, before) = (&phrase[at + 1..], &phrase[at.saturating_sub(1)..at]);
        let bare = name.text.trim_start_matches(['/', '@']);
        let is_server = next.opens("mcp server|mcp tool+")
            && phrase[..at].is_only("the|any|use+|call+")
            && !name.is("the|any|an|a|other|all|new|external|remote");
        if is_server && !bare.contains([' ', '/']) {
            tools.push(format!("mcp__{}__*", bare.to_lowercase()));
            continue;
        }
        if !is_name || bare.contains([' ', '/']) {
            continue;
        }
        if next.opens("skill+") || before.opens("skill") {
            tools.push(format!("Skill({bare})"));
        } else if next.opens("agent|subagent|sub-agent") || before.opens("subagent") {
            tools.push(format!("Agent({bare})"));
        } else if next.opens("tool+") && bare.starts_with(char::is_uppercase) {
            tools.push(bare.to_owned());
            // Claude Code has renamed this tool.
            tools.extend((bare == "Task").then(|| Tool::AGENT.to_owned()));
        }
    }
    if phrase.has("subagents|sub-agents") && tools.is_empty() {
        tools.push(Tool::AGENT.to_owned());
    }
    tools
}

/// "`__init__.py` files under `tests/`" is one glob, and not two.
fn names_in_folders(deed: &VerbPhrase) -> Option<Vec<String>> {
    let places = deed.after(PLACES);
    let (names, folders) = (deed.object.spans(Span::Path), places.spans(Span::Path));
    let is_second_set = deed
        .object
        .less("the|any|all")
        .has("or anything|or everything|or file+|and anything|and everything");
    let is_nested = !is_second_set
        && names.iter().all(|name| !name.contains('/'))
        && folders.iter().all(|folder| folder.ends_with('/'));
    let globs = folders.iter().flat_map(|folder| {
        names
            .iter()
            .map(move |name| format!("{folder}**/{}", span::glob(name)))
    });
    Some(globs.collect::<Vec<_>>()).filter(|globs| is_nested && !globs.is_empty())
}

fn on_files(deed: &VerbPhrase, context: &Context) -> Option<Vec<Shape>> {
    const BACK: &str = "it|them|this|these|those|that|file+|directory+|folder+|either|any|of|anything|there|its|contents|the|one";
    let mut phrase = [deed.object.clone(), deed.after(PLACES)]
        .concat()
        .less("git|version control|source control");
    let is_existing = deed
        .object
        .has("existing|old|applied|merged|shipped|released|already")
        || !deed.object.is_empty() && deed.object.is_only("one")
        || deed.after("that|which").has("exist+|already|been")
        || context.rule.has("a new one|new ones|a new migration");
    phrase = phrase.less(SETTLED);
    let is_plain = deed.has_only(&[PLACES, EXCEPTIONS])
        || is_existing && deed.has_only(&[PLACES, "that|which|on"]);
    let literals = deed.object.iter().filter(|token| token.is_literal());
    let names_code = literals
        .clone()
        .any(|token| matches!(token.span(), Some(Span::Code | Span::Flag) | None));
    // "Put logic in `src/`" is about the logic, and "edit the version in `a.json`" about a part.
    let object = Files::of(
        &deed
            .object
            .less("it|them|old|applied|merged|shipped|released|generated|there|its"),
    );
    if !is_plain
        || names_code
        || object.is_none()
        || deed.object.has("_ section+|_ field+|_ key+|_ entry+")
    {
        return None;
    }
    let mut files =
        if phrase.is_only(BACK) && !phrase.opens("any|anything|file+") || phrase.has("there") {
            context.files.clone().within(&context.antecedent)
        } else {
            let named = Files::of(&phrase.less("generated").less(if phrase.has("_") {
                "it|them"
            } else {
                ""
            }))?;
            if named.has_paths() {
                named
            } else {
                named.within(&context.files)
            }
        };
    if (is_existing || phrase.has("generated")) && !files.has_paths() {
        files = files.within(&context.antecedent);
    }
    let exceptions = [deed.exceptions()?, files.exceptions()].concat();
    let globs = names_in_folders(deed).unwrap_or_else(|| files.globs());
    let points_nowhere =
        globs.is_empty() && deed.object.has("it|them") || !globs.is_empty() && globs == exceptions;
    if (globs.is_empty() && exceptions.is_empty() || points_nowhere) && !context.is_moment {
        return None;
    }
    // A glob tells neither why tests are edited, nor a script or a component from any file.
    let is_narrower = !deed.purpose.is_empty() && !files.has_paths()
        || globs.is_empty()
            && deed
                .object
                .has("script+|module+|component+|class+|crate+|package+")
        || globs.is_empty() && deed.object.is_empty() && !context.is_moment;
    if is_narrower {
        return None;
    }
    let is_new =
        deed.object.opens("new|a new") || deed.does(&[Verb::Create]) || deed.does(&[Verb::Add]);
    let mut actions = Vec::new();
    if deed.does(&[Verb::Edit]) {
        actions.push(if is_existing {
            Action::File(FileAction::Change)
        } else {
            Action::File(FileAction::Edit)
        });
    } else {
        let rest = [
            (is_new, Action::File(FileAction::Create)),
            (deed.does(&[Verb::Delete]), Action::File(FileAction::Delete)),
        ];
        actions.extend(
            rest.iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, action)| *action),
        );
    }
    actions.extend(
        deed.does(&[Verb::Read])
            .then_some(Action::File(FileAction::Read)),
    );
    actions.extend(deed.does(&[Verb::Commit]).then_some(Action::Commit));
    let is_about_names = deed.object.has("_ files|_ barrel files")
        && deed
            .object
            .is_only("_|or|and|a|an|any|new|more|barrel|files")
        || deed.object.is_only("_|or") && context.rule.has("are named|be named");
    if deed.verbs.is_empty() && actions.is_empty() && is_about_names && deed.phrases.is_empty() {
        actions.push(Action::File(FileAction::Create));
    }
    let shape = |action| Shape::of(action, globs.clone()).and("except", &exceptions);
    (!actions.is_empty()).then(|| actions.into_iter().map(shape).collect())
}
