#!/usr/bin/env python3
"""Times `habits` beside its peers, and prints a Markdown table. See docs/performance.md."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import peers
import rows_history
import rows_hook
import rows_project
import rows_tree
import table
from bench import HERE, Bench
from measure import WrongAnswerError

PAGE = HERE.parent / "docs/performance.md"
GROUPS: dict[str, Callable[[Bench], Iterator[table.Row]]] = {
    "hook": rows_hook.hook,
    "task": rows_hook.task,
    "long-session": rows_hook.long_session,
    "no-journal": rows_hook.no_journal,
    "folder-commands": rows_tree.folder_commands,
    "git-gates": rows_tree.git_gates,
    "audit": rows_history.audit,
    "sessions": rows_history.given_sessions,
    "recall": rows_history.recall,
    "learn": rows_history.learn,
    "usual-project": rows_project.usual,
    "large-project": rows_project.large,
    "debt": rows_project.debt,
}


def parse_arguments() -> argparse.Namespace:
    # Not in the home folder, whose own instruction files would load in every project below it.
    cache = Path(f"/var/tmp/habits-bench-{os.getuid()}")
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("--habits", type=Path, metavar="BIN", help="time this binary, and build none")
    option("--only", action="append", choices=GROUPS, metavar="ROW", help=", ".join(GROUPS))
    option("--sessions", type=Path, metavar="DIR", help="also time `audit` on these transcripts")
    option("--scale", type=float, default=1, help="shrink the large inputs: 0.05 for a trial")
    option("--cache", type=Path, default=cache, metavar="DIR", help="for inputs and peers")
    option("--write", action="store_true", help="replace the table in docs/performance.md")
    arguments = parser.parse_args()
    if arguments.habits and not arguments.habits.is_file():
        parser.error(f"there is no binary at {arguments.habits}")
    if arguments.sessions and not any(arguments.sessions.rglob("*.jsonl")):
        parser.error(f"there is no .jsonl file under {arguments.sessions}")
    if "sessions" in (arguments.only or []) and not arguments.sessions:
        parser.error("--only sessions needs --sessions DIR")
    if arguments.scale <= 0:
        parser.error("--scale must be above 0")
    if arguments.write and (arguments.only or arguments.scale != 1):
        parser.error("--write takes a full run, with no --only or --scale")
    arguments.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    if arguments.cache.lstat().st_uid != os.getuid():
        parser.error(f"{arguments.cache} is another user's: name a folder of yours with --cache")
    return arguments


def build() -> Path:
    """Builds the binary as a release is built."""
    target = HERE.parent / "target"
    command = ["cargo", "rustc", "--locked", "--profile", "dist", "--bin", "habits"]
    static = ["-C", "target-feature=+crt-static", "-C", "relocation-model=static"]
    flags = static if sys.platform == "linux" else []
    subprocess.run([*command, "--target-dir", target, "--", *flags], cwd=HERE, check=True)
    return target / "dist/habits"


def main() -> int:
    arguments = parse_arguments()
    lines, failed = [table.HEADER], []
    print(table.HEADER, flush=True)
    with tempfile.TemporaryDirectory(prefix="habits-bench-") as scratch:
        paths = (arguments.habits or build(), arguments.cache, Path(scratch))
        habits, cache, folder = (path.resolve() for path in paths)
        # As an install does. The linker's own file lies in small pages, and is slower to start.
        (folder / "bin").mkdir()
        habits = Path(shutil.copy(habits, folder / "bin/habits"))
        sessions = arguments.sessions and arguments.sessions.resolve()
        bench = Bench(habits, cache, folder, arguments.scale, sessions)
        for name in dict.fromkeys(arguments.only or GROUPS):
            try:
                for row in GROUPS[name](bench):
                    lines.append(row.measure())
                    print(lines[-1], flush=True)
            except WrongAnswerError as error:
                print(f"error: a wrong answer in {name}: {error}", file=sys.stderr)
                failed.append(name)
        os.chdir(HERE)
    today = datetime.now(UTC).date()
    lines.append(f"\nMeasured on {today}: {table.machine()}.\nWith {peers.versions()}.\n")
    print(lines[-1], end="")
    if failed:
        print(f"error: wrong answers in {', '.join(failed)}", file=sys.stderr)
    elif arguments.write:
        table.write(PAGE, "\n".join(lines))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
