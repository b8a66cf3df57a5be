use super::{Shop, assert_all, project, script};
use crate::shell::{Command, GitOperation, Output, Script};

fn named<'a>(script: &'a Script, program: &str) -> &'a Command {
    script
        .commands
        .iter()
        .rfind(|it| it.program() == program)
        .unwrap()
}

#[test]
fn a_commit_knows_what_must_have_passed() {
    let has_passed = |it: &Script| {
        it.succeeded_before(named(it, "git"))
            .any(|it| it.program() == "check")
    };
    let sure = "
        check && git commit
        check && echo ok && git commit
        (cd web && check) && git commit
        check > log 2>&1 && git commit
        timeout 9 bash -c 'check' && git commit
        check || exit 1⏎git commit
        check || { echo no; exit 1; }; git commit
        set -e; check; git commit
        set -o pipefail; check | tail && git commit
        if check; then git commit; fi
        if ! check; then exit 1; fi; git commit
        out=$(check) && git commit
    ";
    assert_all(sure, true, has_passed);
    let unsure = "
        check; git commit
        check | tail && git commit
        check || true && git commit
        check || git commit
        ! check && git commit
        check & git commit
        (check; true) && git commit
        set -e; check && true; git commit
        echo $(check) && git commit
        if check; then true; else git commit; fi
        if check; then true; fi && git commit
        git commit && check
    ";
    assert_all(unsure, false, has_passed);
}

#[test]
fn a_status_reaches_the_line_unless_something_hides_it() {
    let reaches = |it: &Script| named(it, "check").status_reaches_line;
    assert_all(
        "check\na; check\ncheck && a\na | check\nset -eo pipefail; check | a; b",
        true,
        reaches,
    );
    assert_all(
        "check; a\ncheck | a\ncheck || a\na || check\ncheck &\ncheck; exit 0",
        false,
        reaches,
    );
}

#[test]
fn a_pipeline_reads_as_its_parsed_words() {
    for (line, text) in [
        ("a; check  'x y' 2>&1|tail -3", "check x y 2>&1 | tail -3"),
        ("CI=1 timeout 5 check >out", "timeout 5 check > out"),
        (
            "(cd web && check) 2>&1 | head",
            "cd web 2>&1; check 2>&1 | head",
        ),
        ("bash -c 'check | head'", "check | head"),
        ("echo $(check) | head", "check"),
    ] {
        assert_eq!(&*named(&script(line), "check").pipeline.text, text);
    }
}

#[test]
fn a_command_knows_its_folder_and_output() {
    let script =
        script("cd web && make -C ../db > log; uv run --directory ../api pytest | tail; ssh h ls");
    let folder = |name| {
        named(&script, name)
            .folder
            .as_ref()
            .map(|it| project().show(it))
    };
    assert_eq!(
        [folder("make"), folder("pytest"), folder("ls")],
        [Some("db".into()), Some("api".into()), None]
    );
    assert_eq!(
        named(&script, "make").output,
        Output::File(project().root.join("web/log"))
    );
    assert_eq!(named(&script, "pytest").output, Output::Piped);
}

#[test]
fn git_and_gh_say_what_they_do() {
    let told = |line| match script(line).commands.pop().unwrap().doing {
        Some(GitOperation::Commit(commit)) => format!("commit {:?}", commit.message),
        Some(GitOperation::Branch { name, .. }) => format!("branch {name:?}"),
        Some(GitOperation::Pr { text, .. }) => format!("pr {text:?}"),
        _ => String::new(),
    };
    for (line, expected) in [
        ("git commit -am a -m b", r#"commit Some("a\n\nb")"#),
        (
            "git commit -m \"$(cat <<'E'⏎a $b⏎⏎c⏎E⏎)\"",
            r#"commit Some("a $b\n\nc")"#,
        ),
        (
            "echo a > /tmp/m; git commit -F /tmp/m --trailer 'B: c'",
            r#"commit Some("a\n\nB: c")"#,
        ),
        ("echo a | git commit --file=-", r#"commit Some("a")"#),
        ("git commit -m \"a $UNSET\"", "commit None"),
        ("git commit --amend --no-edit", "commit None"),
        ("git commit --dry-run", ""),
        ("git commit -h", ""),
        ("git switch -c a origin/b", r#"branch Some("a")"#),
        ("git worktree add -b a ../a", r#"branch Some("a")"#),
        ("git branch a", r#"branch Some("a")"#),
        ("git branch -m old a", r#"branch Some("a")"#),
        ("git branch -D a", ""),
        ("git branch --list 'a*'", ""),
        ("gh pr create -t a -b b", r#"pr Some("a\n\nb")"#),
        ("gh pr create --fill", "pr None"),
        ("gh pr edit 1 --add-label a", ""),
    ] {
        assert_eq!(told(line), expected, "{line}");
    }
}

#[test]
fn a_commit_follows_what_the_line_did_first() {
    for (line, branch, files) in [
        ("git commit", "main", "src/staged.ts"),
        (
            "git switch -c x && git commit -a",
            "x",
            "api/server.py src/cart.ts src/staged.ts",
        ),
        (
            "git checkout dev && git add api && git commit",
            "dev",
            "api/server.py src/staged.ts",
        ),
        (
            "git checkout -- README.md; git commit src/cart.ts",
            "main",
            "src/cart.ts",
        ),
        (
            "git reset && git add '*.txt' && git commit",
            "main",
            "notes.txt",
        ),
        (
            "git commit; echo a > new.md; git add new.md; git commit",
            "main",
            "new.md",
        ),
        (
            "git reset; git rm README.md; git commit",
            "main",
            "README.md",
        ),
        (
            "git -C ../other switch x; git commit",
            "main",
            "src/staged.ts",
        ),
    ] {
        let script = script(line);
        let commit = script.commands.last().unwrap();
        let held: Vec<String> = script
            .committed_files(commit, None, &|_| true, &Shop)
            .unwrap()
            .iter()
            .map(|it| project().show(it))
            .collect();
        assert_eq!(
            (&*script.branch_at(commit, &Shop).unwrap(), &*held.join(" ")),
            (branch, files),
            "{line}"
        );
    }
}
