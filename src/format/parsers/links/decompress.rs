//! Decompresses the Base64 variant of lz-string.
//!
//! Invariant: the output has a length limit. The `lz-str` crate, which the writer uses, has none,
//! and a few kilobytes can decompress to gigabytes.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::format::MAX_KILLER_LENGTH;
use crate::format::error::{ParseResult, ReadError};

/// The limits for a payload that is repaired, before and after decompression.
const MAX_REPAIR_INPUT: usize = 16 << 10;
const MAX_REPAIR_OUTPUT: usize = 128 << 10;

enum DecodeError {
    Malformed,
    TooLong,
}

/// Decompresses and parses a `payload` that a browser or a chat program may have altered.
pub fn decode_payload(payload: &str, parse: fn(&str) -> ParseResult<Value>) -> ParseResult<Value> {
    let payload = payload.split(['&', '?', '#']).next().unwrap_or_default();
    let decode = |text: String| percent_decode_str(&text).decode_utf8_lossy().replace(' ', "+");
    // A space is a URL-decoded +, unless it only pads a line or splits the link.
    let candidates = [
        decode(payload.lines().map(str::trim).collect()),
        decode(payload.lines().collect()),
        decode(payload.split_whitespace().collect()),
    ];
    let mut error = ReadError::new("the link's puzzle cannot be decompressed; it may be truncated");
    for candidate in &candidates {
        match decompress(candidate, MAX_KILLER_LENGTH).map(|text| parse(&text)) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(parse_error)) => error = parse_error,
            Err(DecodeError::Malformed) => {}
            Err(DecodeError::TooLong) => {
                bail!("the link decompresses to over {} MiB", MAX_KILLER_LENGTH >> 20)
            }
        }
    }
    // A chat program may have collapsed // to /.
    let payload = if candidates[0].len() <= MAX_REPAIR_INPUT { &candidates[0] } else { "" };
    let repaired = payload.match_indices('/').take(256).find_map(|(index, _)| {
        let (before, after) = payload.split_at(index);
        parse(&decompress(&format!("{before}/{after}"), MAX_REPAIR_OUTPUT).ok()?).ok()
    });
    repaired.ok_or(error)
}

fn decode_sextet(symbol: u8) -> Option<u8> {
    Some(match symbol {
        b'A'..=b'Z' => symbol - b'A',
        b'a'..=b'z' => symbol - b'a' + 26,
        b'0'..=b'9' => symbol - b'0' + 52,
        b'+' => 62,
        b'/' | b'-' => 63,
        _ => return None,
    })
}

/// LZW over UTF-16. Codes 0 and 1 introduce a new character, 2 ends the text, and the others are
/// phrases, which are stored as ranges of the output.
fn decompress(payload: &str, max_length: usize) -> Result<String, DecodeError> {
    let sextets = payload.bytes().map_while(decode_sextet);
    let mut bits = sextets.flat_map(|n| (0..6).rev().map(move |bit| usize::from(n >> bit & 1)));
    let mut read_bits = |width: u32| {
        (0..width)
            .try_fold(0, |value, bit| Ok(value | bits.next().ok_or(DecodeError::Malformed)? << bit))
    };
    let (mut text, mut phrases) = (Vec::<u16>::new(), Vec::<Range<usize>>::new());
    let mut previous: Option<usize> = None;
    loop {
        let start = text.len();
        let code = read_bits((phrases.len() + 3).bit_width())?;
        match code {
            0 | 1 => {
                text.push(read_bits(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            2 => break,
            _ if code - 3 < phrases.len() => text.extend_from_within(phrases[code - 3].clone()),
            _ => {
                let from =
                    previous.filter(|_| code - 3 == phrases.len()).ok_or(DecodeError::Malformed)?;
                text.extend_from_within(from..start);
                text.push(text[from]);
            }
        }
        phrases.extend(previous.replace(start).map(|from| from..start + 1));
        if text.len() > max_length {
            return Err(DecodeError::TooLong);
        }
    }
    // Only padding may follow: other text would be ignored silently.
    let mut suffix = payload.bytes().skip_while(|&byte| decode_sextet(byte).is_some());
    let is_complete = bits.all(|bit| bit == 0) && suffix.all(|byte| b"=+/.,".contains(&byte));
    if is_complete { Ok(String::from_utf16_lossy(&text)) } else { Err(DecodeError::Malformed) }
}
