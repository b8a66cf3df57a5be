//! The parser and the evaluator from the outside: a line and a moment in, a judgement out.

mod actions;
mod builtins;
mod conditions;
mod git;
mod parsing;
mod stage;
mod systems;
