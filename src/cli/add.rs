use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Apply, Context, Exit};
use crate::card::{Action, ActionKind, Card, Evidence, Scope, Stakes, Word};
use crate::features::cards::{self, Addition, PlacementRequest, Wording};
use crate::prose::to_card::Shaped;
use crate::view::prompt;

/// Write a new card
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits add 'when I finish, run the tests'
  habits add --name 'Use pnpm' --when 'I am about to run a package manager.' \\
      --instead 'Use pnpm.' --gate 'deny run npm, yarn'")]
pub struct Args {
    /// The habit in your own words. Flags fill in or replace its parts
    text: Vec<String>,
    #[command(flatten)]
    wording: WordingFlags,
    #[command(flatten)]
    place: PlaceFlags,
    /// Add it even if another card says the same
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    apply: Apply,
}

#[derive(Debug, clap::Args)]
pub struct WordingFlags {
    /// A few words to call it by
    #[arg(long)]
    name: Option<String>,
    /// The moment, as the agent would say it: "I am about to commit."
    #[arg(long, value_name = "MOMENT")]
    when: Option<String>,
    /// The one action
    #[arg(long = "do", value_name = "ACTION")]
    action: Option<String>,
    /// The action, where it replaces a bad habit
    #[arg(long, value_name = "ACTION", conflicts_with = "action")]
    instead: Option<String>,
    /// The reason, which the agent reads too
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    /// What would show, in a transcript, that the habit was kept
    #[arg(long, value_name = "TEXT")]
    check: Option<String>,
    /// Add a gate for the hook to enforce. May be repeated
    #[arg(long = "gate", value_name = "LINE")]
    gates: Vec<String>,
    /// A critical card should have a gate
    #[arg(long, value_parser = word::<Stakes>(), ignore_case = true)]
    stakes: Option<Stakes>,
    /// How well the habit is supported
    #[arg(long, value_name = "GRADE", value_parser = word::<Evidence>(), ignore_case = true)]
    evidence: Option<Evidence>,
}

#[derive(Debug, clap::Args)]
pub struct PlaceFlags {
    /// Where the card applies
    #[arg(long, visible_alias = "to", value_parser = word::<Scope>(), ignore_case = true)]
    scope: Option<Scope>,
    /// The files of a path card. May be repeated
    #[arg(long, alias = "path", value_name = "GLOB")]
    paths: Vec<String>,
    /// Keep the card out of the context: its gate runs, and it counts towards no cap
    #[arg(long)]
    gate_only: bool,
    /// Retire this card to make room
    #[arg(long, value_name = "ID")]
    replace: Option<String>,
}

/// Reads one of a card's closed sets of words, and lists them in the help.
pub fn word<T: Word + Default + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().map(|word| word.as_str()))
        .map(|word| T::parse(&word).unwrap_or_default())
}

impl From<WordingFlags> for Wording {
    fn from(flags: WordingFlags) -> Self {
        let instead = flags
            .instead
            .map(|text| Action::new(ActionKind::Instead, &text));
        Self {
            name: flags.name,
            when: flags.when,
            action: instead.or(flags.action.map(|text| Action::new(ActionKind::Do, &text))),
            why: flags.why,
            check: flags.check,
            stakes: flags.stakes,
            evidence: flags.evidence,
            gates: flags.gates,
        }
    }
}

impl From<PlaceFlags> for PlacementRequest {
    fn from(
        PlaceFlags {
            scope,
            paths,
            gate_only,
            replace,
        }: PlaceFlags,
    ) -> Self {
        Self {
            scope,
            paths,
            gate_only,
            replace,
        }
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut card = Addition::draft(&self.text.join(" "), &self.wording.into())?;
        if context.output.is_interactive() {
            ask_for_missing(&mut card)?;
        }
        let addition = Addition {
            card,
            request: self.place.into(),
            force: self.force,
        };
        context.propose(self.apply, || cards::add(&context.workspace, addition))
    }
}

pub fn ask_for_missing(card: &mut Card) -> Result<()> {
    let ask = |is_missing: bool, question| {
        let answer = is_missing.then(|| prompt::ask(question)).transpose()?;
        anyhow::Ok(answer.filter(|answer| !answer.is_empty()))
    };
    let answers = Wording {
        when: ask(
            card.when.is_empty(),
            "When does it apply? (\"I am about to ...\")",
        )?
        .map(|words| Shaped::when_for(&words)),
        action: ask(
            card.action.text.is_empty(),
            "What should the agent do then?",
        )?
        .map(|words| Shaped::action_for(&words)),
        ..Wording::default()
    };
    answers.put_on(card)
}
