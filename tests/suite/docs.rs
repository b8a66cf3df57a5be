//! The manual is true: its console examples run, its links lead somewhere, and its reference of
//! commands is the program's own help.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

/// On a line of its own this stands for any lines.
const GAP: &str = "...";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let entries = [checkout().to_owned(), checkout().join("docs")]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// A copy of the example project, with the hook registered as after an install.
fn example() -> Sandbox {
    let (sandbox, example) = (Sandbox::new(), checkout().join("docs/example"));
    for entry in walkdir::WalkDir::new(&example)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let name = entry.path().strip_prefix(&example).unwrap();
        sandbox.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    sandbox
        .write(
            "~/.gitconfig",
            "[user]\nname = Test\nemail = test@example.com\n",
        )
        .commit_all("Start");
    sandbox.habits(&["install", "--apply"]).ok();
    sandbox
}

/// Each `$ command` of the page's console blocks, with the lines that it should print.
fn sessions(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut steps: Vec<(String, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), steps.last_mut()) {
                (Some(command), _) => steps.push((command.to_owned(), Vec::new())),
                (None, Some((command, _))) if command.ends_with('\\') => {
                    command.extend(["\n", line]);
                }
                (None, Some((_, output))) => output.push(line),
                (None, None) => panic!("a console block starts with no command: {line}"),
            }
        }
    }
    steps
}

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((&GAP, rest)) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn console_examples_print_what_the_manual_shows() {
    let (mut ran, mut faults) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let mut sandbox = None;
        for (command, mut expected) in sessions(&text) {
            let sandbox = sandbox.get_or_insert_with(example);
            let mut shell = sandbox.command("sh");
            shell.args(["-c", &format!("exec 2>&1\n{command}")]);
            let printed = sandbox.finish(shell, "").stdout;
            while expected.pop_if(|line| line.is_empty()).is_some() {}
            if !fits(&expected, &printed.trim_end().lines().collect::<Vec<_>>()) {
                faults.push(format!("{}\n$ {command}\n{printed}", page.display()));
            }
            ran += 1;
        }
    }
    assert!(
        ran > 0 && faults.is_empty(),
        "these print something else:\n\n{}",
        faults.join("\n")
    );
}

#[test]
fn links_between_pages_lead_somewhere() {
    use pulldown_cmark::{Event, Parser, Tag};
    let mut dead = Vec::new();
    for page in pages() {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let file = dest_url.split('#').next().unwrap();
                if !file.contains(':') && !page.parent().unwrap().join(file).exists() {
                    dead.push(format!("{}: {dest_url}", page.display()));
                }
            }
        }
    }
    assert_eq!(dead, [""; 0]);
}

/// The commands that a help text lists.
fn listed(help: &str) -> Vec<&str> {
    let lists = help.split("\n\n").filter(|part| {
        !["Options:", "Arguments:", "Example", "Usage:"]
            .iter()
            .any(|title| part.starts_with(title))
    });
    let names = lists
        .flat_map(|list| list.lines().skip(1))
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !matches!(*name, "" | "help")).collect()
}

fn reference(sandbox: &Sandbox, words: &[&str], page: &mut String) {
    let help = sandbox.habits(&[words, &["-h"]].concat()).ok().stdout;
    let is_shared = |line: &&str| {
        [
            "-C <",
            "--format <",
            "--json ",
            "-o, --output",
            "-h, --help",
        ]
        .iter()
        .any(|flag| line.trim_start().starts_with(flag))
    };
    let own: Vec<_> = help
        .lines()
        .filter(|line| words.is_empty() || !is_shared(line))
        .map(str::trim_end)
        .collect();
    let own = (own.join("\n") + "\n")
        .replace("\nOptions:\n\n", "\n")
        .replace("\n\n\n", "\n\n");
    let level = if words.len() > 1 { "###" } else { "##" };
    let title = [&["habits"], words].concat().join(" ");
    page.extend([
        "\n",
        level,
        " ",
        &title,
        "\n\n```text\n",
        own.trim_end().trim_end_matches("Options:").trim_end(),
        "\n```\n",
    ]);
    if words.len() < 2 && (words.is_empty() || help.contains("\nCommands:\n")) {
        for command in listed(&help) {
            reference(sandbox, &[words, &[command]].concat(), page);
        }
    }
}

#[test]
fn the_reference_of_commands_is_current() {
    const MARK: &str = "<!-- The rest is written by `UPDATE_DOCS=1 cargo test docs::`. -->\n";
    let file = checkout().join("docs/commands.md");
    let written = fs::read_to_string(&file).unwrap();
    let mut page = [written.split(MARK).next().unwrap(), MARK].concat();
    reference(&Sandbox::new(), &[], &mut page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(
        fs::read_to_string(&file).unwrap() == page,
        "run UPDATE_DOCS=1 cargo test docs::"
    );
}
