//! The readers, as the program in `fuzz/` feeds them. Each panics on a fault and returns nothing.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::card::{self, Card, splice};
use crate::evidence::{self, Call, ParsedCall, Session, Tool};
use crate::features::adopt::{Drafts, GivenCard};
use crate::features::try_gates::Scenario;
use crate::gate::{Builtin, EvalContext, Gate, Moment, RegexBudget, Verdict};
use crate::rules::gates::Gates;
use crate::sessions::backtest;
use crate::shell::{Dialect, PatchedFile};
use crate::text::{self, Shared};
use crate::world::{PathKind, ProjectContext, Unknown, World};

pub type Reader = fn(&[u8]);

pub const READERS: [(&str, Reader); 8] = [
    ("card", cards),
    ("gate", gate),
    ("shell", shell),
    ("powershell", powershell),
    ("patch", patch),
    ("claim", claim),
    ("drafts", drafts),
    ("transcript", transcript),
];

static SITE: LazyLock<ProjectContext> = LazyLock::new(|| ProjectContext {
    home: Some("/home/me".into()),
    ..ProjectContext::new("/home/me/project", &crate::agent::claude::PATHS)
});

static GATES: LazyLock<Gates> = LazyLock::new(|| {
    let lines = [
        "deny run npm, git push --force",
        "deny edit db/**",
        "deny edit adding /DROP/",
        "deny commit",
    ];
    let written = lines.into_iter().flat_map(Gate::parse);
    let built_in = Builtin::ALL
        .iter()
        .map(|builtin| Gate::builtin(Verdict::Deny, *builtin));
    Gates::alone(written.chain(built_in))
});

/// Any file can be read, and each of its cards written again, changed and removed.
fn cards(input: &[u8]) {
    let Ok((text, _)) = text::decode(input) else {
        return;
    };
    for parsed in card::parse(&text).cards {
        let rendered = parsed.card.render();
        let again = card::parse(&rendered).cards.len();
        assert!(again <= 1, "one card reads back as {again}: {rendered}");
        let mut changed = parsed.card.clone();
        (changed.lapses, changed.why) = (Some(2), Some("It matters.".to_owned()));
        card::parse(&splice::replace(&text, &parsed, &changed));
        splice::insert_paused(&splice::remove(&text, &parsed), &rendered);
    }
}

/// A line gives an error that can be shown, or a gate whose spelling reads back the same.
fn gate(input: &[u8]) {
    match Gate::parse_and_validate(&String::from_utf8_lossy(input)) {
        Err(error) => drop(error.failure()),
        Ok(gate) => {
            assert_eq!(Gate::parse(&gate.to_string()).as_ref(), Ok(&gate));
            drop((gate.never_fires(), gate.slow_regex()));
            let line = "npm i -D é && echo a >> db/1.sql; git commit -am 'Add it'";
            judge(&Gates::alone([gate]), Tool::shell(line), &Unknown);
        }
    }
}

fn shell(input: &[u8]) {
    let line = String::from_utf8_lossy(input);
    text::mask(&line);
    judge(&GATES, Tool::shell(line), &Unknown);
}

fn powershell(input: &[u8]) {
    let line = String::from_utf8_lossy(input);
    for dialect in [Dialect::PowerShell, Dialect::Cmd] {
        judge(&GATES, Tool::shell_in(&*line, dialect), &Unknown);
    }
}

/// A world in which every file has the same text.
struct Filled(Shared);

impl World for Filled {
    fn entry(&self, _path: &Path) -> Option<PathKind> {
        Some(PathKind::File)
    }

    fn contents(&self, _file: &Path) -> Option<Shared> {
        Some(self.0.clone())
    }
}

/// What stands before the patch is the text that it is applied to.
fn patch(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (before, patch) = text.split_at(text.find("***").unwrap_or(0));
    let files = PatchedFile::all_in(patch, &SITE.root);
    judge(&GATES, Tool::Patch(files), &Filled(before.into()));
}

fn judge(gates: &Gates, tool: Tool, world: &dyn World) {
    let call = Call::supposed(tool, &SITE.root);
    let (parsed, session) = (ParsedCall::of(&call, &SITE, world), Session::default());
    let context = EvalContext::new(&SITE, world).with_session(&session);
    gates.judge(Moment::Call(&parsed), &context);
}

/// A draft's words can add no card and no gate to those that were proven.
fn drafts(input: &[u8]) {
    let drafts = Drafts::read(&String::from_utf8_lossy(input)).unwrap_or_default();
    for given in drafts.drafts.iter().flat_map(GivenCard::deserialize) {
        let mut card = card::parse("### PRJ-01 · A\n**When** B.\n**Do** C.")
            .cards
            .remove(0)
            .card;
        let (Ok(gates), Ok(wording)) = (given.gates(&RegexBudget::default()), given.wording())
        else {
            continue;
        };
        (wording.examples.iter()).for_each(|it| drop(Scenario::of_example(&it.text, &SITE)));
        if wording.put_on(&mut card).is_ok() {
            card.set_gates(gates.iter().map(ToString::to_string));
            let lines = |card: &Card| {
                card.gates
                    .iter()
                    .map(|it| it.text.clone())
                    .collect::<Vec<_>>()
            };
            let again = card::parse(&card.render()).cards;
            let read: Vec<_> = again.iter().map(|it| lines(&it.card)).collect();
            assert_eq!(read, [lines(&card)], "{}", card.render());
        }
    }
}

fn claim(input: &[u8]) {
    let message = String::from_utf8_lossy(input);
    evidence::says_done(&message);
    evidence::unsupported_claims(
        evidence::claims(&message),
        &message,
        &Session::default(),
        &SITE,
        &Unknown,
    );
}

/// The reader takes a file, so the input is written to one.
fn transcript(input: &[u8]) {
    let replay = |file: &Path| {
        std::fs::write(file, input)?;
        backtest::replay(file, &backtest::Stage::new(&SITE), &mut |_| {})
    };
    let replayed = tempfile::NamedTempFile::new().and_then(|file| replay(file.path()));
    assert_eq!(replayed.err().map(|error| error.kind()), None);
}
