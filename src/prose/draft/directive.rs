//! What a clause asks for, and how firmly.

use super::clause::{Clause, Link};
use super::files::Files;
use super::span::Span;
use super::token::{Literals, Phrase, Token};
use super::verb_phrase::{SETTLED, verb_at};
use crate::gate::Verdict;

const OPENERS: &str = "please|you|we|i|claude|agents|agent|the agent|the assistant|ai agents|also|\
    absolutely|strictly|important|critical|note|just|and|then|first|,";
const FIRM_BANS: &str = "never|do not|no|not|must not|must never|should not|should never|may not|\
    shall not|can not|will not|will never|are not allowed to|are not permitted to|are not to|\
    are forbidden to|are forbidden from|are prohibited from|it is forbidden to|forbidden|banned|\
    prohibited|disallowed|not allowed|under no circumstances|on no account|at no point|refrain from|\
    stop using|stop adding|stay away from|steer clear of|there must be no|there should be no|zero|always avoid";
const SOFT_BANS: &str = "avoid|try not to|try to avoid|prefer not to|should avoid|best to avoid";
const FILE_BANS: &str = "hands off|keep your hands off|keep away from|keep out of|stay out of|off limits|off-limits|read-only";
const MODAL_BANS: &str = "must not|must never|should not|should never|may not|may never|shall not|\
    shall never|is not to|are not to|is never to|are never to";
const COPULAS: &str = "is|are|is strictly|are strictly|is absolutely|is also|are also|is now";
const OUTLAWED: &str = "forbidden|banned|prohibited|disallowed|not allowed|not permitted|never allowed|outlawed|\
    a no-go|a no-no|not acceptable|never acceptable|never ok|never okay|off the table|taboo";
const UNTOUCHABLE: &str = "off limits|off-limits|read-only|frozen|immutable|out of bounds";
const APPROVAL: &str =
    "approval|permission|confirmation|consent|go-ahead|sign-off|ok|okay|say-so|a yes";
const ASKING: &str = "ask+|told|tell+|instruct+|request+|approve+|confirm+|say+ so|said so|say+ to|\
    check+ with|authorize+|authorise+|agree+|want+ one|directed";
const FIRM_DUTIES: &str = "always|must|must always|make sure|make sure to|make sure that|be sure to|\
    ensure|ensure that|remember to|need to|have to|are required to|should always|only|only ever|may only";
const SOFT_DUTIES: &str = "should|try to|prefer to|ideally|consider|generally|preferably";
const IMPERATIVES: &str = "run|rerun|re-run|use|read|load|invoke|call|update|add|pass|give|set|prefix|\
    keep|limit|start|begin|end|name|follow|write|include|open|create|sign|consult|regenerate|verify|\
    check|format|lint|test|build|typecheck|type-check|execute|review|reference|mention|bump|prefer|\
    favor|favour|put|work|commit|push|have|get|edit|install|import|log|stick|running|look at|study";

#[derive(Debug, Clone)]
pub enum Directive {
    /// The agent is not to do this. `subject` is what must not, in "tests must not import ...".
    Forbid {
        verdict: Verdict,
        subject: Vec<Token>,
        deed: Vec<Token>,
    },
    /// The agent is to do this. `firm` is set by a word such as "always".
    Require {
        verdict: Verdict,
        firm: bool,
        subject: Vec<Token>,
        deed: Vec<Token>,
    },
    /// It describes, explains or allows.
    Describe,
}

/// Whether a condition is the user's leave, as in "unless I ask".
pub fn is_leave(tokens: &[Token]) -> bool {
    tokens.has(APPROVAL) || tokens.less("pull request+|merge request+").has(ASKING)
}

/// The clause's mood. A condition that is its deed ("ask before ...") is taken out of the clause.
pub fn of(clause: &mut Clause) -> Directive {
    let main = clause.main.past(OPENERS).to_vec();
    let main = main.as_slice();
    if let Some(deed) = main.after("do not forget to|never forget to|do not forget|never skip")
        && !(main.opens("never skip") && deed.has("with _|using _|via _"))
    {
        return duty(Verdict::Deny, true, &[], deed);
    }
    asking(main, clause)
        .or_else(|| opening_ban(main))
        .or_else(|| predicated_ban(main))
        .or_else(|| obligation(main))
        .unwrap_or(Directive::Describe)
}

fn ban(verdict: Verdict, deed: &[&[Token]]) -> Directive {
    Directive::Forbid {
        verdict,
        subject: Vec::new(),
        deed: deed.concat(),
    }
}

