//! Words a correction as an instruction: "I told you not to touch it" is "Don't touch it".

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::cues::Weight;
use crate::toolchain::Manager;

/// Tools that people choose between, besides package managers.
const TOOLS: &str = "npx|bunx|deno|python3|python|pytest|unittest|jest|vitest|mocha|playwright|cypress|eslint|biome|prettier|ruff|black|flake8|mypy|pyright|rg|ripgrep|grep|fd|sed|cargo|nextest|docker|podman|mise|gh|curl|wget|tabs|spaces|justfile|makefile|pathlib|zod";

/// What is said before the point.
const OPENING: &str = r"^(?:(?:no+|nope|ugh|wait|stop|hey|ok|okay|again|wrong|seriously|remember|reminder|rule|btw|undo that|for the \w+ time|as i said|like i said|how many times [^:,]*)[,:!.]+ *|(?:please|pls|also|and|but|so|from now on|going forward|in (?:the )?future|remember that|the \w+ is fine,? but),? +)+";

/// Each opening, and the start of the instruction that it stands for.
const REWORDINGS: &[(&str, &str)] = &[
    (
        r"^i(?:'ve| have)?(?: \w+)? (?:told you|asked you|said)(?: before| already| twice| now)*[,:]? (?:not to|to not|never to) ",
        "Don't ",
    ),
    (
        r"^i(?:'ve| have)?(?: \w+)? (?:told you|asked you|said)(?: before| already| twice| now)*[,:]? (?:to |that )?",
        "",
    ),
    (
        r"^i(?:'d| would) (?:rather|prefer)(?: it)?(?: if| that)? you (?:didn'?t|did not|not|don'?t) ",
        "Don't ",
    ),
    (
        r"^i (?:didn'?t|did not|never) (?:ask|asked|tell|told) you to |^i (?:don'?t|do not|never) want you to |^who (?:told|asked) you to ",
        "Don't ",
    ),
    (
        r"^(?:you|we|claude|the agent) (?:should|must) not ",
        "Don't ",
    ),
    (
        r"^you (?:keep forgetting|always forget|forgot|need|have|were supposed) to |^you (?:should|must) |^why (?:didn'?t|don'?t) you |^(?:remember|don'?t forget|make sure) to |^i (?:want|need) you to ",
        "",
    ),
    (
        r"^you (?:shouldn'?t|should not) be |^you keep (?:on )?|^why (?:are you(?: still)?|do you keep) |^quit |^(?:can|could) you (?:please )?stop ",
        "Stop ",
    ),
    (
        r"^you(?:'re| are)? (?:shouldn'?t|mustn'?t|can'?t just|not (?:supposed|allowed) to) |^why (?:did|would|do) you |^we (?:don'?t|do not) |^dont |^(?:can|could) you (?:please )?not ",
        "Don't ",
    ),
    (r"^(?:we|claude|the agent) (?:should|must) ", ""),
    (r"^next time you ", "When you "),
    (r"^next time,? ", ""),
    (r"^we never |^don'?t ever ", "Never "),
    (r"^we always ", "Always "),
    (
        r"^we(?: use|'re on|'re using| are using) |^(?:wrong [\w ]+, )?this (?:repo|project|codebase) (?:uses|is) ",
        "Use ",
    ),
];
/// How a sentence that is an instruction begins.
const IMPERATIVE: &str = r"^(?:always|never|don'?t|do not|stop|avoid|use|run|ask|only|keep|put|check|read|write|prefer|stage|stick|give|leave|no \w+)\b";
/// Words that place a correction, and would only clutter a rule.
const CLUTTER: &str = r"(?: here| in this (?:repo|project|codebase)| again| any ?more| from now on| next time|,? please|, remember)\b([,.!?]|$)";

