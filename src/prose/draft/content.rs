//! Text that is not to be put in files: "no `console.log` under `src/`".

use super::Context;
use super::files::Files;
use super::pattern::{self, Pattern};
use super::shape::Shape;
use super::span::Span;
use super::tables::{LIBRARIES, SUBCOMMANDS};
use super::token::{Code, Literals, Phrase, Token};
use super::verb_phrase::{EXCEPTIONS, MEANS, PLACES, Verb, VerbPhrase, WHOLE_PURPOSES};
use crate::gate::{Action, FileAction};
use crate::text::listed;

/// Prose has to be free to name what code may not use.
pub const PROSE: [&str; 1] = ["*.{md,mdx,rst,txt}"];
/// In these files a `#` starts a comment, where what is banned does no harm.
const HASH_COMMENTED: [&str; 4] = ["Dockerfile", "Makefile", "*.mk", ".github/workflows"];
/// Only at the top: further down it is a generator's own source, or prose about one.
const GENERATED_BANNER: &str = r"^(.*\n){0,4}.*(@generated|DO NOT EDIT)";
/// Code that is banned in order "to" do one of these has no other use.
const ONLY_USES: &str = "silence|suppress|satisfy|hide|skip|bypass|disable|ignore|debug|log|print|\
    wait|get|make|work around";
/// Words that may stand beside the banned text without narrowing it.
pub const DESCRIPTIONS: &str = "_|a|an|the|any|new|or|and|nor|other|of|more|direct|deprecated|legacy|old|\
    global|native|built-in|builtin|stray|leftover|debug|debugging|force|forced|force-try|force-unwrap+|force-cast+|wildcard|star|non-null|blanket|catch-all|type+|call+|\
    statement+|keyword+|function+|method+|macro+|trigger+|class+|comment+|directive+|annotation+|\
    attribute+|decorator+|operator+|block+|clause+|character+|symbol+|import+|module+|package+|\
    library+|crate+|cast+|assertion+|tag+|element+|api+|helper+|hook+|syntax|usage|declaration+|\
    line+|property+|prop+|pragma+|suppression+|header+|marker+|query+|check+|pattern+|handler+|etc";

pub fn shape(deed: &VerbPhrase, context: &Context) -> Option<Shape> {
    let is_direct = deed.verbs.is_empty()
        || deed.does(&[
            Verb::Use,
            Verb::Add,
            Verb::Import,
            Verb::Commit,
            Verb::Read,
            Verb::Create,
        ]);
    let (named, _) = pattern::named(&deed.object);
    let mut places = deed.after(PLACES);
    let text = if is_direct && (!named.is_empty() || !deed.object.literals().is_empty()) {
        deed.has_only(&[PLACES, EXCEPTIONS, "for"])
            .then(|| deed.object.clone())?
    } else if deed.does(&[Verb::Import]) && deed.object.is_only("anything|code|modules") {
        places = deed.after("in|inside|within|under|into");
        deed.after("from")
    } else if deed.does(&[Verb::ByMeans]) && deed.object.literals().is_empty() {
        let means = deed.after(MEANS);
        if means.is_empty() && places.spans(Span::Code).len() == 1 {
            std::mem::take(&mut places)
        } else {
            means
        }
    } else {
        return None;
    };
    let purpose = deed.after("for");
    let has_alternative = context.is_substitution
        || !context.recommended.is_empty()
        || purpose.opens("debugging|logging|output");
    let is_whole = has_alternative && purpose.is_only(WHOLE_PURPOSES) || purpose.has("new code");
    // "Before committing `make lint`" is about running the command.
    let names_command = context.is_moment && !text.spans(Span::Command).is_empty();
    let has_other_uses = !deed.purpose.is_empty() && !deed.purpose.opens(ONLY_USES);
    if !(purpose.is_empty() || is_whole) || names_command || has_other_uses {
        return None;
    }
    let mut files = Files::of(&places)?.within(&context.files);
    if files.is_any() && deed.object.has("them|it") {
        files = context.antecedent.clone();
    }
    if !files.is_placed() {
        files = files.within(&context.language);
    }
    if places.has("component+") && !files.is_placed() {
        return None;
    }
    let mut patterns = patterns(&text, deed, files.is_placed())?;
    for pattern in &mut patterns {
        pattern.spare(&context.recommended);
    }
    if !files.is_placed()
        && patterns
            .iter()
            .all(|pattern| !pattern.extensions.is_empty())
    {
        files = patterns.iter().fold(files, |files, pattern| {
            files.with_extensions(pattern.extensions)
        });
    }
    let globs = files.globs();
    let mut exceptions = [deed.exceptions()?, files.exceptions()].concat();
    if globs.is_empty()
        && (!text.literals().is_empty() || places.has("code") || text.has("import+"))
    {
        exceptions.extend(PROSE.map(str::to_owned));
    }
    let mut regexes: Vec<String> = patterns.into_iter().map(|pattern| pattern.regex).collect();
    let is_hash_commented = |glob: &String| HASH_COMMENTED.iter().any(|it| glob.contains(it));
    let may_be_comment = text.literals().is_empty()
        || text.has("comment+")
        || regexes
            .iter()
            .any(|it| it.contains(['#', '^']) || it.contains("TODO"));
    if !globs.is_empty() && globs.iter().all(is_hash_commented) && !may_be_comment {
        regexes = vec![format!(r"(?m:^[^#\n]*{})", pattern::either(&regexes))];
    }
    Some(
        Shape::of(Action::File(FileAction::Edit), globs)
            .and("except", &exceptions)
            .and_text("adding", &regexes.join("|"), ""),
    )
}

