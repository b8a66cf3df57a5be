//! Gitignore-style globs, plus `{a,b}`.

/// More alternatives than this are dropped, so that nested braces cannot exhaust memory.
const MOST_ALTERNATIVES: usize = 1024;

/// With no slash it matches at any depth, and a folder covers what it holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Glob {
    patterns: Vec<String>,
}

impl Glob {
    pub fn new(source: &str) -> Self {
        let mut patterns = Vec::new();
        for alternative in expand_braces(source) {
            let body = alternative.trim_end_matches('/');
            let pattern = match body.strip_prefix("./") {
                _ if matches!(body, "" | ".") => "**".to_owned(),
                Some(anchored) => anchored.to_owned(),
                None => from_base(body),
            };
            // `[id]` is a class to a glob and a folder's name to a web framework: match both.
            if pattern.contains('[') && !pattern.contains('\\') {
                patterns.push(pattern.replace('[', r"\[").replace(']', r"\]"));
            }
            patterns.push(pattern);
        }
        for pattern in patterns
            .iter_mut()
            .filter(|pattern| pattern.starts_with('!'))
        {
            pattern.insert(0, '\\');
        }
        Self { patterns }
    }

    /// The same glob, for a file system that ignores letter case.
    pub fn ignoring_case(&self) -> Self {
        let patterns = self.patterns.iter().map(|it| in_any_case(it)).collect();
        Self { patterns }
    }

    /// Whether a path, relative to the glob's base, or a folder above it matches.
    pub fn matches(&self, path: &str) -> bool {
        let slashes = path.bytes().enumerate().filter(|(_, byte)| *byte == b'/');
        let folders = slashes.map(|(at, _)| &path[..at]);
        std::iter::once(path).chain(folders).any(|path| {
            let mut patterns = self.patterns.iter();
            patterns.any(|it| may_end_alike(it, path) && fast_glob::glob_match(it, path))
        })
    }
}

/// A line of a gitignore file as a glob for whole paths: only a slash ties it to its folder.
pub fn from_base(line: &str) -> String {
    match line.strip_prefix('/') {
        Some(anchored) => anchored.to_owned(),
        None if line.contains('/') => line.to_owned(),
        None => format!("**/{line}"),
    }
}

/// A pattern whose letters match in either case. A class, and a capital in a name with a wildcard,
/// are about how a name is written: `*Test.java` does not take in `Latest.java`.
fn in_any_case(pattern: &str) -> String {
    let mut wider = String::with_capacity(pattern.len() * 4);
    for name in pattern.split_inclusive('/') {
        let keeps_capitals = name.contains(['*', '?']);
        let (mut is_in_class, mut is_escaped) = (false, false);
        for letter in name.chars() {
            let is_kept = is_in_class || is_escaped || (keeps_capitals && letter.is_uppercase());
            if letter.is_ascii_alphabetic() && !is_kept {
                let (lower, upper) = (letter.to_ascii_lowercase(), letter.to_ascii_uppercase());
                wider.extend(['[', lower, upper, ']']);
                continue;
            }
            if !is_escaped {
                is_in_class = letter == '[' || (is_in_class && letter != ']');
            }
            is_escaped = letter == '\\' && !is_escaped;
            wider.push(letter);
        }
    }
    wider
}

/// Most paths differ from a pattern in their last letter, which a match would come to last.
fn may_end_alike(pattern: &str, path: &str) -> bool {
    match pattern.as_bytes() {
        [.., b'\\', _] => true,
        [.., last] if last.is_ascii_alphanumeric() => path.as_bytes().last() == Some(last),
        _ => true,
    }
}

/// `a.{b,c}` as `a.b` and `a.c`. Braces that hold no comma stay as they are.
pub fn expand_braces(text: &str) -> Vec<String> {
    alternatives(text).collect()
}

