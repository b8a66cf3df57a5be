//! Gates that parse and still cannot do what their author meant.

use super::{
    Action, Builtin, Condition, ContentTest, FileAction, Gate, Operand, Operands, PathGlob,
};

/// Folders that begin a path on the machine, and hardly ever one in a project.
const SYSTEM_FOLDERS: [&str; 6] = ["/Users/", "/home/", "/etc/", "/usr/", "/root/", "/opt/"];

impl Gate {
    /// Why the gate, or one of its paths, can never fire.
    pub fn never_fires(&self) -> Option<String> {
        let pairs = self.conditions.iter().flat_map(|first| {
            let seconds = self.conditions.iter();
            seconds.map(move |second| (first, second))
        });
        let clash = pairs.into_iter().find(|(a, b)| contradict(a, b));
        clash
            .map(|(first, second)| format!("`{first}` and `{second}` cannot both hold"))
            .or_else(|| self.conditions.iter().find_map(|it| self.cancels(it)))
            .or_else(|| self.globs().find_map(unmatchable))
            .or_else(|| self.slip())
    }

    /// Whether it is blind to much of its moment where git cannot be asked.
    pub fn needs_git(&self) -> bool {
        self.action == Action::Builtin(Builtin::Destructive)
            || (self.action == Action::Commit && self.operands != Operands::Any)
    }

    /// A regex of the gate that takes the hook many milliseconds on text that is not ASCII.
    pub fn slow_regex(&self) -> Option<String> {
        let mut patterns = self.conditions.iter().filter_map(Condition::pattern);
        let slow = patterns.find(|pattern| repeats_a_word_class(pattern.body()))?;
        Some(format!(
            "{slow} counts repeats of `\\w`, which is slow to compile: write `[A-Za-z0-9_]`"
        ))
    }

    /// How a condition undoes the action's own operands.
    fn cancels(&self, condition: &Condition) -> Option<String> {
        let named = self.operands.texts();
        let cancelled = match condition {
            Condition::Except(excepted) => {
                let covers = |text: &str| {
                    let mut excepted = excepted.texts().into_iter();
                    excepted.any(|it| matches!(it, "*" | "**") || begins(text, it))
                };
                covers("") || (!named.is_empty() && named.iter().all(|text| covers(text)))
            }
            Condition::Without(words) if self.action == Action::Run => {
                let has_one = |text: &&str| {
                    text.split(' ')
                        .skip(1)
                        .any(|it| words.iter().any(|word| word == it))
                };
                !named.is_empty() && named.iter().all(has_one)
            }
            // The gate lets through the very step that it waits for.
            Condition::UntilRan(commands) => self.action == Action::Run && same(&named, commands),
            Condition::UntilUsed(tools) => self.action == Action::Use && same(&named, tools),
            Condition::UntilRead(paths) => {
                self.action == Action::File(FileAction::Read) && same(&named, paths)
            }
            Condition::UntilEdited(paths) => {
                self.action == Action::File(FileAction::Edit) && same(&named, paths)
            }
            _ => false,
        };
        cancelled.then(|| format!("`{condition}` leaves out all that the gate names"))
    }

    fn globs(&self) -> impl Iterator<Item = &PathGlob> {
        let in_conditions = self
            .conditions
            .iter()
            .flat_map(|condition| match condition {
                Condition::In(paths) | Condition::AfterEditing(paths) => paths.as_slice(),
                _ => &[],
            });
        self.operands.paths().iter().chain(in_conditions)
    }
}

fn contradict(first: &Condition, second: &Condition) -> bool {
    use ContentTest::{Adding, Lacking, Removing};
    match (first, second) {
        (Condition::With(any), Condition::Without(none)) => any.iter().all(|it| none.contains(it)),
        (Condition::Matching(a), Condition::NotMatching(b))
        | (Condition::Content(Adding, a), Condition::Content(Lacking | Removing, b)) => a == b,
        (Condition::AfterEditing(edited), Condition::UntilEdited(awaited)) => {
            !edited.is_empty() && awaited.iter().all(|it| edited == std::slice::from_ref(it))
        }
        _ => false,
    }
}