fn duty(verdict: Verdict, firm: bool, subject: &[Token], deed: &[Token]) -> Directive {
    Directive::Require {
        verdict,
        firm,
        subject: subject.to_vec(),
        deed: deed.to_vec(),
    }
}

fn asking(main: &[Token], clause: &mut Clause) -> Option<Directive> {
    let order = main.past(FIRM_DUTIES).past("should|stop and");
    if let Some(deed) = order.after("ask first").filter(|deed| !deed.is_empty()) {
        return Some(ban(Verdict::Ask, &[deed]));
    }
    let seeks_leave = order
        .opens("ask|check with|check in with|confirm with|consult me|consult the user|wait for me")
        || order.opens("talk to me|speak to me|speak with me|clear it with me")
        || order.is_only("confirm|first")
        || (order.opens("get|obtain|seek|request|wait for|require") && order.has(APPROVAL));
    let asks_itself = order.opens("ask _|ask yourself|ask whether");
    if seeks_leave && !order.is_empty() && !asks_itself {
        let at = clause
            .riders
            .iter()
            .position(|(link, _)| matches!(link, Link::Before | Link::When))?;
        let deed = clause.riders.remove(at).1;
        return Some(ban(
            Verdict::Ask,
            &[deed.past("you|need to|want to|have to|must")],
        ));
    }
    if let Some((deed, _)) = order
        .after("leave")
        .and_then(|left| left.around("to me|to the user"))
    {
        return Some(ban(Verdict::Ask, &[deed]));
    }
    let (deed, needed) = main.around("requires|require|needs|need|only with")?;
    let needs_leave = needed.has(APPROVAL) && !deed.is_empty() && !deed.has("not|never|no");
    let is_ours = needed.has("my|user|explicit|human|from me") || needed.opens(APPROVAL);
    (needs_leave && is_ours).then(|| ban(Verdict::Ask, &[deed]))
}

fn opening_ban(main: &[Token]) -> Option<Directive> {
    const FILLERS: &str = "ever|never|,|should you|may you|you|try to|attempt to|even";
    let edit = [Token::word("edit")];
    if let Some(deed) = main.after(SOFT_BANS) {
        return Some(ban(Verdict::Warn, &[deed]));
    }
    // "Read-only SQL guard (`db.py`)" says what a file holds.
    let is_adjective = main.after("read-only").is_some_and(|rest| {
        rest.first()
            .is_some_and(|it| !it.is_literal() && !it.is("file+|folder+|directory+|path+"))
    });
    if let Some(files) = main.after(FILE_BANS).filter(|_| !is_adjective) {
        return Some(ban(Verdict::Deny, &[&edit, files]));
    }
    if let Some((subject, deed)) = main
        .after("nothing|no")
        .and_then(|rest| rest.around("may|should|must|is allowed to"))
    {
        return Some(said_of(subject, deed));
    }
    if main.opens("no|not")
        && main.has("required|needed|necessary|need|no longer used|no longer use")
    {
        return Some(Directive::Describe);
    }
    // "... and never touches `dist/`" describes a program.
    if let Some(deed) = main.after("never")
        && verb_at(deed).is_some()
        && deed[0].text.ends_with('s')
        && !deed[0].is("pass|bypass|access|suppress|focus")
    {
        return Some(Directive::Describe);
    }
    // "Loaded at startup, never committed" describes a thing.
    if main.opens("never|not")
        && main.len() == 2
        && main[1].text.ends_with("ed")
        && !main[1].is_literal()
    {
        return Some(Directive::Describe);
    }
    if let Some(deed) = main.after(FIRM_BANS) {
        return Some(ban(Verdict::Deny, &[deed.past(FILLERS)]));
    }
    let kept = main.past("always").after("leave|keep|treat")?;
    if let Some((files, _)) =
        kept.around("alone|untouched|unchanged|as is|as it is|as they are|as read-only|as off limits|as off-limits|as frozen")
    {
        return Some(ban(Verdict::Deny, &[&edit, files]));
    }
    let (what, place) = kept.around("out of")?;
    if place.has("git|version control|source control|commits") {
        return Some(ban(Verdict::Deny, &[&[Token::word("commit")], what]));
    }
    Some(ban(Verdict::Deny, &[what, &[Token::word("in")], place]))
}

