//! Takes the settings one by one, so that a bad value costs only itself.

use std::path::Path;

use yaml_serde::Value;

use super::ConfigProblemKind::{Invalid, UnknownKey};
use super::{Config, ConfigProblem, ConfigProblemKind, Receipts, Strictness};
use crate::text::{self, Newline};
use crate::world::{DeclaredTool, ToolRole};

#[derive(Default)]
pub(super) struct Reader {
    pub config: Config,
    pub problems: Vec<ConfigProblem>,
    /// The verdicts that an earlier file has set.
    set_verdicts: Vec<&'static str>,
}

/// Stores a value, or says what was expected in its place.
type Setter = fn(&mut Reader, &Value) -> Result<(), &'static str>;

/// The setter that reads a value with a function, and puts it in a field of the config.
macro_rules! set {
    ($($field:ident).+ = $read:ident) => {
        |r, v| $read(v).map(|it| r.config.$($field).+ = it.into())
    };
    ($($field:ident).+ += $read:ident) => {
        |r, v| $read(v).map(|more| r.config.$($field).+.extend(more))
    };
}

const SETTINGS: &[(&str, Setter)] = &[
    ("budgets.system", set!(budgets.system = number)),
    ("budgets.project", set!(budgets.project = number)),
    ("budgets.path", set!(budgets.path = number)),
    ("budgets.session", set!(budgets.session = number)),
    ("budgets.lines", set!(budgets.lines = number)),
    ("completion_gate", |r, v| {
        r.verdict("completion_gate", v, |c| &mut c.completion_gate)
    }),
    ("drift", |r, v| r.verdict("drift", v, |c| &mut c.drift)),
    ("receipt", set!(receipt = receipts)),
    ("checks.test", |r, v| r.check("test", v)),
    ("checks.build", |r, v| r.check("build", v)),
    ("checks.lint", |r, v| r.check("lint", v)),
    ("checks.typecheck", |r, v| r.check("typecheck", v)),
    ("wrappers", set!(wrappers += texts)),
    ("tools", |r, v| {
        let tools = v.as_mapping().ok_or(TOOLS)?.iter();
        let tools: Vec<_> = tools.map(|(name, fields)| tool(name, fields)).collect();
        r.config.tools.extend(tools.iter().flatten().cloned());
        tools.iter().all(Option::is_some).then_some(()).ok_or(TOOLS)
    }),
    ("lint.ignore", set!(lint_ignore += texts)),
    ("briefing.candidates", set!(briefing.candidates = switch)),
    ("briefing.recall", set!(briefing.recall = switch)),
    ("profile.name", set!(profile.name = scalar)),
    ("profile.description", set!(profile.description = scalar)),
    ("profile.stack", set!(profile.stack = texts)),
];

const TOOLS: &str = "lines such as `mcp__SERVER__TOOL: {writes: FIELD}`, each with one of `reads`, \
    `writes`, `edits`, `deletes`, `runs` and `sql`, and perhaps `text` and `in`";

/// Finding the line of each takes a pass over the file.
const MOST_UNKNOWN_KEYS: usize = 20;

impl Reader {
    pub fn read(&mut self, file: &Path, text: &str) {
        // YAML forbids tabs in indentation, and editors put them there.
        let text = Newline::Lf
            .apply(text)
            .replace('\t', "  ")
            .replace('\u{a0}', " ");
        if let Some(excess) = text::yaml_excess(&text) {
            return self.complain(Invalid, file, 1, excess);
        }
        match yaml_serde::from_str::<Value>(&text) {
            Ok(value) => self.take(file, &text, "", &value),
            Err(error) => {
                let line = error.location().map_or(1, |place| place.line());
                let message = format!("it is not valid YAML: {error}");
                self.complain(Invalid, file, line, message);
            }
        }
    }

    fn take(&mut self, file: &Path, text: &str, key: &str, value: &Value) {
        let prefix = if key.is_empty() {
            String::new()
        } else {
            format!("{key}.")
        };
        let is_group = SETTINGS.iter().any(|(name, _)| name.starts_with(&prefix));
        let setter = SETTINGS
            .iter()
            .find(|(name, _)| *name == key)
            .map(|(_, setter)| setter);
        let outcome = match (setter, value) {
            (None, _) if !is_group && self.problems.len() >= MOST_UNKNOWN_KEYS => return,
            (None, _) if !is_group => {
                let names = SETTINGS
                    .iter()
                    .flat_map(|(name, _)| name.split('.').take(1).chain([*name]));
                let message = format!("`{key}` is no setting{}", text::hint(key, names, "`"));
                return self.complain(UnknownKey, file, line_of(text, key), message);
            }
            (_, Value::Null) => Ok(()),
            (Some(setter), _) => setter(self, value),
            (None, Value::Mapping(entries)) => {
                for (name, value) in entries {
                    let name = plain_key(&scalar(name).unwrap_or_else(|_| "?".to_owned()));
                    self.take(file, text, &format!("{prefix}{name}"), value);
                }
                Ok(())
            }
            (None, _) => Err("a set of `key: value` lines"),
        };
        if let Err(expected) = outcome {
            let subject = if key.is_empty() {
                "the file".to_owned()
            } else {
                format!("`{key}`")
            };
            let message = format!("{subject} must be {expected}");
            self.complain(Invalid, file, line_of(text, key), message);
        }
    }

