//! A scratch project and home in which to run the binary. No test can reach the real `~/.claude`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_habits");
/// The moment at which every test runs.
pub const NOW: &str = "2026-12-25T12:00:00Z";
/// The state folder, as a name for [`Sandbox::path`].
pub const STATE: &str = if cfg!(target_os = "macos") {
    "~/Library/Application Support/habits"
} else {
    "~/.local/state/habits"
};

pub struct Sandbox {
    base: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    vars: Vec<(String, String)>,
}

/// How one run of a program ended. In its output the sandbox's folders read `{root}` and `{home}`.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// An empty git repository on `main`, and an empty home.
    pub fn new() -> Self {
        // Claude Code loads instruction files from every folder above a project, so this cannot
        // be under the checkout.
        Self::within(&std::env::temp_dir())
    }

    /// The same, in a new folder under the given one.
    pub fn within(folder: &Path) -> Self {
        let sandbox = Self::empty(folder);
        sandbox.git(&["init", "-qb", "main"]);
        sandbox
    }

    /// With only as much of a repository as is read without git.
    pub fn without_git() -> Self {
        let sandbox = Self::empty(&std::env::temp_dir());
        sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
        sandbox
    }

    fn empty(folder: &Path) -> Self {
        let base = tempfile::Builder::new()
            .prefix("habits-test-")
            .tempdir_in(folder)
            .unwrap();
        let real = base.path().canonicalize().unwrap();
        let sandbox = Self {
            root: plain(&real.join("project")),
            home: plain(&real.join("home")),
            base,
            vars: Vec::new(),
        };
        fs::create_dir(&sandbox.root).unwrap();
        fs::create_dir(&sandbox.home).unwrap();
        sandbox
    }

    /// The folder that holds the project and the home.
    pub fn base(&self) -> PathBuf {
        plain(&self.base.path().canonicalize().unwrap())
    }

    /// Sets a variable for every later run.
    pub fn set_var(&mut self, name: &str, value: impl Into<String>) {
        self.vars.push((name.to_owned(), value.into()));
    }

    /// A path in the project, or in the home if it starts with `~/`.
    pub fn path(&self, name: &str) -> PathBuf {
        let in_home = name.strip_prefix("~/").map(|name| self.home.join(name));
        plain(&in_home.unwrap_or_else(|| self.root.join(name)))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program that will run in the project, with the sandbox's environment and no other.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let binaries = Path::new(BINARY).parent().unwrap().to_owned();
        let path = std::env::var_os("PATH").unwrap();
        let path = std::iter::once(binaries).chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", std::env::join_paths(path).unwrap());
        if cfg!(windows) {
            let needed = ["SystemRoot", "TEMP", "TMP", "PATHEXT", "WINEDEBUG"];
            command.envs(
                needed
                    .iter()
                    .filter_map(|it| Some((it, std::env::var_os(it)?))),
            );
            // Our state is then where it is on Linux.
            let state = self.home.join(".local/state");
            (command.env("USERPROFILE", &self.home)).env("LOCALAPPDATA", state);
        }
        command
            .env("HABITS_NOW", NOW)
            .env("TZ", "UTC")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(self.vars.iter().map(|(name, value)| (name, value)));
        command
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = self.command("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(args);
        self.finish(git, "").ok().stdout
    }

    pub fn commit_all(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub fn habits(&self, args: &[&str]) -> Run {
        self.habits_with_input(args, "")
    }

    pub fn habits_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut habits = self.command(BINARY);
        habits.args(args);
        self.finish(habits, input)
    }

    /// What a command prints with `--json`, whatever its exit status.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.habits(&[args, &["--json"]].concat()).json()
    }

    pub fn finish(&self, mut command: Command, input: impl AsRef<[u8]>) -> Run {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // A program may leave without reading its input.
            scope.spawn(move || stdin.write_all(input).is_ok());
            child.wait_with_output().unwrap()
        });
        let scrub = |bytes: &[u8]| {
            String::from_utf8_lossy(bytes)
                .replace(self.root.to_str().unwrap(), "{root}")
                .replace(self.home.to_str().unwrap(), "{home}")
        };
        Run {
            status: output.status.code().unwrap_or(-1),
            stdout: scrub(&output.stdout),
            stderr: scrub(&output.stderr),
        }
    }
}

/// A path as `habits` shows it: on Windows with forward slashes, and with no `\\?\`.
pub fn plain(path: &Path) -> PathBuf {
    match path.to_str().filter(|_| cfg!(windows)) {
        Some(text) => text.trim_start_matches(r"\\?\").replace('\\', "/").into(),
        None => path.to_owned(),
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that either stream holds the words, however they were wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(flat(&all).contains(&flat(words)), "no {words:?} in:\n{all}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}
