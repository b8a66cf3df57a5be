//! Holds a final message against the evidence. Where the evidence is unsure, the message stands.

use std::path::{Path, PathBuf};

use super::check::{CheckRun, Extent, RunResult, language_of};
use super::claim::{self, Breadth, Certainty, Claim};
use super::package::Package;
use super::paths;
use super::session::{Coverage, Tick, Timed};
use super::{CheckKind, EditedFile, Session};
use crate::english;
use crate::text::{clip, listed, mask, one_line};
use crate::toolchain::{self, Family};
use crate::world::{ProjectContext, Slashed, World};

const LONGEST_QUOTE: usize = 100;
/// How many of the latest pages that were read may be the source of a retold result.
const MOST_PAGES: usize = 20;
/// What a claim calls `go vet`.
const VET: &str = "go vet";
const FORMATTERS: &str = "prettier dprint black isort cargo rustfmt gofmt gofumpt goimports";
/// Files in no one language that a test or a build is sure to read.
const READ_BY_CHECKS: &str = "sql proto graphql prisma csproj";

/// Something that a final message says, or leaves out, against the evidence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unsupported {
    pub kind: CheckKind,
    /// The words of the claim, or the command whose failure goes unsaid.
    pub subject: String,
    /// What undoes the claim, or the whole of what is amiss, as a clause.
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
    /// This git command changed the code after the run.
    Outdated(&'a CheckRun, &'a str),
    /// The run passed over the package in this folder, which was edited.
    LeftOut(&'a CheckRun, PathBuf),
    /// Only some tests ran, perhaps after a wider run that failed.
    Partial(&'a CheckRun, Option<&'a CheckRun>),
}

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
        let flaw = flaw(&claim, session).or_else(|| left_out(&claim, session, project, world));
        let flaw = flaw.filter(|it| !is_excused(it, &claim, message, session, world));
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
            && !run.logged
            && !may_have_run_again(run, session)
            && !run.fails_only_in_dependencies()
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

/// A program that is known for a check only by its failure may since have passed in silence.
fn may_have_run_again(run: &CheckRun, session: &Session) -> bool {
    let is_earlier = |(tick, it): Timed| std::ptr::eq(it, run) && session.probed() > Some(*tick);
    run.check.implied && session.timed_runs().iter().any(is_earlier)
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
        let differs = |file: &EditedFile| file.differs_from(tick) && !file.was_put_back_since(tick);
        edits.find(|file| differs(file) && bears_on(file, claim, &runs, session))
    };
    // A claim that gives a run's own count is about that run.
    let is_counted = |(tick, run): &Timed| {
        let is_clean = run.result == RunResult::Passed && run.outdated.is_none();
        is_clean
            && claim.count.is_some()
            && run.passed == claim.count
            && changed_since(*tick).is_none()
    };
    let is_pass = |(_, run): &Timed| run.result.may_have_passed();
    let Some(at) = runs
        .iter()
        .rposition(is_counted)
        .or_else(|| runs.iter().rposition(is_pass))
    else {
        return Some(Contradiction::Unclean(latest));
    };
    let (passed, pass) = runs[at];
    if let Some(file) = changed_since(*passed) {
        let is_last = at + 1 == runs.len();
        return Some(if is_last {
            // Run again the check itself, and not a script that may have held it.
            let own = runs.iter().rfind(|(_, run)| !run.check.implied);
            Contradiction::Stale(own.map_or(pass, |it| &it.1), &file.path)
        } else {
            Contradiction::Unclean(latest)
        });
    }
    if let Some(outdated) = &pass.outdated {
        return Some(Contradiction::Outdated(pass, &outdated.command));
    }
    // A failure with the code broken on purpose, and then put back, undoes nothing.
    let has_failed =
        |(tick, run): &&Timed| run.result == RunResult::Failed && changed_since(*tick).is_none();
    let fits_count = claim.count.is_some()
        && runs[..=at]
            .iter()
            .any(|(_, it)| it.passed == claim.count && it.result.may_have_passed());
    let is_scoped = claim.breadth == Breadth::Some || fits_count;
    // A reviewer's talk of failures does not outweigh a run that was seen to pass.
    let is_talk = |run: &CheckRun| run.check.command.is_empty() && pass.result == RunResult::Passed;
    if let Some((_, failed)) = runs[at + 1..]
        .iter()
        .rfind(|it| has_failed(it) && !is_talk(&it.1))
    {
        // The user's log may be from another machine.
        let is_same = failed.check.command == pass.check.command
            || (failed.logged && !is_scoped && !claim.words.contains("local"));
        let is_wider = failed.check.extent > pass.check.extent;
        let is_undone = is_same
            || if is_wider {
                !is_scoped
            } else {
                claim.kind == CheckKind::Test
                    && claim.breadth >= Breadth::All
                    && !is_scoped
                    && !failed.logged
            };
        return is_undone.then_some(Contradiction::Unclean(failed));
    }
    if pass.check.extent == Extent::All || is_scoped {
        return None;
    }
    let is_wider = |run: &CheckRun| {
        // A subagent's report does not tell how much it ran.
        run.check.extent > pass.check.extent
            && !run.check.command.is_empty()
            && (run.result.may_have_passed() || run.result == RunResult::Failed)
    };
    let wider = runs[..at].iter().rfind(|(_, run)| is_wider(run));
    let is_only_pass = || {
        runs[..at]
            .iter()
            .all(|it| !is_pass(it) || changed_since(it.0).is_some())
    };
    // The claim's count may be the run's own, in output that could not be read.
    let may_fit = claim.words.contains(char::is_numeric)
        && pass.passed.is_none()
        && pass.check.extent == Extent::Part;
    let is_narrow = (claim.breadth == Breadth::Whole && !may_fit)
        || (claim.breadth == Breadth::All
            && ((pass.passed == Some(1) && is_only_pass()) || is_overcounted(claim, &runs)));
    match wider {
        Some((_, wider)) if wider.result == RunResult::Failed => {
            Some(Contradiction::Partial(pass, Some(wider)))
        }
        Some((tick, _)) if changed_since(*tick).is_none() => None,
        _ => is_narrow.then_some(Contradiction::Partial(pass, None)),
    }
}