    fn verdict(
        &mut self,
        key: &'static str,
        value: &Value,
        field: fn(&mut Config) -> &mut Strictness,
    ) -> Result<(), &'static str> {
        let wanted = match scalar(value).unwrap_or_default().to_lowercase().as_str() {
            "deny" => Strictness::Deny,
            "warn" => Strictness::Warn,
            "off" | "false" => Strictness::Off,
            _ => return Err("`deny`, `warn` or `off`"),
        };
        let current = field(&mut self.config);
        *current = if self.set_verdicts.contains(&key) {
            wanted.max(*current)
        } else {
            wanted
        };
        self.set_verdicts.push(key);
        Ok(())
    }

    fn check(&mut self, kind: &str, value: &Value) -> Result<(), &'static str> {
        self.config.checks.insert(kind.to_owned(), texts(value)?);
        Ok(())
    }

    pub fn complain(&mut self, kind: ConfigProblemKind, file: &Path, line: usize, message: String) {
        self.problems.push(ConfigProblem {
            kind,
            file: file.to_owned(),
            line,
            message,
        });
    }
}

fn tool(name: &Value, fields: &Value) -> Option<DeclaredTool> {
    let name = scalar(name).ok().filter(|it| it.starts_with("mcp__"))?;
    let (mut main, mut text, mut folder) = (None, None, None);
    for (key, field) in fields.as_mapping()? {
        let field = scalar(field).ok()?;
        let role = match plain_key(&scalar(key).ok()?).as_str() {
            "reads" => ToolRole::Reads,
            "writes" => ToolRole::Writes,
            "edits" => ToolRole::Edits,
            "deletes" => ToolRole::Deletes,
            "runs" => ToolRole::Runs,
            "sql" => ToolRole::Sql,
            "text" => {
                text = Some(field);
                continue;
            }
            "in" => {
                folder = Some(field);
                continue;
            }
            _ => return None,
        };
        main.replace((role, field)).is_none().then_some(())?;
    }
    let (role, field) = main?;
    Some(DeclaredTool {
        name,
        role,
        field,
        text,
        folder,
    })
}

fn plain_key(key: &str) -> String {
    key.to_lowercase().replace(['-', ' '], "_")
}

/// The line of a dotted key, found by its parts in turn: the YAML reader keeps no positions.
fn line_of(text: &str, key: &str) -> usize {
    let lines: Vec<_> = text
        .lines()
        .map(|line| plain_key(line.split('#').next().unwrap_or(line)))
        .collect();
    let find = |from: usize, part: &str| {
        from + lines[from..]
            .iter()
            .position(|line| line.contains(&format!("{part}:")))
            .unwrap_or(0)
    };
    key.split('.').fold(0, find) + 1
}

fn scalar(value: &Value) -> Result<String, &'static str> {
    match value {
        Value::String(text) => Ok(text.trim().trim_matches(['“', '”', '‘', '’']).to_owned()),
        Value::Number(number) => Ok(number.to_string()),
        Value::Bool(on) => Ok(on.to_string()),
        _ => Err("text"),
    }
}

fn number(value: &Value) -> Result<usize, &'static str> {
    scalar(value)
        .ok()
        .and_then(|text| text.parse().ok())
        .ok_or("a whole number")
}

fn switch(value: &Value) -> Result<bool, &'static str> {
    match scalar(value).unwrap_or_default().to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err("`true` or `false`"),
    }
}

fn receipts(value: &Value) -> Result<Receipts, &'static str> {
    match scalar(value).unwrap_or_default().to_lowercase().as_str() {
        "changed" => Ok(Receipts::Changed),
        "problems" => Ok(Receipts::Problems),
        "off" | "false" => Ok(Receipts::Off),
        _ => Err("`changed`, `problems` or `off`"),
    }
}

/// A list, or one item in place of it.
fn texts(value: &Value) -> Result<Vec<String>, &'static str> {
    let items = value
        .as_sequence()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    items
        .iter()
        .map(scalar)
        .collect::<Result<_, _>>()
        .map_err(|_| "a list of text")
}

#[cfg(test)]
mod tests {
    use super::super::FILE_NAME;
    use super::*;

    fn read(files: &[&str]) -> Reader {
        let mut reader = Reader::default();
        for text in files {
            reader.read(Path::new(FILE_NAME), text);
        }
        reader
    }

    #[test]
    fn a_project_overrides_the_user_but_loosens_no_verdict_that_the_user_set() {
        let user = "completion_gate: deny\nbudgets: {project: 4, path: 2}";
        let config = read(&[
            user,
            "completion_gate: off\ndrift: off\nbudgets: {project: 20}",
        ])
        .config;
        assert_eq!(
            (config.completion_gate, config.drift),
            (Strictness::Deny, Strictness::Off)
        );
        assert_eq!((config.budgets.project, config.budgets.path), (20, 2));
    }

    #[test]
    fn a_bad_setting_is_named_with_its_line_and_costs_only_itself() {
        let reader = read(&["budgets:\n  system: many\n  projet: 3\n  path: 1\n"]);
        let problems: Vec<_> = reader
            .problems
            .iter()
            .map(|p| (p.line, p.message.as_str()))
            .collect();
        assert_eq!(
            problems,
            [
                (2, "`budgets.system` must be a whole number"),
                (
                    3,
                    "`budgets.projet` is no setting; did you mean `budgets.project`?"
                ),
            ]
        );
        assert_eq!(reader.config.budgets.path, 1);
    }

    #[test]
    fn case_tabs_and_quotes_do_not_matter() {
        let reader = read(&[
            "Completion-Gate: Warn\r\nbriefing:\r\n\trecall: yes\r\nbudgets: {lines: \"90\"}",
        ]);
        assert_eq!(reader.problems, []);
        let config = reader.config;
        assert_eq!(
            (
                config.completion_gate,
                config.briefing.recall,
                config.budgets.lines
            ),
            (Strictness::Warn, true, 90)
        );
    }
}