struct Patterns {
    opening: Regex,
    rewordings: Vec<(Regex, &'static str)>,
    imperative: Regex,
    clutter: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let compile = |pattern: &str| {
        let regex = RegexBuilder::new(pattern)
            .unicode(false)
            .case_insensitive(true)
            .build();
        regex.expect("the rewordings are valid patterns")
    };
    Patterns {
        opening: compile(OPENING),
        rewordings: REWORDINGS
            .iter()
            .map(|(opening, start)| (compile(opening), *start))
            .collect(),
        imperative: compile(IMPERATIVE),
        clutter: compile(CLUTTER),
    }
});

pub fn tools() -> impl Iterator<Item = &'static str> {
    let managers = Manager::choices().flat_map(|it| it.programs.split(' ').chain([it.name]));
    managers.chain(TOOLS.split('|'))
}

pub fn is_tool(word: &str) -> bool {
    tools().any(|tool| tool == word)
}

/// At most two sentences: those that instruct, or else the complaint and what follows it.
pub fn of(sentences: &[String], weights: &[Weight], programs: &[String]) -> String {
    let first = weights
        .iter()
        .position(|weight| *weight > Weight::Nothing)
        .unwrap_or(0);
    let reworded = sentences[first..].iter().map(|sentence| reword(sentence));
    let reworded: Vec<String> = reworded
        .filter(|sentence| sentence.contains(' ') || !sentence.is_ascii())
        .collect();
    let instructs = |sentence: &&String| PATTERNS.imperative.is_match(sentence.as_bytes());
    let mut chosen: Vec<&String> = reworded.iter().filter(instructs).take(2).collect();
    // "Run them first" means nothing without what came before.
    let leans = |sentence: &&String| {
        let is_pronoun = |word: &str| matches!(word, "it" | "them" | "that" | "this" | "first");
        sentence.split(' ').skip(1).take(3).any(is_pronoun)
    };
    let before = first
        .checked_sub(1)
        .map(|at| reword(&sentences[at]))
        .filter(|it| it.contains(' '));
    if chosen.first().is_none_or(leans) {
        let before = before
            .as_ref()
            .filter(|_| reworded.first().is_some_and(|it| leans(&it)));
        chosen = before.into_iter().chain(&reworded).take(2).collect();
    }
    let rule = chosen
        .into_iter()
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join(". ");
    if rule.is_empty() {
        sentences.join(" ")
    } else {
        with_rival(rule, programs)
    }
}

pub fn reword(sentence: &str) -> String {
    let replace = |pattern: &Regex, text: &str, with: &str| {
        String::from_utf8_lossy(&pattern.replace_all(text.as_bytes(), with.as_bytes())).into_owned()
    };
    let mut text = replace(&PATTERNS.opening, sentence, "");
    let mut rewordings = PATTERNS.rewordings.iter();
    if let Some((opening, start)) =
        rewordings.find(|(opening, _)| opening.is_match(text.as_bytes()))
    {
        text = replace(opening, &text, start);
    }
    let text = replace(&PATTERNS.clutter, &text, "$1");
    let text = text.trim_end_matches(['!', '?', ',']);
    // The dot of `git add .` is no full stop.
    let text = text
        .strip_suffix('.')
        .filter(|rest| !rest.ends_with(' '))
        .unwrap_or(text);
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'\'')
        && !is_tool(first_word)
        && first_word != "git"
        && !first_word.is_empty()
    {
        crate::text::capitalised(text)
    } else {
        text.to_owned()
    }
}

/// "Use pnpm", said just after the agent ran `npm`, is "Use pnpm, not npm".
fn with_rival(rule: String, programs: &[String]) -> String {
    let wanted = rule
        .strip_prefix("Use ")
        .or(rule.strip_prefix("Always use "));
    let wanted = wanted.map(|rest| rest.trim_end_matches(" instead").trim_matches('`'));
    let wanted = wanted.filter(|tool| is_tool(tool));
    let used = programs
        .iter()
        .find(|program| is_tool(program) && Some(program.as_str()) != wanted);
    match wanted.zip(used) {
        Some((wanted, used)) => format!("Use {wanted}, not {used}"),
        None => rule,
    }
}
