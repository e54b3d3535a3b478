//! A Killer as an Interactive Sudoku Solver string or link.
//!
//! Invariant: every item is supported, or the error names those that are not.

mod lines;

use itertools::Itertools;

use crate::format::error::{self, ParseResult, ReadError, ResultExt, SEPARATOR_HINT, get_offset};
use crate::format::grammar::free_text::FreeText;
use crate::format::grammar::killer::{KillerBuilder, STANDARD_SIZE, group_cells};
use crate::format::grammar::settings::parse_givens_grid;
use crate::format::grammar::string::{PuzzleString, find_after, parse_number};
use crate::format::source::{Source, is_within};
use crate::format::{ReadErrorKind, Reading};
use crate::puzzle::{Boxes, Cell, Clue, Puzzle};
pub use lines::Summary;

const MAX_SIZE: usize = 16;
/// The symbol of a `Jigsaw` cell that is in no region.
const NO_REGION: char = '_';
const KNOWN_ITEMS: [&str; 9] = [
    "given",
    "shape",
    "cage",
    "sum",
    "alldifferent",
    "diagonal",
    "jigsaw",
    "noboxes",
    "searchpriority",
];

/// The text after `q=` in a link.
fn find_query(text: &str) -> Option<&str> {
    find_after(text, "?q=").or(find_after(text, "&q="))
}

pub fn has_signature(token: &str) -> bool {
    let string = find_query(token).unwrap_or(token);
    let is_name_symbol = |c: char| c.is_ascii_alphabetic() || c.is_whitespace() || ".+".contains(c);
    string.starts_with('.') && string.trim_start_matches(is_name_symbol).starts_with('~')
}

/// Whether `line` starts with an item, such as `.NoBoxes`.
pub fn starts_with_item(line: &str) -> bool {
    let line = line.trim();
    let name = line.strip_prefix('.').map(|rest| rest.trim_start_matches('.'));
    // Words after a dot are text, but items may be separated by spaces.
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && !name.replace(" .", ".").contains(' ')
    };
    name.is_some_and(|name| is_name(name) || has_signature(line))
}

fn parse_cell(name: &str) -> Option<Cell> {
    let [b'R' | b'r', row, b'C' | b'c', col] = *name.as_bytes() else { return None };
    let parse_index = |symbol: u8| char::from(symbol).to_digit(MAX_SIZE as u32 + 1)?.checked_sub(1);
    Some(Cell::new(parse_index(row)? as usize, parse_index(col)? as usize))
}

/// The offset of the first item. The first one with arguments, or a link, is at offset `signature`.
pub fn find_start(source: &Source<'_>, signature: usize) -> usize {
    let is_link = !source.text[signature..].trim_start().starts_with('.');
    let first_item = source.iter_content_lines().find(|line| !is_link && starts_with_item(line));
    first_item.map_or(signature, |line| signature.min(get_offset(source.text, line)))
}

/// The paragraphs that are only digits and dots, which ISS parses as grids of givens.
pub fn find_givens_grids<'a>(source: &Source<'a>) -> Vec<&'a str> {
    let spans = source.lines.chunk_by(|_, line| line.gap == 0).map(|lines| {
        let (first, last) = (lines[0].text, lines[lines.len() - 1].text);
        &source.text[get_offset(source.text, first)..get_offset(source.text, last) + last.len()]
    });
    let is_grid = |span: &&str| (4..=STANDARD_SIZE).any(|n| parse_givens_grid(span, n).is_some());
    spans.filter(|span| span.contains(['.', '0'])).filter(is_grid).take(2).collect()
}

/// Parses `string`, which excludes the `grids` of givens.
pub fn parse(string: &PuzzleString<'_>, grids: &[&str]) -> ParseResult<Reading> {
    let lines = string.source.iter_content_lines_in(string.body);
    let lines = lines.filter(|line| !is_within(line, grids)).collect_vec();
    let has_words = |line: &&&str| !line.contains('~') && line.trim().contains(' ');
    if let Some(line) = lines.iter().filter(has_words).find(|line| !starts_with_item(line)) {
        return Err(FreeText::classify(line).build_error(line));
    }
    let reading = Reading::from(parse_items(string, grids, lines.len() > 1)?);
    // A second puzzle without a Shape of its own would be 9x9.
    if lines.len() > 1 && reading.puzzle.board().shape().0 == STANDARD_SIZE {
        return lines::check_single_puzzle(string.source, &lines, reading);
    }
    Ok(reading)
}

/// The decoded value of the parameter `q` of `link`, without whitespace or `+`.
fn decode_query(link: &str) -> Option<String> {
    let mut parameters =
        form_urlencoded::parse(find_after(link, "?")?.split('#').next()?.as_bytes());
    Some(parameters.find(|(name, _)| name.eq_ignore_ascii_case("q"))?.1.split_whitespace().join(""))
}

