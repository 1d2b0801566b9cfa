//! What separates the cells of a row, and the items in a cell.

use super::kind::CellKind;
use super::profile::{FEW, HALF, MOST, NEARLY_ALL, Profile, SOME, share};
use crate::read::block::{Block, line_ends};
use crate::read::format::Splitter;
use crate::read::value;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use foldhash::{HashMap, HashSet};

/// In order of precedence: names hold commas more often than semicolons, and tabs hardly ever.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// How many lines the delimiter is guessed from.
const MOST_LINES: usize = 200;
/// Names have no more words than this, on average.
const WORDS_IN_A_NAME: f64 = 2.5;

/// The delimiter of the text that starts with `head`.
pub fn delimiter(head: &[u8], skip: usize, work: &Work) -> Result<u8> {
    if let Some([delimiter, b'\r' | b'\n', ..] | [delimiter, b'"', ..]) =
        head.strip_prefix(b"\"").unwrap_or(head).strip_prefix(b"sep=")
        && delimiter.is_ascii()
    {
        return Ok(*delimiter);
    }
    let mut starts = std::iter::once(0).chain(line_ends(head)).skip(skip);
    let start = starts
        .find(|&at| !is_comment(&String::from_utf8_lossy(&head[at..head.len().min(at + 2)])))
        .unwrap_or(0);
    let head = &head[start..starts.nth(MOST_LINES).unwrap_or(head.len())];
    let text = String::from_utf8_lossy(head);
    let lines: Vec<_> =
        text.split(['\r', '\n']).map(str::trim).filter(|it| !it.is_empty() && !is_comment(it)).collect();
    // Each line is a list such as `['tea', 'jam']`, and so one cell, which a tab leaves whole.
    if !lines.is_empty()
        && share(lines.iter().filter(|line| value::bracketed(line).is_some()).count(), lines.len()) >= MOST
    {
        return Ok(b'\t');
    }
    // Numbers between spaces are FIMI, stray tabs or not, unless one tab in each line sets off an id.
    let is_numeric =
        lines.iter().all(|line| line.bytes().all(|byte| byte.is_ascii_digit() || b" \t".contains(&byte)));
    let has_ids = lines.iter().all(|line| line.matches('\t').count() == 1);
    if is_numeric && !has_ids && (head.contains(&b' ') || !head.contains(&b'\t')) {
        return Ok(b' ');
    }
    let mut best = (0.0, b',');
    for separator in SEPARATORS.into_iter().filter(|separator| head.contains(separator)) {
        let score = score(head, separator, work)?;
        best = if score > best.0 { (score, separator) } else { best };
    }
    let words = || lines.iter().map(|line| line.split_ascii_whitespace().count()).sum();
    let is_stray = best.0 == 0.0 || best.0 < 2.0 * FEW && share(words(), lines.len()) > WORDS_IN_A_NAME;
    let is_one_cell = |line: &&str| line.starts_with('"') && line.ends_with('"') && !line.contains("\" \"");
    let has_quoted_lines = lines.iter().any(is_one_cell) && !lines.iter().any(|line| line.contains("\" \""));
    Ok(if is_stray && !has_quoted_lines && are_spaced(&lines) { b' ' } else { best.1 })
}

pub fn is_comment(line: &str) -> bool {
    ["# ", "% ", "//", "##"].iter().any(|mark| line.starts_with(mark)) || line == "#"
}

/// Up to 1 for splitting every row, and up to 1 more for splitting all alike.
fn score(text: &[u8], delimiter: u8, work: &Work) -> Result<f64> {
    let mut block = Block::new(work.account());
    block.text.extend_from_slice(text)?;
    block.text.push(b'\n')?;
    Splitter::new(delimiter, work.account()).split(&mut block, true)?;
    let (mut rows, mut widths) = (0, HashMap::default());
    for row in block.rows().filter(|row| !row.is_blank()) {
        // A split inside another delimiter's quotes leaves one of them behind.
        let is_torn = row.cells().any(|cell| {
            let is_opening = |pair: &[u8]| SEPARATORS.contains(&pair[0]) && pair[1] == b'"';
            cell.bytes().windows(2).any(is_opening)
                && memchr::memchr_iter(b'"', cell.bytes()).count() % 2 == 1
        });
        rows += 1;
        // A tab at the edge of a row is padding.
        let is_split = row.len() > 1 && (delimiter != b'\t' || row.len() > 2 || !row.cell(1).is_blank());
        *widths.entry(row.len()).or_insert(0) += usize::from(is_split && !is_torn);
    }
    let commonest = widths.values().copied().max().unwrap_or(0);
    Ok(share(widths.values().sum::<usize>() + commonest, rows))
}

