//! A rule that the user dictates for an instruction file: "add to CLAUDE.md that we use pnpm".

use crate::english::{self, Kind, Phrase, Token};
use crate::text::listed;

const VERBS: &str = "add|put|update|write|note|record|mention|save|document|include|store|append|remember|say|state";
const FILES: &str = "claude.md claude.local.md agents.md gemini.md";
const MEMORY: &str = "your memory|your memories|your instructions|your rules";
/// A rule follows these, and may follow the weaker ones.
const LEADS: &str = "that|:|to say|to say that|saying|saying that|stating that|\
    to state that|to instruct that|to require that|to specify that";
const WEAK_LEADS: &str = ",|-|to|so|so that|to make sure|to make sure that|to mention|to mention that|\
    to note|to note that";
const FORCE: &str = "always|never|not|no|should|must|only|prefer+|avoid|instead|before|we use";
/// These open a remark on the file, or point at something that was said earlier.
const NO_RULE: &str =
    "is|was|has|it|this|that|you just|we just|describe+|explain+|list+|cover+|reflect+";
const POINTERS: &str = "this|that|it|this rule|that rule|this as a rule";
const FEWEST_WORDS: usize = 3;

/// The rule that the sentence at this place dictates, as it was written.
pub fn dictated(sentences: &[String], at: usize) -> Option<&str> {
    let sentence = &sentences[at];
    let tokens = english::tokens(sentence);
    let file = tokens.iter().position(is_file).map(|at| at..at + 1);
    let file = file.or_else(|| tokens.locate(MEMORY))?;
    let verb = tokens[..file.start].iter().rposition(|it| it.is(VERBS))?;
    let (before, between) = (&tokens[..verb], &tokens[verb + 1..file.start]);
    let is_asked =
        before.before("not|never|did you|have you|we|i").is_none() || before.opens("can we");
    if !is_asked || between.before("a|an|a new").is_some() {
        return None;
    }
    let after = tokens[file.end..].past("file|please|too");
    let object = between.before("to|in|into|to the|in the|to our|to my");
    let earlier = || {
        let own = before
            .before(",|-|and|so|, so|, and|, please")
            .filter(|it| it.has(FORCE));
        let previous = || {
            sentences[..at]
                .last()
                .filter(|it| english::tokens(it).has(FORCE))
        };
        own.and_then(|own| written(sentence, own))
            .or_else(|| Some(previous()?.as_str()))
    };
    let rule = match object {
        _ if after.opens(LEADS) => written(sentence, after.after(LEADS)?),
        // In "add the steps to AGENTS.md so that...", what follows is only the purpose.
        Some(object) if after.opens("so") && !object.has("rule|note|line|this|that|it") => None,
        _ if after.opens(WEAK_LEADS) && after.has(FORCE) => {
            written(sentence, after.after(WEAK_LEADS)?)
        }
        Some([.., quote]) if quote.kind == Kind::Quote => {
            Some(sentence[quote.range.clone()].trim_matches(['"', '\'']))
        }
        Some(object) if object.is_only(POINTERS) => earlier(),
        Some(object) => written(sentence, object.around("that|saying")?.1),
        None => None,
    };
    rule.filter(|rule| rule.split_whitespace().count() >= FEWEST_WORDS)
}

fn is_file(token: &Token) -> bool {
    let name = token.text.rsplit(['/', '@']).next().unwrap_or_default();
    token.kind != Kind::Quote && listed(FILES, &name.to_lowercase())
}

fn written<'a>(sentence: &'a str, tokens: &[Token]) -> Option<&'a str> {
    let text = &sentence[tokens.first()?.range.start..tokens.last()?.range.end];
    (!tokens.opens(NO_RULE)).then(|| text.trim_matches('"'))
}
