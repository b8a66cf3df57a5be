//! Rules about what the agent writes to people: commit messages, pull requests, branch names and
//! its own replies.

use super::directive::Directive;
use super::milestones::branches_in;
use super::shape::Shape;
use super::span::{self, Span};
use super::token::{Code, Literals, Phrase, Token};
use super::{Context, pattern};
use crate::gate::Action;

const TOPICS: [(&str, Action); 4] = [
    (
        "commit message+|commit subject+|commit title+|subject line+|commit body|commit summary|commits|\
      every commit|each commit|a commit|any commit|commit header+|committing|commit format",
        Action::Commit,
    ),
    (
        "pr title+|pr description+|pr body+|prs|pull request+|a pr|every pr|each pr|the pr",
        Action::Pr,
    ),
    (
        "branch name+|branches|branch naming|every branch|each branch|new branch|your branch|branch prefix",
        Action::Branch,
    ),
    (
        "reply+|responses|your response|a response|every response|your answer+|final message|chat|\
      never say|not say|avoid saying|never tell me|the phrase+|apologize+|apologise+",
        Action::Stop,
    ),
];
const CONVENTIONAL_TYPES: &str = "feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert";
const ATTRIBUTION: &str = r"co-authored-by:.*(claude|anthropic)|generated with.*claude";

pub fn shapes(clause: &[Token], directive: &Directive, context: &Context) -> Vec<Shape> {
    let mut topics: Vec<Action> = TOPICS
        .iter()
        .filter(|(names, _)| clause.has(names))
        .map(|(_, action)| *action)
        .collect();
    // A server has responses too.
    if clause.has("field+|api|http|error responses|json|header+|status|endpoint+|server")
        && !clause.has("say|tell")
    {
        topics.retain(|topic| *topic != Action::Stop);
    }
    let is_trailer = clause
        .iter()
        .any(|token| token.text.to_lowercase().starts_with("co-author"));
    let goes_on =
        clause.has("end with a period|end with a full stop") && context.rule.opens("commit+");
    if topics.is_empty() && (is_trailer || goes_on) {
        topics.push(Action::Commit);
    }
    if topics.len() > 1
        && clause.has("conventional commits")
        && !clause.has("commit message+|commits and")
    {
        topics.retain(|topic| *topic != Action::Commit);
    }
    let of_topic = |topic| match directive {
        Directive::Forbid { deed, .. } => too_long(topic, clause).or_else(|| banned(topic, deed)),
        Directive::Require { deed, .. } => {
            too_long(topic, clause).or_else(|| required(topic, clause, deed, context))
        }
        Directive::Describe => terse(topic, clause, context),
    };
    let shapes = |topic| {
        of_topic(topic)
            .into_iter()
            .chain(style(topic, clause, directive))
    };
    topics.into_iter().flat_map(shapes).collect()
}