/// Whether `text` is `start`, or a command or path that goes on from it.
fn begins(text: &str, start: &str) -> bool {
    let start = start.strip_suffix("/**").unwrap_or(start);
    text.strip_prefix(start)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '/']))
}

fn same(named: &[&str], operands: &[impl Operand]) -> bool {
    let is_awaited = |text: &&str| operands.iter().any(|it| it.text() == *text);
    !named.is_empty() && named.iter().all(is_awaited)
}

fn unmatchable(glob: &PathGlob) -> Option<String> {
    let text = glob.text();
    let why = if SYSTEM_FOLDERS.iter().any(|it| text.starts_with(it)) {
        format!("one slash is the project's root, so write `/{text}`")
    } else if text.split('/').any(|part| part == "..") {
        "a path outside the project begins with `~/` or `//`".to_owned()
    } else if text.starts_with('$') {
        "a gate expands no variable, and the home folder is `~/`".to_owned()
    } else if text
        .split('\\')
        .skip(1)
        .any(|it| it.starts_with(char::is_alphanumeric))
    {
        "folders are separated by `/`".to_owned()
    } else if text.starts_with('^') || text.ends_with('$') || text.contains('|') {
        "it is a glob, and a regex goes in `matching /RE/`".to_owned()
    } else {
        fast_glob::validate(text).err()?.to_string()
    };
    Some(format!("no file matches `{text}`: {why}"))
}

/// `\w{20}` or `[\w-]{3,40}`.
fn repeats_a_word_class(regex: &str) -> bool {
    regex.match_indices('{').any(|(at, _)| {
        let (before, after) = (&regex[..at], &regex[at + 1..]);
        let class = match before.strip_suffix(']').and_then(|it| it.rsplit_once('[')) {
            Some((_, class)) => class.contains(r"\w"),
            None => before.ends_with(r"\w"),
        };
        let mut counts = after.split('}').next().unwrap_or_default().split(',');
        class && counts.any(|count| count.parse().is_ok_and(|count: u32| count >= 8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diagnosis(line: &str) -> Option<String> {
        Gate::parse(line).expect(line).never_fires()
    }

    #[test]
    fn a_gate_that_cannot_fire_is_told_why() {
        for (line, why) in [
            ("deny run npm install except npm", "leaves out all"),
            ("deny edit src/a/** except src/**", "leaves out all"),
            ("deny edit except **", "leaves out all"),
            ("deny run git push -f without -f", "leaves out all"),
            ("deny run make until ran make", "leaves out all"),
            ("deny run go test with -v without -v", "cannot both hold"),
            (
                "deny stop matching /a/ not matching /a/",
                "cannot both hold",
            ),
            ("deny edit adding /a/ lacking /a/", "cannot both hold"),
            (
                "deny stop after editing a.md until edited a.md",
                "cannot both hold",
            ),
            ("deny edit /etc/hosts", "`//etc/hosts`"),
            ("deny edit ../other/**", "outside the project"),
            ("deny read $HOME/.ssh", "no variable"),
            (r"deny edit src\gen", "separated by `/`"),
            ("deny edit ^src/.*$", "it is a glob"),
            ("deny edit src/[a", "no file matches"),
        ] {
            assert!(diagnosis(line).is_some_and(|it| it.contains(why)), "{line}");
        }
    }

    #[test]
    fn a_sound_gate_has_no_diagnosis() {
        for line in [
            "deny run npm except npm view",
            "deny run npm, yarn except npm",
            "deny run go test with -v, -x without -v",
            "deny edit src/** except src/log.ts adding /a/ lacking /b/",
            "deny edit /README.md, app/[id]/**, //etc/hosts, ~/.ssh",
            "deny stop after editing src/** until edited docs/**",
        ] {
            assert_eq!(diagnosis(line), None, "{line}");
        }
    }

    #[test]
    fn only_a_long_count_of_word_characters_is_slow() {
        let slow = [r"[\w-]{3,40}", r"\w{20}", r"\w{2}", r"[a-z]{40}", r"\w+"];
        assert_eq!(
            slow.map(repeats_a_word_class),
            [true, true, false, false, false]
        );
    }
}