/// The ban in "X must not ...". In the passive, X is what the deed is done to.
fn said_of(subject: &[Token], deed: &[Token]) -> Directive {
    if let Some(place) = deed.after("appear|be present|occur|show up") {
        return ban(Verdict::Deny, &[subject, place]);
    }
    let passive = deed
        .after("be")
        .map(|deed| deed.past("manually|directly|ever"));
    match passive.filter(|it| !it.is_empty()).map(split_after_verbs) {
        Some((verbs, rest)) => ban(Verdict::Deny, &[verbs, subject, rest]),
        None => Directive::Forbid {
            verdict: Verdict::Deny,
            subject: subject.to_vec(),
            deed: deed.to_vec(),
        },
    }
}

/// Cuts "read, printed or committed by hand" after its last verb.
fn split_after_verbs(deed: &[Token]) -> (&[Token], &[Token]) {
    let mut rest = &deed[1..];
    while rest.opens(",|or|nor") && verb_at(rest.past(",|or|nor")).is_some() {
        rest = &rest.past(",|or|nor")[1..];
    }
    deed.split_at(deed.len() - rest.len())
}

/// A ban that follows its subject: "`eval` is forbidden", "`dist/` must not be edited".
fn predicated_ban(main: &[Token]) -> Option<Directive> {
    if let Some((subject, deed)) = main.around(MODAL_BANS) {
        // "`x` is deprecated and must not be used".
        let is_second_half = subject.last().is_some_and(|last| last.is("and"));
        let first_half = subject.around(COPULAS).filter(|_| is_second_half);
        return Some(said_of(first_half.map_or(subject, |it| it.0), deed));
    }
    if let Some((subject, place)) = main.around("has no place|have no place") {
        return Some(ban(Verdict::Deny, &[subject, place]));
    }
    // Only a person does a thing by hand, so this describes no program.
    if let Some((subject, deed)) = main.around("is never|are never")
        && deed.has("manually|by hand")
    {
        return Some(said_of(subject, &[&[Token::word("be")], deed].concat()));
    }
    let (subject, said) = main.around(COPULAS).unwrap_or((&[], main.past("are|am")));
    let subject = subject.past("the use of|use of");
    if said
        .opens("not done|not finished|not complete|only done|only complete|done only|complete only")
    {
        return Some(ban(Verdict::Deny, &[&[Token::word("finish")]]));
    }
    if let Some(place) =
        said.after("only allowed in|allowed only in|only permitted in|permitted only in")
    {
        return Some(ban(
            Verdict::Deny,
            &[subject, &[Token::word("outside")], place],
        ));
    }
    let outlawed = said
        .after(OUTLAWED)
        .map(|rest| ban(Verdict::Deny, &[subject, rest]));
    let is_files = !subject.spans(Span::Path).is_empty()
        || subject.has("generated file+|generated code")
        || Files::of(&subject.less(SETTLED)).is_some_and(|files| files.has_paths());
    let verb = |verb| [Token::word(if is_files { verb } else { "use" })];
    // A migration that cannot change can still be followed by a new one.
    let is_append_only =
        said.opens("append-only") || said.opens("immutable") && subject.has("migration+");
    outlawed
        .or_else(|| {
            said.after("discouraged|strongly discouraged")
                .map(|rest| ban(Verdict::Warn, &[subject, rest]))
        })
        .or_else(|| {
            said.after(UNTOUCHABLE)
                .filter(|_| !is_append_only)
                .map(|rest| ban(Verdict::Deny, &[&verb("edit"), subject, rest]))
        })
        .or_else(|| {
            is_append_only.then(|| {
                ban(
                    Verdict::Deny,
                    &[&verb("edit"), &[Token::word("existing")], subject],
                )
            })
        })
}

fn obligation(main: &[Token]) -> Option<Directive> {
    let is_soft = main.opens(SOFT_DUTIES) && !main.opens("should always")
        || main.opens("prefer|favor|favour");
    let verdict = if is_soft {
        Verdict::Warn
    } else {
        Verdict::Deny
    };
    let deed = main
        .past(FIRM_DUTIES)
        .past(SOFT_DUTIES)
        .past("also|first|you|always");
    let is_marked = deed.len() < main.len();
    if is_marked || deed.opens(IMPERATIVES) && !deed.has("must|should") {
        return Some(duty(verdict, main.opens(FIRM_DUTIES), &[], deed));
    }
    let modal = main
        .locate("must|should|shall|has to|have to|needs to|need to|needs|need|requires|require")?;
    let verdict = if main[modal.start].is("should") {
        Verdict::Warn
    } else {
        Verdict::Deny
    };
    let (subject, deed) = (
        &main[..modal.start],
        main[modal.end..].past("always|both|all|also"),
    );
    (!subject.has("not|never|no")).then(|| duty(verdict, true, subject, deed))
}
