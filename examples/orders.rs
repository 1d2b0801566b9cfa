//! Writes a year of a delicatessen's order lines: `cargo run --example orders > examples/orders.csv`.
//!
//! The orders are invented. Each is some random shopping, by what is in season, and then the [`HABITS`] add
//! products. As in a real export, one product is renamed during the year and some lines are voided.

mod common;

use common::{count, pick};
use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::date;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;

type Months = RangeInclusive<i8>;

const SEED: u64 = 1;
const STORES: [(&str, f64); 2] = [("Old Town", 0.6), ("Quay", 0.4)];
const ALL_YEAR: Months = 1..=12;
const SUMMER: Months = 6..=8;
const WINTER: Months = 11..=12;
/// From October on, this product has the second name.
const RENAMED: (&str, &str) = ("sourdough", "sourdough loaf");

/// Each category's products: a name, a price, how often it is picked at random, and when it sells six times as well.
#[expect(clippy::type_complexity)]
const CATEGORIES: [(&str, &[(&str, f64, f64, Months)]); 6] = [
    (
        "Bakery",
        &[
            ("sourdough", 4.2, 3.0, ALL_YEAR),
            ("baguette", 1.9, 2.5, ALL_YEAR),
            ("crackers", 2.6, 0.8, ALL_YEAR),
            ("croissant", 1.6, 2.0, ALL_YEAR),
            ("panettone", 14.0, 0.3, WINTER),
        ],
    ),
    (
        "Cheese",
        &[
            ("brie", 5.4, 1.2, ALL_YEAR),
            ("cheddar", 4.8, 1.6, ALL_YEAR),
            ("stilton", 7.5, 1.2, WINTER),
            ("burrata", 4.9, 1.5, SUMMER),
            ("parmesan", 6.9, 0.7, ALL_YEAR),
            ("feta", 3.4, 0.8, ALL_YEAR),
        ],
    ),
    (
        "Fresh",
        &[
            ("tomatoes", 2.8, 1.3, ALL_YEAR),
            ("basil", 1.5, 0.4, ALL_YEAR),
            ("melon", 3.5, 1.6, SUMMER),
            ("figs", 3.2, 0.5, ALL_YEAR),
            ("lemons", 1.2, 0.9, ALL_YEAR),
            ("rocket", 1.8, 0.9, ALL_YEAR),
        ],
    ),
    (
        "Meat and fish",
        &[
            ("Parma ham", 6.5, 0.9, ALL_YEAR),
            ("salami", 4.4, 1.1, ALL_YEAR),
            ("smoked salmon", 8.9, 0.7, ALL_YEAR),
            ("caviar", 48.0, 0.06, ALL_YEAR),
            ("anchovies", 3.9, 0.4, ALL_YEAR),
        ],
    ),
    (
        "Pantry",
        &[
            ("olive oil", 11.5, 0.7, ALL_YEAR),
            ("olives", 3.3, 1.2, ALL_YEAR),
            ("pasta", 2.4, 1.4, ALL_YEAR),
            ("pesto", 3.8, 0.5, ALL_YEAR),
            ("chutney", 3.6, 0.4, ALL_YEAR),
            ("coffee", 7.2, 1.5, ALL_YEAR),
            ("honey", 5.5, 0.6, ALL_YEAR),
        ],
    ),
    (
        "Wine",
        &[
            ("red wine", 12.0, 1.5, ALL_YEAR),
            ("white wine", 10.5, 1.1, ALL_YEAR),
            ("rosé", 9.5, 1.4, SUMMER),
            ("port", 19.0, 0.4, WINTER),
            ("champagne", 39.0, 0.2, ALL_YEAR),
        ],
    ),
];

/// In these months, shoppers who have the first product add the second with this chance.
const HABITS: [(&str, &str, f64, Months); 10] = [
    ("pasta", "pesto", 0.4, ALL_YEAR),
    ("pasta", "parmesan", 0.3, ALL_YEAR),
    ("cheddar", "chutney", 0.3, ALL_YEAR),
    ("brie", "red wine", 0.35, ALL_YEAR),
    ("coffee", "croissant", 0.4, ALL_YEAR),
    ("caviar", "champagne", 0.75, ALL_YEAR),
    ("burrata", "tomatoes", 0.65, ALL_YEAR),
    ("melon", "Parma ham", 0.6, SUMMER),
    ("stilton", "port", 0.6, WINTER),
    ("smoked salmon", "champagne", 0.45, 12..=12),
];

fn main() -> io::Result<()> {
    let (mut rng, mut out, mut order) = (Rng::with_seed(SEED), BufWriter::new(io::stdout().lock()), 50_000);
    let products = CATEGORIES
        .iter()
        .flat_map(|(category, products)| products.iter().map(move |product| (category, product)));
    let products: Vec<_> = (101..).zip(products).collect();
    writeln!(out, "order_id,ordered_at,store,sku,product,category,quantity,unit_price")?;
    for day in date(2026, 1, 1).series(1.day()).take(365) {
        let orders = rng.usize(6..12) + 4 * usize::from(day.weekday().to_monday_one_offset() >= 5);
        let mut minutes: Vec<i16> =
            (0..orders + 6 * usize::from(day.month() == 12)).map(|_| rng.i16(9 * 60..19 * 60)).collect();
        minutes.sort_unstable();
        for minute in minutes {
            let demand =
                |weight: f64, season: &Months| weight * if season.contains(&day.month()) { 6.0 } else { 1.0 };
            let mut draws = rng.fork();
            let picks = (0..count(&mut rng, 2.4)).map(|_| {
                pick(&mut draws, &products, |(_, (_, (_, _, weight, season)))| demand(*weight, season))
            });
            let mut basket: Vec<_> = picks.map(|(_, (_, (name, ..)))| *name).collect();
            for (given, adds, chance, months) in HABITS {
                if basket.contains(&given) && months.contains(&day.month()) && rng.f64() < chance {
                    basket.push(adds);
                }
            }
            order += 1;
            let head = format!(
                "{order},{day} {:02}:{:02},{}",
                minute / 60,
                minute % 60,
                pick(&mut rng, &STORES, |store| store.1).0
            );
            for (sku, (category, (name, price, ..))) in
                products.iter().filter(|(_, (_, (name, ..)))| basket.contains(name))
            {
                let name = if *name == RENAMED.0 && day.month() >= 10 { RENAMED.1 } else { name };
                let quantity = count(&mut rng, 1.3);
                writeln!(out, "{head},D{sku},{name},{category},{quantity},{price:.2}")?;
                if rng.f64() < 0.01 {
                    writeln!(out, "{head},D{sku},{name},{category},-{quantity},{price:.2}")?;
                }
            }
        }
    }
    out.flush()
}
