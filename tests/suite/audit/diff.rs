use std::fs;

use super::{RULES, card, columns};
use crate::support::Sandbox;

pub const DIFF: [&str; 3] = ["audit", "--diff", "main"];

/// A repository with these gates, one a card, and these files on `main`; now on `topic`.
pub fn branched(gates: &[&str], files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    let cards = (1..).zip(gates).map(|(at, gate)| card(at, "Rule", &[gate]));
    sandbox.write(RULES, cards.collect::<String>());
    for (name, contents) in files {
        sandbox.write(name, contents);
    }
    sandbox.commit_all("Start");
    sandbox.git(&["switch", "-qc", "topic"]);
    sandbox
}

pub fn found(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    columns(&sandbox.json(args)["findings"], "card subject line")
}

#[test]
fn files_commits_and_the_branch_are_judged() {
    let gates = [
        r"deny edit *.ts adding /console\.log/",
        "warn commit not matching /^fix: /",
        "warn branch not matching /^fix\\//",
        "deny commit until passed test",
    ];
    let sandbox = branched(&gates, &[("a.ts", "console.log(0)\n")]);
    let text = "console.log(0)\nlet x\nconsole.log(1)\nconsole.log(2)\n";
    sandbox.write("a.ts", text).commit_all("fix: log");
    sandbox.commit_all("Stuff\n\nMore words.");
    let commit = sandbox.git(&["rev-parse", "--short=8", "HEAD"]);
    let text = sandbox.habits(&DIFF).exits(1).stdout;
    insta::assert_snapshot!(text.replace(commit.trim(), "0123abcd"), @r"
    deny  PRJ-01 · Rule
          a.ts:3  also 4
          This changes `a.ts`. The new text `console.log(1)` matches /console\.log/.
          Keep to the rule.

    warn  PRJ-02 · Rule
          commit 0123abcd
          This makes a commit, `Stuff`. The message does not match /^fix: /.
          Keep to the rule.

    warn  PRJ-03 · Rule
          This creates a branch, `topic`. The name does not match /^fix\//.
          Keep to the rule.

    3 findings in 1 file and 2 commits since main, by 4 gates.
    Git cannot tell about PRJ-04 (twice).

    For an honest exception, add this line to a commit's message:
      Habits-Waive: PRJ-01 REASON
    ");
    let run = sandbox.habits(&[&DIFF[..], &["--format", "github"]].concat());
    let run = run.says("::error file=a.ts,line=3,title=PRJ-01::");
    run.says("Also at line 4.")
        .says(&format!("::warning file={RULES},line=11,"));
    let sarif = sandbox
        .habits(&[&DIFF[..], &["--format", "sarif"]].concat())
        .json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "PRJ-01");
}

#[test]
fn a_warning_fails_only_under_strict_and_the_base_s_own_changes_never() {
    let sandbox = branched(&["warn edit a", "deny edit b"], &[]);
    sandbox.write("a", "1").commit_all("Ours");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.write("b", "2").commit_all("Theirs");
    assert_eq!(
        found(&sandbox, &["audit", "--diff", "main...topic"]),
        ["PRJ-01 a 1"]
    );
    sandbox.git(&["switch", "-q", "topic"]);
    sandbox.habits(&DIFF).ok();
    sandbox
        .habits(&[&DIFF[..], &["--strict"]].concat())
        .exits(1);
    sandbox.git(&["merge", "-q", "--no-commit", "main"]);
    sandbox
        .habits(&["audit", "--staged"])
        .ok()
        .says("No findings");
}

#[test]
fn a_rename_leaves_one_path_and_adds_only_its_edit() {
    let text = |word: &str| format!("TODO\n{}", format!("{word}\n").repeat(40));
    let gates = ["deny change db/**", "deny edit adding /TODO/"];
    let sandbox = branched(&gates, &[("db/1.sql", &text("one")), ("b", &text("two"))]);
    sandbox.git(&["mv", "db/1.sql", "moved é.sql"]);
    sandbox.git(&["mv", "b", "c"]);
    sandbox.write("c", text("two") + "TODO too\n");
    sandbox.write("db/2.sql", "new\n").commit_all("Move");
    assert_eq!(found(&sandbox, &DIFF), ["PRJ-02 c 42", "PRJ-01 db/1.sql 1"]);
}

#[test]
fn a_file_with_no_text_to_search_still_has_a_path() {
    let gates = [
        "deny create *.bin",
        "deny create lacking /License/",
        "deny edit *.lock",
    ];
    let sandbox = branched(&gates, &[]);
    sandbox.write("a.bin", b"\0\0\0\x01\xff");
    sandbox.write("big", "x".repeat((8 << 20) + 1));
    sandbox.write("Cargo.lock", "License");
    sandbox.write("last", "No notice").commit_all("Add");
    assert_eq!(found(&sandbox, &DIFF), ["PRJ-01 a.bin 1", "PRJ-02 last 1"]);
    let unknown = columns(&sandbox.json(&DIFF)["unknown"], "card file");
    assert_eq!(unknown, ["PRJ-03 Cargo.lock", "PRJ-02 a.bin", "PRJ-02 big"]);
}

