//! How far one statement says what another says.

use std::sync::LazyLock;

use super::statement::{Role, Statement, Term, Timing};
use super::tokens::tokens;
use super::vocabulary::Kind;
use super::{Likeness, Relation};

/// The share of a rule that must be said again for it to be covered.
const ENOUGH_SAID: f64 = 0.72;
/// The share of the covering rule that must be about it. Below this, that rule is a narrower one:
/// "never commit secrets" does not say "never commit".
const ENOUGH_ABOUT: f64 = 0.56;
/// The share of both rules that must be about one thing for them to contradict each other.
const ENOUGH_TO_CLASH: f64 = 0.72;
/// The credit for a concept that is one rule's moment and the other's demand.
const OUT_OF_PLACE: f64 = 0.6;
/// A demand of this weight, such as "use pnpm", needs no moment to be understood.
const STANDS_ALONE: f64 = 1.5;
/// What is left of a concept's weight where it only adds to a list or spells out a moment.
const ASIDE: f64 = 0.25;
/// The most that a shared moment adds to the share of the demands.
const MOMENT_BONUS: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Echo {
    Agrees,
    Clashes,
    OutOfPlace,
    Absent,
}

fn echo(term: &Term, other: &Statement) -> Echo {
    if let Some(same) = other
        .terms
        .iter()
        .find(|same| same.concept.id == term.concept.id)
    {
        return match (term.role, same.role) {
            _ if term.concept.kind == Kind::Faint => Echo::Agrees,
            (Role::Wanted, Role::Forbidden) | (Role::Forbidden, Role::Wanted) => Echo::Clashes,
            (Role::Moment, Role::Moment) => Echo::Agrees,
            (Role::Moment, _) | (_, Role::Moment) => Echo::OutOfPlace,
            _ => Echo::Agrees,
        };
    }
    let mut rivals = other
        .terms
        .iter()
        .filter(|rival| rival.concept.is_rival_of(term.concept));
    match term.role {
        Role::Wanted
            if rivals.clone().any(|rival| rival.role == Role::Wanted) && !term.is_listed =>
        {
            Echo::Clashes
        }
        Role::Forbidden if term.concept.kind == Kind::NUMBER => Echo::Absent,
        // To choose one is to turn down the others.
        Role::Forbidden if rivals.any(|rival| rival.role == Role::Wanted) => Echo::Agrees,
        _ => Echo::Absent,
    }
}

/// One statement's terms, each with what the other makes of it.
struct Side<'a> {
    echoes: Vec<(&'a Term, Echo)>,
}

impl<'a> Side<'a> {
    fn of(statement: &'a Statement, other: &Statement) -> Self {
        let echoes = statement.terms.iter().map(|term| (term, echo(term, other)));
        Self {
            echoes: echoes.collect(),
        }
    }

    fn firm(&self) -> impl Iterator<Item = &(&'a Term, Echo)> {
        self.echoes
            .iter()
            .filter(|(term, _)| term.concept.kind != Kind::Faint)
    }

    fn demands(&self, wanted: Echo) -> f64 {
        let demands = self
            .firm()
            .filter(|(term, echo)| term.role != Role::Moment && *echo == wanted);
        demands.map(|(term, _)| term.concept.weight()).sum()
    }

    fn moment(&self) -> impl Iterator<Item = Echo> {
        self.firm()
            .filter(|(term, _)| term.role == Role::Moment)
            .map(|(_, echo)| *echo)
    }

    /// Whether it names a tool, a path or a kind of check that the other does not.
    fn names_another_thing(&self) -> bool {
        self.firm().any(|(term, echo)| {
            *echo == Echo::Absent && term.concept.kind != Kind::Plain && !term.is_listed
        })
    }

    /// The share of its weight that the other has too. A long moment that both have must not make
    /// up for demands that differ.
    fn share(&self, is_aside: impl Fn(&Term) -> bool) -> f64 {
        let of_demands = self.share_of(|term| term.role != Role::Moment, &is_aside);
        self.share_of(|_| true, &is_aside)
            .min(of_demands + MOMENT_BONUS)
    }

