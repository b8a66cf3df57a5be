//! The world as git's objects tell it. The working tree is never asked.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};

use crate::project::git;
use crate::text;
use crate::world::World;

/// The text of a larger file is unknown.
const LARGEST_FILE: u64 = 8 << 20;

/// One side of a changed file.
#[derive(Debug, PartialEq, Eq)]
pub enum Object {
    Absent,
    Blob(String),
    /// A symlink or a submodule.
    Link,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    Absent,
    Text(String),
    /// It exists, and has no text that can be searched.
    Opaque,
}

impl Content {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Absent => None,
            Self::Text(text) => Some(text),
            Self::Opaque => Some(""),
        }
    }
}

/// One `git cat-file` serves every file, a file at a time.
pub struct Tree {
    git: Child,
    answers: BufReader<ChildStdout>,
    branch: Option<String>,
}

impl Tree {
    pub fn open(root: &Path, branch: Option<String>) -> Result<Self> {
        let mut git = git::command(root)
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot run git")?;
        let answers = BufReader::new(git.stdout.take().context("git has no output")?);
        Ok(Self {
            git,
            answers,
            branch,
        })
    }

    pub fn content(&mut self, object: &Object) -> Result<Content> {
        let id = match object {
            Object::Absent => return Ok(Content::Absent),
            Object::Link => return Ok(Content::Opaque),
            Object::Blob(id) => id,
        };
        let decoded = self.blob(id)?.and_then(|bytes| text::decode(&bytes).ok());
        Ok(decoded.map_or(Content::Opaque, |(text, _)| Content::Text(text)))
    }

    /// `None` for one that is too large.
    pub fn blob(&mut self, id: &str) -> Result<Option<Vec<u8>>> {
        self.ask(id)
            .with_context(|| format!("git cannot give the object {id}"))
    }

    fn ask(&mut self, id: &str) -> Result<Option<Vec<u8>>> {
        let questions = self.git.stdin.as_mut().context("git takes no input")?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2);
        let size: u64 = size.context("it is missing")?.parse()?;
        // A line break follows the bytes.
        let mut answer = self.answers.by_ref().take(size + 1);
        if size > LARGEST_FILE {
            io::copy(&mut answer, &mut io::sink())?;
            return Ok(None);
        }
        let mut bytes = Vec::new();
        answer.read_to_end(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // It only reads, and an answer that is half taken would keep it waiting.
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}

impl World for Tree {
    fn branch(&self, _folder: &Path) -> Option<String> {
        self.branch.clone()
    }
}
