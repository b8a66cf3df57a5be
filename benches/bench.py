"""What every group of rows works with: the binary, cached inputs and a scratch home."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Answer, Job, succeeds

HERE = Path(__file__).resolve().parent
# What an input holds, by which answers are checked: its lines, its planted mistakes.
Counts = dict[str, int]


@dataclass(frozen=True)
class Input:
    folder: Path
    counts: Counts


@dataclass(frozen=True)
class Bench:
    habits: Path
    cache: Path
    scratch: Path
    scale: float
    # Real transcripts, if the user has named a folder of them.
    sessions: Path | None

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def input(self, name: str, build: Callable[[Path], Counts], sources: list[str]) -> Input:
        """Builds an input, unless the cache has it from the same source files."""
        folder, stamp = self.cache / name, self.cache / f"{name}.json"
        recipe = hashlib.sha256(b"".join((HERE / it).read_bytes() for it in sources)).hexdigest()
        saved = json.loads(stamp.read_text()) if stamp.exists() and folder.exists() else {}
        if recipe not in saved:
            print(f"Generating {folder}", file=sys.stderr)
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            saved = {recipe: build(folder)}
            stamp.write_text(json.dumps(saved))
            # Writing it out later would fall into a measurement.
            os.sync()
        return Input(folder, saved[recipe])

    def place(self, name: str, folder: Path, **settings: str) -> "Place":
        """A folder to run in, with a home and a state folder that nothing else has used."""
        home, temporary = self.scratch / name, self.scratch / "tmp"
        (home / ".claude").mkdir(parents=True)
        temporary.mkdir(exist_ok=True)
        env = {
            "PATH": f"{self.habits.parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "TMPDIR": str(temporary),
            "HABITS_STATE_DIR": str(home / "state"),
            "CLAUDE_PROJECT_DIR": str(folder),
        }
        return Place(self.habits, folder, env | settings)


@dataclass(frozen=True)
class Place:
    binary: Path
    folder: Path
    env: dict[str, str]

    def habits(self, *arguments: str, is_right: Callable[[Answer], bool] = succeeds) -> Job:
        return Job([str(self.binary), *arguments], self.folder, self.env, is_right)

    def peer(
        self, program: str | None, *arguments: str, is_right: Callable[[Answer], bool] = succeeds
    ) -> Job | None:
        found = program and shutil.which(program)
        return Job([found, *arguments], self.folder, self.env, is_right) if found else None

    def forget(self) -> None:
        """Deletes every journal and cache."""
        shutil.rmtree(self.env["HABITS_STATE_DIR"], ignore_errors=True)