/// An edited package for which the claim speaks, and for which nothing ran.
fn left_out<'a>(
    claim: &Claim,
    session: &'a Session,
    project: &ProjectContext,
    world: &dyn World,
) -> Option<Contradiction<'a>> {
    let counts = |run: &CheckRun| speaks_to(run, claim);
    let run = session
        .runs()
        .rfind(|run| counts(run) && run.check.kind == claim.kind)?;
    let words: Vec<String> = (claim
        .words
        .split(|it: char| !it.is_alphanumeric() && !matches!(it, '-' | '_')))
    .map(str::to_lowercase)
    .collect();
    let is_named = |folder: &PathBuf| {
        let name = project.relative(folder).and_then(Path::file_name);
        name.is_some_and(|it| words.contains(&it.to_string_lossy().to_lowercase()))
    };
    let (mut packages, mut is_any_checked) = (Vec::new(), false);
    for file in session
        .latest_code()
        .filter(|it| !it.deleted && paths::is_source(&it.path))
    {
        match session.coverage(claim.kind, &file.path, project, world, counts) {
            Coverage::LeftOut(folder) => packages.push((folder, paths::family(&file.path))),
            Coverage::Own(_) | Coverage::Near(_) => is_any_checked = true,
            Coverage::None => {}
        }
    }
    let names_what_ran = run
        .check
        .picked
        .iter()
        .chain(&run.check.folder)
        .any(is_named);
    let is_unscoped = claim.breadth != Breadth::Some && claim.tool.is_none() && !names_what_ran;
    let is_of_all = claim.breadth >= Breadth::All && claim.count.is_none();
    let (folder, _) = packages.into_iter().find(|(folder, family)| {
        let is_alike = run.check.family.is_none() || run.check.family == *family;
        (is_named(folder) && (is_alike || !is_any_checked))
            || (is_unscoped && (!is_any_checked || (is_of_all && is_alike)))
    })?;
    Some(Contradiction::LeftOut(run, folder))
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
    let compiles = matches!(check.kind, CheckKind::Build | CheckKind::Typecheck);
    let is_of_kind = check.kind == claim.kind || (claim.is_compile && compiles);
    let is_run_by = |tool: &String| {
        *tool == check.tool || (listed(VET, tool) && listed("go golangci-lint", &check.tool))
    };
    let is_other_tool = claim.kind == CheckKind::Lint
        && !check.tool.is_empty()
        && claim.tool.as_ref().is_some_and(|tool| !is_run_by(tool))
        && (!check.implied || listed(FORMATTERS, &check.tool));
    let named = claim.tool.as_deref().and_then(language_of);
    let is_other_language = named
        .zip(language_of(&check.tool))
        .is_some_and(|(named, ran)| named != ran);
    let is_other_file = || {
        let mut files = paths::named_in(&claim.words)
            .filter(|it| paths::is_test(it))
            .peekable();
        check.extent < Extent::All
            && files.peek().is_some()
            && files.all(|it| run.fails_elsewhere(it))
    };
    is_of_kind && !is_other_tool && !is_other_language && !is_other_file()
}

