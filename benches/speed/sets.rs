//! The sets of puzzles that are timed: generated ones, or the files in `CAGESAT_SETS`.
//!
//! Invariant: a set is built on first use. Each is also a file, so other solvers can be timed on it.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fmt};

use cagesat::explain::Grade;
use cagesat::format::{Entries, to_json};
use cagesat::generate::{Design, Request, Style};
use cagesat::puzzle::{Board, Clue, Givens, Kakuro, Killer};
use cagesat::{Cell, Options, Puzzle};
use itertools::iproduct;

use crate::{Result, variants};

const SEED: u64 = 1;

/// A call of the generator.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub kind: &'static str,
    pub side: usize,
    pub grade: Grade,
    count: u64,
}

pub const RECIPES: [Recipe; 7] = [
    Recipe { kind: "killer", side: 9, grade: Grade::Easy, count: 200 },
    Recipe { kind: "killer", side: 9, grade: Grade::Hard, count: 200 },
    Recipe { kind: "killer", side: 9, grade: Grade::Extreme, count: 200 },
    Recipe { kind: "killer", side: 16, grade: Grade::Hard, count: 10 },
    Recipe { kind: "kakuro", side: 14, grade: Grade::Medium, count: 200 },
    Recipe { kind: "kakuro", side: 14, grade: Grade::Hard, count: 200 },
    Recipe { kind: "kakuro", side: 40, grade: Grade::Hard, count: 10 },
];
const TILE_RECIPE: Recipe = RECIPES[4];
/// The second has ten times the area of the first.
const TILED_SIDES: [usize; 2] = [316, 1000];

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.kind, self.side, self.grade)
    }
}

impl Recipe {
    pub fn generate(self, count: u64, options: &Options) -> Result<Vec<Puzzle>> {
        let (side, style) = (self.side, Style::default());
        let design = match self.kind {
            "killer" => Design::Killer { size: side, style },
            _ => Design::Kakuro { rows: side, cols: side, style },
        };
        let mut puzzles = Vec::new();
        Request::new(design, Some(self.grade), SEED)?.run(count, options, &mut |generated| {
            puzzles.push(generated.puzzle);
            ControlFlow::Continue(())
        })?;
        Ok(puzzles)
    }

    /// The number of puzzles that the generator is timed on.
    pub fn get_sample_size(self) -> u64 {
        self.count / 10
    }

    fn generate_all(self) -> Vec<Puzzle> {
        self.generate(self.count, &Options::default()).unwrap()
    }
}

pub struct Set {
    name: String,
    puzzles: LazyLock<Vec<Puzzle>, Box<dyn FnOnce() -> Vec<Puzzle> + Send>>,
}

static ORIGINAL_SETS: LazyLock<Vec<Set>> = LazyLock::new(|| {
    if let Some(paths) = env::var_os("CAGESAT_SETS") {
        let open = |path: PathBuf| {
            Set::new(path.clone().file_stem().unwrap().display(), move || read_set(&path))
        };
        return env::split_paths(&paths).map(open).collect();
    }
    let generated = RECIPES.map(|recipe| Set::new_cached(recipe, move || recipe.generate_all()));
    let tiled = TILED_SIDES.map(|side| {
        Set::new_cached(format!("kakuro-{side}-tiled"), move || vec![build_tiled_kakuro(side)])
    });
    let empty = Puzzle::new(Board::Killer(Killer::standard(25)), Vec::new(), Givens::new());
    let empty = Set::new_cached("killer-25-empty", || vec![empty.unwrap()]);
    generated.into_iter().chain(tiled).chain([empty]).collect()
});

