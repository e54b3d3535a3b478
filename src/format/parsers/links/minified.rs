//! Rewrites SudokuPad's minified format as JSON.
//!
//! Invariant: a bare value other than `t`, `f` or `null` becomes a string, so no number is rounded.

const DELIMITERS: [char; 7] = ['{', '}', '[', ']', ',', ':', '\''];

pub fn to_json(mut text: &str) -> String {
    let mut json = String::with_capacity(2 * text.len());
    while let Some(first) = text.chars().next() {
        if !DELIMITERS.contains(&first) {
            let (word, rest) = text.split_at(text.find(DELIMITERS).unwrap_or(text.len()));
            json += &match (word.trim(), rest.starts_with(':')) {
                ("", _) => String::new(),
                ("t" | "true", false) => "true".into(),
                ("f" | "false", false) => "false".into(),
                ("null", false) => "null".into(),
                (word, _) => serde_json::Value::from(word).to_string(),
            };
            text = rest;
        } else if first == '\'' {
            text = copy_string(&text[1..], &mut json);
        } else {
            // An empty object in a list is omitted, but its commas remain.
            if matches!((json.chars().last(), first), (Some('[' | ','), ',') | (Some(','), ']')) {
                json += "{}";
            }
            json.push(first);
            text = &text[1..];
        }
    }
    json
}

/// Copies up to the closing quote, and returns the text after it.
fn copy_string<'a>(text: &'a str, json: &mut String) -> &'a str {
    let mut characters = text.chars();
    json.push('"');
    while let Some(character) = characters.next() {
        match character {
            '\'' => break,
            '"' => json.push_str("\\\""),
            '\\' => match characters.next() {
                Some('\'') => json.push('\''),
                escaped => json.extend(std::iter::once('\\').chain(escaped)),
            },
            control if control.is_control() => json.push(' '),
            other => json.push(other),
        }
    }
    json.push('"');
    characters.as_str()
}
