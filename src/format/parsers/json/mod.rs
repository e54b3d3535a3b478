//! The native JSON format, which can represent every puzzle.
//!
//! Invariant: a valid puzzle is deserialized in one pass with no allocation for a clue. Only an
//! invalid one is parsed again, to find its id and the position of the error.

mod schema;
mod values;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::cages;
use crate::format::Reading;
use crate::format::error::{ParseResult, ReadError};
use crate::format::grammar::json::{deserialize, find_value, has_key, report_unknown_schema};
use crate::puzzle::{Board, Boxes, Cell, Kakuro, Killer, Labels, Puzzle, ValidationError};
pub use schema::json_schema;
use values::{ClueKeys, ClueList, GivenMap, Id};

const KILLER_KEYS: [&str; 5] = ["size", "box", "diagonals", "regions", "cages"];
const KAKURO_KEYS: [&str; 3] = ["rows", "cols", "runs"];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[serde(alias = "Killer", alias = "KILLER")]
    Killer,
    #[serde(alias = "Kakuro", alias = "KAKURO")]
    Kakuro,
}

/// The keys of both kinds in one struct: an enum tagged by `kind` would buffer the whole object.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "Puzzle", description = "A Killer Sudoku or a Kakuro.")]
#[schemars(transform = schema::split_by_kind)]
#[serde(default, deny_unknown_fields, expecting = "a puzzle, which is an object")]
struct Object<'a> {
    /// Which puzzle this is.
    #[schemars(with = "Kind", skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    /// A name for scripts, repeated in each answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("type" = ["string", "integer", "null"]))]
    id: Option<Id>,
    /// A name for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// The puzzle's author.
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    /// The side of a Killer, which is also its largest digit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = Killer::MIN_SIZE, max = Killer::MAX_SIZE))]
    size: Option<usize>,
    /// The rows and columns of a box.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    box_shape: Option<[usize; 2]>,
    /// Whether each long diagonal contains every digit once.
    #[serde(skip_serializing_if = "Option::is_none")]
    diagonals: Option<bool>,
    /// Sets of cells that replace the boxes.
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Vec<Vec<Cell>>>,
    /// The cages. They may overlap, be disconnected, or leave cells uncovered.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<ClueKeys>>")]
    cages: Option<ClueList<'a>>,
    /// The height of a Kakuro, counting the clue row.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 2, max = Kakuro::MAX_SIDE))]
    rows: Option<usize>,
    /// The width of a Kakuro, counting the clue column.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 2, max = Kakuro::MAX_SIDE))]
    cols: Option<usize>,
    /// The runs, each a maximal line of white cells. Their cells are the white cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<ClueKeys>>")]
    runs: Option<ClueList<'a>>,
    /// The digit of each given cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<std::collections::BTreeMap<Cell, u8>>")]
    givens: Option<GivenMap>,
}

/// Parses the native format, or a list of cages.
pub fn parse(text: &str) -> ParseResult<Reading> {
    let puzzle = deserialize::<Object>(text).and_then(|object| object.into_puzzle(text));
    let result = puzzle.map(Reading::from).or_else(|error| {
        if has_key(text, "kind") || has_key(text, "runs") {
            return Err(error);
        }
        // An unquoted key is evidence of another format, not a syntax error.
        if text.strip_prefix('{').is_none_or(|keys| keys.trim_start().starts_with('"')) {
            deserialize::<IgnoredAny>(text)?;
        }
        if text.starts_with('[') || has_key(text, "cages") {
            return cages::json::parse(text);
        }
        Err(report_unknown_schema(error))
    });
    result.map_err(|error| error.with_id(find_id(text)))
}

fn find_id(text: &str) -> Option<String> {
    serde_json::from_str::<Id>(find_value(text, &["id"])?).ok().map(|id| id.0)
}

/// The part of `text` that a validation `error` refers to.
fn find_invalid_span<'a>(text: &'a str, error: &ValidationError) -> &'a str {
    let span = match (error.clue, error.cell) {
        (Some(clue), _) => find_value(text, &["cages", "runs"])
            .and_then(|list| serde_json::from_str::<Vec<&RawValue>>(list).ok())
            .and_then(|clues| clues.get(clue).copied().map(RawValue::get)),
        _ if error.cause.starts_with("region") => find_value(text, &["regions"]),
        (None, cell) => cell.and_then(|_| find_value(text, &["givens"])),
    };
    let span = span.unwrap_or(text);
    error.cell.and_then(|cell| span.rsplit('"').find(|s| s.parse() == Ok(cell))).unwrap_or(span)
}