/// Each set and, if `CAGESAT_VARIANTS` is set, its transposed and its mirrored copy.
pub static SETS: LazyLock<Vec<Set>> = LazyLock::new(|| {
    let count =
        if env::var_os("CAGESAT_VARIANTS").is_some() { variants::TRANSFORMS.len() } else { 1 };
    let sets = iproduct!(&*ORIGINAL_SETS, &variants::TRANSFORMS[..count]).map(
        |(set, (suffix, transform))| {
            let name = format!("{set}{suffix}");
            Set::new(name.clone(), move || {
                let apply = |puzzle: &Puzzle| transform(puzzle).with_labels(puzzle.labels.clone());
                let puzzles: Vec<_> = set.puzzles().iter().map(apply).collect();
                if !suffix.is_empty() {
                    write_set(&name, &puzzles);
                }
                puzzles
            })
        },
    );
    sets.collect()
});

/// The path of a file that the benchmark writes.
pub fn get_temporary_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn write_set(name: &str, puzzles: &[Puzzle]) -> PathBuf {
    let path = get_temporary_path(&format!("{name}.jsonl"));
    fs::write(&path, String::from_iter(puzzles.iter().map(|puzzle| to_json(puzzle) + "\n")))
        .unwrap();
    path
}

fn read_set(path: &Path) -> Vec<Puzzle> {
    let name = path.display().to_string();
    let file = File::open(path).unwrap_or_else(|error| panic!("{name}: {error}"));
    let read =
        |entry: cagesat::format::Entry| entry.read().unwrap_or_else(|error| panic!("{error}"));
    Entries::new(&name, file, None).map(read).collect()
}

/// One Kakuro with as many puzzles of [`TILE_RECIPE`] as fit.
fn build_tiled_kakuro(side: usize) -> Puzzle {
    let (tiles, mut runs) = (TILE_RECIPE.generate_all(), Vec::new());
    let offsets = (0..=side - TILE_RECIPE.side).step_by(TILE_RECIPE.side);
    for ((top, left), tile) in iproduct!(offsets.clone(), offsets).zip(tiles.iter().cycle()) {
        let shift =
            |cell: &Cell| Cell::new(top + usize::from(cell.row), left + usize::from(cell.col));
        runs.extend(tile.clues().iter().map(|run| Clue::new(run.sum, run.cells.iter().map(shift))));
    }
    Puzzle::new(Board::Kakuro(Kakuro { rows: side, cols: side }), runs, Givens::new()).unwrap()
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Set {
    fn new(name: impl fmt::Display, build: impl FnOnce() -> Vec<Puzzle> + Send + 'static) -> Self {
        Self { name: name.to_string(), puzzles: LazyLock::new(Box::new(build)) }
    }

    /// Like [`Self::new`], and reuses the file of an earlier run.
    fn new_cached(
        name: impl fmt::Display,
        build: impl FnOnce() -> Vec<Puzzle> + Send + 'static,
    ) -> Self {
        let name = name.to_string();
        Self::new(name.clone(), move || {
            let path = get_temporary_path(&format!("{name}.jsonl"));
            read_set(&if path.exists() { path } else { write_set(&name, &build()) })
        })
    }

    pub fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    /// The first tenth of the puzzles, for the cases that take far longer than solving.
    pub fn get_sample(&self) -> &[Puzzle] {
        &self.puzzles[..self.puzzles.len().div_ceil(10)]
    }

    /// The sample with one sum mistyped, which leaves no solution if the sums cover the board.
    pub fn build_mistyped(&self) -> Vec<Puzzle> {
        let mut puzzles = self.get_sample().to_vec();
        for puzzle in puzzles.iter_mut().filter(|puzzle| !puzzle.clues().is_empty()) {
            let index = puzzle.clues().len() / 2;
            puzzle.set_sum(index, puzzle.clues()[index].sum.map(|sum| sum + 1)).unwrap();
        }
        puzzles
    }

    /// The sample without an eighth of its sums, which often leaves several solutions.
    pub fn build_relaxed(&self) -> Vec<Puzzle> {
        let mut puzzles = self.get_sample().to_vec();
        for puzzle in &mut puzzles {
            for index in (0..puzzle.clues().len()).step_by(8) {
                puzzle.set_sum(index, None).unwrap();
            }
        }
        puzzles
    }
}
