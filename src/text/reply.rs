//! JSON as models write it: in a fence, or after some words.

use serde::de::DeserializeOwned;

/// How many opening braces are tried as the start of the object.
const MOST_STARTS: usize = 64;

/// The first object in a reply that reads as a `T`. The error is that of the one that got furthest.
pub fn json_in<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let mut furthest: Option<serde_json::Error> = None;
    for (start, _) in reply.match_indices('{').take(MOST_STARTS) {
        match T::deserialize(&mut serde_json::Deserializer::from_str(&reply[start..])) {
            Ok(answer) => return Ok(answer),
            Err(error) => {
                let reach = |error: &serde_json::Error| (error.line(), error.column());
                furthest = furthest.into_iter().chain([error]).max_by_key(reach);
            }
        }
    }
    Err(furthest.map_or("it holds no JSON object".to_owned(), |it| it.to_string()))
}
