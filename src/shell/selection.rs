//! Paths that are described and not named: what `find`, `grep -l`, `git diff` or a glob gives.

use std::path::{Path, PathBuf};

use crate::world::{Changes, PathKind, Pick, Slashed, StatusQuery, World};

/// With more files than this, a search for text is taken to find them all.
const MOST_FILES_SEARCHED: usize = 2000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selection {
    /// The folder searched.
    pub folder: PathBuf,
    /// The folder as the command spells it, which is how `find -path` sees it.
    pub(super) spelled: String,
    pub(super) among: Among,
    pub(super) test: Test,
    pub(super) depths: (usize, usize),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Among {
    All,
    Changed,
    Untracked,
    ChangedOrUntracked,
    Tracked,
    /// Files that hold this plain text.
    Containing(String),
}

/// An expression as `find` has them. A path is picked when evaluation reaches `Pick`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Test {
    Pick,
    Prune,
    Is(bool),
    Name(String),
    NameInAnyCase(String),
    /// A glob over the whole path, in which `*` crosses slashes.
    Path(String),
    /// A shell's glob, from the folder. `*` passes over hidden files.
    Glob(String),
    /// The path's text holds this.
    Mentions(String),
    Folder,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

struct Visit<'a> {
    /// From the folder searched.
    inside: &'a str,
    spelled: String,
    is_folder: bool,
    picked: bool,
    pruned: bool,
}

impl Selection {
    /// The files at any depth that pass all the tests.
    pub(super) fn of_files(folder: PathBuf, among: Among, mut tests: Vec<Test>) -> Self {
        tests.extend([Test::Folder.negated(), Test::Pick]);
        Self {
            folder,
            spelled: ".".to_owned(),
            among,
            test: Test::All(tests),
            depths: (0, usize::MAX),
        }
    }

    pub(super) fn of_glob(glob: &Path) -> Self {
        let is_plain = |folder: &&Path| !folder.slashed().contains(['*', '?', '[']);
        let folder = glob.ancestors().find(is_plain).unwrap_or(glob);
        let pattern = glob.strip_prefix(folder).unwrap_or(glob).slashed();
        Self {
            test: Test::All(vec![Test::Glob(pattern.into_owned()), Test::Pick]),
            ..Self::of_files(folder.to_owned(), Among::All, Vec::new())
        }
    }

    /// Keeps only what also passes a test, as a `grep` further down a pipeline does.
    pub(super) fn narrowed(&self, test: &Test) -> Self {
        Self {
            test: self.test.before_pick(test),
            ..self.clone()
        }
    }

    /// A glob that stands for the selection where its files cannot be listed.
    pub(super) fn example(&self) -> PathBuf {
        self.folder.join(self.test.example().unwrap_or("*"))
    }

    /// Whether a file, or with `tree` a folder above it, passes the name, path and type tests.
    pub fn holds(&self, file: &Path, tree: bool) -> bool {
        let Ok(inside) = file.strip_prefix(&self.folder) else {
            return false;
        };
        let inside = inside.slashed();
        let folders = inside.match_indices('/').map(|(at, _)| at);
        let whole = (!inside.is_empty()).then_some(inside.len());
        let (shallowest, deepest) = self.depths;
        for (depth, end) in [0].into_iter().chain(folders).chain(whole).enumerate() {
            if depth < shallowest || depth > deepest {
                continue;
            }
            let spelled = match &inside[..end] {
                "" => self.spelled.clone(),
                part => format!("{}/{part}", self.spelled.trim_end_matches('/')),
            };
            let mut visit = Visit {
                inside: &inside[..end],
                spelled,
                is_folder: end < inside.len(),
                picked: false,
                pruned: false,
            };
            self.test.passes(&mut visit);
            if visit.picked && (tree || !visit.is_folder) {
                return true;
            }
            if visit.pruned {
                break;
            }
        }
        false
    }

    /// Whether git's view of a file lets it be among those selected.
    pub fn admits(&self, is_tracked: bool) -> bool {
        match self.among {
            Among::Changed | Among::Tracked => is_tracked,
            Among::Untracked => !is_tracked,
            Among::All | Among::ChangedOrUntracked | Among::Containing(_) => true,
        }
    }

    /// Whether it is drawn from git's lists, which hold nothing of `.git` itself.
    pub fn is_from_git(&self) -> bool {
        !matches!(self.among, Among::All | Among::Containing(_))
    }

