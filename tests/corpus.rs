//! The binary's answers to published puzzles, against known verdicts and a separate rule checker.

mod common;

use std::fs;

use common::command::TestDirectory;
use common::get_shared_path;
use serde_json::Value;

const DAILY_AND_HARD: [(&str, usize); 4] =
    [("killer-daily", 405), ("killer-hard", 33), ("kakuro-daily", 500), ("kakuro-hard", 28)];
const HARDEST: [(&str, usize); 2] = [("killer-extreme", 9), ("killer-16", 51)];

/// Prints how many of the grids in `answers` obey the rules.
const COUNT_VALID_GRIDS: &str = "import sys
sys.path.insert(0, sys.argv[1])
import rules
pairs = zip(rules.load(sys.argv[2]), rules.load('answers'), strict=True)
print(sum(rules.solves(puzzle, grid) for puzzle, answer in pairs for grid in answer['solutions']))";

fn assert_answers(solver: &str, (set, size): (&str, usize)) {
    let path = |name: &str| get_shared_path(name).to_str().unwrap().to_owned();
    let verdicts = fs::read_to_string(path("corpus/verdicts.json")).unwrap();
    let verdicts: Value = serde_json::from_str(&verdicts).unwrap();
    let (directory, puzzles) = (TestDirectory::new(), path(&format!("corpus/{set}.jsonl")));
    let run = directory.cagesat(&["solve", "--json", "--solver", solver, &puzzles]);
    let (answers, mut grids) = (run.lines(), 0);
    assert_eq!((answers.len(), run.stderr.as_str()), (size, ""), "{set}");
    for answer in &answers {
        let id = answer["id"].as_str().unwrap();
        assert_eq!(answer["stats"]["solver"], solver, "{id}");
        assert_eq!(answer["verdict"], verdicts[id], "{id}");
        match (answer["verdict"].as_str().unwrap(), &answer["solutions"].as_array().unwrap()[..]) {
            ("none", []) => {}
            ("unique", [_]) => grids += 1,
            ("multiple", [one, other]) if one != other => grids += 2,
            _ => panic!("the grids do not fit the verdict: {answer}"),
        }
    }
    directory.write("answers", &run.stdout);
    let checked = directory.python(COUNT_VALID_GRIDS, &[&path("tools"), &puzzles]);
    assert_eq!(checked.stdout.trim(), grids.to_string(), "{set}: {}", checked.stderr);
}

#[test]
#[ignore = "needs the corpus and Python"]
fn native_answers_the_whole_corpus() {
    let sets = DAILY_AND_HARD.into_iter().chain(HARDEST);
    assert_eq!(sets.clone().map(|(_, size)| size).sum::<usize>(), 1026);
    sets.for_each(|set| assert_answers("native", set));
}

#[test]
#[ignore = "needs the corpus and Python"]
fn varisat_answers_the_daily_and_hard_sets() {
    DAILY_AND_HARD.into_iter().for_each(|set| assert_answers("varisat", set));
}

#[test]
#[ignore = "needs the corpus and Python"]
fn splr_answers_the_daily_and_hard_sets() {
    DAILY_AND_HARD.into_iter().for_each(|set| assert_answers("splr", set));
}
