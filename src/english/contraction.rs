//! Contractions, with or without their apostrophe, as the two words that they stand for.

/// The verbs that `not` goes with.
pub const AUXILIARIES: &str = "do does did is are was were have has had can could will shall should \
    would must might need ought dare";
/// After any other word, `'s` may be a possessive.
const HOSTS: &str = "i you we they he she it that this there here what who where how everything \
    nothing something all should could would must might";

/// `didn't` and `didnt` as `did not`. The word is in lower case, with a straight apostrophe.
pub fn expansion(word: &str) -> Option<[&'static str; 2]> {
    let entry = |table: &'static str, word| table.split_ascii_whitespace().find(|it| *it == word);
    let endings = ["n't", "nt", "n't've"];
    if let Some(stem) = endings.iter().find_map(|ending| word.strip_suffix(ending)) {
        let verb = match stem {
            "ca" => "can",
            "wo" => "will",
            "sha" => "shall",
            "ai" => "is",
            _ => entry(AUXILIARIES, stem)?,
        };
        return Some([verb, "not"]);
    }
    let (host, ending) = match word {
        "cannot" => return Some(["can", "not"]),
        "let's" => return Some(["let", "us"]),
        // `ill`, `id`, `its` and `were` are words of their own.
        "im" | "thats" | "theres" | "whats" => word.split_at(word.len() - 1),
        "ive" | "weve" | "youve" | "youre" | "theyre" => word.split_at(word.len() - 2),
        _ => word.split_once('\'')?,
    };
    let verb = match ending {
        "m" => "am",
        "re" => "are",
        "s" => "is",
        "ve" => "have",
        "ll" => "will",
        "d" => "would",
        _ => return None,
    };
    Some([entry(HOSTS, host)?, verb])
}