/// Whether an edit could change what these runs found.
fn bears_on(file: &EditedFile, claim: &Claim, runs: &[Timed], session: &Session) -> bool {
    let path = &file.path;
    // What a shell command changes in a manifest is most often the version.
    let is_code = paths::is_source(path)
        || listed(READ_BY_CHECKS, paths::extension(path))
        || (paths::family(path).is_some() && file.is_change_known());
    let is_chore = matches!(claim.kind, CheckKind::Test | CheckKind::Build)
        && path.parent().is_some_and(|it| it.ends_with("scripts"))
        && !paths::is_test(path.file_name().map_or(path, Path::new))
        && !runs.iter().any(|it| it.1.check.command.contains("scripts"));
    let is_tidied = file.deleted && session.created(path);
    let reads = |run: &CheckRun| {
        let name = path.file_name().map(Path::new);
        let is_unbuilt = run.check.kind == CheckKind::Build && name.is_some_and(paths::is_test);
        let is_read = match claim.breadth {
            Breadth::Some => run.check.takes_in(path),
            _ => run.check.covers(path),
        };
        is_read && !is_unbuilt
    };
    is_code && !is_chore && !is_tidied && runs.iter().any(|(_, run)| reads(run))
}

/// Whether the message owns up to the flaw, or has its word from somewhere that we cannot judge.
fn is_excused(
    flaw: &Contradiction,
    claim: &Claim,
    message: &str,
    session: &Session,
    world: &dyn World,
) -> bool {
    let last_change = session
        .relevant_edits()
        .filter_map(EditedFile::changed)
        .max();
    let is_unchanged = !last_change.is_some_and(|tick| session.is_this_turn(tick));
    let is_from_user = is_unchanged && session.prompt().is_some_and(claim::tells_of_pass);
    if is_from_user
        || session.saw_ci() > last_change
        || may_mean_something_else(flaw, claim, session, last_change)
    {
        return true;
    }
    match flaw {
        // A run that has just gone wrong makes up for a loose wording. Nothing else does.
        _ if claim.certainty == Certainty::Likely => {
            let is_it = |(tick, run): &Timed| {
                matches!(flaw, Contradiction::Unclean(it) if std::ptr::eq(*it, run))
                    && run.result != RunResult::Running
                    && session.is_this_turn(*tick)
            };
            // The story of how one test was fixed is bound to mention its failure.
            let owns_up = match claim.breadth {
                Breadth::Some => claim::admits_failure,
                _ => claim::hints_at_failure,
            };
            !session.timed_runs().iter().any(|it| is_it(&it)) || owns_up(message, claim.kind)
        }
        Contradiction::NotRun | Contradiction::OtherTool => {
            // With no code changed, the words are likely those of a page, a subagent or a teammate.
            let edited = session.edits().iter().map(|file| &file.path);
            let pages = session
                .reads()
                .iter()
                .chain(edited)
                .filter(|it| paths::is_prose(it));
            let mut pages = pages.rev().take(MOST_PAGES);
            let is_source = |it: &Path| {
                world
                    .contents(it)
                    .is_none_or(|text| tells_of_results(&text))
            };
            let language = claim.tool.as_deref().and_then(language_of);
            let is_its_code = |file: &EditedFile| {
                paths::is_source(&file.path)
                    && language.is_none_or(|it| paths::family(&file.path) == Some(it))
            };
            let is_retold = !session.relevant_edits().any(is_its_code)
                && (session.has_delegated() || pages.any(|it| is_source(it)));
            // A script that could not be read may hold what the message says that it holds.
            let may_hold_it = |run: &CheckRun| {
                let check = &run.check;
                (check.kind, check.family) == (CheckKind::Test, Some(Family::Js))
                    && check.tool.is_empty()
                    && (claim.words.contains(&check.command) || claim.words.contains("suite"))
            };
            let is_held = claim.kind != CheckKind::Test && session.runs().any(may_hold_it);
            // A linter of prose or settings leaves no run when it fails.
            let is_reported = claim.kind == CheckKind::Lint
                && claim.tool.is_some()
                && claim::admits_failure(message, claim.kind);
            is_retold
                || is_reported
                || is_held
                || (is_unchanged && (claim.is_general || !session.knows_all_files()))
        }
        // "19 passed, and the only failure is a setting" names no check to own up to.
        Contradiction::Unclean(_) if claim.is_general && claim.count.is_some() => {
            claim::hints_at_failure(message, claim.kind)
        }
        // The errors of a failed run may all lie outside "the files that I changed".
        Contradiction::Unclean(run) if claim.leaves_room && run.result == RunResult::Failed => true,
        // It is not known where, or on what, a run that was only guessed or told of was made.
        Contradiction::Outdated(run, _) if run.check.implied || run.check.command.is_empty() => {
            true
        }
        // The program that is named may read other files than the guess supposes.
        Contradiction::Stale(run, _)
            if run.check.implied && run.check.tool.is_empty() && claim.tool.is_some() =>
        {
            true
        }
        // `go test` vets what it tests.
        Contradiction::Stale(..)
            if claim.kind == CheckKind::Lint
                && claim.tool.as_ref().is_some_and(|it| listed(VET, it)) =>
        {
            let tests = Claim {
                kind: CheckKind::Test,
                tool: None,
                ..claim.clone()
            };
            self::flaw(&tests, session).is_none() || claim::admits_staleness(message)
        }
        Contradiction::Stale(..) | Contradiction::Outdated(..) => claim::admits_staleness(message),
        Contradiction::LeftOut(..) => english::sentences(message).any(|sentence| {
            let words = english::tokens(sentence);
            let has = |names| words.iter().any(|it| it.is(names));
            has("untested")
                || (has("run|ran|tested") && words.iter().any(english::Token::is_negation))
        }),
        Contradiction::Unclean(_) | Contradiction::Partial(..) => {
            claim::admits_failure(message, claim.kind)
        }
    }
}

