//! Explanations of published puzzles.

use cagesat::explain::Grade;
use cagesat::{Options, Verdict, format};

use crate::common::get_shared_path;
use crate::validation::validate_explanation;

/// The id, grade and score of each unique puzzle of a set, after validating its steps.
fn rate_corpus(set: &str) -> Vec<(String, Grade, f64)> {
    let text = std::fs::read_to_string(get_shared_path(&format!("corpus/{set}.jsonl"))).unwrap();
    let rate_puzzle = |line| {
        let puzzle = format::read(line).unwrap();
        let answer = cagesat::solve(&puzzle, &Options::default()).unwrap();
        (answer.verdict == Verdict::Unique).then(|| {
            let (grade, score) = validate_explanation(&puzzle, &answer.solutions[0]);
            (puzzle.labels.id.unwrap(), grade, score)
        })
    };
    text.lines().filter_map(rate_puzzle).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn at_most_5_percent_of_daily_puzzles_are_extreme() {
    for set in ["killer-daily", "kakuro-daily"] {
        let ratings = rate_corpus(set);
        let extreme_count = ratings.iter().filter(|rating| rating.1 == Grade::Extreme).count();
        assert!(
            ratings.len() > 300 && extreme_count * 20 <= ratings.len(),
            "{set}: {extreme_count}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn forum_killers_score_above_90_percent_of_daily_killers() {
    let (daily, mut hard) = (rate_corpus("killer-daily"), rate_corpus("killer-hard"));
    hard.retain(|rating| rating.0.starts_with("tarek"));
    assert!(!hard.is_empty());
    for (id, _, score) in hard {
        let easier_count = daily.iter().filter(|rating| rating.2 < score).count();
        assert!(easier_count * 10 >= daily.len() * 9, "{id}");
    }
}

#[test]
#[ignore = "needs sgt-solo"]
fn solo_unreasonable_median_exceeds_basic_median() {
    let get_median_score = |level: &str| {
        let mut solo = std::process::Command::new("sgt-solo");
        solo.env("PATH", format!("{}:/usr/games", std::env::var("PATH").unwrap()));
        let ids = solo.args(["--generate", "50", &format!("3x3kd{level}#1")]).output().unwrap();
        let get_score = |id| {
            let puzzle = format::read(id).unwrap();
            validate_explanation(
                &puzzle,
                &cagesat::solve(&puzzle, &Options::default()).unwrap().solutions[0],
            )
            .1
        };
        let mut scores: Vec<f64> =
            str::from_utf8(&ids.stdout).unwrap().lines().map(get_score).collect();
        scores.sort_by(f64::total_cmp);
        scores[25]
    };
    assert!(get_median_score("u") > get_median_score("b"));
}
