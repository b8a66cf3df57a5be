//! Reads rules that are written in English. Pure.
//!
//! From "Never use npm", `to_card` makes a card's parts, `draft` makes `deny run npm`, and
//! `compare` finds the rule that already says so. `vague` spots a moment that never clearly comes.
//! `rules` and the features call this; the hook does not.

pub mod compare;
pub mod draft;
pub mod to_card;
pub mod vague;
