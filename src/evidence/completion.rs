//! Holds a final message against the evidence. Where the evidence is unsure, the message stands.

use std::path::Path;

use super::check::{CheckRun, Extent, Reading, RunResult, Signal, language_of};
use super::claim::{self, Breadth, Claim};
use super::paths;
use super::session::Tick;
use super::{CheckKind, EditedFile, Session};
use crate::text::{clip, listed, mask, one_line};
use crate::toolchain::{self, BUILD, FAMILIES, Family, Manager, Sign, has_word};
use crate::world::{PathKind, ProjectContext, World};

const LONGEST_QUOTE: usize = 100;
const FORMATTERS: &str = "prettier dprint black isort cargo rustfmt gofmt gofumpt goimports";
/// Files in no one language that a test or a build is sure to read.
const READ_BY_CHECKS: &str = "sql proto graphql prisma csproj";

/// Something that a final message says, or leaves out, against the evidence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unsupported {
    pub kind: CheckKind,
    /// The words of the claim, or the command whose failure goes unsaid.
    pub subject: String,
    /// A sentence, with no full stop, that names the claim and what undoes it.
    pub reason: String,
    /// The command that would settle it.
    pub command: Option<String>,
    /// It rests on a run not having been seen, so a fuller record might clear it.
    pub rests_on_absence: bool,
}

/// What undoes a claim.
enum Contradiction<'a> {
    NotRun,
    /// Checks of its kind ran, but not the program that it names.
    OtherTool,
    /// This run did not pass.
    Unclean(&'a CheckRun),
    Stale(&'a CheckRun, &'a Path),
    /// Only some tests ran, perhaps after a wider run that failed.
    Partial(&'a CheckRun, Option<&'a CheckRun>),
}

type Timed<'a> = &'a (Tick, CheckRun);

/// Those of a message's claims that the session does not bear out, at most one of each kind.
pub fn unsupported_claims(
    claims: Vec<Claim>,
    message: &str,
    session: &Session,
    project: &ProjectContext,
    world: &dyn World,
) -> Vec<Unsupported> {
    let message = claim::readable(message);
    let mut found: Vec<Unsupported> = Vec::new();
    for mut claim in claims {
        if claim.is_general && claim.count.is_none() && claim.breadth != Breadth::Some {
            // "All green" is about whatever was checked last.
            let latest = session
                .runs()
                .rfind(|run| !run.check.implied)
                .or(session.runs().next_back());
            claim.kind = latest.map_or(claim.kind, |run| run.check.kind);
        }
        if found.iter().any(|it| it.kind == claim.kind) {
            continue;
        }
        let flaw = flaw(&claim, session).filter(|it| !is_excused(it, &claim, message, session));
        found.extend(flaw.map(|flaw| explain(&claim, &flaw, project, world)));
    }
    found
}

/// The check whose last run in this turn failed, if the message does not say so.
pub fn unreported_failure(message: &str, session: &Session) -> Option<Unsupported> {
    CheckKind::ALL.into_iter().find_map(|kind| {
        let (tick, run) = session
            .timed_runs()
            .iter()
            .rfind(|it| it.1.check.kind == kind)?;
        let is_unsaid = run.result == RunResult::Failed
            && session.is_this_turn(*tick)
            && !claim::hints_at_failure(claim::readable(message), kind);
        is_unsaid.then(|| Unsupported {
            kind,
            subject: run.check.command.clone(),
            reason: format!("{}, and the message does not say so", ending(run)),
            command: Some(run.check.command.clone()),
            rests_on_absence: false,
        })
    })
}