/// As [`expand_braces`], one at a time.
pub fn alternatives(text: &str) -> impl Iterator<Item = String> + use<> {
    let mut pending = vec![text.to_owned()];
    let next = move || {
        loop {
            let text = pending.pop()?;
            let Some(marks) = first_group(&text) else {
                return Some(text);
            };
            let (before, after) = (&text[..marks[0]], &text[marks[marks.len() - 1] + 1..]);
            let choices = marks
                .windows(2)
                .take(MOST_ALTERNATIVES)
                .map(|pair| &text[pair[0] + 1..pair[1]]);
            pending.extend(choices.rev().map(|choice| [before, choice, after].concat()));
        }
    };
    std::iter::from_fn(next).take(MOST_ALTERNATIVES)
}

/// What the braces of a set of globs may still expand to. Each pair doubles the text, so the limits
/// on a line's or a file's length do not bound it.
#[derive(Debug, Clone)]
pub struct BraceAllowance(Option<usize>);

impl Default for BraceAllowance {
    fn default() -> Self {
        Self(Some(Self::BYTES))
    }
}

impl BraceAllowance {
    pub const BYTES: usize = 32 << 10;
    /// What a string takes beside its text.
    const OVERHEAD: usize = 32;

    /// A glob's alternatives, as far as there is room. One with no braces is always kept.
    pub fn expand(&mut self, glob: &str) -> Vec<String> {
        if !glob.contains('{') {
            return vec![glob.to_owned()];
        }
        let all = self.0.map(|_| alternatives(glob)).into_iter().flatten();
        all.take_while(|it| {
            self.0 = self
                .0
                .and_then(|left| left.checked_sub(it.len() + Self::OVERHEAD));
            self.0.is_some()
        })
        .collect()
    }

    pub fn is_overdrawn(&self) -> bool {
        self.0.is_none()
    }
}

/// The offsets of the first group's opening brace, its own commas and its closing brace.
fn first_group(text: &str) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut inner = None;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'{' => open.push(vec![at]),
            b',' => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            b'}' => {
                if let Some(mut marks) = open.pop().filter(|marks| marks.len() > 1) {
                    marks.push(at);
                    if open.is_empty() {
                        return Some(marks);
                    }
                    inner.get_or_insert(marks);
                }
            }
            _ => {}
        }
    }
    inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_follow_gitignore() {
        for (glob, path, expected) in [
            ("*.ts", "a/b/c.ts", true),
            ("src/*.ts", "lib/src/a.ts", false),
            ("src/*.ts", "src/a/b.ts", false),
            ("vendor", "a/vendor/b.go", true),
            ("vendor/", "vendor/b.go", true),
            ("/a.md", "docs/a.md", false),
            ("./a.md", "a.md", true),
            ("db/**", "db/a/b.sql", true),
            (".env", ".env.example", false),
            ("*.{test,spec}.{ts,js}", "x/a.spec.js", true),
            ("{a.md,docs/b.md}", "x/a.md", true),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("*.[ch]", "a.h", true),
            ("!a/b", "c", false),
        ] {
            assert_eq!(Glob::new(glob).matches(path), expected, "{glob} on {path}");
        }
    }

    #[test]
    fn where_case_is_ignored_a_style_of_name_still_counts() {
        for (glob, path, expected) in [
            (".env", "api/.ENV", true),
            ("Vendor/**/*.c", "vENDOR/lib/V.C", true),
            ("app/[id]/page.tsx", "App/[ID]/Page.tsx", true),
            ("src/[A-Z]*.ts", "SRC/Cart.TS", true),
            ("src/[A-Z]*.ts", "src/cart.ts", false),
            ("*Test.java", "CartTest.JAVA", true),
            ("*Test.java", "Latest.java", false),
            (".env", ".ENVY", false),
        ] {
            let found = Glob::new(glob).ignoring_case().matches(path);
            assert_eq!(found, expected, "{glob} on {path}");
        }
    }

    #[test]
    fn braces_expand_in_order_and_within_bounds() {
        assert_eq!(
            expand_braces("{a,b{1,2}}.{x}"),
            ["a.{x}", "b1.{x}", "b2.{x}"]
        );
        assert_eq!(expand_braces(&"{a,b}".repeat(40)).len(), MOST_ALTERNATIVES);
    }
}
