//! Readings as one-hot rows: a column for each item, which marks or counts it.

use super::candidate::{Candidate, ambiguous, points};
use super::clues::{Clues, SEVERAL};
use super::profile::{FEW, HALF, MOST, Profile, SOME, share};
use super::sides::{id_column, with_repeats};
use super::words::{COUNT, DATE, ID, MEASURE, ORDER, PLACE, QUANTITY};
use crate::read::notes::REPEATS_MERGED;
use crate::read::options::{Layout, Options};
use crate::read::value;
use basketry_base::error::Result;
use basketry_engine::dataset::Dataset;
use basketry_engine::page::Note;
use foldhash::HashMap;

// The evidence, and its points.
const HAS_MARKS: i32 = 4;
/// Every other column is an id, a date or the like.
const ONLY_MARKS: i32 = 5;
/// Most items are missing from most baskets, while about half of all answers are yes.
const SPARSE: i32 = 3;
const DENSE: i32 = -2;
const MANY_FIELDS: i32 = -3;

/// The share of cells that say no, from which marks are sparse.
const SPARSE_FROM: f64 = 0.6;

pub fn candidates(clues: &Clues) -> Vec<Candidate> {
    let tokens = if clues.given.mark.is_empty() { unusual_marks(clues) } else { Vec::new() };
    let is_token = |text: &str| tokens.contains(&text) || clues.given.mark.iter().any(|mark| mark == text);
    let says_yes = |text: &str| value::is_present(text).unwrap_or(tokens.get(1) != Some(&text));
    let absence = |profile: &Profile| 1.0 - profile.share(says_yes) * profile.fill();
    let is_marked = |at: usize| {
        let profile = &clues.profiles[at];
        profile.has_marks()
            || profile.share(|text| is_token(text) || text == clues.columns.written(at)) > HALF
            || !clues.given.mark.is_empty() && (profile.share(is_token) > 0.0 || profile.distinct() == 1)
    };
    let is_described = |at: usize| {
        let name = clues.names[at];
        name.has_role() && name.has(ID | ORDER)
            || name.is_person()
            || name.is(DATE | PLACE, ID)
            || clues.is_context(at)
            || clues.profiles[at].kind.is_moment()
            || clues.is_personal(at)
    };
    let is_counted = |at: usize| {
        let profile = &clues.profiles[at];
        let is_count = profile.share(|text| value::any_number(text).is_some_and(|n| n >= 0.0)) > MOST;
        let is_scarce = absence(profile) > SOME || absence(profile) > 0.0 && clues.profiles[at].is_tally();
        is_count && is_scarce && !is_described(at) && !clues.names[at].is(MEASURE | QUANTITY | COUNT, 0)
    };
    let is_constant_id = |at: usize| clues.names[at].has(ID) && absence(&clues.profiles[at]) == 0.0;
    let is_item = |at: usize| is_marked(at) && !is_constant_id(at) || is_counted(at);
    let mut items = clues.free_where(is_item);
    let key = id_column(clues, |first| clues.rows > 2 && !clues.names[first].is_known(), &items);
    let mut sides = clues.free_where(|at| items.binary_search(&at).is_err() && !key.contains(&at));
    if clues.given.layout.is_some() && !sides.is_empty() {
        // The user says that these are marks, so a stray value among them is for the reader to report.
        let is_readable = |&at: &usize| {
            let profile = &clues.profiles[at];
            let is_plain = !clues.names[at].is_known()
                && (items.len() < 2 || clues.profiles[at].is_tally() || !profile.kind.is_number());
            is_plain && profile.share(|text| value::is_present(text).is_some()) > HALF
        };
        let more: Vec<_> = sides.extract_if(.., |at| is_readable(at)).collect();
        items.extend(more);
    }
    let absence =
        items.iter().map(|&at| absence(&clues.profiles[at])).sum::<f64>() / items.len().max(1) as f64;
    let fields = sides.iter().filter(|&&at| !is_described(at) && clues.profiles[at].distinct() > 1).count();
    // A sex and a country beside a few yes-or-no answers are a survey.
    let is_survey = items.len() < SEVERAL / 2 && sides.iter().filter(|&&at| clues.is_context(at)).count() > 1;
    let are_counts = items.iter().any(|&at| !is_marked(at));
    let is_matrix = clues.has_header
        || items.len() > 2
            && clues.rows > 1
            && items.iter().all(|&at| clues.profiles[at].fill() == 1.0 && is_marked(at));
    let is_likely =
        is_matrix && items.len() >= sides.len().max(2) && !is_survey && (!are_counts || absence > SOME + FEW);
    let score = points([
        (true, HAS_MARKS),
        (fields == 0 && (!are_counts || absence > HALF - FEW), ONLY_MARKS),
        (absence >= SPARSE_FROM, SPARSE),
        (absence < HALF && fields > 0, DENSE),
        (share(fields, fields + items.len()) > SOME, MANY_FIELDS),
    ]);
    let plain = Candidate { key, sides, ..Candidate::new(Layout::Onehot, if is_likely { score } else { 0 }) };
    let with_mark = |mark: &&str| Candidate { marks: vec![(*mark).to_owned()], ..plain.clone() };
    match tokens[..] {
        [] => with_repeats(clues, plain),
        // Nothing says which of two unknown words is yes, but one who names the layout gets the rarer.
        _ => tokens.iter().take(if clues.given.layout.is_some() { 1 } else { 2 }).map(with_mark).collect(),
    }
}

/// The one word, or the two, that most columns hold and nothing else, if no usual marks; the rarer first.
fn unusual_marks<'a>(clues: &Clues<'a>) -> Vec<&'a str> {
    let mut words: HashMap<&str, (usize, usize)> = HashMap::default();
    for profile in clues.free.iter().map(|&at| &clues.profiles[at]).filter(|profile| profile.distinct() <= 2)
    {
        for &(text, count) in &profile.values {
            let (columns, cells) = words.entry(text).or_default();
            (*columns, *cells) = (*columns + 1, *cells + count);
        }
    }
    let mut words: Vec<_> = words
        .into_iter()
        .filter(|(_, (columns, _))| *columns > 2 && share(*columns, clues.free.len()) > HALF)
        .collect();
    words.sort_by_key(|&(text, (_, cells))| (cells, text));
    let is_unusual = words.iter().any(|(text, _)| value::is_present(text).is_none());
    words.into_iter().map(|(text, _)| text).filter(|_| is_unusual && clues.has_header).collect()
}

/// Refuses lists like `[1, 0, 1]` that were taken for baskets. They are a one-hot matrix, whose items have no names.
pub fn check_marks(dataset: &Dataset, dropped: &[Note], given: &Options, read_as: &Options) -> Result<()> {
    let are_marks = [["0", "1"], ["false", "true"]].into_iter().any(|marks| dataset.names.iter().eq(marks));
    let is_guessed = given.layout.is_none() && read_as.layout == Some(Layout::Baskets);
    if !(are_marks && is_guessed && dropped.iter().any(|note| note.code == REPEATS_MERGED)) {
        return Ok(());
    }
    let error =
        ambiguous("The lists hold only marks, as a one-hot matrix does", [("layout=baskets", "its marks")]);
    Err(error.hint("Give it as a table whose columns are named for the items. If the marks are the items, add `layout=baskets`."))
}
