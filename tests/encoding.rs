//! The formula as a file: its header, its comments and its limits.

mod common;

use cagesat::encode::{AtMostOne, EncodeError, Encoding, Formula, FormulaSize, Numbering, Sums};
use cagesat::model::{CellId, Model, RuleSet};
use cagesat::puzzle::Labels;
use cagesat::{Cell, Options, Puzzle};
use cagesat_encodings::Lit;
use common::build_one_cage_killer;
use itertools::{Itertools, iproduct};
use strum::VariantArray;

fn export(puzzle: &Puzzle, encoding: Encoding, block: bool) -> (String, FormulaSize) {
    let (mut text, options) = (Vec::new(), Options { encoding, ..Options::default() });
    let size = cagesat::export(puzzle, block, &options, &mut text).unwrap();
    (String::from_utf8(text).unwrap(), size)
}

fn measure(puzzle: &Puzzle, sums: Sums) -> Result<FormulaSize, EncodeError> {
    Formula::new(&Model::new(puzzle), Encoding { sums, ..Encoding::default() }).measure()
}

#[test]
fn header_is_exact_and_output_is_deterministic() {
    let title = Some("two\np cnf 1 1\r0".to_owned());
    let puzzle =
        build_one_cage_killer(9, 5, 23, false).with_labels(Labels { title, ..Labels::default() });
    for (&sums, &at_most_one) in iproduct!(Sums::VARIANTS, AtMostOne::VARIANTS) {
        let encoding = Encoding { sums, at_most_one, rules: RuleSet::Implied };
        let (text, size) = export(&puzzle, encoding, false);
        assert_eq!(text, export(&puzzle, encoding, false).0);
        let mut lines =
            text.split_terminator(['\n', '\r']).skip_while(|line| line.starts_with("c "));
        let header = format!("p cnf {} {}", size.variables, size.clauses);
        assert_eq!(lines.next(), Some(header.as_str()));
        assert_eq!(lines.clone().count() as u64, size.clauses);
        let numbers = lines.flat_map(|line| line.split(' ')).map(|n| n.parse::<i64>().unwrap());
        assert!(numbers.map(i64::unsigned_abs).all(|variable| variable <= size.variables));
    }
}

#[test]
fn a_comment_holds_the_puzzle() {
    let title = Some("a\n\u{85}\u{2028}\u{7f}\\".to_owned());
    let puzzle =
        build_one_cage_killer(6, 3, 9, true).with_labels(Labels { title, ..Labels::default() });
    let (text, _) = export(&puzzle, Encoding::default(), false);
    let json = text.lines().find_map(|line| line.strip_prefix("c puzzle: ")).unwrap();
    assert_eq!(cagesat::format::read(json).unwrap(), puzzle);
}

#[test]
fn givens_and_the_blocked_solution_use_the_cell_numbering() {
    let puzzle =
        build_one_cage_killer(4, 2, 5, false).with_givens([(Cell::new(1, 2), 3)].into()).unwrap();
    let grid = cagesat::solve_first(&puzzle, &Options::default()).unwrap().solutions.remove(0);
    let solution = grid.rows().flatten().copied();
    let (text, _) = export(&puzzle, Encoding::default(), true);
    assert!(text.lines().contains(&"27 0"));
    let clause = (0..).zip(solution).map(|(cell, digit)| -(cell * 4 + i32::from(digit))).join(" ");
    assert!(text.ends_with(&format!("\n{clause} 0\n")));
}

#[test]
fn a_model_must_give_each_cell_one_digit() {
    let model = Model::new(&build_one_cage_killer(4, 2, 5, false));
    let numbering = Numbering::new(&model);
    let get_lit = |cell: CellId, digit: i32| Lit::from_dimacs(cell.0 as i32 * 4 + digit).unwrap();
    let twos = || model.cell_ids().map(|cell| get_lit(cell, 2));
    assert_eq!(numbering.read(twos()), Ok(vec![2; 16]));
    assert_eq!(numbering.read(twos().take(15)), Err(CellId(15)));
    assert_eq!(numbering.read(twos().chain([get_lit(CellId(3), 4)])), Err(CellId(3)));
}

#[test]
fn only_cages_that_combinations_cannot_encode_count_as_fallbacks() {
    let fallbacks = |puzzle, sums| measure(&puzzle, sums).unwrap().fallbacks;
    assert_eq!(fallbacks(build_one_cage_killer(16, 8, 68, false), Sums::Combinations), 0);
    assert_eq!(fallbacks(build_one_cage_killer(9, 1, 4, true), Sums::Combinations), 0);
    assert_eq!(fallbacks(build_one_cage_killer(9, 12, 60, true), Sums::Combinations), 1);
    assert_eq!(fallbacks(build_one_cage_killer(25, 12, 156, false), Sums::Combinations), 1);
    assert_eq!(fallbacks(build_one_cage_killer(9, 12, 60, true), Sums::Bdd), 0);
}

#[test]
fn huge_cage_uses_adders_or_is_rejected() {
    let puzzle = build_one_cage_killer(25, 625, 8125, true);
    let baseline = measure(&build_one_cage_killer(25, 1, 1, false), Sums::Adder).unwrap().clauses;
    for sums in [Sums::Combinations, Sums::Adder] {
        assert!(measure(&puzzle, sums).unwrap().clauses < 2 * baseline);
    }
    for sums in [Sums::Bdd, Sums::Totalizer, Sums::Counter] {
        let expected = EncodeError::CageTooLarge { cell_count: 625, limit: 64, sums };
        assert_eq!(measure(&puzzle, sums), Err(expected));
        assert!(measure(&build_one_cage_killer(25, 625, u32::MAX, true), sums).is_ok());
    }
}
