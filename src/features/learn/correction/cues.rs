//! The ways in which people correct an agent, and the look-alikes that only describe a task.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

use super::rule::tools;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Nothing,
    /// It may hold for this moment only.
    Faint,
    /// It is clear, but about one thing of that moment: "don't commit the script".
    Particular,
    Clear,
    /// It says that it holds from now on, or that it has been said before.
    Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// Said of the agent's conduct, in a statement or a question.
    Reproach(Weight),
    /// Says how to work. It counts for nothing in a question, or for a single occasion.
    Order(Weight),
    /// An order only if the prompt is not setting a task, of which it would be a detail.
    Constraint(Weight),
    Sign(Sign),
    /// The sentence holds from now on, so it is no detail of a task.
    Henceforth,
    /// The sentence gives an order for this occasion only.
    Once,
    /// The sentence points at one thing, where a rule would name a kind.
    Pointed,
    /// The sentence is about what the product does.
    Product,
    Question,
    /// The sentence sets a task.
    Task,
    /// The sentence only looks like a correction.
    Harmless,
}

/// No proof alone, but a few together are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// It says what to do.
    Directive,
    /// It speaks of how work is done, in any project: commits, tests, names, tools, replies.
    Craft,
    /// It points at what the agent did.
    Blame,
    /// It sets one way against another.
    Contrast,
    /// It reaches beyond the case at hand.
    General,
}

use Cue::{
    Constraint, Harmless, Henceforth, Once, Order, Pointed, Product, Question, Reproach, Task,
};
use Weight::{Clear, Faint, Standing};

/// Word lists that the patterns name in braces.
const LISTS: &[(&str, &str)] = &[
    // It starts as a task does, but is about every commit or every change.
    (
        "{habit}",
        r"^(?:please )?(?:write|make|create) (?:your |\w+ )?(?:commit messages|commits|branch names|pr (?:titles|descriptions)) (?:in|with|that|short|small|like)\b|^(?:please )?(?:write|add|update) .* (?:for|with|after) (?:every|each) (?:new \w+|change|fix|bug ?fix|pr|commit)\b",
    ),
    // The start of a clause.
    (
        "{^}",
        r"(?:^|[,;:] ?| - | -- |\xE2\x80[\x93\x94] ?|\b(?:but|and|so) )(?:(?:please|pls|plz|also|just|and|but|so|no|nope|ok|okay|hey|ugh|seriously|again|btw|really|dude|oh) )*",
    ),
    // What an agent does in the course of its work.
    (
        "{do}",
        "use|run|re-?run|ask|check|read|write|put|keep|add|commit|push|pull|test|prefer|make|create|open|update|include|follow|name|call|import|wrap|look|verify|confirm|start|stage|format|lint|squash|rebase|branch|leave|tell|give|wait|work|go|do|pin|prefix|reply|answer|respond|explain|quote|activate|pass|search|grep|stick|mention|sign|write|handle|document|bump|end|clean|plan|propose|double|edit|touch|change|modify|delete|remove|install|merge|amend|force|mock|hard-?code|skip|guess|assume|say|claim|refactor|rename|rewrite|deploy|disable|comment|catch|swallow|log|print|let me|show me|be|try|regenerate|build|set|type|annotate|cite|link|paste|split|sort|summari[sz]e|list|get",
    ),
    (
        "{did}",
        "deleted|removed|overwrote|overwritten|wiped|clobbered|pushed|force.pushed|committed|amended|skipped|ignored|disabled|made (?:\\w+ ){0,2}up|invented|hallucinated|guessed|hard-?coded|mocked|reformatted|rewrote|staged|lied|bypassed|silenced|commented out|went ahead|assumed|duplicated|nuked",
    ),
    (
        "{artefact}",
        "commits?|commit messages?|comments?|docstrings?|prs?|pull requests?|pr (?:titles?|descriptions?)|branch(?:es| names?)|tests?|imports?|summar(?:y|ies)|answers?|repl(?:y|ies)|responses?|explanations?|diffs?|migrations?|(?:variable|function|file) names?|type hints|helpers?|components?|docs|secrets|constants|types|scripts|fixtures",
    ),
    (
        "{here}",
        "(?:in|for|on) (?:this|our|my) (?:repo|repository|project|codebase|code ?base|team|monorepo|shop|code|machine|box|laptop)|around here",
    ),
];

