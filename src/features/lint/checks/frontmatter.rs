//! Path rules that load always, or never.

use super::Subject;
use crate::agent::claude::loading::{
    FrontmatterFault, InstructionFile, ProblemKind, Role, Trigger,
};
use crate::features::lint::{Finding, Fix, rules};
use crate::text::frontmatter::Frontmatter;
use crate::text::{self, BraceAllowance, Newline, fields};

rules! {
    IGNORED_FRONTMATTER = Error("ignored-frontmatter"),
        summary: "Frontmatter that should scope a rule is ignored, so it loads at every start",
        explanation: "Claude Code reads one key, `paths`, from valid YAML at the very top of a file \
            under `.claude/rules/`. A glob that starts with `*` or `{` needs quotes in a list.";

    UNMATCHED_GLOB = Warning("unmatched-glob"),
        summary: "A glob under `paths` matches no file",
        explanation: "A rule loads when the agent touches a file that matches, so this glob never \
            loads it. Globs are read as in .gitignore, from the folder that holds `.claude`: `./`, \
            `../` and absolute paths never match, and a literal `[id]` needs backslashes.";
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let ignored = subject.loading.editable().filter_map(ignored);
    ignored
        .chain(
            subject
                .project_files()
                .flat_map(|file| unmatched(subject, file)),
        )
        .collect()
}

fn ignored(file: &InstructionFile) -> Option<Finding> {
    let problem = file.frontmatter_problem()?;
    let line = problem.line;
    match problem.kind {
        ProblemKind::Frontmatter(fault) => Some(of_fault(file, line, &fault)),
        ProblemKind::PathsIgnored => {
            let finding =
                IGNORED_FRONTMATTER.at(&file.path, line, "`paths` means nothing in this file");
            Some(finding.help("it scopes only a file under .claude/rules/"))
        }
        _ => None,
    }
}

fn of_fault(file: &InstructionFile, line: usize, fault: &FrontmatterFault) -> Finding {
    let at = |cause: &str| {
        IGNORED_FRONTMATTER.at(
            &file.path,
            line,
            format!("{cause}, so this rule loads at every start"),
        )
    };
    match fault {
        FrontmatterFault::Invalid(cause) => at("the frontmatter is not valid YAML").help(cause),
        FrontmatterFault::UnquotedGlob(glob) => at("a glob in the list has no quotes")
            .pointing_at(glob)
            .fix(Fix::Text(quote_globs)),
        FrontmatterFault::WrongKey(key) => {
            let rename = Fix::Replace {
                old: format!("\n{key}:"),
                new: "\npaths:".to_owned(),
            };
            // Cursor's `alwaysApply: true` overrides the globs, so the author may want it always.
            let (header, _) = fields::frontmatter(&file.text);
            let is_meant_always = fields::word(&header, "alwaysapply").as_deref() == Some("true");
            let finding = at(&format!("Claude Code ignores `{key}`"))
                .pointing_at(key)
                .help("the key is `paths`");
            finding.fix((!is_meant_always).then_some(rename))
        }
        FrontmatterFault::NoGlobs => at("`paths` holds no glob"),
        FrontmatterFault::NotFirst => {
            at("the frontmatter is not at the very top").fix(Fix::Text(move_to_top))
        }
        FrontmatterFault::LoneCr => at("the frontmatter's lines end in a lone CR")
            .help("save the file with LF or CRLF line endings")
            .fix(Fix::Text(|text| quote_globs(&Newline::Lf.apply(text)))),
        FrontmatterFault::Unclosed => at("the frontmatter has no closing `---`"),
        FrontmatterFault::EndsEarly => {
            at("a `---` inside a value ends the frontmatter").pointing_at("---")
        }
    }
}

fn quote_globs(text: &str) -> String {
    let Some(Frontmatter { header, .. }) = Frontmatter::of(text) else {
        return text.to_owned();
    };
    let quote = |line: &str| {
        let item = line
            .trim()
            .strip_prefix("- ")
            .and_then(|item| item.split(" #").next())
            .map(str::trim);
        match item.filter(|item| item.starts_with(['*', '{'])) {
            Some(glob) => line.replacen(glob, &format!("\"{}\"", glob.replace('\\', r"\\")), 1),
            None => line.to_owned(),
        }
    };
    let quoted: String = header
        .text
        .split_inclusive(['\n', '\r'])
        .map(quote)
        .collect();
    [&text[..header.start], &quoted, &text[header.span().end..]].concat()
}

fn move_to_top(text: &str) -> String {
    let text = text::without_lone_cr(text);
    let Some(Frontmatter {
        above,
        header,
        body,
    }) = Frontmatter::anywhere(&text)
    else {
        return text.into_owned();
    };
    let rule = format!("---{}", Newline::of(&text).as_str());
    quote_globs(&[&rule, header.text, &rule, above.trim_start(), body.text].concat())
}

fn unmatched(subject: &Subject, file: &InstructionFile) -> Vec<Finding> {
    let Some(trigger) = file
        .trigger
        .as_ref()
        .filter(|_| file.role != Role::ClaudeMd)
    else {
        return Vec::new();
    };
    let line_of = |glob: &str| (file.text.find(glob)).map_or(1, |at| text::line_at(&file.text, at));
    if let Some(glob) = trigger.first_over_limit() {
        let limit = BraceAllowance::BYTES >> 10;
        let message =
            format!("braces may expand to {limit} KiB at most, and the rest match no file");
        return vec![
            UNMATCHED_GLOB
                .at(&file.path, line_of(glob), message)
                .pointing_at(glob),
        ];
    }
    let matches_a_file = |glob: &str| {
        let alone = Trigger::new(trigger.base(), vec![glob.to_owned()]);
        subject.loading.tree().any(|path| alone.matches(path))
    };
    let names_ignored_files = |glob: &str| {
        let sample = glob
            .trim_start_matches('/')
            .replace("**", "x")
            .replace('*', "x");
        subject.is_ignored(&trigger.base().join(sample))
    };
    let finding = |glob: &String| {
        let finding = UNMATCHED_GLOB
            .at(
                &file.path,
                line_of(glob),
                format!("`{glob}` matches no file"),
            )
            .pointing_at(glob);
        let escaped = glob.replace('[', r"\[").replace(']', r"\]");
        match glob.strip_prefix("./") {
            Some(bare) if matches_a_file(bare) => {
                // The slash keeps it anchored, and YAML needs no quotes round it as it would round `*`.
                finding
                    .help("Claude Code never matches `./`")
                    .fix(Fix::Replace {
                        old: glob.clone(),
                        new: format!("/{bare}"),
                    })
            }
            _ if escaped != *glob && matches_a_file(&escaped) => {
                finding.help(format!("brackets make a class: write '{escaped}'"))
            }
            _ => finding,
        }
    };
    let globs = trigger.globs().iter().filter(|glob| !glob.starts_with('!'));
    globs
        .filter(|glob| !matches_a_file(glob) && !names_ignored_files(glob))
        .map(finding)
        .collect()
}
