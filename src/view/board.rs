//! The board: every live card by scope, with the budgets.

use super::cards::{draw_faults, status_word, tier_word};
use super::{Column, Line, Page, Report, Tone};
use crate::card::{LAST_RUNG, Scope, Status, Word};
use crate::features::board::Board;
use crate::rules::cards::{BudgetUse, Summary, TrueTier};
use crate::text::{capitalised, count, list};

/// A column to the right of the names.
struct Fact {
    title: &'static str,
    width: usize,
    is_number: bool,
    /// It is left out on a narrow terminal.
    is_optional: bool,
    cell: fn(&Summary) -> Line,
}

#[rustfmt::skip]
const FACTS: [Fact; 5] = [
    Fact { title: "tier", width: 7, is_number: false, is_optional: false, cell: |card| tier_word(card.tier) },
    Fact { title: "age", width: 4, is_number: true, is_optional: true, cell: age },
    Fact { title: "lapses", width: 6, is_number: true, is_optional: false, cell: lapses },
    Fact { title: "caught", width: 6, is_number: true, is_optional: true, cell: caught },
    Fact { title: "status", width: 9, is_number: false, is_optional: false, cell: |card| status_word(card.status) },
];
const NARROW_TERMINAL: usize = 74;
/// The least room for ids and names, even where the board then overflows.
const NARROWEST_LEFT: usize = 28;
const GAP: usize = 2;
/// A larger cap is drawn to scale.
const LONGEST_METER: usize = 12;
/// With less room than this beside its id, a name goes below it.
const NARROWEST_NAME: usize = 10;

struct Group<'a> {
    title: Line,
    cards: Vec<&'a Summary>,
}

impl Report for Board {
    fn text(&self, page: &mut Page) {
        if self.cards.is_empty() && self.problems.is_empty() {
            how_to_begin(page);
        } else {
            self.draw_groups(page);
            page.gap();
            page.paragraph(Tone::Dim.of(self.totals()));
        }
        self.draw_warnings(page);
    }
}

impl Board {
    fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = Vec::new();
        for budget in &self.budgets {
            let counts = |card: &&Summary| {
                !card.gate_only
                    && card.scope == budget.scope
                    && (card.scope != Scope::Path || card.file == budget.file)
            };
            let cards: Vec<_> = self.cards.iter().filter(counts).collect();
            let paths = cards
                .first()
                .map(|card| card.paths.join(", "))
                .unwrap_or_default();
            let mut title = budget_title(budget);
            if !paths.is_empty() {
                title = title.and(Tone::Dim, format!("  {paths}"));
            }
            groups.push(Group { title, cards });
        }
        let cards: Vec<_> = self.cards.iter().filter(|card| card.gate_only).collect();
        if !cards.is_empty() {
            let title = Tone::Strong
                .of("Gate only")
                .and(Tone::Dim, "  out of the context, no cap");
            groups.push(Group { title, cards });
        }
        groups
    }

    fn draw_groups(&self, page: &mut Page) {
        let groups = self.groups();
        let id_width = |group: &Group<'_>| {
            group
                .cards
                .iter()
                .map(|card| Line::from(&card.id).width())
                .max()
                .unwrap_or(0)
        };
        let wanted = groups.iter().filter_map(|group| {
            let names = group
                .cards
                .iter()
                .map(|card| Line::from(&card.name).width());
            names.max().map(|name| GAP + id_width(group) + GAP + name)
        });
        let is_shown = |fact: &&Fact| !fact.is_optional || page.room() >= NARROW_TERMINAL;
        let facts: Vec<_> = FACTS.iter().filter(is_shown).collect();
        let right: usize = facts.iter().map(|fact| GAP + fact.width).sum();
        let left = wanted
            .max()
            .unwrap_or(0)
            .min(page.room().saturating_sub(right));
        let grid = Grid {
            left: left.max(NARROWEST_LEFT),
            facts,
        };
        let mut has_titles = false;
        for group in &groups {
            page.gap();
            if has_titles || group.cards.is_empty() {
                page.clipped(group.title.clone());
            } else {
                let fits = group.title.width() <= grid.left;
                if !fits {
                    page.clipped(group.title.clone());
                }
                let title = if fits {
                    group.title.clone()
                } else {
                    Line::default()
                };
                page.line(grid.row(title, |fact| Tone::Dim.of(fact.title)));
                has_titles = true;
            }
            let id_width = id_width(group);
            for card in &group.cards {
                grid.draw_card(page, card, id_width);
            }
        }
    }

    fn totals(&self) -> String {
        let gates = self.cards.iter().map(|card| card.gates.len()).sum();
        let mut totals = vec![count(self.cards.len(), "card")];
        totals.extend((gates > 0).then(|| count(gates, "gate")));
        totals.push(format!(
            "{}/{} lines always loaded",
            self.lines.used, self.lines.cap
        ));
        totals.extend((self.archived > 0).then(|| format!("{} retired", self.archived)));
        totals.join(" · ")
    }

    fn draw_warnings(&self, page: &mut Page) {
        let mut warnings: Vec<(String, String)> = Vec::new();
        let is_unarmed =
            |card: &&Summary| card.tier == TrueTier::Unarmed && card.status != Status::Paused;
        let (ours, own): (Vec<_>, Vec<_>) = self
            .cards
            .iter()
            .filter(is_unarmed)
            .partition(|card| !card.gates.is_empty());
        if !ours.is_empty() {
            warnings.push((
                "No gate runs until the hook is registered:".into(),
                "habits install".into(),
            ));
        }
        for card in own {
            let hook = card.hook.as_deref().unwrap_or_default();
            warnings.push((
                format!(
                    "{} names the hook {hook}, which is not registered:",
                    card.id
                ),
                format!("habits enforce {}", card.id),
            ));
        }
        for budget in self
            .budgets
            .iter()
            .filter(|budget| budget.used > budget.cap)
        {
            warnings.push((
                format!("{} is over its budget:", budget.file),
                "habits review".into(),
            ));
        }
        if self.lines.used > self.lines.cap {
            warnings.push((
                format!("Over {} lines load at every start:", self.lines.cap),
                "habits context".into(),
            ));
        }
        if let Some(first) = self.exhausted.first() {
            let message = format!(
                "{} lapsed {LAST_RUNG} times or more. Drop or gate:",
                list(&self.exhausted, "and")
            );
            warnings.push((message, format!("habits enforce {first}")));
        }
        if !warnings.is_empty() || !self.problems.is_empty() {
            page.gap();
        }
        draw_faults(page, &self.problems);
        for (message, command) in warnings {
            page.item(
                Tone::Warn.of("! "),
                Line::from(message).plain(" ").and(Tone::Accent, command),
            );
        }
    }
}

