//! The column that says what an order line is worth. A wrong one is worse than none, so doubt gives none.

use super::candidate::Candidate;
use super::clues::Clues;
use super::grouping::Grouping;
use super::profile::{HALF, MOST, NEARLY_ALL, SOME, share};
use super::words::{CATEGORY, COUNT, DATE, ID, ITEM, LINE, ORDER, PERSON, QUANTITY, mentions};
use crate::read::money::{self, Notation, Numeral};
use crate::read::options::{DecimalMark, QUANTITY_COLUMN};
use crate::read::plan::Worth;
use crate::read::value;
use basketry_engine::dataset::Money;

const PRICES: &str = "price preis prix precio preço preco prezzo prijs pris pu cena fiyat fiyatı harga цена τιμή 价 価格 単価 단가 가격";
const TOTALS: &str = "total subtotal amount amt revenue sales value extended turnover betrag umsatz gesamt summe montant \
    importe valor importo bedrag totaal tutar wartość сумма стоимость αξία 金额 金額 금액";
const PER_UNIT: &str = "unit unitprice each einzel stück unitaire unitario unitário birim";
const NET: &str = "net netto";
/// Numbers that look like a line's money, and are not what was paid for it.
const OTHER_NUMBERS: &str = "tax taxes vat gst discount disc coupon promo saving cost costs cogs profit margin weight kg \
    grams volume ship shipping freight delivery postage fee fees tip tips duty commission refund return list msrp rrp \
    compare original regular base wholesale supplier percent pct rate rating points balance change tendered stock \
    min max avg average grand cumulative running mwst ust steuer rabatt gewicht versand einkauf tva remise poids coût \
    iva impuesto descuento desconto sconto peso costo custo frete btw korting kdv скидка ндс вес 折扣 税 成本 运费 重量";
const CURRENCIES: &str = "currency währung devise moneda moeda valuta";
/// With fewer pairs of lines to compare, the name of a column says more than its numbers.
const TELLING: usize = 3;

/// A column of amounts.
struct Amounts {
    column: usize,
    by_row: Vec<Option<f64>>,
}

/// The line's total or else its unit price, among the `spare` columns.
pub fn find(
    clues: &Clues,
    reading: &Candidate,
    orders: &Grouping,
    products: &Grouping,
    spare: &[usize],
) -> Option<Worth> {
    let says = |at: usize, words| mentions(clues.columns.written(at), words);
    if (0..clues.columns.len()).any(|at| {
        says(at, CURRENCIES) && clues.profiles[at].distinct() > 1 && !clues.profiles[at].kind.is_number()
    }) {
        return None;
    }
    let given =
        clues.given.quantity_column.as_ref().and_then(|name| clues.columns.find(name, &QUANTITY_COLUMN).ok());
    let mut quantities = vec![1.0; clues.rows];
    for (row, text) in given.or(reading.quantity).into_iter().flat_map(|at| clues.profiles[at].texts()) {
        quantities[row] = value::quantity(text, '.').unwrap_or(1.0);
    }
    let all = Vec::from_iter(spare.iter().filter_map(|&at| amounts(clues, at, orders)));
    let judge = |amounts: &Amounts| {
        let at = amounts.column;
        let is_total = all.iter().any(|price| multiplies(price, &quantities, amounts));
        let is_price = all.iter().any(|total| multiplies(amounts, &quantities, total));
        let is_named = says(at, PRICES) || says(at, TOTALS);
        let is_money = is_named || clues.profiles[at].share(has_currency) > HALF || is_total || is_price;
        let is_per_unit = (is_total != is_price)
            .then_some(is_price)
            .or_else(|| is_per_unit(amounts, &quantities, products))
            .or_else(|| is_named.then(|| says(at, PER_UNIT) || !says(at, TOTALS)))
            .or_else(|| quantities.iter().all(|&quantity| quantity == 1.0).then_some(false))?;
        // A return must take money away. It would add some, with a minus in both factors or in neither total.
        let adds = |(amount, &quantity): (&Option<f64>, &f64)| {
            quantity < 0.0
                && amount.is_some_and(|amount| if is_per_unit { amount < 0.0 } else { amount > 0.0 })
        };
        let returns = quantities.iter().filter(|&&quantity| quantity < 0.0).count();
        let is_signed =
            share(amounts.by_row.iter().zip(&quantities).filter(|&line| adds(line)).count(), returns) < HALF;
        // A total has the line's discounts in it.
        let rank = (is_named, !is_per_unit, says(at, NET), says(at, PER_UNIT));
        (is_money && is_signed)
            .then_some((rank, if is_per_unit { Worth::Price(at) } else { Worth::Value(at) }))
    };
    let mut ranked =
        Vec::from_iter(all.iter().filter_map(|amounts| Some((judge(amounts)?, &amounts.by_row))));
    ranked.sort_by_key(|((rank, _), _)| std::cmp::Reverse(*rank));
    // Of two columns that have equal claims and differ, either could be the wrong one.
    let mut ties = ranked.chunk_by(|(a, _), (b, _)| a.0 == b.0);
    ties.find(|tie| tie.iter().all(|(_, amounts)| *amounts == tie[0].1)).map(|tie| tie[0].0.1)
}

