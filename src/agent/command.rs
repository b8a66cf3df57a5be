//! The command lines with which an agent runs the hook.

/// Whether a shell line runs `habits hook`, in whatever spelling.
pub(super) fn runs_habits(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().collect();
    words.windows(2).any(|pair| {
        let program = pair[0].trim_matches(['"', '\'']);
        names_habits(program) && pair[1].trim_end_matches([';', '"', '\'']) == "hook"
    })
}

pub(super) fn names_habits(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next();
    matches!(name, Some("habits" | "habits.exe"))
}

/// The text of one shell word, or `None` for more than a word.
pub(super) fn unquote(word: &str) -> Option<String> {
    let (mut text, mut quote) = (String::new(), None);
    let mut characters = word.chars();
    while let Some(c) = characters.next() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (None, '\\') => text.push(characters.next()?),
            (None, _) if c.is_whitespace() || ";&|<>()`".contains(c) => return None,
            (Some('"'), '`') => return None,
            _ if quote == Some(c) => quote = None,
            _ => text.push(c),
        }
    }
    quote.is_none().then_some(text)
}
