//! The words of an ARFF file, and its declarations of attributes.

use crate::read::value;
use std::borrow::Cow;

#[derive(PartialEq)]
pub enum AttributeType {
    /// Its values say no more than that an item is there or not.
    Mark,
    Nominal,
    Number,
    Text,
    /// With its pattern, as `strptime` takes one. Dates that are not ISO's have one, if it can be translated.
    Date(Option<String>),
}

pub struct Declaration {
    pub name: String,
    pub kind: AttributeType,
    /// What a sparse row means by leaving it out: the first declared value, or 0.
    pub default: String,
}

impl Declaration {
    /// Parses what follows `@attribute`, or says what is wrong with it.
    pub fn parse(declaration: &str) -> Result<Self, &'static str> {
        const MALFORMED: &str = "is not an `@attribute` with a name and a type";
        let (name, kind) = word(declaration, |c| c.is_whitespace() || c == '{');
        let is_any = |kinds: &[&str]| kinds.iter().any(|known| keyword(kind, known).is_some());
        let (kind, default) = if let Some(list) = kind.strip_prefix('{') {
            let values: Vec<_> =
                value::elements(list.rsplit_once('}').ok_or(MALFORMED)?.0, ',').take(3).collect();
            let is_mark = values.len() <= 2 && values.iter().all(|value| value::mark(value).is_some());
            (
                if is_mark { AttributeType::Mark } else { AttributeType::Nominal },
                values.first().ok_or(MALFORMED)?.to_string(),
            )
        } else if is_any(&["numeric", "real", "integer"]) {
            (AttributeType::Number, "0".to_owned())
        } else if is_any(&["string"]) {
            (AttributeType::Text, String::new())
        } else if let Some(pattern) = keyword(kind, "date") {
            (AttributeType::Date(strptime(&word(pattern, |_| false).0)), String::new())
        } else if is_any(&["relational"]) {
            return Err("declares a relational attribute, whose cells are whole tables");
        } else {
            return Err(MALFORMED);
        };
        Ok(Self { name: name.into_owned(), kind, default })
    }

    /// A value as its cell has it. A date that does not fit its pattern stays as it is.
    pub fn text<'a>(&self, value: &'a str) -> Cow<'a, str> {
        let AttributeType::Date(Some(pattern)) = &self.kind else { return value.into() };
        let iso = jiff::fmt::strtime::parse(pattern, value).ok().and_then(|parsed| {
            match (parsed.to_date(), parsed.hour()) {
                (Ok(date), Some(_)) => Some(format!("{date} {}", parsed.to_time().ok()?)),
                (Ok(date), None) => Some(date.to_string()),
                (Err(_), _) => parsed
                    .to_time()
                    .ok()
                    .filter(|_| parsed.year().is_none() && parsed.day().is_none())
                    .map(|time| time.to_string()),
            }
        });
        iso.map_or(value.into(), Cow::Owned)
    }
}

/// Translates a pattern of Java's, such as `dd/MM/yyyy HH:mm`.
fn strptime(java: &str) -> Option<String> {
    let letters: Vec<_> = java.chars().take(100).collect();
    let (mut pattern, mut is_quoted) = (String::new(), false);
    for run in letters.chunk_by(|a, b| a == b) {
        let field = match (run[0], run.len()) {
            ('\'', len) => {
                is_quoted ^= len % 2 == 1;
                continue;
            }
            (other, _) if is_quoted || !other.is_ascii_alphabetic() => {
                pattern.push_str(&String::from_iter(run).replace('%', "%%"));
                continue;
            }
            ('y', 2) => "%y",
            ('y', _) => "%Y",
            ('M', ..=2) => "%m",
            ('M', 3) => "%b",
            ('M', _) => "%B",
            ('d', _) => "%d",
            ('E', ..=3) => "%a",
            ('E', _) => "%A",
            ('H', _) => "%H",
            ('h', _) => "%I",
            ('a', _) => "%p",
            ('m', _) => "%M",
            ('s', _) => "%S",
            ('S', _) => "%f",
            ('Z', _) => "%z",
            _ => return None,
        };
        pattern.push_str(field);
    }
    Some(pattern).filter(|pattern| !pattern.is_empty())
}

/// Cuts off a comment, which starts at a `%` outside quotes. In `50%,` that sign is part of a value.
pub fn without_comment(line: &str) -> &str {
    let mut rest = line;
    while let Some(at) = memchr::memchr3(b'%', b'\'', b'"', rest.as_bytes()) {
        let (before, from) = (&line[..line.len() - rest.len() + at], &rest[at..]);
        rest = &from[1..];
        if from.starts_with('%') {
            let is_percent = before.ends_with(|c: char| c.is_ascii_digit())
                && rest.trim_start().chars().next().is_none_or(|next| ",}-%".contains(next));
            if !is_percent {
                return before.trim_end();
            }
        } else if before.chars().next_back().is_none_or(|c| c.is_whitespace() || c == ',' || c == '{') {
            // A quote counts only at the start of a value, and one that is never closed ends the search.
            rest = value::quoted(from).map_or("", |(_, after)| after);
        }
    }
    line
}

/// What follows a keyword in any letter case.
pub fn keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    (start.eq_ignore_ascii_case(keyword) && !rest.starts_with(char::is_alphanumeric)).then_some(rest)
}

/// The quoted or bare word that `text` starts with, and what follows it.
pub fn word(text: &str, ends_word: impl Fn(char) -> bool) -> (Cow<'_, str>, &str) {
    let text = text.trim_start();
    let (word, rest) = value::quoted(text).unwrap_or_else(|| {
        let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
        (word.into(), rest)
    });
    (word, rest.trim_start())
}
