//! Each search finds the same solutions, on one thread and on several.

#[path = "../../../tests/common/random.rs"]
mod random;

use itertools::Itertools;

use super::cdcl::GuidingPath;
use super::worker::SearchWorker;
use super::*;
use crate::Puzzle;

const MAX_SOLUTIONS: u64 = 3000;

/// The sorted solutions, unless there are too many. Short time slices make jobs migrate often.
fn list_solutions(
    worker: &impl SearchWorker,
    thread_count: usize,
    model: &Model,
) -> Option<Vec<Vec<u8>>> {
    let (worker, jobs, budget) = (&mut worker.clone(), &mut Vec::new(), &Budget::default());
    let mut collector = SolutionCollector::new(CollectMode::List, MAX_SOLUTIONS);
    let threads = (1..thread_count).map(|_| std::thread::Builder::new());
    let run_slice =
        || parallel::run_workers(worker, jobs, threads.clone(), 50, budget, &mut collector);
    let status = std::iter::repeat_with(run_slice).flatten().next();
    let solutions = collector.digits.chunks(model.cells().len()).map(<[u8]>::to_vec);
    (status == Some(EnumerationStatus::Exhausted)).then(|| solutions.sorted().collect())
}

/// Returns the conflict count of CDCL, or 0 if there were too many solutions to compare.
fn assert_searches_agree(puzzle: &Puzzle) -> u64 {
    let model = &Model::new(puzzle);
    let [mut plain, mut implied] = [RuleSet::Plain, RuleSet::Implied].map(|rules| {
        let mut cdcl = Cdcl::new(model, rules);
        cdcl.assign_job(GuidingPath::new(&[]));
        cdcl
    });
    implied.add_all_stages();
    let mut simd_dfs = SimdDfs::new(model, model.candidates(), RuleSet::Implied);
    simd_dfs.restart(model.candidates(), &[]);

    let expected = list_solutions(&plain, 1, model);
    let Some(solutions) = &expected else { return 0 };
    assert!(solutions.iter().all(|digits| puzzle.verify(&model.build_grid(digits)).is_ok()));
    for thread_count in [1, 3] {
        assert_eq!(list_solutions(&implied, thread_count, model), expected, "{puzzle:?}");
        assert_eq!(list_solutions(&simd_dfs, thread_count, model), expected, "{puzzle:?}");
        let mut native = NativeSolver::new(model, RuleSet::Implied);
        native.set_thread_count(thread_count);
        let actual = native.count(&Budget::default(), None).unwrap();
        assert_eq!(actual, (solutions.len() as u64, EnumerationStatus::Exhausted), "{puzzle:?}");
    }
    let mut collector = SolutionCollector::new(CollectMode::Count, MAX_SOLUTIONS);
    plain.search(100, &Budget::default(), &mut collector);
    plain.counters.conflicts
}

fn assert_all_agree(seed_count: u64, generate: impl Fn(u64) -> Puzzle) {
    let conflicts: u64 = (0..seed_count).map(|seed| assert_searches_agree(&generate(seed))).sum();
    assert!(conflicts > seed_count, "only {conflicts} conflicts");
}

#[test]
fn searches_agree_on_small_killers() {
    assert_all_agree(300, |seed| random::killer(seed, 4 + seed as usize % 3, 5));
}

#[test]
fn searches_agree_on_9x9_killers() {
    assert_all_agree(40, |seed| random::killer(seed, 9, 3));
}

#[test]
fn searches_agree_on_cages_with_several_chunks() {
    assert_all_agree(24, |seed| random::killer(seed, [12, 12, 16][seed as usize % 3], 2));
}

#[test]
fn searches_agree_on_kakuro() {
    assert_all_agree(100, |seed| random::kakuro(seed, 6, 7, 0.8));
}
