//! Equivalent encodings and layouts of a text, and random mutations of it.

use cagesat::Puzzle;
use cagesat::format::Entries;
use cagesat::puzzle::Labels;
use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::examples::wrap_text;
use crate::invariants::assert_invariants;

fn read_file(bytes: &[u8]) -> Puzzle {
    let text = String::from_utf8_lossy(bytes);
    let entry = Entries::new("in", bytes, None).exactly_one().unwrap_or_else(|_| panic!("{text}"));
    let reading = entry.read_with_prose().unwrap_or_else(|error| panic!("{error} in\n{text}"));
    reading.ignoring_prose().with_labels(Labels::default())
}

/// Asserts that the usual ways of saving or pasting the text give the same puzzle.
pub fn assert_variants_are_equivalent(text: &str) {
    let (text, expected) = (text.trim_end(), read_file(text.as_bytes()));
    let mut variants = vec![
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        format!("\n\n{}\n\n", text.replace('\n', "\n\n")),
        format!("```\n{text}\n```\n"),
        format!("Puzzle 12, for Monday\n{text}"),
    ];
    if !text.starts_with('{') && !text.contains('\n') && !text.starts_with("pzprv3") {
        variants.extend([20, 40, 72, 80].map(|width| wrap_text(text, width)));
    }
    if text.contains('\n') && !text.contains([',', '|']) {
        let join_fields =
            |separator| text.lines().map(|line| line.split_whitespace().join(separator)).join("\n");
        variants.extend(["\t", ";"].map(join_fields));
    }
    for variant in variants {
        assert_eq!(read_file(variant.as_bytes()), expected, "{variant}");
    }
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    assert_eq!(read_file(&utf16), expected);
}

fn mutate(text: &str, rng: &mut ChaCha8Rng) -> String {
    let tokens =
        "\\ . - # | , ; : = + ~ _ / < ^ % ? \" ' { } [ ] 0 1 9 99999999999 a z R é \u{1b} %ff null";
    let tokens = tokens.split(' ').chain([" ", "\n", "\t"]).collect_vec();
    let mut text = text.chars().collect_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=text.len());
        let end = text.len().min(start + [0, 1, 1, 3, 30, 3000][rng.random_range(0..6)]);
        let replacement = match rng.random_range(0..4) {
            0 => Vec::new(),
            1 => text[start..end].repeat(2),
            _ => tokens.choose(rng).unwrap().chars().collect(),
        };
        text.splice(start..end, replacement);
    }
    String::from_iter(text)
}

/// Parses `round_count` mutations of `text`, or of its decompressed payload.
pub fn assert_mutants_are_safe(text: &str, seed: u64, round_count: usize) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let payload =
        text.find("N4").and_then(|start| lz_str::decompress_from_base64(text[start..].trim()));
    let payload = payload.map(|units| String::from_utf16_lossy(&units));
    for round in 0..round_count {
        let mutant = mutate(payload.as_deref().filter(|_| round % 8 > 0).unwrap_or(text), &mut rng);
        std::panic::catch_unwind(|| assert_invariants(mutant.as_bytes())).expect(&mutant);
    }
}
