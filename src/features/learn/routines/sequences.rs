//! Finds the sequences of actions that recur more often than chance would have it.
//!
//! A pair that stands out is grown, a step at a time, by whatever nearly always comes with it.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::features::learn::digest::{Action, ActionKind};

pub const LEAST_RUNS: usize = 5;
const MOST_STEPS: usize = 10;
/// A run lies within so many calls.
const WINDOW: usize = 50;
/// The next step is one of the next so many commands.
const REACH: usize = 3;
/// A sequence that runs so many times as often as a longer one is a routine of its own.
const RARE: usize = 5;
const MOST_SEEDS: usize = 2000;
/// How unlikely by chance, as a natural logarithm, a first pair and a further step must be.
const SEED_SURPRISE: f64 = 8.0;
const STEP_SURPRISE: f64 = 4.0;
/// The share of a sequence's runs in which a further step must come.
const NEARLY_ALWAYS: f64 = 0.7;
/// A command belongs with a file if it follows its edits so many times as often as any edit.
const CALLED_FOR: f64 = 4.0;

/// The actions of all sessions, end to end. A run is a list of places in it.
pub struct Stream<'a> {
    pub actions: Vec<&'a Action>,
    /// Each action's session.
    pub sessions: Vec<usize>,
    names: Vec<usize>,
    counts: Vec<usize>,
    commands: usize,
}

type Run = Vec<usize>;

pub struct Sequence {
    names: Vec<usize>,
    pub runs: Vec<Run>,
}

impl Sequence {
    /// Whether its steps come in order in another, which is more than a rare extension of it.
    fn is_part_of(&self, longer: &Self) -> bool {
        let mut names = longer.names.iter();
        longer.runs.len() * RARE >= self.runs.len()
            && self.names.iter().all(|own| names.any(|name| name == own))
    }
}

