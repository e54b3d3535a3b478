//! Validates a complete explanation against the solution.

use std::collections::{BTreeMap, BTreeSet};

use cagesat::explain::{self, Grade, Step, Summary};
use cagesat::model::Model;
use cagesat::{Grid, Options, Puzzle};

fn collect_steps(puzzle: &Puzzle) -> (Vec<Step>, Summary) {
    let mut steps = Vec::new();
    let summary = explain::steps(puzzle, &Options::default(), &mut |step| {
        steps.push(step);
        Ok(())
    });
    (steps, summary.unwrap())
}

/// Asserts that the steps are sound and fill the grid. Returns the grade and score.
pub fn validate_explanation(puzzle: &Puzzle, solution: &Grid) -> (Grade, f64) {
    let (steps, summary) = collect_steps(puzzle);
    let (mut placed, mut removed) = (puzzle.givens().clone(), BTreeSet::new());
    for step in &steps {
        assert!(step.place.len() == 1 || !step.remove.is_empty(), "{step:?}");
        assert!(step.text.ends_with('.') && !step.cells.is_empty(), "{step:?}");
        assert_eq!(step.technique == "contradiction", step.grade == Grade::Extreme);
        for (&cell, &digit) in &step.place {
            assert_eq!(placed.insert(cell, digit), None, "{step:?}");
        }
        for (&cell, digits) in &step.remove {
            let is_sound = |&digit| digit != solution[cell] && removed.insert((cell, digit));
            assert!(digits.iter().all(is_sound), "{step:?}");
        }
    }
    let expected_digits: BTreeMap<_, _> =
        puzzle.cells().iter().map(|&cell| (cell, solution[cell])).collect();
    assert_eq!(placed, expected_digits);
    let rating = summary.rating.unwrap();
    assert_eq!(rating.grade, steps.iter().map(|step| step.grade).max().unwrap_or(Grade::Easy));
    assert_eq!(rating.grade, explain::grade(&Model::new(puzzle)));
    assert_eq!(rating.score as usize, rating.grade as usize + 1);
    (rating.grade, rating.score)
}
