//! A hookify rule's conditions as a gate line.

use crate::text::fields::{self, Field};
use crate::toolchain::Manager;

/// A pattern that starts with one of these or a package manager is about that program, so its gate
/// need not fire on the same words in a commit message or a search.
const PROGRAMS: &str = "git gh rm mv cp dd chmod chown kill pkill curl wget ssh scp rsync npx \
    pytest make docker kubectl helm terraform aws gcloud psql mysql sed grep find cat";

pub struct Condition {
    field: String,
    operator: String,
    pattern: String,
}

/// A gate with no verdict yet, and its moment in words.
pub struct Translation {
    pub gate: String,
    pub moment: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Command,
    Path,
    NewText,
    OldText,
    Transcript,
    Message,
}

pub fn conditions(header: &[Field], event: &str) -> Vec<Condition> {
    let nested: Vec<_> = header
        .iter()
        .filter(|field| field.is_nested)
        .cloned()
        .collect();
    let listed: Vec<_> = nested
        .chunk_by(|_, next| !next.starts_item)
        .filter_map(Condition::of)
        .collect();
    if !listed.is_empty() {
        return listed;
    }
    let simple = header
        .iter()
        .find(|field| field.key == "pattern" && !field.value.is_empty());
    let field = match event {
        "bash" => "command",
        "stop" => "reason",
        "prompt" => "user_prompt",
        _ => "new_text",
    };
    let condition = |pattern: &Field| Condition {
        field: field.to_owned(),
        operator: "regex_match".to_owned(),
        pattern: pattern.value.clone(),
    };
    simple.map(condition).into_iter().collect()
}

/// The error says why no gate can do the same.
pub fn translate(conditions: &[Condition]) -> Result<Translation, String> {
    let subjects = conditions
        .iter()
        .map(Condition::subject)
        .collect::<Result<Vec<_>, _>>()?;
    let action = subjects
        .first()
        .ok_or("it has no pattern, so it never fired")?
        .action();
    if subjects.iter().any(|subject| subject.action() != action) {
        return Err("its conditions are about different moments, so it never fired".to_owned());
    }
    let mut gate = vec![action.to_owned()];
    let mut details = Vec::new();
    gate.extend(
        conditions
            .iter()
            .filter(|_| action == "run")
            .find_map(Condition::program),
    );
    for (condition, subject) in conditions.iter().zip(subjects) {
        if matches!(condition.pattern.as_str(), ".*" | ".+" | ".")
            && condition.operator == "regex_match"
        {
            continue;
        }
        gate.push(condition.clause(subject)?);
        details.push(condition.in_words(subject));
    }
    let doing = match action {
        "run" => "run a command",
        "edit" => "edit a file",
        _ => "end my turn",
    };
    let moment = format!("I am about to {doing} {}", details.join(" and "));
    Ok(Translation {
        gate: gate.join(" "),
        moment: format!("{}.", moment.trim_end()),
    })
}

impl Subject {
    fn action(self) -> &'static str {
        match self {
            Self::Command => "run",
            Self::Path | Self::NewText | Self::OldText => "edit",
            Self::Transcript | Self::Message => "stop",
        }
    }
}

impl Condition {
    fn of(item: &[Field]) -> Option<Self> {
        Some(Self {
            field: fields::word(item, "field")?,
            operator: fields::word(item, "operator").unwrap_or_else(|| "regex_match".to_owned()),
            pattern: fields::value(item, "pattern")
                .unwrap_or_default()
                .to_owned(),
        })
    }

    fn subject(&self) -> Result<Subject, String> {
        Ok(match self.field.as_str() {
            "command" => Subject::Command,
            "file_path" => Subject::Path,
            "new_text" | "new_string" | "content" => Subject::NewText,
            "old_text" | "old_string" => Subject::OldText,
            "transcript" => Subject::Transcript,
            "reason" => Subject::Message,
            "user_prompt" | "prompt" => {
                return Err(
                    "it fires on your prompt, and gates fire on what the agent does".to_owned(),
                );
            }
            other => return Err(format!("no gate looks at `{other}`")),
        })
    }

    fn is_negated(&self) -> bool {
        self.operator == "not_contains"
    }