#[test]
fn staged_reads_the_index_even_before_the_first_commit() {
    let sandbox = Sandbox::new();
    let gates = [
        "deny edit *.py adding /print/",
        "deny commit not matching /^fix$/",
    ];
    sandbox.write(RULES, card(1, "Rule", &gates));
    sandbox.write("a.py", "print()\n").write("b.py", "pass\n");
    sandbox.git(&["add", "a.py", "b.py"]);
    sandbox.write("a.py", "pass\n").write("b.py", "print()\n");
    assert_eq!(found(&sandbox, &["audit", "--staged"]), ["PRJ-01 a.py 1"]);
    let with_message = ["audit", "--staged", "--message-file", ".git/MESSAGE"];
    sandbox.write(".git/MESSAGE", "\u{feff}\r\nfix\r\n\r\n# A comment\r\n");
    assert_eq!(found(&sandbox, &with_message).len(), 1);
    sandbox.write(".git/MESSAGE", "oops\n");
    assert_eq!(found(&sandbox, &with_message)[1], "PRJ-01 oops null");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_message_is_read_as_git_stores_it() {
    let sandbox = branched(&["deny commit matching /^[#;]12|SECRET/m"], &[]);
    let hook = "#!/bin/sh\nexec habits audit --staged --message-file \"$1\"\n";
    sandbox.write(".git/hooks/commit-msg", hook);
    let mut chmod = sandbox.command("chmod");
    chmod.args(["+x", ".git/hooks/commit-msg"]);
    sandbox.finish(chmod, "").ok();
    let cases = [
        ("core.commentChar=#", "Fix\n\n#12", "--no-edit", 1),
        ("core.commentChar=#", "Fix\n\n#12", "--edit", 0),
        ("commit.cleanup=strip", "Fix\n\n#12", "--no-edit", 0),
        ("core.commentChar=;", "Fix\n\n#12", "--edit", 1),
        ("core.commentChar=;", "Fix\n\n;12", "--edit", 0),
        ("core.commentChar=;", "Fix", "-ev", 0),
        ("core.commentChar=auto", "Fix\n\n#12", "-ev", 1),
    ];
    for (number, (setting, message, flag, status)) in cases.into_iter().enumerate() {
        sandbox
            .write("a", format!("SECRET {number}\n"))
            .git(&["add", "a"]);
        let mut git = sandbox.command("git");
        git.env("GIT_EDITOR", "true");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            setting,
        ]);
        git.args(["commit", flag, "-m", message]);
        assert_eq!(
            sandbox.finish(git, "").status,
            status,
            "{setting} {message} {flag}"
        );
    }
}

#[test]
fn a_commit_that_was_merged_was_not_made_on_main() {
    let sandbox = branched(
        &["deny commit on main", "deny branch not matching /^fix/"],
        &[],
    );
    sandbox.write("a", "1").commit_all("By a branch");
    sandbox.git(&["switch", "-q", "main"]);
    sandbox.git(&["merge", "-q", "--no-ff", "--no-edit", "topic"]);
    sandbox.commit_all("Direct");
    assert_eq!(
        found(&sandbox, &["audit", "--diff", "HEAD~2"]),
        ["PRJ-01 Direct null"]
    );
}

#[test]
fn on_a_detached_head_ci_names_the_branch() {
    let mut sandbox = branched(&["deny branch not matching /^fix/", "deny edit a"], &[]);
    sandbox.write("a", "1").commit_all("Change");
    sandbox.git(&["switch", "-q", "--detach"]);
    assert_eq!(found(&sandbox, &DIFF), ["PRJ-02 a 1"]);
    sandbox.set_var("GITHUB_HEAD_REF", "patch-1");
    assert_eq!(
        found(&sandbox, &DIFF),
        ["PRJ-02 a 1", "PRJ-01 patch-1 null"]
    );
}

#[test]
fn a_project_inside_a_repository_sees_its_own_files() {
    let inner = card(1, "Rule", &["deny edit /a", "warn commit /a"]);
    let files = [
        ("app/.claude/habits/root", ""),
        ("app/.claude/habits/gates.md", &inner),
    ];
    let sandbox = branched(&[], &files);
    sandbox.write("a", "1").commit_all("Outside");
    sandbox.write("app/a", "2").commit_all("Inside");
    let args = [&DIFF[..], &["-C", "app"]].concat();
    assert_eq!(found(&sandbox, &args), ["PRJ-01 a 1", "PRJ-01 Inside null"]);
}

#[test]
fn missing_history_is_an_error_that_names_its_cause() {
    let sandbox = branched(&["deny edit a"], &[]);
    sandbox.commit_all("One");
    sandbox.commit_all("Two");
    let run = sandbox.habits(&["audit", "--diff", "mian"]);
    run.exits(2).says("git knows no commit `mian`");
    let origin = format!("file://{}", sandbox.root.display());
    for (folder, branches) in [
        ("../one", "--single-branch"),
        ("../all", "--no-single-branch"),
    ] {
        sandbox.git(&["clone", "-q", "--depth=1", branches, &origin, folder]);
        let run = sandbox.habits(&[&DIFF[..], &["-C", folder]].concat());
        run.exits(2)
            .says("shallow clone")
            .says("git fetch --unshallow");
    }
    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    sandbox.habits(&DIFF).exits(2).says("not a git repository");
}