fn parse_items(
    string: &PuzzleString<'_>,
    grids: &[&str],
    is_multiline: bool,
) -> ParseResult<Puzzle> {
    let query = decode_query(&string.joined);
    let items = query.as_ref().unwrap_or(&string.decoded).split(['.', '+']);
    let items =
        items.filter(|item| !item.is_empty()).map(|i| i.split('~').collect_vec()).collect_vec();
    let map_error = |mut error: ReadError| {
        if is_multiline && !error.cause().starts_with("unsupported") {
            let cause = format!("{}; {SEPARATOR_HINT}", error.cause());
            error = error.with_cause(ReadErrorKind::Invalid, cause);
        }
        string.map_span(error)
    };
    let mut builder = create_builder(&items, is_multiline).map_err(map_error)?;
    let mut regions = Vec::new();
    for item in &items {
        add_item(item, &mut builder, &mut regions).map_err(map_error)?;
    }
    let size = builder.killer.size;
    for grid in grids {
        let Some(digits) = parse_givens_grid(grid, size) else {
            bail!(grid, "these givens do not fit the {size}x{size} grid");
        };
        builder.add_givens(digits).or_at(grid)?;
    }
    let has_no_boxes = items.iter().any(|item| item[0].eq_ignore_ascii_case("noboxes"));
    if has_no_boxes || matches!(builder.killer.boxes, Boxes::Regular { rows: 1, .. }) {
        builder.set_regions(regions);
    } else {
        builder.cages.extend(regions.into_iter().map(|cells| Clue::new(None, cells)));
    }
    builder.build().or_at(&string.decoded).map_err(map_error)
}

/// Checks the names of `items`, each a name and its arguments, and applies their `Shape`.
fn create_builder(items: &[Vec<&str>], is_multiline: bool) -> ParseResult<KillerBuilder> {
    let is_known = |name: &str| KNOWN_ITEMS.iter().any(|known| known.eq_ignore_ascii_case(name));
    let unknown =
        items.iter().map(|item| item[0]).filter(|name| !name.is_empty() && !is_known(name));
    error::check_unsupported(unknown.clone()).or_at(unknown.clone().next().unwrap_or_default())?;
    let mut shapes = items.iter().filter(|item| item[0].eq_ignore_ascii_case("shape"));
    let Some(shape) = shapes.next() else { return KillerBuilder::new(STANDARD_SIZE) };
    if let Some(second) = shapes.find(|&item| is_multiline || item != shape) {
        bail!(second[0], "this is a second Shape");
    }
    parse_shape(&shape[1..]).and_then(KillerBuilder::new).or_at(shape[0])
}

/// The side that the `arguments` of a `Shape` state.
fn parse_shape(arguments: &[&str]) -> ParseResult<usize> {
    let sides = arguments.first().and_then(|sides| sides.split_once(['x', 'X']));
    let Some((Ok(rows), Ok(cols))) = sides.map(|(r, c)| (r.parse(), c.parse::<usize>())) else {
        bail!("expected a shape such as Shape~9x9");
    };
    let name = format!("Shape~{}", arguments.join("~"));
    ensure!(cols == rows, "unsupported rule: {name} (a grid that is not square)");
    match arguments[1..] {
        [] => Ok(rows),
        [digits] if digits.trim_prefix("1-") == cols.to_string() => Ok(rows),
        _ => bail!("unsupported rule: {name} (digits other than 1 to {rows})"),
    }
}

fn add_item(
    item: &[&str],
    builder: &mut KillerBuilder,
    regions: &mut Vec<Vec<Cell>>,
) -> ParseResult<()> {
    let size = builder.killer.size;
    let parse_grid_cell = |name: &str| match parse_cell(name) {
        Some(cell) if usize::from(cell.row.max(cell.col)) < size => Ok(cell),
        _ => bail!(name, "expected a cell of the {size}x{size} grid, such as R1C2"),
    };
    let parse_cage = |sum, repeats, names: &[&str]| -> ParseResult<Clue> {
        Ok(Clue { sum, repeats, cells: names.iter().copied().map(parse_grid_cell).try_collect()? })
    };
    match (item[0].to_ascii_lowercase().as_str(), &item[1..]) {
        ("shape" | "searchpriority", _) | ("noboxes", []) => {}
        ("diagonal", ["-1"]) => builder.diagonals[0] = true,
        ("diagonal", ["1"]) => builder.diagonals[1] = true,
        ("alldifferent", names) | ("cage", ["", names @ ..]) => {
            builder.cages.push(parse_cage(None, false, names)?);
        }
        ("cage", [sum, names @ ..]) => {
            let sum = Some(parse_number(sum)?).filter(|&sum| sum > 0);
            builder.cages.push(parse_cage(sum, false, names)?);
        }
        ("sum", [sum, names @ ..]) => {
            let (sum, factors) = sum.split_once("_=_").unwrap_or((sum, "1"));
            let is_unweighted = factors.split('_').all(|factor| factor == "1");
            ensure!(is_unweighted, factors, "unsupported rule: Sum with factors");
            builder.cages.push(parse_cage(Some(parse_number(sum)?), true, names)?);
        }
        ("" | "given", givens) => {
            for given in givens {
                let Some((name, digit)) = given.split('_').collect_tuple() else {
                    bail!(given, "unsupported rule: Given with a choice of digits");
                };
                builder.add_given(parse_grid_cell(name)?, parse_number(digit)?).or_at(given)?;
            }
        }
        ("jigsaw", [layout] | [_, layout]) if layout.chars().count() == size * size => {
            let groups = group_cells(size, layout.chars().map(|c| (c != NO_REGION).then_some(c)));
            let (full, other): (Vec<_>, Vec<_>) = groups.into_iter().partition(|g| g.len() == size);
            // An older layout encodes the cells that are in no region as one more group.
            let max_count = usize::from(!layout.contains(NO_REGION));
            ensure!(other.len() <= max_count, layout, "a Jigsaw region must have {size} cells");
            regions.extend(full);
        }
        _ => bail!(item[0], "{} cannot take these arguments", item[0]),
    }
    Ok(())
}
