"""The hook: before a call, late in a long session, and on a transcript that it has never seen."""

import itertools
import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import transcripts
from agent import Agent, Json, Step
from bench import HERE, Bench, Place
from measure import Answer, Job
from peers import SAFETY_NET
from projects import CARDS, GATES, project
from table import MEGABYTE, Row, Target, size
from transcripts import CALLS_A_TURN, Transcript

COMPOUND = "cd src/order && pnpm exec tsc --noEmit 2>&1 | tail -20 && git status --short; ls -la"
COMMIT = 'git add src && git commit -m "fix(order): round the total"'
CLAIM = "I rounded the total. All tests pass."
PRE_TOOL_USE = f"`PreToolUse`, {len(CARDS)} cards and {len(GATES)} gates, a compound command"


def is_silent(answer: Answer) -> bool:
    return answer == Answer(0, "", "")


def has_receipt(answer: Answer) -> bool:
    return answer.status == 0 and "changed · tests passed" in answer.output


def goes_ahead(answer: Answer) -> bool:
    return is_silent(answer) or has_receipt(answer)


def blocks_for(word: str) -> Callable[[Answer], bool]:
    return lambda answer: answer.status == 2 and word in answer.errors


@dataclass(frozen=True)
class Session:
    place: Place
    transcript: Path

    def payload(self, event: str, fields: Json) -> str:
        origin: Json = {"session_id": self.transcript.stem, "transcript_path": str(self.transcript)}
        origin |= {"cwd": str(self.place.folder), "permission_mode": "default", "prompt_id": "last"}
        return json.dumps(origin | {"hook_event_name": event} | fields)

    def hook(self, event: str, fields: Json, is_right: Callable[[Answer], bool] = is_silent) -> Job:
        payload = self.payload(event, fields)
        return replace(self.place.habits("hook", is_right=is_right), stdin=lambda: payload)

    def before(self, command: str, is_right: Callable[[Answer], bool] = is_silent) -> Job:
        call: Json = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.hook("PreToolUse", call | {"tool_use_id": "toolu_next"}, is_right)

    def after(self, step: Step, call: str) -> Job:
        fields: Json = {"tool_name": step.tool, "tool_input": step.input, "tool_use_id": call}
        if step.failed:
            return self.hook("PostToolUseFailure", fields | {"error": step.shown})
        return self.hook("PostToolUse", fields | {"tool_response": step.response})

    def stop(self, message: str, is_right: Callable[[Answer], bool] = is_silent) -> Job:
        """Each run is in a new turn, since a turn is blocked only once."""
        fields: Json = {"stop_hook_active": False, "last_assistant_message": message}
        turns = (
            self.payload("Stop", fields | {"prompt_id": f"{message} {it}"})
            for it in itertools.count()
        )
        return replace(self.hook("Stop", fields, is_right), stdin=turns.__next__)

    def stop_with_receipt(self) -> Job:
        """A receipt is shown once, so the mark of the last one is taken away before each run."""
        marks = Path(self.place.env["HABITS_STATE_DIR"], "sessions", self.transcript.stem, "once")
        earlier = set(marks.iterdir())

        def forget() -> None:
            for mark in set(marks.iterdir()) - earlier:
                mark.unlink()

        return replace(self.stop("I rounded the total.", has_receipt), prepare=forget)


