"""The hook in a large tree: on a command that reaches a whole folder, and where a gate asks git."""

import shutil
import subprocess
from collections.abc import Iterator

from bench import Bench
from measure import Answer
from projects import project, sheet
from rows_hook import Session, blocks_for
from table import Row, Target

SED = "grep -rl total src | xargs sed -i s/total/sum/"


def with_gate(bench: Bench, name: str, sources: int, gate: str) -> Session:
    """A copy of a large project, in which one gate is all there is."""
    root = bench.scratch / f"{name}-tree"
    shutil.copytree(project(bench, sources, lines=1).folder, root)
    shutil.rmtree(root / ".claude")
    (root / ".claude/rules").mkdir(parents=True)
    (root / ".claude/rules/habits.md").write_text(sheet([("Rule", "Stop", [gate])], "PRJ"))
    place = bench.place(name, root)
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for words in ("add -A", "commit -qm Gate", "status -s"):
        subprocess.run(git + words.split(), cwd=root, env=place.env, check=True)
    return Session(place, bench.scratch / f"{name}.jsonl")


def folder_commands(bench: Bench) -> Iterator[Row]:
    files = bench.scaled(20_000)
    session = with_gate(bench, "folder", files, r"deny edit *.ts adding /console\.log/")
    session.before("echo console.log >> src/a.ts", blocks_for("PRJ-01")).run()
    find = session.place.peer(
        "find", "src", "-type", "f", is_right=lambda it: it.output.count("\n") == files
    )
    beside, target = "`find src -type f`", Target(within=1)
    work = f"`PreToolUse`, `mv src lib`, a content gate and {files:,} files"
    yield Row(work, session.before("mv src lib"), beside, find, target)
    yield Row(
        "the same, `grep -rl` piped to `xargs sed -i`", session.before(SED), beside, find, target
    )


def git_gates(bench: Bench) -> Iterator[Row]:
    files = bench.scaled(25_000)
    changed = "db/migrations/001_orders.sql"
    # For each gate: a command that it blocks, and the narrowest call that tells why.
    questions = {
        "deny destructive": [
            ("git checkout .", "diff --name-only"),
            ("git reset --hard", "status -s -uno"),
            ("rm -r db", "status -s -uall db"),
            ("rm -r db src", "status -s -uall db src"),
        ],
        "deny commit db/**": [
            ("git commit -m Orders", "diff --cached --name-only db"),
            ("git add -A && git commit -m Orders", "status -s -uall db"),
        ],
    }

    def names_it(answer: Answer) -> bool:
        return changed in answer.output

    for number, (gate, commands) in enumerate(questions.items()):
        session = with_gate(bench, f"git-{number}", files, gate)
        place = session.place
        (place.folder / changed).write_text("staged\n")
        subprocess.run(["git", "add", changed], cwd=place.folder, env=place.env, check=True)
        (place.folder / changed).write_text("not staged\n")
        for command, question in commands:
            # As the hook does, it leaves the index as it is.
            git = place.peer("git", "--no-optional-locks", *question.split(), is_right=names_it)
            ours = session.before(command, blocks_for(changed))
            work = f"`{gate}` on `{command}`, {files:,} files"
            yield Row(work, ours, f"`git {question}`", git, Target(within=1.3))
