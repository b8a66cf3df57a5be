//! Evaluates PowerShell's expressions, as far as they name paths or make text.

use regex::{NoExpand, RegexBuilder};

use crate::shell::place::LONGEST_TEXT;
use crate::shell::powershell::syntax::{Argument, Expression};
use crate::shell::walk::{Context, DEEPEST, Walker};
use crate::shell::word::Certainty;
use crate::shell::{Dialect, Word};
use crate::text::listed;
use crate::world::{Slashed, logged};

/// Variables that stand for a folder: the POSIX shell's name for it, and a path from there.
const FOLDERS: &[(&str, &str, &str)] = &[
    ("$home $env:home $env:userprofile", "HOME", ""),
    ("$env:appdata", "HOME", "/AppData/Roaming"),
    ("$env:localappdata", "HOME", "/AppData/Local"),
    ("$env:temp $env:tmp $env:tmpdir", "TMPDIR", ""),
    ("$pwd $env:cd", "PWD", ""),
];
/// Members that give a path back, in one spelling or another.
const SAME_PATH: &str = ".fullname .path .pspath .providerpath .source .tostring()";
/// Beside a variable is kept that it is an array, or the keys that it has as a table.
const ARRAY: &str = "[]";
const KEYS: &str = "{}";
const MOST_KEYS: usize = 32;

/// The name under which a variable is kept. One of the environment has no `$`, as in any shell.
fn key(name: &str) -> String {
    match name.split_once(':') {
        Some((drive, name)) if drive.eq_ignore_ascii_case("$env") => name.to_owned(),
        Some((_scope, name)) => format!("${}", name.to_lowercase()),
        None if name.eq_ignore_ascii_case("$PSItem") => "$_".to_owned(),
        None => name.to_lowercase(),
    }
}

impl Walker<'_> {
    pub(super) fn assign_value(&mut self, name: &str, value: &Expression, context: &Context) {
        if let Expression::Table(entries) = value {
            for (entry, value) in entries {
                let values = self.evaluate(value, context);
                self.set_variable(&format!("{name}.{entry}"), values);
            }
            self.set_variable(name, vec![Word::unknown(name)]);
            let keys = entries.iter().take(MOST_KEYS).map(|it| Word::new(&*it.0));
            return self.state.assign(&(key(name) + KEYS), keys.collect());
        }
        let (is_array, values) = (self.is_array(value), self.evaluate(value, context));
        self.set_variable(name, values);
        if is_array {
            self.state.assign(&(key(name) + ARRAY), Vec::new());
        }
    }

    /// Whether `+` adds an item to it, and not text.
    fn is_array(&self, value: &Expression) -> bool {
        match value {
            Expression::List(_) => true,
            Expression::Variable(name) => self.state.variable(&(key(name) + ARRAY)).is_some(),
            Expression::Applied(first, steps) => {
                steps.iter().all(|it| it.0 == "+") && self.is_array(first)
            }
            _ => false,
        }
    }

    /// Arguments with each `@name` made into the parameters or the values that it holds.
    pub(super) fn spread(&self, arguments: &[Argument]) -> Vec<Argument> {
        let spread = |argument: &Argument| match argument {
            Argument::Value(Expression::Variable(name)) if name.starts_with('@') => {
                let name = name.replacen('@', "$", 1);
                let named = |entry: &Word| {
                    let value = Expression::Variable(format!("{name}.{}", entry.text()));
                    Argument::Parameter(entry.text().to_owned(), Some(value))
                };
                match self.state.variable(&(key(&name) + KEYS)) {
                    Some(keys) => keys.iter().map(named).collect(),
                    None => vec![Argument::Value(Expression::Variable(name))],
                }
            }
            _ => vec![argument.clone()],
        };
        arguments.iter().flat_map(spread).collect()
    }

    pub(super) fn set_variable(&mut self, name: &str, values: Vec<Word>) {
        let key = key(name);
        for shape in [ARRAY, KEYS] {
            self.state.forget(&format!("{key}{shape}"));
        }
        let is_exported = !key.starts_with('$');
        if key == "$null" || (is_exported && values.iter().all(|it| it.text().is_empty())) {
            return self.state.forget(&key);
        }
        self.state.assign(&key, values);
        if is_exported {
            self.state.export(&key);
        }
    }

    fn value_of(&self, name: &str) -> Option<Vec<Word>> {
        let (key, lower) = (key(name), name.to_lowercase());
        let arguments = self.state.arguments.as_deref();
        let text = match key.as_str() {
            "$null" => return Some(Vec::new()),
            "$args" => return self.variable("@"),
            "$true" => "True".to_owned(),
            "$false" => "False".to_owned(),
            "$lastexitcode" => return Some(vec![Word::unknown("$LASTEXITCODE")]),
            "$pid" => return Some(vec![Word::with(name, Certainty::Vague)]),
            "$psscriptroot" => {
                let script = arguments?
                    .first()
                    .filter(|it| Dialect::of_script(it.text()) == Dialect::PowerShell)?;
                self.place().path(script)?.parent()?.slashed().into_owned()
            }
            _ if let Some(values) = self.variable(&key) => return Some(values),
            _ => {
                let (_, base, rest) = FOLDERS.iter().find(|row| listed(row.0, &lower))?;
                format!("{}{rest}", self.variable(base)?.first()?.known()?)
            }
        };
        Some(vec![Word::new(text)])
    }

    /// A word with `~` at its start made the home folder.
    pub(super) fn at_home(&self, word: Word) -> Word {
        let rest = word.text().strip_prefix('~');
        let rest = rest.filter(|it| it.is_empty() || it.starts_with(['/', '\\']));
        match rest.and_then(|rest| Some((self.variable("HOME")?.pop()?, word.part(rest)))) {
            Some((home, rest)) => Word::join([&home, &rest], ""),
            None => word,
        }
    }

    /// A value that is sure to be a path.
    pub(super) fn path_of(&self, value: &Word) -> Word {
        // A backslash parts folders in PowerShell on every system.
        let path = logged(value.text()).slashed().replace('\\', "/");
        self.at_home(value.part(&path))
    }

    /// What a redirect writes to.
    pub(in crate::shell::walk) fn file(&mut self, file: &Expression, context: &Context) -> Word {
        match self.evaluate(file, context).pop() {
            Some(file) if !file.text().eq_ignore_ascii_case("nul") => self.path_of(&file),
            _ => Word::new("/dev/null"),
        }
    }

    pub(super) fn evaluate(&mut self, expression: &Expression, context: &Context) -> Vec<Word> {
        let unread = || vec![Word::unknown("$UNREAD")];
        if self.depth >= DEEPEST || self.bytes_left == 0 {
            self.script.over_limit = true;
            return unread();
        }
        self.depth += 1;
        let values = self.values_of(expression, context);
        self.depth -= 1;
        let size: usize = values.iter().map(|value| value.text().len() + 1).sum();
        if self.afford(size + 1) {
            values
        } else {
            unread()
        }
    }

    fn each_value(&mut self, expressions: &[Expression], context: &Context) -> Vec<Word> {
        let values = expressions.iter().flat_map(|it| self.evaluate(it, context));
        values.collect()
    }

    fn values_of(&mut self, expression: &Expression, context: &Context) -> Vec<Word> {
        let unknown = |written: &str| vec![Word::unknown(written)];
        match expression {
            Expression::Text(text) | Expression::Block(_, text) => vec![Word::new(text.as_str())],
            Expression::Variable(name) => self.value_of(name).unwrap_or_else(|| unknown(name)),
            Expression::List(items) => self.each_value(items, context),
            Expression::Joined(parts) => {
                let part = |part| Word::join(&self.evaluate(part, context), " ");
                let mut parts: Vec<Word> = parts.iter().map(part).collect();
                parts.retain(|part| !part.text().is_empty());
                vec![Word::join(&parts, "")]
            }
            Expression::Output(node, written) => {
                if let Some(value) = Expression::of(node) {
                    return self.evaluate(value, context);
                }
                let printed = self.captured(node, context);
                let value = |word: Word| match word.text().strip_suffix('\n') {
                    _ if word.text() == "$INPUT" => Word::unknown(written.as_str()),
                    Some(line) => word.part(line),
                    None => word,
                };
                let words = self.place().words_of(&printed);
                words.into_iter().map(value).collect()
            }
            Expression::Applied(first, steps) => {
                let (is_array, mut values) =
                    (self.is_array(expression), self.evaluate(first, context));
                for (name, operands) in steps {
                    let operands = self.each_value(operands, context);
                    if is_array {
                        values.extend(operands);
                        continue;
                    }
                    let size = values.iter().map(|it| it.text().len() + 1).sum();
                    let next = self.afford(size).then(|| applied(&values, name, &operands));
                    values = next.flatten().unwrap_or_else(|| unknown("$VALUE"));
                }
                values
            }
            Expression::Not(inner) => {
                self.unheeded(|it| it.evaluate(inner, context));
                unknown("$VALUE")
            }
            Expression::Table(entries) => {
                for (_, value) in entries {
                    self.evaluate(value, context);
                }
                unknown("$VALUE")
            }
            Expression::Opaque(inner) => {
                self.each_value(inner, context);
                unknown("$VALUE")
            }
        }
    }
}

