"""Commands that read every past session."""

import json
from collections.abc import Iterator
from dataclasses import replace

import transcripts
from agent import RARE_ERROR
from bench import Bench, Input, Place
from measure import Answer, Job
from peers import CCUSAGE
from projects import project
from table import MEGABYTE, Row, Target, size

BYTES = 2000 * MEGABYTE
TEN_GATES = (
    "deny run npm, yarn",
    "deny commit until passed test",
    r"deny commit not matching /^(feat|fix)(\(.+\))?: /",
    r"ask run git push unless asked /\bpush\b/i",
    r"deny edit src/**/*.ts adding /console\.log\(/",
    "deny read .env, *.pem",
    "deny destructive",
    "warn unread-edit",
    "deny unverified-claim",
    "warn stop after editing *.ts until passed test",
)


def history(bench: Bench, name: str, full_size: int = BYTES) -> tuple[Input, Place]:
    total = bench.scaled(full_size)
    past = bench.input(
        f"history-{total}", lambda it: transcripts.write_history(it, total), transcripts.SOURCES
    )
    # A slow job's only run must find the files in the page cache.
    for file in past.folder.rglob("*.jsonl"):
        file.read_bytes()
    return past, bench.place(name, project(bench).folder, CLAUDE_CONFIG_DIR=str(past.folder))


def audit_job(past: Input, place: Place) -> Job:
    def is_right(answer: Answer) -> bool:
        report = json.loads(answer.output)
        found = (report["sessions"], report["cards"][0]["broken"], report["skipped_lines"])
        return found == (past.counts["sessions"], past.counts["forbidden"], 0)

    gates = [word for gate in TEN_GATES for word in ("--gate", gate)]
    job = place.habits("audit", "--all", "--json", *gates, is_right=is_right)
    return replace(job, prepare=place.forget)


def audit(bench: Bench) -> Iterator[Row]:
    past, place = history(bench, "audit")
    ours, counts = audit_job(past, place), past.counts
    files = sorted(map(str, past.folder.rglob("*.jsonl")))
    jq = place.peer(
        "jq", "-c", ".type", *files, is_right=lambda it: it.output.count("\n") == counts["lines"]
    )
    work = f"`audit`, {size(counts['bytes'])} in {len(files):,} sessions, ten gates"
    yield Row(work, ours, "`jq -c .type`", jq, Target(faster=15, megabytes=150))

    def sums_tokens(answer: Answer) -> bool:
        return bool(json.loads(answer.output)["totals"]["outputTokens"] == counts["output tokens"])

    arguments = ("claude", "daily", "--offline", "--json")
    ccusage = place.peer(CCUSAGE.program(bench.cache), *arguments, is_right=sums_tokens)
    yield Row("the same", ours, f"{CCUSAGE}, which sums tokens", ccusage, Target(faster=1))
    tenth = audit_job(*history(bench, "audit-tenth", BYTES // 10))
    yield Row("the same", ours, "a tenth of the history", tenth, Target(within=12))


def given_sessions(bench: Bench) -> Iterator[Row]:
    if bench.sessions is None:
        return
    files = sorted(it for it in bench.sessions.rglob("*.jsonl") if it.is_file())
    # Reading them also puts them in the page cache.
    total = sum(len(file.read_bytes()) for file in files)
    folder = bench.scratch / "no-cards"
    folder.mkdir()
    place = bench.place("sessions", folder)

    def reads_some(answer: Answer) -> bool:
        return bool(json.loads(answer.output)["sessions"])

    audit = place.habits("audit", "--json", str(bench.sessions), is_right=reads_some)
    jq = place.peer("jq", "-c", ".type", *map(str, files))
    work = f"`audit`, default gates, {size(total)} of real sessions in {len(files):,} files"
    yield Row(work, replace(audit, prepare=place.forget), "`jq -c .type`", jq, Target(faster=10))


def recall(bench: Bench) -> Iterator[Row]:
    past, place = history(bench, "recall")

    def finds(answer: Answer) -> bool:
        return RARE_ERROR in json.dumps(json.loads(answer.output)["hits"][0])

    ours = place.habits("recall", "--all", "--json", RARE_ERROR, is_right=finds)
    # Builds the index.
    ours.run()
    rg = place.peer("rg", "-i", "-c", RARE_ERROR, str(past.folder))
    work = f"`recall --all`, warm, {size(past.counts['bytes'])}"
    yield Row(work, ours, "`rg -i -c`", rg, Target(faster=10))


def learn(bench: Bench) -> Iterator[Row]:
    past, place = history(bench, "learn")

    def learns(answer: Answer) -> bool:
        return any("pnpm" in it["title"] for it in json.loads(answer.output)["candidates"])

    def reads_nothing(answer: Answer) -> bool:
        return learns(answer) and json.loads(answer.output)["bytes_read"] == 0

    first = replace(place.habits("learn", "--all", "--json", is_right=learns), prepare=place.forget)
    again = place.habits("learn", "--all", "--json", is_right=reads_nothing)
    # Fills the cache.
    first.run()
    work = f"a second `learn --all`, which reads none of the {size(past.counts['bytes'])}"
    yield Row(work, again, "the first", first)