fn how_to_begin(page: &mut Page) {
    page.line(Tone::Strong.of("No cards yet."));
    page.gap();
    page.paragraph("A card is a moment and one action, which the agent reads, and perhaps a gate, which a hook enforces. To begin:");
    page.gap();
    let ways = [
        ("habits setup", "start from a few ready-made cards"),
        ("habits adopt", "gate the rules in your CLAUDE.md"),
        (
            "habits add 'when I finish, run the tests'",
            "write your own",
        ),
    ];
    let columns = [("", Column::Left), ("", Column::Flexible)];
    page.indented(|page| {
        page.table(
            &columns,
            ways.map(|(command, gain)| vec![Tone::Accent.of(command), Tone::Dim.of(gain)]),
        );
    });
}

fn budget_title(budget: &BudgetUse) -> Line {
    let BudgetUse { used, cap, .. } = *budget;
    let name = capitalised(budget.scope.as_str());
    let tone = match used.cmp(&cap) {
        std::cmp::Ordering::Less => Tone::Good,
        std::cmp::Ordering::Equal => Tone::Warn,
        std::cmp::Ordering::Greater => Tone::Bad,
    };
    let length = cap.min(LONGEST_METER);
    let filled = (used.min(cap) * length).div_ceil(cap.max(1));
    Tone::Strong
        .of(format!("{name:9}"))
        .and(tone, "●".repeat(filled))
        .and(Tone::Dim, "○".repeat(length - filled))
        .plain(format!(" {used}/{cap}"))
}

/// The columns that all the groups share.
struct Grid {
    /// The room for an id and a name.
    left: usize,
    facts: Vec<&'static Fact>,
}

impl Grid {
    /// A name that is too long goes on below, so that nothing of it is lost.
    fn draw_card(&self, page: &mut Page, card: &Summary, id_width: usize) {
        let beside = GAP + id_width + GAP;
        let is_below = self.left < beside + NARROWEST_NAME;
        let hang = if is_below { 2 * GAP } else { beside };
        let room = self.left - hang;
        let tone = if card.status == Status::Paused {
            Tone::Dim
        } else {
            Tone::Plain
        };
        let name = tone.of(&card.name);
        let lines = if name.width() <= room {
            vec![name]
        } else {
            name.wrap(room)
        };
        let mut names = lines.into_iter().map(|line| line.clip(room + 1));
        let id = Line::from(" ".repeat(GAP)).and(Tone::Accent, &card.id);
        let start = if is_below {
            id.plain(" ")
        } else {
            padded(id, hang).join(names.next().unwrap_or_default())
        };
        page.line(self.row(start, |fact| (fact.cell)(card)));
        for more in names {
            page.line(Line::from(" ".repeat(hang)).join(more));
        }
    }

    fn row(&self, start: Line, cell: impl Fn(&Fact) -> Line) -> Line {
        self.facts
            .iter()
            .fold(padded(start, self.left + GAP), |line, fact| {
                let cell = cell(fact);
                let lead = if fact.is_number {
                    fact.width.saturating_sub(cell.width())
                } else {
                    0
                };
                let trail = (fact.width + GAP).saturating_sub(lead + cell.width());
                spaced(spaced(line, lead).join(cell), trail)
            })
    }
}

fn padded(line: Line, width: usize) -> Line {
    let padding = width.saturating_sub(line.width());
    spaced(line, padding)
}

fn spaced(line: Line, spaces: usize) -> Line {
    match spaces {
        0 => line,
        _ => line.plain(" ".repeat(spaces)),
    }
}

fn age(card: &Summary) -> Line {
    Tone::Dim.of(match card.age_days {
        None => "-".to_owned(),
        Some(0) => "new".to_owned(),
        Some(days @ ..14) => format!("{days}d"),
        Some(days @ 14..61) => format!("{}w", days / 7),
        Some(days @ 61..730) => format!("{}mo", days * 12 / 365),
        Some(days) => format!("{}y", days / 365),
    })
}

fn lapses(card: &Summary) -> Line {
    let Some(lapses) = card.lapses else {
        return Tone::Dim.of("-");
    };
    let tone = match lapses {
        _ if lapses == 0 || card.status == Status::Enforced => Tone::Plain,
        ..LAST_RUNG => Tone::Warn,
        _ => Tone::Bad,
    };
    tone.of(lapses.to_string())
}

fn caught(card: &Summary) -> Line {
    match card.caught {
        // With no hook nobody was counting.
        0 if card.gates.is_empty() || card.tier == TrueTier::Unarmed => Tone::Dim.of("-"),
        caught => caught.to_string().into(),
    }
}
