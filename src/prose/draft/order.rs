//! One thing before another: what must have happened, and the moment by which it must.

use super::Context;
use super::clause::{Clause, Link};
use super::commands::commands_in;
use super::files::Files;
use super::shape::Shape;
use super::span::{self, Span};
use super::tables::CHECKS;
use super::token::{Literals, Phrase, Token};
use super::verb_phrase::{self, FORCE};
use crate::gate::{Action, FileAction};

const PASSING: &str = "pass+|green|succeed+|clean|cleanly|successfully";
const RUNNING: &str = "run+|ran|rerun|re-run|execute+";

/// The shape with the condition that the prerequisite has not been met.
pub fn until(shape: Shape, prerequisite: &[Token]) -> Option<Shape> {
    let words = prerequisite.past("you|i|have|has|first|also|been|having|,");
    let tools = verb_phrase::tools_in(words);
    let paths: Vec<String> = words
        .spans(Span::Path)
        .into_iter()
        .map(span::glob)
        .collect();
    if words.has("not|never|installed|available|remind+|tell|suggest+") {
        return None;
    }
    if !tools.is_empty() {
        return Some(shape.and("until used", &tools));
    }
    if words.opens("read+|reread|re-read|consult+|review+|study|look at|check|see")
        && !paths.is_empty()
        || words.has("been read")
    {
        return (!paths.is_empty() && !words.has("or")).then(|| shape.and("until read", &paths));
    }
    let is_run = words.has(RUNNING) || words.has(PASSING);
    let commands = commands_in(
        words,
        words.opens(RUNNING) && words.spans(Span::Command).is_empty(),
    );
    if !commands.is_empty() && (is_run || words.opens("_|regenerate+|format+|verify+|check+|lint+|build+|test+|rebuild|type-check+|typecheck+|validate+|use|call")) {
        // What prepares a command stays done. What checks the work must follow the last edit.
        let is_check = words.has(PASSING) || shape.action != Action::Run && !shape.writes() || shape.operands.iter().any(|command| command.starts_with("git ") || command.starts_with("gh "));
        let only_looks = commands.iter().all(|command| command.starts_with("git "));
        let condition = if is_check && !only_looks { "until passed" } else { "until ran" };
        let commands: Vec<&str> = commands.iter().map(|command| command.trim_end_matches(" ./...").trim_end_matches(" .")).collect();
        return (!words.has("_ or _")).then(|| shape.and(condition, &commands));
    }
    if words.opens("update+|edit+|bump+|add+ entry|add+ an entry|add+ a line|add+ a note|document+")
        || words.has("be updated|is updated|been updated")
    {
        let named = Files::of(
            &words.less("update+|the|entry|add+|an|a|to|as well|too|also|be|is|been|accordingly"),
        );
        let paths = if paths.is_empty() {
            named.filter(Files::has_paths)?.globs()
        } else {
            paths
        };
        return Some(shape.and("until edited", &paths));
    }
    let kinds = checks_in(words);
    let others = CHECKS.iter().fold(
        words.less(RUNNING).less(PASSING).less(FORCE),
        |rest, (_, names)| rest.less(names),
    );
    let is_plain = others.is_only("the|all|full|whole|entire|unit|relevant|existing|and|are|is|have|has|both|be|been|\
        that|they|it|make sure|ensure|verify|confirm|check|project|code|your|changes|still|must|a|seen|them");
    let is_order = is_run || words.opens("lint|test|build|typecheck|type-check");
    (is_order && is_plain && !kinds.is_empty()).then(|| shape.and("until passed", &kinds))
}

pub fn checks_in(phrase: &[Token]) -> Vec<&'static str> {
    CHECKS
        .iter()
        .filter(|(_, names)| phrase.has(names))
        .map(|(kind, _)| *kind)
        .collect()
}

/// A duty with a time: "run X before you commit", "after changing Y, update Z".
pub fn timed(prerequisite: &[Token], clause: &Clause, context: &Context) -> Option<Vec<Shape>> {
    let context = Context {
        is_moment: true,
        ..context.clone()
    };
    let occasion = clause.rider(&[Link::After, Link::When]);
    let edited = occasion.map(|occasion| edited_files(occasion, &context));
    let moments = match (clause.rider(&[Link::Before]), &edited) {
        (_, Some(None)) | (None, None) => return None,
        (Some(moment), _) => verb_phrase::shapes(moment, &context),
        (None, Some(Some(globs))) if is_preparation(prerequisite) => {
            vec![Shape::of(Action::File(FileAction::Edit), globs.clone())]
        }
        (None, Some(Some(_))) => vec![Shape::any(Action::Stop)],
    };
    let globs = edited.flatten().unwrap_or_else(|| context.files.globs());
    moments
        .into_iter()
        .map(|moment| until(after_editing(moment, &globs), prerequisite).map(only_after_work))
        .collect()
}

fn is_preparation(prerequisite: &[Token]) -> bool {
    prerequisite.opens("read|consult|load") || prerequisite.has("skill")
}

pub fn after_editing(shape: Shape, globs: &[String]) -> Shape {
    if shape.writes() {
        shape
    } else {
        shape.and("after editing", globs)
    }
}

/// A turn that only answers a question owes nothing.
pub fn only_after_work(mut shape: Shape) -> Shape {
    let follows_edit = |condition: &String| {
        condition.starts_with("after editing") || condition.starts_with("until passed")
    };
    if shape.action == Action::Stop && !shape.conditions.iter().any(follows_edit) {
        shape.conditions.insert(0, "after editing *".to_owned());
    }
    shape
}

/// The globs in "you have changed Rust code". Empty for any file, and `None` for no edit at all.
pub fn edited_files(occasion: &[Token], context: &Context) -> Option<Vec<String>> {
    const SETTING: &str = "you|i|we|have|are|am|finish+|done|with|make+|made|any|every|each|all|a|an|series of|set of|batch of|your";
    const EDITS: &str = "edit+|change+|modify+|modification+|touch+|update+|add+|write+|written|create+|work+ on|work+ in|work+ with|alter+|remove+|or|and|,";
    let occasion = occasion.past(SETTING);
    let files = occasion.less(EDITS);
    let is_edit = occasion.less("or|and|,").has(EDITS);
    if !occasion.is_empty() && occasion.is_only("task|work|coding|implementation|implementing") {
        return Some(Vec::new());
    }
    let named = Files::of(&files.less("is|are|has|have|been|was")).filter(|_| is_edit)?;
    Some(named.within(&context.files).globs())
}