    fn program(&self) -> Option<String> {
        let pattern = self
            .pattern
            .trim_start_matches('^')
            .trim_start_matches(r"\b");
        let starts_it = |program: &&str| {
            pattern
                .strip_prefix(program)
                .is_some_and(|rest| rest.starts_with(' ') || rest.starts_with(r"\s"))
        };
        let program = PROGRAMS.split_whitespace().find(starts_it)?;
        (!self.is_negated() && !has_outer_choice(pattern)).then(|| program.to_owned())
    }

    fn clause(&self, subject: Subject) -> Result<String, String> {
        let keyword = match (subject, self.is_negated()) {
            (Subject::Command, _) if self.spans_commands() => {
                return Err(
                    "its pattern spans several commands, and a gate sees one pipeline at a time"
                        .to_owned(),
                );
            }
            (Subject::Transcript, true) => return self.until_ran(),
            (Subject::Transcript, false) => {
                return Err("no gate searches the transcript".to_owned());
            }
            (Subject::OldText, true) => {
                return Err("no gate asks what an edit does not remove".to_owned());
            }
            (Subject::OldText, false) => "removing",
            (Subject::NewText, true) => "lacking",
            (Subject::NewText, false) => "adding",
            (_, true) => "not matching",
            (_, false) => "matching",
        };
        Ok(format!("{keyword} {}", self.regex(subject)?))
    }

    /// A `&&` or `;` that is not just one way for a command to start.
    fn spans_commands(&self) -> bool {
        let outside_groups = outside_groups(&self.pattern);
        outside_groups.contains("&&") || outside_groups.contains(';')
    }

    /// Such rules list the ways to run the tests, meaning any one of them.
    fn until_ran(&self) -> Result<String, String> {
        let commands: Vec<_> = self.pattern.split('|').map(str::trim).collect();
        match commands[..] {
            [_, _, ..]
                if commands.iter().all(|command| {
                    command.contains("test") || command.contains("spec") || command.contains("jest")
                }) =>
            {
                Ok("until passed test".to_owned())
            }
            [command]
                if command.split(' ').next().is_some_and(|it| {
                    crate::text::listed(PROGRAMS, it) || Manager::run_as(it).is_some()
                }) =>
            {
                Ok(format!("until ran `{command}`"))
            }
            _ => Err("no gate searches the transcript".to_owned()),
        }
    }

    fn regex(&self, subject: Subject) -> Result<String, String> {
        let literal = regex::escape(&self.pattern).replace(r"\-", "-");
        let (body, flags) = match self.operator.as_str() {
            "regex_match" => (self.pattern.replace(r"\Z", r"\z"), "i"),
            "contains" | "not_contains" => (literal, ""),
            "equals" => (format!("^{literal}$"), ""),
            "starts_with" => (format!("^{literal}"), ""),
            "ends_with" => (format!("{literal}$"), ""),
            other => {
                return Err(format!(
                    "hookify has no operator `{other}`, so it never fired"
                ));
            }
        };
        if ["(?=", "(?!", "(?<=", "(?<!"]
            .iter()
            .any(|look| body.contains(look))
        {
            return Err("its pattern looks ahead or behind, which a gate's cannot".to_owned());
        }
        // Hookify sees a whole path, and a gate sees it from the project's root.
        let body = match body.strip_prefix('/').or_else(|| body.strip_prefix(".*/")) {
            Some(rest) if subject == Subject::Path => format!("(^|/){rest}"),
            _ => body,
        };
        let body = body
            .replace(r"\/", "/")
            .replace('/', r"\/")
            .replace("-->", "--[>]");
        Ok(format!("/{body}/{flags}"))
    }

    fn in_words(&self, subject: Subject) -> String {
        let relation = match (subject, self.is_negated()) {
            (Subject::Transcript, _) => "without having run",
            (Subject::Command, false) => "that matches",
            (Subject::Path, false) => "whose path matches",
            (Subject::Path, true) => "whose path lacks",
            (Subject::NewText, false) => "to add",
            (Subject::OldText, _) => "to remove",
            (Subject::Message, false) => "with a message that matches",
            (_, true) => "without",
        };
        format!("{relation} `{}`", self.pattern.replace('`', "'"))
    }
}

fn has_outer_choice(pattern: &str) -> bool {
    outside_groups(pattern).contains('|')
}

/// The pattern less its groups, classes and escapes.
fn outside_groups(pattern: &str) -> String {
    let (mut depth, mut outside, mut characters) = (0_usize, String::new(), pattern.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    outside
}