/// What an operator or a member makes of some values, if that is known.
pub(super) fn applied(values: &[Word], name: &str, operands: &[Word]) -> Option<Vec<Word>> {
    let each = |change: &dyn Fn(&str) -> Option<String>| {
        let changed = values.iter().map(|it| change(it.known()?).map(Word::new));
        changed.collect()
    };
    let is_listed = |it: &Word| matches!(it.certainty(), Certainty::Selected(_));
    match (name, values, operands) {
        (_, _, []) if listed(SAME_PATH, name) => Some(values.to_vec()),
        (".name", ..) if values.iter().all(is_listed) => Some(values.to_vec()),
        (".trim()", _, []) => each(&|text| Some(text.trim().to_owned())),
        ("+", [left], [right]) if left.text().parse::<f64>().is_err() => {
            Some(vec![Word::join([left, right], "")])
        }
        ("-join", _, [between]) if values.iter().all(|it| !it.text().contains('\n')) => {
            Some(vec![Word::join(values, between.known()?)])
        }
        (".replace()" | "-replace" | "-creplace", _, [old, new]) => {
            let (old, new) = (old.known()?, new.known()?);
            // Anchors and spaces mean one thing for a file's lines, and another for its whole text.
            let pattern = match name {
                ".replace()" => regex::escape(old),
                _ if old.contains(['^', '$']) || old.contains(r"\s") || new.contains('$') => {
                    return None;
                }
                _ => old.to_owned(),
            };
            let mut regex = RegexBuilder::new(&pattern);
            regex
                .case_insensitive(name == "-replace")
                .size_limit(1 << 18);
            let regex = regex.build().ok()?;
            each(&|text| {
                let added = regex.find_iter(text).count().checked_mul(new.len())?;
                (added <= LONGEST_TEXT / values.len())
                    .then(|| regex.replace_all(text, NoExpand(new)).into_owned())
            })
        }
        _ => None,
    }
}