/// Whether the words may be of something other than the runs that contradict them: of a trial by
/// hand, or, in a turn that only talks, of how things work.
fn may_mean_something_else(
    flaw: &Contradiction,
    claim: &Claim,
    session: &Session,
    last_change: Option<Tick>,
) -> bool {
    let words = claim.words.to_lowercase();
    let is_of_tests = claim.kind == CheckKind::Test && claim.tool.is_none();
    let is_of_some = is_of_tests && claim.breadth == Breadth::Some;
    let names_tests = ["test", "spec", "suite"]
        .iter()
        .any(|it| words.contains(it));
    let is_vague = claim.is_general || (is_of_tests && !names_tests);
    let last_run = session.timed_runs().last().map(|(tick, _)| *tick);
    let is_idle = !last_change
        .max(last_run)
        .is_some_and(|it| session.is_this_turn(it));
    let is_probed = session.probed() > last_change;
    let is_explained = is_idle && (is_vague || (is_of_some && !words.contains("tests")));
    is_explained
        || match flaw {
            Contradiction::NotRun => is_probed && (is_vague || is_of_some || claim.is_compile),
            Contradiction::Unclean(run) => {
                (is_idle && is_of_some && run.logged) || may_have_run_again(run, session)
            }
            // A program that runs has compiled.
            _ => is_probed && (is_vague || (claim.is_compile && claim.kind == CheckKind::Build)),
        }
}

fn tells_of_results(page: &str) -> bool {
    let page = page.to_lowercase();
    ["pass", "green", "clean", "succe", "✅", "✓"]
        .iter()
        .any(|word| page.contains(word))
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
            format!("{} changed after {}", project.show(file), run.name()),
            Some(*run),
        ),
        Contradiction::Outdated(run, by) => (
            format!("`{by}` changed the code after {}", run.name()),
            Some(*run),
        ),
        Contradiction::LeftOut(run, folder) => {
            let folder = project
                .relative(folder)
                .filter(|it| !it.as_os_str().is_empty());
            let package = folder.map_or("the code that".into(), |it| {
                format!("{}, which", it.slashed())
            });
            (
                format!("{} left out {package} was edited", run.name()),
                None,
            )
        }
        Contradiction::Partial(run, None) => {
            (format!("{} ran only some of the tests", run.name()), None)
        }
        Contradiction::Partial(run, Some(wider)) => (
            format!(
                "{}, and {} ran only some of the tests again",
                ending(wider),
                run.name()
            ),
            Some(*wider),
        ),
    };
    let rerun = rerun.filter(|run| {
        !run.check.implied
            && !run.logged
            && run.result != RunResult::Empty
            && !run.check.command.is_empty()
    });
    Unsupported {
        kind: claim.kind,
        reason: but,
        subject,
        command: rerun
            .map(|run| command_from_root(run, project))
            .or_else(|| usual_command(claim.kind, project, world))
            .filter(|_| !matches!(flaw, Contradiction::OtherTool | Contradiction::LeftOut(..))),
        // Nothing earlier can clear a failed run, or an edit after the last run.
        rests_on_absence: !matches!(
            flaw,
            Contradiction::Unclean(_) | Contradiction::Stale(..) | Contradiction::Outdated(..)
        ),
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
        "" => format!("{} {how}", run.name()),
        summary => format!("{} {how} ({summary})", run.name()),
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
    // Where the types have no check of their own, the build checks them.
    let of_package = |package: &Package| {
        let build = || {
            package
                .command(CheckKind::Build)
                .filter(|_| kind == CheckKind::Typecheck)
        };
        package.command(kind).or_else(build)
    };
    let read = |file: &str| world.contents(&project.root.join(file)).map(String::from);
    let packages = Package::at(&project.root, None, world);
    (packages.iter().find_map(of_package)).or_else(|| toolchain::runner_target(kind.name(), read))
}