def watched(bench: Bench, name: str, root: Path, calls: int) -> Session:
    """A session whose every event the hook has seen. It ends with a passing test run."""
    session = Session(bench.place(name, root), bench.scratch / f"{name}.jsonl")
    random = Random(calls)
    agent = Agent(random, str(root), files=4 + calls // 30)
    steps = itertools.chain(
        (agent.step() for _ in range(calls - 2)), [agent.edit(), agent.passing_test()]
    )
    with session.transcript.open("wb", buffering=0) as file:
        transcript = Transcript(file, random, str(root), name)
        session.hook("SessionStart", {"source": "startup"}, lambda it: it.status == 0).run()
        for number, step in enumerate(steps):
            if number % CALLS_A_TURN == 0:
                prompt: Json = {"prompt": "Go on.", "prompt_id": f"turn-{number}"}
                transcript.prompt("Go on.", f"turn-{number}")
                session.hook("UserPromptSubmit", prompt).run()
            session.after(step, transcript.call(step)).run()
    # Silence is the right answer to what is timed, so show first that the gates are awake.
    session.before(f"{COMPOUND} && npm install", blocks_for("PRJ-01")).run()
    return session


def hook(bench: Bench) -> Iterator[Row]:
    session = watched(bench, "hook", project(bench).folder, 10)
    ours, place = session.before(COMPOUND), session.place

    def fed(peer: Job | None) -> Job | None:
        return peer and replace(peer, stdin=ours.stdin, is_right=is_silent)

    true = place.peer("true")
    yield Row(PRE_TOOL_USE, ours, "`true`", true, Target(within=3))
    safety_net = place.peer(SAFETY_NET.program(bench.cache), "hook", "--coding-cli")
    yield Row("the same", ours, str(SAFETY_NET), fed(safety_net), Target(faster=40))
    script = place.peer(shutil.which("jq") and str(HERE / "path-hook.sh"))
    yield Row("the same", ours, "a `sh` and `jq` path hook", fed(script), Target(faster=10))
    yield Row("`PreToolUse`, a commit", session.before(COMMIT), "`true`", true)
    step = Agent(Random(0), str(place.folder), files=1).passing_test()
    yield Row("`PostToolUse`, a test run", session.after(step, "toolu_next"), "`true`", true)
    receipt = session.stop_with_receipt()
    yield Row("`Stop`, with a receipt", receipt, "`true`", true, Target(within=3))


def task(bench: Bench) -> Iterator[Row]:
    usual = project(bench).folder
    roots = [shutil.copytree(usual, bench.scratch / name) for name in ("shop-a", "shop-b")]
    busy, idle = (watched(bench, f"task-{root.name}", root, 10) for root in roots)
    plan = ["--type", "feature", "--will", "src/**", "--wont", "scripts/**", "--verify", "test"]
    busy.place.habits("task", "start", "Round the order total", *plan).run()
    busy.before("echo done >> scripts/release.sh", blocks_for("scripts/")).run()
    ours = busy.before(COMPOUND, lambda answer: answer.status == 0)
    yield Row("`PreToolUse` with a task open", ours, "with none", idle.before(COMPOUND))


def long_session(bench: Bench) -> Iterator[Row]:
    root, calls = project(bench).folder, max(10, bench.scaled(10_000))
    long, short = watched(bench, "long", root, calls), watched(bench, "short", root, 10)
    moments: dict[str, Callable[[Session], Job]] = {
        "`PreToolUse`, the compound command": lambda it: it.before(COMPOUND),
        "`PreToolUse`, a commit": lambda it: it.before(COMMIT),
        "`Stop`, a true claim": lambda it: it.stop(CLAIM, goes_ahead),
        "`Stop`, a false claim": lambda it: it.stop("The build succeeds.", blocks_for("build")),
    }
    for work, job in moments.items():
        yield Row(
            f"{work}, after {calls:,} calls", job(long), "after 10", job(short), Target(within=2)
        )


def no_journal(bench: Bench) -> Iterator[Row]:
    root, wanted = project(bench).folder, bench.scaled(100 * MEGABYTE)
    long = bench.input(
        f"transcript-{wanted}",
        lambda folder: transcripts.write_long(folder / "long.jsonl", root, wanted),
        transcripts.SOURCES,
    )
    session = Session(bench.place("no-journal", root), long.folder / "long.jsonl")
    lines = long.counts["lines"]
    arguments = ("-s", "length", str(session.transcript))
    jq = session.place.peer("jq", *arguments, is_right=lambda it: int(it.output) == lines)

    def stop(message: str, word: str) -> Job:
        return replace(session.stop(message, blocks_for(word)), prepare=session.place.forget)

    work = f"`Stop` with no journal, a transcript of {size(wanted)}"
    yield Row(work, stop(CLAIM, "test"), "`jq -s length`", jq, Target(faster=20, megabytes=30))
    work = "the same, for a check that never ran, so that all of it is read"
    never = stop("The build succeeds.", "build")
    yield Row(work, never, "`jq -s length`", jq, Target(megabytes=30))