/// Text that protects a file or must stay in it: "edit files marked `DO NOT EDIT`", "remove `x`".
pub fn protected(deed: &VerbPhrase, context: &Context) -> Option<Shape> {
    let all = [deed.object.clone(), deed.after("with|that|which")].concat();
    if deed.verbs == [Verb::Delete]
        && deed.has_only(&[PLACES])
        && pattern::named(&deed.object)
            .1
            .less("existing")
            .is_only(DESCRIPTIONS)
    {
        let files = Files::of(&deed.after(PLACES))?.within(&context.files);
        let regexes: Vec<String> =
            patterns(&deed.object.less("existing"), deed, files.is_placed())?
                .into_iter()
                .map(|pattern| pattern.regex)
                .collect();
        return Some(
            Shape::of(Action::File(FileAction::Edit), files.globs()).and_text(
                "removing",
                &regexes.join("|"),
                "",
            ),
        );
    }
    let marker = match all.literals().as_slice() {
        [] if all.has("generated|auto-generated")
            && deed.phrases.is_empty()
            && all.is_only("any|the|generated|auto-generated|file+|code") =>
        {
            GENERATED_BANNER.to_owned()
        }
        [marker]
            if all.has("file+")
                && all.has("header|marked|banner|marker|contain+|start+|begin+|carry+") =>
        {
            let parts = marker.split("...").flat_map(|part| part.split('…'));
            parts
                .filter_map(pattern::literal)
                .reduce(|all, part| format!("{all}.*{part}"))?
        }
        _ => return None,
    };
    deed.does(&[Verb::Edit])
        .then(|| Shape::any(Action::File(FileAction::Change)).and_text("containing", &marker, ""))
}

fn patterns(text: &[Token], deed: &VerbPhrase, is_placed: bool) -> Option<Vec<Pattern>> {
    let (named, rest) = pattern::named(text);
    let literals: Vec<&Token> = text.iter().filter(|token| token.is_literal()).collect();
    let language_free: Vec<Token> = rest
        .iter()
        .filter(|word| Files::language_of(std::slice::from_ref(word)).is_any())
        .cloned()
        .collect();
    if !language_free.is_only(DESCRIPTIONS) {
        return None;
    }
    if literals.is_empty() {
        return (!named.is_empty()).then_some(named);
    }
    let is_module =
        deed.does(&[Verb::Import]) || text.has("_ library|_ package|_ module|_ crate|_ imports");
    let of_literal = |token: &&Token| match token.span() {
        Some(Span::Flag | Span::Tool) => None,
        _ if is_script_name(&token.text) => None,
        _ if (is_module || listed(LIBRARIES, &token.text))
            && !token.text.contains([' ', '(', '*'])
            && !token.text.starts_with(char::is_uppercase) =>
        {
            Some(Pattern {
                regex: pattern::import(&token.text),
                extensions: "",
            })
        }
        Some(Span::Path) => None,
        _ if deed.does(&[Verb::Read]) && !token.text.contains(['.', '(']) => None,
        None if !is_placed => None,
        _ => pattern::code(&token.text, is_placed),
    };
    literals.iter().map(of_literal).collect()
}

/// A package script such as `build:web`, which `node:fs` is not.
fn is_script_name(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(group, _)| listed(SUBCOMMANDS, group) || group == "db")
}

/// "Every new `.go` file must carry an `SPDX` line", "start each script with `set -eu`".
pub fn required(subject: &[Token], deed: &[Token], context: &Context) -> Option<Shape> {
    const HOLDS: &str = "start+|begin+|open+|carry+|contain|include+|have|declare+|set|use|add|put";
    let rest = deed
        .after(HOLDS)
        .or_else(|| deed.opens("a|an|the|_").then_some(deed))?;
    let (files, text) = if !subject.is_empty() {
        (subject, rest)
    } else if deed.opens("start|begin") {
        rest.around("with")?
    } else {
        let (text, files) = rest.around("to|in|at the top of")?;
        files.has("every|all|each|new").then_some((files, text))?
    };
    let is_about_files =
        files.has("every _|each _|file+|script+|module+|migration+|component+|header+|dockerfile+");
    let files = Files::of(files)
        .or_else(|| Files::of(&files.less("header+")))?
        .within(&context.files);
    let regex = match text.literals().as_slice() {
        [literal] => pattern::literal(literal)?,
        [] if text.has("spdx") => "SPDX-License-Identifier".to_owned(),
        [] if text.has("copyright") => "(?i)copyright".to_owned(),
        _ => return None,
    };
    let is_narrowed = text.has("for|instead|rather|not") || !text.spans(Span::Path).is_empty();
    (is_about_files && files.is_placed() && !is_narrowed).then(|| {
        Shape::of(Action::File(FileAction::Create), files.globs()).and_text("lacking", &regex, "")
    })
}

/// "ASCII only in `.cpp` files", "source files must be ASCII".
pub fn ascii_only(clause: &[Token], context: &Context) -> Option<Shape> {
    const ASCII: &str = "ascii only|ascii-only|only ascii|be ascii|be plain ascii|be pure ascii|to ascii|use ascii|use plain ascii";
    let rest = clause.has(ASCII).then(|| {
        clause
            .less(ASCII)
            .less("only|use|must|should|keep|stick|be|character+|always|comments")
    })?;
    let files = Files::of(&rest)?.within(&context.files);
    Some(
        Shape::of(Action::File(FileAction::Edit), files.globs()).and_text(
            "adding",
            r"[^\x00-\x7F]",
            "",
        ),
    )
}