/// Whether spaces separate items in these lines, as opposed to the words of one name.
fn are_spaced(lines: &[&str]) -> bool {
    let words = || lines.iter().flat_map(|line| line.split_ascii_whitespace());
    let is_code = |word: &str| word.len() == 1 || word.bytes().any(|byte| byte.is_ascii_digit());
    let (count, codes) =
        words().fold((0, 0), |(count, codes), word| (count + 1, codes + usize::from(is_code(word))));
    count > lines.len()
        && (share(codes, count) > MOST
            || share(count, lines.len()) > 2.0 * WORDS_IN_A_NAME
            || mixing(lines, ' ') > SOME)
}

/// The share of the texts' parts that occur in more than one of them. Items mix; the words of names seldom do.
fn mixing(texts: &[&str], separator: char) -> f64 {
    let mut homes: HashMap<&str, usize> = HashMap::default();
    for text in texts.iter().collect::<HashSet<_>>() {
        let parts: HashSet<_> =
            text.split(separator).map(str::trim).filter(|part| !part.is_empty()).collect();
        parts.into_iter().for_each(|part| *homes.entry(part).or_insert(0) += 1);
    }
    share(homes.values().filter(|&&homes| homes > 1).count(), homes.len())
}

/// How the cells of a column list several values.
#[derive(Clone, Copy)]
pub struct CellList {
    pub separator: u8,
    /// Whether the values alone show it: lists differ in length, and share their items.
    pub is_plain: bool,
}

impl CellList {
    /// `is_expected` says that the column's name, or a parameter, suggests lists.
    pub fn of(column: &Profile, is_expected: bool) -> Option<Self> {
        let holding = |separator: u8| column.share(|cell| cell.as_bytes().contains(&separator));
        let is_bracketed = column.share(|cell| value::bracketed(cell).is_some()) > NEARLY_ALL;
        let is_number = || !is_expected && column.share(|cell| value::any_number(cell).is_some()) == 1.0;
        if !is_bracketed && (column.kind.is_moment() || column.kind == CellKind::List || is_number()) {
            return None;
        }
        let cells: Vec<_> = column.values.iter().map(|&(text, _)| text).collect();
        let (held, commonest) =
            SEPARATORS.into_iter().rev().map(|it| (holding(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let plain = |separator| Some(Self { separator, is_plain: true });
        if is_bracketed {
            return plain(match held {
                _ if holding(b',') > 0.0 => b',',
                0.0 => {
                    if are_spaced(&cells) {
                        b' '
                    } else {
                        b','
                    }
                }
                _ => commonest,
            });
        }
        if held < SOME && !is_expected {
            return None;
        }
        let separator = if held > 0.0 { commonest } else { b' ' };
        let parts = || cells.iter().map(|cell| cell.split(char::from(separator)));
        let is_varied = parts().map(Iterator::count).collect::<HashSet<_>>().len() > 2;
        let words = parts().flatten().map(|part| part.split_ascii_whitespace().count());
        // The clauses of sentences are longer than names, and do not recur.
        let is_prose = share(words.clone().sum(), words.count()) > WORDS_IN_A_NAME;
        let do_mix = mixing(&cells, separator.into()) >= 2.0 * FEW;
        let is_list = match held {
            0.0 => holding(b' ') > 0.0 && are_spaced(&cells),
            _ => is_expected || do_mix || !is_prose && (cells.len() < 5 || held >= HALF && is_varied),
        };
        is_list.then_some(Self {
            separator,
            is_plain: do_mix && (is_varied || separator != b',') && held >= SOME,
        })
    }
}