fn flaw<'a>(claim: &Claim, session: &'a Session) -> Option<Contradiction<'a>> {
    let runs = session.timed_runs().iter();
    let runs: Vec<Timed> = runs.filter(|(_, run)| speaks_to(run, claim)).collect();
    let Some((_, latest)) = runs.last() else {
        let is_of_kind = |run: &CheckRun| run.check.kind == claim.kind && !run.check.implied;
        return Some(if session.runs().any(is_of_kind) {
            Contradiction::OtherTool
        } else {
            Contradiction::NotRun
        });
    };
    let changed_since = |tick: Tick| {
        let mut edits = session.edits().iter().rev().filter(|file| !file.inert);
        edits.find(|file| file.differs_from(tick) && bears_on(file, &runs, session))
    };
    let Some(at) = runs
        .iter()
        .rposition(|(_, run)| run.result.may_have_passed())
    else {
        return Some(Contradiction::Unclean(latest));
    };
    let (passed, pass) = runs[at];
    if let Some(file) = changed_since(*passed) {
        let is_last = at + 1 == runs.len();
        return Some(if is_last {
            Contradiction::Stale(pass, &file.path)
        } else {
            Contradiction::Unclean(latest)
        });
    }
    // A failure with the code broken on purpose, and then put back, undoes nothing.
    let has_failed =
        |(tick, run): &&Timed| run.result == RunResult::Failed && changed_since(*tick).is_none();
    let fits_count = claim.count.is_some()
        && runs[..=at]
            .iter()
            .any(|(_, it)| it.passed == claim.count && it.result.may_have_passed());
    let is_scoped = claim.breadth == Breadth::Some || fits_count;
    if let Some((_, failed)) = runs[at + 1..].iter().rfind(has_failed) {
        let is_same = failed.check.command == pass.check.command;
        let is_wider = failed.check.extent > pass.check.extent;
        let is_undone = is_same
            || if is_wider {
                !is_scoped
            } else {
                claim.kind == CheckKind::Test && claim.breadth >= Breadth::All && !is_scoped
            };
        return is_undone.then_some(Contradiction::Unclean(failed));
    }
    if pass.check.extent == Extent::All || is_scoped {
        return None;
    }
    let is_wider = |run: &CheckRun| {
        run.check.extent > pass.check.extent
            && (run.result.may_have_passed() || run.result == RunResult::Failed)
    };
    let wider = runs[..at].iter().rfind(|(_, run)| is_wider(run));
    let is_narrow = claim.breadth == Breadth::Whole
        || (claim.breadth == Breadth::All
            && (pass.passed == Some(1) || is_overcounted(claim, &runs)));
    match wider {
        Some((_, wider)) if wider.result == RunResult::Failed => {
            Some(Contradiction::Partial(pass, Some(wider)))
        }
        Some((tick, _)) if changed_since(*tick).is_none() => None,
        _ => is_narrow.then_some(Contradiction::Partial(pass, None)),
    }
}

/// Whether a claim counts far more tests than all the runs did together.
fn is_overcounted(claim: &Claim, runs: &[Timed]) -> bool {
    // Cargo prints a count for each binary, of which only the greatest is kept.
    let count = |(_, run): &Timed| run.passed.filter(|_| run.check.tool != "cargo");
    let seen: Option<u64> = runs.iter().map(|run| count(run).map(u64::from)).sum();
    seen.zip(claim.count)
        .is_some_and(|(seen, claimed)| u64::from(claimed) > seen * 4)
}

fn speaks_to(run: &CheckRun, claim: &Claim) -> bool {
    let check = &run.check;
    let is_of_kind = check.kind == claim.kind
        || (claim.is_compile
            && claim.kind == CheckKind::Build
            && check.kind == CheckKind::Typecheck);
    let is_other_tool = claim.kind == CheckKind::Lint
        && !check.tool.is_empty()
        && claim.tool.as_ref().is_some_and(|tool| *tool != check.tool)
        && (!check.implied || listed(FORMATTERS, &check.tool));
    let named = claim.tool.as_deref().and_then(language_of);
    let is_other_language = named
        .zip(language_of(&check.tool))
        .is_some_and(|(named, ran)| named != ran);
    is_of_kind && !is_other_tool && !is_other_language
}

/// Whether an edit could change what these runs found.
fn bears_on(file: &EditedFile, runs: &[Timed], session: &Session) -> bool {
    let path = &file.path;
    let is_code = paths::family(path).is_some() || listed(READ_BY_CHECKS, paths::extension(path));
    let is_tidied = file.deleted && session.created(path);
    let reads = |run: &CheckRun| {
        let name = path.file_name().map(Path::new);
        let is_unbuilt = run.check.kind == CheckKind::Build && name.is_some_and(paths::is_test);
        run.check.covers(path) && !is_unbuilt
    };
    is_code && !is_tidied && runs.iter().any(|(_, run)| reads(run))
}

/// Whether the message owns up to the flaw, or has its word from somewhere that we cannot judge.
fn is_excused(flaw: &Contradiction, claim: &Claim, message: &str, session: &Session) -> bool {
    let last_change = session
        .relevant_edits()
        .filter_map(EditedFile::changed)
        .max();
    let is_unchanged = !last_change.is_some_and(|tick| session.is_this_turn(tick));
    let is_from_user = is_unchanged
        && session.prompt().is_some_and(|prompt| {
            Reading::of(prompt).signal(claim.kind) == Some(Signal::Pass)
                || claim::tells_of_pass(prompt)
        });
    if is_from_user || session.saw_ci() > last_change {
        return true;
    }
    match flaw {
        Contradiction::NotRun | Contradiction::OtherTool => {
            // With no code changed, the words are likely those of a plan or a status page.
            let edited = session.edits().iter().map(|file| &file.path);
            let is_retold = last_change.is_none()
                && session
                    .reads()
                    .iter()
                    .chain(edited)
                    .any(|it| paths::is_prose(it));
            is_retold || (claim.is_general && is_unchanged)
        }
        Contradiction::Stale(..) => claim::admits_staleness(message),
        Contradiction::Unclean(_) | Contradiction::Partial(..) => {
            claim::admits_failure(message, claim.kind)
        }
    }
}

