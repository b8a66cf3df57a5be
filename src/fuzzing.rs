//! The readers, as the program in `fuzz/` feeds them. Each panics on a fault and returns nothing.

use std::path::Path;
use std::sync::LazyLock;

use crate::card::{self, splice};
use crate::evidence::{self, Call, ParsedCall, Session, Tool};
use crate::gate::{Builtin, EvalContext, Gate, Moment, Verdict};
use crate::rules::gates::Gates;
use crate::sessions::backtest;
use crate::text;
use crate::world::{ProjectContext, Unknown};

pub type Reader = fn(&[u8]);

pub const READERS: [(&str, Reader); 5] = [
    ("card", cards),
    ("gate", gate),
    ("shell", shell),
    ("claim", claim),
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
            judge(&Gates::alone([gate]), line);
        }
    }
}

fn shell(input: &[u8]) {
    let line = String::from_utf8_lossy(input);
    text::mask(&line);
    judge(&GATES, &line);
}

fn judge(gates: &Gates, line: &str) {
    let tool = Tool::Shell {
        command: line.to_owned(),
        background: false,
    };
    let call = Call::supposed(tool, &SITE.root);
    let (parsed, session) = (ParsedCall::of(&call, &SITE, &Unknown), Session::default());
    let context = EvalContext::new(&SITE, &Unknown).with_session(&session);
    gates.judge(Moment::Call(&parsed), &context);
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
