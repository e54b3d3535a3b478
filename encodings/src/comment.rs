//! Comments in the files that solvers read.
//!
//! Invariant: a comment stays on one line whatever its text.

/// Appends a line that starts with `prefix`. Line terminators in `text` become JSON escapes.
pub(crate) fn push_line(file: &mut String, prefix: char, text: &str) {
    file.extend([prefix, ' ']);
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            file.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            file.push(character);
        }
    }
    file.push('\n');
}