pub fn has_currency(text: &str) -> bool {
    text.contains(money::is_currency_sign) && money::amount(text.as_bytes(), DecimalMark::Point).is_some()
}

/// A column's amounts, unless its name or its numbers rule out that they are what lines were sold for.
fn amounts(clues: &Clues, at: usize, orders: &Grouping) -> Option<Amounts> {
    let (name, written, profile) = (clues.names[at], clues.columns.written(at), &clues.profiles[at]);
    let is_priced = mentions(written, PRICES);
    let is_other = mentions(written, OTHER_NUMBERS)
        || written.contains('%')
        || name.has(ID | DATE | COUNT | PERSON | CATEGORY)
        || !is_priced && (name.has(QUANTITY) || profile.is_coded() && clues.profiles[at].is_tally());
    let agreement = orders.agreement(profile);
    let is_order_total = match agreement.later {
        0 => orders.later > 0 || name.has(ORDER) && !name.has(LINE | ITEM) && !is_priced,
        _ => agreement.holds() && (profile.distinct() > 1 || !is_priced) || agreement.is_at_least(NEARLY_ALL),
    };
    if is_other || is_order_total || profile.fill() < MOST {
        return None;
    }
    let read =
        |mark| Vec::from_iter(profile.values.iter().map(|(text, _)| money::amount(text.as_bytes(), mark)));
    let mut values = read(DecimalMark::Point);
    let [point, comma, doubtful_point, doubtful_comma] =
        [Notation::Point, Notation::Comma, Notation::DoubtfulPoint, Notation::DoubtfulComma]
            .map(|spelling| values.iter().flatten().any(|&(_, own)| own == spelling));
    let delimiter = clues.given.delimiter.as_deref();
    let is_doubtful = doubtful_point && delimiter.is_some() || doubtful_comma && delimiter != Some(",");
    if point == comma && is_doubtful {
        return None;
    }
    if comma {
        values = read(DecimalMark::Comma);
    }
    let mut by_row = vec![None; clues.rows];
    for &(row, place) in &profile.cells {
        by_row[row] = values[place].and_then(|(amount, _)| Some(Money(amount.times(Numeral::ONE)?).to_f64()));
    }
    let part = |test: fn(f64) -> bool| {
        share(by_row.iter().flatten().filter(|&&it| test(it)).count(), profile.cells.len())
    };
    (part(|_| true) >= NEARLY_ALL && part(|amount| amount > 0.0) >= HALF)
        .then_some(Amounts { column: at, by_row })
}

/// Whether two amounts are equal, but for rounding to cents.
fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 0.006 + 0.001 * a.abs()
}

/// Whether `price` times the quantity is `total`, in the lines of several units.
fn multiplies(price: &Amounts, quantities: &[f64], total: &Amounts) -> bool {
    let lines = quantities.iter().zip(&price.by_row).zip(&total.by_row);
    let lines = lines.filter(|((quantity, _), _)| ![0.0, 1.0].contains(&quantity.abs()));
    let fits =
        Vec::from_iter(lines.filter_map(|((quantity, &price), &total)| {
            Some(is_near((price? * quantity).abs(), total?.abs()))
        }));
    share(fits.iter().filter(|&&fits| fits).count(), fits.len()) >= NEARLY_ALL
}

/// Whether a product's amount stays the same when its quantity changes, or follows it, if the lines show either.
fn is_per_unit(amounts: &Amounts, quantities: &[f64], products: &Grouping) -> Option<bool> {
    let line =
        |row: usize| Some((amounts.by_row[row]?, quantities[row])).filter(|&(a, q)| a > 0.0 && q > 0.0);
    let mut pairs = products.neighbours(line);
    pairs.retain(|(a, b)| a.1 != b.1);
    let stays = pairs.iter().filter(|(a, b)| is_near(a.0, b.0)).count();
    let follows = pairs.iter().filter(|(a, b)| is_near(a.0 / a.1, b.0 / b.1)).count();
    let (most, least) = (stays.max(follows), stays.min(follows));
    let is_clear = most == pairs.len() || most >= TELLING && share(most, pairs.len()) >= SOME;
    (is_clear && most > 2 * least).then_some(stays > follows)
}
