//! One way to read the data, with its score; and the question that is asked when none is well ahead.

use crate::read::columns::Columns;
use crate::read::options::{Layout, Options, spell};
use basketry_base::error::{Code, Error};

/// How many points the best reading must lead by.
const MARGIN: i32 = 2;
const MOST_READINGS: usize = 4;

/// The sum of the points of the evidence that holds.
pub fn points<const N: usize>(evidence: [(bool, i32); N]) -> i32 {
    evidence.into_iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum()
}

#[derive(Clone)]
pub struct Candidate {
    pub layout: Layout,
    pub score: i32,
    /// Why the user must confirm this reading, however far ahead it is.
    pub doubt: Option<&'static str>,
    pub key: Vec<usize>,
    pub fills_down: bool,
    pub item: Option<usize>,
    pub separator: Option<u8>,
    pub quantity: Option<usize>,
    pub repeat: Option<usize>,
    pub kept: Vec<usize>,
    pub split: Vec<usize>,
    pub marks: Vec<String>,
    /// The columns that have none of those roles and are not mined.
    pub sides: Vec<usize>,
    /// The columns that hold the codes of the items.
    pub codes: Vec<usize>,
    /// Columns that a transaction must have one value of, where the sample could not show that it has.
    pub witnesses: Vec<usize>,
}

impl Candidate {
    pub fn new(layout: Layout, score: i32) -> Self {
        let [key, kept, split, sides, codes, witnesses] = Default::default();
        let [item, quantity, repeat] = [None; 3];
        let (doubt, separator, marks) = (None, None, Vec::new());
        Self {
            layout,
            score,
            doubt,
            key,
            fills_down: false,
            item,
            separator,
            quantity,
            repeat,
            kept,
            split,
            marks,
            sides,
            codes,
            witnesses,
        }
    }

    /// Sets the options that make this reading, where the user has not.
    pub fn complete(&self, options: &mut Options, columns: &Columns) {
        let name = |&at: &usize| columns.name(at).to_owned();
        options.layout = Some(self.layout);
        options.fill_down = options.fill_down.or((self.layout == Layout::Lines).then_some(self.fills_down));
        for (option, guess) in [
            (&mut options.item_column, self.item.as_ref().map(name)),
            (&mut options.item_separator, self.separator.map(spell)),
            (&mut options.quantity_column, self.quantity.as_ref().map(name)),
            (&mut options.repeat_column, self.repeat.as_ref().map(name)),
        ] {
            *option = option.take().or(guess);
        }
        for (option, guess) in [
            (&mut options.transaction_column, self.key.iter().map(name).collect()),
            (&mut options.keep_column, self.kept.iter().map(name).collect()),
            (&mut options.split_column, self.split.iter().map(name).collect()),
            (&mut options.mark, self.marks.clone()),
        ] {
            if option.is_empty() {
                *option = guess;
            }
        }
    }

    /// What a basket would be.
    fn in_words(&self, columns: &Columns) -> String {
        let list = |these: &[usize]| columns.list(these);
        let item = list(self.item.as_slice());
        let mut words = match self.layout {
            Layout::Lines => format!("the {item} of all rows with the same {}", list(&self.key)),
            Layout::Baskets if self.item.is_some() => format!("what one row lists in {item}"),
            Layout::Baskets => "the cells of one row".to_owned(),
            Layout::Onehot if self.marks.is_empty() => "the columns that one row marks".to_owned(),
            Layout::Onehot => format!("the columns in which one row has {:?}", self.marks[0]),
            Layout::Table => "one row, with an item `column=value` for each cell".to_owned(),
        };
        for (applies, more) in [
            (self.fills_down, "and of the rows below that have none".to_owned()),
            (!self.kept.is_empty(), format!("{} included", list(&self.kept))),
            (!self.split.is_empty(), format!("and for each value listed in {}", list(&self.split))),
            (self.repeat.is_some(), format!("counted as often as {} says", list(self.repeat.as_slice()))),
        ] {
            words.extend(applies.then(|| format!(", {more}")));
        }
        words
    }
}

/// Why the first of these, which are in order of score, cannot be taken without asking.
pub fn doubt(ranked: &[Candidate]) -> Option<&'static str> {
    let is_close = ranked.get(1).is_some_and(|second| ranked[0].score - second.score < MARGIN);
    ranked[0].doubt.or(is_close.then_some("The data can be read in more than one way"))
}

/// Offers the first of the `candidates`, each as the parameters to add to those `given`. `found` has what
/// was guessed before them.
pub fn question(
    doubt: &str,
    candidates: &[Candidate],
    columns: &Columns,
    given: &Options,
    found: &Options,
) -> Error {
    let offer = |candidate: &Candidate| {
        let mut options = Options { header: found.header, ..given.clone() };
        candidate.complete(&mut options, columns);
        let mut query = form_urlencoded::Serializer::new(String::new());
        (query.extend_pairs(options.beyond(given)).finish(), candidate.in_words(columns))
    };
    ambiguous(doubt, candidates.iter().map(offer))
}

/// The error for data that has several readings: each a query string, with what a basket would then be.
pub fn ambiguous(
    detail: &str,
    readings: impl IntoIterator<Item = (impl Into<String>, impl AsRef<str>)>,
) -> Error {
    let (mut queries, mut baskets, mut hint) =
        (Vec::<String>::new(), Vec::new(), "Add the parameters of the right reading.".to_owned());
    for (query, basket) in readings.into_iter().take(MOST_READINGS) {
        let query = query.into();
        hint += &format!(" With `{query}`, a basket is {}.", basket.as_ref());
        queries.push(query);
        baskets.push(basket.as_ref().to_owned());
    }
    Code::AmbiguousData.because(detail).hint(hint).with("readings", queries).with("baskets", baskets)
}
