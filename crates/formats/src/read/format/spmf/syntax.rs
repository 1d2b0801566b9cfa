//! The lines of an SPMF file.

use crate::read::options::Options;
use crate::read::value::is_digits;

pub fn is_spmf(head: &[u8], options: &Options) -> bool {
    let head = String::from_utf8_lossy(head);
    let mut lines: Vec<_> =
        head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).take(200).collect();
    let count = lines.len();
    lines.retain(|line| !line.starts_with(['#', '%']));
    let has_comments = lines.len() < count;
    let Some(&first) = lines.first() else { return false };
    // One item and its utility may as well be a time of day, so that takes more lines to tell.
    let is_telling = |line: SpmfLine| {
        let is_sequence = line.words.ends_with(" -1 -2");
        (is_sequence || line.utilities.is_some_and(|each| each.contains(' '))) && line.has_only_ids()
    };
    if first.starts_with("@CONVERTED_FROM")
        || first.starts_with("@ITEM=")
        || SpmfLine::parse(first).is_some_and(is_telling)
    {
        return true;
    }
    // The last line of the head may be cut short.
    let whole = &lines[..(lines.len() - usize::from(!head.ends_with(['\r', '\n']))).max(1)];
    let parsed = whole.iter().map(|line| SpmfLine::parse(line).filter(SpmfLine::has_only_ids));
    let Some(parsed) = parsed.collect::<Option<Vec<_>>>() else { return false };
    let is_ragged = parsed.iter().any(|line| line.items().count() != parsed[0].items().count());
    let is_spaced = options.delimiter.as_ref().is_none_or(|delimiter| delimiter == "space");
    let is_plain = options.skip_rows.unwrap_or(0) == 0 && options.header != Some(true);
    parsed.iter().all(|line| line.utilities.is_some())
        // `1|40` may be two columns, and so may `1 5` under a comment.
        || is_ragged && is_spaced && is_plain && (has_comments || parsed.iter().all(|line| line.timestamp.is_some()))
}

/// A transaction in one of these notations:
///
/// - `1 3`, or `1 3|40` with a timestamp
/// - `1 3:12:5 7`, with the total utility and that of each item, or `1 3:12:5 7:40` with a timestamp too
/// - `1 -1 3 -1 -2`, a sequence. `<0> 1 -1` gives a time to one of its itemsets, and `1[5]` a utility to an item.
pub struct SpmfLine<'a> {
    words: &'a str,
    utilities: Option<&'a str>,
    pub timestamp: Option<&'a str>,
}

impl<'a> SpmfLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.split_once("SUtility:").map_or(line, |(sequence, _)| sequence);
        let mut parts = line.split(':').map(str::trim);
        let (words, total, utilities) = (parts.next()?, parts.next(), parts.next());
        let (words, timestamp) =
            words.split_once('|').map_or((words, parts.next()), |(words, time)| (words, Some(time.trim())));
        let is_number = |word: &str| word.parse::<f64>().is_ok();
        let is_sound = total.is_none_or(is_number)
            && total.is_some() == utilities.is_some()
            && timestamp.is_none_or(is_digits)
            && parts.next().is_none()
            && utilities.is_none_or(|each| {
                let each = each.split_ascii_whitespace();
                each.clone().all(is_number) && each.count() == words.split_ascii_whitespace().count()
            });
        is_sound.then_some(Self { words, utilities, timestamp })
    }

    /// Each item's id and its utility, which may be empty, or `None` for a word that is no item.
    pub fn items(&self) -> impl Iterator<Item = Option<(&'a str, &'a str)>> {
        let mut utilities = self.utilities.unwrap_or_default().split_ascii_whitespace();
        let is_mark =
            |word: &&str| matches!(*word, "-1" | "-2") || word.starts_with('<') && word.ends_with('>');
        self.words.split_ascii_whitespace().filter(move |word| !is_mark(word)).map(move |word| {
            let own = word.strip_suffix(']').and_then(|word| word.split_once('['));
            Some(own.unwrap_or((word, utilities.next().unwrap_or_default()))).filter(|(id, _)| is_digits(id))
        })
    }

    fn has_only_ids(&self) -> bool {
        self.items().all(|item| item.is_some())
    }

    pub fn has_times_or_marks(&self) -> bool {
        self.timestamp.is_some() || self.words.contains('-')
    }
}

/// Whether a line is a transaction, and no comment or definition.
pub fn is_data(line: &str) -> bool {
    !matches!(line.as_bytes(), [] | [b'@' | b'#' | b'%', ..])
}

/// The items and the utilities of a line like `1 3` or `1 3:12:5 7`, with whole numbers between single spaces. Large
/// files are so, and their lines need not be taken apart.
pub fn plain(line: &str) -> Option<(&str, &str)> {
    let is_plain = |text: &str| {
        let (bytes, is_space) = (text.as_bytes(), |byte: &u8| *byte == b' ');
        let are_plain = bytes.iter().fold(true, |all, byte| all & (byte.is_ascii_digit() | is_space(byte)));
        let pairs = bytes.iter().zip(bytes.iter().skip(1));
        let has_gap = pairs.fold(false, |any, (left, right)| any | (is_space(left) & is_space(right)));
        are_plain && !has_gap && !text.is_empty() && text.trim_ascii().len() == text.len()
    };
    if is_plain(line) {
        return Some((line, ""));
    }
    let (words, rest) = line.split_once(':')?;
    let (total, utilities) = rest.split_once(':')?;
    let spaces = |text: &str| is_plain(text).then(|| text.bytes().filter(|&byte| byte == b' ').count());
    (is_digits(total) && spaces(words)? == spaces(utilities)?).then_some((words, utilities))
}
