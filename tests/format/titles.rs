//! Which lines above a puzzle are titles.

use crate::examples::*;

#[test]
fn ordinary_titles_stay_titles_above_every_format() {
    let titles = [
        "Sunday Times no. 4,512 (12 March 2026): Deadly",
        "Killer 6x6, easy, seed 11, no. 1",
        "2026-03-12",
        "12/03/2026 14:30",
        "3/12",
        "4512",
        "001",
        "Killer - 12/03",
        "Difficulty: 3/5 *",
        "WPF GP 2024 R3 P7",
        "A 4 x 4 Killer",
        "Stars: ***",
        "This is my first Killer grid",
        "killer_sudoku_daily_2026_03_12_hard_no_4512.txt",
        "No: 12",
        "Difficulty: 3",
        "12: The Return",
        "Source: https://example.org/daily?id=12",
        "[Daily] Cross Sums, May 2026",
        "King's Cross",
        "Even Stevens",
        "Rule of 45 practice",
        "A4 booklet, page 3",
        "Killer with 29 cages",
        "★★★",
        "Rätsel Nr. 7 – schwer",
        "キラーナンプレ 第12問",
    ];
    for (text, _) in
        list_examples().into_iter().chain([KILLER, KAKURO].map(|t| (t.into(), String::new())))
    {
        let expected = read(&text);
        for title in titles {
            let titled = read(&format!("{title}\n{text}"));
            if expected.labels.title.is_none() && !text.starts_with('{') {
                assert_eq!(titled.labels.title.as_deref(), Some(title), "{text}");
            }
            assert_eq!(strip_labels(titled), strip_labels(expected.clone()));
        }
    }
}

#[test]
fn a_number_with_a_comma_is_not_a_size() {
    for text in [KILLER, "3 4\n- 4, 6, -\n,3 0 0 -\n,7 0 0 -\n"] {
        assert_eq!(read(&format!("4,512\n{text}")).labels.title.unwrap(), "4,512");
    }
}

#[test]
fn a_variant_name_is_a_title_only_if_the_puzzle_has_that_rule() {
    assert_rejected(
        &format!("Times Killer X no. 12\n{KILLER}"),
        "in:1:1: this text may state a rule",
    );
    let diagonal = read(&format!("Times Killer X no. 12\n{KILLER}diagonals: yes"));
    assert_eq!(diagonal.labels.title.unwrap(), "Times Killer X no. 12");
    assert_eq!(read(&format!("title: Killer X\n{KILLER}")).labels.title.unwrap(), "Killer X");
}

#[test]
fn a_sentence_continues_on_the_next_line() {
    assert!(cagesat::read(&format!("Digits cannot repeat in a cage\n{KILLER}")).is_ok());
    assert_rejected(
        &format!("Digits cannot repeat in a cage\nbar the big one\n{KILLER}"),
        "bar the big one",
    );
}

#[test]
fn a_grid_above_a_map_is_not_a_title() {
    for grid in ["1234\n3412\n2143\n4321", "1 . . .\n. . . .\n. . . .\n. . . 1"] {
        assert_rejected(&format!("{grid}\n{KILLER}"), "givens");
    }
}

#[test]
fn a_date_in_a_comment_or_a_label_is_not_a_kakuro_row() {
    for text in [KILLER, KAKURO, PAIRS] {
        for line in ["# 3/12", "title: 3/4 _ _", "title: \\ _ _"] {
            assert_eq!(strip_labels(read(&format!("{line}\n{text}"))), read(text), "{line}");
        }
    }
}

#[test]
fn a_stated_size_is_applied_or_validated() {
    let cages = "4: r12c1\n5: r1c23\n6: r12c4\n5: r23c2\n8: r2c3 r3c34\n9: r3c1 r4c12\n3: r4c34";
    for line in ["size = 6", "size 6", "Grid size: 6x6"] {
        assert_eq!(read(&format!("{line}\n{cages}")).board().shape(), (6, 6));
    }
    assert_rejected(&format!("9x9\n{cages}"), "does not fit");
}
