//! The `Solver` interface of each built-in back end, against brute force and under budgets.

mod common;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use strum::VariantArray;

use cagesat::encode::{AtMostOne, Encoding, Sums};
use cagesat::model::{CellId, Digits, Model, RuleSet};
use cagesat::puzzle::{Board, Clue, Killer};
use cagesat::solver::{Budget, DomainLiteral, EnumerationStatus, Outcome};
use cagesat::{Backend, CancellationToken, Cell, Puzzle};
use common::build_one_cage_killer;

const BACKENDS: [Backend; 3] = [Backend::Native, Backend::Varisat, Backend::Splr];

#[test]
fn sum_encodings_match_brute_force_on_cages_of_up_to_three_cells() {
    // No two of these cells share a house, so only the cage limits them.
    let diagonal = [0, 3, 6].map(|index| Cell::new(index, index));
    for (&sums, size, repeats) in iproduct!(Sums::VARIANTS, 1..=3, [false, true]) {
        for sum in (0..=9 * size as u32 + 1).chain([u32::MAX]) {
            let cage = Clue { repeats, ..Clue::new(Some(sum), diagonal.into_iter().take(size)) };
            let board = Board::Killer(Killer::standard(9));
            let model = Model::new(&Puzzle::new(board, vec![cage], Default::default()).unwrap());
            let cells =
                diagonal[..size].iter().map(|&cell| model.cell_id(cell).unwrap()).collect_vec();
            let mut solver =
                Backend::Varisat.open(&model, Encoding { sums, ..Encoding::default() }).unwrap();
            let mut actual = BTreeSet::new();
            while let Outcome::Satisfiable(grid) = solver.solve(&[], &Budget::default()).unwrap() {
                assert!(actual.insert(cells.iter().map(|cell| grid[cell.index()]).collect_vec()));
                let exclude = |&cell: &CellId| DomainLiteral::not_equal(cell, grid[cell.index()]);
                solver.add_clause(&cells.iter().map(exclude).collect_vec());
            }
            let expected = (cells.iter().map(|_| 1..=9u8).multi_cartesian_product())
                .filter(|digits| u32::from(digits.iter().sum::<u8>()) == sum)
                .filter(|digits| repeats || digits.iter().all_unique());
            assert_eq!(actual, expected.collect(), "{sums}: {size} cells with sum {sum}");
        }
    }
}

/// The 288 solutions of an empty 4x4, found without a solver.
fn list_4x4_solutions() -> Vec<Vec<u8>> {
    let model = Model::new(&build_one_cage_killer(4, 4, 10, false));
    (0..16).fold(vec![Vec::new()], |prefixes, _| {
        let extended =
            iproduct!(prefixes, 1..=4).map(|(prefix, digit)| [prefix, vec![digit]].concat());
        let is_consistent = |prefix: &Vec<u8>| {
            model.constraints().all(|constraint| {
                constraint.cells.iter().filter_map(|cell| prefix.get(cell.index())).all_unique()
            })
        };
        extended.filter(is_consistent).collect()
    })
}

#[test]
fn each_solution_is_listed_once() {
    let model = Model::new(&build_one_cage_killer(4, 3, 8, false));
    let mut expected = list_4x4_solutions();
    expected.retain(|grid| grid[..3].iter().sum::<u8>() == 8);
    for (backend, &at_most_one) in iproduct!(&BACKENDS, AtMostOne::VARIANTS) {
        let mut solver =
            backend.open(&model, Encoding { at_most_one, ..Encoding::default() }).unwrap();
        let mut actual = Vec::new();
        let status = solver.enumerate(&Budget::default(), &mut |grid| {
            actual.push(grid.to_vec());
            ControlFlow::Continue(())
        });
        actual.sort();
        assert_eq!((status.unwrap(), &actual), (EnumerationStatus::Exhausted, &expected));
    }
}

#[test]
fn interleaved_clauses_and_assumptions_match_brute_force() {
    let (model, grids) =
        (Model::new(&build_one_cage_killer(4, 4, 10, false)), list_4x4_solutions());
    for (backend, seed) in iproduct!(&BACKENDS, 0..200) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let sums = Sums::VARIANTS[seed as usize % 5];
        let at_most_one = AtMostOne::VARIANTS[seed as usize % 4];
        let mut solver =
            backend.open(&model, Encoding { sums, at_most_one, rules: RuleSet::Plain }).unwrap();
        let mut generate_lits = |len_range: std::ops::Range<usize>| {
            let pairs = (0..rng.random_range(len_range)).map(|_| rng.random::<(u32, u32)>());
            pairs
                .map(|(id, mask)| DomainLiteral { cell: CellId(id % 16), digits: Digits(mask) })
                .collect_vec()
        };
        let is_true =
            |grid: &[u8], lit: &DomainLiteral| lit.digits.contains(grid[lit.cell.index()]);
        let mut remaining = grids.clone();
        for _ in 0..25 {
            let (assumptions, clause) = (generate_lits(0..4), generate_lits(1..5));
            let mut expected =
                remaining.iter().filter(|grid| assumptions.iter().all(|lit| is_true(grid, lit)));
            match solver.solve(&assumptions, &Budget::default()).unwrap() {
                Outcome::Satisfiable(grid) => assert!(expected.contains(&grid), "seed {seed}"),
                Outcome::Unsatisfiable => assert_eq!(expected.next(), None, "seed {seed}"),
                Outcome::Unknown => panic!("seed {seed}: unknown without a budget"),
            }
            solver.add_clause(&clause);
            remaining.retain(|grid| clause.iter().any(|lit| is_true(grid, lit)));
        }
    }
}

#[test]
fn a_cage_with_more_cells_than_digits_has_no_solution() {
    let model = Model::new(&build_one_cage_killer(25, 26, 330, false));
    for backend in &BACKENDS {
        let mut solver = backend.open(&model, Encoding::default()).unwrap();
        assert_eq!(solver.solve(&[], &Budget::default()).unwrap(), Outcome::Unsatisfiable);
    }
}

#[test]
fn an_interrupted_search_is_unknown_and_keeps_its_clauses() {
    // The sum of the whole grid is 405, and refuting 404 is intractable without the Rule of 45.
    let model = Model::new(&build_one_cage_killer(9, 81, 404, true));
    let delay = Duration::from_millis(200);
    for backend in [Backend::Varisat, Backend::Splr] {
        let mut solver = backend
            .open(&model, Encoding { rules: RuleSet::Plain, ..Encoding::default() })
            .unwrap();
        solver.add_clause(&[DomainLiteral::equal(CellId(0), 1)]);
        for timeout in [Duration::ZERO, delay / 100, delay] {
            let budget = Budget::new(Some(timeout), None);
            assert_eq!(solver.solve(&[], &budget).unwrap(), Outcome::Unknown);
        }
        let cancel = CancellationToken::default();
        let budget = Budget::new(None, Some(cancel.clone()));
        std::thread::spawn(move || {
            std::thread::sleep(delay);
            cancel.cancel();
        });
        assert_eq!(solver.solve(&[], &budget).unwrap(), Outcome::Unknown);
        let conflicting = [DomainLiteral::equal(CellId(1), 1)];
        assert_eq!(solver.solve(&conflicting, &Budget::default()).unwrap(), Outcome::Unsatisfiable);
    }
}