    fn share_of(&self, counts: impl Fn(&Term) -> bool, is_aside: impl Fn(&Term) -> bool) -> f64 {
        let (mut found, mut total) = (0.0, 0.0);
        for (term, echo) in self.echoes.iter().filter(|(term, _)| counts(term)) {
            let weight = term.concept.weight();
            let (credit, weight) = match echo {
                Echo::Agrees | Echo::Clashes => (weight, weight),
                Echo::OutOfPlace => (weight * OUT_OF_PLACE, weight),
                Echo::Absent if is_aside(term) => (0.0, weight * ASIDE),
                Echo::Absent => (0.0, weight),
            };
            found += credit;
            total += weight;
        }
        found / f64::max(total, f64::EPSILON)
    }
}

/// "The tests must pass" says nothing of what is claimed, as "test before you say it works" does.
fn misses_the_claim(offered: &Statement, needed: &Statement) -> bool {
    static SAYING: LazyLock<Statement> = LazyLock::new(|| Statement::moment(&tokens("say")));
    static FINISHING: LazyLock<Statement> = LazyLock::new(|| Statement::moment(&tokens("finish")));
    static VERIFYING: LazyLock<Statement> = LazyLock::new(|| Statement::moment(&tokens("verify")));
    let is = |term: &Term, topic: &Statement| echo(term, topic) != Echo::Absent;
    let is_claim = |term: &Term| term.role != Role::Wanted && is(term, &SAYING);
    let speaks_of = |topic: &Statement| needed.terms.iter().any(|term| is(term, topic));
    needed.timing == Some(Timing::Before)
        && (needed.terms.iter().any(is_claim) || speaks_of(&VERIFYING) && speaks_of(&FINISHING))
        && !(offered.terms.iter()).any(|term| is_claim(term) || is(term, &FINISHING))
}

pub fn likeness(offered: &Statement, needed: &Statement) -> Likeness {
    let (offer, need) = (Side::of(offered, needed), Side::of(needed, offered));
    let (agreed, clashed) = (need.demands(Echo::Agrees), need.demands(Echo::Clashes));
    let shares_moment = need
        .moment()
        .chain(offer.moment())
        .any(|echo| echo != Echo::Absent);
    let holds_always =
        |side: &Side| side.moment().next().is_none() && agreed + clashed >= STANDS_ALONE;
    let shares_list = offer
        .firm()
        .any(|(term, echo)| term.is_listed && *echo != Echo::Absent);
    let makes_choice = |term: &Term| {
        need.firm()
            .any(|(other, echo)| other.concept.is_rival_of(term.concept) && *echo != Echo::Absent)
    };

    // A bare "ask" says little, and needs most of its moment said too.
    let missed = need.moment().filter(|echo| *echo == Echo::Absent).count();
    let has_moment =
        shares_moment && (agreed + clashed >= STANDS_ALONE || 2 * missed <= need.moment().count());
    let said = need.share(|term| term.role == Role::Moment && (has_moment || holds_always(&offer)));
    let about = offer.share(|term| {
        (term.role == Role::Moment
            && (shares_moment || (holds_always(&need) && term.concept.kind == Kind::Plain)))
            || (term.is_listed && shares_list)
            || makes_choice(term)
    });
    let implied = need
        .firm()
        .any(|(term, echo)| *echo == Echo::Agrees && matches!(term.concept.kind, Kind::Choice(_)));
    let about = if implied && offered.substance() <= STANDS_ALONE && offer.moment().next().is_none()
    {
        1.0
    } else {
        about
    };

    let differ_in_time = offered
        .timing
        .zip(needed.timing)
        .is_some_and(|(first, second)| first != second);
    let differ = differ_in_time
        || misses_the_claim(offered, needed)
        || (offer.names_another_thing() && need.names_another_thing());
    let clash_in_choice = need
        .firm()
        .any(|(term, echo)| *echo == Echo::Clashes && matches!(term.concept.kind, Kind::Choice(_)));
    let relation = if differ || agreed + clashed == 0.0 {
        Relation::Unrelated
    } else if clashed == 0.0 && said >= ENOUGH_SAID && about >= ENOUGH_ABOUT {
        Relation::Same
    } else if (clash_in_choice || clashed >= agreed) && said.min(about) >= ENOUGH_TO_CLASH {
        Relation::Opposite
    } else {
        Relation::Unrelated
    };
    Likeness {
        relation,
        score: (said * about).sqrt(),
    }
}