/// The case and the marks of a name or a subject line, and a pull request's base.
fn style(topic: Action, clause: &[Token], directive: &Directive) -> Option<Shape> {
    const PLAIN: &str = "_|a|an|the|all|every|our|is|are|be|must|should|always|never|do|not|no|use+|keep|write|\
        start+|begin+|with|in|and|only|letter+|first|word|line|one|single|to|of|hyphens|underscore+|kebab-case|\
        target|against|open|branch|develop|main|master|trunk";
    const LOWER: &str = "lowercase|lower-case|lower case";
    const UPPER: &str = "uppercase|upper-case|upper case|capital+|capitalize+|capitalise+";
    let is_ban = matches!(directive, Directive::Forbid { .. });
    let has_capitals = clause
        .literals()
        .iter()
        .any(|it| it.contains(char::is_uppercase));
    let rest = TOPICS
        .iter()
        .fold(clause.less(LOWER).less(UPPER), |rest, (names, _)| {
            rest.less(names)
        });
    let is_either = clause.has(LOWER) && clause.has(UPPER) || !is_ban && clause.has("not|no");
    if is_either || !rest.less("or").is_only(PLAIN) {
        return None;
    }
    let wants = |wanted, banned| clause.has(if is_ban { banned } else { wanted });
    let regex = match topic {
        Action::Branch if is_ban && clause.has("underscore+") => "_",
        Action::Branch if has_capitals => return None,
        Action::Branch if !is_ban && clause.has("kebab-case|hyphens only") => "[A-Z_]",
        Action::Branch if wants(LOWER, UPPER) => "[A-Z]",
        Action::Commit | Action::Pr if wants(LOWER, UPPER) => r"^(\w+(\([^)]*\))?!?: )?[A-Z][a-z]",
        Action::Commit | Action::Pr if wants(UPPER, LOWER) => "^[a-z]+ ",
        Action::Commit
            if !is_ban
                && clause.has(
                    "one line only|be one line|be a single line|to one line|to a single line",
                ) =>
        {
            r"\n\s*\S"
        }
        Action::Pr if matches!(directive, Directive::Require { firm: true, .. }) => {
            let (_, base) = clause.around("target|against")?;
            let [base] = <[String; 1]>::try_from(branches_in(base)).ok()?;
            let named = format!(r"(--base|-B)[ =]{}(\s|$)", pattern::escape(&base));
            // With no `--base` it goes to the default branch, which may be the right one.
            let create = Shape::of(Action::Run, vec!["gh pr create".to_owned()]);
            return Some(create.and("with", &["--base", "-B"]).and_text(
                "not matching",
                &named,
                "",
            ));
        }
        _ => return None,
    };
    Some(Shape::any(topic).and_text("matching", regex, ""))
}

/// A rule with no verb of command: "Subject lines: 50 characters at most".
fn terse(topic: Action, clause: &[Token], context: &Context) -> Option<Shape> {
    let subject = TOPICS
        .iter()
        .fold(clause.to_vec(), |rest, (names, _)| rest.less(names));
    let rest = subject.past("all|we|our|line+|always|are|is");
    let is_rule = rest.opens("follow+|use+|start+|begin+|named|prefixed|conventional|_")
        || clause.has("we use conventional|we follow conventional");
    let describes = clause.has("truncate+|github|display+|show+|cut+");
    // "Conventional commit title enforcement" says what a tool does.
    let is_rule = is_rule
        && !clause.has("enforcement|validation|checker|parser|linter|linting|support|generator");
    // "`sow/` - for new crops" is one entry in a list of prefixes.
    let is_entry =
        topic == Action::Branch && matches!(rest, [form] if context.rule.last() != Some(form));
    let is_rule = is_rule && !is_entry;
    too_long(topic, clause).filter(|_| !describes).or_else(|| {
        required(topic, clause, rest, context).filter(|_| is_rule && !clause.has("etc"))
    })
}

fn too_long(topic: Action, clause: &[Token]) -> Option<Shape> {
    const LIMITS: &str = "under|below|at most|max|maximum|exceed+|longer than|more than|less than|fewer than|\
        or less|or fewer|limit+|within|up to|over|≤|<=|<|shorter than";
    let unit = clause.locate("character+|char+|column+")?;
    let number = clause[..unit.start].last()?;
    let limit: usize = number
        .text
        .trim_start_matches(['≤', '<', '='])
        .parse()
        .ok()?;
    let is_limit = clause.has(LIMITS) || number.text.starts_with(['≤', '<']);
    let is_first_line = !clause.has("body+|description+|wrap+") && topic != Action::Stop;
    (is_limit && is_first_line && (10..=200).contains(&limit))
        .then(|| Shape::any(topic).and_text("matching", &format!(r"^[^\n]{{{}}}", limit + 1), ""))
}

