//! A model's answer, as models write it: in a fence, after some words, with `3` for `"E3"`.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::failure::Failure;
use crate::features::audit::check::brief;

#[derive(Debug, Deserialize)]
pub struct JudgeAnswer {
    #[serde(default, deserialize_with = "words")]
    pub packet: String,
    pub verdicts: Vec<Score>,
    #[serde(default)]
    pub findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
pub struct Score {
    pub card: String,
    pub verdict: String,
    #[serde(default)]
    pub seen: Vec<Citation>,
    #[serde(default, deserialize_with = "words")]
    pub inferred: String,
}

#[derive(Debug, Deserialize)]
pub struct Finding {
    pub problem: String,
    #[serde(flatten)]
    pub citation: Citation,
}

/// Names an item of the packet, or a file.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Citation {
    #[serde(deserialize_with = "words")]
    pub evidence: String,
    #[serde(deserialize_with = "words")]
    pub file: String,
    #[serde(deserialize_with = "words")]
    pub line: String,
    #[serde(deserialize_with = "words")]
    pub quote: String,
}

fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    })
}

impl JudgeAnswer {
    pub fn read(reply: &str) -> Result<Self, Failure> {
        let cause = match crate::text::json_in(reply) {
            Ok(answer) => return Ok(answer),
            Err(cause) => cause,
        };
        let failure = Failure::invalid(format!("this is no answer to a packet: {}", brief(&cause)));
        Err(match brief(reply).as_str() {
            "" => failure.detail("It is empty."),
            start => failure.detail(format!("It begins: {}", crate::text::clip(start, 200))),
        })
    }
}