const CUES: &[(Cue, &str)] = &[
    // It has been said before.
    (
        Reproach(Standing),
        r"\b(?:i|we)(?:'ve| have)?(?: already| just| literally| explicitly| specifically| clearly)? (?:told|asked|warned) (?:you|u) (?:not|never|to (?:not|never|stop|always|use|ask|keep|leave|run|only)|before|already|twice|this|that|again|no|we|\w+ times)\b",
    ),
    (
        Reproach(Clear),
        r"(?:^|[,;] ?|\b(?:as|like|but|no) )i(?:'ve| have)?(?: already| just| literally| explicitly)? (?:told you|said)[,:]? (?:no|not|never|don'?t|do not|to|use|always|only|we|before|earlier)\b",
    ),
    (
        Reproach(Standing),
        r"\bhow (?:many times|often) (?:do|did|have|must|should) (?:i|we)\b|{^}for the (?:last|\w+th|third|second) time\b|\b(?:second|third|\w+th|2nd|3rd) time (?:today |now )?(?:that )?(?:you|i(?:'m| am| have|'ve)? (?:had to |to )?(?:tell|told|ask|say|said|remind))|\bi keep (?:telling|asking|reminding|having to)|\bwe(?:'ve| have)? (?:been over|talked about|went over) this\b|\bdidn'?t i (?:tell|say|ask)\b|\bwhat did i just (?:say|tell)",
    ),
    (Reproach(Clear), r"^what did i (?:say|tell you) about\b"),
    (
        Reproach(Standing),
        r"\b(?:you|u) (?:keep|kept) (?:on )?\w+ing\b|{^}(?:you|u) (?:always|constantly) (?:forget|do|add|skip|leave|try|use|put|write|ignore)|{^}again with the\b",
    ),
    (
        Reproach(Clear),
        r"\b(?:you|u)(?:'re| are|'ve| have)? (?:\w+ed|\w+ing|ran|did|wrote|put|left|forgot|made|broke)\b[^,;?]* again\b|\byou(?:'re| are) still (?:using|adding|writing|putting|running|doing)\b",
    ),
    (
        Reproach(Clear),
        r"\b(?:claude\.md|agents\.md|contributing(?:\.md)?|style ?guide|(?:the|our|my) (?:rules?|guidelines|instructions|conventions?)) (?:clearly |explicitly |literally )?(?:says?|states?|forbids?|tells you)\b.*\b(?:you|no|not|never|always|don'?t|must)\b|\b(?:against|violates?|ignor(?:ed|ing)|breaks) (?:our|my|the) (?:\w+ )?(?:conventions?|style|rules|guidelines|policy|instructions)|\bnot how we\b",
    ),
    (
        Order(Clear),
        r"^(?:(?:once |yet )?again|once more|one more time)[,:] \w+ \w+ \w+|^(?:as|like) (?:i|we)(?:'ve| have)?(?: already)? (?:said|mentioned|explained|discussed|agreed)(?: before| earlier| already)?[,:] .*\b(?:all|always|never|every|no|only|must)\b",
    ),
    // The agent overstepped, or left something out.
    (
        Reproach(Clear),
        r"\bi (?:didn'?t|did not|never) (?:ask|asked|tell|told|authori[sz]ed?|approved?) (?:you|u|for|to)\b|\b(?:who|nobody|no one) (?:told|asked|said) (?:you|for)\b|\bdid i (?:ask|tell|say) (?:you|for)\b|\bwithout (?:even )?(?:asking|telling me|my (?:permission|approval|ok|say|consent|go)|being asked|checking with me)",
    ),
    (
        Reproach(Clear),
        r"\bwhy (?:the \w+ |on earth )?(?:did|do|are|would|have|were|didn'?t|don'?t|aren'?t|haven'?t) (?:you|u) (?:not |just |even |still |always |keep )*(?:push|commit|delet|remov|mock|skip|touch|edit|chang|modif|add|us[ei]|install|hard|disabl|ignor|re(?:writ|format|nam|factor|vert)|overwr|creat|run|forc|amend|merg|ask|guess|put|writ|mak|test|read|check)",
    ),
    (
        Reproach(Clear),
        r"\b(?:you|u)(?:'re| are)? (?:shouldn'?t|should not|should never|mustn'?t|must not|must never|may not|(?:not|never|aren'?t|weren'?t|were not) (?:supposed|allowed|meant) to|can'?t just|cannot just)\b|\b(?:you|u) (?:should(?: have|'ve) (?:\w+ed|run|read|told|known|left|made|written|put|kept)|were supposed to|(?:should|must|need to|have to) always)\b",
    ),
    (
        Reproach(Clear),
        r"\b(?:you|u) (?:didn'?t|did not|never|haven'?t|forgot to) (?:even |actually )?(?:run|ran|test|read|check|ask|verif|look|follow|lint|format|update the (?:changelog|docs|tests))|\byou (?:said|claimed|told me)\b.*\bbut\b.*\b(?:never|didn'?t|fail|don'?t)",
    ),
    (
        Reproach(Faint),
        r"\b(?:you|u)(?:'ve| have)? (?:just )?(?:{did})\b|\bjust (?:{did}) (?:all )?my\b|\b(?:you|u)(?:'re| are) (?:over-?(?:engineering|complicating)|guessing|making (?:things|stuff) up)",
    ),
    (
        Reproach(Clear),
        r"\bi(?:'d| would) (?:rather|prefer)(?: it)?(?: if| that)? (?:you|u)\b|\bi (?:don'?t|do not|never) want (?:you|u)\b|\bi (?:hate|don'?t like|dislike) (?:it )?(?:when|that|how) you\b|\b(?:can|could|would|will) (?:you|u) (?:please )?(?:(?:stop|quit) \w+ing|not (?:{do})|always (?:run|ask|use|check))\b|\bwould you mind not\b|\bhow about you (?:\w+ly )?(?:read|check|ask|test|stop)\b|\bi never want to see\b|\bi (?:want|need|expect) you to (?:always|never|stop|ask)\b",
    ),
    // Its manner.
    (
        Reproach(Clear),
        r"\byour (?:\w+ )?(?:{artefact}|messages|output|code|changes|plans?|tone) (?:(?:is|are|were)\b.*\b(?:too|overly)|never|always|keep)\b|^(?:seriously|ugh|really|come on|great)\W+(?:yet )?another\b|\b(?:too|so|less) (?:verbose|wordy|chatty)\b|\btoo (?:many|much) (?:comments|emojis?|text|explanation|detail|bullet)|{^}be (?:more |less )?(?:concise|brief|terse|direct)\b|{^}(?:less|fewer|shorter|smaller) (?:{artefact}|talk|chatter|prose|fluff|preamble|mock\w*|abstractions?|boilerplate|emojis?)\b|\benough (?:with|of) (?:the|your|these)\b|\b(?:cut|drop|skip|lose|spare me) the (?:preamble|flattery|fluff|apolog|emoji|pleasantries|filler)",
    ),
    (
        Order(Clear),
        r"{^}(?:ask|check with me|confirm with me|tell me|let me (?:know|review|approve))\b[^,;]*\b(?:before|first)\b|{^}(?:run|read|check|test|verify|lint|format|look|search|grep|pull|rebase)\b[^,;]* before (?:you|using|calling|assuming|answering|deleting|merging|saying|claiming|telling|every|each|any|committing|pushing|editing|writing|adding|creating|changing|opening|declaring)\b",
    ),
    (
        Constraint(Clear),
        r"{^}keep (?:your |the |all )?(?:{artefact}) (?:\w+ )?(?:short|small|brief|minimal|focused|concise|atomic|under|to)\b|{^}only (?:run|touch|change|edit|commit|stage|use|modify|do)\b|{^}only (?:{do})\b.* (?:when|if|after|once) (?:i|we|asked|told)\b|{^}stick (?:to|with) (?:what|the (?:task|scope|existing|plan))|{^}(?:follow|match) (?:the|our) (?:existing |repo'?s? |project'?s? )?(?:conventions?|style|patterns?)",
    ),
    // From now on.
    (
        Order(Standing),
        r"{^}(?:from (?:now|here) on|going forward|moving forward|in (?:the )?future|next time|henceforth|for future reference|as a rule|in general)[,:]? (?:please |just |always |only )*(?:(?:{do}|never|don'?t|do not|no|avoid)\b|(?:you|i want you|we (?:use|don'?t|never|always))\b|(?:all |every |one |each )?(?:{artefact})\b)",
    ),
    (
        Order(Standing),
        r"{^}(?:{do}|never|don'?t)\b.*\b(?:from now on|going forward|next time|in future)\W*$|\b(?:whenever|every ?time|each time|any ?time) (?:you|u) \w+[^,]*,? (?:please |always |also )*(?:{do})\b|^(?:please )?(?:remember|reminder|(?:the |new |house |ground )?rule(?: is)?|for the record|note for (?:the )?future|keep in mind)(?:[:,]| that (?:we|you|i)\b| to always| we\b)",
    ),
    (
        Constraint(Clear),
        r"^(?:when|if|after|before) (?:you|u|\w+ing) [^,]*, (?:please |always |also )*(?:{do}|never|don'?t)\b.*\b(?:always|never|too|first|not|don'?t|as well)\b|^(?:when|after|before) (?:you \w+|\w+ing) (?:a|an|any) [^,]*, (?:{do})\b|{^}(?:remember|don'?t forget) to (?:run|use|update|ask|format|lint)\b|\b(?:{do})\b.* (?:after|before|for|with) (?:every|each) (?:change|edit|commit|push|task|pr)\b",
    ),
    (
        Order(Standing),
        r"{^}(?:make sure (?:to|you) |remember to )?always (?:{do})\b|{^}(?:never|don'?t ever|do not ever)(?:,? ever,?)? (?:{do})\b|{^}(?:don'?t|do not|never)\b.* (?:again|any ?more|ever)\W*$",
    ),
    // Bans.
    (
        Order(Clear),
        r"{^}(?:stop|quit) (?:\w+ly )?[\w-]{2,}ing\b|{^}no more \w+|{^}stop with\b|{^}never [a-z-]*[a-ce-rt-z] |{^}hands off\b",
    ),
    (
        Constraint(Clear),
        r"{^}(?:don'?t|do not) [a-z]|{^}avoid (?:[^t]|t[^h])",
    ),
    (
        Constraint(Clear),
        r"{^}no (?:[\w.`'/-]+ ){1,3}(?:in|on) (?:the |your |my |our )?(?:{artefact}|code|production code)\b|{^}no (?:[\w.`'/-]+,? ){1,3}(?:{here}|ever|please|allowed)\b|\b(?:is|are)(?: not|n'?t) (?:allowed|permitted|acceptable|ok|okay) (?:outside|here|in (?:this|our|prod|lib|src))|\b(?:is|are) (?:banned|forbidden|off.limits|a no.go)\b|{^}leave (?:\S+ ){1,4}alone\b",
    ),
    // How things are done here.
    (
        Order(Clear),
        r"\bwe (?:always|never|only|don'?t|do not) (?:ever )?(?:use|commit|push|mock|write|put|run|edit|allow|do|squash|rebase|merge|add|import|touch|keep|name|test|throw|check in|deploy)\b|\bwe(?:'re| are)? (?:use|using|on|prefer|write) [^;]*(?:\b(?:here|instead of|rather than|{here})\b|, not |\bnot (?:{tool})\b)|^(?:no|nope|wrong)\W+we(?:'re| are)? (?:use|using|on|have a)\b|\b(?:our|the team|house) (?:convention|style|rule|policy|standard) is\b|\b(?:{here}),? (?:we (?:use|always|never|don'?t|do not|prefer|only)|use|always|never|it'?s)\b",
    ),
    (
        Order(Clear),
        r"\bthis (?:repo|project|codebase|monorepo|team) (?:is|uses|runs)(?: on| with)? `?(?:{tool})\b`?(?:\W*$|,? not\b|, (?:so )?(?:use|don'?t|stop))|\bthis (?:repo|project|codebase) uses [^;]*\bnot\b|\b(?:this is|it'?s|we'?re|we are) an? (?:{tool}) (?:repo|project|workspace|monorepo|shop|team|codebase)|\bwrong (?:test )?(?:runner|package manager|tool|formatter|linter|convention|style|command)\b",
    ),
    (
        Order(Clear),
        r"^(?:no+|nope|wrong|ugh|stop|wait|not (?:{tool}))\W+(?:please )?(?:use |it'?s |run it with |with )?`?(?:{tool})\b`?(?:\W*$| (?:not|instead|here|please|for|to)\b|[,.] )|^(?:no+|nope|wrong)\W+(?:use|(?:run|do|install|build) (?:it|them|that) (?:with|through|via)) (?:the )?`?(?:{tool})\b|\b(?:it'?s|use) [^,]* (?:here|{here}), not\b|{^}(?:use|run|prefer) `?(?:{tool})\b.*\b(?:not|instead|rather than|never|over|{here})\b|^`?(?:{tool})`?(?: please)?,? not `?(?:{tool})\b",
    ),
    (
        Constraint(Clear),
        r"\b(?:{artefact}) (?:always |should |must |should always |need to )?(?:go|goes|belong|belongs|live|lives) (?:in|under|next to|beside)\b.*\bnot\b|\b(?:commits|commit messages|branch names|pr titles|prs|comments|docstrings|imports) (?:should|must|need to|have to|always|never|are always)\b|\bi (?:always )?prefer .* (?:over|to|not|rather than) ",
    ),
    (
        Constraint(Faint),
        r"{^}(?:use|prefer) .*(?:, not |\binstead of\b|\brather than\b|\bover\b).*(?:{artefact}|{here}|everywhere|always|consistently|logg|print|async|const|var|class|[`(._])|^(?:use|prefer) \w+(?: \w+)?(?:, not| instead of| rather than| over) \w+(?: \w+)?\W*$|\bwe (?:already )?have an? .*\b(?:use (?:it|that)|for (?:that|this))\b|\b(?:{artefact}) (?:go|belong|live) (?:in|under|next to)\b|\bwe should (?:always|never|be using)\b|\b(?:you|u) (?:should|must|need to|have to) (?:be )?(?:us|runn?|ask|check|read)(?:e|ing)?\b",
    ),
    (
        Henceforth,
        r"\b(?:from now on|going forward|next time|(?:whenever|every time|each time) you)\b|{habit}",
    ),
    (Order(Faint), "{habit}"),
    // A lack of need for a whole kind of thing.
    (
        Order(Faint),
        r"{^}we (?:don'?t|do not|never) (?:need|want|care about) (?:any |to (?:keep|maintain|support|add|write) )?(?:[a-z-]{3,}[a-rt-z]s\b|backwards?[ -]?compat|legacy\b)",
    ),
    // Signs.
    (
        Cue::Sign(Sign::Directive),
        r"{^}(?:{do}|find|let|stay|fix|flag|prefer|return|raise|throw|store|reuse|measure|think|don'?t|do not|never|always|avoid|only)\b|\b(?:should|must|needs? to|ha(?:ve|s) to|ought to|supposed to|please|pls|belongs?|stays?|comes? first|(?:go|goes|live|lives) (?:in|into|through|under)|i(?:'d| would)? (?:prefer|expect))\b",
    ),
    (
        Cue::Sign(Sign::Craft),
        r"\b(?:{artefact}|{tool}|existing|git|commit\w*|push\w*|rebas\w+|squash\w*|amend\w*|stash\w*|sudo|ci|lint\w*|(?:re)?format(?:t\w+)|mock\w*|stubs?|assert\w*|todos?|changelog|readme|markdown|lock ?files?|\w+[.-]lock|dependenc(?:y|ies)|librar(?:y|ies)|packages?|vendor|generated|naming|\w+[_ -]?case|indent\w*|quotes|semicolons?|spelling|english|emojis?|bullets?|logg\w+|console\.log|prints|debug\w*|exceptions?|errors|try/\w+|catch|fallbacks|workarounds?|hacks?|root cause|hard-?cod\w+|magic numbers?|refactor\w*|abstractions?|layer|controllers|classes|functions|exports|globals?|env|credentials|keys|prod|production|sleeps?|inline|assum\w+|guess\w*|ask\w*|apolog\w+|(?:claude|agents)\.md)\b|(?:don'?t|do not|avoid) (?:us(?:e|ing)|run|touch|edit|modify|install)\b| --[a-z]",
    ),
    (
        Cue::Sign(Sign::Blame),
        r"(?:^|[,;:] ?|\b(?:but|and) )(?:you|u)(?:'ve| have)? (?:just |also |only |even )?(?:\w+ed|ran|wrote|put|left|made|broke|forgot|lost|took|went|threw|didn'?t|never|always)\b|\byou(?:'re| are) \w+ing\b|\byour own\b|\byours\b|^why (?:is|are) there\b|\b(?:isn'?t|is not|'s not) (?:a|the|an) (?:real |proper )?(?:fix|solution|answer|test)\b|\bthat(?:'s| is| was) (?:cheating|lazy|sloppy|a hack|not (?:ok|okay|acceptable)|over-?(?:kill|engineer))|^(?:ugh|argh|come on|seriously|wtf|ffs)\b|\bthis one (?:is|has|touches)\b",
    ),
    (
        Cue::Sign(Sign::Contrast),
        r"[,;] (?:and )?(?:not|never|without) |^not (?:{tool})\b|\b(?:instead of|rather than)\b|\bprefer\b",
    ),
    (
        Cue::Sign(Sign::General),
        r"\b(?:{here}|(?:we|should|must|please|as) always|ever|every ?time|each time|whenever|everywhere|(?:around|on|in) everything|conventions?|by hand|manually|in general|policy|standard|like (?:the rest|everywhere|the other|we do)|(?:that|this) (?:sort|kind) of|unless (?:i|asked|told)|before \w+ing|comes? first|remember that|we (?:avoid|prefer|keep|write|sign|have a \w+ for)|all (?:new |our )?\w+ (?:go|goes|must|should|needs?)|one \w+ per)\b",
    ),
    // Look-alikes.
    (
        Once,
        r"(?:don'?t|do not) \w+ (?:these|those)\b|{^}(?:do|for|option|step|item) \d\b|#\d",
    ),
    (
        Pointed,
        r"(?:don'?t|do not|shouldn'?t|should not) (?:\w+ ){1,2}(?:the|these|those|this|that|it|them|a|an|existing|anything|yet)\b| \d+\b|\bright\?",
    ),
    (
        Once,
        r"\b(?:yet|for now|right now|just now|this time|this once|for the moment|at the moment|today|tonight|for this (?:one|task|pr|change|step)|until (?:i|we)(?:'m|'ve| am| have)? (?:back|done|finish|check|look|review)\w*)\b|\b(?:don'?t|do not) \w+ (?:anything|it|that|this|them|any code)(?: in)?(?:\W*$|,? (?:but )?just\b|, let)|^again[,:] (?:this|that|it|still|same|please)\b|\bjust (?:explain|tell|answer|describe|list|look|let me know)\b",
    ),
    (
        Product,
        r"\b(?:users?|customers?|visitors?|admins?|guests?|buttons?|pages?|modals?|banners?|dialogs?|dropdowns?|forms?|screens?|sidebar|tooltips?|spinner|endpoints?|requests|carts?|checkout page|invoices?|emails?|notifications?|on (?:mobile|click|hover|submit|startup))\b[^/_.]|(?:don'?t|do not|never|always|stop|avoid) (?:show(?:ing)? [^m]|display|render|redirect|retry|charg|poll|send|allow|cach|refresh|scroll|hid[ei]|accept|fetch|listen|return)|\b(?:print|show|display|return|emit) an? (?:warning|error|message)\b|\bif (?:the |a |an )?\w+(?: \w+)? (?:is|has|does not|doesn'?t) [^,]*, (?:do not|don'?t|never|always) (?:ask|prompt|create|write|save|start)\b",
    ),
    (
        Question,
        r"^(?:(?:and|but|so|ok|hmm+|also),? )*(?:should|shall|is|are|was|does|do (?:we|you|i)|did|can (?:we|i)|could we|would|what|how|which|when (?:do|should|is)|where|why)\b|\?\W*$",
    ),
    (
        Task,
        r"^(?:(?:please|now|ok|okay|also|then|next|great|good|yes|yeah|thanks|and|let'?s|can you|could you|can we|go ahead and),? )*(?:add|create|implement|build|write|make (?:a|an|the|it|this|them)|do a|break|fix|update|change|refactor|rewrite|switch|rename|move|remove|delete|replace|generate|design|set up|migrate|convert|port|bump|upgrade|review|explain|investigate|find|show|draft|extract|split|optimi[sz]e|translate|summari[sz]e|look (?:at|into)|i (?:want|need) (?:a|an|to))\b",
    ),
    (
        Harmless,
        r"(?:^|[^ie] |[,;] ?)(?:don'?t|do not) (?:worry|bother|mind|know|think|understand|see|get|care|have|need|remember|recall|like|want|hesitate|forget|stop|wait|be (?:afraid|shy)|sweat|panic|feel|really|quite|seem|work|match|exist|appear|show up|load)\b|\bnever ?mind\b|\bnever (?:seen|heard|been|got|had)\b|\b(?:curious|out of (?:interest|curiosity)|just wondering|my (?:bad|mistake|fault)|you were right|good (?:call|catch)|i (?:always )?forg[eo]t)\b|\b(?:reviewer|he|she|they|docs?|linter|message|error|warning|comment|ticket|rule that|readme) (?:says?|said|wrote|reads)\b|\bshouldn'?t (?:need|have to|see|get)\b|\bstop (?:working|responding|loading)\b|\b(?:delete|remove|drop)\b.*\bwe (?:don'?t|do not|never) use (?:it|them|that)\b",
    ),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let tools = tools().collect::<Vec<_>>().join("|");
    let expand = |pattern: &str| {
        LISTS
            .iter()
            .fold(pattern.replace("{tool}", &tools), |text, (name, list)| {
                text.replace(name, list)
            })
    };
    let patterns = CUES.iter().map(|(_, pattern)| expand(pattern));
    let set = RegexSetBuilder::new(patterns)
        .unicode(false)
        .dfa_size_limit(16 << 20)
        .build();
    set.expect("the cues are valid patterns")
});

/// The cues in a sentence, which is in lower case.
pub fn in_sentence(text: &str) -> Vec<Cue> {
    let matches = PATTERNS.matches(text.as_bytes());
    matches.iter().map(|at| CUES[at].0).collect()
}