    pub(super) fn files(&self, tree: bool, pick: Pick, world: &dyn World) -> Option<Vec<PathBuf>> {
        if let Among::Containing(text) = &self.among {
            let few = Pick {
                most: MOST_FILES_SEARCHED + 1,
                ..Pick::ALL
            };
            let files = self.candidates(tree, few, world)?;
            if files.len() <= MOST_FILES_SEARCHED {
                let holds =
                    |file: &&PathBuf| world.contents(file).is_some_and(|it| it.contains(text));
                let found: Vec<PathBuf> = files.iter().filter(holds).cloned().collect();
                // With no match the files have changed since, or cannot be read.
                return Some(pick.among(if found.is_empty() { files } else { found }));
            }
        }
        self.candidates(tree, pick, world)
    }

    /// The files that it picks, whatever text they hold.
    fn candidates(&self, tree: bool, pick: Pick, world: &dyn World) -> Option<Vec<PathBuf>> {
        let wanted = &|file: &Path| (pick.wanted)(file) && self.holds(file, tree);
        let pick = Pick { wanted, ..pick };
        let status =
            |changes| world.git_status(&self.folder, &StatusQuery::under(changes, [&self.folder]));
        let mut files = match &self.among {
            Among::Changed => {
                status(Changes::Tracked).map(|it| [it.staged, it.unstaged].concat())?
            }
            Among::Untracked => status(Changes::All)?.untracked,
            Among::ChangedOrUntracked => {
                status(Changes::All).map(|it| [it.staged, it.unstaged, it.untracked].concat())?
            }
            _ if world.entry(&self.folder)? == PathKind::File => vec![self.folder.clone()],
            _ => return world.pick_files(&self.folder, pick),
        };
        files.sort();
        files.dedup();
        Some(pick.among(files))
    }
}

impl Test {
    pub fn negated(self) -> Test {
        Test::Not(Box::new(self))
    }

    fn passes(&self, visit: &mut Visit) -> bool {
        let name = visit.spelled.rsplit('/').next().unwrap_or_default();
        match self {
            Test::Pick => {
                visit.picked = true;
                true
            }
            Test::Prune => {
                visit.pruned = true;
                true
            }
            Test::Is(answer) => *answer,
            Test::Name(glob) => wildcard(glob, name),
            Test::NameInAnyCase(glob) => wildcard(&glob.to_lowercase(), &name.to_lowercase()),
            Test::Path(glob) => wildcard(glob, &visit.spelled),
            Test::Glob(glob) => {
                let shows_hidden = glob.starts_with('.') || glob.contains("/.");
                let is_hidden = visit.inside.starts_with('.') || visit.inside.contains("/.");
                let is_seen = !visit.inside.is_empty() && (shows_hidden || !is_hidden);
                is_seen && fast_glob::glob_match(glob, visit.inside)
            }
            Test::Mentions(text) => visit.spelled.contains(text),
            Test::Folder => visit.is_folder,
            Test::Not(test) => !test.passes(visit),
            Test::All(tests) => tests.iter().all(|test| test.passes(visit)),
            Test::Any(tests) => tests.iter().any(|test| test.passes(visit)),
        }
    }

    fn example(&self) -> Option<&str> {
        match self {
            Test::Name(glob) | Test::NameInAnyCase(glob) | Test::Glob(glob) => Some(glob),
            Test::All(tests) if tests.contains(&Test::Prune) && !tests.contains(&Test::Pick) => {
                None
            }
            Test::All(tests) | Test::Any(tests) => tests.iter().find_map(Test::example),
            _ => None,
        }
    }

    fn before_pick(&self, extra: &Test) -> Test {
        let each = |tests: &[Test]| tests.iter().map(|test| test.before_pick(extra)).collect();
        match self {
            Test::Pick => Test::All(vec![extra.clone(), Test::Pick]),
            Test::All(tests) => Test::All(each(tests)),
            Test::Any(tests) => Test::Any(each(tests)),
            other => other.clone(),
        }
    }
}

/// Matches a glob in which a slash is a letter like any other.
pub(super) fn wildcard(glob: &str, text: &str) -> bool {
    let flat = |text: &str| text.replace('/', "\u{1}");
    let glob = flat(glob).replace('{', r"\{").replace('}', r"\}");
    let escape = if glob.starts_with('!') { "\\" } else { "" };
    fast_glob::glob_match(format!("{escape}{glob}"), flat(text))
}
