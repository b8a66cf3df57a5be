use anyhow::Result;

use super::{Apply, Context, Exit};
use crate::card::{Action, ActionKind, Card, Evidence, Example, Expectation, Stakes};
use crate::features::cards::{self, Addition, PlacementRequest, Wording};
use crate::features::proof::Proof;
use crate::prose::to_card::Shaped;
use crate::view::{self, prompt};

/// Write a new card
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  habits add 'when I finish, run the tests'
  habits add 'No console.log in src' --enforce
  habits add --name 'Use pnpm' --when 'I am about to run a package manager.' \\
      --instead 'Use pnpm.' --gate 'deny run npm, yarn'")]
pub struct Args {
    /// The habit in your own words. Flags fill in or replace its parts
    text: Vec<String>,
    #[command(flatten)]
    wording: WordingFlags,
    #[command(flatten)]
    place: PlacementRequest,
    /// Also take the gate that is drafted from the words, once it is proven
    #[arg(long)]
    enforce: bool,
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
    #[command(flatten)]
    examples: ExampleFlags,
    /// A critical card should have a gate
    #[arg(long, ignore_case = true)]
    stakes: Option<Stakes>,
    /// How well the habit is supported
    #[arg(long, value_name = "GRADE", ignore_case = true)]
    evidence: Option<Evidence>,
}

#[derive(Debug, clap::Args)]
pub struct ExampleFlags {
    /// A command, or arguments of `habits try`, that a gate must fire on. May be repeated
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    blocks: Vec<String>,
    /// One that no gate of the card may fire on. May be repeated
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true)]
    allows: Vec<String>,
}

impl From<ExampleFlags> for Vec<Example> {
    fn from(flags: ExampleFlags) -> Self {
        let kinds = Expectation::ALL
            .into_iter()
            .zip([&flags.blocks, &flags.allows]);
        let of_kind = kinds
            .flat_map(|(expects, texts)| texts.iter().map(move |text| Example::new(expects, text)));
        of_kind.collect()
    }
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
            examples: flags.examples.into(),
        }
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (workspace, words) = (&context.workspace, self.text.join(" "));
        let mut addition = Addition {
            card: Addition::draft(&words, &self.wording.into())?,
            request: self.place,
            force: self.force,
            ..Addition::default()
        };
        addition.draft_gates(workspace, &words);
        if context.output.is_interactive() {
            ask_for_missing(&mut addition.card)?;
        }
        let prove = || prompt::reading_sessions(|| addition.prove(workspace));
        let card = &addition.card;
        let can_offer = context.output.is_interactive() && !self.apply.apply;
        if self.enforce || !card.gates.is_empty() || !card.examples.is_empty() {
            let proof = prove()?.unless_refused()?;
            addition.take(proof);
        } else if can_offer && !addition.drafted.is_empty() {
            let proof = prove()?;
            if !proof.is_refused() && offer(context, &proof)? {
                addition.take(proof);
            }
        }
        context.propose(self.apply, || cards::add(workspace, addition))
    }
}

fn offer(context: &Context, proof: &Proof) -> Result<bool> {
    let mut page = context.output.page();
    view::proof::draw_alone(&mut page, proof);
    page.gap();
    context.output.show_page(&page)?;
    prompt::confirm("Enforce it with this?")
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