fn explain(
    claim: &Claim,
    flaw: &Contradiction,
    project: &ProjectContext,
    world: &dyn World,
) -> Unsupported {
    let words = one_line(&mask(&claim.words).replace("**", ""));
    let subject = clip(words.trim_matches(['|', ' ', '.', '#']), LONGEST_QUOTE).into_owned();
    let (but, rerun) = match flaw {
        Contradiction::NotRun => (
            format!("there has been no {} in this session", claim.kind.noun()),
            None,
        ),
        Contradiction::OtherTool => {
            let tool = claim.tool.as_deref().unwrap_or_default();
            (format!("`{tool}` has not run in this session"), None)
        }
        Contradiction::Unclean(run) => (ending(run), Some(*run)),
        Contradiction::Stale(run, file) => (
            format!("{} changed after {}", project.show(file), named(run)),
            Some(*run),
        ),
        Contradiction::Partial(run, None) => {
            (format!("{} ran only some of the tests", named(run)), None)
        }
        Contradiction::Partial(run, Some(wider)) => (
            format!(
                "{}, and {} ran only some of the tests again",
                ending(wider),
                named(run)
            ),
            Some(*wider),
        ),
    };
    let rerun = rerun.filter(|run| {
        !run.check.implied && run.result != RunResult::Empty && !run.check.command.is_empty()
    });
    Unsupported {
        kind: claim.kind,
        reason: format!("The message says \"{subject}\", but {but}"),
        subject,
        command: rerun
            .map(|run| command_from_root(run, project))
            .or_else(|| usual_command(claim.kind, project, world))
            .filter(|_| !matches!(flaw, Contradiction::OtherTool)),
        // Nothing earlier can clear a failed run, or an edit after the last run.
        rests_on_absence: !matches!(flaw, Contradiction::Unclean(_) | Contradiction::Stale(..)),
    }
}

fn named(run: &CheckRun) -> String {
    match run.check.command.as_str() {
        "" => format!("a subagent's {}", run.check.kind.noun()),
        command => format!("`{command}`"),
    }
}

/// How a run that did not pass ended, as a clause.
fn ending(run: &CheckRun) -> String {
    let how = match run.result {
        RunResult::Empty => "ran no test",
        RunResult::Running => "went to the background, and its result has not been read",
        RunResult::Unfinished => "did not finish",
        _ => "failed",
    };
    match run.summary.as_str() {
        "" => format!("{} {how}", named(run)),
        summary => format!("{} {how} ({summary})", named(run)),
    }
}

fn command_from_root(run: &CheckRun, project: &ProjectContext) -> String {
    let command = &run.check.command;
    match run
        .check
        .folder
        .as_ref()
        .filter(|it| **it != project.root && !command.contains(" -C "))
    {
        Some(folder) => format!(
            "cd {} && {command}",
            crate::text::shell_quote(&project.show(folder))
        ),
        None => command.clone(),
    }
}

fn usual_command(kind: CheckKind, project: &ProjectContext, world: &dyn World) -> Option<String> {
    if let Some(own) = project.checks.get(kind.name()).and_then(|it| it.first()) {
        return Some(own.clone());
    }
    let is_there = |file: &str| world.entry(&project.root.join(file)) == Some(PathKind::File);
    let read = |file: &str| world.contents(&project.root.join(file)).map(String::from);
    let of_package = |&(family, manifests, ..): &(Family, &str, &str, &str)| {
        let files: Vec<&str> = manifests.split(' ').filter(|it| is_there(it)).collect();
        files.first()?;
        let text = files
            .into_iter()
            .filter_map(read)
            .collect::<String>()
            .to_lowercase();
        let manager = Manager::of(family).find(|it| it.signs().any(is_there));
        let shows = |sign| match sign {
            Sign::File(name) => is_there(name),
            Sign::Word(word) => has_word(&text, word),
            Sign::Script(name) => has_word(&text, &format!("\"{name}\"")),
            Sign::Likely | Sign::Always => true,
        };
        let command = |kind| toolchain::check_command(family, kind, manager, shows);
        // Where the types have no check of their own, the build checks them.
        command(kind.name()).or_else(|| command(BUILD).filter(|_| kind == CheckKind::Typecheck))
    };
    let command = FAMILIES.iter().find_map(of_package);
    let command = command.or_else(|| toolchain::runner_target(kind.name(), read))?;
    // As people write it, but `bun test` is Bun's own runner and not the script.
    Some(match command.strip_suffix(" run test") {
        Some(program) if program != "bun" => format!("{program} test"),
        _ => command,
    })
}
