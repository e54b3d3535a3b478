//! Text for people: English lists and counts, and the escaping of user input.

use std::borrow::Cow;
use std::fmt::Display;

/// "a", "a and b" or "a, b and c", with `conjunction` before the last item.
pub fn join_list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// "one cell" or "3 cells", for a `noun` with a regular plural.
pub fn format_count(count: usize, noun: &str) -> String {
    if count == 1 { format!("one {noun}") } else { format!("{count} {noun}s") }
}

/// Replaces control characters with spaces, so that `text` is safe to print in a terminal.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}
