//! What the text of a cell means: a number, a mark, or a list.

use std::borrow::Cow;

/// `17850.0` as `17850`: pandas and spreadsheets save whole numbers so in a column that has gaps.
pub fn without_point(text: &str) -> &str {
    if !text.ends_with('0') {
        return text;
    }
    let Some(whole) = text.trim_end_matches('0').strip_suffix('.') else { return text };
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_plain = is_digits(digits) && (digits == "0" || !digits.starts_with('0'));
    if is_plain { whole } else { text }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `１２．５` as `12.5`: East Asian keyboards type a wide form of each ASCII sign.
pub fn narrowed(text: &str) -> Cow<'_, str> {
    let narrow = |c: char| ('！'..='～').contains(&c).then(|| char::from((u32::from(c) - 0xFEE0) as u8));
    if text.is_ascii() { text.into() } else { text.chars().map(|c| narrow(c).unwrap_or(c)).collect() }
}

/// Splits off a minus as keyboards, typesetters (`−2`), ledgers (`(2)`) and SAP (`2-`) write it.
fn sign(text: &str) -> (bool, &str) {
    let negated = text
        .strip_prefix(['-', '−', '–'])
        .or_else(|| text.strip_suffix('-'))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    (negated.is_some(), negated.unwrap_or(text).trim())
}

/// A number whose decimal mark is `point`. It may have a currency or a percent sign, and groups of thousands.
pub fn number(text: &str, point: char) -> Option<f64> {
    let text = narrowed(text);
    let (is_negative, text) = sign(&text);
    let text = text.trim_matches(['$', '€', '£', '¥', '%', ' ']);
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == point || c == '+') {
        return None;
    }
    let (whole, fraction) = text.split_once(point).unwrap_or((text, "0"));
    let marks = [if point == '.' { ',' } else { '.' }, ' ', '\''];
    let number: f64 = if whole.contains(marks) || point != '.' {
        let mut groups = whole.split(marks);
        let first = groups.next()?;
        if whole != first
            && (first.len() > 3 || first.starts_with('0') || groups.any(|group| group.len() != 3))
        {
            return None;
        }
        format!("{}.{fraction}", whole.replace(marks, "")).parse().ok()?
    } else {
        text.parse().ok()?
    };
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(if is_negative { -number } else { number } + 0.0)
}

/// A number with either decimal mark, for when only its sign or its being a number matters.
pub fn any_number(text: &str) -> Option<f64> {
    number(text, '.').or_else(|| number(text, ','))
}

/// A quantity such as `2`, `0,5` or `-1 kg`. Where `1,200` could be either, its decimal mark is `point`.
pub fn quantity(text: &str, point: char) -> Option<f64> {
    let text = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '.').trim_end();
    number(text, point).or_else(|| any_number(text))
}

/// The ways to write that an item is there, and that it is not.
pub const MARKS: [[&str; 2]; 12] = [
    ["1", "0"],
    ["true", "false"],
    ["yes", "no"],
    ["y", "n"],
    ["t", "f"],
    ["x", "-"],
    ["✓", "✗"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["ja", "nein"],
    ["oui", "non"],
];

/// Which pair of [`MARKS`] `text` is from, and whether it says yes.
pub fn mark(text: &str) -> Option<(usize, bool)> {
    let at = MARKS.as_flattened().iter().position(|mark| mark.eq_ignore_ascii_case(without_point(text)))?;
    Some((at / 2, at % 2 == 0))
}

/// Whether a one-hot cell says that its item is there, if it is a usual mark or a number.
pub fn is_present(text: &str) -> Option<bool> {
    mark(text).map(|(_, is_yes)| is_yes).or_else(|| any_number(text).map(|number| number > 0.0))
}

/// The inside of a list as Python, JSON, R or PostgreSQL print one: `['a', 'b']`, `{a,b}`, `('a',)`.
pub fn bracketed(text: &str) -> Option<&str> {
    let text = text.trim();
    let text = text.strip_prefix("frozenset(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let is_quoted = |inside: &str| inside.trim_start().starts_with(['\'', '"']);
    // `[new] tea, jam [big]` is two names, not one list.
    let is_one_list = |inside: &&str| is_quoted(inside) || !inside.contains([']', '}']);
    let tuple = || within("(", ")").or_else(|| within("c(", ")")).filter(|inside| is_quoted(inside));
    within("[", "]").or_else(|| within("{", "}")).filter(is_one_list).or_else(tuple)
}

/// The elements of a list in which quotes, single or double, protect a separator.
pub fn elements(mut list: &str, separator: char) -> impl Iterator<Item = Cow<'_, str>> {
    std::iter::from_fn(move || {
        list = list.trim_start();
        if list.is_empty() {
            return None;
        }
        if let Some((element, rest)) = quoted(list) {
            list = rest.trim_start().strip_prefix(separator).unwrap_or(rest);
            return Some(element);
        }
        let (element, rest) = list.split_once(separator).unwrap_or((list, ""));
        list = rest;
        Some(element.trim_end().into())
    })
}

/// The quoted text that `text` starts with, with its backslash escapes undone, and what follows it.
pub fn quoted(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '\'' | '"'))?;
    let mut is_escaped = false;
    let end = 1 + text[1..].find(|c| {
        let is_end = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })?;
    let (inside, rest) = (&text[1..end], &text[end + 1..]);
    if !inside.contains('\\') {
        return Some((inside.into(), rest));
    }
    Some((serde_json::from_str(&text[..=end]).unwrap_or_else(|_| unescape(inside)).into(), rest))
}

/// Undoes the escapes of Python and Weka.
fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        let coded = |len| Some((char::from_u32(u32::from_str_radix(escape.get(1..len)?, 16).ok()?)?, len));
        let (character, len) = match escape.chars().next() {
            Some('n') => ('\n', 1),
            Some('r') => ('\r', 1),
            Some('t') => ('\t', 1),
            Some('x') if let Some(coded) = coded(3) => coded,
            Some('u') if let Some(coded) = coded(5) => coded,
            other => other.map_or(('\\', 0), |other| (other, other.len_utf8())),
        };
        plain.push_str(before);
        plain.push(character);
        text = &escape[len..];
    }
    plain + text
}

/// Whether a row's cells are a label such as `Total`, and then only numbers.
#[inline]
pub fn is_totals<'a>(cells: impl Iterator<Item = &'a [u8]>) -> bool {
    const LABELS: [&str; 9] =
        ["total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "totaal", "totale"];
    let mut cells = cells.map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty()).peekable();
    let is_label = |cell: &[u8]| {
        LABELS
            .iter()
            .any(|label| cell.strip_suffix(b":").unwrap_or(cell).eq_ignore_ascii_case(label.as_bytes()))
    };
    cells.next().is_some_and(is_label)
        && cells.peek().is_some()
        && cells.all(|cell| str::from_utf8(cell).is_ok_and(|text| any_number(text).is_some()))
}
