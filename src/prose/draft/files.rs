//! The files that a phrase means: "Go tests under `pkg/`", "any `.cpp` or `.h` file".

use super::span::{self, Span};
use super::tables::{ANY_TEST_FILES, FILE_NOUNS};
use super::token::{Code, Phrase, Token};
use crate::toolchain::files::lockfiles;
use crate::toolchain::{LANGUAGES, Language};

const LOCKFILES: &str = "lockfile+|lock file+";
const TESTS: &str = "test+|spec+|unit test+|test suite+";
const NOT_TESTS: &str = "production|non-test|library|application|app|runtime|shipped|prod";
/// Words that name no files in particular.
const GENERAL: &str = "a|an|the|any|all|every|each|this|these|those|our|your|my|of|or|and|in|under|\
    inside|within|from|to|new|existing|file+|code|codebase|source+|script+|module+|repo|repository|\
    project|monorepo|workspace|directory+|folder+|dir|tree|anything|something|everything|anywhere|\
    here|committed|component+|class+|crate+|package+|one|ones|that|already|exist+|contents|following|\
    other|own|extension|named|called|matching|ending|you write|type hint+|type annotation+|type+";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Files {
    paths: Vec<String>,
    extensions: Vec<String>,
    tests: Tests,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tests {
    #[default]
    Included,
    Only,
    Excluded,
}

impl Files {
    /// `None` if the phrase narrows them in a way that no glob can, as "hot paths" does.
    pub fn of(phrase: &[Token]) -> Option<Self> {
        let is_path = |token: &&Token| match token.span() {
            Some(Span::Path) => true,
            Some(Span::Command) => token.text.contains('/') && !token.text.contains(' '),
            Some(Span::Name) => phrase.has("_ directory+|_ folder+|_ dir|under _"),
            _ => false,
        };
        let paths: Vec<_> = phrase
            .iter()
            .filter(is_path)
            .map(|path| span::glob(&path.text))
            .collect();
        let mut files = Self::language_of(phrase);
        let mut rest = named_languages().fold(phrase.to_vec(), |rest, it| rest.less(it.words));
        if !paths.is_empty() {
            // Beside a path, "docs" says what is there and not which kind of file.
            files
                .extensions
                .retain(|extension| extension != "md" || phrase.has("markdown"));
            files.paths = paths;
            if lists_folder_and_ending(phrase) {
                let endings = files.paths.iter_mut().filter(|it| it.starts_with("*."));
                endings.for_each(|ending| ending.insert_str(0, "**/"));
            }
            let is_narrowed = phrase.has("that|which|whose|where") && !phrase.has("exist+");
            return (!is_narrowed).then_some(files);
        }
        if phrase.has(LOCKFILES) {
            let others = lockfiles().filter(|name| name.rsplit('.').next() != Some("lock"));
            files
                .paths
                .extend(others.chain(["*.lock"]).map(str::to_owned));
            rest = rest.less(LOCKFILES);
        }
        for (names, globs) in FILE_NOUNS.iter().filter(|(names, _)| phrase.has(names)) {
            files.paths.extend(globs.split(' ').map(str::to_owned));
            rest = rest.less(names);
        }
        if rest.has(NOT_TESTS) {
            files.tests = Tests::Excluded;
        } else if rest.has(TESTS) {
            files.tests = Tests::Only;
        }
        rest.less(TESTS)
            .less(NOT_TESTS)
            .is_only(GENERAL)
            .then_some(files)
    }

    /// The files of the languages that a phrase names.
    pub fn language_of(phrase: &[Token]) -> Self {
        let phrase = phrase.less("go through|go to|go in|go into|go with|go ahead");
        let named = named_languages().filter(|it| phrase.has(it.words));
        named.fold(Self::default(), |files, it| files.with_extensions(it.meant))
    }

    pub fn with_extensions(mut self, extensions: &str) -> Self {
        for extension in extensions.split_whitespace().map(str::to_owned) {
            if !self.extensions.contains(&extension) {
                self.extensions.push(extension);
            }
        }
        self
    }

    pub fn is_any(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Whether it says which kind of file, or where.
    pub fn is_placed(&self) -> bool {
        self.has_paths() || !self.extensions.is_empty()
    }

    /// The files that are both these and the others.
    pub fn within(mut self, others: &Self) -> Self {
        self.paths.extend(others.paths.iter().cloned());
        if self.tests == Tests::Included {
            self.tests = others.tests;
        }
        self.with_extensions(&others.extensions.join(" "))
    }

    pub fn globs(&self) -> Vec<String> {
        let is_ending = |glob: &&String| {
            glob.strip_prefix("*.")
                .is_some_and(|e| e.chars().all(char::is_alphanumeric))
        };
        let is_folder = |glob: &&String| {
            glob.ends_with("/**") || (glob.contains('/') && !glob.contains(['.', '*']))
        };
        let endings: Vec<&str> = self
            .paths
            .iter()
            .filter(is_ending)
            .map(|glob| &glob[2..])
            .collect();
        let folders: Vec<&String> = self.paths.iter().filter(is_folder).collect();
        let named = self
            .paths
            .iter()
            .filter(|glob| !is_ending(glob) && !is_folder(glob));
        let mut globs: Vec<String> = named.cloned().collect();
        let kinds = match (endings.is_empty(), globs.is_empty()) {
            (false, _) => vec![any_of(&endings)],
            (true, true) => self.kinds(),
            (true, false) => Vec::new(),
        };
        for folder in &folders {
            let base = folder.trim_end_matches("/**");
            let inside = kinds
                .iter()
                .map(|kind| format!("{base}/**/{}", kind.trim_start_matches("**/")));
            globs.extend(inside.chain(kinds.is_empty().then(|| format!("{base}/**"))));
        }
        if folders.is_empty() {
            globs.extend(kinds);
        }
        globs
    }

    /// The globs of the files that are left out.
    pub fn exceptions(&self) -> Vec<String> {
        match self.tests {
            Tests::Excluded => ANY_TEST_FILES.split(' ').map(str::to_owned).collect(),
            Tests::Included | Tests::Only => Vec::new(),
        }
    }

    fn kinds(&self) -> Vec<String> {
        let extensions: Vec<&str> = self.extensions.iter().map(String::as_str).collect();
        if self.tests == Tests::Only {
            let mut own = extensions
                .iter()
                .filter_map(|it| Some(Language::of(it)?.tests));
            let globs = own.find(|it| !it.is_empty()).unwrap_or(ANY_TEST_FILES);
            globs.split(' ').map(str::to_owned).collect()
        } else if extensions.is_empty() {
            Vec::new()
        } else {
            vec![any_of(&extensions)]
        }
    }
}

fn named_languages() -> impl Iterator<Item = &'static Language> {
    LANGUAGES.iter().filter(|it| !it.words.is_empty())
}

/// "`secrets/` or any `*.pem` file" names two sets of files, and not what they share.
fn lists_folder_and_ending(phrase: &[Token]) -> bool {
    let is_folder = |token: &Token| token.is_literal() && token.text.ends_with('/');
    let is_ending = |token: &Token| token.is_literal() && span::glob(&token.text).starts_with("*.");
    let words = phrase.less("a|an|the|any|all|file+|folder|directory");
    words.windows(3).any(|three| {
        three[1].is("or|and|,")
            && (is_folder(&three[0]) && is_ending(&three[2])
                || is_ending(&three[0]) && is_folder(&three[2]))
    })
}

fn any_of(extensions: &[&str]) -> String {
    match extensions {
        [one] => format!("*.{one}"),
        many => format!("*.{{{}}}", many.join(",")),
    }
}