impl Object<'_> {
    fn into_puzzle(self, text: &str) -> ParseResult<Puzzle> {
        let find_span = |key| find_value(text, &[key]).unwrap_or(text);
        let report_missing =
            |key| ReadError::at(find_span(key), format!("the key \"{key}\" is missing"));
        let kind = self.kind.ok_or_else(|| report_missing("kind"))?;
        if let Some((key, owner)) = self.find_key_of_other_kind(kind) {
            bail!(find_span(key), "only a {owner} has \"{key}\"");
        }
        let (board, clues) = match kind {
            Kind::Killer => {
                let size = self.size.ok_or_else(|| report_missing("size"))?;
                let boxes = match (self.regions, self.box_shape) {
                    (Some(regions), _) => Boxes::Regions(regions),
                    (None, Some([rows, cols])) => Boxes::Regular { rows, cols },
                    (None, None) => Boxes::default_for(size),
                };
                let killer = Killer { size, boxes, diagonals: self.diagonals.unwrap_or(false) };
                (Board::Killer(killer), self.cages.ok_or_else(|| report_missing("cages"))?)
            }
            Kind::Kakuro => {
                let rows = self.rows.ok_or_else(|| report_missing("rows"))?;
                let cols = self.cols.ok_or_else(|| report_missing("cols"))?;
                let runs = self.runs.ok_or_else(|| report_missing("runs"))?;
                (Board::Kakuro(Kakuro { rows, cols }), runs)
            }
        };
        let labels = Labels { id: self.id.map(|id| id.0), title: self.title, author: self.author };
        let givens = self.givens.map(|givens| givens.0).unwrap_or_default();
        match Puzzle::new(board, clues.0.into_owned(), givens) {
            Ok(puzzle) => Ok(puzzle.with_labels(labels)),
            Err(error) => Err(ReadError::at(find_invalid_span(text, &error), error)),
        }
    }

    /// A key that is not valid for `kind`, and the name of the kind that it belongs to.
    fn find_key_of_other_kind(&self, kind: Kind) -> Option<(&'static str, &'static str)> {
        let Self { size, box_shape, diagonals, regions, cages, rows, cols, runs, .. } = self;
        let has_kakuro_key = [rows.is_some(), cols.is_some(), runs.is_some()];
        let has_killer_key = [
            size.is_some(),
            box_shape.is_some(),
            diagonals.is_some(),
            regions.is_some(),
            cages.is_some(),
        ];
        let (keys, has_key, owner) = match kind {
            Kind::Killer => (&KAKURO_KEYS[..], &has_kakuro_key[..], "Kakuro"),
            Kind::Kakuro => (&KILLER_KEYS[..], &has_killer_key[..], "Killer"),
        };
        Some((keys[has_key.iter().position(|&is_present| is_present)?], owner))
    }
}

/// The puzzle as one line of JSON, with no trailing line break.
pub fn to_json(puzzle: &Puzzle) -> String {
    let Labels { id, title, author } = puzzle.labels.clone();
    let givens = (!puzzle.givens().is_empty()).then(|| GivenMap(puzzle.givens().clone()));
    let mut object = Object { id: id.map(Id), title, author, givens, ..Object::default() };
    let clues = Some(ClueList(puzzle.clues().into()));
    match puzzle.board() {
        Board::Killer(killer) => {
            (object.kind, object.cages) = (Some(Kind::Killer), clues);
            object.size = Some(killer.size);
            object.diagonals = killer.diagonals.then_some(true);
            match &killer.boxes {
                Boxes::Regular { rows, cols } => object.box_shape = Some([*rows, *cols]),
                Boxes::Regions(regions) => object.regions = Some(regions.clone()),
            }
        }
        Board::Kakuro(kakuro) => {
            (object.kind, object.runs) = (Some(Kind::Kakuro), clues);
            (object.rows, object.cols) = (Some(kakuro.rows), Some(kakuro.cols));
        }
    }
    serde_json::to_string(&object).expect("every key is a string")
}