fn banned(topic: Action, deed: &[Token]) -> Option<Shape> {
    const WRITING: &str = "put+|add+|include+|use+|write+|say+|mention+|contain+|have|append+|start+|begin+|open+|end+|\
        prefix+|tell+|reply+|respond+|sign+|credit+|list+|name+|leave+|insert+|phrase+|word+|_|emoji+|ai|claude|attribution|em|co-authored-by|co-author+|trailing";
    let shape = Shape::any(topic);
    if deed.opens("apologize+|apologise+") {
        return Some(shape.and_text("matching", r"\b(sorry|I apologi[sz]e|my apologies)\b", "i"));
    }
    let is_command = |token: &Token| {
        matches!(token.span(), Some(Span::Command | Span::Flag)) && !token.text.starts_with("wip")
    };
    let is_file = topic == Action::Commit && !deed.spans(Span::Path).is_empty();
    if !deed.opens(WRITING) || is_file || (topic != Action::Stop && deed.iter().any(is_command)) {
        return None;
    }
    if deed.has("period|full stop") && deed.has("end+|trailing") {
        return Some(shape.and_text("matching", r"^[^\n]*\.(\n|$)", ""));
    }
    let quoted = deed
        .around("instead|use _")
        .filter(|(before, _)| !before.is_empty())
        .map_or(deed, |(before, _)| before);
    let mut regexes: Vec<String> = quoted
        .literals()
        .into_iter()
        .map(pattern::words)
        .filter(|regex| !regex.is_empty())
        .collect();
    regexes.extend(
        pattern::named(deed)
            .0
            .into_iter()
            .map(|pattern| pattern.regex),
    );
    if topic == Action::Branch && deed.has("slash+") {
        regexes.push("/".to_owned());
    } else if deed.has("co-authored-by") {
        regexes.push("co-authored-by:".to_owned());
    } else if deed.has("attribution|co-author+|coauthor+") && regexes.is_empty() {
        regexes.push(ATTRIBUTION.to_owned());
    } else if deed.has("mention+ claude") {
        regexes.push(r"\bclaude( code)?(\s|$)".to_owned());
    }
    let start = match () {
        () if deed.opens("start+|begin+|open+|prefix+") || deed.has("prefix+") => r"^\W*",
        () if deed.has("title+|subject+") && !deed.has("description+|body+") => r"^[^\n]*",
        () => "",
    };
    let regex = if start.is_empty() {
        regexes.join("|")
    } else {
        format!("{start}{}", pattern::either(&regexes))
    };
    (!regexes.is_empty()).then(|| shape.and_text("matching", &regex, "i"))
}

fn required(topic: Action, clause: &[Token], deed: &[Token], context: &Context) -> Option<Shape> {
    let shape = Shape::any(topic);
    let must_match = |regex: &str| Some(shape.clone().and_text("not matching", regex, ""));
    let literals = deed.literals();
    if topic == Action::Pr && deed.has("draft+") && literals.is_empty() {
        return Some(
            Shape::of(Action::Run, vec!["gh pr create".to_owned()]).and("without", &["--draft"]),
        );
    }
    if topic == Action::Commit
        && (deed.has("sign+ off|signed-off|sign-off|dco") || deed.opens("sign") && deed.has("off"))
        && literals
            .iter()
            .all(|text| text.ends_with("-s") || text.ends_with("--signoff"))
    {
        let commit = Shape::of(Action::Run, vec!["git commit".to_owned()])
            .and("without", &["--signoff", "-s"]);
        return Some(commit.and_text("not matching", "Signed-off-by", ""));
    }
    let is_conventional = clause.has("conventional")
        || literals
            .iter()
            .any(|text| span::without_placeholders(text, "type").starts_with("type("));
    if is_conventional && matches!(topic, Action::Commit | Action::Pr) {
        return must_match(&format!(
            r"^({})(\([^)]+\))?!?: ",
            conventional_types(context)
        ));
    }
    if deed.iter().any(|token| {
        token.span() == Some(Span::Flag)
            || token.span() == Some(Span::Command)
                && span::is_program(token.text.split(' ').next().unwrap_or_default())
    }) {
        return None;
    }
    // What follows "look like" is a form if it has a gap to fill, and else an example.
    let has_gaps = literals
        .iter()
        .all(|form| form.contains(['<', '*', '…']) || form.contains("..."));
    let shown = deed.after("look like").filter(|_| has_gaps);
    let deed = shown.unwrap_or(deed);
    let is_example = deed.has("like|e.g|for example|such as|as in");
    let opens = shown.is_some()
        || deed.has("start+|begin+|prefix+|named|name|format|form|pattern")
        || (topic == Action::Branch && deed.opens("use|follow|_|be"));
    if opens && deed.has("bracket+") {
        return must_match(r"^\[[^\]]+\] ");
    }
    if deed.has("ticket|jira|issue key") && (literals.is_empty() || is_example) {
        let has_key = deed.has("jira") || literals.iter().any(|text| text.contains('-'));
        return must_match(&format!(
            r"{}[A-Z][A-Z0-9]+-\d+",
            if opens { r"^\W?" } else { "" }
        ))
        .filter(|_| has_key);
    }
    let forms = deed
        .around("like|e.g|for example|such as|as in")
        .map_or(deed, |(forms, _)| forms)
        .literals();
    // Beside `<type>/<topic>`, a plain word is a value for one of its gaps.
    let has_prefix = topic == Action::Branch && forms.iter().any(|form| form.contains(">/"));
    // A guide that is to be followed is no form.
    let forms: Vec<String> = forms
        .into_iter()
        .filter(|form| !form.to_lowercase().contains(".md"))
        .filter(|form| !has_prefix || form.contains('/'))
        .map(|form| template(form, topic))
        .collect::<Option<_>>()?;
    if forms.is_empty() {
        None
    } else if opens {
        must_match(&format!("^{}", pattern::either(&forms)))
    } else if deed.opens("include+|contain+|have|carry|end+|reference+|mention+|link+|add|a|an")
        && (forms.len() == 1 || deed.has("or"))
    {
        must_match(&forms.join("|"))
            .filter(|_| deed.spans(Span::Path).is_empty() || topic == Action::Branch)
    } else {
        None
    }
}

