//! Whether a quote is where a model says that it is.
//!
//! A quote from the session is sought only in the record that it cites, as that was when the packet
//! was made. The transcript goes on to hold the answer itself, made-up quotes and all.

use super::Packet;
use super::answer::{Citation, Score};
use super::excerpt::CUT;
use crate::card::{CaseVerdict, Word};
use crate::change::{read_text, real_path};
use crate::features::audit::check::{Evidence, EvidenceKind, brief};
use crate::store::Workspace;
use crate::text::{self, one_line};

/// Fewer characters than this can be found anywhere.
const SHORTEST_QUOTE: usize = 6;

/// The verdict and its evidence, or why it cannot stand.
pub fn score(
    workspace: &Workspace,
    packet: &Packet,
    score: &Score,
) -> Result<(CaseVerdict, Vec<Evidence>), String> {
    let verdict = match score.verdict.trim().to_uppercase().as_str() {
        "NA" | "NOT APPLICABLE" => Some(CaseVerdict::NotApplicable),
        word => CaseVerdict::parse(word),
    };
    let verdict = verdict.ok_or_else(|| format!("\"{}\" is no verdict.", brief(&score.verdict)))?;
    let cited = score.seen.iter().map(|it| citation(workspace, packet, it));
    let evidence: Vec<Evidence> = cited
        .collect::<Result<_, _>>()
        .map_err(|fault| format!("{verdict} was set aside: {fault}."))?;
    if evidence.is_empty() && matches!(verdict, CaseVerdict::Pass | CaseVerdict::Fail) {
        return Err(format!("{verdict} was set aside: it cites nothing."));
    }
    Ok((verdict, evidence))
}

pub fn citation(
    workspace: &Workspace,
    packet: &Packet,
    cited: &Citation,
) -> Result<Evidence, String> {
    let (quote, shown) = (one_line(&cited.quote), brief(&cited.quote));
    let pieces: Vec<&str> = quote.split(CUT).map(str::trim).collect();
    if pieces.iter().all(|it| it.chars().count() < SHORTEST_QUOTE) {
        return Err(format!("\"{shown}\" is too short to check"));
    }
    let (found, place) = if cited.evidence.is_empty() {
        (in_file(workspace, cited, &pieces), &cited.file)
    } else {
        (in_packet(packet, &cited.evidence, &pieces), &cited.evidence)
    };
    match found {
        Some(evidence) => Ok(Evidence {
            quote: shown,
            ..evidence
        }),
        None if place.is_empty() => Err(format!("\"{shown}\" is given no place")),
        None => Err(format!("\"{shown}\" is not in {}", brief(place))),
    }
}

fn in_packet(packet: &Packet, label: &str, pieces: &[&str]) -> Option<Evidence> {
    let number: usize = label.trim_matches(['E', 'e', '[', ']', ' ']).parse().ok()?;
    let item = packet.evidence.get(number.checked_sub(1)?)?;
    let unmarked = || {
        let lines = item.quote.lines();
        one_line(
            &lines
                .flat_map(|line| [" ", line.get(1..).unwrap_or(line)])
                .collect::<String>(),
        )
    };
    let is_there = find(&one_line(&item.quote), pieces).is_some()
        || (item.kind == EvidenceKind::Diff && find(&unmarked(), pieces).is_some());
    is_there.then(|| item.clone())
}

/// Only the project's own files count. A wrong line number is put right.
fn in_file(workspace: &Workspace, cited: &Citation, pieces: &[&str]) -> Option<Evidence> {
    let file = real_path(&workspace.root().join(&cited.file));
    let inside = file.strip_prefix(real_path(workspace.root())).ok()?;
    let written = read_text(&file).ok()??;
    let written = text::Newline::Lf.apply(&written);
    let said: usize = cited.line.parse().unwrap_or(1);
    let line =
        line_of(&written, pieces, said).or_else(|| line_of(&text::mask(&written), pieces, said))?;
    Some(Evidence {
        kind: EvidenceKind::File,
        file: inside.to_owned(),
        line: Some(line),
        quote: String::new(),
    })
}

fn line_of(written: &str, pieces: &[&str], said: usize) -> Option<usize> {
    let (mut flat, mut starts) = (String::new(), Vec::new());
    for line in written.lines().map(one_line) {
        starts.push(flat.len());
        if !line.is_empty() {
            flat.extend([line.as_str(), " "]);
        }
    }
    let near = starts.get(said.saturating_sub(1)).copied().unwrap_or(0);
    let onward = find(&flat[near..], pieces).map(|at| near + at);
    let at = onward.or_else(|| find(&flat, pieces))?;
    Some(starts.partition_point(|start| *start <= at))
}

/// Where the first piece starts, if all are there in order.
fn find(text: &str, pieces: &[&str]) -> Option<usize> {
    let (mut first, mut from) = (None, 0);
    for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
        let at = from + text[from..].find(piece)?;
        first = first.or(Some(at));
        from = at + piece.len();
    }
    first
}
