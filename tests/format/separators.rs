//! The boundaries between the entries of a stream.

use std::io::Read;

use cagesat::format::{self, Entries};
use itertools::Itertools;

use crate::examples::*;

const SPARSE: &str = ".Cage~3~R1C1~R1C2\n.Cage~17~R2C1~R2C2\n";
const OTHER_SPARSE: &str = ".Cage~17~R1C1~R1C2\n.Cage~5~R9C1~R9C2\n";

#[test]
fn the_separator_works_between_any_two_formats() {
    let texts = list_examples().into_iter().map(|example| example.0);
    let json = format::to_json(&read(KILLER));
    let texts = texts
        .chain([KILLER, KAKURO, SPARSE, "size: 9", "[[3,[\"r1c1\",\"r9c9\"]]]"].map(String::from));
    let texts = texts.chain([format!("[{json}]"), json]).collect_vec();
    for (first, second) in texts.iter().cartesian_product(&texts) {
        let batch = format!("{}\n%%\n{second}", first.trim_end());
        assert_eq!(read_entries(&batch), [Ok(read(first)), Ok(read(second))], "{batch}");
    }
}

#[test]
fn empty_sections_and_line_endings_do_not_matter() {
    /// Yields a few bytes at a time, so that a CRLF is split between two reads.
    struct SlowReader<'a>(&'a [u8]);
    impl Read for SlowReader<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            (&mut self.0).take(3).read(buffer)
        }
    }
    let text =
        format!("# a collection\n%%\n{KILLER}%%,,\n\n  %%\n{KAKURO}%%\n{SPARSE}nonsense~\n%%\n");
    for newline in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', newline);
        let entries = Entries::new("in", SlowReader(text.as_bytes()), None);
        let lines =
            entries.map(|entry| entry.read().map(drop).map_err(|e| e.position().unwrap().line));
        assert_eq!(lines.collect_vec(), [Ok(()), Ok(()), Err(16)], "{newline:?}");
    }
}

#[test]
fn a_truncated_object_ends_at_the_separator() {
    let results = read_entries(&format!("{{\"kind\":\"killer\",\n%%\n{KILLER}"));
    assert!(matches!(&results[..], [Err(_), Ok(puzzle)] if *puzzle == read(KILLER)));
}

#[test]
fn a_missing_separator_is_an_error_that_suggests_it() {
    let janko = "3 4\n- 4, 6, -\n,3 0 0 -\n,7 0 0 -\n";
    let other_pairs = PAIRS.replace("4 0,0", "5 0,0");
    let pairs = [
        (KILLER, KILLER),
        (KAKURO, KAKURO),
        (KAKURO, "\\ 3\\\n\\3 _\n"),
        (KAKURO, "Tuesday\n\\ 3\\\n\\3 _\n"),
        (KAKURO, "\\ \\\n\\ 3\\\n\\3 _\n"),
        (&KAKURO.replace('\n', "\n\n"), &KAKURO.replace('\n', "\n\n")),
        (janko, janko),
        (PAIRS, &other_pairs),
        ("size: 4\n3: r1c1 r1c2\n", "size: 4\n7: r1c1 r1c2\n"),
        (SPARSE, OTHER_SPARSE),
        (SPARSE, &format!("Tuesday\n{OTHER_SPARSE}")),
        (SPARSE, ".Cage~3~R1C3~R1C4\n"),
        (".Diagonal~1\n", SOLO),
        (KILLER, LINK),
    ];
    for (first, second) in pairs {
        assert_rejected(&format!("{first}\n{second}"), "%%");
        assert_rejected(&format!("%%\n{first}\n{second}\n%%"), "%%");
    }
    assert_rejected(".Shape~4x4\n.Cage~3~R1C1~R1C2\n.NoBoxes\n.Shape~4x4", "%%");
    assert!(get_error(&format!("{SOLO}\n{LINK}")).contains("line 2, column 1: a second puzzle"));
}

#[test]
fn overlapping_cages_are_one_puzzle_on_one_line_or_with_a_solution() {
    let unsolvable = format!("{SPARSE}{OTHER_SPARSE}");
    assert!(format::read(&unsolvable).unwrap_err().cause().contains("%%"));
    assert_eq!(read(&unsolvable.replace('\n', "")).clues().len(), 4);
    // With a solution, nothing suggests a second puzzle.
    assert_eq!(cagesat::read(&format!("{SPARSE}.Cage~9~R1C1~R2C1")).unwrap().clues().len(), 3);
}

#[test]
fn a_kakuro_with_separate_areas_is_one_entry() {
    for text in [KAKURO.repeat(2), KAKURO.repeat(2).replace('\n', "\n\n")] {
        assert_eq!(read(&text).clues().len(), 8);
    }
}

#[test]
fn complete_iss_strings_need_no_separator() {
    for text in
        [".Shape~4x4\n.Shape~6x6.~R1C1_1\n", &format!("{ISS}\n{}\n", ISS.replace("~4~", "~5~"))]
    {
        assert_eq!(read_entries(text), text.lines().map(|line| Ok(read(line))).collect_vec());
    }
}