/// The types that the rule lists, unless it only gives examples. Else the usual ones.
fn conventional_types(context: &Context) -> String {
    let words = context
        .rule
        .iter()
        .map(|token| token.text.trim_end_matches(':'));
    let own = context
        .rule
        .literals()
        .into_iter()
        .map(|text| text.trim_end_matches(':'));
    let mut types: Vec<&str> = words
        .filter(|word| CONVENTIONAL_TYPES.split('|').any(|known| known == *word))
        .collect();
    types.extend(own.filter(|word| {
        word.chars().all(|c| c.is_ascii_lowercase()) && !CONVENTIONAL_TYPES.contains(word)
    }));
    let is_closed = types.len() >= 3
        && types.contains(&"fix")
        && !context.rule.has("etc|e.g|such as|like|for example|scopes");
    if is_closed {
        types.join("|")
    } else {
        CONVENTIONAL_TYPES.to_owned()
    }
}

/// A regex for a form such as `agent/<topic>` or `Fixes #123`. `None` if nothing in it is fixed.
fn template(form: &str, topic: Action) -> Option<String> {
    const GAP: &str = "\u{1}";
    let form = span::without_placeholders(&form.replace('{', "<").replace('}', ">"), GAP);
    let form = ["...", "…", "*"]
        .iter()
        .fold(form, |form, gap| form.replace(gap, GAP));
    let form = match form.split_once('/').filter(|_| topic == Action::Branch) {
        Some((prefix, _))
            if ["type", "username", "user", "name", "initials", "author"].contains(&prefix) =>
        {
            format!("{GAP}/")
        }
        Some((prefix, _)) => format!("{prefix}/"),
        None => form,
    };
    let form = ["1234", "123", "NNNN", "NNN", "XXXX", "XXX"]
        .iter()
        .fold(form, |form, number| form.replace(number, "\u{2}"));
    // In `area: summary` both words stand for others. Only a capital or a mark is surely meant.
    let form = match form.split_once(": ") {
        Some((label, rest))
            if !rest.is_empty() && label.chars().all(|c| c.is_ascii_lowercase()) =>
        {
            format!("{GAP}: ")
        }
        Some((label, _)) => format!("{label}: "),
        None if form.starts_with('[') && !form.contains('\u{2}') && form.contains("] ") => {
            format!("[{GAP}] ")
        }
        None => form,
    };
    let fixed = form.trim_end_matches(GAP);
    let regex = pattern::escape(fixed)
        .replace(GAP, ".+")
        .replace('\u{2}', r"\d+");
    (!fixed.is_empty()).then_some(regex)
}