impl<'a> Stream<'a> {
    pub fn new(all: Vec<(usize, &'a Action)>) -> Self {
        let (sessions, actions): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let (mut numbers, mut counts, mut names) = (HashMap::new(), Vec::new(), Vec::new());
        for action in &actions {
            let number = *numbers.entry(&action.name).or_insert(counts.len());
            counts.resize(counts.len().max(number + 1), 0);
            counts[number] += 1;
            names.push(number);
        }
        let commands = actions
            .iter()
            .filter(|it| it.kind != ActionKind::Edit)
            .count();
        Self {
            actions,
            sessions,
            names,
            counts,
            commands,
        }
    }

    /// No sequence is only a fragment of another.
    pub fn sequences(&self) -> Vec<Sequence> {
        let mut found: Vec<Sequence> = Vec::new();
        let mut covered: HashSet<(usize, usize)> = HashSet::new();
        for mut seed in self.seeds() {
            // What is left of a pair once a routine has claimed its runs may belong to another.
            seed.runs.retain(|run| !covered.contains(&(run[0], run[1])));
            if seed.runs.len() < LEAST_RUNS {
                continue;
            }
            while seed.names.len() < MOST_STEPS && self.grow(&mut seed) {}
            for run in &seed.runs {
                covered.extend(run.iter().flat_map(|a| run.iter().map(|b| (*a, *b))));
            }
            found.push(seed);
        }
        found.sort_by_key(|it| std::cmp::Reverse((it.names.len(), it.runs.len())));
        let mut whole: Vec<Sequence> = Vec::new();
        let mut claimed = HashSet::new();
        for sequence in found {
            let is_own = |run: &&Run| !run.iter().all(|at| claimed.contains(at));
            let own = sequence.runs.iter().filter(is_own).count();
            let is_fragment = whole.iter().any(|longer| sequence.is_part_of(longer));
            if !is_fragment && own >= LEAST_RUNS && own * 2 > sequence.runs.len() {
                claimed.extend(sequence.runs.iter().flatten().copied());
                whole.push(sequence);
            }
        }
        whole
    }

    /// The pairs that stand out, the most surprising first.
    fn seeds(&self) -> Vec<Sequence> {
        let mut pairs: BTreeMap<(usize, usize), Vec<Run>> = BTreeMap::new();
        let mut slots = vec![0; self.counts.len()];
        let is_frequent = |at: &usize| self.counts[self.names[*at]] >= LEAST_RUNS;
        for first in (0..self.names.len()).filter(is_frequent) {
            let following = self.near(first, first, first + 1..self.names.len());
            slots[self.names[first]] += self.commands_among(&following);
            // A pair belongs to the latest of several tries at its first step.
            let before_repeat = following
                .into_iter()
                .take_while(|at| self.names[*at] != self.names[first]);
            for second in before_repeat.filter(is_frequent) {
                let runs = pairs
                    .entry((self.names[first], self.names[second]))
                    .or_default();
                if runs.last().is_none_or(|last| last[1] < first) {
                    runs.push(vec![first, second]);
                }
            }
        }
        let after_edits = self.after_edits();
        let mut seeds = Vec::new();
        for ((first, second), runs) in pairs
            .into_iter()
            .filter(|(_, runs)| runs.len() >= LEAST_RUNS)
        {
            let edits = runs[0].iter().filter(|at| self.is_edit(**at)).count();
            let tries = self.counts[first];
            let reach = slots[first] as f64 / tries as f64;
            let forward = self.surprise(runs.len(), tries, second, reach);
            let backward = self.surprise(runs.len(), self.counts[second], first, reach);
            let surprise = forward.max(backward);
            let is_inseparable = runs.len() * 5 >= tries.max(self.counts[second]) * 4;
            let is_usual = runs.len() * 3 >= tries.min(self.counts[second]);
            // Tests follow an edit of any file, so a file must call for its command far more
            // often than the others do.
            let share = runs.len() as f64 / tries as f64;
            let is_called_for = self.is_edit(runs[0][0])
                && share >= NEARLY_ALWAYS
                && share >= CALLED_FOR * after_edits[second]
                && forward >= SEED_SURPRISE;
            if (edits < 2 && (is_inseparable || is_called_for))
                || (edits == 0 && is_usual && surprise >= SEED_SURPRISE)
            {
                seeds.push((
                    surprise,
                    Sequence {
                        names: vec![first, second],
                        runs,
                    },
                ));
            }
        }
        seeds.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        seeds
            .into_iter()
            .take(MOST_SEEDS)
            .map(|(_, seed)| seed)
            .collect()
    }

    /// For each name, the share of all edits that it closely follows.
    fn after_edits(&self) -> Vec<f64> {
        let edits = (0..self.names.len()).filter(|at| self.is_edit(*at));
        let each = 1.0 / (self.names.len() - self.commands).max(1) as f64;
        let mut shares = vec![0.0; self.counts.len()];
        for edit in edits {
            let following = self.near(edit, edit, edit + 1..self.names.len());
            let names: HashSet<usize> = following.iter().map(|at| self.names[*at]).collect();
            for name in names {
                shares[name] += each;
            }
        }
        shares
    }

    /// Adds the step that most often comes with a sequence: before it, in it or after it.
    fn grow(&self, sequence: &mut Sequence) -> bool {
        let (length, tries) = (sequence.names.len(), sequence.runs.len());
        let mut best: Option<(usize, usize, Vec<Run>)> = None;
        for gap in 0..=length {
            let mut longer: BTreeMap<usize, Vec<Run>> = BTreeMap::new();
            let mut slots = 0;
            for run in &sequence.runs {
                let (first, last) = (run[0], run[length - 1]);
                let places = match gap {
                    0 => self.near(first, last, (0..first).rev()),
                    _ if gap == length => self.near(last, first, last + 1..self.names.len()),
                    _ => (run[gap - 1] + 1..run[gap]).collect(),
                };
                slots += self.commands_among(&places);
                let mut met = HashSet::new();
                let places = places.into_iter().take_while(|at| {
                    (1..length).contains(&gap) || !sequence.names.contains(&self.names[*at])
                });
                for at in places.filter(|at| {
                    !sequence.names.contains(&self.names[*at]) && met.insert(self.names[*at])
                }) {
                    let run = [&run[..gap], &[at], &run[gap..]].concat();
                    longer.entry(self.names[at]).or_default().push(run);
                }
            }
            for (name, runs) in longer {
                let count = runs.len();
                let belongs = count * 5 >= self.counts[name] * 4
                    || (count == tries && runs.iter().all(|run| self.is_unbroken(run)))
                    || self.surprise(count, tries, name, slots as f64 / tries as f64)
                        >= STEP_SURPRISE;
                let is_best = best.as_ref().is_none_or(|(.., most)| count > most.len());
                if belongs
                    && is_best
                    && count >= LEAST_RUNS
                    && count as f64 >= NEARLY_ALWAYS * tries as f64
                {
                    best = Some((gap, name, runs));
                }
            }
        }
        let Some((gap, name, runs)) = best else {
            return false;
        };
        sequence.names.insert(gap, name);
        sequence.runs = runs;
        true
    }

    /// The places within reach of one end of a run, in its turn, and within a window of its other end.
    fn near(
        &self,
        end: usize,
        other_end: usize,
        outwards: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let mut commands = 0;
        let is_near = |at: &usize| {
            let is_near = commands < REACH
                && self.is_same_turn(end, *at)
                && self.actions[*at]
                    .call
                    .abs_diff(self.actions[other_end].call)
                    < WINDOW;
            commands += usize::from(!self.is_edit(*at));
            is_near
        };
        outwards.take_while(is_near).collect()
    }

    pub fn has_worked(&self, run: &[usize]) -> bool {
        run.iter().all(|at| self.actions[*at].worked)
    }

    fn is_same_turn(&self, one: usize, other: usize) -> bool {
        self.sessions[one] == self.sessions[other]
            && self.actions[one].turn == self.actions[other].turn
    }

    fn is_edit(&self, at: usize) -> bool {
        self.actions[at].kind == ActionKind::Edit
    }

    fn commands_among(&self, places: &[usize]) -> usize {
        places.iter().filter(|at| !self.is_edit(**at)).count()
    }

    /// Whether no other call, not even a read, came between its steps.
    fn is_unbroken(&self, run: &[usize]) -> bool {
        run.windows(2)
            .all(|pair| self.actions[pair[1]].call <= self.actions[pair[0]].call + 1)
    }

    /// Minus the logarithm of the chance that an action falls so often within `reach` places.
    fn surprise(&self, hits: usize, tries: usize, name: usize, reach: f64) -> f64 {
        let frequency = (self.counts[name] as f64 / self.commands.max(1) as f64).min(1.0);
        let chance = 1.0 - (1.0 - frequency).powf(reach.max(1.0));
        let share = hits as f64 / tries as f64;
        if share <= chance {
            return 0.0;
        }
        let part = |seen: f64, expected: f64| {
            if seen > 0.0 {
                seen * (seen / expected).ln()
            } else {
                0.0
            }
        };
        tries as f64 * (part(share, chance) + part(1.0 - share, 1.0 - chance))
    }
}
