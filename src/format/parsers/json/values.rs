//! The values of the native format that need more than a derived `Deserialize`.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::puzzle::{Cell, Cells, Clue, Givens};

/// Enough for the clues of a typical puzzle, so that the list seldom reallocates.
const INITIAL_CAPACITY: usize = 128;
/// More than the largest Kakuro has runs.
const MAX_CLUES: usize = 2_000_000;

/// A cage or a run.
#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(rename = "Clue")]
#[serde(remote = "Clue", deny_unknown_fields, expecting = "an object with \"sum\" and \"cells\"")]
pub struct ClueKeys {
    /// What the digits add up to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sum: Option<u32>,
    /// The cells, in any order.
    #[schemars(with = "Vec<Cell>", length(min = 1))]
    #[serde(serialize_with = "<[Cell]>::serialize", deserialize_with = "deserialize_cells")]
    cells: Cells,
    /// Whether a digit may occur twice in this cage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    repeats: bool,
}

#[inline]
fn deserialize_cells<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cells, D::Error> {
    struct CellsVisitor;
    impl<'de> Visitor<'de> for CellsVisitor {
        type Value = Cells;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of cells such as [\"r1c1\",\"r1c2\"]")
        }

        #[inline]
        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Cells, A::Error> {
            let mut cells = Cells::new();
            while let Some(cell) = list.next_element()? {
                cells.push(cell);
            }
            Ok(cells)
        }
    }
    deserializer.deserialize_seq(CellsVisitor)
}

/// The value of `cages` or `runs`.
pub struct ClueList<'a>(pub Cow<'a, [Clue]>);

impl Serialize for ClueList<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Item<'a>(#[serde(with = "ClueKeys")] &'a Clue);
        serializer.collect_seq(self.0.iter().map(Item))
    }
}

impl<'de> Deserialize<'de> for ClueList<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Item(#[serde(with = "ClueKeys")] Clue);

        struct CluesVisitor;
        impl<'de> Visitor<'de> for CluesVisitor {
            type Value = Vec<Clue>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of objects with \"sum\" and \"cells\"")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Clue>, A::Error> {
                let mut clues = Vec::with_capacity(INITIAL_CAPACITY);
                while let Some(Item(clue)) = list.next_element()? {
                    if clues.len() == MAX_CLUES {
                        return Err(A::Error::custom(format!("there are over {MAX_CLUES} clues")));
                    }
                    clues.push(clue);
                }
                Ok(clues)
            }
        }
        deserializer.deserialize_seq(CluesVisitor).map(|clues| Self(clues.into()))
    }
}

/// The value of `givens`, in which no cell may occur twice.
#[derive(Serialize)]
pub struct GivenMap(pub Givens);

impl<'de> Deserialize<'de> for GivenMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct GivensVisitor;
        impl<'de> Visitor<'de> for GivensVisitor {
            type Value = GivenMap;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object such as {\"r1c1\":5}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<GivenMap, A::Error> {
                let mut givens = Givens::new();
                while let Some((cell, digit)) = map.next_entry::<Cell, u8>()? {
                    if givens.insert(cell, digit).is_some() {
                        return Err(A::Error::custom(format!("{cell} is given twice")));
                    }
                }
                Ok(GivenMap(givens))
            }
        }
        deserializer.deserialize_map(GivensVisitor)
    }
}

/// The value of `id`. An integer is converted to a string.
#[derive(Serialize)]
pub struct Id(pub String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdVisitor;
        impl Visitor<'_> for IdVisitor {
            type Value = Id;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: Error>(self, id: &str) -> Result<Id, E> {
                Ok(Id(id.to_owned()))
            }

            fn visit_u64<E: Error>(self, id: u64) -> Result<Id, E> {
                Ok(Id(id.to_string()))
            }
        }
        deserializer.deserialize_any(IdVisitor)
    }
}
