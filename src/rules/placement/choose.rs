//! Chooses a new card's scope from what it says.

use std::path::Path;

use super::{Placement, Planner};
use crate::card::{Card, Scope};
use crate::english::similarity::words;
use crate::toolchain::{Manager, is_extension};

/// Programs and libraries that one codebase uses and another does not.
const TOOLS: &str = "alembic biome bundler cargo clippy cmake composer cypress deno django docker \
    dotnet drizzle eslint flutter gofmt helm jest justfile kubectl makefile mypy npx nextjs phpunit \
    playwright prettier prisma pyright pytest rails react rspec rubocop ruff rustfmt storybook \
    tailwind terraform tox tsc turbo vite vitest webpack xcodebuild";
const PLACES: [&str; 7] = [
    "repo",
    "repository",
    "project",
    "codebase",
    "monorepo",
    "app",
    "service",
];

/// A placement, and the reason for it.
#[derive(Debug, Clone)]
pub struct Choice {
    pub placement: Placement,
    /// Completes "because ...".
    pub reason: String,
}

impl Planner<'_> {
    /// The scope for a card whose user named none.
    pub fn choose(&self, card: &Card) -> Choice {
        let root = self.workspace.root();
        let choice = |scope, reason: String| Choice {
            placement: Placement::at(scope),
            reason,
        };
        if self.workspace.env.home.as_deref() == Some(root) {
            return choice(Scope::System, "this folder is no project".to_owned());
        }
        if let Some(placement) = self.paths_named(card) {
            let reason = format!(
                "its trigger names {}",
                crate::text::list(&placement.paths, "and")
            );
            return Choice { placement, reason };
        }
        let text = format!("{} {} {}", card.name, card.when, card.action.text);
        match local_word(root, &text) {
            _ if !card.gates.is_empty() => choice(Scope::Project, "it has a gate".to_owned()),
            Some(word) => choice(Scope::Project, format!("it names {word}")),
            None if self.workspace.env.claude_dir.is_none() => {
                choice(Scope::Project, "there is no home folder".to_owned())
            }
            None => choice(
                Scope::System,
                "nothing in it is particular to this project".to_owned(),
            ),
        }
    }

    /// Path scope for the files that a card's trigger names, if it names any.
    pub fn paths_named(&self, card: &Card) -> Option<Placement> {
        let root = self.workspace.root();
        let globs: Vec<_> = tokens(&card.when)
            .filter_map(|token| glob_of(root, token))
            .collect();
        Placement::for_paths(self.workspace, &globs)
            .ok()
            .filter(|_| !globs.is_empty())
    }
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| {
        word.trim_start_matches(['`', '"', '\'', '(', '“'])
            .trim_end_matches(['`', '"', '\'', ')', '”', '.', ',', ';', ':', '!', '?'])
    })
}

/// The glob that a word stands for, if it names files. `and/or`, `origin/main` and `Node.js` do not.
fn glob_of(root: &Path, word: &str) -> Option<String> {
    if !word.contains(char::is_alphanumeric)
        || word.contains("://")
        || word.starts_with(['@', '-', '~', '/', '$'])
        || word.contains('(')
    {
        return None;
    }
    let ending = word.rsplit_once('.').map(|(_, ending)| ending);
    let (exists, has_slash) = (root.join(word).exists(), word.contains('/'));
    let is_product = ending == Some("js") && !has_slash && word.starts_with(char::is_uppercase);
    if word.contains('*') {
        (has_slash || ending.is_some()).then(|| word.to_owned())
    } else if word.ends_with('/') || (has_slash && root.join(word).is_dir()) {
        Some(format!("{}/**", word.trim_end_matches('/')))
    } else if word.strip_prefix('.').is_some_and(is_extension) {
        Some(format!("*{word}"))
    } else {
        let is_file = (exists && (has_slash || ending.is_some()))
            || (ending.is_some_and(is_extension) && !is_product);
        is_file.then(|| word.to_owned())
    }
}

/// What ties a text to this codebase.
fn local_word(root: &Path, text: &str) -> Option<String> {
    let words = words(text);
    let place = words.windows(2).find(|pair| {
        matches!(pair[0].as_str(), "this" | "our") && PLACES.contains(&pair[1].as_str())
    });
    let tool = || {
        words
            .iter()
            .find(|word| crate::text::listed(TOOLS, word) || Manager::is_choice(word))
            .cloned()
    };
    let file = || {
        tokens(text)
            .find(|token| glob_of(root, token).is_some())
            .map(str::to_owned)
    };
    let command = || {
        ["go test", "go vet", "go build", "`make ", "`just "]
            .into_iter()
            .find(|command| text.contains(command))
            .map(|command| command.trim_matches(['`', ' ']).to_owned())
    };
    place
        .map(|pair| pair.join(" "))
        .or_else(tool)
        .or_else(file)
        .or_else(command)
}
