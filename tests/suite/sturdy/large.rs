//! In a large tree the hook lists no more, and asks git no more, than its verdict takes.

use super::{RULES, card};
use crate::cases::Agent;
use crate::support::{Run, Sandbox};

/// Of the sources in `src`, only the last logs.
fn project(gate: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(RULES, card(1, [gate]));
    for name in ["src/a.ts", "src/b.ts", "db/1.sql", "notes.txt"] {
        sandbox.write(name, "one\n");
    }
    sandbox.write("src/z.ts", "console.log(1)\n");
    sandbox.write(".gitignore", "*.log\n").commit_all("Start");
    sandbox
}

fn hook(sandbox: &Sandbox, command: &str) -> Run {
    let call = serde_json::json!({"tool_name": "Bash", "tool_input": {"command": command}});
    Agent::new(sandbox, "one").fire("PreToolUse", call)
}

#[test]
fn one_file_stands_for_a_folder_only_where_none_could_fire() {
    let sed = "grep -rl o src | xargs sed -i s/o/u/";
    for (test, command, status) in [
        ("adding", "mv src lib", 0),
        ("adding", sed, 0),
        ("adding", "cp -r src lib", 2),
        ("adding", "mv src lib; echo console.log >> lib/b.ts", 2),
        ("adding", "rm -r src; echo console.log > src/b.ts", 2),
        ("removing", "mv src lib", 0),
        ("removing", "rm -r src", 2),
        ("containing", "mv src lib", 2),
        ("containing", sed, 2),
        ("lacking", "mv src lib", 2),
    ] {
        let sandbox = project(&format!("deny edit *.ts {test} /console/"));
        assert_eq!(hook(&sandbox, command).status, status, "{test}: {command}");
    }
    for (gate, is_unknown) in [
        ("*.ts adding", true),
        ("*.ts removing", true),
        ("*.py adding", false),
    ] {
        let run = project(&format!("deny edit {gate} /console/")).habits(&["try", sed]);
        assert_eq!(run.stdout.contains("PRJ-01"), is_unknown, "{gate}: {run:?}");
    }
}

#[test]
fn git_is_asked_the_narrowest_question() {
    let (destructive, commits) = ("deny destructive", "deny commit db/**");
    for (gate, command, status, questions) in [
        (destructive, "rm -r src", 0, "status -uall src"),
        (destructive, "rm -r db", 2, "status -uall db"),
        (destructive, "git checkout .", 2, "status -uno"),
        (commits, "git commit -m x", 0, "diff db"),
        (commits, "git commit -am x", 2, "status -uno db"),
        (
            commits,
            "git add . && git commit -m x",
            2,
            "status -uall db",
        ),
        (commits, "git add src && git commit -m x", 0, "diff db"),
        (
            "deny commit *.sql",
            "git add notes.txt; git commit -m x",
            0,
            "diff",
        ),
        (
            "deny commit lib/**",
            "git mv src lib && git commit -m x",
            2,
            "status -uall lib; check-ignore",
        ),
    ] {
        let mut sandbox = project(gate);
        sandbox.write("db/1.sql", "two\n");
        let trace = sandbox.path("~/trace");
        sandbox.set_var("GIT_TRACE", trace.to_str().unwrap());
        assert_eq!(hook(&sandbox, command).status, status, "{command}");
        let asked = |line: &str| {
            let mut words = line.split_once("built-in: git ")?.1.split(' ');
            let mut kept = vec![words.next()?];
            kept.extend(words.filter_map(|word| match word.split_once(')') {
                Some((_, path)) => Some(path.trim_end_matches('\'')),
                None => word.starts_with("-u").then_some(word),
            }));
            kept.dedup();
            Some(kept.join(" "))
        };
        let asked: Vec<String> = sandbox.read("~/trace").lines().filter_map(asked).collect();
        assert_eq!(asked.join("; "), questions, "{command}");
    }
}
